"""Values as JSON. Unlike a pickle, reading it cannot run a student's code."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

# What reading or comparing a value of an absurd size or shape can raise.
MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def encode(value: Any) -> Any:
    """What JSON lacks becomes {kind: content}. An object of any other kind becomes its name."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or value is ...:
        return None
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, np.ndarray):
        return {"array": [encode(value.tolist()), value.dtype.str, value.shape]}
    if hasattr(value, "to_numpy"):
        return encode(value.to_numpy())
    if not np.iterable(value):
        return f"<{type(value).__name__}>"
    items = [encode(item) for item in value]
    if isinstance(value, set | frozenset):
        return {"set": sorted(items, key=repr)}
    return {"tuple": items} if isinstance(value, tuple) else items


def decode(data: Any) -> Any:
    match data:
        case list():
            return [decode(item) for item in data]
        case {"dict": pairs}:
            return dict(decode(pairs))
        case {"tuple": items}:
            return tuple(decode(items))
        case {"set": items}:
            return {frozenset(i) if isinstance(i, set) else i for i in decode(items)}
        case {"array": [items, dtype, shape]}:
            kind = np.dtype(dtype).kind  # not its width, by which a few bytes could claim gigabytes
            plain = {"b": bool, "i": int, "u": int, "f": float}.get(kind, object)
            array: np.ndarray = np.array(decode(items), plain)
            return array.reshape(0, *shape[1:]) if items == [] else array
    return data
