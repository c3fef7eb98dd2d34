"""What chapter 10's figures show is right."""

from matplotlib.figure import Figure

from lecture_lib import datasets, plots
from lecture_lib.models.rules.conditions import (
    above,
    below,
    between,
)
from lecture_lib.models.rules.rule import Rule

X, Y = datasets.load("weather_numeric")
ADVICE = [
    Rule({"outlook": "overcast"}, then="yes"),
    Rule({"windy": "true"}, then="no"),
    Rule({"outlook": "sunny", "humidity": above(80)}, then="no"),
    Rule({"temperature": between(68, 75), "humidity": below(85)}, then="yes"),
]


def load(name):
    X, y = datasets.load(name)
    return X.drop(columns="animal", errors="ignore"), y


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
