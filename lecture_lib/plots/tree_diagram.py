"""A tree as a diagram. A large one is folded until it can be read."""

import heapq
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.inputs import Floats, InputError, check_number
from lecture_lib.models.base import likeliest
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.trees.criteria import proportions
from lecture_lib.models.trees.grower import Node
from lecture_lib.models.trees.wording import Wording, amount
from lecture_lib.plots.style import GREY, INK, axes, clipped, colour, plain, tint

SLOT = 1.15  # inches across for each leaf
STOREY = 0.95  # inches down for each depth
MAX_DEPTH = 5
POINTS = 12
LETTER = 0.6 * POINTS / 72  # inches


class Box(NamedTuple):
    parent: int  # its place in the list of boxes; the root is its own
    depth: int
    answer: str  # written on the branch that leads to it
    title: str
    detail: str
    look: dict[str, Any]
    folded: int | None = None  # its node number, if it stands for a subtree


def require_tree(model: Any, user: str) -> None:
    if not isinstance(model, DecisionTree):
        raise InputError(
            f"{user} draws this course's DecisionTree, not {type(model).__name__}. For one tree "
            "of a forest, give it forest.members_[0]; for any model's regions, use plots.boundary."
        )


def tree(
    model: DecisionTree, ax: Axes | None = None, max_leaves: int | None = None, start: int = 0
) -> Axes:
    """Draw a fitted tree. Each leaf shows its class, and how many of its examples have it.

    The type is 12 pt, or smaller where a number would not fit. Past `max_leaves` or five levels,
    the subtrees with the fewest examples are folded into dashed boxes. Each shows its majority
    class and its node number, such as `#7`.

    Args:
        model: A fitted `DecisionTree`.
        ax: The Axes to draw on; by default, a new figure.
        max_leaves: The most leaves and folded boxes to draw; by default as many as fit, about 9.
        start: The number of a folded box, to open it.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ax = ll.plots.tree(ll.DecisionTree("gain").fit(X, y))
    """
    require_tree(model, "plots.tree")
    check_number("start", start, 0, len(model.nodes_) - 1, whole=True)
    if max_leaves is None:
        max_leaves = max(int((10.5 if ax is None else _inches(ax)) / SLOT), 2)
    check_number("max_leaves", max_leaves, 2, 200, whole=True)
    boxes = _boxes(model.wording(), model.nodes_[start], max_leaves)
    x, depth = layout([box.parent for box in boxes]), np.array([box.depth for box in boxes])
    slots = x.max() + 0.5
    width = max(SLOT * slots, min(2 * slots, 10.5))
    folded = next((box.folded for box in boxes if box.folded), None)
    ax = axes(ax, (width, (1.05 if folded else 0.75) + STOREY * depth.max()))
    if folded:
        key = f"Dashed: folded subtrees. start={folded} opens node #{folded}."
        ax.set_title(key, loc="left", size=POINTS, weight="normal")
    ax.set(xlim=(0, slots), ylim=(depth.max() + 0.33, -0.33))
    ax.set_axis_off()
    for box, across in zip(boxes, x):
        gaps = np.abs(x[depth == box.depth] - across)
        room = min(gaps[gaps > 0].min(initial=np.inf), 2 * across, 2 * (slots - across))
        letters = max(int((room * _inches(ax) / slots - 0.12) / LETTER), 4)
        text, size = f"{clipped(box.title, letters)}\n{box.detail}", _size(box.detail, letters + 1)
        frame = {"boxstyle": "round,pad=0.25", "lw": 1.5} | box.look
        _write(ax, across, box.depth, text, frame, size)
        if box.depth:
            above = x[box.parent]
            steps = [above, above, across, across], np.add(box.depth, [-1, -0.62, -0.62, 0])
            ax.plot(*steps, color=GREY, lw=1.3, zorder=1)
            look = {"boxstyle": "square,pad=0.05", "fc": "white", "lw": 0}
            is_threshold = box.answer.startswith(("≤", ">"))
            answer = box.answer if is_threshold else clipped(box.answer, letters + 1)
            _write(ax, across, box.depth - 0.46, answer, look, _size(answer, letters + 1))
    return ax


def layout(parent: Sequence[int]) -> Floats:
    """How far across each node goes: leaves at ½, 1½, …, and a parent midway over its children.

    Node 0 is the root, and a parent comes before its children.
    """
    children: list[list[int]] = [[] for _ in parent]
    for node in range(1, len(parent)):
        children[parent[node]].append(node)
    x, n_leaves, waiting = [0.0] * len(parent), 0, [0]
    while waiting:
        node = waiting.pop()
        waiting += children[node][::-1]
        if not children[node]:
            x[node], n_leaves = n_leaves + 0.5, n_leaves + 1
    for node in reversed(range(len(parent))):
        if children[node]:
            x[node] = (x[children[node][0]] + x[children[node][-1]]) / 2
    return np.array(x)


def _unfold(top: Node, max_leaves: int) -> set[Node]:
    """The internal nodes to show with their children: the heaviest first, while there is room."""
    unfolded, n_leaves, waiting = set(), 1, [(0.0, top.number, top)]
    while waiting:
        *_, node = heapq.heappop(waiting)
        more = len(node.children) - 1
        fits = n_leaves + more <= max_leaves and node.depth - top.depth < MAX_DEPTH
        if node.children and (fits or node is top):
            unfolded.add(node)
            n_leaves += more
            for child in node.children:
                heapq.heappush(waiting, (-child.counts.sum().round(9), child.number, child))
    return unfolded


def _count_leaves(top: Node) -> int:
    nodes = [top]
    for node in nodes:
        nodes += node.children
    return sum(not node.children for node in nodes)


def _boxes(words: Wording, top: Node, max_leaves: int) -> list[Box]:
    boxes, unfolded = list[Box](), _unfold(top, max_leaves)
    max_branches = max_leaves - (len(top.children) > max_leaves)  # a slot for "n more"
    waiting = [(top, 0, "")]
    for place, (node, parent, answer) in enumerate(waiting):
        counts, k = node.counts, int(likeliest(proportions(node.counts)))
        look: dict[str, Any] = {"fc": tint(k, 0.25), "ec": colour(k)}
        if node.split is None:
            title, detail = words.label(node), f"{amount(counts[k])} of {amount(counts.sum())}"
        elif node in unfolded:
            title, detail = words.feature(node.split), f"n = {amount(counts.sum())}"
            look = {"fc": "white", "ec": INK}
            for v, child in enumerate(node.children[:max_branches]):
                waiting.append((child, place, words.answer(node.split, v)))
        else:
            title, detail = f"#{node.number} {words.label(node)}", f"{_count_leaves(node)} leaves"
            look |= {"fc": tint(k, 0.1), "ls": "--"}
        folded = node.number if node.split and node not in unfolded else None
        boxes.append(Box(parent, node.depth - top.depth, answer, str(title), detail, look, folded))
    if left_out := len(top.children[max_branches:]):
        boxes.append(
            Box(0, 1, "…", f"{left_out} more", "branches", {"fc": "white", "ec": GREY, "ls": "--"})
        )
    return boxes


def _inches(ax: Axes) -> float:
    """About how wide the axes will be, once the layout has taken in their margins."""
    return min(ax.bbox.width * 1.25, ax.figure.bbox.width) / ax.figure.dpi


def _size(text: str, letters: int) -> float:
    """The type size at which a text fits whole, since a number needs all its digits."""
    return POINTS * letters / max(len(text), letters)


def _write(ax: Axes, x: float, y: float, text: str, frame: dict[str, Any], size: float) -> None:
    ax.text(x, y, plain(text), ha="center", va="center", size=size, color=INK, bbox=frame)
