"""A part's verdicts as tables, for pages and quizzes, where Python cannot run.

A verdict changes only at the ends of `closeness.intervals`. So `Part.judge` is asked once between
each two ends, and whatever reads the table only compares numbers.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from lecture_lib.practice.answers import plain, readings
from lecture_lib.practice.closeness import FURTHEST, Fit, fit, padded_intervals
from lecture_lib.practice.feedback import Verdict, quote
from lecture_lib.practice.part import Part

NUMERIC = ("count", "number", "proportion")
TYPED = "<code></code>"  # stands in a verdict's text for what was typed
SLIPS = (0.01, -1)  # what mends a percentage without its sign, and a wrong sign

Fits = tuple[int, ...]


class Range(NamedTuple):
    """Every typed number from `low` up to, but not including, `high` gets this verdict."""

    low: float
    high: float
    verdict: Verdict


def ranges(part: Part) -> list[Range]:
    """The verdicts on a part that asks for one number, from −∞ to ∞.

    The part must have no `accepts`, whose function no table can stand for.

    Example:
        >>> found = ranges(Part(10, {"Those are correct.": 30}))
        >>> [(round(r.low), r.verdict.cause) for r in found if r.verdict or r.verdict.cause]
        [(-10, 'Check the sign.'), (10, ''), (30, 'Those are correct.')]
    """
    pieces = _pieces(part, plain(part.answer), list(part.mistakes.values()))
    merged = []
    for verdict, same in groupby(pieces, lambda piece: verdict_on(part, piece[2])):
        run = list(same)
        merged.append(Range(run[0][0], run[-1][1], verdict))
    return merged


def list_ranges(part: Part) -> tuple[list[list[tuple[float, Fits]]], dict[Fits, Verdict]]:
    """For a list of numbers: each item's ranges as (low, fits), and the verdict on any fits.

    `fits` says how closely the item fits the answer, each mistake and each slip. A list fits each
    of those as closely as its worst item does, so take the least in each place, and look that up.
    """
    answer, form = plain(part.answer), part.form.removeprefix("list of ")
    mistakes = [plain(m) for m in part.mistakes.values()]
    mistakes = [m for m in mistakes if isinstance(m, list) and len(m) == len(answer)]
    items = []
    samples: dict[Fits, list[float]] = {}  # a list that has these fits
    for right, *mistaken in zip(answer, *mistakes):
        pieces = [
            (low, _fits(readings(inside, form)[0], right, mistaken, part.tolerance), inside)
            for low, _, inside in _pieces(part, right, mistaken)
        ]
        items.append([next(same)[:2] for _, same in groupby(pieces, lambda piece: piece[1])])
        own = {fits: [inside] for _, fits, inside in pieces}
        samples = {
            tuple(map(min, so_far, fits)): start + last
            for so_far, start in samples.items()
            for fits, last in own.items()
        } or own
    return items, {fits: verdict_on(part, sample) for fits, sample in samples.items()}


def verdict_on(part: Part, given: Any) -> Verdict:
    """`part.judge(given)`, with `TYPED` where it would quote what was typed."""
    verdict = part.judge(given)
    return replace(verdict, text=verdict.text.replace(quote(given), TYPED))


def _fits(value: float, answer: float, mistakes: list[float], tolerance: float) -> Fits:
    fits = [fit(value, answer, tolerance, FURTHEST)]
    fits += [fit(value, known, tolerance) for known in [answer, *mistakes]]
    fits += [fit(factor * value, answer, 0, FURTHEST) for factor in SLIPS]
    return tuple(map(int, fits))


def _pieces(part: Part, answer: float, mistakes: list[Any]) -> list[tuple[float, float, float]]:
    """The number line, cut wherever a verdict may change: (low, high, a number inside)."""
    cuts = {*_ends(answer, part.tolerance, FURTHEST), *_ends(answer, part.tolerance)}
    # Only a value that is at least near a mistake or a slip is blamed on it.
    cuts |= {end for known in mistakes for end in _ends(known, part.tolerance, least=Fit.NEAR)}
    cuts |= {end / factor for factor in SLIPS for end in _ends(answer, 0, FURTHEST, Fit.NEAR)}
    if part.form.endswith("proportion"):  # a number above 1.005, up to 100, is a percentage
        cuts |= {100 * cut for cut in cuts if 0.01 < cut < 1}
        cuts |= {math.nextafter(1.005, 2), math.nextafter(100, 101)}
    ordered = sorted(cuts)
    far = 2 * max(map(abs, ordered)) + 1
    between = [(low, high, low + (high - low) / 4) for low, high in pairwise(ordered)]
    return [(-math.inf, ordered[0], -far), *between, (ordered[-1], math.inf, far)]


def _ends(
    value: Any, tolerance: float, furthest: float = math.inf, least: Fit = Fit.COARSE
) -> Iterator[float]:
    value = plain(value)
    if isinstance(value, int | float) and math.isfinite(value):
        for degree, low, high in padded_intervals(value, tolerance, furthest):
            if degree >= least:
                yield from (low, high)
