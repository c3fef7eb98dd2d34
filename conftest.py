"""What every test, doctest and notebook run may assume."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nbval.kernel import RunningKernel

import lecture_lib as ll
from lecture_lib import progress_bar

PACKAGE = Path(__file__).parent / "lecture_lib"


def pytest_collect_file(file_path):
    """Import a module before its doctests do, or they would run a second copy of its classes."""
    if file_path.is_relative_to(PACKAGE) and file_path.suffix == ".py":
        parts = file_path.relative_to(PACKAGE.parent).with_suffix("").parts
        if parts[-1] != "__main__":
            import_module(".".join(parts).removesuffix(".__init__"))


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(autouse=True)
def doctest_setting(request, doctest_namespace):
    """An example in a docstring has `ll`, `np` and `pd`, and an empty folder to write in."""
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace.update(ll=ll, np=np, pd=pd)
        monkeypatch = request.getfixturevalue("monkeypatch")
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
        monkeypatch.setattr(progress_bar, "PATIENCE", 600)  # a slow machine prints no bar


def execute_with_history(self, code, allow_stdin=None):
    """nbval turns IPython's history off, and IPython then ignores the `;` that hides a value."""
    return self.kc.execute(code, allow_stdin=allow_stdin, stop_on_error=False)


RunningKernel.execute_cell_input = execute_with_history
