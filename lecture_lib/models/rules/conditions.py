"""What a rule can ask of one column: that it lies in a range, or is among some categories."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lecture_lib.inputs import Bools, InputError


@dataclass(frozen=True, repr=False)
class Range:
    """low < x ≤ high, unless the flags say otherwise. `&` gives the overlap of two ranges."""

    low: float = -np.inf
    high: float = np.inf
    includes_low: bool = False
    includes_high: bool = True

    def __post_init__(self) -> None:
        for end in (self.low, self.high):
            if not isinstance(end, Real) or np.isnan(float(end)):
                raise InputError(f"The end of a range must be a number, not {end!r}.")
        closed = self.includes_low and self.includes_high
        if self.low > self.high or (self.low == self.high and not closed):
            raise InputError(f"No number can meet {self}. Put the lower end first.")

    def __and__(self, other: "Range") -> "Range":
        # Take the higher low and the lower high. If two ends are equal, the excluded one wins.
        low, excludes_low = max((r.low, not r.includes_low) for r in (self, other))
        high, includes_high = min((r.high, r.includes_high) for r in (self, other))
        return Range(low, high, not excludes_low, includes_high)

    def holds(self, x: Any) -> Bools:
        over = x >= self.low if self.includes_low else x > self.low
        under = x <= self.high if self.includes_high else x < self.high
        return over & under

    def describe(self, name: Any) -> str:
        low, high = (str(end).removesuffix(".0") for end in (self.low, self.high))
        if self.high == np.inf:
            return f"{name} {'≥' if self.includes_low else '>'} {low}"
        under = f"{name} {'≤' if self.includes_high else '<'} {high}"
        if self.low == -np.inf:
            return under
        return f"{low} {'≤' if self.includes_low else '<'} {under}"

    def __repr__(self) -> str:
        return self.describe("x")


@dataclass(frozen=True, repr=False)
class Among:
    """x is one of the values or, if negated, none of them. `&` asks for both of two such."""

    values: frozenset[Any]
    negated: bool = False

    def __post_init__(self) -> None:
        if not self.values:
            raise InputError("A set of categories needs at least one value.")
        if any(pd.isna(value) for value in self.values):
            raise InputError("A condition cannot ask for a missing value. Give those a name first.")

    def __and__(self, other: "Among") -> "Among":
        if self.negated and other.negated:
            return Among(self.values | other.values, negated=True)
        if self.negated:
            return Among(other.values - self.values)
        if other.negated:
            return Among(self.values - other.values)
        return Among(self.values & other.values)

    def describe(self, name: Any) -> str:
        listed = ", ".join(sorted(map(str, self.values)))
        if len(self.values) == 1:
            return f"{name} {'≠' if self.negated else '='} {listed}"
        return f"{name} {'not in' if self.negated else 'in'} {{{listed}}}"

    def __repr__(self) -> str:
        return self.describe("x")


Condition: TypeAlias = Range | Among


def above(low: float) -> Range:
    """The condition x > low. `&` combines two ranges.

    Args:
        low: The lower end, which is left out.

    Example:
        >>> ll.above(10) & ll.at_most(20)
        10 < x ≤ 20
    """
    return Range(low=low)


def at_least(low: float) -> Range:
    """The condition x ≥ low. `&` combines two ranges.

    Args:
        low: The lower end, which is included.

    Example:
        >>> ll.Rule({"age": ll.at_least(18)}, then="adult")
        IF age ≥ 18 THEN adult
    """
    return Range(low=low, includes_low=True)


def below(high: float) -> Range:
    """The condition x < high. `&` combines two ranges.

    Args:
        high: The upper end, which is left out.

    Example:
        >>> ll.Rule({"age": ll.below(18)}, then="child")
        IF age < 18 THEN child
    """
    return Range(high=high, includes_high=False)


def at_most(high: float) -> Range:
    """The condition x ≤ high. `&` combines two ranges.

    Args:
        high: The upper end, which is included.

    Example:
        >>> ll.Rule({"age": ll.at_most(17)}, then="child")
        IF age ≤ 17 THEN child
    """
    return Range(high=high)


def between(low: float, high: float) -> Range:
    """The condition low ≤ x ≤ high. For other ends, combine two: `above(low) & at_most(high)`.

    Args:
        low, high: The ends, which are both included.

    Example:
        >>> ll.Rule({"age": ll.between(13, 19)}, then="teenager")
        IF 13 ≤ age ≤ 19 THEN teenager
    """
    return Range(low, high, includes_low=True)


def one_of(*values: Any) -> Among:
    """The condition that x is any of these categories. `&` combines it with another such.

    Args:
        values: The categories, one by one or as a list.

    Example:
        >>> ll.Rule({"outlook": ll.one_of("sunny", "overcast")}, then="dry")
        IF outlook in {overcast, sunny} THEN dry
    """
    if len(values) == 1 and pd.api.types.is_list_like(values[0]):
        values = tuple(values[0])
    for value in values:
        if not pd.api.types.is_scalar(value):
            raise InputError(
                f"{value!r} is not a category. A condition is a value such as 'sunny', "
                "one_of('sunny', 'rainy'), or a range such as above(30) or between(10, 20)."
            )
    return Among(frozenset(values))


def none_of(*values: Any) -> Among:
    """The condition that x is any category but these. A missing value does not meet it.

    Args:
        values: The categories, one by one or as a list.

    Example:
        >>> ll.none_of("sunny") & ll.none_of("rainy")
        x not in {rainy, sunny}
    """
    return Among(one_of(*values).values, negated=True)


def as_condition(wanted: Any) -> Condition:
    """A plain value asks for equality, and a list or a set for any of its values."""
    if isinstance(wanted, Range | Among):
        return wanted
    # A pair such as (10, 20) could mean two values or all between them, so one_of refuses it.
    return one_of(wanted if isinstance(wanted, list | set | frozenset) else [wanted])
