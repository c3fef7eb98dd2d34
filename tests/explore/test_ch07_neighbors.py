"""What chapter 07's explorers show is right."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection
from sklearn.neighbors import KNeighborsClassifier

import lecture_lib as ll
from lecture_lib.plots.plane import COARSE, GRID
from tests.explore.looking import holds


def test_the_k_explorer_draws_sklearns_regions_and_errors_after_an_edit():
    explorer = ll.explore.knn(*ll.datasets.blobs(60, classes=3))
    explorer.move(0, 0.1, -0.2)
    scene = explorer.scene
    assert explorer.n_steps == 50
    for k, size in [(4, GRID), (1, GRID), (16, COARSE), (15, GRID), (50, COARSE)]:
        oracle, places = KNeighborsClassifier(k).fit(scene.X, scene.y), scene.plane.places(size)
        assert_array_equal(scene.grid_votes(k).argmax(axis=1), oracle.predict(places))
        held_out = model_selection.cross_val_predict(
            oracle, scene.X, scene.y, cv=model_selection.LeaveOneOut()
        )
        for line, predicted in zip(
            explorer.frame(k - 1).caption.splitlines(),
            [oracle.predict(scene.X), held_out],
            strict=True,
        ):
            assert f" {np.sum(predicted != scene.y)}/60 " in line


def test_weighted_votes_keep_the_full_grid_for_their_islands():
    scene = ll.explore.knn().set(weights="distance").scene
    for k in [16, 50]:
        oracle = KNeighborsClassifier(k, weights="distance").fit(scene.X, scene.y)
        assert_array_equal(scene.grid_votes(k).argmax(axis=1), oracle.predict(scene.plane.grid))


def test_the_k_explorer_takes_three_points_with_odd_labels():
    explorer = ll.explore.knn([[0, 0], [2, 0], [4, 0]], [-5, 7, 8])
    regions = explorer.scene.grid_votes(1).argmax(axis=1)
    assert_array_equal(regions, np.digitize(explorer.scene.plane.grid[:, 0], [1, 3]))
    assert explorer.n_steps == 3 and "undefined" in explorer.frame(2).caption


def test_the_k_explorer_holds_out_one_of_many_identical_points():
    explorer = ll.explore.knn(np.zeros((60, 2)), ["a"] + ["b"] * 59)
    assert holds(explorer.caption, "60/60 = 100.0%")  # each is judged by the earliest other


def test_the_vote_explorer_shows_the_sum_done_by_hand():
    explorer = ll.explore.neighbor_vote([[1, 0], [-1, 1], [0, -4]], list("ABB"), query=(0, 0))
    caption = explorer.set(distance="manhattan", standardise=False).caption
    assert holds(caption, "1, 2, 4") and holds(caption, "A 1, B 2 → B")
    assert holds(explorer.set(weights="distance").caption, "A 1, B 0.75 → A")
    explorer.step = 1
    assert holds(explorer.set(weights="uniform").caption, "A 1, B 1 → A")
    x1, x2 = np.std([[1, 0], [-1, 1], [0, -4]], axis=0)
    assert_allclose(
        explorer.set(standardise=True).scene.distances, [1 / x1, 1 / x1 + 1 / x2, 4 / x2]
    )


def test_the_pointer_takes_the_query_or_a_point():
    scene = ll.explore.neighbor_vote([[0, 0], [4, 4]], ["a", "b"]).scene
    scene.press(scene.planes[0], 1, 3)
    scene.drag(3, 1)
    assert scene.query == (3, 1) and scene.X.tolist() == [[0, 0], [4, 4]]
    scene.press(scene.planes[0], 0, 0)
    scene.drag(1, 1)
    assert scene.query == (3, 1) and scene.X.tolist() == [[1, 1], [4, 4]]
