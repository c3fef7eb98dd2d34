"""A typed message, and how far each of its words moves the log-odds of a spam filter."""

from collections import Counter
from textwrap import shorten

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from lecture_lib.datasets.bundled import load
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.scene import NATURAL_WIDTH, Scene
from lecture_lib.inputs import Column, InputError, Table
from lecture_lib.models.multinomial_bayes import MultinomialNaiveBayes
from lecture_lib.plots.style import INK, clipped, colour, plain
from lecture_lib.prepare.words import BagOfWords, words

ROWS = 9  # for words, between the prior's row and the sum's
LETTERS = 16  # of a word that are shown
MESSAGE = "Sorry, call me later to claim your prize"


class WordPullScene(Scene):
    description = "A bar for the prior and for each word of a message, and their sum, the log-odds."
    height = 3.6
    seconds_per_step = 1.0
    last_message: str | None = None

    def __init__(self, X: Table, y: Column, message: str) -> None:
        bag, self.message = BagOfWords(), message
        model = MultinomialNaiveBayes().fit(bag.fit_transform(X), y)
        if len(model.classes_) != 2:
            raise InputError(f"This explorer needs two classes, and y has {len(model.classes_)}.")
        self.classes = model.classes_
        self.prior = np.log(model.prior_[1] / model.prior_[0])
        self.pull = dict(zip(bag.vocabulary_, model.log_factors_[:, 1] - model.log_factors_[:, 0]))
        self.first_step = ROWS

    def controls(self) -> dict[str, widgets.Widget]:
        look = {"style": NATURAL_WIDTH, "layout": {"width": "98%"}}
        return {"message": widgets.Text(self.message, description="message", **look)}

    def compute(self) -> None:
        counts = Counter(words(self.message))
        self.unknown = [word for word in counts if word not in self.pull]
        pulls = {word: n * self.pull[word] for word, n in counts.items() if word in self.pull}
        strongest = sorted(pulls, key=lambda word: -abs(pulls[word]))
        others = set(strongest[ROWS - 1 :] if len(pulls) > ROWS else [])
        self.bars = [("the prior", self.prior)]
        for word, pull in pulls.items():
            if word not in others:
                times = f" × {counts[word]:,}" if counts[word] > 1 else ""
                self.bars.append((f"“{clipped(word, LETTERS)}”{times}", pull))
        if others:
            rest = sum(pulls[word] for word in strongest[ROWS - 1 :])
            self.bars.append((f"{len(others):,} other words", rest))
        lengths = [pull for _, pull in self.bars]
        self.sums = np.cumsum(lengths)
        longest = np.abs([*lengths, *self.sums, 8]).max()
        self.reach = 1.3 * 2 ** (np.ceil(2 * np.log2(longest)) / 2)  # so that it seldom changes
        self.n_steps = len(self.bars)
        if self.message != self.last_message:  # a new message is shown whole
            self.wanted_step, self.last_message = self.n_steps - 1, self.message

    def background_key(self) -> float:
        return self.reach

    def background(self, figure: Figure) -> None:
        self.names, self.ax = figure.subplots(ncols=2, width_ratios=[1, 3], sharey=True)
        self.names.set_axis_off()
        self.ax.set(xlim=(-self.reach, self.reach), ylim=(ROWS + 1.8, -0.6), yticks=[])
        left, right = (plain(clipped(str(name), LETTERS)) for name in self.classes)
        self.ax.set_xlabel(f"← towards {left}          log-odds          towards {right} →")
        self.ax.locator_params(axis="x", nbins=6)
        self.ax.spines.left.set_visible(False)
        self.ax.axvline(0, color=INK, lw=1)
        self.ax.axhline(ROWS + 0.6, color=INK, lw=1)

    def draw(self, step: int) -> None:
        rows = [*enumerate(self.bars[: step + 1]), (ROWS + 1.2, ("sum", self.sums[step]))]
        for row, (name, pull) in rows:
            self.names.text(1, row, name, ha="right", va="center", size=13)
            self.ax.barh(row, pull, 0.7, color=colour(int(pull > 0)))
            side = "left" if pull > 0 else "right"
            self.ax.text(pull, row, f" {signed(pull)} ", ha=side, va="center", size=13)

    def caption(self, step: int) -> str:
        z, (first, second) = self.sums[step], self.classes
        p = expit(z)
        posterior = "over 99.9%" if p > 0.999 else "under 0.1%" if p < 0.001 else f"{p:.1%}"
        unknown = ", ".join(clipped(word, LETTERS) for word in self.unknown[:20])
        skipped = f"\nNot in the vocabulary, so skipped: {shorten(unknown, 60, placeholder=' …')}"
        return (
            f"The pull of a word is ln P(word | {second}) − ln P(word | {first}).\n"
            f"Log-odds = {signed(self.prior)} (prior) {signed(z - self.prior)} (words) = "
            f"{signed(z)}, so P({second}) is {posterior}.{skipped if unknown else ''}"
        )

    def label(self, step: int) -> str:
        return f"{step} of {self.n_steps - 1} pulls added"


def signed(value: float) -> str:
    return f"{value:+,.2f}".replace("-", "−")


def word_pull(X: Table = None, y: Column = None, message: str = MESSAGE) -> Explorer:
    """Type a message, and see how far each word moves multinomial naive Bayes's log-odds.

    The scrubber adds the words one at a time. In a long message, the words with the weakest pull
    are put together in one bar. Control: `message`.

    Args:
        X, y: Training messages, and their labels of two classes; by default, `sms_spam`.
        message: The text to start with.

    Example:
        >>> explorer = ll.explore.word_pull(["win cash", "at lunch"], ["spam", "ham"], "win")
        >>> explorer.set(message="Win, win!").caption.splitlines()[1]
        'Log-odds = +0.00 (prior) +1.39 (words) = +1.39, so P(spam) is 80.0%.'
    """
    if X is None:
        X, y = load("sms_spam")
    return Explorer(WordPullScene(X, y, message))
