"""Points on a plane, in shapes that each show one thing. All return (X, y), like `load`."""

from string import ascii_uppercase

import numpy as np
import pandas as pd

from lecture_lib.inputs import Floats, Ints, check_number, seeded

Data = tuple[pd.DataFrame, pd.Series]


def blobs(n: int = 100, classes: int = 2, noise: float = 0.6, random_state: int = 0) -> Data:
    """One round cloud for each class, centred on the unit circle, as `(X, y)`.

    Args:
        n: How many points, shared evenly among the classes.
        classes: How many, from 2 to 26. They are called A, B, ….
        noise: The standard deviation of the scatter.
        random_state: The seed. The same one gives the same points.

    Example:
        >>> X, y = ll.datasets.blobs(n=6, classes=3)
        >>> list(X.columns), list(y)
        (['x1', 'x2'], ['A', 'B', 'C', 'A', 'B', 'C'])
    """
    check_number("classes", classes, 2, len(ascii_uppercase), whole=True)
    k, rng = _start(n, classes, noise, random_state)
    return _scatter(_circle(2 * np.pi * k / classes + np.pi / 4), k, noise, rng)


def moons(n: int = 100, noise: float = 0.25, random_state: int = 0) -> Data:
    """Two interlocking crescents, as `(X, y)`.

    Args:
        n: How many points, shared evenly among the classes.
        noise: The standard deviation of the scatter.
        random_state: The seed. The same one gives the same points.

    Example:
        >>> X, y = ll.datasets.moons(n=6)
        >>> list(X.columns), list(y)
        (['x1', 'x2'], ['A', 'B', 'A', 'B', 'A', 'B'])
    """
    k, rng = _start(n, 2, noise, random_state)
    arc = _circle(rng.uniform(0, np.pi, n)) - [0.5, 0.25]
    return _scatter(np.where(k[:, None], -arc, arc), k, noise, rng)


def rings(n: int = 100, noise: float = 0.2, random_state: int = 0) -> Data:
    """Class A in the middle, and class B in a ring round it, as `(X, y)`.

    Args:
        n: How many points, shared evenly among the classes.
        noise: The standard deviation of the scatter.
        random_state: The seed. The same one gives the same points.

    Example:
        >>> X, y = ll.datasets.rings(n=6)
        >>> list(X.columns), list(y)
        (['x1', 'x2'], ['A', 'B', 'A', 'B', 'A', 'B'])
    """
    k, rng = _start(n, 2, noise, random_state)
    radius = np.where(k, 1.5, 0.4)[:, None]
    return _scatter(radius * _circle(rng.uniform(0, 2 * np.pi, n)), k, noise, rng)


def xor(n: int = 100, noise: float = 0.3, random_state: int = 0) -> Data:
    """Four clouds at (±1, ±1), as `(X, y)`. Opposite corners share a class.

    Args:
        n: How many points, shared evenly among the corners.
        noise: The standard deviation of the scatter.
        random_state: The seed. The same one gives the same points.

    Example:
        >>> X, y = ll.datasets.xor(n=6)
        >>> list(X.columns), list(y)
        (['x1', 'x2'], ['A', 'B', 'A', 'B', 'A', 'B'])
    """
    corner, rng = _start(n, 4, noise, random_state)
    centres = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])
    return _scatter(centres[corner], corner % 2, noise, rng)


def spreads(n: int = 100, noise: float = 0.35, random_state: int = 0) -> Data:
    """Two clouds with one centre, as `(X, y)`. B is four times as wide as A.

    Args:
        n: How many points, shared evenly among the classes.
        noise: The standard deviation of class A.
        random_state: The seed. The same one gives the same points.

    Example:
        >>> X, y = ll.datasets.spreads(n=6)
        >>> list(X.columns), list(y)
        (['x1', 'x2'], ['A', 'B', 'A', 'B', 'A', 'B'])
    """
    k, rng = _start(n, 2, noise, random_state)
    return _scatter(np.zeros((n, 2)), k, np.where(k, 4 * noise, noise)[:, None], rng)


def _start(n: int, groups: int, noise: float, seed: int) -> tuple[Ints, np.random.Generator]:
    check_number("n", n, groups, whole=True)
    check_number("noise", noise, 0)
    return np.arange(n) % groups, seeded(seed)


def _circle(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _scatter(centres: Floats, k: Ints, noise: float | Floats, rng: np.random.Generator) -> Data:
    points = centres + noise * rng.standard_normal(centres.shape)
    labels = pd.Series([ascii_uppercase[i] for i in k], name="class")
    return pd.DataFrame(points, columns=["x1", "x2"]), labels
