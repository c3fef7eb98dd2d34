"""The figures of a table show its numbers, and its names as they were typed."""

import warnings

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib import compare


@pytest.fixture(scope="module")
def penguins():
    return compare.models(*ll.datasets.load("penguins"), k=3)


def test_the_plot_shows_the_table(penguins):
    panels, rivals = ll.plots.comparison(penguins), penguins.drop(compare.BASELINE)
    assert [label.get_text() for label in panels[0].get_yticklabels()] == list(rivals.index)
    for panel, measure in zip(panels, ["accuracy", *compare.COSTS], strict=True):
        assert list(panel.lines[0].get_xdata()) == rivals[measure].tolist()
        low, high = panel.get_xlim()
        assert rivals[measure].between(low, high).all()
    widths = [np.ptp(bar[:, 0]) for bar in panels[0].collections[0].get_segments()]
    assert widths == pytest.approx(2 * rivals["spread"].to_numpy())
    assert panels[0].lines[-1].get_xdata()[0] == penguins.loc[compare.BASELINE, "accuracy"]


def test_the_plot_follows_the_metric_and_shows_each_fold():
    models = {"bayes": ll.NaiveBayes(), "1-NN": ll.KNearestNeighbors(1)}
    table = compare.models(*ll.datasets.moons(), models, metric="f1")
    f1, lead, accuracy = ll.plots.comparison(table, ["f1", "difference", "accuracy"])
    rivals = table.drop(compare.BASELINE)
    assert list(f1.lines[0].get_xdata()) == rivals["f1"].tolist()
    assert list(accuracy.lines[0].get_xdata()) == rivals["accuracy"].tolist()
    means = lead.lines[0].get_xdata().reshape(2, 5).mean(axis=1)
    assert means == pytest.approx(rivals["f1"].to_numpy() - table["f1"].max())


def test_the_figures_of_a_table_show_its_numbers():
    X, y = ll.datasets.load("iris")
    bars = ll.plots.relevance_bars(X, y, top=2).patches
    assert [bar.get_width() for bar in bars] == ll.prepare.relevance(X, y)["gain"][:2].tolist()
    width, frequency = ll.plots.bin_sizes([1, 2, 3, 100], bins=2)
    assert [[bar.get_width() for bar in ax.patches] for ax in (width, frequency)] == [
        [3, 1],
        [2, 2],
    ]
    means = ll.plots.smoothing([9, 1, 3, 5], bins=2)[0].lines[1]
    assert np.ravel(means.get_ydata()).tolist() == [2, 2, 7, 7]
    setosa = ll.plots.strips(X, y)[2].lines[0]
    assert setosa.get_xdata().tolist() == X.iloc[:50, 2].tolist()


def figures_naming(name):
    X, y = ll.datasets.moons(30)
    X, y = X.rename(columns={"x1": name}), y.replace("A", name)
    yield ll.plots.relevance_bars(X, y).figure
    yield ll.plots.strips(X, y)[0].figure
    yield ll.plots.smoothing(X[name])[0].figure
    yield ll.plots.bin_sizes(X[name])[0].figure
    table = compare.models(X, y, {name: ll.NaiveBayes()}, k=2)
    yield ll.plots.comparison(table, "accuracy").figure
    playground = ll.explore.playground(X, y)
    assert not playground.errors
    yield playground.painter.figure


@pytest.mark.parametrize("name", [r"$\oops$ <b>x</b>", "무게 重量"])
def test_names_are_drawn_as_typed(name, monkeypatch):
    if not name.isascii() and len(ll.plots.style.fonts()) == 1:
        pytest.skip("no Korean or Chinese font is installed")
    for figure in figures_naming(name):
        drawn, renderer = [], figure.canvas.get_renderer()
        draw_text = type(renderer).draw_text

        def record(self, gc, x, y, text, *rest, drawn=drawn, draw_text=draw_text, **options):
            drawn.append((text, options["ismath"]))
            draw_text(self, gc, x, y, text, *rest, **options)

        with monkeypatch.context() as patch, warnings.catch_warnings():
            warnings.filterwarnings("error", "Glyph")  # matplotlib warns of a letter it lacks
            patch.setattr(type(renderer), "draw_text", record)
            figure.canvas.draw()
        assert (name, False) in drawn
