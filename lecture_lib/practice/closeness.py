"""How closely a typed value fits another: an answer, or the value that a known mistake gives.

For a number, each degree of `Fit` is a few intervals, which `intervals` lists. So a verdict on a
typed number changes only at their ends.
"""

import math
import unicodedata
from enum import IntEnum
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from lecture_lib.practice.answers import plain

SLACK = 0.005  # the proportion of a value that rounding along the way may cost
FURTHEST = 0.05  # no rounding and no tolerance makes a number right that is further off than this


class Fit(IntEnum):
    NONE = 0
    COARSE = 1  # it may be the value, with too few digits to tell
    NEAR = 2  # within SLACK of it, or within the tolerance
    ROUNDED = 3  # the value, rounded to two or more decimals (from 1 upwards, to one or more)
    EXACT = 4  # the value, to four significant figures


def intervals(
    value: float, tolerance: float = 0, furthest: float = math.inf
) -> list[tuple[Fit, float, float]]:
    """(fit, low, high). A typed number has the best fit of any interval that it lies in.

    An `int` has no roundings. Beyond the proportion `furthest` of a float, a fit is only coarse.
    """
    if isinstance(value, Integral) or math.isinf(value):
        return [(Fit.EXACT, value, value), (Fit.NEAR, value - tolerance, value + tolerance)]
    size = abs(value)
    first = -math.floor(math.log10(size)) if size > 1e-12 else 9  # the decimal of its first digit
    margin = max(tolerance, SLACK * size)
    widths = {
        Fit.EXACT: 0.5 * 10.0 ** -(first + 3),
        Fit.NEAR: min(margin, furthest * size) if size else 0,
        Fit.COARSE: margin,
    }
    found = [(degree, value - width, value + width) for degree, width in widths.items()]
    fewest = _fewest_decimals(value)
    for decimals in range(max(min(first, fewest), 0), first + 3):
        unit = 10.0**-decimals
        for typed in {round(value / unit + nudge) * unit for nudge in (-1e-9, 1e-9)}:  # on a half
            is_fine = decimals >= fewest and typed != 0 and abs(typed - value) <= furthest * size
            found.append((Fit.ROUNDED if is_fine else Fit.COARSE, typed, typed))
        if decimals >= fewest:
            cut_off = math.trunc(value / unit) * unit
            found.append((Fit.COARSE, cut_off, cut_off))
    return found


@lru_cache(typed=True)
def padded_intervals(
    value: float, tolerance: float = 0, furthest: float = math.inf
) -> tuple[tuple[Fit, float, float], ...]:
    """`intervals`, the best fit first, each widened by what a float's last digits may be off."""
    noise = 1e-12 * min(abs(value), 1e9) + 1e-14
    spans = sorted(intervals(value, tolerance, furthest), reverse=True)
    return tuple((degree, low - noise, high + noise) for degree, low, high in spans)


def _fewest_decimals(value: float) -> int:
    return 2 if abs(value) < 1 else 1


def rounded(value: Any) -> Any:
    """A value with the fewest decimals that an ordinary rounding keeps."""
    value = plain(value)
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, _fewest_decimals(value)) if isinstance(value, float) else value


def fit(given: Any, value: Any, tolerance: float = 0, furthest: float = math.inf) -> Fit:
    """Text ignores case and accents. A list or a set fits as closely as its worst item does."""
    given, value = plain(given), plain(value)
    if type(given) is float and type(value) in (int, float):  # a quiz asks this a million times
        return _number_fit(given, value, tolerance, furthest)
    if isinstance(value, str | bool):
        return Fit.EXACT if _folded(given) == _folded(value) else Fit.NONE
    if isinstance(value, Real):
        if not isinstance(given, Real):
            return Fit.NONE
        target = value if isinstance(value, int) else float(value)
        return _number_fit(float(given), target, tolerance, furthest)
    if not isinstance(given, list | set | frozenset) or len(given) != len(value):
        return Fit.NONE
    if isinstance(value, list):
        fits = (fit(item, v, tolerance, furthest) for item, v in zip(given, value))
    else:
        fits = (max(fit(item, v, tolerance, furthest) for item in given) for v in value)
    return min(fits, default=Fit.EXACT)


def _number_fit(given: float, value: float, tolerance: float, furthest: float) -> Fit:
    if math.isnan(value):
        return Fit.EXACT if math.isnan(given) else Fit.NONE
    for degree, low, high in padded_intervals(value, tolerance, furthest):
        if low <= given <= high:
            return degree
    return Fit.NONE


def _folded(value: Any) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = " ".join("".join(letters).casefold().replace("_", " ").split()).strip("'\"").rstrip(".")
    return {"true": "yes", "false": "no"}.get(text, text)
