"""The figures of cross-validation show the folds that they are given."""

from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from lecture_lib import validation
from lecture_lib.plots import folds


def test_the_fold_chart_colours_the_rows_that_are_tested():
    pairs = validation.k_fold(list("ab") * 5, 3)
    ax = folds.fold_chart(pairs, Figure().subplots())
    for (_, test), bars in zip(pairs, ax.containers[1::2], strict=True):
        assert_allclose([bar.get_center()[0] for bar in bars], test, atol=1e-9)
