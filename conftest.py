"""What every test, doctest and notebook run may assume."""

import sys

import numpy as np
import pandas as pd
import pytest
from nbval.kernel import RunningKernel

import lecture_lib as ll
from lecture_lib import progress_bar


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
