"""Exercises for chapter 09: ensembles."""

from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.models.bagging import Bagging
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

LN_K = "The term for the classes in α is ln(K − 1), not ln K."
TEXTBOOK_ALPHA = (
    "That uses ½ ln((1 − ε)/ε), which many books give for two classes. This course's α is not "
    "halved, and adds ln(K − 1)."
)


def three_voters(seed: int = 0) -> Problem:
    """The accuracy of a majority of three independent members."""
    a, b, c = (
        np.random.default_rng(seed).choice(np.arange(55, 91), 3, replace=False) / 100
    ).tolist()
    all_three = a * b * c
    ways = [a * b * (1 - c), a * (1 - b) * c, (1 - a) * b * c]
    two = sum(ways)
    return Problem(
        question=(
            f"Three models choose between two classes. They are right with probabilities {a}, {b} "
            f"and {c}, independently of one another. Find the probability that `all_three` are "
            "right, that `exactly_two` are right, and that their `majority` vote is right."
        ),
        parts={
            "all_three": Part(
                all_three,
                {"That is their mean accuracy, not the chance of three events.": (a + b + c) / 3},
                form="proportion",
            ),
            "exactly_two": Part(
                two,
                {
                    "For exactly two to be right, the third must be wrong.": a * b + a * c + b * c,
                    "That includes the case in which all three are right.": two + all_three,
                }
                | {
                    f"That is one case of three: the {which} model is the wrong one.": way
                    for which, way in zip(["third", "second", "first"], ways)
                },
                form="proportion",
            ),
            "majority": Part(
                two + all_three,
                {
                    "The majority is also right when all three are.": two,
                    "The majority is also right when exactly two are.": all_three,
                    "A vote does not score the mean accuracy of its models.": (a + b + c) / 3,
                    "That is the chance that at least one is right.": (
                        1 - (1 - a) * (1 - b) * (1 - c)
                    ),
                },
                form="proportion",
            ),
        },
        follows={"majority": lambda all_three, exactly_two: all_three + exactly_two},
        hints=[
            Hint("The probabilities of independent events multiply.", "all_three", "exactly_two"),
            Hint(
                "Any one of the three may be the model that is wrong, so add up three cases. The "
                f"case in which it is the third has probability {a} × {b} × (1 − {c}).",
                "exactly_two",
            ),
            Hint("A majority of three is either exactly two, or all three.", "majority"),
        ],
        worked=(
            f"All three: {a} × {b} × {c} = {all_three:.4f}.\n\n"
            f"Exactly two, with the third, second or first wrong: {a} × {b} × {1 - c:.2f} + "
            f"{a} × {1 - b:.2f} × {c} + {1 - a:.2f} × {b} × {c} = {two:.4f}.\n\n"
            f"The majority is right in either case: {all_three:.4f} + {two:.4f} = "
            f"{all_three + two:.4f}. The best model alone scores {max(a, b, c)}."
        ),
    )


def _updated(weights: Any, wrong: Any, factor: float) -> Any:
    """The weights once the mistaken rows are multiplied by `factor`, and all are normalised."""
    raised = np.where(wrong, weights * factor, weights)
    return raised / raised.sum()


def _wrong_factors(error: float, K: int) -> dict[str, float]:
    """What to tell a student → what their mistake multiplies the mistaken rows by, for e^α."""
    odds = (1 - error) / error
    factor = odds * (K - 1)
    return {
        "That is the update that many books give, which is for two classes only. With K classes, "
        "α also has the term ln(K − 1).": odds,
        "That uses the halved α of some books with this course's update. Those books also multiply "
        "the other rows by exp(−α). Here α is not halved.": factor**0.5,
        "That also multiplies the other rows by exp(−α), as books that halve α do. With the whole "
        "α, multiply only the mistaken rows.": factor**2,
        LN_K: odds * K,
        "Multiply by exp(α), not by α.": np.log(factor),
        "The mistaken rows are losing weight, and they should gain it.": 1 / factor,
    }


def boosting_round(seed: int = 0, most_classes: int = 4) -> Problem:
    """One round of AdaBoost from unequal weights."""
    rng = np.random.default_rng(seed)
    K, n = int(rng.integers(2, most_classes + 1)), 6
    worst = 0.44 if K < 5 else 0.7  # well inside the error of a guess, 1 − 1/K
    while True:
        weights = (3 + rng.multinomial(100 - 3 * n, rng.dirichlet(np.full(n, 3)))) / 100
        wrong = rng.permutation(n) < 2
        error = float(weights[wrong].sum())
        is_legible = weights[~wrong][0] / (K * (1 - error)) > 0.01  # `lowered`, to three decimals
        if 0.12 < error < worst and abs(error - 2 / n) > 0.03 and is_legible:
            break
    odds = (1 - error) / error
    factor = odds * (K - 1)
    say, total = float(np.log(factor)), error * factor + 1 - error
    missed, hit = int(wrong.argmax()), int(wrong.argmin())
    up, down = float(weights[missed]), float(weights[hit])
    table = markdown_table(
        ["row", *range(1, n + 1)],
        [
            ["weight", *(f"{w:.2f}" for w in weights)],
            ["the member is", *np.where(wrong, "**wrong**", "right")],
        ],
    )
    not_divided = "The new weights must add up to 1."
    alphas = {
        "The vote weight α, or say, is not the learner's accuracy.": 1 - error,
        "Some books halve α. This course does not.": say / 2,
        "That is α for two classes. Add the term ln(K − 1).": np.log(odds),
        LN_K: np.log(odds * K),
        "Use the natural logarithm, not base 10.": np.log10(factor),
        "Use the natural logarithm, not base 2.": np.log2(factor),
        "The logarithm is missing.": factor,
    }
    if K > 2:
        alphas[TEXTBOOK_ALPHA] = np.log(odds) / 2

    def new_weight(row: int, undivided: float) -> Part:
        mistakes = {
            c: _updated(weights, wrong, by)[row] for c, by in _wrong_factors(error, K).items()
        }
        answer = _updated(weights, wrong, factor)[row]
        tolerance = 0.005 * answer + 0.0005  # α to two decimals, then the weight to three
        return Part(answer, {not_divided: undivided} | mistakes, tolerance)

    return Problem(
        question=(
            f"AdaBoost is part-way through a problem with K = {K} classes. These are the weights "
            f"of the six training rows, and how the newest member does on them.\n\n{table}\n\n"
            "Find the member's weighted `error` and its `say` (not halved). Then update and "
            f"normalise the weights, and give the new weight of row {missed + 1} (`raised`) and "
            f"of row {hit + 1} (`lowered`), to three decimals."
        ),
        parts={
            "error": Part(
                error,
                {
                    "That counts the mistakes, as if every row weighed the same.": 2 / n,
                    "That is the number of mistakes. Add up their weights.": 2,
                    "That is the weight of the rows that it gets right.": 1 - error,
                    "The weights already add up to 1, so do not divide by six.": error / n,
                },
                form="proportion",
            ),
            "say": Part(say, alphas),
            "raised": new_weight(missed, up * factor),
            "lowered": new_weight(hit, down),
        },
        follows={
            "say": lambda error: np.log((1 - error) / error * (K - 1)),
            "raised": lambda say: _updated(weights, wrong, np.exp(say))[missed],
            "lowered": lambda say: _updated(weights, wrong, np.exp(say))[hit],
        },
        hints=[
            Hint(r"$\varepsilon$ is the total weight of the rows that are wrong.", "error"),
            Hint(
                "The say is the vote weight "
                r"$\alpha = \ln\frac{1-\varepsilon}{\varepsilon} + \ln(K-1)$.",
                "say",
            ),
            Hint(
                r"Multiply the two mistaken rows by $e^\alpha$, then divide all six by their sum.",
                "raised",
                "lowered",
            ),
        ],
        worked=(
            f"ε = {' + '.join(f'{w:.2f}' for w in weights[wrong])} = {error:.2f}.\n\n"
            f"α = ln({1 - error:.2f}/{error:.2f}) + ln({K - 1}) = {say:.4f}, so the mistaken rows "
            f"are multiplied by exp(α) = {factor:.4f}.\n\n"
            f"The weights now add up to {error:.2f} × {factor:.4f} + {1 - error:.2f} = "
            f"{total:.4f}. Row {missed + 1} becomes {up:.2f} × {factor:.4f} / {total:.4f} = "
            f"{up * factor / total:.4f}, and row {hit + 1} becomes {down:.2f} / {total:.4f} = "
            f"{down / total:.4f}."
        ),
    )


def weighted_vote() -> Code:
    def weighted_vote(labels: list[str], says: list[float]) -> str:
        tally = dict.fromkeys(labels, 0.0)
        for label, say in zip(labels, says):
            tally[label] += say
        return max(tally, key=lambda label: tally[label])

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, misleading = rng.integers(3, 8), rng.integers(1, 3)
        while True:  # until no way of counting ties, and either heads or the largest would mislead
            labels, says = rng.choice(["cat", "dog", "fox"], n), rng.uniform(0.1, 2, n).round(2)
            groups = [says[labels == label] for label in np.unique(labels)]
            tallies = [[round(way(g), 6) for g in groups] for way in (sum, len, max, np.mean)]
            is_clear = all(tally.count(max(tally)) == 1 for tally in tallies)
            if is_clear and np.argmax(tallies[0]) != np.argmax(tallies[misleading]):
                return labels.tolist(), says.tolist()

    def tallied_by(way: Any) -> Any:
        def variant(labels: list[str], says: list[float]) -> str:
            return max(labels, key=lambda c: way(np.compress(np.equal(labels, c), says)))

        return variant

    mistakes = {
        "That gives each member one vote, and ignores the weights in `says`.": tallied_by(len),
        "That obeys the largest vote weight, which the others can outvote together.": tallied_by(
            max
        ),
        "That compares each label's mean vote weight. Compare their sums.": tallied_by(np.mean),
        "Each vote replaces its label's total. Add to the total, with `+=`.": tallied_by(
            lambda votes: votes[-1]
        ),
        "That is the last label in the alphabet. `max(tally)` compares the keys, not the totals.": (
            lambda labels, says: max(labels)
        ),
        "That is the winning total. Return its label.": lambda labels, says: np.dot(
            np.equal(labels, weighted_vote(labels, says)), says
        ),
    }
    return Code(
        question=(
            "Write `weighted_vote(labels, says)`. Member `m` predicts `labels[m]` for one row, and "
            "has the say `says[m]`. Both are lists. Return the label that wins. There are no ties."
        ),
        reference=weighted_vote,
        inputs=inputs,
        mistakes=mistakes,
        hints=[
            "Keep a running total for each label, in a dictionary.",
            "`max(tally, key=tally.get)` is the key with the largest value.",
        ],
        worked="With every vote weight equal to 1, the same function takes a majority vote.",
    )


def out_of_bag() -> Code:
    def out_of_bag_error(votes: Any, in_bag: Any, y: Any) -> float:
        judges = (~in_bag).sum(axis=0)
        ones = (votes * ~in_bag).sum(axis=0)
        predicted = ones > judges / 2
        return float(np.mean((predicted != y)[judges > 0]))

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        in_bag = rng.random((rng.integers(2, 5), rng.integers(4, 9))) < 0.63
        in_bag[:2, 0] = False, True  # so that some row has a judge, whichever members may judge
        votes = rng.integers(2, size=in_bag.shape)
        return votes, in_bag, rng.integers(2, size=in_bag.shape[1])

    mistakes: dict[str, Any] = {
        "That lets a member judge the rows that were in its sample. Use `~in_bag`.": (
            lambda votes, in_bag, y: out_of_bag_error(votes, ~in_bag, y)
        ),
        "That divides by all the rows. Divide by those that some member may judge.": (
            lambda votes, in_bag, y: (
                out_of_bag_error(votes, in_bag, y) * np.mean(~in_bag.all(axis=0))
            )
        ),
        "Every member votes there, even on rows that it was fitted on.": (
            lambda votes, in_bag, y: np.mean((votes.mean(axis=0) > 0.5) != y)
        ),
        "Every member votes there. `in_bag` must also choose who votes on each row.": (
            lambda votes, in_bag, y: np.mean(((votes.mean(axis=0) > 0.5) != y)[~in_bag.all(axis=0)])
        ),
        "A row that no member may judge is being counted.": lambda votes, in_bag, y: np.mean(
            ((votes * ~in_bag).sum(axis=0) > (~in_bag).sum(axis=0) / 2) != y
        ),
        "That is the error of single members. Take the vote on each row first.": (
            lambda votes, in_bag, y: np.mean((votes != y)[~in_bag])
        ),
        "That is the accuracy.": lambda *case: 1 - out_of_bag_error(*case),
        "A tied vote is going to class 1.": lambda votes, in_bag, y: out_of_bag_error(
            1 - votes, in_bag, 1 - y
        ),
    }
    return Code(
        question=(
            "Write `out_of_bag_error(votes, in_bag, y)` for the classes 0 and 1. All three are "
            "arrays. `votes[m, i]` is member `m`'s prediction for training row `i`, `in_bag[m, i]` "
            "is True if that row was in that member's sample, and `y[i]` is its label. A tied "
            "vote goes to class 0. Leave out any row that was in every sample."
        ),
        reference=out_of_bag_error,
        inputs=inputs,
        mistakes=mistakes,
        hints=[
            "Take one row `i` at a time. The votes that count are `votes[~in_bag[:, i], i]`.",
            "Skip the row if there are none. Otherwise predict 1 if their mean is above 0.5.",
            "Divide the number of wrong rows by the number of rows that you did not skip.",
        ],
        worked=(
            "`~in_bag` marks the members that may judge each row. With three members, a quarter "
            "of the rows have no judge (0.632³); with fifty, that almost never happens."
        ),
    )


def reweight() -> Code:
    def reweight(weights: Any, wrong: Any, K: int) -> Any:
        error = weights[wrong].sum()
        say = np.log((1 - error) / error) + np.log(K - 1)
        raised = weights * np.exp(say * wrong)
        return raised / raised.sum()

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n = rng.integers(4, 8)
        while True:
            weights = (1 + rng.multinomial(100 - n, rng.dirichlet(np.full(n, 3)))) / 100
            wrong = rng.permutation(n) < rng.integers(1, 4)
            if weights[wrong].sum() < 0.45:
                return weights, wrong, int(rng.integers(2, 6))

    def factor(error: float, K: int) -> float:
        return (1 - error) / error * (K - 1)

    def multiplying_by(by: Any) -> Any:
        return lambda w, wrong, K: _updated(w, wrong, by(w[wrong].sum(), K))

    wrong_updates = {
        cause: multiplying_by(lambda error, K, cause=cause: _wrong_factors(error, K)[cause])
        for cause in _wrong_factors(0.5, 2)
    }
    return Code(
        question=(
            "Write `reweight(weights, wrong, K)`, one update of AdaBoost for `K` classes. The "
            "array `weights` adds up to 1, and the array `wrong` is True where the new member is "
            "mistaken. Return the weights for the next round."
        ),
        reference=reweight,
        inputs=inputs,
        mistakes=wrong_updates
        | {
            "The new weights must add up to 1.": lambda w, wrong, K: np.where(
                wrong, w * factor(w[wrong].sum(), K), w
            ),
            "The error there counts rows, and ignores their weights.": lambda w, wrong, K: _updated(
                w, wrong, factor(wrong.mean(), K)
            ),
            TEXTBOOK_ALPHA: multiplying_by(lambda error, K: factor(error, 2) ** 0.5),
            "Use the natural logarithm, `np.log`, not base 10.": multiplying_by(
                lambda error, K: np.exp(np.log10(factor(error, K)))
            ),
            "Use the natural logarithm, `np.log`, not base 2.": multiplying_by(
                lambda error, K: np.exp(np.log2(factor(error, K)))
            ),
            "The vote weight α, or say, is not the learner's accuracy.": multiplying_by(
                lambda error, K: np.exp(1 - error)
            ),
        },
        hints=[
            "Find the weighted error, then the vote weight α (`say`). Then raise, and normalise.",
            "The error is `weights[wrong].sum()`.",
            "`np.exp(say * wrong)` is $e^\\alpha$ for a mistaken row and 1 for any other.",
        ],
        worked="As a check, the mistaken rows end with (K − 1)/K of the weight between them.",
    )


def bagging_neighbours() -> Experiment:
    """Bagging changes a tree and leaves 1-NN as it was, and the 63% says why."""
    train, (X, _) = datasets.moons(200, noise=0.4), datasets.moons(1000, noise=0.4, random_state=1)

    def changed(model: Any) -> float:
        bagged = Bagging(model, n_models=101).fit(*train)
        return float(np.mean(bagged.predict(X) != model.fit(*train).predict(X)))

    tree, neighbour = changed(DecisionTree()), changed(KNearestNeighbors(k=1))
    left_out, agreeing = (1 - 1 / 200) ** 200, "That is the proportion on which the two agree."
    return Experiment(
        question=(
            "A tree and 1-NN both have high variance, so bagging ought to help both. Does it? Fit "
            "`ll.DecisionTree()`, and `ll.Bagging` of 101 of them, on "
            "`ll.datasets.moons(200, noise=0.4)`. On what share of the rows of "
            "`ll.datasets.moons(1000, noise=0.4, random_state=1)` do the two predict differently "
            "(`tree`)? Do the same with `ll.KNearestNeighbors(k=1)` (`neighbour`). To explain "
            "that, work out the `chance` that a new row's nearest neighbour is in any one sample."
        ),
        parts={
            "tree": Part(
                tree,
                {agreeing: 1 - tree, "That is a count. Divide by 1,000.": round(1000 * tree)},
                form="proportion",
            ),
            "neighbour": Part(neighbour, {agreeing: 1 - neighbour}, form="proportion"),
            "chance": Part(
                1 - left_out,
                {
                    "That is the chance that it is left out.": left_out,
                    "That is the chance in a single draw, and a sample has many.": 1 / 200,
                    "The draws are with replacement, so a row can be missed by all 200.": 1,
                },
                form="proportion",
            ),
        },
        hints=[
            Hint(
                "Compare the two arrays of predictions with `!=`, and take the mean.",
                "tree",
                "neighbour",
            ),
            Hint(
                "The nearest neighbour is one row of the 200, and a sample is 200 draws. "
                "First find the chance that every draw misses it.",
                "chance",
            ),
        ],
        worked=(
            f"Bagging changes {tree:.1%} of the tree's predictions, and {neighbour:.1%} of 1-NN's. "
            f"The nearest neighbour is in a sample with probability 1 − (1 − 1/200)²⁰⁰ = "
            f"{1 - left_out:.3f}, and every member that holds it predicts its label. That is a "
            "majority already. Bagging helps only a model that resampling can shake."
        ),
    )


def too_many_members() -> Choice:
    return Choice(
        question=(
            "A tenth of your training labels are wrong. You raise `n_models` from 100 to 5,000, "
            "both in a random forest and in AdaBoost. What should you expect of the test error?"
        ),
        options={
            "It rises for both, since a bigger model always overfits more.": (
                "A forest's trees are drawn independently of one another, so more of them only "
                "measure the same vote more exactly."
            ),
            "It falls for both, since a vote gets better with every voter.": (
                "That needs voters who err independently. These all learn from the same rows, "
                "with the same wrong labels."
            ),
            "It may well rise for the forest, and hardly changes for AdaBoost.": (
                "Ask which of the two changes the problem that its next member is set."
            ),
            "It hardly changes for the forest, and may well rise for AdaBoost.": (
                "The forest's vote has settled. AdaBoost keeps moving weight on to the rows that "
                "it gets wrong, and sooner or later it learns the wrong labels."
            ),
        },
        answer="d",
        hints=[
            "Does tree 5,000 of a forest know anything about the trees before it?",
            "Which rows carry the most weight in round 5,000 of AdaBoost?",
        ],
    )
