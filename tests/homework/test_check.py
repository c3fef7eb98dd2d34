"""What a student is shown before handing in, by `check`, by the notebook and by Validate."""

import nbformat
import pytest
from nbclient import NotebookClient

from lecture_lib.homework.check import check
from tests.homework.course import Notebook, homework, release

validator = pytest.importorskip("nbgrader.validator")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return release(tmp_path_factory.mktemp("check"), ["id", "7"])


def test_each_answer_is_shown_as_it_will_be_read(out, tmp_path, capsys):
    notebook = Notebook(out, "7").set("spam-answer", "spam_precision = 0,0345\nspam_recall = '3/4'")
    homework("check", notebook.save(tmp_path / "mine.ipynb"))
    said = capsys.readouterr().out
    assert "spam_precision = 0.0345" in said and "spam_recall = 0.75" in said and "0.25" in said


def test_a_blank_or_ambiguous_answer_fails_the_check(out, tmp_path, capsys):
    notebook = Notebook(out, "7", "students").set("spam-answer", 'spam_precision = "-7,713"')
    with pytest.raises(SystemExit, match="1"):
        homework("check", notebook.save(tmp_path / "mine.ipynb"))
    warned = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  !")]
    assert [line.split()[1].strip(":") for line in warned] == [
        "spam_precision",
        "spam_recall",
        "error_rate",
        "rare",
    ]
    assert "-7.713 or -7713" in warned[0]


def test_what_only_this_computer_has_is_not_relied_on(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("0.5")
    code = (
        "import pytest\nspam_precision = len(pytest.__name__)\nspam_recall = np.loadtxt('mine.txt')"
    )
    notebook = Notebook(out, "7").set("spam-answer", code).set("rare", "See ![it](plot.png).")
    said = str(check(notebook.save(tmp_path / "mine.ipynb")))
    assert all(cause in said for cause in ("ModuleNotFound", "mine.txt not found", "plot.png"))


def test_the_handout_runs_to_its_end_and_shows_the_answers(out):
    notebook = Notebook(out, "7", "students").set("spam-answer", "spam_recall = '75%'")
    ran = NotebookClient(nbformat.reads(notebook.text(), 4)).execute()
    [shown] = [cell.outputs for cell in ran.cells if cell.id == "spam"]
    assert "spam_recall = 0.75" in "".join(output.text for output in shown)


def test_validate_reports_what_check_does_and_nothing_else(out, tmp_path):
    sound = Notebook(out, "7").prepend("spam-answer", "import absent").prepend("given-1", "# mine")
    assert validator.Validator().validate(str(sound.save(tmp_path / "a.ipynb"))) == {}
    partly = Notebook(out, "7").set("spam-answer", "spam_precision = 1\nspam_recall = ...")
    partly.set("rare", "YOUR ANSWER HERE")
    [failure] = validator.Validator().validate(str(partly.save(tmp_path / "b.ipynb")))["failed"]
    assert "spam_recall has no answer" in failure["raw_error"] and "rare" in failure["raw_error"]
