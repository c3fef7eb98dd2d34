"""Exercises for chapter 15: rare classes, calibration and fairness."""

from typing import Any

import numpy as np

from lecture_lib import datasets, metrics, validation
from lecture_lib.models.gradient_boosting import GradientBoosting
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table


def _proportion(answer: float, mistakes: dict[str, Any]) -> Part:
    return Part(float(answer), mistakes, form="proportion")


def balanced_scores(seed: int = 0) -> Problem:
    """Balanced accuracy and a class weight, from a confusion matrix."""
    rng = np.random.default_rng(seed)
    n, P = 1000, int(rng.choice([20, 25, 40, 50, 80]))
    N, tp, fp = n - P, int(rng.integers(P // 5, 3 * P // 4)), int(rng.integers(25, 90))
    tn, fn = N - fp, P - tp
    balanced, weight = (tp / P + tn / N) / 2, n / (2 * P)
    table = markdown_table(
        ["", "predicted fraud", "predicted honest"],
        [["truly fraud", tp, fn], ["truly honest", fp, tn]],
    )
    return Problem(
        question=(
            f"A fraud detector gives this confusion matrix on {n} payments.\n\n{table}\n\nFind the "
            "accuracy of always predicting honest (`baseline`), and the detector's balanced "
            "accuracy (`balanced`). These payments are then used for training, with class weights "
            "that give both classes the same total, and whose mean over the payments is 1. Find "
            "the weight of one fraud (`weight`)."
        ),
        parts={
            "baseline": _proportion(
                N / n,
                {
                    "That is the detector's accuracy.": (tp + tn) / n,
                    "That is the baseline's balanced accuracy.": 0.5,
                },
            ),
            "balanced": _proportion(
                balanced,
                {
                    "That is ordinary accuracy, in which the large class dominates.": (tp + tn) / n,
                    "That is the recall of fraud alone.": tp / P,
                    "Divide by each true class, not by each predicted class.": (
                        (tp / (tp + fp) + tn / (tn + fn)) / 2
                    ),
                },
            ),
            "weight": Part(
                weight,
                {
                    "That gives each class a total of n, and the mean weight is then 2.": n / P,
                    "That is the ratio of the two weights.": N / P,
                    "That is the weight of an honest payment.": n / (2 * N),
                },
            ),
        },
        hints=[
            Hint("It is correct on every honest payment, and on no other.", "baseline"),
            Hint("Find the recall of each class, and take their mean.", "balanced"),
            Hint(f"The {P} frauds must share half of a total weight of {n}.", "weight"),
        ],
        worked=(
            f"There are {N} honest payments, so the baseline scores {N}/{n} = {N / n}.\n\nBalanced "
            f"accuracy is ({tp}/{P} + {tn}/{N})/2 = {balanced:.4f}.\n\nA fraud's weight is "
            f"{n}/(2 × {P}) = {weight:g}."
        ),
    )


def cost_threshold(seed: int = 0) -> Problem:
    """The expected cost of each decision, and the threshold at which they are equal."""
    rng = np.random.default_rng(seed)
    alarm, miss = int(rng.choice([2, 3, 4, 5, 6])), 5 * int(rng.integers(4, 17))
    p, threshold = int(rng.integers(5, 35)) / 100, alarm / (alarm + miss)
    inspect, skip = (1 - p) * alarm, p * miss
    unweighted = "That is the cost of the mistake. Multiply it by the mistake's probability."
    return Problem(
        question=(
            f"Inspecting a part that is sound wastes {alarm} euros. Passing a part that is faulty "
            f"costs {miss} euros. Correct decisions cost nothing. A calibrated model gives one "
            f"part a probability of {p} of being faulty. Find the expected cost of inspecting it "
            "(`inspecting`) and of passing it (`passing`). Above which probability should a part "
            "be inspected (`threshold`)?"
        ),
        parts={
            "inspecting": Part(
                inspect,
                {
                    "The money is wasted if the part is sound: use 1 − p.": p * alarm,
                    unweighted: alarm,
                },
            ),
            "passing": Part(
                skip,
                {
                    "Passing is a mistake if the part is faulty: use p.": (1 - p) * miss,
                    unweighted: miss,
                },
            ),
            "threshold": _proportion(
                threshold,
                {
                    "The costs are swapped. Expensive misses make the threshold low.": 1
                    - threshold,
                    "That is the threshold on the odds. Divide by the sum of the costs.": alarm
                    / miss,
                    "0.5 is best only if both mistakes cost the same.": 0.5,
                },
            ),
        },
        hints=[
            Hint("Multiply a mistake's cost by its probability.", "inspecting", "passing"),
            Hint(f"Solve (1 − p) × {alarm} = p × {miss} for p.", "threshold"),
        ],
        worked=(
            f"Inspecting costs {1 - p:.2f} × {alarm} = {inspect:.4g} on average, and passing costs "
            f"{p} × {miss} = {skip:.4g}.\n\nThe two are equal at p = {alarm}/({alarm} + {miss}) = "
            f"{threshold:.4g}."
        ),
    )


def brier_by_hand(seed: int = 0) -> Problem:
    """The Brier score of five forecasts, and one point of their reliability diagram."""
    rng = np.random.default_rng(seed)
    p = np.concatenate(
        [rng.choice(np.arange(1, 5), 2, False), rng.choice(np.arange(6, 10), 3, False)]
    )
    y = np.concatenate([rng.integers(2, size=1), [0], rng.permutation(3) < rng.integers(1, 3)])
    order = rng.permutation(5)
    p, y = p[order] / 10, y[order]
    squares, high = (p - y) ** 2, p > 0.5
    table = markdown_table(
        ["day", *range(1, 6)], [["probability of rain", *p], ["rain", *np.where(y, "yes", "no")]]
    )
    return Problem(
        question=(
            f"A model made these five forecasts.\n\n{table}\n\nFind its Brier score (`brier`). A "
            "reliability diagram has a bin for the forecasts above 0.5. Find that bin's position "
            "on the horizontal axis (`predicted`) and on the vertical axis (`observed`)."
        ),
        parts={
            "brier": _proportion(
                squares.mean(),
                {
                    "That is the sum of the squares. Take their mean.": squares.sum(),
                    "Square each difference first.": np.abs(p - y).mean(),
                    "Rain is y = 1, since p is the probability of rain.": ((1 - p - y) ** 2).mean(),
                },
            ),
            "predicted": _proportion(
                p[high].mean(),
                {
                    "That is the middle of the bin. Use the mean of its forecasts.": 0.75,
                    "Use only the forecasts in the bin.": p.mean(),
                },
            ),
            "observed": _proportion(
                y[high].mean(),
                {
                    "Use only the days in the bin.": y.mean(),
                    "That is the proportion of dry days.": 1 - y[high].mean(),
                },
            ),
        },
        hints=[
            Hint("Take the mean of (p − y)², with y = 1 for rain and 0 otherwise.", "brier"),
            Hint("Three days are in the bin. What is their mean forecast?", "predicted"),
            Hint("On what proportion of the days in the bin did it rain?", "observed"),
        ],
        worked=(
            f"The Brier score is ({' + '.join(f'{s:.2f}' for s in squares)})/5 = "
            f"{squares.mean():.3f}.\n\nThe bin's mean forecast is "
            f"({' + '.join(map(str, p[high]))})/3 = {p[high].mean():.4g}. It rained on "
            f"{y[high].sum()} of those 3 days: {y[high].mean():.4g}."
        ),
    )


def group_rates(seed: int = 0) -> Problem:
    """What equal error rates do to precision and selection, when base rates differ."""
    rng = np.random.default_rng(seed)
    tpr, fpr = int(rng.integers(6, 10)) / 10, int(rng.integers(1, 4)) / 10
    bases = [int(rng.integers(4, 8)) / 10, int(rng.integers(1, 4)) / 10]
    counts = [(round(1000 * b * tpr), round(1000 * (1 - b) * fpr)) for b in bases]
    parts = {}
    for name, (tp, fp) in zip("ab", counts):
        parts[f"selected_{name}"] = _proportion(
            (tp + fp) / 1000, {"The false positives are selected too.": tp / 1000}
        )
        parts[f"precision_{name}"] = _proportion(
            tp / (tp + fp),
            {
                "That is the TPR. Precision divides by those who are selected.": tpr,
                "Weight the two rates by the sizes of the classes.": tpr / (tpr + fpr),
            },
        )
    return Problem(
        question=(
            f"A model selects applicants for a loan. In both of two groups, its true positive rate "
            f"is {tpr} and its false positive rate is {fpr}. In group A, {bases[0]:.0%} of the "
            f"applicants would repay (the positive class), and in group B, {bases[1]:.0%}. Find "
            "the selection rate in A (`selected_a`), the precision in A (`precision_a`), the "
            "selection rate in B (`selected_b`) and the precision in B (`precision_b`)."
        ),
        parts=parts,
        hints=[
            "Imagine 1,000 applicants in each group, and count the positives and negatives.",
            "TP is the TPR × the positives, and FP is the FPR × the negatives. Both are selected.",
        ],
        worked="\n\n".join(
            f"Of 1,000 applicants in {name}, TP = {tpr} × {1000 * b:.0f} = {tp} and FP = {fpr} × "
            f"{1000 * (1 - b):.0f} = {fp}. The selection rate is {(tp + fp) / 1000}, and the "
            f"precision is {tp}/{tp + fp} = {tp / (tp + fp):.4f}."
            for name, b, (tp, fp) in zip("AB", bases, counts)
        )
        + "\n\nEqualised odds holds, but demographic and predictive parity do not.",
    )


def where_to_copy() -> Choice:
    """Where over-sampling belongs in a cross-validation."""
    return Choice(
        question="In a cross-validation, where should a rare class be over-sampled?",
        options={
            "On the whole table, before the folds are made.": (
                "Copies of one example then fall on both sides, and memorising is rewarded."
            ),
            "In each fold, on the training set only.": (
                "The validation set then has no copies of training examples, and its real "
                "proportions."
            ),
            "In each fold, on the validation set only.": (
                "The model learns from the training set, so it would not change at all."
            ),
            "In each fold, on both sets separately.": (
                "Nothing leaks, but precision is then measured at proportions that never occur."
            ),
        },
        answer="b",
        hints=["The validation set stands for the examples that the model will meet in use."],
    )


def after_weighting() -> Choice:
    """What class weights do to predicted probabilities."""
    return Choice(
        question=(
            "A disease affects 2% of patients. A logistic regression is fitted with class weights "
            "that balance the two classes. Of the patients to whom it gives a probability of 0.5, "
            "about how many have the disease?"
        ),
        options={
            "About 50%.": "That needs calibration, and the weights multiplied the odds by 49.",
            "About 98%.": (
                "The weights raise the rare class's probabilities, so the truth is lower."
            ),
            "About 25%.": (
                "The weights multiply the odds by 98/2 = 49, which is far more than that."
            ),
            "About 2%.": (
                "The weights multiply the odds by 49, so odds of 1 stand for odds of 1/49."
            ),
        },
        answer="d",
        hints=["What would the weighted model predict if the features were useless?"],
    )


def what_calibration_means() -> Choice:
    """Calibration against accuracy and ranking."""
    return Choice(
        question=(
            "It rains on 30% of days. A forecaster gives every day a 30% probability of rain. "
            "Which describes these forecasts?"
        ),
        options={
            "Calibrated, with an AUC of 0.5.": (
                "It rains on 30% of the days with that forecast, but no day is ranked above "
                "another."
            ),
            "Calibrated, with an AUC of 0.7.": (
                "0.7 is the accuracy. Equal scores give an AUC of 0.5."
            ),
            "Not calibrated, with an AUC of 0.5.": (
                "Calibration only asks that it rains on 30% of the days with a forecast of 30%."
            ),
            "Not calibrated, with an AUC of 0.3.": (
                "The forecast equals the observed proportion, and equal scores give an AUC of 0.5."
            ),
        },
        answer="a",
        hints=["Draw the reliability diagram, which has one point. Then think about ranking."],
    )


def without_the_column() -> Choice:
    """What removing a protected attribute achieves."""
    return Choice(
        question=(
            "A hiring model selects men more often than women. The column for sex is removed, and "
            "the model is fitted again to the other 40 features. What should you expect?"
        ),
        options={
            "Equal selection rates, since the model cannot see sex.": (
                "Other features are related to sex, and the model can use them in its place."
            ),
            "Equal error rates, although the selection rates may differ.": (
                "Nothing in the fitting makes any rate equal between the groups."
            ),
            "Much the same gap, since other features are related to sex.": (
                "They act as proxies. The column is still needed, to measure the gap."
            ),
            "A reversed gap, since the model makes up for the lost column.": (
                "It makes up for the column by imitating it, which keeps the gap's direction."
            ),
        },
        answer="c",
        hints=["Could sex be predicted from the other 40 features?"],
    )


def learner(X: Any, y: Any, X_new: Any) -> Any:
    sizes = np.bincount(y)
    distances = ((X_new[:, None] - X) ** 2).sum(axis=2)
    neighbours = y[distances.argsort(axis=1)[:, :7]]
    votes = np.column_stack([(neighbours == k).sum(axis=1) for k in range(len(sizes))])
    return (votes * len(y) / (len(sizes) * sizes)).argmax(axis=1)


def _vote(X: Any, y: Any, X_new: Any, weight: Any) -> Any:
    nearest = np.linalg.norm(X_new[:, None] - X, axis=2).argsort(axis=1)[:, :7]
    return (np.eye(y.max() + 1)[y[nearest]].sum(axis=1) * weight).argmax(axis=1)


def _unequal_classes(rng: np.random.Generator) -> tuple[Any, ...]:
    sizes = [[11, 3], [4, 13], [13, 3, 8]][rng.integers(3)]  # for which 7 votes cannot tie
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    while True:
        X, X_new = rng.integers(100, size=(len(y), 2)), rng.integers(100, size=(6, 2))
        distances = np.sort(np.linalg.norm(X_new[:, None] - X, axis=2), axis=1)
        if (distances[:, 7] > distances[:, 6]).all():
            return X, y, X_new


def weighted_neighbours() -> Code:
    """Write a whole nearest-neighbour learner with class weights."""
    return Code(
        question=(
            "Among a few neighbours, a rare class seldom has a majority. Write "
            "`learner(X, y, X_new)`, a k-NN classifier with class weights. For each example of "
            "`X_new`, find its 7 nearest training examples by Euclidean distance. A neighbour of "
            "class $k$ has a vote of $n / (K n_k)$, where $n_k$ counts that class in the whole "
            "training set. Return the class with the largest total. The classes are numbered from "
            "0, and there may be more than two."
        ),
        reference=learner,
        inputs=_unequal_classes,
        mistakes={
            "Every neighbour has the same vote. Apply the class weights.": (
                lambda X, y, X_new: _vote(X, y, X_new, 1)
            ),
            "The large class has the large weight. Divide by the class's size.": (
                lambda X, y, X_new: _vote(X, y, X_new, np.bincount(y))
            ),
        },
        hints=[
            "`np.bincount(y)` gives the size of each class.",
            "Count the 7 neighbours by class, multiply each count by its weight, and take "
            "`argmax`.",
        ],
        worked=(
            "A class now wins where its proportion among the neighbours is largest compared with "
            "its proportion in the training set. With two classes, that is the same as moving the "
            "decision threshold to the base rate."
        ),
    )


def weights_in_sklearn() -> Experiment:
    """Class weights in scikit-learn, judged by decisions and by probabilities."""
    from sklearn import linear_model, model_selection, pipeline, preprocessing

    table, income = datasets.load("adult")
    X, y = table[["age", "education_level", "capital_gain"]], income == "high"
    X_train, X_test, y_train, y_test = model_selection.train_test_split(
        X, y, stratify=y, random_state=0
    )

    def probabilities(class_weight: str | None) -> Any:
        logistic = linear_model.LogisticRegression(class_weight=class_weight)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), logistic)
        return model.fit(X_train, y_train).predict_proba(X_test)[:, 1]

    p, plain = probabilities("balanced"), probabilities(None)
    balanced, plain_balanced = (metrics.balanced_accuracy(y_test, q > 0.5) for q in (p, plain))
    brier, plain_brier = (metrics.brier_score(y_test, q, True) for q in (p, plain))
    unweighted = 'That is the model without weights. Pass `class_weight="balanced"`.'
    return Experiment(
        question=(
            'Read the table `"adult"` with pandas. Take the features `age`, `education_level` and '
            '`capital_gain`, and the label `table["income"] == "high"`. Split them with '
            "`train_test_split(X, y, stratify=y, random_state=0)`. Fit a pipeline of "
            "`StandardScaler` and `LogisticRegression`, with balanced class weights. Find its "
            "`balanced` accuracy and its `brier` score on the test set."
        ),
        parts={
            "balanced": _proportion(
                balanced,
                {
                    unweighted: plain_balanced,
                    "`score` gives ordinary accuracy.": np.mean((p > 0.5) == y_test),
                },
            ),
            "brier": _proportion(
                brier,
                {
                    unweighted: plain_brier,
                    "Use `predict_proba`, not `predict`.": np.mean((p > 0.5) != y_test),
                    "Column 0 is the probability of False. Use column 1.": np.mean(
                        (1 - p - y_test) ** 2
                    ),
                },
            ),
        },
        hints=[
            Hint("Use `metrics.balanced_accuracy_score` on the predicted labels.", "balanced"),
            Hint("Use `metrics.brier_score_loss` on `predict_proba(X_test)[:, 1]`.", "brier"),
        ],
        worked=(
            '```python\ntable = pd.read_csv(ll.datasets.path("adult"))\n'
            'X, y = table[["age", "education_level", "capital_gain"]], table["income"] == "high"\n'
            "parts = model_selection.train_test_split(X, y, stratify=y, random_state=0)\n"
            "X, X_test, y, y_test = parts\n"
            'logistic = linear_model.LogisticRegression(class_weight="balanced")\n'
            "model = pipeline.make_pipeline(preprocessing.StandardScaler(), logistic).fit(X, y)\n"
            "print(metrics.balanced_accuracy_score(y_test, model.predict(X_test)))\n"
            "print(metrics.brier_score_loss(y_test, model.predict_proba(X_test)[:, 1]))\n```\n\n"
            f"The weights raise balanced accuracy from {plain_balanced:.4f} to {balanced:.4f}. "
            f"They also raise the Brier score, from {plain_brier:.4f} to {brier:.4f}, which is "
            "worse."
        ),
    )


def audit_by_age() -> Experiment:
    """Compare a model's rates between two groups."""
    X_train, X_test, y_train, y_test = validation.split(*datasets.load("adult"))
    predicted = GradientBoosting(30, 0.3).fit(X_train, y_train).predict(X_test)
    rates = metrics.rates_by_group(y_test, predicted, X_test["age"] < 35, "high")
    young, older = rates.loc[True], rates.loc[False]
    parts = {
        name: _proportion(
            own.tpr,
            {
                "That is the other group's.": other.tpr,
                "That is the selection rate, not the TPR.": own.selection_rate,
                "That is the precision, not the TPR.": own.precision,
            },
        )
        for name, own, other in [("young", young, older), ("older", older, young)]
    }
    return Experiment(
        question=(
            'Split `ll.datasets.load("adult")` with `ll.validation.split`, and fit '
            "`ll.GradientBoosting(n_models=30, learning_rate=0.3)`. The positive class is "
            '`"high"`. '
            "On the test set, find the rate that equal opportunity compares, for people under 35 "
            "(`young`) and for the others (`older`)."
        ),
        parts=parts,
        hints=[
            "Equal opportunity asks how often a truly positive person is found.",
            'Give `ll.metrics.rates_by_group` the groups `X_test["age"] < 35`.',
        ],
        worked=(
            '```python\nX, X_test, y, y_test = ll.validation.split(*ll.datasets.load("adult"))\n'
            "model = ll.GradientBoosting(n_models=30, learning_rate=0.3).fit(X, y)\n"
            'is_young = X_test["age"] < 35\n'
            "print(ll.metrics.rates_by_group(y_test, model.predict(X_test), is_young, "
            '"high").tpr)\n'
            f"```\n\nThe TPR is {young.tpr:.4f} for people under 35, and {older.tpr:.4f} for the "
            f"others. The first rests on only {young.positives:.0f} positives, so it is uncertain."
        ),
    )


def why_not_all() -> Explanation:
    """Show that equalised odds and predictive parity conflict."""
    return Explanation(
        question=(
            "Two groups have different base rates. A classifier has the same TPR in both, and the "
            "same FPR in both, and neither rate is 0. Show that its precision cannot be the same "
            "in both. In which group is it lower? Since the definitions of fairness conflict, how "
            "should one be chosen?"
        ),
        hints=[
            "In a group with base rate $\\pi$, what proportion of all people are true positives? "
            "What proportion are false positives?",
            "Write $1 / \\text{precision}$ as $1 + \\text{FP} / \\text{TP}$.",
        ],
        worked=(
            "In a group of $n$ people with base rate $\\pi$, $\\text{TP} = n \\pi \\, \\text{TPR}$ "
            "and $\\text{FP} = n (1 - \\pi) \\, \\text{FPR}$. So\n\n$$\\frac{1}{\\text{precision}} "
            "= 1 + \\frac{1 - \\pi}{\\pi} \\cdot \\frac{\\text{FPR}}{\\text{TPR}}.$$\n\nThe last "
            "ratio is the same in both groups, and is not 0. The factor $(1 - \\pi)/\\pi$ falls as "
            "$\\pi$ rises, so it differs between the groups, and the group with the lower base "
            "rate has the lower precision. No choice of thresholds avoids this. The owner must "
            "choose a definition, by asking whom each kind of mistake harms."
        ),
        points=[
            "TP and FP are written with the base rate, the TPR and the FPR.",
            "With equal TPR and FPR, precision depends on the group only through its base rate.",
            "The group with the lower base rate has the lower precision.",
            "One definition must be chosen, according to the harm of each mistake.",
        ],
    )
