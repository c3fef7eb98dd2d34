"""constraints.txt pins what pyproject.toml asks for. If it does not, run `make lock`."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT

LINES = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
PINS = [Requirement(line) for line in LINES if not line.startswith("#")]


def test_every_line_is_a_version_and_none_is_an_address():
    assert {(pin.url, *(s.operator for s in pin.specifier)) for pin in PINS} == {(None, "==")}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
def test_every_requirement_is_pinned_within_its_range(python):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    lists = [
        settings["build-system"]["requires"],
        settings["project"]["dependencies"],
        *settings["project"]["optional-dependencies"].values(),
        *settings["dependency-groups"].values(),
    ]
    machine = {"python_version": python, "python_full_version": f"{python}.0"}

    def applies(requirement):
        return not requirement.marker or requirement.marker.evaluate(machine)

    pinned = {pin.name: next(iter(pin.specifier)).version for pin in filter(applies, PINS)}
    pinned["lecture-lib"] = settings["project"]["version"]
    for wanted in filter(applies, (Requirement(line) for lines in lists for line in lines)):
        version = pinned.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"Run `make lock`, for {wanted}."
