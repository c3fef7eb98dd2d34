"""What becomes of each thing that a student does, when the chapter changes under it."""

import copy
import itertools
import random

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecture_lib.jupyter.cells import statement
from lecture_lib.practice.exercise import Choice
from tests.jupyter.folders import NAME, chapter, exercise, read, shown


def lose_ids(cells):
    for cell in cells:
        cell.pop("id", None)


def new_ids(cells):
    for n, cell in enumerate(cells):
        cell.id = f"other{n}"


def renumber(cells):
    for n, cell in enumerate(cells):
        cell.id = f"cell-{n:03}"


def keep_ids(cells):
    pass


@pytest.mark.parametrize("theirs", [keep_ids, renumber, new_ids])
@pytest.mark.parametrize("mine", [keep_ids, lose_ids, new_ids])
def test_work_follows_an_exercise_that_is_moved_and_renumbered(term, mine, theirs):
    term.answer("mean", 7)
    term.answer("median", 9, "✗ `total` is not <code>9</code>.")
    picture = {"a.png": {"image/png": "AAAA"}}
    with term.student() as cells:
        note = new_markdown_cell("![mine](attachment:a.png)", attachments=picture)
        cells.insert(cells.at("mean-question"), note)
        cells.insert(cells.at("median-heading"), new_code_cell("ex1.hint()"))
        mine(cells)
    with term.lecturer() as cells:
        cells[5:11] = [*exercise(1, "median"), *exercise(2, "mode"), *exercise(3, "mean")]
        theirs(cells)
    cells = term.update()
    assert cells.sources[7] == "ex1.check(total=9)" and cells.sources[10] == "ex2.check(total=...)"
    assert cells.sources[11:16] == [
        "### Exercise 3: mean",
        note.source,
        "ex3 = ll.practice.ch01.mean(seed=0)\nex3",
        "ex3.check(total=7)",
        "ex3.hint()",
    ]
    assert cells[14].outputs == shown("✓ `total` is right.") and cells[12].attachments == picture
    assert cells.marks == []


@pytest.mark.parametrize("ids", [keep_ids, lose_ids])
def test_where_both_changed_code_only_the_correction_runs(term, ids):
    with term.student() as cells:
        cells["setup"].source = mine = "import gone\nrate = 1\nsize = 3"
        ids(cells)
    with term.lecturer() as cells:
        cells["setup"].source = corrected = "import math\nrate = 5\nsize = 2"
    cells = term.update()
    assert cells.marks == [2] and (cells[1].source, cells[3].source) == (corrected, mine)
    assert mine not in cells.code


def test_an_edit_stays_where_the_course_has_not_changed(term):
    with term.student() as cells:
        cells["area"].source = "area = 4"
        cells["title"].metadata.slideshow = {"slide_type": "skip"}
        cells["setup"].outputs = shown("my own result")
    term.correct()
    cells = term.update()
    assert cells.sources[2:4] == ["A sum adds up.", "area = 4"] and cells.marks == []
    assert cells["title"].metadata.slideshow.slide_type == "skip"
    assert cells["setup"].outputs == shown("my own result")


@pytest.mark.parametrize("name", ["title", "prose", "mean-heading", "summary"])
def test_a_reworded_cell_with_a_new_id_is_known_by_its_neighbours(term, name):
    with term.student() as cells:
        cells[name].source += " Mine."
    with term.lecturer() as cells:
        cells[5:11] = cells[8:11] + cells[5:8]
        for cell in cells:
            cell.source += f" ({cell.id})" * (cell.cell_type == "markdown")
        new_ids(cells)
    cells = term.update()
    (mark,) = cells.marks
    assert cells[mark - 1].source.endswith(f"({name})") and "Mine." in cells[mark + 1].source


def test_the_same_correction_on_both_sides_is_no_conflict(term):
    with term.student() as cells:
        cells["prose"].source = "A sum adds up."
    term.correct()
    assert term.update().sources == read(term.edition / NAME).sources


@pytest.mark.parametrize(
    "pieces",
    [
        ("import math", "rate = 1\nsize = 2"),
        ("import math\nrate = 1\nsize = 2", "import math\nrate = 1\nsize = 2"),
        ("import math\nrate = 1\nsize = 2", "import math\nrate = 1\nsize = 20"),
    ],
    ids=["split", "duplicated", "duplicated and edited"],
)
@pytest.mark.parametrize("keeps_id", [0, 1])
def test_a_piece_of_old_code_does_not_undo_a_correction(term, pieces, keeps_id):
    with term.student() as cells:
        cells[1:2] = map(new_code_cell, pieces)
        cells[1 + keeps_id].id = "setup"
    with term.lecturer() as cells:
        cells["setup"].source = "import math\nrate = 5\nsize = 2"
    cells = term.update()
    assert not any("rate = 1" in code for code in cells.code)
    assert pieces[1] in cells.sources


@pytest.mark.parametrize(
    ("added", "runs"),
    [("rate = 9", False), ("size += 1", False), ("other = rate", True), ("import os", True)],
)
def test_an_added_cell_does_not_come_between_corrected_code_and_its_use(term, added, runs):
    with term.student() as cells:
        cells.insert(3, new_code_cell(added))
    with term.lecturer() as cells:
        cells["setup"].source = "import math\nrate = 5\nsize = 2"
    cells, names = term.update(), {}
    exec("\n".join(cells.code[:-4]), names)
    assert names["area"] == 10 and added in cells.sources and (added in cells.code) == runs


def test_nor_does_a_line_added_to_a_cell_of_the_courses(term):
    with term.lecturer() as cells:
        cells.insert(3, new_code_cell("width = 3", id="width"))
    term.update()
    with term.student() as cells:
        cells["width"].source += "\nrate = 9"
    with term.lecturer() as cells:
        cells["setup"].source = "rate = 5\nsize = 2"
    cells, names = term.update(), {}
    exec("\n".join(cells.code[:-4]), names)
    assert (names["area"], names["width"]) == (10, 3) and "width = 3\nrate = 9" in cells.sources


@pytest.mark.parametrize(("name", "marked"), [("surface", True), ("area", False)])
def test_code_that_uses_a_renamed_variable_is_marked(term, name, marked):
    with term.student() as cells:
        cells.insert(4, new_code_cell("print(area, rate)", id="mine"))
    with term.lecturer() as cells:
        cells["area"].source = f"{name} = size * rate"
    cells = term.update()
    assert cells.marks == [cells.at("mine") - 1] * marked and "print(area, rate)" in cells.code
    assert all("`area`" in cells[i].source for i in cells.marks)


def test_run_all_goes_past_an_added_cell_that_no_longer_works(term):
    with term.lecturer() as cells:
        del cells[5:]
    with term.student() as cells:
        cells.insert(2, new_code_cell("from lecture_lib.gone import helper"))
    term.update()
    notebook = NotebookClient(nbformat.read(term.path, 4)).execute()
    assert notebook.cells[2].outputs[0].ename == "ModuleNotFoundError"
    assert notebook.cells[-2].execution_count == 3


def test_a_deleted_cell_returns_only_if_it_changed_or_new_code_needs_it(term):
    with term.student() as cells:
        del cells[1:5]
    term.correct()
    assert [cell.id for cell in term.update()][:3] == ["title", "prose", "mean-heading"]
    with term.lecturer() as cells:
        cells.insert(4, new_code_cell("double = 2 * area"))
    names = {}
    exec("\n".join(term.update().code[:3]), names)
    assert names["double"] == 4 and "## Exercises" not in read(term.path).sources


def test_a_moved_cell_stays_moved_and_is_corrected_there(term):
    with term.student() as cells:
        cells.insert(1, cells.pop())
    term.correct()
    assert term.update().sources[1] == "## Summary"
    with term.lecturer() as cells:
        cells["summary"].source = "## In short"
    assert term.update().sources[1] == "## In short"


def test_a_changed_question_marks_the_answer_once_and_drops_its_verdict(term):
    term.answer()
    for question in ["What is the new mean?", "What is the newest mean?"]:
        with term.lecturer() as cells:
            cells["mean-question"].outputs = shown(question)
        cells = term.update()
        answer = cells["mean-answer"]
        assert (answer.source, answer.outputs) == ("ex1.check(total=7)", [])
        assert cells.marks == [cells.at("mean-answer") - 1]
        assert cells["mean-question"].outputs == shown(question)


def test_a_new_seed_changes_an_exercise_even_if_the_lecturer_has_not_run_it(term):
    term.answer()
    with term.lecturer() as cells:
        cells["mean-question"].source = cells["mean-question"].source.replace("=0", "=3")
    cells = term.update()
    assert cells.marks == [cells.at("mean-answer") - 1] and not cells["mean-answer"].outputs


def test_new_hints_or_a_new_name_do_not_change_an_exercise(term):
    term.answer()
    with term.lecturer() as cells:
        question = cells["mean-question"]
        question.source = question.source.replace("mean", "average")
        question.outputs = shown("What is the mean?\n\n<details>Better</details>")
    cells = term.update()
    assert cells.marks == [] and cells["mean-answer"].outputs == shown("✓ `total` is right.")
    assert "average" in cells["mean-question"].source


def test_how_to_type_an_answer_is_no_part_of_the_question():
    choice = Choice(question="Which?", options={"This": "", "That": ""}, answer="a", hints=["Look"])
    assert statement({"outputs": shown(choice._repr_markdown_())}).endswith("That")


def test_a_verdict_survives_in_a_check_cell_that_was_never_edited(term):
    with term.student() as cells:
        cells["mean-answer"].outputs = shown("✓ Right.")
        cells.insert(cells.at("mean-answer"), new_code_cell("def f(): return 1"))
    with term.lecturer() as cells:
        cells["mean-answer"].outputs = shown("○ Reworded.")
    assert term.update()["mean-answer"].outputs == shown("✓ Right.")


def test_an_answer_to_a_rewritten_exercise_is_kept_with_its_question(term):
    term.answer()
    with term.lecturer() as cells:
        cells[5:8] = exercise(1, "mean", "sum=..., count=...")
        cells["mean-question"].outputs = shown("Give the sum and the count.")
    cells = term.update()
    assert cells[7].source == "ex1.check(sum=..., count=...)" and cells.marks == [8]
    assert "What is the mean?" in cells[8].source
    assert (cells[9].cell_type, cells[9].source) == ("raw", "ex1.check(total=7)")


def test_an_answer_never_passes_to_the_exercise_that_took_its_place(term):
    term.answer()
    with term.student() as cells:
        cells.insert(8, new_code_cell("ex1.solution()"))
    with term.lecturer() as cells:
        ids = [cell.id for cell in cells[5:8]]
        cells[5:8] = exercise(1, "mode")
        for cell, name in zip(cells[5:8], ids):
            cell.id = name
    cells = term.update()
    assert cells.code == read(term.edition / NAME).code and len(cells.marks) == 2
    assert {"ex1.check(total=7)", "ex1.solution()"} <= set(cells.sources)


def test_a_students_own_seed_stays_with_its_question_and_answer(term):
    term.answer()
    with term.student() as cells:
        question = cells["mean-question"]
        question.source, question.outputs = question.source.replace("=0", "=5"), shown("Mine")
    term.correct()
    cells = term.update()
    assert "seed=5" in cells["mean-question"].source and cells.marks == []
    assert cells["mean-question"].outputs == shown("Mine") and cells["mean-answer"].outputs


def test_a_chapter_that_the_lecturer_edited_and_handed_out_gains_no_duplicates(term):
    with term.student() as cells:
        cells.insert(2, new_markdown_cell("From your lecturer"))
    (term.edition / NAME).write_bytes(term.path.read_bytes())
    term.answer()
    term.correct()
    assert term.update().sources.count("From your lecturer") == 1


def test_a_copy_with_no_record_loses_nothing_and_hides_no_correction(term):
    nbformat.write(chapter(), term.path)
    term.answer()
    with term.student() as cells:
        cells["area"].source = "area = 4"
    term.correct()
    cells = term.update("--from", term.edition)
    assert {"A sum adds up.", "area = 4"} <= set(cells.sources)
    assert cells["mean-answer"].outputs == shown("✓ `total` is right.")


def random_edits(cells, rng, words, is_student):
    """Each edit writes a word that appears nowhere else."""
    for _ in range(rng.randrange(1, 6)):
        i, word = rng.randrange(len(cells)), next(words)
        cell, action = (
            cells[i],
            rng.choice(["edit", "edit", "add", "delete", "move", "copy", "cut"]),
        )
        if action == "edit":
            blank = is_student and "..." in cell.source
            cell.source = cell.source.replace("...", word) if blank else f"{cell.source}\n{word}"
        elif action == "add":
            cells.insert(i, rng.choice([new_code_cell, new_markdown_cell])(word))
        elif action == "delete" and len(cells) > 3:
            del cells[i]
        elif action == "move":
            cells.insert(rng.randrange(len(cells)), cells.pop(i))
        elif is_student:
            twin = copy.deepcopy(cell)
            twin.id = word
            if action == "cut":
                cell.source, _, twin.source = cell.source.partition("\n")
            cells.insert(i + 1, twin)


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_over_four_editions_lose_nothing(term, seed):
    rng = random.Random(seed)
    mine, theirs = ((f"{side}{n}x" for n in itertools.count()) for side in ("mine", "theirs"))
    lecturers_ids = rng.choice([keep_ids, renumber])

    def words(cells, side):
        text = " ".join(cells.sources)
        return sorted(f"{side}{n}x" for n in range(20) for _ in range(text.count(f"{side}{n}x")))

    for _ in range(3):
        with term.student() as cells:
            random_edits(cells, rng, mine, is_student=True)
            rng.choice([keep_ids, keep_ids, lose_ids, new_ids])(cells)
            written = words(cells, "mine")
        with term.lecturer() as cells:
            before = words(cells, "theirs")
            random_edits(cells, rng, theirs, is_student=False)
            lecturers_ids(cells)
            cells.append(new_markdown_cell(next(theirs)))
            news = set(words(cells, "theirs")) - set(before)
        cells = term.update()
        assert words(cells, "mine") == written
        assert news <= set(words(cells, "theirs"))


@pytest.mark.parametrize("seed", range(20))
def test_an_untouched_chapter_becomes_exactly_the_new_one(term, seed):
    rng, words = random.Random(seed), (f"word{n}" for n in itertools.count())
    for _ in range(3):
        with term.student() as cells:
            rng.choice([keep_ids, lose_ids, new_ids])(cells)
        with term.lecturer() as cells:
            random_edits(cells, rng, words, is_student=False)
            cells.append(new_markdown_cell(next(words)))
            rng.choice([keep_ids, renumber])(cells)
        term.run("start")
        assert read(term.path) == read(term.edition / NAME)
