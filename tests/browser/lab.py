"""Real JupyterLab in the Chromium on PATH, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "The browser tests need chromium on PATH."
    return path


@contextmanager
def chromium():
    path = chromium_path()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@contextmanager
def serve(folder, browser, command=(sys.executable, "-m", "lecture_lib", "start"), config=None):
    """`lecture-lib start` in a folder, with settings of its own. `config` is {file: text}."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as home:
        for name, values in SETTINGS.items():
            path = Path(home, "lab", "user-settings", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        for name, text in (config or {}).items():
            Path(home, name).parent.mkdir(exist_ok=True)
            Path(home, name).write_text(text)
        env = os.environ | {"JUPYTER_TOKEN": token}
        env |= dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], home)
        options = ["--no-browser", "--allow-root", f"--port={port}"]
        options += [f"--{app}App.expose_app_in_browser=True" for app in ("Lab", "JupyterNotebook")]
        log = Path(home, "server.log")
        with log.open("w") as output:
            server = subprocess.Popen(
                [*command, str(folder), *options], env=env, stdout=output, stderr=output, cwd=home
            )
        try:
            deadline = time.monotonic() + 120
            while "is running at" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield Lab(Path(folder), browser, f"http://127.0.0.1:{port}", token, log)
        finally:
            server.terminate()
            server.wait(60)


class Lab:
    def __init__(self, folder, browser, url, token, log):
        self.folder, self.browser, self.url, self.token = folder, browser, url, token
        self.log = log

    @contextmanager
    def open(self, name, width=1280, height=720, scale=1):
        """A page showing the notebook of this name, with its kernel ready."""
        page = self.browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        page.set_default_timeout(120_000)
        workspace = secrets.token_hex(4)
        page.goto(f"{self.url}/lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        try:
            wait_for_kernel(page)
            yield page
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()

    def write(self, cells):
        """The name of a new notebook of these cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    @contextmanager
    def run(self, *cells, height=1600, **options):
        """A page showing a new notebook of these cells, all run."""
        name = self.write([nbformat.v4.new_code_cell(cell) for cell in cells])
        with self.open(name, height=height, **options) as page:
            run_all(page)
            yield page


def wait_for_kernel(page):
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
                 === "idle" && jupyterapp.shell.currentWidget.context.isReady"""
    )
    page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)


def run_all(page):
    command(page, "notebook:run-all-cells")


def present(page):
    page.locator(".jp-NotebookPanel-toolbar [data-command='lecture-lib:present']").click()
    expect(page.locator(".lecture-remote")).to_be_visible()


def restart(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_for_kernel(page)


def save_and_reload(page):
    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.locator(".lecture-controls .widget-upload").click()
    chooser.value.set_files(path)


def evaluate(page, expression):
    """The value of a Python expression in the page's kernel, as its repr."""
    reply = page.evaluate(
        """async expression => {
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const request = {code: "", silent: true, user_expressions: {value: expression}};
            return (await kernel.requestExecute(request).done).content.user_expressions.value;
        }""",
        expression,
    )
    assert reply["status"] == "ok", reply
    return reply["data"]["text/plain"]


def place_of(page, canvas, explorer, point):
    """Where on the page a point of an explorer's plane is; both are Python expressions."""
    ax = f"{explorer}.scene.planes[0]"
    fractions = f"({ax}.transData - {ax}.figure.transFigure).transform({point}).tolist()"
    across, up = json.loads(evaluate(page, fractions))
    box = canvas.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
