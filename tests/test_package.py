"""The package as a whole: what an import loads, what completion offers, and who imports whom."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import jedi
import pytest

import lecture_lib as ll
from tests.support import CHAPTERS, ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "lecture_lib").rglob("*.py")
}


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


def imported_by(module):
    """The package's modules that this one imports, at the top or inside a function."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            if node.module in MODULES:
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in MODULES else node.module for name in names)


def test_imports_run_one_way():
    """Among the files and folders of each folder: so between trees/ and rules/, too."""
    uses = {}
    for module in MODULES:
        for other in imported_by(module):
            here, there = [*module.split("."), "__init__"], [*other.split("."), "__init__"]
            depth = next((i for i, (a, b) in enumerate(zip(here, there), 1) if a != b), None)
            if depth:
                uses.setdefault(".".join(here[:depth]), set()).add(".".join(there[:depth]))
    TopologicalSorter(uses).prepare()  # raises a CycleError that names the cycle
