"""`update` and `start` on a whole folder: its files, its source, and what may go wrong."""

import errno
import io
import json
import os
import re
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from lecture_lib.cli import main
from lecture_lib.jupyter import edition
from lecture_lib.jupyter.answers import read_sheets, status
from lecture_lib.jupyter.cells import statement
from tests.jupyter.folders import NAME, editing, files, read, shown, unpack_old_folder
from tests.support import CHAPTERS


def unnumbered(text):
    return re.sub(r"\bex\d+\b", "ex", text)


def asked(cells):
    """The words of each exercise's question."""
    found = ((re.search(r"= ll\.practice\.(ch\d+\.\w+)\(", cell.source), cell) for cell in cells)
    return {name[1]: statement(cell) for name, cell in found if name}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old") / "course"
    work, statuses = unpack_old_folder(folder)
    before = files(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_RUNTIME_DIR", str(folder.parent))
        main(["update", str(folder)])
    return folder, before, work, statuses


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.name[:2])
def test_a_folder_of_0_1_0_gets_todays_text_and_keeps_all_the_work(old, chapter):
    folder, before, work, statuses = old
    cells, today = read(folder / chapter.name), read(chapter)
    mine = [unnumbered(text) for text in work.get(chapter.name, [])]
    assert set(mine) <= set(map(unnumbered, cells.sources))
    for cell in today:
        assert cells[cell.id].source == cell.source or unnumbered(cells[cell.id].source) in mine
    others = [text for i, text in enumerate(cells.sources) if i not in cells.marks]
    assert {unnumbered(text) for text in others if text not in today.sources} <= set(mine)
    saved = {path.name: data for path, data in before.items()}.get(chapter.name)
    if saved:
        assert saved in files(folder / "backups").values()
        sheets, now = read_sheets(folder)[0], asked(today)
        for exercise, question in asked(nbformat.reads(saved, 4).cells).items():
            if exercise in now:
                is_same = now[exercise] == question or statuses[exercise] == "untouched"
                assert status(sheets, exercise) == (statuses[exercise] if is_same else "tried")


@pytest.mark.parametrize("chapter", [CHAPTERS[0], CHAPTERS[5]], ids=["00", "05"])
def test_it_then_runs_to_the_end(old, chapter):
    notebook = nbformat.read(old[0] / chapter.name, 4)
    NotebookClient(notebook, store_widget_state=False).execute()
    checks = [
        cell for cell in notebook.cells if cell.cell_type == "code" and ".check(" in cell.source
    ]
    assert checks and all(o.output_type != "error" for cell in checks for o in cell.outputs)


def test_a_second_update_of_it_changes_nothing(old):
    before = files(old[0])
    main(["update", str(old[0])])
    assert files(old[0]) == before


@pytest.mark.parametrize("renumbered", [False, True])
def test_a_lecturers_edition_made_from_0_1_0(term, renumbered):
    shutil.rmtree(term.folder), shutil.rmtree(term.edition)
    unpack_old_folder(term.folder), unpack_old_folder(term.edition)
    name = "07_knn_and_overfitting.ipynb"  # which the student had not touched
    with editing(term.folder / name) as cells:
        cells[40].source += "\n# mine"
        expected = cells.sources
    with editing(term.edition / name) as cells:
        cells[41].source += "\n# theirs"
        cells.insert(3, new_code_cell("extra = 1"))
        expected[41] = cells[42].source
        expected.insert(3, "extra = 1")
        for n, cell in enumerate(cells if renumbered else []):
            cell.id = f"cell-{n:03}"
    term.run("update", "--from", term.edition)
    assert read(term.folder / name).sources == expected


def test_start_replaces_a_chapter_that_was_only_run(term):
    with term.student() as cells:
        cells["area"].update(outputs=shown("2"), execution_count=9)
        cells.append(new_code_cell(""))  # Shift+Enter on the last cell adds it
    saved = files(term.folder)
    assert term.run("start") == "" and files(term.folder) == saved
    term.correct()
    assert "lecture-lib update" not in term.run("start")
    assert read(term.path).sources == read(term.edition / NAME).sources


def test_start_mentions_update_only_when_an_edited_chapter_has_news(term):
    term.answer()
    saved = files(term.folder)
    assert term.run("start") == ""
    with term.lecturer() as cells:
        cells["area"].outputs = shown("restyled")
    assert term.run("start") == ""
    term.correct()
    assert "lecture-lib update" in term.run("start") and files(term.folder) == saved
    term.update()
    assert term.run("start") == ""


def test_the_folder_remembers_its_edition_until_told_otherwise(term):
    term.run("start")
    assert list(files(term.folder)) == [term.path.relative_to(term.folder)]
    term.edition.rename(term.edition.with_name("moved"))
    assert str(term.edition) in term.run("start")  # and still opens
    with pytest.raises(SystemExit, match="--from"):
        term.run("update")
    term.run("update", "--installed")
    (term.folder / CHAPTERS[3].name).unlink()
    term.run("start")
    assert all((term.folder / chapter.name).exists() for chapter in CHAPTERS)


def test_a_correction_arrives_whatever_its_files_dates(term):
    term.correct()
    os.utime(term.edition / NAME, (1e9, 1e9))
    assert "A sum adds up." in term.update().sources


def test_a_corrected_output_arrives_and_is_reported(term):
    term.answer()
    with term.lecturer() as cells:
        cells["area"].outputs = shown("2")
    assert term.update()["area"].outputs == shown("2") and NAME in term.said


@pytest.mark.parametrize("edit", ["", " My note."])
def test_a_corrected_picture_is_news(term, edit):
    def attach(data):
        with term.lecturer() as cells:
            cells["prose"].attachments = {"sum.png": {"image/png": data}}

    attach("AAAA")
    term.update()
    term.answer()
    with term.student() as cells:
        cells["prose"].source += edit
    attach("BBBB")
    assert "lecture-lib update" in term.run("start")
    cells = term.update()
    assert cells["prose"].attachments["sum.png"]["image/png"] == "BBBB"
    assert "A sum adds." + edit in cells.sources and len(cells.marks) == bool(edit)


def test_an_older_package_does_not_replace_a_newer(term, monkeypatch):
    shutil.rmtree(term.folder)
    monkeypatch.setattr(edition, "chapters", lambda _: [term.edition / NAME])
    monkeypatch.setattr(edition.metadata, "version", lambda _: "0.10.0")
    term.run("start")
    term.correct()
    monkeypatch.setattr(edition.metadata, "version", lambda _: "0.9.1")
    assert "A sum adds." in term.update().sources


def test_a_renamed_chapter_is_updated_and_a_spare_copy_is_not(term):
    term.answer()
    mine = term.path.rename(term.folder / "my sums.ipynb")
    nbformat.write(nbformat.v4.new_notebook(), term.folder / "scratch.ipynb")
    scratch = (term.folder / "scratch.ipynb").read_bytes()
    term.correct()
    assert term.update().sources == read(term.edition / NAME).sources
    assert {"A sum adds up.", "ex1.check(total=7)"} <= set(read(mine).sources)
    term.answer()
    term.correct("Again.")
    assert "Again." in term.update().sources and "Again." not in read(mine).sources
    assert (term.folder / "scratch.ipynb").read_bytes() == scratch


@pytest.mark.parametrize(
    "damage",
    [b"", b'{"cells": [', b"[]", b'{"cells": [1]}', b'{"cells": [{}]}', b"\xe9t\xe9"]
    + [
        json.dumps({"cells": [{"cell_type": "code", "source": "", **odd}]}).encode()
        for odd in [{"outputs": [3]}, {"metadata": {"slideshow": 1}}, {"metadata": {"tags": 1}}]
    ],
)
def test_a_damaged_file_is_named_and_left_while_the_rest_go_on(term, damage):
    term.path.write_bytes(damage)
    shutil.copy(term.edition / NAME, term.edition / "02_more.ipynb")
    with pytest.raises(SystemExit):
        term.run("update", "--from", term.edition)
    assert NAME in term.capsys.readouterr().out and term.path.read_bytes() == damage
    assert (term.folder / "02_more.ipynb").exists()


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("survived", [0, 1])
def test_a_failure_at_any_write_loses_nothing(term, monkeypatch, error, call, survived):
    term.answer()
    term.correct()
    saved, real, calls = term.path.read_bytes(), getattr(os, call), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) > survived:
            raise error
        real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(os, call, failing)
        term.run("update")
    assert set(files(term.folder).values()) == {saved}
    assert {"A sum adds up.", "ex1.check(total=7)"} <= set(term.update().sources)
    assert list(files(term.folder / "backups").values()) == [saved]


def test_a_read_only_chapter_is_left(term, monkeypatch):
    term.correct()
    saved = files(term.folder)
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod would not stop root
    assert "read-only" in term.run("start") and files(term.folder) == saved


def test_data_arrives_and_solutions_do_not(term):
    names = ["a.csv", "b.csv", "data/c.csv", ".git/x", "homework/hw.ipynb", "homework/keys.json"]
    for name in names:
        (term.edition / name).parent.mkdir(exist_ok=True)
        (term.edition / name).write_text("old")
    term.update()
    assert [name for name in names if (term.folder / name).exists()] == names[:3]
    (term.folder / "b.csv").write_text("mine")
    for name in names:
        (term.edition / name).write_text("new")
    term.update()
    assert [(term.folder / name).read_text() for name in names[:3]] == ["new", "mine", "new"]
    assert "b.csv" in term.said


def test_hidden_files_and_backups_may_be_deleted(term):
    (term.edition / "a.csv").write_text("old")
    term.answer()
    term.correct()
    term.update()
    shutil.rmtree(term.folder / "backups")
    for hidden in term.folder.glob(".*"):
        hidden.unlink()
    (term.folder / "a.csv").write_text("mine")
    term.correct("Again.")
    cells = term.update()
    assert "Again." in cells.sources and cells.marks == []
    assert (term.folder / "a.csv").read_text() == "mine"


def test_the_edition_itself_is_never_updated(term):
    with pytest.raises(SystemExit, match="edition itself"):
        main(["update", str(term.edition), "--from", str(term.edition)])


def test_the_folder_is_found_from_inside_it_and_a_mistyped_one_is_not_made(term, monkeypatch):
    term.correct()
    monkeypatch.chdir(term.folder.parent)
    for arguments in [["update"], ["update", "cuorse"]]:
        with pytest.raises(SystemExit):
            main(arguments)
    assert not list(term.folder.parent.glob("*.ipynb"))
    monkeypatch.chdir(term.folder)
    main(["update"])
    assert "A sum adds up." in read(term.path).sources


def test_a_windows_pipe_can_take_every_message(term, monkeypatch):
    term.answer()
    term.correct("Σ 합")
    term.path.rename(term.folder / "합계.ipynb")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    term.run("update"), term.run("progress")
    assert b"1 of 2" in sys.stdout.buffer.getvalue()
    assert "Σ 합" in read(term.folder / "합계.ipynb").sources


@pytest.fixture
def server(term, runtime):
    """Stands for a Jupyter server above the folder. It answers only to the token "right"."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_known = self.headers["Authorization"] == "token right"
            self.send_response(200 if is_known and self.path == "/user/zoe/api/sessions" else 403)
            self.end_headers()
            self.wfile.write(json.dumps([{"path": f"{term.folder.name}/{NAME}"}]).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        runtime.mkdir()

        def announce(token):
            facts = {"url": f"http://127.0.0.1:{http.server_port}/user/zoe/", "token": token}
            facts |= {"pid": os.getpid(), "root_dir": str(term.folder.parent)}
            (runtime / "jpserver-1.json").write_text(json.dumps(facts))

        yield announce
        http.shutdown()


@pytest.mark.parametrize("token", ["right", ""], ids=["with a token", "with a password"])
def test_an_open_notebook_is_never_rewritten(term, server, runtime, token):
    term.correct()
    saved = files(term.folder)
    server(token)
    kernel = runtime / "kernel-1.json"
    if not token:
        kernel.write_text(json.dumps({"jupyter_session": str(term.path)}))
    assert NAME in term.run("start")
    with pytest.raises(SystemExit):
        term.run("update")
    assert files(term.folder) == saved
    server("")
    kernel.write_text(json.dumps({"jupyter_session": str(term.path)}))
    os.utime(kernel, (1e9, 1e9))  # left by a crash
    assert "A sum adds up." in term.update().sources
