import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The playground saves uploads and drawings in the working directory."""
    (folder := tmp_path / "course").mkdir()
    monkeypatch.chdir(folder)
    return folder
