"""Read what a student typed, or what their function returned, as plain Python values.

A *form* says what kind of value a question asks for, and nothing of its answer: "count" (any whole
number), "number", "proportion", "text", "value" (a number or text) or "letter" (of an option), or
"list of" or "set of" another form, as in "list of number".
"""

import math
import re
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

SINGLE_FORMS = {
    "count": "a whole number, such as `12`",
    "number": "a number, such as `0.75` or `3/4`",
    "proportion": 'a proportion, such as `0.75`, `3/4` or `"75%"`',
    "text": "text, in quotes",
    "letter": 'one letter in quotes, such as `"b"`',
    "value": "a number, or text in quotes",
}


def is_blank(value: Any) -> bool:
    """Whether an answer is still the `...` that it started as."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and all(map(is_blank, value))
    return (
        value is None or value is ... or (isinstance(value, str) and value.strip() in ("", "..."))
    )


def plain(value: Any) -> Any:
    """NumPy's and pandas' values as Python's, and any sequence as a list."""
    if type(value) in (float, int, str):
        return value
    if isinstance(value, tuple | range):
        return list(value)
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def form_of(answer: Any) -> str:
    """The form that an answer's type implies. No type implies "proportion"."""
    answer = plain(answer)
    if isinstance(answer, str | bool):
        return "text"
    if isinstance(answer, Real):
        return "count" if isinstance(answer, Integral) else "number"
    forms = {form_of(item) for item in answer}
    if forms == {"count", "number"}:
        forms = {"number"}
    container = "set" if isinstance(answer, set | frozenset) else "list"
    return f"{container} of {forms.pop() if len(forms) == 1 else 'value'}"


def in_words(form: str) -> str:
    """A form, to follow "It should be"."""
    container, _, item = form.partition(" of ")
    if not item:
        return SINGLE_FORMS[form]
    order = "in order" if container == "list" else "in any order"
    return f"a list in square brackets, {order}, with each item {in_words(item)}"


def readings(value: Any, form: str) -> list[Any]:
    """What a typed value can mean: nothing if it is unreadable, and several things if ambiguous.

    Example:
        >>> readings("79,000", "count"), readings("-7,713", "number"), readings(73.5, "proportion")
        ([79000], [-7.713, -7713.0], [0.735])
        >>> readings(["R1", "R3"], "set of count"), readings("many", "count")
        ([{1, 3}], [])
    """
    container, _, item = form.partition(" of ")
    if item:
        return _collections(value, container, item)
    if is_split_number(value):
        # Python keeps neither the sign of -0,75 nor the zeros of 79,000.
        if value[1] == 0 or (value[0] == 0 and form != "proportion"):
            return []
        value = f"{value[0]},{value[1]}"
    value = plain(value)
    while isinstance(value, list | set) and len(value) == 1:  # as `predict` gives for one row
        value = plain(next(iter(value)))
    if is_blank(value) or not isinstance(value, str | Real | Decimal):
        return []
    if form == "text":
        return [str(value).strip()]
    if form == "letter":
        return re.findall(r"\A[a-z]\Z", str(value).strip("(). \n").lower())
    numbers = _numbers(value, form)
    return numbers or ([str(value).strip()] if form == "value" else [])


def is_split_number(value: Any) -> bool:
    """Whether this may be what Python makes of a number typed with a comma, such as 0,75."""
    return isinstance(value, tuple) and list(map(type, value)) == [int, int] and value[1] >= 0


def _collections(value: Any, container: str, form: str) -> list[Any]:
    items = plain(value)
    if isinstance(items, dict) or (isinstance(items, set | frozenset) and container == "list"):
        return []
    if isinstance(items, list) and len(items) == 1 and form in SINGLE_FORMS:
        items = plain(items[0])  # a table of one row
    if isinstance(items, str):
        text = items.strip("()[]{} ")
        separator = next((s for s in (";", ", ", ",") if s in text), " " if form != "text" else ",")
        items = [item.strip(" '\"") for item in text.split(separator) if item.strip()]
    each = [readings(item, form) for item in (items if np.iterable(items) else [items])]
    if not all(each):
        return []
    first, last = ([meanings[i] for meanings in each] for i in (0, -1))  # one habit for all items
    found = [first] if first == last else [first, last]
    return found if container == "list" else [set(map(_hashable, items)) for items in found]


def _hashable(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value


def _numbers(value: Any, form: str) -> list[float]:
    if isinstance(value, bool):
        return []
    numbers, is_percentage = [], isinstance(value, str) and value.rstrip().endswith("%")
    for text in _spellings(value, form) if isinstance(value, str) else [value]:
        try:
            top, _, bottom = text.partition("/") if isinstance(text, str) else (text, "", 1)
            number = float(top) / float(bottom or 1)
        except (ValueError, ArithmeticError):
            continue
        if is_percentage or (form == "proportion" and 1.005 < number <= 100):
            number = float(f"{number / 100:.15g}")
        numbers.append(int(number) if form == "count" and number.is_integer() else number)
    return numbers


def _spellings(text: str, form: str) -> list[str]:
    """A number as Python writes it, under each meaning that its commas and points can have."""
    text = re.sub("[−–]", "-", text.strip().casefold()).removesuffix("%").rstrip()
    if text == "undefined":
        return ["nan"]
    if form == "count":
        text = re.sub(r"^(r|rule|row|#) ?(?=\d)", "", text)
    grouped = re.fullmatch(r"([-+]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\2\d{3})*)([.,]\d+)?", text)
    as_decimal = text.replace(",", ".")
    if not grouped:
        return [as_decimal]
    as_thousands = (text.replace(grouped[2], "")).replace(",", ".")
    if form == "count" or grouped[3] or text.count(grouped[2]) > 1 or grouped[2] not in ",.":
        return [as_thousands]
    return [as_decimal] if grouped[2] == "." or form == "proportion" else [as_decimal, as_thousands]


def same_result(given: Any, expected: Any, slack: float = 0) -> bool:
    """Whether a function returned what was expected, as a list, tuple or array alike.

    A number may be rounded to three or more decimals, or be off by `slack`. An array may be a
    column or a row in place of a vector.

    Example:
        >>> same_result(np.array([[0.333], [2]]), [1 / 3, 2]), same_result(0.33, 1 / 3)
        (True, False)
    """
    if isinstance(expected, dict):
        return (
            isinstance(given, dict)
            and given.keys() == expected.keys()
            and all(same_result(given[key], value, slack) for key, value in expected.items())
        )
    if isinstance(expected, set | frozenset):
        items = plain(given)
        return (
            isinstance(items, list | set | frozenset)
            and len(items) == len(expected)
            and all(any(same_result(item, e, slack) for item in items) for e in expected)
        )
    expected = plain(expected)
    given = plain(_as_vector(given, expected))
    if isinstance(expected, list):
        return (
            isinstance(given, list)
            and len(given) == len(expected)
            and all(same_result(item, e, slack) for item, e in zip(given, expected))
        )
    if isinstance(expected, Real) and isinstance(given, Real):
        return _same_number(given, expected, slack)
    return type(given) is type(expected) and given == expected


def _as_vector(given: Any, expected: Any) -> Any:
    """A column or row as a vector, and an array of one number as that, if such is expected."""
    given = given.to_numpy() if hasattr(given, "to_numpy") else given
    if not isinstance(given, np.ndarray) or given.size != max(given.shape, default=1):
        return given
    if not isinstance(expected, list):
        return given.item() if given.size == 1 else given
    return np.ravel(given) if all(map(np.isscalar, expected)) else given


def _same_number(given: Any, expected: Any, slack: float) -> bool:
    if abs(given) > 1e300 or not math.isfinite(given - expected):
        return bool(given == expected or (given != given and expected != expected))  # both NaN
    off = abs(given - expected)
    if isinstance(expected, Integral):
        return bool(off <= 1e-6)
    if off <= max(1e-8 + 1e-5 * abs(expected), slack):
        return True
    roundings = (0.5001 * 10.0**-d for d in range(3, 9) if abs(round(given, d) - given) < 1e-12)
    return bool(off <= next(roundings, 0))
