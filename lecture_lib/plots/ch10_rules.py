"""Chapter 10's figures: where rules fire, how they are found, and how far to trust them."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lecture_lib.inputs import Column, InputError, Table, as_rows, check_number, read_labels
from lecture_lib.models.associations.cba import AssociativeClassifier
from lecture_lib.models.associations.entropy_cuts import entropy_cuts
from lecture_lib.models.rules.conditions import Range
from lecture_lib.models.rules.rule import Rule
from lecture_lib.models.rules.rule_list import RuleList
from lecture_lib.plots.plane import class_legend, draw_points, read_plane
from lecture_lib.plots.style import GREY, HIGHLIGHT, INK, axes, colour, jitter, marker, plain, tint


def rule_firings(rules: Iterable[Rule], X: Table, y: Column, ax: Axes | None = None) -> Axes:
    """Which rule fires for which example, with conflicts and uncovered examples marked.

    Args:
        rules: A list of `Rule`.
        X, y: A table of up to 40 rows, and its labels.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ax = ll.plots.rule_firings([ll.Rule({"outlook": "sunny"}, then="no")], X, y)
    """
    rules = list(rules)
    fired = RuleList(rules).fired(X)
    truth, classes = read_labels(y, as_rows(X))
    check_number("To be legible, the number of rows", len(fired), 1, 40)
    consequents = pd.Index(classes).get_indexer([rule.then for rule in rules])
    if (consequents < 0).any():
        raise InputError(f"The class {rules[consequents.argmin()].then!r} is not in y.")
    ax = axes(ax, (10, 1.5 + 0.4 * (len(rules) + 1)))
    rows, fires = np.nonzero(fired)
    draw_points(ax, np.column_stack([rows, fires]), consequents[fires], ms=14)
    draw_points(ax, np.array([(i, len(rules)) for i in range(len(truth))]), truth, ms=14)
    for row, firing in enumerate(fired):
        if len(set(consequents[firing])) > 1:
            ax.axvspan(row - 0.45, row + 0.45, color=HIGHLIGHT, alpha=0.5, lw=0)
        elif not firing.any():
            ax.axvspan(row - 0.45, row + 0.45, fc="none", ec=GREY, hatch="//", lw=0)
    ax.axhline(len(rules) - 0.5, color=INK, lw=1)
    ax.set_yticks(range(len(rules) + 1), [*(f"R{i + 1}" for i in range(len(rules))), "label"])
    ax.set(xlim=(-0.6, len(fired) - 0.4), ylim=(len(rules) + 0.5, -0.5))
    ax.set(xticks=range(len(fired)), xlabel="example (yellow: conflict; hatched: no rule fires)")
    class_legend(ax, classes)
    return ax


def rule_boxes(
    rules: Iterable[Rule], X: Table, y: Column, ax: Axes | None = None, title: str = ""
) -> Axes:
    """Rules about two numeric features, each as the rectangle that it covers.

    Args:
        rules: A list of `Rule`, whose conditions are ranges.
        X, y: A table of two numeric features, and its labels.
        ax: The Axes to draw on; by default, a new figure.
        title: The words above the plot.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> ax = ll.plots.rule_boxes([ll.Rule({"x1": ll.below(0)}, then="A")], X, y)
    """
    plane, points, codes = read_plane(X, y)
    ax = axes(ax)
    plane.draw_axes(ax, title=title)
    for rule in rules:
        rule.count(X, y)  # refuses a rule that does not suit this table
        sides = [rule.conditions.get(name, Range()) for name in plane.names]
        if not all(isinstance(side, Range) for side in sides) or rule.then not in plane.classes:
            raise InputError(f"A box needs ranges, and a class that is in y. This is not: {rule}.")
        (left, right), (bottom, top) = (
            np.clip([side.low, side.high], *limits) for side, limits in zip(sides, plane.limits)
        )
        shade = colour(plane.classes.tolist().index(rule.then))
        size = right - left, top - bottom
        ax.add_artist(Rectangle((left, bottom), *size, fc=(shade, 0.18), ec=shade, lw=2))
    draw_points(ax, points, codes)
    return ax


def rule_lattice(
    rule: Rule, X: Table, y: Column, min_support: float, ax: Axes | None = None
) -> Axes:
    """Every subset of a rule's conditions, and which of them Apriori need not count.

    Each subset is frequent, too rare, or ruled out by a smaller one.

    Args:
        rule: A `Rule` of up to four conditions.
        X, y: The table and its labels.
        min_support: The least support of a frequent subset.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> rule = ll.Rule({"outlook": "sunny", "humidity": "high"}, then="no")
        >>> ax = ll.plots.rule_lattice(rule, X, y, min_support=0.2)
    """
    check_number("To be legible, the number of conditions", rule.size, 1, 4)
    ax = axes(ax, (11, 0.3 + rule.size))
    names = list(rule.conditions)
    places: dict[tuple[Any, ...], tuple[float, int]] = {}
    frequent: set[tuple[Any, ...]] = {()}
    for size in range(1, rule.size + 1):
        level = list(combinations(names, size))
        for i, subset in enumerate(level):
            place = places[subset] = (i + 0.5) / len(level), size
            counts = Rule({name: rule.conditions[name] for name in subset}, rule.then).count(X, y)
            parents = list(combinations(subset, size - 1))
            tests = [rule.conditions[name].describe(name) for name in subset]
            words = tests if size == 1 else [", ".join(t.split(" = ")[-1] for t in tests)]
            look: dict[str, Any] = {"fc": "white", "ec": GREY, "ls": ":"}
            if not frequent.issuperset(parents):
                words.append("ruled out")
            elif counts.support >= min_support:
                frequent.add(subset)
                words.append(f"{counts.correct} correct: frequent")
                look = {"fc": tint(2, 0.3), "ec": colour(2), "lw": 2}
            else:
                words.append(f"{counts.correct} correct: too few")
                look = {"fc": tint(1), "ec": colour(1)}
            text = plain("\n".join(words))
            ax.text(*place, text, ha="center", va="center", size=12, bbox=look | {"pad": 4})
            for parent in parents if size > 1 else []:
                shade = colour(2) if parent in frequent else "#d5d5d5"
                ax.plot(*zip(place, places[parent]), color=shade, lw=1.3)
    ax.set(xlim=(-0.025, 1.01), ylim=(rule.size + 0.4, 0.6), xticks=[], ylabel="conditions")
    ax.set_yticks(range(1, rule.size + 1))
    ax.spines[:].set_visible(False)
    return ax


def rule_candidates(models: Iterable[AssociativeClassifier], ax: Axes | None = None) -> Axes:
    """How many candidates each fitted model counted at each level.

    Args:
        models: A list of fitted `AssociativeClassifier`.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ax = ll.plots.rule_candidates([ll.AssociativeClassifier(0.1).fit(X, y)])
    """
    ax = axes(ax, (9, 3.4))
    for k, model in enumerate(models):
        label = f"{model.min_support:.0%}" + (", stopped by the limit" if model.stopped_at_ else "")
        lengths = range(1, len(model.candidates_) + 1)
        ax.plot(lengths, model.candidates_, marker=marker(k), ms=8, label=label)
    ax.set(xlabel="conditions in a rule", ylabel="candidates", yscale="log")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.legend(title="minimum support", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def rule_reliability(rules: Iterable[Rule], X: Table, y: Column, ax: Axes | None = None) -> Axes:
    """Mined rules' accuracy on a test set, pooled by how many training examples each covered.

    Args:
        rules: What `mine_rules` returned.
        X, y: The test set.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ax = ll.plots.rule_reliability(ll.mine_rules(X[:9], y[:9], 0.1, 1), X[9:], y[9:])
    """
    rules = list(rules)
    covered = [rule.counts.covered for rule in rules if rule.counts]
    if not rules or len(covered) < len(rules):
        raise InputError("rule_reliability needs rules from mine_rules, which carry their counts.")
    group = pd.cut(covered, [0, 1, 2, 4, np.inf], labels=["1", "2", "3 or 4", "5 or more"])
    report = RuleList(rules).report(X, y)[["correct", "covered"]]
    totals = report.groupby(group, observed=True).sum().query("covered > 0")
    ax = axes(ax, (8, 3.2))
    bars = ax.bar(totals.index.astype(str), totals["correct"] / totals["covered"], width=0.6)
    ax.bar_label(bars, [f"{right} of {n}" for right, n in totals.to_numpy()], padding=-22, c="w")
    ax.axhline(1, color=INK, ls="--", lw=1.5)
    ax.set(xlabel="training examples that the rule covers", ylabel="test accuracy")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def rule_list_errors(model: AssociativeClassifier, ax: Axes | None = None) -> Axes:
    """Training errors as CBA's list grows, and where it is cut.

    Args:
        model: A fitted `AssociativeClassifier`.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ax = ll.plots.rule_list_errors(ll.AssociativeClassifier().fit(X, y))
    """
    ax, kept = axes(ax, (8, 3.2)), len(model.rules_)
    ax.plot(model.errors_, marker="o", ms=5)
    ax.axvline(kept, color=INK, ls="--", lw=1.5)
    ax.annotate(" cut here", (kept, 0.9), xycoords=("data", "axes fraction"))
    ax.set(xlabel="rules before the default", ylabel="training errors", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def feature_cuts(x: Column, y: Column, ax: Axes | None = None) -> Axes:
    """One numeric feature, a strip for each class, with its entropy cuts.

    Args:
        x: The values of the feature.
        y: The labels.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("iris")
        >>> ax = ll.plots.feature_cuts(X["petal_length_cm"], y)
    """
    cuts = entropy_cuts(x, y)
    codes, classes = read_labels(y)
    ax = axes(ax, (9, 3))
    points = np.column_stack([x, codes + jitter(len(codes))])
    draw_points(ax, points, codes)
    ax.update_datalim(points[~np.isnan(points[:, 0])])
    for cut in cuts:
        ax.axvline(cut, color=INK, ls="--", lw=1.5)
    ax.autoscale()
    ax.set_yticks(range(len(classes)), [plain(label) for label in classes])
    ax.set_xlabel(plain(getattr(x, "name", None) or "x"))
    return ax
