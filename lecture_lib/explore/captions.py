"""Numbers and vectors, written briefly for captions."""

from lecture_lib.inputs import Floats


def number(value: float, digits: int = 4) -> str:
    """A number in few characters, with a true minus sign."""
    value = round(float(value), 10) + 0.0  # no −0, and no 1e-16
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}"
    return text.replace("-", "−")


def vector(values: Floats, digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"
