"""Carry a student's work from the edition that it was done in to a new one.

Three versions of a chapter meet here: the `base` that was copied, the student's copy (`mine`), and
the `new` edition. The result is the new edition, with each cell of the student's after the cell
that it followed. It is not nbdime's merge, which knows nothing of exercises and leaves conflict
markers in code.
"""

import re
from dataclasses import replace
from functools import cached_property

from lecture_lib.jupyter.cells import (
    KEY,
    Fingerprint,
    Json,
    digest,
    display_digest,
    outline,
    questions,
    slide_type,
    source,
    statement,
)
from lecture_lib.jupyter.matching import in_order, match, overlap
from lecture_lib.jupyter.names import Names, names_in
from lecture_lib.jupyter.verdicts import verdicts

MARK = "> **Your version is below.**"
CHANGED = "The course has changed the cell above since you edited it."
PART = "It was part of a cell, or a copy of one, that the course has since changed or removed."
REMOVED = "The course has removed this cell since you edited it."
OVERRIDES = "It sets `{}`, which would now override the course's corrected or new code."
LOST = "It uses `{}`, which the course has since renamed or removed."
NEW_FORM = "The course has changed the cell above, but the exercise is the same."
RECHECK = "The exercise has changed since you worked on it. Run the cell to check it again."
REWRITTEN = "The exercise has changed since you worked on it. Please answer in the cell above."
GONE = "The exercise that it belongs to is no longer in this chapter."
NOT_RUN = "It is kept as text, and does not run."


class Merge:
    def __init__(
        self, base: list[Fingerprint], mine: list[Json], new: list[Json], chapter: str
    ) -> None:
        self.my_cells, self.new_cells = mine, new
        self.mine, self.new = outline(mine, displays=False), outline(new)
        self.origin = match(self.mine, base, chapter)
        self.renamed = _renamed_exercises(base, self.new)
        self.base = [replace(c, exercise=self.renamed.get(c.exercise, c.exercise)) for c in base]
        self.successor = match(self.base, self.new, chapter)
        self.asked_before, self.asked_now = questions(self.base), questions(self.new)
        self.variables = {
            old.variable: self.asked_now[exercise].variable
            for exercise, old in self.asked_before.items()
            if exercise in self.asked_now
        }
        order = [self.origin[i] for i in sorted(self.origin)]
        self.moved = set(order) - {order[i] for i, _ in in_order(order, sorted(order))}
        unchanged = {j for b, j in self.successor.items() if self._is_unchanged(b)}
        self.fresh = set(range(len(self.new))) - unchanged
        self.marked = 0

    @property
    def work(self) -> list[int]:
        """The student's cells: those added or edited. To run a cell is not to edit it."""
        return [
            i
            for i, cell in enumerate(self.mine)
            if (cell.text != self.base[self.origin[i]].text if i in self.origin else cell.lines)
        ]

    @property
    def is_edited(self) -> bool:
        slides = any(
            self.mine[i].slide not in ("", self.base[b].slide) for i, b in self.origin.items()
        )
        return bool(self.work or self.moved or slides or len(self.origin) < len(self.base))

    @property
    def has_news(self) -> bool:
        """Whether the new edition reads differently from the base."""
        reworded = [c.text for c in self.base] != [c.text for c in self.new]
        return reworded or any(self._exercise_changed(exercise) for exercise in self.asked_before)

    def cells(self) -> list[Json]:
        needed = self._needed()
        # A slot for each new cell. What the student deleted stays deleted, if nothing needs it.
        slots: dict[int, list[Json]] = {j: [] for j in range(-1, len(self.new))}
        slots |= {j: [self.new_cells[j]] for j in needed}
        successors = [self.successor[b] for b in sorted(self.successor)]
        same_order = successors == sorted(successors)
        arrived = {(self.new[j].id, self.new[j].text): j for j in self.fresh - set(successors)}
        here, work = -1, set(self.work)
        for i, cell in enumerate(self.mine):
            j = self.successor.get(self.origin.get(i, -1))
            if j is None:
                if (cell.id, cell.text) in arrived:  # as in a copy that the lecturer handed out
                    here = arrived[cell.id, cell.text]
                elif i in work:
                    slots[here] += self._carry(i, None, here)
                continue
            carried = self._carry(i, j, j) if i in work else [self._refresh(i, j)]
            slots[j] = []
            may_move = same_order and (cell.kind != "code" or j not in needed)
            if self.origin[i] in self.moved and may_move:
                slots[here] += map(_may_fail, carried)
            else:
                here, slots[j] = j, carried
        return _tidy([cell for slot in slots.values() for cell in slot])

    def _refresh(self, i: int, j: int) -> Json:
        """The new cell, with the student's outputs and slide type where the course kept its own."""
        mine, new, base = self.my_cells[i], self.new_cells[j], self.base[self.origin[i]]
        is_same = base.text == self.new[j].text
        cell = new | {"metadata": (mine["metadata"] if is_same else {}) | new["metadata"]}
        if slide_type(mine) not in ("", base.slide):
            cell["metadata"]["slideshow"] = mine["metadata"]["slideshow"]
        if not is_same or base.kind != "code":
            return cell
        answered = base.role == "answer" and any(v.is_attempt for v in verdicts(mine))
        if answered:
            current = not self._exercise_changed(base.exercise)
        else:
            current = self.new[j].display in ("", base.display)
        if current and display_digest(mine):
            cell |= {key: mine.get(key) for key in ("outputs", "execution_count")}
        return cell

    def _carry(self, i: int, j: int | None, place: int) -> list[Json]:
        """A cell of the student's, after the course's version `j` of it if that has changed."""
        mine, cell = self.mine[i], self.my_cells[i]
        if j is not None and mine.text == self.new[j].text:
            return [self.new_cells[j]]
        b = self.origin.get(i)
        both_changed = b is not None and not self._is_unchanged(b)
        course = [self.new_cells[j]] if j is not None and both_changed else []
        if j is not None and not both_changed:
            cell = cell | {"id": self.new[j].id}
        elif mine.id in {new.id for new in self.new}:
            cell = cell | {"id": ""}
        own = self.base[b] if b is not None and self.base[b].role else mine
        exercise = self.renamed.get(own.exercise, own.exercise)
        if mine.kind == "code":
            exercise = exercise or self._gone_exercise_in(source(cell))
        if exercise not in self.asked_before:
            if both_changed:
                return course + self._set_aside(i, CHANGED if course else REMOVED)
            if b is None and self._is_part_of_a_changed_cell(i):
                return self._set_aside(i, PART)
            if names := self._overridden(i, j, place):
                course = [] if j is None else [self.new_cells[j]]
                return course + self._set_aside(i, OVERRIDES.format(", ".join(sorted(names))))
            return [*self._warning(i, place), self._live(cell)]
        if exercise not in self.asked_now:
            return course + self._set_aside(i, GONE, exercise)
        if not self._exercise_changed(exercise):
            note = [self._note(NEW_FORM)] if course else self._warning(i, place)
            return [*course, *note, self._live(cell)]
        if course and own.role == "answer":
            return course + self._set_aside(i, REWRITTEN, exercise)
        unchecked: Json = {"outputs": [], "execution_count": None} if mine.kind == "code" else {}
        return [*course, self._note(RECHECK), self._live(cell | unchecked)]

    def _live(self, cell: Json) -> Json:
        """A cell that still runs, and follows its exercise to a new number."""
        if cell["cell_type"] != "code":
            return cell
        code = re.sub(r"\w+", lambda word: self.variables.get(word[0], word[0]), source(cell))
        return _may_fail(cell | {"source": code.splitlines(keepends=True)})

    def _set_aside(self, i: int, reason: str, exercise: str = "") -> list[Json]:
        """Old code must not run: it may import what is gone, or undo the correction."""
        cell = self.my_cells[i]
        metadata = cell["metadata"] | _kept_metadata(exercise)
        kept = {key: value for key, value in cell.items() if key in ("source", "attachments")}
        kept |= {"cell_type": cell["cell_type"], "metadata": metadata}
        if cell["cell_type"] == "code":
            kept["cell_type"], reason = "raw", f"{reason} {NOT_RUN}"
        if self.mine[i].role == "answer" and (question := self._question_above(i)):
            reason += (
                f"\n\n<details><summary>The question was</summary>\n\n{question}\n\n</details>"
            )
        return [self._note(reason), kept]

    def _note(self, reason: str) -> Json:
        self.marked += 1
        return {
            "cell_type": "markdown",
            "metadata": _kept_metadata(),
            "source": f"{MARK} {reason}".splitlines(keepends=True),
        }

    def _question_above(self, i: int) -> str:
        role = ("question", self.mine[i].exercise)
        above = [k for k in range(i) if (self.mine[k].role, self.mine[k].exercise) == role]
        return statement(self.my_cells[above[-1]])

    def _is_unchanged(self, b: int) -> bool:
        return b in self.successor and self.base[b].text == self.new[self.successor[b]].text

    def _exercise_changed(self, exercise: str) -> bool:
        old, new = self.asked_before[exercise], self.asked_now.get(exercise)
        if new and old.statement and new.statement:
            return old.statement != new.statement
        return not new or old.lines != new.lines

    def _gone_exercise_in(self, code: str) -> str:
        """Its variable may now stand for another exercise."""
        words = set(re.findall(r"\w+", code)) - self.variables.keys()
        return next((e for e, cell in self.asked_before.items() if cell.variable in words), "")

    def _is_part_of_a_changed_cell(self, i: int) -> bool:
        """As splitting or duplicating a cell leaves one, next to the original."""
        above = [self.origin[k] for k in sorted(self.origin) if k < i][-1:]
        below = [self.origin[k] for k in sorted(self.origin) if k > i][:1]
        cell = self.mine[i]
        return any(
            not self._is_unchanged(b)
            and (cell.text == base.text or (b in above + below and overlap(cell, base) >= 0.5))
            for b, base in enumerate(self.base)
        )

    @cached_property
    def _new_names(self) -> list[Names]:
        return [names_in(cell) for cell in self.new_cells]

    @cached_property
    def _my_names(self) -> list[Names]:
        return [names_in(cell) for cell in self.my_cells]

    def _warning(self, i: int, place: int) -> list[Json]:
        """A note, if the student's code took a variable from a cell that no longer sets it."""
        wanted = self._my_names[i].used - self._my_names[i].assigned - set(self.variables)
        lost: set[str] = set()
        for k in reversed(range(i)):
            found = wanted & self._my_names[k].assigned
            wanted -= found
            if k in self.origin and not self._is_unchanged(self.origin[k]):
                lost |= found
        for j in self.fresh & set(range(place + 1)):
            lost -= self._new_names[j].assigned | self._new_names[j].imported
        return [self._note(LOST.format(", ".join(sorted(lost))))] if lost else []

    def _overridden(self, i: int, original: int | None, place: int) -> frozenset[str]:
        """The names that the student alone sets in between fresh code and the code it feeds."""
        mine = self._my_names[i].assigned
        if original is not None:
            mine -= self._new_names[original].assigned
        corrected: set[str] = set()
        for j, names in enumerate(self._new_names):
            if self.new[j].role == "answer":  # these names are the student's to set
                mine -= names.assigned | names.used
            elif j <= place:
                corrected |= names.assigned if j in self.fresh else set()
            else:
                mine -= names.assigned
                if clash := mine & names.used & (mine if j in self.fresh else corrected):
                    return clash
        return frozenset()

    def _needed(self) -> set[int]:
        """The fresh cells, and the code above them that defines the names they use."""
        needed, used = set(self.fresh), set[str]()
        for j, names in reversed(list(enumerate(self._new_names))):
            if j in needed or used & (names.assigned | names.imported):
                needed.add(j)
                used |= names.used
        return needed


def _renamed_exercises(base: list[Fingerprint], new: list[Fingerprint]) -> dict[str, str]:
    """An exercise whose function has a new name is known by its question."""
    now = questions(new)
    asking = {cell.statement: name for name, cell in now.items() if cell.statement}
    return {
        name: asking[cell.statement]
        for name, cell in questions(base).items()
        if name not in now and cell.statement in asking
    }


def _kept_metadata(exercise: str = "") -> Json:
    return {KEY: {"exercise": exercise}, "slideshow": {"slide_type": "skip"}}


def _may_fail(cell: Json) -> Json:
    """Run All goes on past an error in a cell with this tag. It may use a name that has gone."""
    tags = cell["metadata"].get("tags", [])
    if cell["cell_type"] != "code" or "raises-exception" in tags:
        return cell
    return cell | {"metadata": cell["metadata"] | {"tags": [*tags, "raises-exception"]}}


def _tidy(cells: list[Json]) -> list[Json]:
    """Drop a mark that the same mark follows, and give each cell an id of its own."""
    by_id: dict[str, Json] = {}
    for cell, below in zip(cells, [*map(source, cells[1:]), ""]):
        if source(cell) == below and below.startswith(MARK):
            continue
        name = cell.get("id", "")
        while not name or name in by_id:
            name = digest(f"{name} {source(cell)}")
        by_id[name] = cell | {"id": name}
    return list(by_id.values())
