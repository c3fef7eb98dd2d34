"""Chapter 09's exercises agree with the models, and with listing every case."""

import re
from itertools import product

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib.practice import ch09


@pytest.mark.parametrize("seed", range(5))
def test_the_exercise_on_three_voters_agrees_with_listing_every_case(seed):
    problem = ch09.three_voters(seed)
    p = np.array(re.findall(r"0\.\d+", problem.question), float)
    cases = [right for right in product([0, 1], repeat=3) if sum(right) >= 2]
    majority = sum(np.where(right, p, 1 - p).prod() for right in cases)
    assert problem.parts["majority"].answer == pytest.approx(majority)


def test_the_exercise_on_reweighting_agrees_with_adaboost():
    _, this, following = ll.AdaBoost(n_models=3).steps(*ll.datasets.blobs(classes=3))
    assert np.allclose(ch09.reweight().reference(this.weights, this.wrong, 3), following.weights)


def test_a_round_worked_from_a_say_of_two_decimals_is_accepted():
    answers = {"error": 0.26, "say": 2.14, "raised": 0.489, "lowered": 0.102}
    assert ch09.boosting_round(0).check(**answers).status == "right"
