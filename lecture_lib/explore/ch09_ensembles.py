"""A forest, and AdaBoost, built one tree at a time."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from lecture_lib import datasets
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.explore.scene import menu, toggle
from lecture_lib.inputs import Column, Floats, Ints, Table
from lecture_lib.models.base import likeliest
from lecture_lib.models.boosting import AdaBoost
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.fast.ensembles import voting_boxes
from lecture_lib.models.forest import RandomForest
from lecture_lib.models.trees.boxes import Boxes
from lecture_lib.plots.ch09_ensembles import draw_weighted
from lecture_lib.plots.plane import draw_points, draw_rings
from lecture_lib.plots.style import ABOVE, INK, colour
from lecture_lib.plots.trees import with_every_class

N_MODELS = 100
CURVES: list[Any] = [{"color": colour(3), "lw": 2}, {"color": INK, "lw": 2, "ls": (0, (2, 1))}]


class EnsembleScene(PointScene):
    """Three panels: the newest tree with its examples, the vote so far, and two error curves."""

    seconds_per_step = 0.3
    counted: str  # what the scrubber counts
    titles: tuple[str, str]  # of the two planes
    curve_name: str

    # `compute` sets these, for the M trees.
    boxes: Boxes  # every leaf; its `proba` is 1 for the class that it votes for
    weights: Any  # (M, n): what each example counts for in each tree
    votes: Ints  # (M, n): the class that each tree gives to each example
    alphas: Floats
    curve: Any  # (M,): drawn beside the vote's training error

    def count_votes(self) -> None:
        self.n_steps = len(self.alphas)
        self.vote_wrong = likeliest(self.running_tally(self.alphas[:, None])) != self.y

    def running_tally(self, alphas: Any) -> Floats:
        """(M, n, K): the tally on each training example, as each tree joins the vote."""
        ballots = np.eye(len(self.plane.classes)).take(self.votes, axis=0)
        return (ballots * alphas[..., None]).cumsum(axis=0)

    def grid_tally(self, alphas: Floats) -> Floats:
        """The tally at each place of the plane's grid, if the trees have these vote weights."""
        boxes = self.boxes.of(alphas[self.boxes.tree] > 0)
        weighted = boxes._replace(proba=boxes.proba * alphas[boxes.tree, None])
        return weighted.on_grid(*self.plane.ticks())

    def background(self, figure: Figure) -> None:
        *row, self.chart = figure.subplots(1, 3, width_ratios=[1, 1, 0.72])
        K = len(self.plane.classes)
        self.set_planes(row, self.titles, pad=26 if K <= 5 else 46)
        guess = 1 - 1 / max(K, 2)
        self.chart.set(
            xlim=(-2, N_MODELS + 4), ylim=(-0.01, guess + 0.05), xlabel=f"{self.counted}s"
        )
        self.chart.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.chart.legend(
            [Line2D([], [], **look) for look in CURVES], [self.curve_name, "training error"],
            **ABOVE, borderpad=0.15, labelspacing=0.2, handlelength=1.5,
        )  # fmt: skip

    def draw(self, step: int) -> None:
        (newest, vote), trees = self.planes, np.arange(self.n_steps)
        self.plane.draw_regions(newest, self.grid_tally(1.0 * (trees == step)))
        draw_weighted(newest, self.X, self.y, self.weights[step], self.votes[step] != self.y)
        draw_points(vote, self.X, self.y, ms=7 if len(self.y) <= 150 else 4)
        if self.alphas[: step + 1].any():
            self.plane.draw_regions(vote, self.grid_tally(self.alphas * (trees <= step)))
            draw_rings(vote, self.X[self.vote_wrong[step]], ms=13, mew=1.4)
        for curve, look in zip([self.curve, self.vote_wrong.mean(axis=1)], CURVES):
            so_far = trees[: step + 1] + 1, curve[: step + 1]
            self.chart.add_artist(Line2D(*so_far, marker="o", markevery=[-1], **look))

    def label(self, step: int) -> str:
        return f"{self.counted} {step + 1} of {self.n_steps}"

    def vote_caption(self, step: int) -> str:
        M = int(np.count_nonzero(self.alphas[: step + 1]))
        if not M:
            return "No tree has a vote yet."
        wrong = f"{self.vote_wrong[step].sum()} of {len(self.y)} training examples"
        return f"The vote of {M} tree{'s' * (M != 1)} misclassifies {wrong} (ringed)."


class ForestScene(EnsembleScene):
    description = (
        "A forest's newest tree with its bootstrap sample, the vote so far, and its errors."
    )
    counted, curve_name = "tree", "out-of-bag error"
    titles = "this tree and its sample", "the vote so far"
    first_step = N_MODELS - 1
    features: str

    def controls(self) -> dict[str, widgets.Widget]:
        choices = ["both (bagging)", "one per split", "one per tree"]
        return super().controls() | {"features": menu("features", choices)}

    def compute(self) -> None:
        self.require_classes(1)
        forest = RandomForest(
            N_MODELS,
            max_features=None if self.features.startswith("both") else 1,
            features_per="tree" if self.features.endswith("tree") else "split",
        ).fit(self.X, self.y)
        self.boxes = with_every_class(forest.leaf_boxes(), forest.classes_, self.plane)
        self.weights, self.alphas = forest.times_drawn_, forest.says_
        votes = list(forest.collector_.votes(forest.members_, self.X))
        self.votes = forest.classes_[np.array(votes)]
        self.count_votes()
        unseen = self.running_tally(self.weights == 0)
        self.judged: Any = unseen.any(axis=2)
        self.unseen_wrong = (likeliest(unseen) != self.y) & self.judged
        self.curve = self.unseen_wrong.sum(axis=1) / np.maximum(self.judged.sum(axis=1), 1)

    def caption(self, step: int) -> str:
        n, drawn = len(self.y), np.count_nonzero(self.weights[step])
        wrong, judged = self.unseen_wrong[step].sum(), self.judged[step].sum()
        error = f"{wrong}/{judged} = {self.curve[step]:.1%}" if judged else "undefined"
        return (
            f"Sample {step + 1} holds {drawn}/{n} = {drawn / n:.0%} of the examples, sized by "
            f"count. Hollow ones are out of bag.\n{self.vote_caption(step)}\n"
            f"Using only the trees that never saw each example, out-of-bag error = {error}."
        )


class BoostingScene(EnsembleScene):
    description = "AdaBoost's newest tree with examples sized by weight, the vote, and its errors."
    counted, curve_name = "round", "this tree's ε"
    titles = "this tree and the weights", "the weighted vote so far"
    first_step = 1  # the first round with unequal weights
    depth: int | None
    resample: bool

    def controls(self) -> dict[str, widgets.Widget]:
        depths = [("stumps", 1), ("depth 2", 2), ("depth 3", 3), ("unlimited", None)]
        return super().controls() | {"depth": menu("trees", depths), "resample": toggle("resample")}

    def compute(self) -> None:
        self.require_classes(2)
        model = AdaBoost(DecisionTree(max_depth=self.depth), N_MODELS, self.resample)
        self.rounds = list(model.steps(self.X, self.y))
        self.K = len(model.classes_)
        self.weights = np.array([r.weights for r in self.rounds])
        self.votes = model.classes_[np.array([r.predicted for r in self.rounds])]
        self.alphas = np.array([r.say for r in self.rounds])
        self.curve = [r.error for r in self.rounds]
        self.count_votes()
        boxes = voting_boxes([r.member for r in self.rounds])
        self.boxes = with_every_class(boxes, model.classes_, self.plane)

    def caption(self, step: int) -> str:
        this = self.rounds[step]
        error, alpha = this.error, this.say
        if error == 0:
            verdict = "It is perfect: it outvotes all the others, and boosting stops."
        elif alpha == 0:
            then = "a new sample is drawn" if self.resample else "boosting stops"
            verdict = f"That is no better than a guess: its vote weight is 0, and {then}."
        else:
            verdict = (
                f"Vote weight α = ln({1 - error:.3f}/{error:#.3g}) + ln({self.K} − 1) = "
                f"{alpha:.2f}. The mistakes are scaled by exp(α) = {np.exp(alpha):.4g}."
            )
        return (
            f"This tree misclassifies {this.wrong.sum()} of the examples (outlined). Their weights "
            f"add up to ε = {error:#.3g}.\n{verdict}\n{self.vote_caption(step)}"
        )


def forest(X: Table = None, y: Column = None) -> Explorer:
    """Grow 100 trees one at a time, each on its own bootstrap sample, and watch their vote.

    Each step shows one tree with its sample, the vote so far, and the training and out-of-bag
    errors. Control: `features`.

    Args:
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.forest()
    """
    if X is None:
        X, y = datasets.moons(80, noise=0.3)
    return Explorer(ForestScene(X, y))


def boosting(X: Table = None, y: Column = None) -> Explorer:
    """Run up to 100 rounds of AdaBoost, one at a time.

    Each step shows the round's tree, the vote so far, ε and the training error. Points are sized by
    weight, from ¼ to 16 times the mean. Controls: `depth`, `resample`.

    Args:
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.boosting()
    """
    if X is None:
        X, y = datasets.rings(60, noise=0.3)
    return Explorer(BoostingScene(X, y))
