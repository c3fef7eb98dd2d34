"""Run a student's notebook, and read its answers. `check` and `grade` both rely on this alone."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from lecture_lib.homework import limits
from lecture_lib.homework.paper import Item
from lecture_lib.homework.runner import Reply, Session
from lecture_lib.homework.work import Cell, Work
from lecture_lib.practice.answers import readings
from lecture_lib.practice.feedback import quote

PASSES = 6  # over a notebook whose cells need what later cells define
# Python takes 0,75 for a pair, and [0,25, 0,5] for four numbers.
WITH_COMMA = re.compile(r"[-+−]?\d+(,\d+)+(\.\d+)? ?%?")
WITH_COMMAS = re.compile(r"\[-?\d+,\d+(, -?\d+,\d+)+\]")


@dataclass(eq=False)
class Statement:
    cell: Cell
    code: str
    sets: set[str]
    uses: set[str]
    imports: set[str]
    failure: Reply = field(default_factory=dict)  # empty if it ran


@dataclass
class Reading:
    """What a notebook gives, with nothing judged yet. Values are encoded."""

    values: dict[str, Any] = field(default_factory=dict)  # a part's variable → what counts
    rivals: dict[str, list[Any]] = field(default_factory=dict)  # → other values that it was given
    strays: dict[str, list[Any]] = field(default_factory=dict)  # → what else may be meant for it
    calls: dict[str, list[Reply]] = field(default_factory=dict)  # a function → tries that count
    drafts: dict[str, list[Reply]] = field(default_factory=dict)  # → tries of earlier versions
    statements: list[Statement] = field(default_factory=list)
    unread: dict[str, Reply] = field(default_factory=dict)  # a variable → why reading it failed

    def feeding(self, names: set[str]) -> list[Statement]:
        """The statements on which these variables can depend, whatever their order."""
        setters = defaultdict(list)
        for statement in self.statements:
            for name in statement.sets:
                setters[name].append(statement)
        found, waiting = set(), list(names)
        while waiting:
            for statement in setters.pop(waiting.pop(), []):
                found.add(statement)
                waiting += statement.uses
        return [statement for statement in self.statements if statement in found]

    def troubles(self, name: str) -> list[str]:
        """What went wrong on the way to this variable, in Markdown. Other failures cost nothing."""
        failed = [statement for statement in self.feeding({name}) if statement.failure]
        lines = [
            f"{quote(s.code.partition(chr(10))[0][:80])} {describe(s.failure)}." for s in failed
        ]
        if name in self.unread:
            lines.append(f"Reading `{name}` {describe(self.unread[name])}.")
        return lines[:3]


def describe(failure: Reply) -> str:
    if "stopped" in failure:
        return f"was stopped: {quote('it ' + str(failure['stopped']))}"
    return f"raised {quote(str(failure.get('error')))}"


def read(items: list[Item], work: Work, cases: dict[str, list[Any]], session: Session) -> Reading:
    """Run the given cells as released and the student's own as saved.

    `cases` has the inputs on which to call each function.
    """
    return _Reader(items, work, cases, session).read()


class _Reader:
    def __init__(
        self, items: list[Item], work: Work, cases: dict[str, list[Any]], session: Session
    ) -> None:
        self.items, self.work, self.cases, self.session = items, work, cases, session
        self.asked_in = {variable: item for item in items for variable in item.variables}
        self.reading = Reading()
        self.cells: list[tuple[Cell, list[Statement]]] = []

    def read(self) -> Reading:
        if any(cell.is_code for cell in self.work.cells):
            self._split()
            self._run_in_order()
            self._run_as_the_student_did()
        self._gather_strays()
        return self.reading

    def _split(self) -> None:
        given = {item.name: item.text for item in self.items if item.kind == "given"}
        cells = [
            Cell(True, given[slot.id], position=i)
            for i, slot in enumerate(self.work.slots)
            if slot.id in given
        ]
        start = max([cell.position for cell in cells[:1]], default=0)
        cells += [cell for cell in self.work.cells if cell.is_code]
        for cell in sorted(cells, key=lambda cell: max(cell.position, start)):
            reply = self.session.ask({"split": cell.source})
            words = set(re.findall(r"\w+", cell.source))
            statements = [Statement(cell, cell.source, words, words, set())]
            if "statements" in reply:
                statements = [
                    Statement(cell, s["code"], set(s["sets"]), set(s["uses"]), set(s["imports"]))
                    for s in reply["statements"]
                ]
            self.cells.append((cell, statements))
            self.reading.statements += statements
        self.named = set().union(*(s.sets for s in self.reading.statements))
        modules = set().union(*(s.imports for s in self.reading.statements))
        for statement in self.reading.statements:  # `np.save(…)` changes nothing in np
            statement.sets = statement.sets - ((modules & statement.uses) - statement.imports)

    def _run_in_order(self) -> None:
        """From top to bottom; then again, any cell that needed a name from further down."""
        waiting = self.cells
        last = {name: s.cell for s in self.reading.statements for name in s.sets}
        for attempt in range(PASSES):
            # Later cells have reused names by now, so an answer that met no trouble is left alone.
            troubled = {variable for variable in self.asked_in if self.reading.troubles(variable)}
            for cell, statements in waiting:
                self._run(statements)
                for variable in self._touched(cell, statements):
                    if attempt == 0 or (variable in troubled and last.get(variable) is cell):
                        self._take(variable, statements)
                    elif self.asked_in[variable].parts:
                        self.reading.strays.setdefault(variable, []).append(self._value(variable))
            before, waiting = waiting, self._lacking_a_name()
            if attempt and waiting == before:
                break
        for variable, item in self.asked_in.items():
            if item.kind == "function":  # a later cell may be what completes it
                self.reading.calls.setdefault(variable, []).append(self._call(item))
            elif self.reading.values.get(variable) is None:
                self.reading.values[variable] = self._value(variable)

    def _touched(self, cell: Cell, statements: list[Statement]) -> list[str]:
        """An answer is taken where the student has finished with it.

        Later work may reuse a name or an array that it needs.
        """
        sets = set().union(*(statement.sets for statement in statements))
        uses = set().union(*(statement.uses for statement in statements))
        return [
            variable
            for variable, item in self.asked_in.items()
            if variable in sets or (item.parts and (variable in uses or cell.question == item.name))
        ]

    def _lacking_a_name(self) -> list[tuple[Cell, list[Statement]]]:
        """The cells that failed for want of a name which has been set since."""
        errors = {
            f"NameError: name '{name}' is not defined"
            for statement in self.reading.statements
            if not statement.failure
            for name in statement.sets
        }
        return [
            (cell, statements)
            for cell, statements in self.cells
            if any(str(statement.failure.get("error")) in errors for statement in statements)
        ]

    def _take(self, variable: str, statements: list[Statement]) -> None:
        reading, item = self.reading, self.asked_in[variable]
        if item.kind == "function":
            reading.drafts.setdefault(variable, []).extend(reading.calls.get(variable, []))
            is_last = statements is self.cells[-1][1]  # then it is about to be called anyway
            reading.calls[variable] = [] if is_last else [self._call(item)]
            return
        before, reading.values[variable] = reading.values.get(variable), self._value(variable)
        setters = [s for s in statements if variable in s.sets]
        starts_afresh = bool(setters) and variable not in setters[0].uses
        if before is not None and before != reading.values[variable]:
            others = reading.rivals if starts_afresh else reading.strays
            others.setdefault(variable, []).append(before)

    def _run_as_the_student_did(self) -> None:
        """If they last ran the cells in another order, they may have seen other values."""
        ran = [(cell.count, statements) for cell, statements in self.cells if cell.count]
        in_turn = sorted(ran, key=lambda pair: pair[0])
        if in_turn == ran:
            return
        seen = {}
        for _, statements in in_turn:
            for statement in statements:
                if not statement.failure:
                    self.session.ask({"code": statement.code})
                    for variable in statement.sets & self.reading.values.keys():
                        seen[variable] = self._value(variable)
            for variable in self._touched(statements[0].cell, statements) if statements else ():
                if variable in seen:
                    seen[variable] = self._value(variable)
        for variable, value in seen.items():
            if value is not None and ascii(value) != ascii(self.reading.values[variable]):
                self.reading.rivals.setdefault(variable, []).append(value)

    def _run(self, statements: list[Statement]) -> None:
        for statement in statements:
            if "stopped" in statement.failure:
                continue
            typed = re.fullmatch(r"(\w+) *= *([^#=\n]*[^#=\s]) *(#.*)?", statement.code)
            if typed and not (typed[1] in self.asked_in and self.asked_in[typed[1]].parts):
                typed = None
            if typed and self._has_decimal_commas(typed[1], typed[2]):
                self._quote(statement, typed[1], typed[2])
            statement.failure = self.session.ask({"code": statement.code})
            if typed and self._is_unquoted(statement, typed[1], typed[2]):
                self._quote(statement, typed[1], typed[2])
                statement.failure = self.session.ask({"code": statement.code})

    def _form(self, variable: str) -> str:
        return self.asked_in[variable].parts[variable]["form"]

    def _has_decimal_commas(self, variable: str, text: str) -> bool:
        if self._form(variable) in ("list of number", "list of proportion"):
            return bool(WITH_COMMAS.fullmatch(text))
        return " of " not in self._form(variable) and bool(WITH_COMMA.fullmatch(text))

    def _is_unquoted(self, statement: Statement, variable: str, text: str) -> bool:
        """Whether what Python refused is an answer as one would write it on paper: 75%, or R3."""
        error, item = str(statement.failure.get("error")), self.asked_in[variable]
        words = set(re.findall(r"\b[^\W\d]\w*", text))
        is_in_question = all(word.casefold() in item.text.casefold() for word in words)
        return (
            error.startswith(("SyntaxError", "NameError"))
            and is_in_question
            and not any(word in self.named and word not in statement.sets for word in words)
            and bool(readings(text, self._form(variable)))
        )

    def _quote(self, statement: Statement, variable: str, text: str) -> None:
        """What is sure is set as it is read, since later answers may be worked out from it."""
        meanings = readings(text, self._form(variable))
        is_sure = len(meanings) == 1 and not re.search("nan|inf", repr(meanings))
        statement.code = f"{variable} = {meanings[0] if is_sure else text!r}"
        statement.uses = set()

    def _value(self, variable: str) -> Any:
        reply = self.session.ask({"name": variable})
        if "value" not in reply:
            self.reading.unread[variable] = reply
            return None
        is_short = len(json.dumps(reply["value"])) <= limits.VALUE_CHARACTERS
        return reply["value"] if is_short else "<far too long>"

    def _call(self, item: Item) -> Reply:
        earlier = self.reading.calls.get(item.name, [])
        if earlier and "stopped" in earlier[-1]:
            return earlier[-1]
        step = {"name": item.name, "cases": self.cases[item.name], "barred": item.barred}
        return self.session.ask(step)

    def _gather_strays(self) -> None:
        """What the saved notebook shows as an answer; for a blank, what is near it or names it."""
        reading = self.reading
        answered = {v for v, value in reading.values.items() if value is not None}
        answered |= reading.calls.keys()
        in_use = set(reading.feeding(answered))
        prose = [line for cell in self.work.cells for line in cell.prose.split("\n")]
        for item in self.items:
            cells = self.work.under(item.name)
            shown = [self.work.kept[item.name]] if item.name in self.work.kept else []
            printed = "\n".join(o.get("text/plain", "") for c in cells + shown for o in c.outputs)
            left: list[Any] = []
            if item.parts.keys() - answered:
                loose = [s for s in reading.statements if s.cell.question == item.name]
                loose = [s for s in loose if s not in in_use or s.sets & _short_names(item)]
                names = sorted(set().union(*(s.sets - s.imports for s in loose)))[:50]
                texts = [cell.prose for cell in cells] + [s.code for s in loose if not s.sets]
                left = [self._value(name) for name in names] + _values_in("\n".join(texts))
            for variable in item.parts:
                saved = re.findall(rf"(?m)^{variable} = (.{{1,200}})$", printed)[:20]
                reading.strays.setdefault(variable, []).extend(saved)
                if variable not in answered:
                    named = "\n".join(line for line in prose if variable in line)
                    found = left + _values_in(named)
                    reading.strays[variable] += [value for value in found if value is not None]


def _short_names(item: Item) -> set[str]:
    """`recall`, for `spam_recall`: the question's own word for a part."""
    return {variable.removeprefix(f"{item.name}_") for variable in item.parts}


def _values_in(text: str) -> list[str]:
    """Each number, each list, and the end of each line."""
    pattern = r"[-−]?\d+(?:[.,]\d+)?(?: ?/ ?\d+)?%?|\[[^][]*\]"
    ends = [
        re.split(r"[=:#]| is ", line)[-1].strip(" .*`$\"'") for line in text[:20_000].split("\n")
    ]
    return [value for value in [*re.findall(pattern, text[:20_000]), *ends] if value][:200]
