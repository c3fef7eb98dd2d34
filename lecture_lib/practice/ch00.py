"""Exercises for chapter 00: what classification is."""

from typing import Any

import numpy as np

from lecture_lib import datasets, validation
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table


def kind_of_task() -> Choice:
    return Choice(
        question="Which of these is a classification task?",
        options={
            "From 5,000 past sales, predict the price of a flat.": (
                "A price is a quantity, where a near miss is nearly right. That is regression."
            ),
            "Sort a shop's customers into groups with similar habits.": (
                "No customer comes with a label, so there is no right answer to learn. "
                "That is clustering."
            ),
            "From 5,000 labelled scans, tell which digit, 0 to 9, a new scan shows.": (
                "The labels look like numbers, but they are ten kinds of thing: to read a 7 as "
                "a 6 is no better than to read it as a 1."
            ),
            "From today's weather, predict tomorrow's rainfall in millimetres.": (
                "An amount of rain is a quantity: regression. Wet or dry would be a class."
            ),
            "None of them: wherever there is a label, it is a number.": (
                "A label can be written as a number and still be a class. Ask whether a near "
                "miss would be nearly right: only then is it regression."
            ),
        },
        answer="c",
        hints=[
            "Ask two things of each: do the rows come with answers, and is an answer a kind?",
            "An answer can be written as a number and still be a kind, as a bus route is.",
        ],
    )


def score_a_rule(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    n, cut = int(rng.integers(8, 13)), int(rng.integers(2, 5))
    correct = majority = 0
    while correct == majority:  # or the accuracy could be mistaken for the baseline
        is_spam = rng.permutation(n) < rng.integers(2, (n + 1) // 2)
        links = np.where(is_spam, rng.integers(cut - 1, cut + 4, n), rng.integers(0, cut + 1, n))
        called = links >= cut
        correct, majority = int((called == is_spam).sum()), int((~is_spam).sum())
    truth, predicted = (np.where(spam, "spam", "good") for spam in (is_spam, called))
    header = ["e-mail", *range(1, n + 1)]
    return Problem(
        question=(
            f"A filter calls an e-mail spam if it has **{cut} or more** links.\n\n"
            f"{markdown_table(header, [['links', *links], ['label', *truth]])}\n\n"
            "How many e-mails does it get `correct`, and what is its `accuracy`? What is the "
            "`baseline`: the accuracy of always answering with the commonest label here?"
        ),
        parts={
            "correct": Part(
                correct,
                {
                    "A good e-mail that is let through is a correct answer too.": int(
                        (called & is_spam).sum()
                    ),
                    "Those are the e-mails that it gets wrong.": n - correct,
                    f"Exactly {cut} links is enough to be called spam.": int(
                        ((links > cut) == is_spam).sum()
                    ),
                },
            ),
            "accuracy": Part(
                correct / n, {"That is the error rate.": 1 - correct / n}, form="proportion"
            ),
            "baseline": Part(
                majority / n,
                {
                    "One half is the baseline only when two classes are equally common.": 0.5,
                    "That is the proportion of the rarer label.": 1 - majority / n,
                },
                form="proportion",
            ),
        },
        follows={"accuracy": lambda correct: correct / n},
        hints=[
            Hint(
                "Write the prediction under each e-mail, and tick those that match the label.",
                "correct",
            ),
            Hint(f"Accuracy is the number correct, divided by {n}.", "accuracy"),
            Hint("Count each label. Always answering with one is right that often.", "baseline"),
        ],
        worked=(
            f"{markdown_table(header, [['label', *truth], ['predicted', *predicted]])}\n\n"
            f"The two agree {correct} times, so the accuracy is {correct}/{n} = {correct / n:.3f}. "
            f"Always answering *good* scores {majority}/{n} = {majority / n:.3f}."
        ),
    )


def _labels(rng: np.random.Generator) -> list[str]:
    """A few labels, of which one is the commonest."""
    counts = rng.choice(5, size=3, replace=False)
    return rng.permutation(np.repeat(["cat", "dog", "owl"], counts)).tolist()


def write_accuracy() -> Code:
    def accuracy(y_true: list[str], y_pred: list[str]) -> float:
        correct = sum(label == predicted for label, predicted in zip(y_true, y_pred))
        return correct / len(y_true)

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        y_true = _labels(rng)
        return y_true, rng.permutation(y_true).tolist()

    return Code(
        question=(
            "Write `accuracy(y_true, y_pred)`. It takes two equally long lists of labels, and "
            "returns the share of places at which they agree, from 0 to 1."
        ),
        reference=accuracy,
        inputs=inputs,
        mistakes={
            "That is the number correct, and not yet a proportion.": lambda a, b: (
                accuracy(a, b) * len(a)
            ),
            "That is the error rate.": lambda a, b: 1 - accuracy(a, b),
            "That is a percentage.": lambda a, b: 100 * accuracy(a, b),
            "`==` on two lists gives one answer for the whole lists.": lambda a, b: float(a == b),
        },
        hints=[
            "`zip(y_true, y_pred)` walks through the two lists side by side.",
            "`True` counts as 1, so `sum` can count the matches. Then divide.",
        ],
        worked="Each comparison is `True` or `False`, and their sum is the number correct.",
    )


def perfect_memory(seed: int = 0) -> Experiment:
    X, y = datasets.load("wine")
    X_train, X_test, y_train, y_test = validation.split(X, y, random_state=seed)
    model = KNearestNeighbors(k=1).fit(X_train, y_train)
    seen, unseen = model.score(X_train, y_train), model.score(X_test, y_test)
    return Experiment(
        question=(
            'Load the `"wine"` table, and split it with '
            f"`ll.validation.split(X, y, random_state={seed})`. Fit `ll.KNearestNeighbors(k=1)` to "
            "the training rows. What is its accuracy on the `training` and on the `test` rows?"
        ),
        parts={
            "training": Part(
                seen, {"That is its score on the test set.": unseen}, form="proportion"
            ),
            "test": Part(
                unseen,
                {"The model has seen the rows that you scored it on.": seen},
                form="proportion",
            ),
        },
        hints=[
            '`X, y = ll.datasets.load("wine")`, and then follow the penguin example.',
            Hint("Fit on `X_train, y_train`, and call `score` on the same two.", "training"),
            Hint("Do not fit again. Call the same model's `score` on `X_test, y_test`.", "test"),
        ],
        worked=(
            f"`model.score(X_train, y_train)` is {seen:.3f}, since each training row is its own "
            f"nearest row. `model.score(X_test, y_test)` is {unseen:.3f}, and only that says how "
            "the model will do on a new wine."
        ),
    )


def which_criterion() -> Choice:
    return Choice(
        question=(
            "A bank's model is right 94% of the time and answers in a millisecond. But when it "
            "refuses a loan, nobody can tell the customer why. What does it lack?"
        ),
        options={
            "Robustness.": "That is coping with noisy or missing values, and we are told of none.",
            "Interpretability.": "A model is interpretable if a person can follow its reasons.",
            "Scalability.": "Scalability is about how the cost grows with the size of the table.",
            "Accuracy.": "Even a model that was always right might be unable to give a reason.",
        },
        answer="b",
        hints=["Go through the five criteria, and strike out those that the story settles."],
    )


def write_baseline() -> Code:
    def baseline(y_train: list[str], y_test: list[str]) -> float:
        commonest = max(y_train, key=y_train.count)
        return y_test.count(commonest) / len(y_test)

    return Code(
        question=(
            "Write `baseline(y_train, y_test)`. It learns the commonest label of the list "
            "`y_train` (there are no ties), and returns the accuracy of giving that answer to "
            "every row of the list `y_test`."
        ),
        reference=baseline,
        inputs=lambda rng: (_labels(rng), _labels(rng)),
        mistakes={
            "Your model looked at the test labels to choose its answer.": lambda _, test: baseline(
                test, test
            ),
            "You scored it on the rows that it learnt from.": lambda train, _: baseline(
                train, train
            ),
            "That is the commonest label. Return its accuracy on `y_test`.": lambda train, _: max(
                train, key=train.count
            ),
            "`max` alone gives the label that is last in the alphabet.": lambda train, test: (
                baseline([max(train)], test)
            ),
        },
        hints=[
            "There are two steps, as for any model: learn from one list, and score on the other.",
            "`labels.count(x)` says how often `x` occurs, and `max` takes a `key`.",
        ],
        worked="Even this model is fitted on the training rows alone, and scored on the test rows.",
    )
