"""A progress bar that appears only when work runs long, and leaves nothing behind."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
PATIENCE = 2.0  # seconds before the bar appears


def progress(items: Iterable[T], label: str) -> Iterator[T]:
    """The items, one by one, with a bar in the terminal or under the notebook's cell."""
    screen = _CellLine() if "ipykernel" in sys.modules else sys.stderr
    with tqdm(items, label, file=screen, delay=PATIENCE, leave=False, ncols=80) as bar:
        yield from bar


class _CellLine:
    """A line of a cell's output that starts empty, is rewritten in place, and ends empty.

    Printed text would stay, and so a notebook's outputs would depend on the machine's speed.
    """

    encoding = "utf-8"  # tells tqdm that it may draw smooth blocks
    line: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if self.line is None and text.strip():
            self.line = display({}, raw=True, display_id=True)
        if self.line is not None:
            self.line.update({"text/plain": text.strip()} if text.strip() else {}, raw=True)
