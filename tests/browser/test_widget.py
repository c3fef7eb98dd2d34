"""An explorer's controls, worked as a person works them."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.lab import evaluate, place_of, restart, run_all, save_and_reload

ONE = "import lecture_lib as ll\na = ll.explore.perceptron()\na.step = 0\na"
TWO = "b = ll.explore.perceptron()\nb.step = 0\nb"
SIX = ONE.replace("perceptron()", "boundary(None, *ll.datasets.blobs(6))")


def pixels(view):
    expect(view).to_have_attribute("data-draft", "false")
    return view.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def changing(view, act):
    """Do something, and wait for the frame that follows from it."""
    version = view.get_attribute("data-version")
    act()
    expect(view).not_to_have_attribute("data-version", version)


def test_scrubbing_playing_and_independence(lab):
    with lab.run(ONE, TWO, scale=2) as page:
        a, b = (page.locator(".lecture-explorer").nth(i) for i in range(2))
        expect(a.locator("canvas")).to_have_attribute("width", "2000")
        expect(b.locator("canvas")).to_have_attribute("width", "2000")
        start = pixels(a)
        a.get_by_label("Step forward").click()
        page.keyboard.press("ArrowRight")
        expect(a).to_have_attribute("data-step", "2")
        assert pixels(a) != start == pixels(b)
        caption = evaluate(page, "a.frame(2).caption")
        assert repr(a.locator(".caption").text_content()) == caption
        a.locator("input").fill("0")
        expect(a).to_have_attribute("data-step", "0")
        assert pixels(a) == start
        evaluate(page, "setattr(a, 'step', -3)")
        last = int(evaluate(page, "a.n_steps - 1"))
        expect(a).to_have_attribute("data-step", str(last - 2))
        a.get_by_label("Play").click()
        expect(a).to_have_attribute("data-step", str(last))
        expect(a.get_by_label("Play")).to_be_visible()
        assert evaluate(page, "a.step, b.step, list(a.errors)") == f"({last}, 0, [])"


def test_frames_are_fetched_ahead_only_once_a_control_has_the_focus(lab):
    with lab.run(ONE) as page:
        view = page.locator(".lecture-explorer[data-step]")
        pixels(view)
        page.wait_for_timeout(500)
        spy = "lambda *m, send=a.view.send: (sent.append(m[0].get('step')), send(*m))"
        evaluate(page, f"(sent := []), setattr(a.view, 'send', {spy})")
        page.wait_for_timeout(500)
        assert evaluate(page, "sent") == "[]"
        page.get_by_label("shuffle").focus()
        page.wait_for_timeout(1500)
        assert evaluate(page, "sent[:2]") == "[1, 2]"


def test_editing_points_with_the_mouse(lab):
    with lab.run(SIX) as page:
        view = page.locator(".lecture-explorer[data-step]")
        canvas, tool = view.locator("canvas"), page.get_by_label("pointer")
        labels = lambda: evaluate(page, "''.join(a.data[1])").strip("'")  # noqa: E731
        target = place_of(page, canvas, "a", "(0, -0.5)")
        page.mouse.move(*place_of(page, canvas, "a", "a.scene.X[0]"))
        page.mouse.down()
        changing(view, lambda: page.mouse.move(*target, steps=10))
        page.mouse.up()
        page.wait_for_timeout(500)
        moved = json.loads(evaluate(page, "a.scene.X[0].tolist()"))
        assert moved == pytest.approx([0, -0.5], abs=0.02)
        for name, after in [("relabel", "BBABAB"), ("delete", "BABAB"), ("add", "BABABA")]:
            changing(view, lambda name=name: tool.select_option(name))
            changing(view, lambda: page.mouse.click(*target))
            assert labels() == after
        changing(view, page.get_by_role("button", name="Undo").click)
        assert labels() == "BABAB"
        changing(view, page.get_by_role("button", name="Reset").click)
        assert labels() == "ABABAB"


def test_a_held_point_follows_the_pointer_before_python_answers_and_ends_sharp(lab):
    with lab.run(SIX, scale=2) as page:
        view = page.locator(".lecture-explorer[data-step]")
        canvas, dot = view.locator("canvas"), view.locator(".picture i")
        expect(canvas).to_have_attribute("width", "2000")
        x, y = place_of(page, canvas, "a", "a.scene.X[0]")
        page.mouse.move(x, y)
        page.mouse.down()
        expect(dot).to_be_visible()
        # Python now holds its answers back, and so cannot be what moves the dot.
        evaluate(page, "(held := []), setattr(a.view, 'send', lambda *m: held.append(m))")
        page.mouse.move(x + 40, y + 20)
        box = dot.bounding_box()
        middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        assert middle == pytest.approx([x + 40, y + 20], abs=1)
        evaluate(page, "delattr(a.view, 'send'), [a.view.send(*m) for m in held]")
        assert evaluate(page, "held[0][0]['draft'], held[0][0]['pixels']") == "(True, 1000)"
        page.mouse.up()
        expect(dot).to_be_hidden()
        expect(view).to_have_attribute("data-draft", "false")
        expect(canvas).to_have_attribute("width", "2000")


def test_editing_points_with_the_keyboard_alone(lab):
    with lab.run(SIX) as page:
        view = page.locator(".lecture-explorer[data-step]")
        dot, tool = view.locator(".picture i"), page.get_by_label("pointer")
        before = np.array(json.loads(evaluate(page, "a.scene.X.tolist()")))
        second = before[:, 0].argsort()[1]

        def hop(key, row):
            page.keyboard.press(key)
            x, _ = place_of(page, view.locator("canvas"), "a", f"a.scene.X[{row}]")
            centred = (
                "([i, x]) => Math.abs(i.getBoundingClientRect().x + i.offsetWidth / 2 - x) < 2"
            )
            page.wait_for_function(centred, arg=[dot.element_handle(), x])

        page.get_by_role("button", name="Reset").focus()
        page.keyboard.press("Tab")
        expect(view.locator("kbd")).to_contain_text("Enter")
        hop("Enter", before[:, 0].argmin())
        hop("n", second)
        page.set_viewport_size({"width": 800, "height": 1600})
        page.wait_for_function(
            "c => c.clientWidth < 800", arg=view.locator("canvas").element_handle()
        )
        hop("Control", second)  # a key that does nothing: the pointer has kept its place by itself
        changing(view, lambda: page.keyboard.press("Shift+ArrowUp"))
        moved = np.array(json.loads(evaluate(page, "a.scene.X.tolist()"))) - before
        assert np.argwhere(abs(moved) > 0.005).tolist() == [[second, 1]] and moved[second, 1] > 0
        changing(view, lambda: tool.select_option("delete"))
        view.focus()
        if not dot.is_visible():
            page.keyboard.press("Enter")
        changing(view, lambda: page.keyboard.press("Enter"))
        assert evaluate(page, f"{second} in a.scene.ids, len(a.scene.y)") == "(False, 5)"
        page.keyboard.press("Escape")
        expect(dot).to_be_hidden()


def test_the_arrows_step_from_any_control_and_space_ticks_a_box(lab):
    with lab.run(ONE) as page:
        view, box = page.locator(".lecture-explorer[data-step]"), page.get_by_label("standardise")
        undo = page.get_by_role("button", name="Undo")
        reach = [undo.focus, box.focus, page.get_by_label("pointer").focus]
        for step, act in enumerate([lambda: changing(view, undo.click), *reach], start=1):
            act()
            page.keyboard.press("ArrowRight")
            expect(view).to_have_attribute("data-step", str(step))
        box.focus()
        changing(view, lambda: page.keyboard.press("Space"))
        assert evaluate(page, "a.scene.standardise, a.scene.tool") == "(True, 'drag')"


def test_an_error_is_shown_as_text_and_the_widget_lives_on(lab):
    cell = """import lecture_lib as ll
class Mine(ll.LeastSquares):
    def fit(self, X, y):
        assert len(X) == 100, "<b>too many</b>"
        return super().fit(X, y)
a = ll.explore.boundary(Mine())
a.add(0, 0, "A")
a"""
    with lab.run(cell) as page:
        caption = page.locator(".lecture-explorer .caption")
        expect(caption).to_contain_text("AssertionError: <b>too many</b>")
        page.get_by_role("button", name="Undo").click()
        expect(caption).to_contain_text("training accuracy")


def test_a_lost_answer_is_asked_for_again(lab):
    with lab.run(ONE) as page:
        view = page.locator(".lecture-explorer[data-step]")
        expect(view).to_be_visible()
        page.wait_for_timeout(500)
        evaluate(page, "setattr(a.view, 'send', lambda *_: delattr(a.view, 'send'))")
        view.locator("input").fill("15")
        expect(view).to_have_attribute("data-step", "15")
        assert evaluate(page, "'send' in vars(a.view)") == "False"


@pytest.mark.parametrize(
    "work",
    [
        lambda page: page.locator(".lecture-explorer input").fill("15"),
        lambda page: page.get_by_label("standardise").click(force=True),
    ],
    ids=["scrubber", "toggle"],
)
def test_a_restart_ends_in_an_instruction_that_works(lab, work):
    with lab.run(ONE) as page:
        view = page.locator(".lecture-explorer[data-step]")
        expect(view).to_be_visible()
        restart(page)
        work(page)
        expect(view.locator(".caption")).to_contain_text("Run All Cells")
        run_all(page)
        view.locator("input").fill("15")
        expect(view).to_have_attribute("data-step", "15")


def test_a_reopened_notebook_shows_stills_and_one_click_makes_them_live(lab):
    filler = ["print('\\n' * 30)"] * 5
    figure = "ll.plots.points(*ll.datasets.moons());"
    with lab.run(ONE, figure, TWO, *filler, height=900) as page:
        views = page.locator(".lecture-explorer[data-step]")
        expect(views).to_have_count(2)
        restart(page)  # `ll` is forgotten, so running one cell would not do
        save_and_reload(page)
        expect(page.locator(".jp-RenderedImage img")).to_have_count(3)
        expect(page.get_by_text("model not found")).to_have_count(0)
        for picture in page.locator(".jp-RenderedImage img").all():
            picture.scroll_into_view_if_needed()
        buttons = page.locator(".jp-RenderedImage button")
        expect(buttons).to_have_count(2)  # none under the plain figure
        buttons.last.click()
        expect(views).to_have_count(2)
        expect(page.locator(".jp-Cell.jp-mod-active .lecture-explorer")).to_be_in_viewport()
        views.last.get_by_label("Step forward").click()
        expect(views.last).to_have_attribute("data-step", "1")
