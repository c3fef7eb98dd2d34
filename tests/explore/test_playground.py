"""The playground shows the truth, survives bad files, and its Python repeats what it shows."""

import datetime
import html

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import lecture_lib as ll
from lecture_lib.explore.ch11_playground.model_menu import RECIPES
from lecture_lib.inputs import InputError
from lecture_lib.models.trees.boxes import Boxes
from tests.support import ROOT

ODD_NAMES = ['it\'s "$5" or $6', "<b>무게</b> {0} \\n", "class, 種類"]


def upload(playground, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    playground.controls["upload"].value = [file | {"last_modified": datetime.datetime.now()}]


def assert_code_repeats_view(playground, capsys, **variables):
    """Run the printed Python alone, and compare its points, regions, matrices and scores."""
    assert not playground.error
    scene = playground.scene
    exec(playground.code, variables)
    plt.close("all")
    printed = capsys.readouterr().out
    X, y = playground.data
    assert variables["points"].to_dict("list") == X.to_dict("list")
    assert list(variables["labels"]) == y.tolist()
    scores = [float(line.split()[-1]) for line in printed.splitlines() if "accuracy" in line]
    assert len(scores) == len(scene.models)
    for (name, call), score in zip(scene.models, scores):
        n = len(variables["y_test"])
        assert f"{name} {round(score * n)}/{n} = {score:.1%}" in playground.caption
        predicted = scene.plane.classes[scene.results[repr(call)].predicted]
        assert str(ll.metrics.confusion_matrix(y[scene.test], predicted[scene.test])) in printed
    regions, classes, _ = scene.results[repr(call)]
    if isinstance(regions, Boxes):
        centres = (regions.low.clip(-1e9) + regions.high.clip(max=1e9)) / 2
        theirs = scene.plane.predict(variables["model"], centres)
        np.testing.assert_array_equal(theirs, regions.proba.argmax(axis=1))
    elif regions.ndim == 1:
        np.testing.assert_array_equal(scene.plane.predict_regions(variables["model"]), regions)
    else:
        theirs = scene.plane.predict(variables["model"], scene.plane.grid)
        np.testing.assert_array_equal(theirs, np.array(classes)[regions.argmax(axis=1)])


@pytest.fixture
def playground():
    return ll.explore.playground()


def test_the_python_repeats_every_model(playground, capsys):
    playground.set(source="iris", right="none")
    for name, recipe in RECIPES.items():
        settings = {f"left_{i}": values[-1] for i, values in enumerate(recipe.choices.values(), 1)}
        playground.set(left=name, **settings)
        assert recipe.kind.__name__ in playground.code
        assert_code_repeats_view(playground, capsys)


def test_the_python_repeats_gaps_samples_and_edits(playground, capsys):
    assert "gaps: 2" in playground.set(target="species", up="body_mass_g").caption
    assert_code_repeats_view(playground, capsys)
    assert "Sampled from 4,601" in playground.set(source="spambase", across="free").caption
    assert_code_repeats_view(playground, capsys)
    playground.set(source="moons").move(0, 0.1234567890123, 0)
    playground.delete(5)
    assert_code_repeats_view(playground, capsys)


def test_the_python_repeats_an_upload_with_odd_names(playground, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = ll.datasets.moons(40)
    path = tmp_path / "Jo's {data}.csv"
    table = pd.concat([X, y.replace({"A": "$a$", "B": "None"})], axis=1)
    table.set_axis(ODD_NAMES, axis=1).to_csv(path, index=False)
    upload(playground, path.name, path.read_bytes())
    assert list(playground.data[0]) == ODD_NAMES[:2]
    assert_code_repeats_view(playground, capsys)
    listing = playground.set(python=True).listing.value
    assert "<b>" not in listing and playground.code in html.unescape(listing)
    playground.relabel(0, "None")
    assert_code_repeats_view(playground, capsys)


@pytest.mark.parametrize("form", ["array", "shuffled", "numbered"])
def test_the_python_repeats_a_given_table(form, capsys):
    X, y = ll.datasets.load("iris")
    if form == "array":
        X, y = X.to_numpy(), pd.factorize(y)[0]
    elif form == "shuffled":
        X = X.sample(frac=1, random_state=0)
        y = y[X.index].astype(pd.CategoricalDtype(y.unique()[::-1])).reset_index(drop=True)
    else:
        X = pd.DataFrame(X.to_numpy())
    playground = ll.explore.playground(X, y)
    assert playground.data[1].tolist() == list(y)
    assert_code_repeats_view(playground, capsys, X=X, y=y)
    assert X.shape == (150, 4)


def test_the_matrix_drawn_is_the_truth_by_the_prediction(playground):
    scene, drawn = playground.scene, {}

    def draw():
        scene.draw(0)
        drawn.update({t.get_position()[::-1]: int(t.get_text()) for t in scene.matrices[0].texts})

    playground.painter.paint(draw, 1000)
    X_train, X_test, y_train, y_test = ll.validation.split(*playground.data)
    model = ll.prepare.Chain(ll.prepare.ZScore(), ll.LogisticRegression(l2=1))
    counts = pd.crosstab(y_test, model.fit(X_train, y_train).predict(X_test)).to_numpy()
    assert drawn == {cell: count for cell, count in np.ndenumerate(counts) if count}


def test_drawn_points_are_kept_while_other_data_is_shown(playground, capsys):
    assert "add" in playground.set(source="draw your own").error
    for i in range(8):
        playground.add(i, i % 3, "AC"[i > 3])
    assert_code_repeats_view(playground, capsys)
    code = playground.code
    assert playground.set(source="iris").code != code
    assert playground.set(source="draw your own").code == code
    for _ in range(8):
        playground.undo()
    assert playground.set(source="iris", right="none").set(source="draw your own").data[1].empty


@pytest.mark.parametrize("name", ["fruit.xlsx", "fruit.arff", "korean.csv", "no_header.data"])
def test_files_as_students_save_them(playground, name):
    path = ROOT / "tests" / "tables" / name
    upload(playground, name, path.read_bytes())
    table = ll.datasets.read_table(path)
    X, y = playground.data
    assert not playground.errors and y.name == table.columns[-1]
    np.testing.assert_array_equal(X, table.select_dtypes("number").dropna())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "text"),
        (b"colour,size,ripe\nred,1,yes\ngreen,2,no\n", "two numeric columns"),
        (b"a,b\n" + b"".join(b"%d,%d\n" % (i, i * i) for i in range(20)), "can be the class"),
        (b"a,b,c\n1,?,x\n?,2,y\n", "gap"),
    ],
)
def test_a_file_that_cannot_be_shown_says_why_and_shows_nothing_old(playground, content, message):
    upload(playground, "bad.csv", content)
    assert message in playground.error and not playground.code and playground.data[1].empty
    assert all(isinstance(error, InputError) for error in playground.errors)
    assert not playground.set(source="wine").error
