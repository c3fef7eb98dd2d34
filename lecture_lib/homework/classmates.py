"""Answers to a classmate's numbers earn nothing, even where a part happens to fit one's own."""

from dataclasses import dataclass
from typing import Any

from lecture_lib.homework.folder import Folder
from lecture_lib.homework.marking import MALFORMED
from lecture_lib.homework.paper import Mark, Paper
from lecture_lib.homework.values import decode
from lecture_lib.homework.work import Work, digest
from lecture_lib.practice.part import Part

CAUSE = "These are the answers to another student's numbers."


@dataclass
class Numbers:
    """One student's version of a personal question."""

    statement: str  # its digest
    answers: dict[str, tuple[Any, float]]  # a variable → (answer, tolerance)

    def answered_by(self, values: dict[str, Any]) -> bool:
        try:
            return all(
                Part(answer, {}, tolerance).judge(decode(values.get(variable)))
                for variable, (answer, tolerance) in self.answers.items()
            )
        except MALFORMED:
            return False


class Classmates:
    def __init__(self, folder: Folder) -> None:
        self.numbers = {student: _numbers(folder.paper(student)) for student in folder.roster}

    def cancel_copies(
        self, paper: Paper, work: Work, values: dict[str, Any], marks: dict[str, Mark]
    ) -> None:
        """Among 300 students, an honest slip will now and then be somebody's right answer.

        So it takes two such questions from one classmate, or that classmate's own statement.
        """
        wrong = [
            item.name
            for item in paper.questions
            if item.parts
            and marks[item.name].points != item.points
            and all(values.get(variable) is not None for variable in item.parts)
        ]
        foreign = {digest(cell.source) for cell in work.cells if not cell.is_code}
        for student, numbers in self.numbers.items() if wrong else ():
            copied = [name for name in wrong if numbers[name].answered_by(values)]
            if student != paper.student and (
                len(copied) > 1 or any(numbers[name].statement in foreign for name in copied)
            ):
                for name in copied:
                    marks[name] = Mark(0, [f"✗ {CAUSE}"], [CAUSE], f"has the answers of {student}")


def _numbers(paper: Paper) -> dict[str, Numbers]:
    return {
        item.name: Numbers(
            digest(item.text),
            {
                name: (decode(part["answer"]), part["tolerance"])
                for name, part in item.parts.items()
            },
        )
        for item in paper.questions
        if item.parts
    }
