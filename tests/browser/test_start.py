"""`lecture-lib start` as `make lab` runs it: from an environment that is not activated."""

import os
import re
import shutil
import sys

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import command, serve, wait_for_kernel
from tests.jupyter.folders import NAME, chapter, editing, read

OTHER = "02_more.ipynb"


def test_the_address_the_terminal_and_an_open_notebook(browser, tmp_path, monkeypatch):
    edition, folder = tmp_path / "edition", tmp_path / "Zoë's course"
    edition.mkdir()
    notebook = chapter()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, edition / NAME)
    shutil.copy(edition / NAME, edition / OTHER)
    monkeypatch.setenv("PATH", os.defpath)
    start = [sys.executable, "-m", "lecture_lib", "start", "--from", edition]

    def in_terminal(line):
        """Its exit status."""
        terminal.locator("textarea").focus()
        page.keyboard.type(f"{line} > said; echo $? > part; mv part status\n")
        while not (folder / "status").exists():
            expect(terminal).to_be_visible()
            page.wait_for_timeout(200)
            assert next(patience, None), "the terminal wrote nothing in the course's folder"
        status = int((folder / "status").read_text())
        (folder / "status").unlink()
        return status

    with serve(folder, browser, start) as lab, browser.new_page() as page:
        patience = iter(range(1, 1000))
        page.set_default_timeout(120_000)
        page.goto(re.findall(r"http://127\S+token=", lab.log.read_text())[0] + lab.token)
        wait_for_kernel(page)
        assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == NAME
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        for name in [NAME, OTHER]:
            with editing(edition / name) as cells:
                cells["prose"].source = "Corrected."
        saved = (folder / NAME).read_bytes()

        command(page, "launcher:create")
        page.locator(".jp-LauncherCard", has_text="Terminal").click()
        terminal = page.locator(".jp-Terminal")
        assert in_terminal("lecture-lib update") == 1
        assert (folder / NAME).read_bytes() == saved and NAME in (folder / "said").read_text()
        assert "Corrected." in read(folder / OTHER).sources

        page.get_by_role("tab", name=NAME).click()
        page.evaluate("void jupyterapp.commands.execute('notebook:close-and-shutdown')")
        page.get_by_role("dialog").get_by_role("button", name="Ok").click()
        expect(page.get_by_role("tab", name=NAME)).to_have_count(0)
        assert in_terminal("lecture-lib update") == 0
        assert read(folder / NAME).sources == read(edition / NAME).sources
