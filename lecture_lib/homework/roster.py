"""The class: each student's id, kept as the text that it is, and what else they are known by."""

import re
import unicodedata
from collections import Counter, defaultdict

from lecture_lib.errors import InputError
from lecture_lib.homework.sheets import Details, Sheet

Roster = dict[str, Details]  # by id

SAFE_ID = r"\w([\w .@+'-]{0,98}\w)?"  # an id names a folder, on any system
HANDLES = ("login", "number", "email")  # these last from one assignment to the next


def id_keys(sheet: Sheet) -> list[str]:
    """The details that serve as an id, best first: those that a student knows, and that last."""
    if "id" in sheet.columns:
        return ["id"]
    keys = ["login", "number", "canvas_id"] if "Canvas" in sheet.kind else ["email", *HANDLES[:2]]
    if found := [key for key in keys if key in sheet.columns]:
        return found
    if sheet.kind == "Moodle worksheet":
        raise InputError(
            f"{sheet.path} has no column of email addresses, as under blind marking, and its "
            "participant numbers change with each assignment. Give the course's gradebook export "
            "instead (Grades > Export > Plain text file), or name a column with --id-column."
        )
    raise InputError(
        f"{sheet.path} needs one column headed `id`, or one of email addresses; or name the "
        f"students' ids with --id-column. {sheet.listing}"
    )


def roster_of(sheet: Sheet) -> Roster:
    roster, keys = {}, id_keys(sheet)
    lines: dict[str, int] = {}
    for line in sheet.lines:
        where, details = f"Line {line.number} of {sheet.path}", sheet.details(line)
        student = next((details[key] for key in keys if key in details), "")
        if not student:
            raise InputError(f"{where} has no {keys[0]}.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+\.0", student, re.IGNORECASE):
            raise InputError(f"{where} has the id {student}: a spreadsheet took it for a number.")
        if not re.fullmatch(SAFE_ID, student):
            raise InputError(
                f"{where} has the id {student!r}, which cannot name a folder. Use letters and "
                "digits, with any of . @ + ' - between them, or choose another --id-column."
            )
        if student.casefold() in lines:
            raise InputError(
                f"{where} repeats the id {student} of line {lines[student.casefold()]}."
            )
        lines[student.casefold()] = line.number
        roster[student] = {key: value for key, value in details.items() if key != "id"}
    if not roster:
        raise InputError(f"{sheet.path} lists no student.")
    return roster


def words_of(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


class Directory:
    """Finds a student of the roster again, in another list or by what they typed."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.ids = {student.casefold(): student for student in roster}
        self.by_handle: dict[str, set[str]] = defaultdict(set)
        self.by_name: dict[str, set[str]] = defaultdict(set)
        for student, details in roster.items():
            for handle in self.handles(student):
                self.by_handle[unpadded(handle)].add(student)
            self.by_name[_name(details)].add(student)
        self.by_canvas = {d["canvas_id"]: s for s, d in roster.items() if "canvas_id" in d}

    def handles(self, student: str) -> set[str]:
        return _handles(self.roster[student] | {"id": student})

    def called(self, handle: str) -> str:
        """The one student with this id, login, number or email address, if there is one."""
        handle = handle.strip().casefold()
        return self.ids.get(handle) or _only(self.by_handle.get(unpadded(handle), set()))

    def is_one_slip(self, typed: str, student: str) -> bool:
        """Whether one letter was added, left out, changed or moved."""
        return any(_drops(typed.casefold()) & _drops(own) for own in self.handles(student))

    def link(self, people: list[Details]) -> list[str]:
        """Who each person of another list is. Where that is in doubt, nobody."""
        sure = [self._by_handles(person) for person in people]
        names = Counter(map(_name, people))
        found = [
            student or (self._by_name(person, sure) if names[_name(person)] == 1 else "")
            for student, person in zip(sure, people)
        ]
        counts = Counter(found)
        return [student if counts[student] == 1 else "" for student in found]

    def _by_handles(self, person: Details) -> str:
        if student := self.by_canvas.get(person.get("canvas_id", "")):
            return student
        if student := self.ids.get(person.get("id", "").casefold()):
            return student
        handles = _handles(person)
        if not self.by_canvas:  # a list that was made by hand may have Canvas's numbers as its ids
            handles.add(person.get("canvas_id", ""))
        fits = set().union(*(self.by_handle.get(unpadded(handle), set()) for handle in handles))
        return _only({student for student in fits if self._may_be(person, self.roster[student])})

    @staticmethod
    def _may_be(person: Details, known: Details) -> bool:
        """One list's number may be another's id by chance, which the names give away."""
        if "canvas_id" in person and "canvas_id" in known:
            return False  # or it would have been found by that
        theirs, ours = set(_name(person).split()), set(_name(known).split())
        is_same = any(person[key] == known.get(key) for key in HANDLES if key in person)
        return is_same or not (theirs and ours) or bool(theirs & ours)

    def _by_name(self, person: Details, taken: list[str]) -> str:
        """Another address or number is a namesake's, unless the participant is the same."""
        student = _only(self.by_name.get(_name(person), set())) if _name(person) else ""
        if not student or student in taken:
            return ""
        known = self.roster[student]
        same = {key: person[key] == known[key] for key in person.keys() & known.keys()}
        is_other = not all(same.get(key, True) for key in (*HANDLES, "canvas_id"))
        return student if same.get("moodle_id") or not is_other else ""


def _handles(details: Details) -> set[str]:
    return {details[key].casefold() for key in ("id", *HANDLES) if key in details}


def unpadded(handle: str) -> str:
    """What a spreadsheet makes of 007."""
    return re.sub(r"^0+(?=\d+$)", "", handle)


def _name(details: Details) -> str:
    return " ".join(sorted(words_of(details.get("name", ""))))


def _drops(word: str) -> set[str]:
    return {word[:i] + word[i + 1 :] for i in range(len(word) + 1)}


def _only(students: set[str]) -> str:
    return next(iter(students)) if len(students) == 1 else ""
