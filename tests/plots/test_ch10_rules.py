"""What chapter 10's figures show is right."""

from matplotlib.figure import Figure

from lecture_lib import plots
from lecture_lib.models.rules.rule import Rule
from tests.examples import ADVICE, X, Y, load


def test_figures_show_the_right_numbers():
    def new():
        return Figure().subplots()

    ax = plots.rule_firings(ADVICE, X, Y, new())
    assert [round(band.get_x() + 0.45) for band in ax.patches] == [3, 6, 10, 11]
    ax = plots.rule_boxes(ADVICE[3:], X[["temperature", "humidity"]], Y, new())
    assert (ax.patches[0].get_bbox().x0, *ax.patches[0].get_bbox().max) == (68, 75, 85)
    rule = Rule({"outlook": "sunny", "humidity": "high", "windy": "true"}, "no")
    ax = plots.rule_lattice(rule, *load("weather"), 0.2, new())
    verdicts = [text.get_text().split()[-1] for text in ax.texts]
    assert verdicts == ["frequent"] * 4 + ["few", "few", "out"]
