"""The server extension. tests/browser/test_any_server.py runs it in a real server."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from jupyter_server.services.contents.manager import ContentsManager

from lecture_lib.jupyter.server import _load_jupyter_server_extension
from lecture_lib.saving import WIDGET_VIEW, before_save


@pytest.mark.parametrize(
    ("data", "stays_live"),
    [
        ({"text/plain": "Explorer: A line.", "image/png": "…"}, False),
        ({"text/plain": ["Explorer: A line\n", "and more."], "image/png": "…"}, False),
        ({"text/plain": "Canvas(toolbar=Toolbar())", "image/png": "…"}, True),
        ({"text/plain": "Explorer: with no still to show"}, True),
        ({"image/png": "…"}, True),
    ],
)
def test_saving_changes_explorers_and_no_other_widget(data, stays_live):
    output = {"data": data | {WIDGET_VIEW: {"model_id": "1"}}}
    before_save({"type": "notebook", "content": {"cells": [{}, {"outputs": [{}, output]}]}})
    assert output["data"] == data | ({WIDGET_VIEW: {"model_id": "1"}} if stays_live else {})


def test_an_owners_limit_on_messages_stands():
    settings = {"websocket_max_message_size": 5, "kernel_websocket_connection_class": object}
    app = SimpleNamespace(settings=settings)
    _load_jupyter_server_extension(SimpleNamespace(contents_manager=ContentsManager(), web_app=app))
    assert settings["websocket_max_message_size"] == 5


def test_a_server_is_spared_the_scientific_libraries():
    code = "import sys, lecture_lib.jupyter.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "matplotlib"} & set(loaded)
