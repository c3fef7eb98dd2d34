"""Explorers in JupyterLab and Chromium: from a real key or mouse event to new pixels."""

import json
import statistics
import tempfile
import time

import numpy as np
from playwright.sync_api import expect

from benchmarks.timing import heading, row, times
from tests.browser.lab import chromium, evaluate, place_of, serve
from tests.explore.test_explorers import EXPLORERS
from tests.support import ROOT

TRIALS = 11

# The clock starts at the input event, and stops at the screen refresh after the picture changed.
WATCH = """() => {
    window.shown = [];
    for (const kind of ["keydown", "pointermove", "input", "change"])
        addEventListener(kind, event => { window.began ??= event.timeStamp; }, true);
    const painted = () => requestAnimationFrame(() => shown.push(performance.now()));
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...all) {
        draw.apply(this, all);
        painted();
    };
    document.addEventListener("load", event => event.target.tagName == "IMG" && painted(), true);
}"""
RESIDENT = "__import__('psutil').Process().memory_info().rss"


def latency(page, act):
    """Milliseconds from `act` to new pixels."""
    page.wait_for_timeout(120)
    page.evaluate("window.began = null; window.shown = []")
    act()
    time.sleep(0.06)  # asking the page meanwhile would slow it
    page.wait_for_function("shown.length", polling=50)
    return page.evaluate("shown[0] - began")


def frame_rate(page, slider, n_steps, seconds=3):
    """Pictures a second while the mouse sweeps a slider to and fro, a step a move."""
    box = slider.bounding_box()
    left, width, y = box["x"] + 3, box["width"] - 6, box["y"] + box["height"] / 2
    page.mouse.move(left, y)
    page.mouse.down()
    page.evaluate("window.shown = []")
    start, moves = time.perf_counter(), 0
    while (took := time.perf_counter() - start) < seconds:
        moves += 1
        page.mouse.move(left + width * abs((moves / (n_steps - 1) + 1) % 2 - 1), y)
    count = page.evaluate("new Set(shown.map(Math.round)).size")
    page.mouse.up()
    page.wait_for_timeout(1500)
    return count / took


class Ours:
    """The explorer `e`, and the ways to work it."""

    def __init__(self, page):
        self.page, self.view = page, page.locator(".lecture-explorer[data-step]").last
        expect(self.view).to_be_visible()
        self.n_steps = int(evaluate(page, "e.n_steps"))
        self.rng = np.random.default_rng(0)

    def first_key(self):
        """A step that has not been shown, a moment after the explorer gets the focus."""
        step = self.rng.integers(self.n_steps - 1)
        self.page.mouse.move(0, 0)  # nothing is fetched ahead without the pointer or the focus
        self.page.evaluate("document.activeElement.blur()")
        evaluate(self.page, f"setattr(e, 'step', {step})")  # the browser forgets its frames
        self.page.wait_for_timeout(350)
        self.view.focus()
        return latency(self.page, lambda: self.page.keyboard.press("ArrowRight"))

    def cold(self):
        """The same, with the explorer made to believe that nobody is near it."""
        self.view.evaluate("el => void (el.parentElement.matches = () => false)")
        took = self.first_key()
        self.view.evaluate("el => delete el.parentElement.matches")
        return took

    def jumping(self):
        """To a far frame that has not been shown, after a moment's reading."""
        evaluate(self.page, "setattr(e, 'step', 0)")
        self.view.hover()
        self.view.focus()
        self.page.wait_for_timeout(1500)
        return latency(self.page, lambda: self.page.keyboard.press("End"))

    def stepping(self):
        self.first_key()
        at_end = self.view.get_attribute("data-step") == str(self.n_steps - 1)
        self.page.wait_for_timeout(500)
        key = "ArrowLeft" if at_end else "ArrowRight"
        return latency(self.page, lambda: self.page.keyboard.press(key))

    def dragging(self):
        evaluate(self.page, "e.reset(), setattr(e, 'step', -1)")
        x, y = place_of(self.page, self.view.locator("canvas"), "e", "e.scene.X[0]")
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 1, y)
        self.page.wait_for_timeout(600)  # or its sharp frame would be taken for the next
        dx, dy = self.rng.uniform(2, 6, 2)
        took = latency(self.page, lambda: self.page.mouse.move(x + dx, y + dy))
        self.page.mouse.up()
        return took

    def choosing(self):
        """For an explorer with neither a scrubber nor points: its first menu."""
        menu = self.page.locator(".lecture-controls select:visible").first
        index = int(menu.evaluate("menu => menu.selectedIndex") == 0)
        return latency(self.page, lambda: menu.select_option(index=index))


def against_interact(lab, name):
    cells = [
        f"import sys; sys.path.append({str(ROOT)!r})\nfrom benchmarks import interact_peers\n"
        f"import lecture_lib as ll\npeer = interact_peers.{name}(ll.explore.{name}().scene)",
        f"e = ll.explore.{name}()\ne",
    ]
    with lab.run(*cells) as page:
        ours = Ours(page)
        page.evaluate(WATCH)

        def theirs(slider, step):
            evaluate(page, f"setattr(peer.children[0], 'value', {step})")
            page.wait_for_timeout(400)
            page.locator(".noUi-handle").nth(slider).focus()
            return latency(page, lambda: page.keyboard.press("ArrowRight"))

        trials = [
            (
                ours.first_key(),
                ours.cold(),
                ours.jumping(),
                ours.stepping(),
                theirs(0, step),
                ours.dragging(),
                theirs(1, ours.n_steps - 1),
            )
            for step in ours.rng.integers(ours.n_steps - 1, size=TRIALS)
        ]
        *unseen, stepping, peer, dragging, peer_dragging = np.median(trials, axis=0)
        evaluate(page, "e.reset(), setattr(e, 'step', 0), setattr(peer.children[0], 'value', 0)")
        page.wait_for_timeout(600)
        rate = frame_rate(page, ours.view.locator("input"), ours.n_steps)
        peer_rate = frame_rate(page, page.locator(".noUi-base").first, ours.n_steps)
    pairs = [*((mine, peer) for mine in [*unseen, stepping]), (dragging, peer_dragging)]
    row(
        name,
        *(f"{mine:.0f} / {other:.0f} ms, {times(other / mine)}" for mine, other in pairs),
        f"{rate:.0f} / {peer_rate:.1f}, {times(rate / peer_rate)}",
    )


def the_others(lab, names):
    heading("The other explorers", "explorer", "cold frame", "dragging a point")
    for name in names:
        with lab.run(f"import lecture_lib as ll\ne = ll.explore.{name}()\ne") as page:
            ours = Ours(page)
            page.evaluate(WATCH)
            has_points = evaluate(page, "hasattr(e.scene, 'history')") == "True"
            first = ours.cold if ours.n_steps > 1 else None if has_points else ours.choosing
            ways = [first, ours.dragging if has_points else None]
            medians = [way and statistics.median(way() for _ in range(5)) for way in ways]
        row(name, *(f"{took:.0f} ms" if took else "" for took in medians))


def memory(lab):
    with lab.run("import lecture_lib as ll\ne = ll.explore.perceptron()\ne") as page:
        Ours(page)
        sizes = []
        for batches in [3, 20]:
            for _ in range(batches):
                evaluate(page, "len([setattr(e, 'step', i % e.n_steps) for i in range(100)])")
            sizes.append(json.loads(evaluate(page, RESIDENT)))
    print(f"\nThe kernel grew by {(sizes[1] - sizes[0]) / 1e6:.1f} MB in 2,000 frames, after 300.")


def main():
    flagships = ["perceptron", "knn", "tree"]
    others = [name for name in EXPLORERS if name not in flagships]
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serve(folder, browser) as lab,
    ):
        columns = ["first key", "cold frame", "far frame", "stepping", "a drag", "frames a second"]
        heading("Explorers: ours / interact", "explorer", *columns)
        for name in flagships:
            against_interact(lab, name)
        memory(lab)
        the_others(lab, others)
