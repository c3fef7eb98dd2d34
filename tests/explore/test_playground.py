"""The playground shows the truth, survives bad files, and its Python repeats what it shows."""

import datetime
import io
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import lecture_lib as ll
from lecture_lib.explore.ch11_playground.files import Upload
from lecture_lib.explore.ch11_playground.model_menu import RECIPES
from lecture_lib.inputs import InputError
from lecture_lib.models.trees.boxes import Boxes
from tests.support import ROOT

MOONS = pd.concat(ll.datasets.moons(40), axis=1).round(3)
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


def csv(table):
    return table.to_csv(index=False).encode()


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def draw(playground, n, shift=0):
    playground.set(source="draw your own")
    for i in range(n):
        playground.add(i + shift, i % 3 + 1 / 3, "AC"[i % 2])
    return playground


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
    assert "missing values: 2" in playground.set(target="species", up="body_mass_g").caption
    assert_code_repeats_view(playground, capsys)
    assert "Sampled from 4,601" in playground.set(source="spambase", across="free").caption
    assert_code_repeats_view(playground, capsys)
    playground.set(source="moons").move(0, 0.1234567890123, 0)
    playground.delete(5)
    assert_code_repeats_view(playground, capsys)


def test_the_python_repeats_an_upload_with_odd_names(playground, capsys, tmp_path):
    X, y = ll.datasets.moons(40)
    path = tmp_path / "Jo's {data}.csv"
    table = pd.concat([X, y.replace({"A": "$a$", "B": "None"})], axis=1)
    table.set_axis(ODD_NAMES, axis=1).to_csv(path, index=False)
    upload(playground, path.name, path.read_bytes())
    assert list(playground.data[0]) == ODD_NAMES[:2]
    assert_code_repeats_view(playground, capsys)
    assert playground.set(python=True).listing.code == playground.code
    playground.relabel(0, "None")
    assert_code_repeats_view(playground, capsys)


@pytest.mark.parametrize("form", ["array", "shuffled", "numbered"])
def test_the_python_repeats_a_given_table(form, capsys):
    X, y = ll.datasets.load("iris")
    if form == "array":
        X, y = X.to_numpy(), pd.factorize(y)[0]
    elif form == "shuffled":
        X = X.sample(frac=1, random_state=0)
        y = y[X.index].astype(pd.CategoricalDtype(y.unique()[::-1]))
        y.index = range(1000, 1150)
    else:
        X = pd.DataFrame(X.to_numpy())
    playground = ll.explore.playground(X, y)
    assert playground.data[1].tolist() == list(y)
    assert_code_repeats_view(playground, capsys, X=X, y=y)
    assert X.shape == (150, 4)


def test_the_matrix_drawn_is_the_truth_by_the_prediction(playground):
    scene, drawn = playground.set(matrices=True).scene, {}

    def read():
        scene.draw(0)
        texts = scene.matrix_axes[0].texts
        drawn.update({text.get_position()[::-1]: int(text.get_text()) for text in texts})

    playground.painter.paint(read, 1000)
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
        (b"a,b,c\n1,?,x\n?,2,y\n", "missing value"),
    ],
)
def test_a_file_that_cannot_be_shown_says_why_and_shows_nothing_old(playground, content, message):
    upload(playground, "bad.csv", content)
    assert message in playground.error and not playground.code and playground.data[1].empty
    assert all(isinstance(error, InputError) for error in playground.errors)
    assert not playground.set(source="wine").error


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("mine.csv", "mine.csv"),
        ("taken.csv", "taken (3).csv"),
        ("../outside.csv", "outside.csv"),
        ("C:\\Users\\jo\\a:b?.csv", "a_b_.csv"),
        ("~$lock.csv", "$lock.csv"),
        ("..", "table"),
        ("iris", "iris"),
        ("CON.csv", "CON_.csv"),
        ("pandas.py", "pandas.py.txt"),
        pytest.param("표" * 200 + ".csv", "표" * 50 + ".csv", id="long"),
    ],
)
def test_an_upload_is_saved_beside_the_notebook_and_over_nothing(
    playground, folder, capsys, name, saved
):
    Path("taken.csv").write_text("my own")
    Path("taken (2).csv").mkdir()
    for _ in range(2):  # the same file makes no second copy
        upload(playground, name, csv(MOONS))
    assert files(folder) == {"taken.csv": b"my own", saved: csv(MOONS)}
    assert not files(folder.parent) and saved in playground.caption
    assert_code_repeats_view(playground, capsys)
    assert len(playground.set(source="iris").data[1]) == 150


def test_a_folder_that_cannot_be_written_to_still_shows_the_data(playground, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("lecture_lib.explore.ch11_playground.files.keep", refuse)
    upload(playground, "mine.csv", csv(MOONS))
    assert "Not saved (Permission denied)" in playground.caption
    assert "Not saved (Permission denied)" in draw(playground, 4).caption


def test_earlier_uploads_stay_in_the_menu(playground, capsys):
    upload(playground, "mine.csv", csv(MOONS))
    code = playground.code
    upload(playground, "mine.csv", b"\0\1\2" * 99)
    assert playground.error
    assert playground.set(source="mine.csv").code == code
    assert_code_repeats_view(playground, capsys)


def test_questions_are_answered_in_turn_and_can_be_answered_again(playground, capsys):
    dashed = MOONS.astype(object)
    dashed.iloc[3, 0], dashed.iloc[7, 1] = "-", "lost"
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        MOONS[:20].to_excel(writer, sheet_name="first", index=False)
        dashed.to_excel(writer, sheet_name="second", index=False)
    upload(playground, "book.xlsx", book.getvalue())
    for answer in [("sheet", "second"), ("missing", ["-"]), ("missing", ["lost"])]:
        assert playground.error
        playground.set(answer=answer)
    np.testing.assert_array_equal(playground.data[0], MOONS.drop([3, 7]).iloc[:, :2])
    assert_code_repeats_view(playground, capsys)
    playground.controls["answer"].label = "start again"
    assert len(playground.set(answer=("sheet", "first")).data[1]) == 20
    assert not playground.set(source="iris").controls["answer"].options


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (csv(MOONS.set_axis([2019, 2020, 2021], axis=1).replace({"A": 0, "B": 1})), "header=True"),
        (csv(MOONS) + b"Total,1,\n", "skip_footer=1"),
        (csv(MOONS).decode().replace("A", "Hélène").encode("cp1252"), "encoding="),
    ],
    ids=["header", "footer", "encoding"],
)
def test_each_kind_of_question_has_its_answer_in_the_menu(playground, capsys, content, answer):
    upload(playground, "mine.csv", content)
    menu = playground.controls["answer"]
    menu.label = next(label for label, _ in menu.options if label.startswith(answer))
    np.testing.assert_array_equal(playground.data[0], MOONS.iloc[:, :2])
    assert_code_repeats_view(playground, capsys)


def test_windows_1252_is_offered_though_other_readings_look_likelier(playground):
    table = MOONS.set_axis(["größe", "poids", "kind"], axis=1)
    table.insert(0, "year", [2020, 2021] * 20)
    upload(playground, "mine.csv", csv(table).decode().encode("cp1252"))
    assert "'größe' in Windows-1252" in playground.error
    playground.set(answer=("encoding", "Windows-1252"))
    assert list(playground.data[0]) == ["größe", "poids"]


def test_a_drawing_comes_back_in_a_new_playground(playground, folder, capsys):
    draw(playground, 9).delete(0)
    again = ll.explore.playground()
    assert (again.code, again.caption) == (playground.code, playground.caption)
    again.add(5, 5, "B")
    assert_code_repeats_view(again, capsys)
    assert len(files(folder)) == 1
    again.reset()
    assert ll.explore.playground().controls["source"].value == "penguins"
    assert ll.explore.playground().set(source="draw your own").data[1].empty


def test_uploads_come_back_with_their_answers(playground, capsys):
    upload(playground, "first.csv", csv(MOONS))
    upload(playground, "mine.csv", csv(MOONS) + b"Total,1,\n")
    code = playground.set(answer=("skip_footer", 1)).code
    ll.explore.playground().set(source="moons")  # as the chapter's next cell does
    again = ll.explore.playground()
    assert again.code == code != ""
    assert_code_repeats_view(again.set(source="first.csv"), capsys)
    assert ll.explore.playground(*ll.datasets.xor()).controls["source"].value == "your table"
    Path("first.csv").unlink()
    assert ll.explore.playground().controls["source"].value == "penguins"
    Path(".playground.json").write_text("[")
    assert not ll.explore.playground().error


@pytest.mark.parametrize(
    "own",
    [b"", b"x1,x2,class,held_out\n1.0,2.0,cat,True\n", b"\xff\xfe\0", csv(MOONS)],
    ids=["empty", "look-alike", "binary", "table"],
)
def test_a_drawing_is_never_saved_over_a_file_of_the_users(playground, own):
    (path := Path("playground drawing.csv")).write_bytes(own)
    draw(playground, 4)
    assert path.read_bytes() == own
    assert ll.explore.playground().set(source="draw your own").code == playground.code != ""


def test_two_playgrounds_keep_a_drawing_each(playground, folder):
    other = ll.explore.playground()
    draw(playground, 4)
    draw(other, 2, shift=7)
    draw(playground, 1, shift=5)
    assert sorted(len(pd.read_csv(name)) for name in files(folder)) == [5, 6]


@pytest.mark.parametrize("source", ["moons", "draw your own"])
def test_no_edit_changes_the_side_of_another_row(playground, capsys, source):
    def sides():
        scene = playground.scene
        return {tuple(point): row in scene.test for row, point in enumerate(scene.X.tolist())}

    draw(playground.set(left="naive Bayes", right="none"), 10).set(source=source)
    rng, known = np.random.default_rng(0), sides()
    for edit in rng.permutation(["add", "move", "relabel", "delete", "undo"] * 4):
        row, (x, y) = int(rng.integers(len(playground.data[1]))), rng.random(2)
        if edit == "move":
            known[x, y] = row in playground.scene.test
        arguments = {"add": (x, y, "A"), "move": (row, x, y), "relabel": (row, "A")}
        getattr(playground, edit)(*(arguments | {"delete": (row,), "undo": ()})[edit])
        known = sides() | known
        assert sides().items() <= known.items()
    playground.set(source="iris").set(source=source)
    assert sides().items() <= known.items()
    assert_code_repeats_view(playground, capsys)


def test_three_in_ten_drawn_points_of_each_class_are_held_out(playground):
    draw(draw(playground, 10), 10, shift=0.5)
    assert sorted(playground.data[1][playground.scene.test]) == [*"AAACCC"]


def test_the_pointer_adds_only_while_drawing(playground):
    assert playground.set(source="draw your own").controls["tool"].value == "add"
    assert playground.set(source="iris").controls["tool"].value == "drag"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", np.arange(40) * 37 % 1000),
        ("PassengerId", np.arange(40)),
        ("subject_id", np.arange(40) // 8),
        ("Unnamed: 0", np.arange(40)[::-1] * 3),
        ("", np.arange(40) * 37 % 1000),
        ("student", 20270000 + np.arange(40) ** 2),
        ("always", np.ones(40)),
    ],
)
@pytest.mark.parametrize("n_rows", [8, 40])
def test_defaults_pass_over_columns_that_describe_nothing(name, values, n_rows):
    table = MOONS.set_axis(["body mass index", "height", "kind"], axis=1)
    table.insert(0, name, values)
    source = Upload("mine.csv", csv(table[:n_rows])).read()
    assert [*source.features[:2], source.targets[0]] == ["body mass index", "height", "kind"]


@pytest.mark.parametrize("order", ["month x1 x2 year", "x1 x2 year month", "year month x1 x2"])
@pytest.mark.parametrize("months", [np.arange(1, 13), np.array(list("abcdefghijkl"))])
def test_a_label_of_many_classes_is_chosen_and_its_cut_is_told(playground, capsys, order, months):
    X, _ = ll.datasets.moons(78)
    table = X.assign(month=months.repeat(np.arange(1, 13)), year=2020 + np.arange(78) % 3)
    upload(playground, "mine.csv", csv(table[order.split()]))
    assert set(playground.data[1]) == set(months[2:])
    assert "10 commonest of 12" in playground.caption
    assert_code_repeats_view(playground, capsys)
