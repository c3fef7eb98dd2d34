"""Read what `check` said, from a cell's saved outputs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lecture_lib.jupyter.cells import KEY, Json, markdown

# What comes before the cause, in "✗ `gain` is not <code>0.3</code>. Cause" or "✗ Not (a). Cause".
BEFORE_CAUSE = re.compile(r"✗ (?:Not \(\w\)\.|.*</code>\.) (.+)")


@dataclass(frozen=True)
class SavedVerdict:
    is_right: bool
    is_attempt: bool
    causes: tuple[str, ...]
    exercise: str = ""  # if the verdict itself says


def verdicts(cell: Json) -> Iterator[SavedVerdict]:
    """Verdicts that were printed, or saved by release 0.1.0, have only their signs to go by."""
    for output in cell.get("outputs") or []:
        text = markdown(output) or "".join(output.get("text", ""))
        if not text.startswith(("✓ ", "✗ ", "? ", "○ ")):
            continue
        lines = [line.strip() for line in text.partition("\n\n")[0].splitlines()]
        signs = {line[:1] for line in lines} & set("✓✗?○")
        is_right, is_attempt = signs == {"✓"}, signs != {"○"}
        causes = [found[1] for found in map(BEFORE_CAUSE.match, lines) if found]
        if facts := output.get("metadata", {}).get(KEY):
            is_right, causes = facts["status"] == "right", facts["causes"]
        exercise = facts.get("exercise", "") if facts else ""
        yield SavedVerdict(is_right, is_attempt, tuple(map(str, causes)), str(exercise))
