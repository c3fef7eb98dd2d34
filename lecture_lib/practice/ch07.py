"""Exercises for chapter 07: nearest neighbours."""

from collections import Counter
from statistics import mode, multimode
from typing import Any

import numpy as np

from lecture_lib.datasets.bundled import load
from lecture_lib.inputs import Ints
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.chain import Chain
from lecture_lib.prepare.scaling import ZScore
from lecture_lib.validation import split


def four_distances(seed: int = 0) -> Problem:
    """The distance between two rows, four ways."""
    rng = np.random.default_rng(seed)
    a = rng.integers(0, 10, 6)
    b = np.where(rng.permutation(6) < rng.integers(2, 7), (a + rng.integers(1, 10, 6)) % 10, a)
    signed, sizes = (a - b).tolist(), np.abs(a - b).tolist()
    squares, differing = sum(d**2 for d in sizes), int(np.count_nonzero(sizes))
    return Problem(
        question=f"Find the `euclidean`, `manhattan`, `chebyshev` and `hamming` distances between "
        f"the rows {tuple(a.tolist())} and {tuple(b.tolist())}. Give Hamming as a count.",
        parts={
            "euclidean": Part(
                squares**0.5,
                {
                    "The square root is missing.": squares,
                    "That is the Manhattan distance. Add the squares, then take one root.": sum(
                        sizes
                    ),
                    "The differences were not squared.": sum(sizes) ** 0.5,
                },
            ),
            "manhattan": Part(
                sum(sizes),
                {
                    "Differences of opposite sign must not cancel.": abs(sum(signed)),
                    "A distance is never negative. Drop each sign, then add.": (
                        -abs(sum(signed)) or -sum(sizes)
                    ),
                },
            ),
            "chebyshev": Part(
                max(sizes),
                {"Compare the differences by size, ignoring sign.": min(max(signed), -min(signed))},
            ),
            "hamming": Part(
                differing,
                {
                    "That counts the features that agree.": 6 - differing,
                    "That is the proportion of features that differ, as SciPy defines it. Here, "
                    "give the count.": differing / 6,
                },
            ),
        },
        hints=[
            "Write down the size of the difference in each feature. All four come from that list.",
            Hint("Square each difference, add the squares, and take the root.", "euclidean"),
            Hint(
                "Manhattan adds up the sizes; Chebyshev takes the largest.",
                "manhattan",
                "chebyshev",
            ),
            Hint("Count the differences that are not 0.", "hamming"),
        ],
        worked=f"The differences have sizes {', '.join(map(str, sizes))}. Their squares sum to "
        f"{squares}, so Euclidean is √{squares} = {squares**0.5:.4f}. Manhattan is their sum, "
        f"{sum(sizes)}; Chebyshev the largest, {max(sizes)}; and {differing} are not 0, which is "
        "the Hamming distance.",
    )


def two_votes(seed: int = 0, each: int = 3) -> Problem:
    """Find three neighbours among `each` rows of each class, and count their votes both ways."""
    rng = np.random.default_rng(seed)
    upset = seed % 2 == 1  # left to chance, the two votes would nearly always agree
    while True:  # until the three nearest disagree, and nothing ties
        query, X = rng.integers(2, 8, 2), rng.integers(0, 10, (2 * each, 2))
        labels, distances = rng.permutation(sorted("AB" * each)), np.abs(X - query).sum(axis=1)
        order = distances.argsort(kind="stable")
        near, is_a = order[:3], labels[order[:3]] == "A"
        d = distances[near]
        if d[0] > 0 and d[2] < distances[order[3]] and 0 < is_a.sum() < 3:
            share = np.average(is_a, weights=1 / d)
            if abs(share - 0.5) > 0.02 and upset == ((share > 0.5) != (is_a.mean() > 0.5)):
                break
    majority, weighted = ("A" if votes > 0.5 else "B" for votes in (is_a.mean(), share))
    straight = np.hypot(*(X - query).T)
    euclidean = np.lexsort([distances, straight.round(9)])[:3]  # its ties go Manhattan's way
    numbers = range(1, len(X) + 1)
    table = markdown_table(["row", "$x_1$", "$x_2$", "class"], zip(numbers, *X.T, labels))

    def share_among(rows: Any, weights: Any) -> float:
        chosen = np.isin(numbers, list(rows))
        return float(np.average(labels[chosen] == "A", weights=weights[chosen]))

    for_a, total = (" + ".join(f"1/{far}" for far in which) for which in (d[is_a], d))
    return Problem(
        question=f"{table}\n\nClassify the query {tuple(query.tolist())} with $k = 3$ and "
        "**Manhattan** distance. Give the row numbers of its `neighbours` as a list; the class "
        "that wins the `majority` vote; A's `share` of the vote when each neighbour has weight "
        "1/distance; and the class that wins that `weighted` vote.",
        parts={
            "neighbours": Part(
                set((near + 1).tolist()),
                {
                    "Those are the nearest by Euclidean distance.": set((euclidean + 1).tolist()),
                    "Number the rows from 1, as the table does.": set(near.tolist()),
                },
            ),
            "majority": Part(majority),
            "share": Part(
                share,
                {
                    "That gives each neighbour the same weight.": is_a.mean(),
                    "That weights by distance, so the farthest counts most. Use 1/distance.": (
                        np.average(is_a, weights=d)
                    ),
                    "That weights by 1/distance², as some books do. Here it is 1/distance.": (
                        np.average(is_a, weights=1 / d**2)
                    ),
                    "That comes from Euclidean distances.": share_among(
                        euclidean + 1, 1 / straight
                    ),
                    "That is A's total weight. Divide it by the weight of all three.": np.sum(
                        is_a / d
                    ),
                    "That is B's proportion of the vote.": 1 - share,
                },
                form="proportion",
            ),
            "weighted": Part(
                weighted,
                {"That counts the neighbours, without their weights.": majority} if upset else {},
            ),
        },
        follows={
            "majority": lambda neighbours: "BA"[share_among(neighbours, np.ones(len(X))) > 0.5],
            "share": lambda neighbours: share_among(neighbours, 1 / distances),
            "weighted": lambda share: "A" if share > 0.5 else "B",
        },
        hints=[
            Hint(
                "For each row, add the distances across and up. Keep the smallest three.",
                "neighbours",
            ),
            Hint("Each of the three neighbours has one vote, for its own class.", "majority"),
            Hint(
                "Add up 1/distance over the neighbours of class A, and divide by that sum over all "
                "three. A wins if this proportion is above one half.",
                "share",
                "weighted",
            ),
        ],
        worked=f"The distances are {', '.join(map(str, distances))}. The nearest rows are "
        f"{', '.join(map(str, near + 1))}, of classes {', '.join(labels[near])}, so the majority "
        f"is {majority}. A's weighted share is ({for_a}) / ({total}) = {share:.4f}, so the "
        f"weighted vote goes to {weighted}.",
    )


def find_neighbours() -> Code:
    """The search, for one query."""

    def nearest(X: Any, query: Any, k: int) -> Ints:
        distances = np.sqrt(((X - query) ** 2).sum(axis=1))
        return np.argsort(distances)[:k]

    def inputs(rng: np.random.Generator) -> tuple[Ints, Ints, int]:
        n, d = rng.integers(4, 9), rng.integers(2, 5)
        while True:  # until no two distances tie, by the right measure or by a mistaken one
            X, query = rng.integers(-9, 10, (n, d)), rng.integers(-5, 6, d)
            measures = ((X - query) ** 2).sum(1), abs(X - query).sum(1), abs((X - query).sum(1))
            if all(len(set(distances)) == n for distances in measures):
                return X, query, int(rng.integers(2, n))

    return Code(
        question="Write `nearest(X, query, k)`. Return the positions in the array `X` of the `k` "
        "rows nearest to `query` by Euclidean distance, nearest first. No distances tie.",
        reference=nearest,
        inputs=inputs,
        mistakes={
            "Those are the farthest rows.": lambda X, q, k: nearest(X, q, len(X))[::-1][:k],
            "Those are the distances, not the rows' positions.": (
                lambda X, q, k: np.sort(np.linalg.norm(X - q, axis=1))[:k]
            ),
            "Those are the squared distances, not the rows' positions.": (
                lambda X, q, k: np.sort(((X - q) ** 2).sum(axis=1))[:k]
            ),
            "The differences were summed before they were squared.": (
                lambda X, q, k: np.argsort((X - q).sum(axis=1) ** 2)[:k]
            ),
            "That is Manhattan distance.": lambda X, q, k: np.argsort(abs(X - q).sum(axis=1))[:k],
            "Without `axis=1`, all the rows are summed into one distance.": (
                lambda X, q, k: np.argsort(np.linalg.norm(X - q))[:k]
            ),
            "`axis=0` gives a sum for each feature. You need one for each row.": (
                lambda X, q, k: np.argsort(np.linalg.norm(X - q, axis=0))[:k]
            ),
            "Those are the rows themselves. Return their positions.": (
                lambda X, q, k: X[nearest(X, q, k)]
            ),
            "Those are the right rows, but the nearest must come first.": (
                lambda X, q, k: np.sort(nearest(X, q, k))
            ),
            "That skips the nearest row. The query is not one of the rows of `X`.": (
                lambda X, q, k: nearest(X, q, k + 1)[1:]
            ),
        },
        hints=[
            "`X - query` subtracts the query from every row at once.",
            "Sum the squares with `axis=1`. `np.argsort` gives positions, smallest value first.",
        ],
        worked="The square root could be left out, since it does not change the order.",
    )


def count_votes() -> Code:
    """The distance-weighted vote, with its awkward case."""

    def winner(labels: list[str], distances: list[float]) -> str:
        if distances[0] == 0:
            return labels[0]
        votes = dict.fromkeys(labels, 0.0)
        for label, distance in zip(labels, distances):
            votes[label] += 1 / distance
        return max(votes, key=lambda label: votes[label])

    def inputs(rng: np.random.Generator) -> tuple[list[str], list[float]]:
        # Votes weighted by two near powers of the distance usually agree, unless made not to.
        powers = [(1, 0), (0, -1)][rng.integers(2)], [(-1, -2), (-2, -20)][rng.integers(2)]
        at_zero = rng.random() < 0.3
        while True:  # until a head count has a clear winner, and each pair of powers disagrees
            labels = [("cat", "dog", "fox")[i] for i in rng.integers(3, size=rng.integers(3, 8))]
            if len(multimode(labels)) > 1:
                continue
            case = labels, sorted(rng.lognormal(0.5, 0.8, len(labels)).tolist())
            if at_zero and labels[0] != mode(labels):
                return labels, [0.0, *case[1][1:]]
            if all(weighting(a)(*case) != weighting(b)(*case) for a, b in powers):
                return case

    def weighting(power: int, at_zero: bool = True, adds: bool = True) -> Any:
        """`winner`, with weights distance ** power. It may lack its special case, or its sum."""

        def variant(labels: list[str], distances: list[float]) -> str:
            if at_zero and distances[0] == 0:
                return labels[0]
            votes: Any = Counter()
            for label, distance in zip(labels, distances):
                weight = distance**power if power >= 0 else 1 / distance**-power
                votes[label] = votes[label] + weight if adds else weight
            return max(votes, key=votes.get)

        return variant

    return Code(
        question="Write `winner(labels, distances)` for two lists that describe a query's "
        "neighbours, nearest first. Return the label that wins when each vote has weight "
        "1/distance. If the nearest is at distance 0, it wins outright. There are no ties.",
        reference=winner,
        inputs=inputs,
        mistakes={
            "Every vote has the same weight. Give each the weight 1/distance.": weighting(0),
            "That is a plain majority vote. Use 1/distance, and let distance 0 win outright.": (
                weighting(0, at_zero=False)
            ),
            "That weights by distance, so the farthest counts most. Use 1/distance.": weighting(1),
            "That weights by 1/distance², as some books do. Here it is 1/distance.": weighting(-2),
            "A distance of 0 cannot be divided by. Deal with it first.": weighting(
                -1, at_zero=False
            ),
            "Each vote replaces its label's total. Add to it.": weighting(-1, adds=False),
            "That is always the nearest neighbour's label. Add up the weights of each class.": (
                lambda labels, _: labels[0]
            ),
            "A neighbour at distance 0 is being skipped.": (
                lambda labels, distances: winner(labels, [d or np.inf for d in distances])
            ),
        },
        hints=[
            "Deal with distance 0 first, and return at once.",
            "Keep a dictionary from each label to its total weight.",
            "`max(votes, key=votes.get)` is the key with the largest value.",
        ],
        worked="As a distance shrinks to 0 its weight outgrows all others, so the special case is "
        "just the limit of the ordinary one.",
    )


def scale_wine() -> Experiment:
    """One column in large units takes over the distance."""
    X_train, X_test, y_train, y_test = split(*load("wine"))

    def accuracies(model: Any, columns: Any = X_train.columns) -> tuple[float, float]:
        model.fit(X_train[columns], y_train)
        return model.score(X_test[columns], y_test), model.score(X_train[columns], y_train)

    def part(test: float, training: float, mistakes: dict[str, float]) -> Part:
        others = {
            "That is the accuracy on the training set.": training,
            "That is the error rate.": 1 - test,
        }
        return Part(test, others | mistakes, form="proportion")

    spreads = X_train.std().nlargest(2)
    widest = spreads.index[0]
    raw, alone = accuracies(KNearestNeighbors()), accuracies(KNearestNeighbors(), [widest])
    scaled = accuracies(Chain(ZScore(), KNearestNeighbors()))
    Z_train = ZScore().fit(X_train).transform(X_train)
    scaling_mistakes = {
        "That is the accuracy on unscaled features.": raw[0],
        "That is the accuracy if only the training set is scaled. Scale the test set too.": (
            KNearestNeighbors().fit(Z_train, y_train).score(X_test, y_test)
        ),
    }
    return Experiment(
        question='Split the wines with `ll.validation.split(*ll.datasets.load("wine"))`. Name the '
        "feature with the `widest` spread. Then find the test accuracy of 5-NN on all 13 `raw` "
        "features, on that feature `alone`, and on all 13 `standardised`.",
        parts={
            "widest": Part(widest),
            "raw": part(*raw, {}),
            "alone": part(*alone, {"That is the accuracy on all 13 features.": raw[0]}),
            "standardised": part(*scaled, scaling_mistakes),
        },
        hints=[
            Hint("`X_train.std()` shows each feature's standard deviation, its spread.", "widest"),
            Hint(
                "Fit `ll.KNearestNeighbors(5)` to the training set, and `score` the test set. "
                "`X_train[[name]]` is a table of one feature.",
                "raw",
                "alone",
            ),
            Hint(
                "The pipeline `ll.prepare.Chain(ll.prepare.ZScore(), ll.KNearestNeighbors(5))` "
                "standardises first.",
                "standardised",
            ),
        ],
        worked=f"`{widest}` has standard deviation {spreads.iloc[0]:.0f}, and the next has "
        f"{spreads.iloc[1]:.0f}. All 13 raw features score {raw[0]:.4f} and `{widest}` alone "
        f"{alone[0]:.4f}: the other twelve were hardly heard. Standardised, they score "
        f"{scaled[0]:.4f}.",
    )


def largest_k() -> Choice:
    """Bias and variance at the far end."""
    return Choice(
        question="Every training set has 60 rows of class A and 40 of class B, and the classes "
        "lie well apart. What describes a majority vote with $k = 100$?",
        options={
            "Low bias and low variance, since it uses all the data.": "Every row votes on every "
            "query, so where the query lies no longer matters.",
            "High bias and no variance.": "It answers A everywhere, whichever rows were drawn: "
            "perfectly steady, and steadily wrong wherever B lives.",
            "No bias, since k-NN assumes no shape for the boundary.": "It assumes that the class "
            "shares are the same throughout a neighbourhood, and this one is the whole plane.",
            "Low bias and high variance.": "That is $k = 1$, where the answer follows whichever "
            "single row happened to fall nearest.",
        },
        answer="b",
        hints=["Count the votes for a query deep among the B rows. Then draw a new training set."],
    )


def choosing_k() -> Choice:
    """Reading a table of errors."""
    table = markdown_table(
        ["$k$", 1, 5, 15, 75],
        [
            ["training error", "0%", "9%", "12%", "24%"],
            ["validation error", "19%", "15%", "13%", "25%"],
        ],
    )
    return Choice(
        question=f"k-NN is tried on a problem with three classes.\n\n{table}\n\nWhich is true?",
        options={
            "$k = 15$ is the best of the four.": "It has the lowest error on the validation "
            "set, whose rows did not vote.",
            "$k = 1$ is best, since it makes no training errors.": "Each training row is "
            "its own nearest neighbour, so $k = 1$ scores 0% even on random labels.",
            "$k = 75$ is the most complex model, and overfits.": "A larger $k$ gives a smoother, "
            "simpler boundary. Its training error is high too, which is the sign of underfitting.",
            "No vote can be tied, since each $k$ is odd.": "That holds for two classes only. With "
            "three, five neighbours can vote 2, 2 and 1.",
        },
        answer="a",
        hints=["Which line of the table is measured on rows that the model has not stored?"],
    )
