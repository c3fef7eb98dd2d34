import pytest

from lecture_lib.homework import runner


@pytest.fixture
def no_runs(monkeypatch):
    """Fail if any notebook is run."""
    return lambda: monkeypatch.setattr(runner.Worker, "__init__", lambda *_: pytest.fail("It ran."))
