"""Exercises for chapter 01: the confusion matrix and the ROC curve."""

from typing import Any

import numpy as np

from lecture_lib import datasets, metrics
from lecture_lib.practice.closeness import Fit, fit
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

ON_THE_THRESHOLD = (
    "Some books need a score to be above the threshold. Here, one that equals it is positive too."
)
FPR_OF_ALL_ROWS = "You divided by all the rows. Each rate is a proportion of one class."
HARD_PREDICTIONS = (
    "That is the AUC of the predictions at one threshold. AUC compares the scores themselves."
)


def _rate(answer: float, mistakes: dict[str, Any], tolerance: float = 0) -> Part:
    return Part(answer, mistakes, tolerance, form="proportion")


def read_a_matrix(seed: int = 0, counts: Any = None) -> Problem:
    """Rates from a confusion matrix. `counts` may give TP, the two errors' counts, and TN."""
    rng = np.random.default_rng(seed)
    counts = rng.integers([15, 20, 3, 60], [70, 60, 18, 200]) if counts is None else counts
    tp, fp, fn, tn = map(int, counts)
    if rng.random() < 0.5:
        fp, fn = fn, fp
    c, n = metrics.BinaryCounts(tp, fp, fn, tn), tp + fp + fn + tn
    truth, said = ["**truly ill**", "**truly well**"], ["**predicted ill**", "**predicted well**"]
    if rng.random() < 0.5:  # books disagree on which axis is the truth
        table = markdown_table(["", *said], [[truth[0], tp, fn], [truth[1], fp, tn]])
    else:
        table = markdown_table(["", *truth], [[said[0], tp, fp], [said[1], fn, tn]])
    return Problem(
        question=(
            f"A test was tried on {n} people. Ill is the positive class.\n\n{table}\n\nFind `fp` "
            "and `fn`, and then its `accuracy`, `sensitivity`, `specificity`, `precision` and `f1`."
        ),
        parts={
            "fp": Part(fp, {"Those are the ill people it missed. Read both axes' labels.": fn}),
            "fn": Part(fn, {"Those are the false alarms. Read both axes' labels.": fp}),
            "accuracy": _rate(
                c.accuracy,
                {
                    "That is the precision: the true negatives count too.": c.precision,
                    "That is the error rate.": 1 - c.accuracy,
                },
            ),
            "sensitivity": _rate(
                c.sensitivity,
                {
                    "Precision and recall are swapped: divide by those who are ill.": c.precision,
                    "You divided by everyone, the well included.": tp / n,
                    "That is the specificity. Sensitivity is about the ill.": c.specificity,
                },
            ),
            "specificity": _rate(
                c.specificity,
                {
                    "That is the false positive rate.": c.fpr,
                    "You divided by those predicted well, not those who are.": tn / (tn + fn),
                    "That is the sensitivity. Specificity is about the well.": c.sensitivity,
                },
            ),
            "precision": _rate(
                c.precision,
                {
                    "Precision and recall are swapped: divide by those predicted ill.": c.recall,
                    "That is the accuracy. Precision looks only at the alarms.": c.accuracy,
                },
            ),
            "f1": _rate(
                c.f1,
                {
                    "That is the ordinary mean, not the harmonic one.": (c.precision + c.recall)
                    / 2,
                    "The factor of 2 is missing.": c.f1 / 2,
                },
                tolerance=0.005,  # it may be built from a rounded precision and recall
            ),
        },
        follows={
            "sensitivity": lambda fn: tp / (tp + fn),
            "specificity": lambda fp: tn / (tn + fp),
            "precision": lambda fp: tp / (tp + fp),
            "f1": lambda sensitivity, precision: 2 / (1 / sensitivity + 1 / precision),
        },
        hints=[
            Hint(
                "A false positive is predicted ill but truly well. A false negative is a miss.",
                "fp",
                "fn",
            ),
            Hint(
                "Two of the four cells are right answers. Divide their sum by everyone.", "accuracy"
            ),
            Hint(
                "Sensitivity is a proportion of the truly ill, specificity of the truly well, and "
                "precision of those predicted ill.",
                "sensitivity",
                "specificity",
                "precision",
            ),
            Hint("$F_1 = 2TP / (2TP + FP + FN)$.", "f1"),
        ],
        worked=(
            f"TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.\n\n"
            f"- accuracy = ({tp} + {tn})/{n} = {c.accuracy:.3f}\n"
            f"- sensitivity = {tp}/({tp} + {fn}) = {c.sensitivity:.3f}\n"
            f"- specificity = {tn}/({tn} + {fp}) = {c.specificity:.3f}\n"
            f"- precision = {tp}/({tp} + {fp}) = {c.precision:.3f}\n"
            f"- F1 = {2 * tp}/({2 * tp} + {fp} + {fn}) = {c.f1:.3f}"
        ),
    )


def low_auc() -> Choice:
    return Choice(
        question="On a large test set, a model's AUC is 0.1. What does that tell you?",
        options={
            "Its scores carry almost no information.": (
                "Scores with no information rank a pair correctly half of the time: AUC 0.5."
            ),
            "It predicts 10% of the rows correctly.": (
                "That would be accuracy, which needs a threshold. AUC counts pairs of rows."
            ),
            "The positive class must be rare.": (
                "TPR and FPR are each measured within one class, so prevalence does not move them."
            ),
            "It ranks well, but backwards.": (
                "Negate the scores and the AUC is 0.9. Most likely you took the other class's "
                "column of `predict_proba`."
            ),
        },
        answer="d",
        hints=["AUC is a probability. Of what?", "How often does the negative row win a pair?"],
    )


def area_by_hand(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    P, N = rng.choice(np.arange(3, 7), size=2, replace=False).tolist()
    positives, negatives = rng.integers(8, 20, P) / 20, rng.integers(1, 14, N) / 20
    cut = negatives[0] = positives[0]  # so that there is always a tie
    positives, negatives = np.sort(positives)[::-1], np.sort(negatives)[::-1]
    each = (np.sign(positives[:, None] - negatives) / 2 + 0.5).sum(axis=1)
    won, ties = float(each.sum()), np.sum(positives[:, None] == negatives)
    tp, fp = np.sum(positives >= cut), np.sum(negatives >= cut)
    return Problem(
        question=(
            f"A model gives {P} positive rows the scores {', '.join(map(str, positives))}, and "
            f"{N} negative rows the scores {', '.join(map(str, negatives))}.\n\n"
            f"Calling a row positive when its score is at least {cut}, what are `tpr` and `fpr`? "
            "Of the pairs of one positive and one negative row, how many are `won` by the "
            "positive, a tie counting as half? What is the `auc`?"
        ),
        parts={
            "tpr": _rate(
                tp / P,
                {
                    ON_THE_THRESHOLD: np.mean(positives > cut),
                    FPR_OF_ALL_ROWS: tp / (P + N),
                    "That is the precision: divide by the positive rows.": tp / (tp + fp),
                },
            ),
            "fpr": _rate(
                fp / N,
                {
                    ON_THE_THRESHOLD: np.mean(negatives > cut),
                    FPR_OF_ALL_ROWS: fp / (P + N),
                    "That is the specificity.": 1 - fp / N,
                },
            ),
            "won": Part(
                won,
                {
                    "You counted ties as lost.": won - ties / 2,
                    "You counted ties as won.": won + ties / 2,
                    "Those are the pairs that the negative row wins.": P * N - won,
                },
            ),
            "auc": _rate(
                won / (P * N),
                {
                    "That is the proportion that the negative row wins.": 1 - won / (P * N),
                    "You counted ties as lost.": (won - ties / 2) / (P * N),
                    "You counted ties as won.": (won + ties / 2) / (P * N),
                    HARD_PREDICTIONS: (1 + tp / P - fp / N) / 2,
                    "That is the accuracy at one threshold.": (tp + N - fp) / (P + N),
                    "You divided by the number of rows, not of pairs.": won / (P + N),
                },
            ),
        },
        follows={"auc": lambda won: won / (P * N)},
        hints=[
            Hint(
                "TPR is a proportion of the positive rows, and FPR of the negative rows.",
                "tpr",
                "fpr",
            ),
            Hint(
                "Take each positive score in turn, and count the negative scores below it.", "won"
            ),
            Hint(f"AUC is the proportion of the {P} × {N} pairs that are won.", "auc"),
        ],
        worked=(
            f"TPR = {tp}/{P} = {tp / P:.3f} and FPR = {fp}/{N} = {fp / N:.3f}. From the top, the "
            f"positive rows win {' + '.join(f'{w:g}' for w in each)} = {won:g} pairs, so the AUC "
            f"is {won:g}/{P * N} = {won / (P * N):.3f}."
        ),
    )


def _scored_rows(rng: np.random.Generator) -> tuple[Any, ...]:
    """Labels 0 and 1, both present, and scores with ties."""
    y = rng.permutation(np.append([0, 1], rng.random(rng.integers(3, 7)) < 0.4))
    return y, (rng.integers(1, 7, len(y)) + 2 * y) / 10


def write_roc_point() -> Code:
    def roc_point(y: Any, scores: Any, threshold: float) -> tuple[float, float]:
        called = scores >= threshold
        return called[y == 0].mean(), called[y == 1].mean()

    def of_all_rows(y: Any, scores: Any, threshold: float) -> Any:
        return np.multiply(roc_point(y, scores, threshold), [1 - y.mean(), y.mean()])

    return Code(
        question=(
            "Write `roc_point(y, scores, threshold)`, which returns `(fpr, tpr)`. `y` is a NumPy "
            "array with 1 for a positive row and 0 for a negative one, and `scores` is an array "
            "too. A row is called positive when its score is at least the threshold."
        ),
        reference=roc_point,
        inputs=lambda rng: (*_scored_rows(rng), int(rng.integers(3, 7)) / 10),
        mistakes={
            "The two rates are in the wrong order.": lambda y, s, t: roc_point(y, s, t)[::-1],
            ON_THE_THRESHOLD: lambda y, s, t: roc_point(y, s, t + 1e-9),
            FPR_OF_ALL_ROWS: of_all_rows,
            "Your FPR divides by all the rows, not by the negative ones.": lambda y, s, t: (
                of_all_rows(y, s, t)[0],
                roc_point(y, s, t)[1],
            ),
            "Your first number is the specificity.": lambda y, s, t: (
                np.mean(s[y == 0] < t),
                roc_point(y, s, t)[1],
            ),
        },
        hints=[
            "`scores >= threshold` is an array of `True` and `False`. Its mean is a proportion.",
            "`called[y == 1]` keeps the positive rows.",
        ],
        worked="Each rate is the proportion called positive, within one class.",
    )


def write_auc() -> Code:
    def auc(y: Any, scores: Any) -> float:
        pairs = [(p, n) for p in scores[y == 1] for n in scores[y == 0]]
        won = sum(1 if p > n else 0.5 if p == n else 0 for p, n in pairs)
        return won / len(pairs)

    return Code(
        question=(
            "Write `auc(y, scores)`, for the same kind of arrays, without drawing any curve: "
            "compare every positive row with every negative row."
        ),
        reference=auc,
        inputs=_scored_rows,
        mistakes={
            "You count a tie as lost.": lambda y, s: auc(y, s - 1e-6 * y),
            "You count a tie as won.": lambda y, s: auc(y, s + 1e-6 * y),
            "A tie goes to the earlier row. It should count as half.": (
                lambda y, s: auc(y, s - 1e-6 * np.arange(len(y)))
            ),
            "A tie goes to the later row. It should count as half.": (
                lambda y, s: auc(y, s + 1e-6 * np.arange(len(y)))
            ),
            HARD_PREDICTIONS: lambda y, s: auc(y, s >= 0.5),
            "You count the pairs that the negative row wins.": lambda y, s: auc(y, -s),
            "That is the number of pairs won, and not yet a proportion.": lambda y, s: (
                auc(y, s) * y.sum() * (1 - y).sum()
            ),
        },
        hints=[
            "Loop over `scores[y == 1]`, and inside that over `scores[y == 0]`.",
            "A win is worth 1 and a tie ½. Divide by the number of pairs.",
        ],
        worked="This makes every comparison. The library sorts instead, which is far quicker.",
    )


def catch_nearly_all() -> Experiment:
    X, y = datasets.load("breast_cancer")
    fpr, tpr, thresholds = metrics.roc_curve(y, X.mean_radius, "malignant")
    i = np.argmax(tpr >= 0.95)
    called = np.where(X.mean_radius >= thresholds[i], "malignant", "benign")
    c = metrics.binary_counts(y, called, "malignant")
    exact, stop = float(thresholds[i]), 12.6  # the explorer's last stop below the exact answer

    def specificity(threshold: float) -> float:
        return float(np.mean(X.mean_radius[y == "benign"] < threshold))

    def why_not(threshold: float) -> str:
        missed = np.sum(X.mean_radius[y == "malignant"] < threshold)
        if missed > c.fn:
            return f"That misses {missed} malignant tumours, and the clinic allows {c.fn}."
        return "That finds enough, but so does a higher threshold."

    return Experiment(
        question=(
            f"A clinic insists on a sensitivity of at least 0.95, so it may miss {c.fn} of the "
            f'{c.tp + c.fn} malignant tumours in `"breast_cancer"`. With `mean_radius` as the '
            "score, what is the highest `threshold` that will do, and what `specificity` is left? "
            "Give the exact values, or those at the best stop of the explorer's slider."
        ),
        parts={
            "threshold": Part(
                exact,
                {"There the *specificity* is 0.95.": thresholds[np.argmax(fpr > 0.05) - 1]},
                accepts=lambda cut: cut in (exact, stop),
                explain=why_not,
            ),
            "specificity": Part(
                c.specificity,
                {"That is the false positive rate.": c.fpr},
                accepts=lambda given: any(
                    fit(given, specificity(t)) >= Fit.ROUNDED for t in (exact, stop)
                ),
                form="proportion",
            ),
        },
        follows={"specificity": specificity},
        hints=[
            "Move the slider of this chapter's first explorer, or call `ll.metrics.roc_curve`.",
            Hint(
                "`np.argmax(tpr >= 0.95)` is the first place on the curve that is high enough.",
                "threshold",
            ),
            Hint("Specificity is 1 − FPR, at the threshold that you chose.", "specificity"),
        ],
        worked=(
            f"TPR first reaches 0.95 at a radius of {thresholds[i]:g}, which finds {c.tp} of "
            f"{c.tp + c.fn} malignant tumours. It clears {c.tn} of {c.tn + c.fp} benign ones, a "
            f"specificity of {c.specificity:.3f}. On the slider the best stop is {stop}, with "
            f"{specificity(stop):.3f}. The last few positives cost many false alarms."
        ),
    )


def screening(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    ill = 100 * int(rng.integers(2, 16))
    sensitivity, specificity = rng.choice(np.arange(72, 99), size=2, replace=False).tolist()
    well = 10_000 - ill
    tp, fp = ill * sensitivity // 100, well * (100 - specificity) // 100
    c = metrics.BinaryCounts(tp, fp, ill - tp, well - fp)
    return Problem(
        question=(
            f"A test has sensitivity {sensitivity}% and specificity {specificity}%. It is given to "
            f"10,000 people, of whom {ill // 100}% are ill. How many true positives (`tp`) and "
            "false positives (`fp`) do you expect? What are its `precision` and `accuracy` there, "
            "and what accuracy does the `baseline` get by calling everyone well?"
        ),
        parts={
            "tp": Part(tp, {"Sensitivity counts the ill alone.": 100 * sensitivity}),
            "fp": Part(
                fp,
                {
                    "Only the well can be false positives.": 100 * (100 - specificity),
                    "Those are the true negatives.": c.tn,
                },
            ),
            "precision": _rate(
                c.precision,
                {"That is the sensitivity. Precision depends on prevalence.": c.sensitivity},
            ),
            "accuracy": _rate(
                c.accuracy,
                {
                    "The plain mean of the two rates is right only for equal classes.": (
                        (c.sensitivity + c.specificity) / 2
                    )
                },
            ),
            "baseline": _rate(
                well / 10_000,
                {
                    "One half holds only for equal classes.": 0.5,
                    "That calls everyone ill.": ill / 10_000,
                },
            ),
        },
        follows={
            "precision": lambda tp, fp: tp / (tp + fp),
            "accuracy": lambda tp, fp: (tp + well - fp) / 10_000,
        },
        hints=[
            Hint("Count the ill and the well first.", "tp", "fp", "baseline"),
            Hint("The test finds the proportion of the ill that its sensitivity gives.", "tp"),
            Hint("The proportion of the well who raise a false alarm is 1 − specificity.", "fp"),
            Hint(
                "Fill in the confusion matrix. Precision looks only at the alarms.",
                "precision",
                "accuracy",
            ),
        ],
        worked=(
            f"{ill} are ill and {well} well. TP = {c.sensitivity:g} × {ill} = {tp}, and FP = "
            f"{c.fpr:g} × {well} = {fp}. Precision = {tp}/{tp + fp} = {c.precision:.3f}. "
            f"Accuracy = ({tp} + {c.tn})/10000 = {c.accuracy:.3f}, against {well / 10_000:g} for "
            "calling everyone well."
        ),
    )
