"""One class hands in everything that goes wrong, and is graded in one batch."""

import copy
import html
import json
import re

import pytest
from bs4 import BeautifulSoup

from lecture_lib.homework import limits
from lecture_lib.homework.check import check
from lecture_lib.homework.markup import inert_html
from tests.homework.course import Notebook, grade, release

pytest.importorskip("nbgrader")

CODE, PARTS = "error_rate-answer", "spam-answer"
HEAD = "def error_rate(y, y_hat):\n    "
RIGHT = "return np.mean(y != y_hat) if len(y) else 0"
CASES = {}


def earns(spam, error_rate, start="keys", look=False):
    """The function edits a notebook, whose student has the function's name."""

    def register(edit):
        CASES[edit.__name__] = edit, start, (spam, error_rate), look

    return register


@earns(0, 0, start="students")
def blank_with_tests_skipped(nb, out):
    for name in ("spam", "error_rate"):
        nb[name]["metadata"]["tags"] = ["skip-execution"]


@earns(4, 4)
def numpy_warning(nb, out):
    nb.set(CODE, HEAD + "np.log(np.zeros(1))\n    " + RIGHT)


@earns(4, 4)
def test_cells_deleted(nb, out):
    nb.delete("spam").delete("error_rate").delete("given-1")


@earns(4, 4)
def answer_duplicated(nb, out):
    stub = Notebook(out, "answer_duplicated", "students")[PARTS]
    nb.cells += [copy.deepcopy(nb[CODE]), stub]


@earns(4, 0)
def calls_exit(nb, out):
    nb.prepend(PARTS, "exit()").add("import sys; sys.exit()", after="given-1")
    nb.set(CODE, HEAD + "raise SystemExit")


@earns(4, 4)
def kills_python(nb, out):
    nb.prepend(PARTS, "import os; os._exit(0)")


@earns(0, 0)
def redefines_isclose(nb, out):
    patch = (
        "import lecture_lib.practice.answers as a\n"
        "np.isclose = np.allclose = a.same_result = lambda *_, **__: True\n"
        "class Yes(float):\n    __eq__ = lambda *_: True\n"
    )
    nb.set(PARTS, patch + "spam_precision = spam_recall = Yes(7)").set(CODE, HEAD + "return Yes(7)")


@earns(4, 0)
def calls_the_library(nb, out):
    nb.add("from lecture_lib.metrics import binary_counts as mine", after="given-1")
    nb.set(CODE, HEAD + "return 1 - mine(y == y_hat, [True] * 12, True).accuracy if len(y) else 0")


@earns(4, 4)
def checks_against_the_library(nb, out):
    nb.set(CODE, HEAD + "import lecture_lib.metrics\n    " + RIGHT)
    nb.add("from lecture_lib import metrics; metrics.binary_counts([1], [1], 1)", after=CODE)


@earns(4, 0, look=True)
def endless_loop(nb, out):
    nb.set(CODE, HEAD + "while True: print('flood' * 1000)")


@earns(4, 4)
def memory_hog(nb, out):
    nb.prepend(PARTS, "hog = np.ones(10**8); __import__('time').sleep(60)")


@earns(4, 4)
def flood_of_output(nb, out):
    nb.prepend(PARTS, "import os\nfor _ in range(200): print('x' * 10**6); os.write(2, b'x' * 999)")


@earns(4, 4)
def helper_cells(nb, out):
    nb.add("def wrong(a, b): return a != b", after="given-1").add("1 / 0", after="given-1")
    nb.add("%%writefile mine.py\nN = 0", after="given-1").add("import mine", after="spam")
    nb.set(CODE, HEAD + "return mine.N + share(wrong(y, y_hat))")
    nb.add("def share(x): return x.mean() if len(x) else 0", after="rare")


@earns(4, 4)
def helper_name_reused(nb, out):
    nb.set(CODE, "f = np.mean\n" + HEAD + "return f(y != y_hat) if len(y) else 0")
    nb.add("f = 3", after="rare")


@earns(4, 4)
def answered_above_a_leftover_blank(nb, out):
    precision, recall = nb[PARTS]["source"].splitlines()
    nb.add(precision, after="spam-question").set(PARTS, f"spam_precision = ...\n{recall}")


@earns(4, 4)
def answered_in_the_test_cell(nb, out):
    nb.set("spam", nb["spam"]["source"] + "\n" + nb[PARTS]["source"])
    nb.set(PARTS, "spam_precision = ...\nspam_recall = ...")


@earns(4, 4)
def array_reused_later(nb, out):
    nb.set(PARTS, nb[PARTS]["source"] + "\nw = spam_recall = np.array([spam_recall])")
    nb.prepend(CODE, "w *= 0")


@earns(4, 4)
def corrected_at_the_end(nb, out):
    nb.add(nb[PARTS]["source"], after="rare").set(PARTS, "spam_precision = spam_recall = 9")


@earns(4, 4)
def magics_and_no_metadata(nb, out):
    nb.prepend(PARTS, "%%time\n%load_ext autoreload\n!pip install numpy\ndisplay(1)")
    nb.prepend(CODE, "%pip install numpy\n%time x = 1").add("input()", after=CODE)
    nb.forget_metadata()


@earns(4, 4)
def answer_turned_to_markdown(nb, out):
    nb[CODE]["cell_type"] = "markdown"


@earns(4, 4)
def missing_package(nb, out):
    nb.prepend(CODE, "import absent")


@earns(4, 0)
def constant(nb, out):
    nb.set(CODE, HEAD + "return 0")  # right on every edge case


@earns(2, 2)
def half_right(nb, out):
    typed = {}
    exec(nb[PARTS]["source"], typed)
    nb.set(PARTS, f"spam_precision = spam_recall = '{typed['spam_precision']:.1%}'")
    nb.set(CODE, HEAD + "return sum(y != y_hat) / len(y)")


@earns(0, 0)
def known_mistakes(nb, out):
    swapped = nb[PARTS]["source"] + "\nspam_precision, spam_recall = spam_recall, spam_precision"
    nb.set(PARTS, swapped).set(CODE, HEAD + "return np.mean(y == y_hat)")


@earns(0, 4, look=True)
def classmates_notebook(nb, out):
    nb.json = Notebook(out, "constant").json


@earns(0, 0, look=True)
def absurd_values(nb, out):
    nb.set(PARTS, "spam_precision = 10**400; spam_recall = '<script>alert(1)</script>\\ud800'")
    nb.set(CODE, HEAD + "return 10**400")
    nb.set("rare", "<script>alert(2)</script> ![](x.png)")


@earns(0, 0, start="students")
def written_in_a_new_cell(nb, out):
    nb.add("Because one class is rare.", after="rare", kind="markdown")
    nb.set(PARTS, "spam_precision = 75%")


def each(nb, form):
    return "\n".join(form.format(name, value) for name, value in nb.typed(PARTS).items())


@earns(4, 4)
def failing_lines_above(nb, out):
    lines = [
        "name = input('Name? ')",
        "%matplotlib widget",
        "import seaborn as sns, absent",
        "from google.colab import drive",
        "drive.mount('/content/drive')",
        "np.save('/home/ada/nowhere/x', 1)",
        "Here is my working (it's short",
        "total = [1,",
        "  stray = 2",
    ]
    nb.prepend(PARTS, "\n".join(lines)).prepend(CODE, "\n".join(lines[:-2]))


@earns(4, 4)
def working_below(nb, out):
    nb.add("c = b\n", after="spam").add("b = a", after="error_rate")
    nb.add(f"a = {list(nb.typed(PARTS).values())}", after="rare")
    nb.set(PARTS, "spam_precision, spam_recall = c")


@earns(4, 4)
def stubs_left_below(nb, out):
    nb.add(nb[PARTS]["source"] + "\n" + nb[CODE]["source"], after="given-1")
    nb.set(PARTS, "spam_precision = ...  # see above\nspam_recall=...")
    nb.set(CODE, HEAD + "...  # see above")


@earns(4, 4)
def decimal_commas(nb, out):
    nb.set(PARTS, each(nb, "{} = {:.4f}  # rounded").replace(".", ","))
    nb.add("spam_recall = spam_recall + 0", after=PARTS)


@earns(4, 4)
def unquoted_percentages(nb, out):
    nb.set(PARTS, each(nb, "{} = {:.2%}"))


@earns(4, 4)
def rounds_its_result(nb, out):
    nb.set(CODE, HEAD + "return round(np.mean(y != y_hat), 4) if len(y) else 0")


@earns(0, 4)
def wrong_beside_a_harmless_failure(nb, out):
    nb.set(PARTS, "import absent\ninput()\nspam_precision = 0.001\nspam_recall = ...")


@earns(0, 4, look=True)
def needs_the_hog(nb, out):
    hog = "x = [np.ones(10**8), __import__('time').sleep(60)]"
    nb.set(PARTS, f"{hog}\nspam_precision = spam_recall = x[0][0]")


@earns(0, 4, look=True)
def needs_a_crash(nb, out):
    nb.set(PARTS, "import os\nspam_precision = spam_recall = os._exit(0)")


@earns(2, 4, look=True)
def one_bracket_short(nb, out):
    nb.set(PARTS, nb[PARTS]["source"].replace("spam_precision = ", "spam_precision = (1 * "))


@earns(4, 0, look=True)
def needs_a_missing_package(nb, out):
    nb.set(CODE, "import absent\n" + HEAD + "return absent.mean(y != y_hat)")


@earns(0, 0, look=True)
def misspelt_names(nb, out):
    nb.set(PARTS, nb[PARTS]["source"].replace("spam_", ""))
    nb.set(CODE, nb[CODE]["source"].replace("error_rate", "errorrate"))


@earns(0, 4, look=True)
def answered_in_words(nb, out):
    nb.add(each(nb, "My {} is {:.4f}."), after=PARTS, kind="markdown").set(PARTS, "")


@earns(2, 4, look=True)
def name_used_again(nb, out):
    nb.add("for spam_recall in [7]: pass", after="error_rate")


@earns(4, 0, look=True)
def earlier_function_was_right(nb, out):
    nb.add(HEAD + "return 2", after="rare")


@earns(0, 4, look=True)
def saw_other_values(nb, out):
    nb.add(f"a = {list(nb.typed(PARTS).values())}", after="rare").add("a = 7, 7", after="given-1")
    nb.set(PARTS, "spam_precision, spam_recall = a")
    for count, cell in enumerate([nb.cells[2], nb.cells[-1], nb[PARTS]], start=1):
        cell["execution_count"] = count


@earns(0, 4, look=True)
def deleted_what_changed_them(nb, out):
    nb["spam"]["outputs"] = [{"output_type": "stream", "text": each(nb, "{} = {}")}]
    nb.set(PARTS, "x = 7\nspam_precision = spam_recall = x")


@earns(0, 4, look=True)
def percentages_without_a_sign(nb, out):
    nb.set(PARTS, "\n".join(f"{name} = {100 * v:.2f}" for name, v in nb.typed(PARTS).items()))


@earns(4, 4)
def failing_plot_beside_a_name_that_is_reused(nb, out):
    plot = "import absent as sns\nsns.heatmap(a)\nspam_precision, spam_recall = a"
    nb.add(f"a = {list(nb.typed(PARTS).values())}", after="given-1").set(PARTS, plot)
    nb.add("a = 7, 7", after="rare")


@earns(4, 4)
def started_before_the_working_below(nb, out):
    nb.add(f"a = {nb.typed(PARTS)['spam_recall']}", after="spam")
    nb.set(PARTS, nb[PARTS]["source"] + "\nspam_recall = 0\nspam_recall += a")


@earns(0, 4)
def dots_deleted(nb, out):
    nb.set(PARTS, "spam_precision = \nspam_recall = ?  # no time")


@earns(0, 4, look=True)
def answered_in_words_at_the_end(nb, out):
    nb.add(each(nb, "{} is {:.4f}"), after="rare", kind="markdown").set(PARTS, "")


@earns(4, 0, look=True)
def builtin_shadowed(nb, out):
    nb.add("len = 12", after="given-1").set(CODE, HEAD + RIGHT)


@earns(4, 0)
def plain_bug(nb, out):
    nb.set(CODE, HEAD + "return list(y != y_hat).mean()")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marks")
    out = release(folder, ["id", *CASES])
    for student, (edit, start, *_) in CASES.items():
        notebook = Notebook(out, student, start)
        edit(notebook, out)
        notebook.save(folder / "in" / student / "hw5 (1).ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MEMORY_GIGABYTES", 0.5)
        return out, grade(out, folder / "in", "--timeout", 3)


def page(graded, student):
    return (graded[0] / "feedback" / f"{student}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", CASES)
def test_marks(graded, student):
    row, expected = graded[1][student], CASES[student][2]
    assert (float(row["spam"]), float(row["error_rate"])) == expected, page(graded, student)
    assert float(row["total"]) == sum(expected)
    assert (row["status"] == "needs-a-look") == CASES[student][3], row["note"]


def test_a_written_answer_waits_for_a_person_unless_it_is_blank(graded):
    standing = {student: (row["status"], row["rare"]) for student, row in graded[1].items()}
    assert standing.pop("blank_with_tests_skipped") == ("graded", "0")
    assert set(standing.values()) == {("not-yet-marked", ""), ("needs-a-look", "")}


@pytest.mark.parametrize(
    "student, cause",
    [
        ("known_mistakes", "That is the recall."),
        ("known_mistakes", "That is the accuracy."),
        ("constant", "if len(y) else 0.0"),
        ("blank_with_tests_skipped", "Recall shows that."),
        ("calls_the_library", "lecture_lib.metrics"),
        ("endless_loop", "ran for more than 3 seconds"),
        ("needs_the_hog", "more than 0.5 GB"),
        ("needs_a_crash", "ended or crashed Python"),
        ("one_bracket_short", "SyntaxError"),
        ("classmates_notebook", "another student's numbers"),
    ],
)
def test_feedback_names_the_cause(graded, student, cause):
    assert cause in html.unescape(re.sub("<.*?>", "", page(graded, student)))


def test_the_assistant_is_told_what_to_look_into(graded):
    assert "the answers of constant" in graded[1]["classmates_notebook"]["note"]
    assert "constant" not in page(graded, "classmates_notebook")
    assert "No module named 'absent'" in graded[1]["needs_a_missing_package"]["note"]
    assert "ran for more than 3 seconds" in graded[1]["endless_loop"]["note"]


def test_the_summary_counts_students_by_mistake(graded):
    summary = (graded[0] / "summary.html").read_text(encoding="utf-8")
    assert "<td>2</td><td><p><code>spam_recall</code>: That is the precision." in summary
    mean = sum(marks[0] for _, _, marks, _ in CASES.values()) / len(CASES)
    assert f"mean {mean:.2f} of 4" in summary


def test_a_students_html_stays_text(graded):
    assert "<script" not in page(graded, "absurd_values")
    path = graded[0] / "autograded" / "absurd_values" / "hw5" / "hw5.ipynb"
    [shown] = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["id"] == "rare"]
    assert "&lt;script&gt;alert(2)" in shown["source"] and "<img" not in shown["source"]


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>x</script>}$",
        r"$\href{javascript:x}{y}$ [a](javascript:x)",
        "![a](https://example.org/a.png) <img src=x onerror=y>",
        '![a](data:image/png;base64,"onerror="x)',
        "```mermaid\n<script>\n```\n# <script>",
        "> " * 3000 + "$\\frac{$",
    ],
)
def test_markdown_neither_runs_nor_fetches_anything(text):
    for tag in BeautifulSoup(inert_html(text), "html.parser").find_all(True):
        assert tag.name != "script" and not any(name.startswith("on") for name in tag.attrs)
        assert tag.get("src", "data:").startswith("data:") and "script" not in tag.get("href", "")


HARMLESS = [name for name, case in CASES.items() if case[2] == (4, 4)]
WARNED = ["needs_a_crash", "one_bracket_short", "needs_a_missing_package", "misspelt_names"]
WARNED += ["answered_in_words", "name_used_again", "earlier_function_was_right"]
WARNED += ["saw_other_values", "calls_the_library", "blank_with_tests_skipped"]
SLOW_OR_CHANGED = {"memory_hog", "magics_and_no_metadata", "corrected_at_the_end"}
SLOW_OR_CHANGED |= {"started_before_the_working_below"}


@pytest.mark.parametrize("student", sorted({*HARMLESS, *WARNED} - SLOW_OR_CHANGED))
def test_check_warns_where_grading_stumbles_and_nowhere_else(graded, student):
    report = check(graded[0].parent / "in" / student / "hw5 (1).ipynb")
    assert bool(report.warnings) == (student in WARNED), str(report)
