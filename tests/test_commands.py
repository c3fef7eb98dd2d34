import nbformat
import pytest
from jupyterlab.labapp import LabApp

from lecture_lib.cli import main
from tests.support import CHAPTERS


@pytest.fixture
def launches(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.chdir(tmp_path)
    return calls


def test_start_copies_what_is_missing_and_keeps_what_is_there(launches, tmp_path, capsys):
    main(["start", "my course"])
    first, second = (tmp_path / "my course" / chapter.name for chapter in CHAPTERS[:2])
    first.write_text("my answers")
    second.unlink()
    capsys.readouterr()
    main(["start", "my course"])
    assert first.read_text() == "my answers" and first.name in capsys.readouterr().out
    assert nbformat.read(second, 4).cells == nbformat.read(CHAPTERS[1], 4).cells
    assert not (tmp_path / "my course" / "homework").exists() and len(launches) == 2


def test_start_opens_chapter_00_and_passes_options_on(launches, tmp_path):
    main(["start", "--port", "8890"])
    (arguments,) = launches
    assert arguments[0] == str(tmp_path / "course" / CHAPTERS[0].name)
    assert arguments[-2:] == ["--port", "8890"]
    assert not any("token" in a or ".ip=" in a for a in arguments[1:])


def test_start_inside_a_students_folder_opens_that_folder(launches, tmp_path, monkeypatch):
    main(["start"])
    monkeypatch.chdir("course")
    main(["start"])
    assert launches[0] == launches[1] and not (tmp_path / "course" / "course").exists()


def test_start_beside_a_stray_chapter_makes_its_own_folder(launches, tmp_path):
    main(["start", "elsewhere"])
    (tmp_path / "elsewhere" / CHAPTERS[1].name).rename(tmp_path / CHAPTERS[1].name)
    main(["start"])
    assert launches[1][0] == str(tmp_path / "course" / CHAPTERS[0].name)


def test_the_site_is_never_written_over_other_files(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(SystemExit, match="holds other files"):
        main(["site", str(tmp_path)])
    assert (tmp_path / "index.html").read_text() == "my home page"


def test_a_chapter_that_fails_stops_the_site_and_is_named(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")])
    nbformat.write(notebook, tmp_path / "12_mine.ipynb")
    with pytest.raises(SystemExit, match=r"12_mine\.ipynb stopped at ZeroDivisionError"):
        main(["site", str(tmp_path / "site"), "--notebooks", str(tmp_path)])
