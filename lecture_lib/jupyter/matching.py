"""Find which cells of one version of a chapter are which cells of another."""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher

from lecture_lib.jupyter.cells import Fingerprint


def match(left: list[Fingerprint], right: list[Fingerprint], chapter: str) -> dict[int, int]:
    """Pair positions one to one, by the strongest evidence first.

    Ids may have been lost, or be mere positions, so text, exercise and neighbours count too.
    """
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def pair(i: int, j: int) -> None:
        a, b = left[i], right[j]
        fit = (a.kind == "kept") == (b.kind == "kept") and a.exercise in ("", b.exercise)
        if fit and i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)

    def pair_by(key: Callable[[Fingerprint], Hashable]) -> None:
        places: dict[Hashable, list[int]] = {}
        for j, cell in enumerate(right):
            places.setdefault(key(cell), []).append(j)
        for i, cell in enumerate(left):
            for j in places.get(key(cell), []) if key(cell) else []:
                pair(i, j)

    if not _renumbered(left, right, chapter):
        pair_by(lambda cell: cell.id and (permanent_id(cell, chapter), cell.text))
        pair_by(lambda cell: permanent_id(cell, chapter))
    for i, j in in_order(*([(c.text, c.exercise) for c in side] for side in (left, right))):
        pair(i, j)
    pair_by(lambda cell: cell.role and (cell.role, cell.exercise))
    pair_by(lambda cell: cell.lines and cell.text)
    for i in [i for i in range(len(left)) if i not in pairs]:
        likeness = {
            j: min(overlap(left[i], other), overlap(other, left[i]))
            for j, other in enumerate(right)
            if j not in taken
        }
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= 0.5:
            pair(i, best)
    # A reworded cell is known by its neighbour: first the one below, as a heading is.
    ends = {-1: -1, len(left): len(right)}
    for step in (-1, 1):
        for i in range(len(left))[::step]:
            j = pairs.get(i - step, ends.get(i - step, -2)) + step
            if 0 <= j < len(right) and left[i].kind == right[j].kind and left[i].lines:
                pair(i, j)
    return pairs


def in_order(left: list, right: list) -> Iterator[tuple[int, int]]:
    """The positions of the items that two lists have in the same order."""
    for i, j, size in SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks():
        yield from zip(range(i, i + size), range(j, j + size))


def overlap(part: Fingerprint, whole: Fingerprint) -> float:
    """The proportion of one cell's lines that the other has too."""
    lines = set(part.lines.split())
    same_kind = lines and part.kind == whole.kind
    return len(lines.intersection(whole.lines.split())) / len(lines) if same_kind else 0


def permanent_id(cell: Fingerprint, chapter: str) -> str:
    """Release 0.1.0's ids were positions, from which the permanent ones were derived."""
    if not cell.id.startswith("cell-"):
        return cell.id
    return hashlib.sha256((chapter + cell.id).encode()).hexdigest()[:8]


def _renumbered(left: list[Fingerprint], right: list[Fingerprint], chapter: str) -> bool:
    """Whether ids are positions, and one of them has passed to another cell."""
    if not any(cell.id.startswith("cell-") for cell in left + right):
        return False
    texts = {permanent_id(cell, chapter): cell.text for cell in right}
    known = set(texts.values())
    return any(
        cell.text in known and texts.get(permanent_id(cell, chapter), cell.text) != cell.text
        for cell in left
    )
