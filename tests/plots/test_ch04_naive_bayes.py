"""What chapter 04's figures show is right."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import norm

import lecture_lib as ll


def test_crossing_marks_where_the_bells_meet():
    left, _ = ll.plots.crossing([[-1], [1], [-4], [4]], list("aabb"))
    narrow, wide, *dashes = left.lines
    assert_allclose(narrow.get_ydata(), norm.pdf(narrow.get_xdata(), 0, 1) / 2, rtol=1e-6)
    assert_allclose(wide.get_ydata(), norm.pdf(wide.get_xdata(), 0, 4) / 2, rtol=1e-6)
    meet = np.sqrt(np.log(4) * 32 / 15)
    assert_allclose([line.get_xdata()[0] for line in dashes], [-meet, meet], atol=0.03)
    plt.close("all")
