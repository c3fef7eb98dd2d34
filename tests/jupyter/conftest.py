import pytest
from jupyterlab.labapp import LabApp

from tests.jupyter.folders import Term


@pytest.fixture(autouse=True)
def runtime(monkeypatch, tmp_path):
    """No test sees the Jupyter servers of whoever runs it."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    return tmp_path / "runtime"


@pytest.fixture
def term(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(LabApp, "launch_instance", lambda arguments: None)
    return Term(tmp_path, capsys)
