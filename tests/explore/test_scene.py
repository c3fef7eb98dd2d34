"""A lecturer's own scene, and the controls that it is given."""

import pytest

import lecture_lib as ll
from lecture_lib.explore import Explorer, PointScene, button, menu, slider, toggle


class Lesson(PointScene):
    k = 0  # a default, which the control replaces
    presses = 0

    def __init__(self, **controls):
        super().__init__(*ll.datasets.blobs(10))
        self.model, self.more = ll.NaiveBayes(), controls

    def controls(self):
        return self.more

    def background(self, figure):
        self.planes = [figure.subplots()]

    def draw(self, step):
        pass

    def caption(self, step):
        return str(self.control_values)

    def again(self):
        self.presses += 1


def test_each_kind_of_control_reaches_the_scene():
    scene = Lesson(k=slider("k", [1, 2]), by=menu("by", "ab"), on=toggle("on"), again=button("Go"))
    for _ in range(2):  # a scene may be shown again
        Explorer(scene).set(k=2, by="b", on=True).click("again")
        assert (scene.k, scene.by, scene.on) == (2, "b", True)
        Explorer(scene).set(k=1)
        assert scene.k == 1
    assert scene.presses == 2


@pytest.mark.parametrize(
    "name", ["label", "height", "n_steps", "caption", "y", "data", "model", "again"]
)
def test_a_control_leaves_the_scenes_own_attribute_alone(name):
    scene = Lesson(**{name: menu("size", [7, 9])})
    before, plain = getattr(scene, name), Explorer(Lesson()).frame()
    with pytest.warns(UserWarning, match=f"control_values\\['{name}'\\]"):
        explorer = Explorer(scene).set(**{name: 9})
    frame = explorer.frame()
    assert (frame.picture.size, frame.label) == (plain.picture.size, plain.label)
    assert frame.caption == str({name: 9})
    assert repr(getattr(scene, name)) == repr(before)
