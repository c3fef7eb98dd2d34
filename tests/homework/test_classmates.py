"""A classmate's answers earn nothing, and an honest slip is not taken for them."""

import pytest

from lecture_lib.homework.classmates import Classmates
from lecture_lib.homework.folder import Folder
from lecture_lib.homework.marking import mark_parts
from lecture_lib.homework.paper import Item, Paper
from lecture_lib.homework.values import encode
from lecture_lib.homework.work import Cell, Work

ANSWERS = {"me": (1, 2, 3, 4), "ada": (1, 5, 3, 6), "bob": (1, 7, 3, 8)}
ANSWERS |= {"cy": (2, 2, 4, 4), "di": (2, 2, 9, 9)}


def paper(student):
    parts = [
        (name, {"answer": answer, "mistakes": encode({}), "tolerance": 0})
        for name, answer in zip("abcd", ANSWERS[student])
    ]
    items = [
        Item("personal", name, f"{name} for {student}", 2, parts=dict(pair))
        for name, pair in [("p", parts[:2]), ("q", parts[2:])]
    ]
    return Paper("hw", student, items)


@pytest.mark.parametrize(
    "given, pasted, points",
    [
        ((1, 5, 3, 6), "", [0, 0]),
        ((1, 5, 3, 4), "p for ada", [0, 2]),
        ((1, 5, 3, 4), "", [1, 2]),
        ((1, 5, 3, 8), "", [1, 1]),
        ((1, 2, 3, 4), "p for ada", [2, 2]),
        ((2, 2, 4, 4), "", [1, 1]),  # these answers to p fit two classmates, so they prove little
    ],
)
def test_copies(tmp_path, given, pasted, points):
    folder = Folder(tmp_path, "hw", "", {student: {} for student in ANSWERS})
    for student in ANSWERS:
        folder.save_paper(paper(student))
    values, work = dict(zip("abcd", given)), Work([], [Cell(False, pasted)])
    marks = {item.name: mark_parts(item, values) for item in paper("me").items}
    Classmates(folder).cancel_copies(paper("me"), work, values, marks)
    assert [mark.points for mark in marks.values()] == points
