"""The package as a whole: what an import loads, what completion offers, and who imports whom."""

import subprocess
import sys

import jedi
import pytest

import lecture_lib as ll
from tests.support import CHAPTERS, ROOT


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).strip()


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("from lecture_lib import InputError, cli, jupyter; cli._parser()", {"numpy", "pandas"}),
        (
            "import lecture_lib as ll; dir(ll), ll.DecisionTree, ll.compare, ll.datasets",
            {"matplotlib", "sklearn", "IPython"},
        ),
    ],
)
def test_an_import_loads_only_what_it_needs(code, heavy):
    assert printed(f"{code}; import sys; print({heavy} & set(sys.modules))") == "set()"


def test_names_work_in_a_fresh_interpreter():
    code = (
        "import lecture_lib as ll; print(ll.models.trees.criteria.entropy.__name__);"
        "from lecture_lib import *; print(Perceptron.__name__, show_source.__name__)"
    )
    assert printed(code).split() == ["entropy", "Perceptron", "show_source"]


@pytest.mark.parametrize("name", ["DecisionTrees", "base", "__main__", "no.such"])
def test_an_unknown_name_is_an_attribute_error(name):
    assert not hasattr(ll, name)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("ll", {"plots", "explore", "practice", "metrics", "show_source", *ll.models.__all__}),
        ("ll.practice", {f"ch{chapter.name[:2]}" for chapter in CHAPTERS}),
        ("ll.explore", set(ll.explore.__all__)),
    ],
)
def test_completion_offers_every_public_name(path, expected):
    offered = set(dir(eval(path)))
    script = jedi.Script(f"import lecture_lib as ll\n{path}.", project=jedi.Project(ROOT))
    assert expected <= offered
    assert set(eval(path).__all__) | expected <= {found.name for found in script.complete()}
