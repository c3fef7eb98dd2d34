"""Run a function on some inputs, and judge what it gives against a reference."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.practice.answers import is_blank, plain, same_result
from lecture_lib.practice.feedback import Verdict, quote, quote_arguments, verdict, wrong

TWO_DECIMALS = 0.00501  # how far rounding to two decimals can move a result


@dataclass(frozen=True)
class Raised:
    """Stands for the result of a call that raised an error."""

    error: str  # such as "ZeroDivisionError: division by zero"


def judge_results(
    cases: Sequence[tuple[Any, ...]],
    results: Sequence[Any],
    expected: Sequence[Any],
    mistakes: Mapping[str, Sequence[Any]],
    names: Sequence[str],
) -> Verdict:
    """The verdict on a function's results, given the right ones and each known mistake's.

    `names` are those of its arguments, if known.
    """
    if all(map(_is_stub, results)):
        return verdict("unanswered", "Not answered yet: the function does not `return` a value.")
    trials = list(zip(cases, results, expected, strict=True))
    failures = [trial for trial in trials if not same_result(*trial[1:])]
    # Rounding must not hide a known mistake, nor a function that returns a constant.
    rivals = {**mistakes, "": [expected[0]] * len(cases)}
    alike = [c for c, r in rivals.items() if _all_same(results, r) and not _all_same(r, expected)]
    causes = list(filter(None, alike))
    if not failures and not alike:
        return verdict("right", f"Right on {len(cases)} fresh inputs.")
    if not failures or (not causes and _all_same(results, expected, TWO_DECIMALS)):
        doubt = "Its results are near the right ones, but not near enough to tell."
        return verdict("unclear", f"{doubt} If it rounds anything, take the rounding out.")
    case, result, answer = min(failures, key=lambda trial: _size(trial[0]))
    return wrong(
        f"It fails on {len(failures)} of {len(cases)} inputs. The smallest is:  \n"
        f"{quote_arguments(case, names)}  \n"
        f"{_outcome(result, answer)}  \n",
        causes,
    )


def call(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    try:
        with np.errstate(all="ignore"):
            return function(*copy.deepcopy(case))
    except Exception as error:
        return Raised(f"{type(error).__name__}: {error}")


def _is_stub(result: Any) -> bool:
    if isinstance(result, Raised):
        return result.error.startswith("NotImplementedError")
    return is_blank(result)


def _all_same(results: Sequence[Any], expected: Sequence[Any], slack: float = 0) -> bool:
    return all(same_result(result, e, slack) for result, e in zip(results, expected))


def _size(value: Any) -> int:
    """How much there is to read in a value."""
    value = plain(list(value.items()) if isinstance(value, dict) else value)
    if isinstance(value, list | set | frozenset):
        return sum(map(_size, value))
    return len(value.split()) if isinstance(value, str) else 1


def _outcome(result: Any, expected: Any) -> str:
    figures = 4 if quote(result, 4) != quote(expected, 4) else 9
    if isinstance(result, Raised):
        return f"It should return {quote(expected, figures)}, but raised {quote(result.error)}."
    returned, wanted = (
        quote(repr(v) if isinstance(v, str) else v, figures) for v in (result, expected)
    )
    return f"It should return {wanted}, but returned {returned}."
