"""What chapter 09's figures show is what the models do."""

import numpy as np
import pytest

import lecture_lib as ll


def test_the_curve_of_a_majoritys_accuracy():
    (line,) = ll.plots.majority_accuracy([0.7], copying=0.25).lines
    three = 0.7**3 + 3 * 0.7**2 * 0.3
    assert line.get_xydata()[:2] == pytest.approx(np.array([[1, 0.7], [3, 0.175 + 0.75 * three]]))


def test_the_error_curves_end_at_the_ensembles_error():
    model, test = (
        ll.AdaBoost(n_models=7).fit(*ll.datasets.moons()),
        ll.datasets.moons(random_state=1),
    )
    (line,) = ll.plots.ensemble_errors({"boosted": model}, *test).lines
    assert line.get_xydata()[-1] == pytest.approx([7, 1 - model.score(*test)])
