"""A class of 200 hands in homework 1 through Moodle, with everyday habits mixed at random.

Each student's true mark is known from what they were made to get right, and not from the grader.
"""

import copy
import random
import re
from dataclasses import dataclass, field

import numpy as np
import pytest

from lecture_lib.homework.folder import Folder
from tests.homework.course import Notebook, grade, pack, release
from tests.support import ROOT

pytest.importorskip("nbgrader")
SIZE = 200
FIRST = "Ada Bob Chloé Dev Émile Fay Gil Hana Ivo Jun Kai Léa Min Noor Omar Pia Raj Sam Tao Uma"
LAST = "King Ng O'Neil Patel Roy Smith Tan Müller Wu Zając"
FAILING = [
    "name = input('Your name? ')",
    "%matplotlib widget",
    "import seaborn as sns",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "np.savetxt('/home/me/Desktop/working.txt', [1])",
    "!pip install lecture-lib",
    "My working is below (I think it's right)",
]


@dataclass
class Student:
    id: str
    name: str
    rng: random.Random
    points: dict = field(default_factory=dict)  # what they have earned, by question
    habits: set = field(default_factory=set)

    def has(self, habit, chance):
        if self.rng.random() < chance:
            self.habits.add(habit)
            return True
        return False


def typed(value, form, style):
    """One value, as this student writes it."""
    if isinstance(value, list):
        if style == "column":
            return f"np.array({value}).reshape(-1, 1)"
        return repr([float(f"{v:.4g}") if isinstance(v, float) else v for v in value])
    if isinstance(value, int):
        return f"{value:,}" if style == "commas" else repr(value)
    if form == "proportion" and style in ("percent", "bare percent") and value > 0.02:
        return f"{100 * value:.2f}" + "%" * (style == "percent")
    text = f"{value:.3f}" if style == "short" else f"{value:.4g}"
    return {"commas": text.replace(".", ","), "quoted": f'"{text}"'}.get(style, text)


def answer_parts(student, item, key, notebook):
    styles = ["plain", "commas", "percent", "bare percent", "quoted", "column", "short"]
    style = student.rng.choices(styles, [50, 10, 8, 8, 6, 8, 10])[0]
    lines, earned = [], 0
    for variable, value in key.typed(f"{item.name}-answer").items():
        part = item.parts[variable]
        if student.has("leaves a blank", 0.03):
            lines.append(f"{variable} = ...")
            continue
        if student.has("is wrong", 0.15):
            value = (np.array(value) * 3 + 1000).tolist()
        else:
            earned += part["weight"]
        lines.append(f"{variable} = {typed(value, part['form'], style)}")
    weights = sum(part["weight"] for part in item.parts.values())
    student.points[item.name] = round(item.points * earned / weights, 2)
    cell, code = f"{item.name}-answer", "\n".join(lines)
    if student.has("answers above the stub", 0.04):
        notebook.add(code, after=f"{item.name}-question")
        code = "\n".join(f"{variable} = ...  # see above" for variable in item.parts)
    elif style == "plain" and student.has("works below the answer", 0.08):
        notebook.add(code.replace(f"{item.name}_", f"my_{item.name}_"), after=item.name)
        code = "\n".join(f"{variable} = my_{variable}" for variable in item.parts)
        code = "\n".join(a for a, b in zip(code.split("\n"), lines) if "..." not in b)
    elif student.has("misspells a name", 0.006):
        code = code.replace(f"{item.name}_", f"{item.name}", 1)
    notebook.set(cell, code)


def answer_function(student, item, key, notebook):
    cell = f"{item.name}-answer"
    code, student.points[item.name] = key[cell]["source"], item.points
    if student.has("skips a function", 0.05):
        code, student.points[item.name] = notebook[cell]["source"], 0
    elif student.has("writes a wrong function", 0.15):
        code, student.points[item.name] = re.sub("return (.*)", r"return 1 + 2 * \1", code), 0
    elif student.has("rounds its result", 0.15):
        code = re.sub("return (.*)", r"return np.round(\1, 4)", code)
    elif student.has("needs a package of their own", 0.008):
        code = "import numba\n@numba.jit\n" + code
    notebook.set(cell, code)


def do_homework(student, out):
    key, notebook = Notebook(out, student.id), Notebook(out, student.id, "students")
    for item in Folder.open(out).paper(student.id).questions:
        if item.kind == "written":
            words = "I would use the lower threshold, because a miss costs more. " * 5
            if student.has("writes above the heading", 0.05):
                notebook.add(words, after="tumours", kind="markdown")
            else:
                notebook.set(item.name, words)
            continue
        (answer_parts if item.parts else answer_function)(student, item, key, notebook)
        if student.has("has a failing line", 0.06):
            notebook.prepend(f"{item.name}-answer", student.rng.choice(FAILING))
        if student.has("doubles a cell", 0.02):
            cell = notebook[f"{item.name}-answer"]
            notebook.cells.insert(notebook.cells.index(cell), copy.deepcopy(cell))
        if item.name != "tumours" and student.has("deletes a cell", 0.03):
            notebook.delete(item.name)
    if student.has("loses the metadata", 0.08):
        notebook.forget_metadata()
    return notebook


def hand_in(student, number, out, first, second):
    notebook, blank = do_homework(student, out), Notebook(out, student.id, "students")
    name = student.name
    if student.has("has a middle name on the site", 0.02):
        name = name.replace(" ", " Maria ")
    folder = f"{name}_{number}_assignsubmission_file"
    if student.has("hands in nothing", 0.02):
        student.points = {}
        return
    first[f"{folder}/hw1 final.ipynb"] = notebook, 10
    draft = copy.deepcopy(blank).add(student.name, after="text-0", kind="markdown")
    if student.has("adds a file with only a name", 0.05):
        first[f"{folder}/hw1.ipynb"] = draft, 11
    elif student.has("adds a dated draft", 0.05):
        first[f"{folder}/hw1_2027_01_02.ipynb"] = draft.set("matrix-answer", "matrix_fp = 999"), 2
    elif student.has("hands in the handout later", 0.04):
        second[f"{folder}/hw1 final.ipynb"] = blank, 14
    elif student.has("hands in a draft first", 0.06):
        second[f"{folder}/hw1 final.ipynb"] = notebook, 14
        first[f"{folder}/hw1 final.ipynb"] = draft.set("matrix-answer", "matrix_fp = 999"), 10
    elif student.has("uploads it again, cut short", 0.01):
        second[f"{folder}/hw1 final.ipynb"] = notebook.text()[:2000], 14
    elif student.has("is downloaded again", 0.3):
        second[f"{folder}/hw1 final.ipynb"] = notebook, 14


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("class"), random.Random(0)
    names = [f"{first} {last}" for first in FIRST.split() for last in LAST.split()]
    students = [Student(str(i), names[i - 1], random.Random(i)) for i in range(1, SIZE + 1)]
    roster = ["id,name", *(f"{s.id},{s.name}" for s in students)]
    out = release(folder, roster, ROOT / "notebooks" / "homework" / "hw1.ipynb")
    first, second = {}, {}
    for student, number in zip(students, rng.sample(range(1, SIZE + 1), SIZE)):
        hand_in(student, number, out, first, second)  # Moodle's number is some other student's id
    grade(out, pack(folder / "first.zip", first))
    return students, grade(out, pack(folder / "second.zip", second))


def test_no_mark_is_wrong_unless_a_look_is_asked_for(graded):
    students, rows = graded
    unmatched = " ".join(note for note, row in rows.items() if row["status"] == "unmatched")
    for student in students:
        row = rows[student.id]
        given = {question: float(row[question] or 0) for question in student.points}
        if row["status"] == "missing":
            assert not student.points or student.name.replace(" ", " Maria ") in unmatched
        elif row["status"] == "not-yet-marked":
            assert student.points and given == student.points, (student.habits, row)
        else:  # a file that went to the wrong student would lose far more than a question
            assert row["status"] == "needs-a-look" and row["note"], row
            assert sum(given[q] != student.points[q] for q in given) <= 1, (student.habits, row)
        assert "answers of" not in row["note"] and "another student" not in row["note"]


def test_few_need_a_look(graded):
    students, rows = graded
    looks = [row for row in rows.values() if row["status"] not in ("not-yet-marked", "missing")]
    assert 0 < len(looks) <= 0.05 * SIZE
    assert len(set().union(*(student.habits for student in students))) >= 20
