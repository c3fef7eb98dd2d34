"""Dragging a point over a slow network, which a relay on this machine imitates."""

import asyncio
import os
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from copy import copy
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks.explorers import WATCH, Ours
from benchmarks.timing import heading, row
from tests.browser.lab import chromium_path, evaluate, place_of, run_all, serve, wait_for_kernel

ROUND_TRIP, BYTES_A_SECOND = 0.06, 10e6 / 8
SECONDS, DRAGS = 2, 3  # a rate is the median of so many drags
FLAGS = [
    "--headless", "--window-size=1280,900", "--remote-debugging-port=0", "--no-first-run",
    "--disable-quic", "--disable-background-networking", "--disable-component-update",
]  # fmt: skip

# Playwright takes a copy of every message, which costs a third of the frames. So it only presses
# the button, and then leaves. The page moves the pointer at each screen refresh, as a mouse does.
CIRCLE = """(canvas, [x, y, seconds, drags]) => void setTimeout(async () => {
    for (window.rates = []; rates.length < drags; ) {
        const start = performance.now();
        window.shown = [];
        for (let t = 0; t < seconds; t = (performance.now() - start) / 1000) {
            const [clientX, clientY] = [x + 15 * Math.sin(4 * t), y + 15 * (1 - Math.cos(4 * t))];
            const move = { pointerId: 1, bubbles: true, clientX, clientY };
            canvas.dispatchEvent(new PointerEvent("pointermove", move));
            await new Promise(requestAnimationFrame);
        }
        rates.push(new Set(shown.map(Math.round)).size / seconds);
    }
}, 1000)"""


async def relay(reader, writer, is_slow):
    """Pass bytes on when they would have arrived: after those before them, and half a trip."""
    loop, free_at = asyncio.get_running_loop(), 0
    arrives = loop.time()
    while data := await reader.read(16_384):
        free_at = max(free_at, loop.time()) + is_slow.is_set() * len(data) / BYTES_A_SECOND
        arrives = max(arrives + 1e-6, free_at + is_slow.is_set() * ROUND_TRIP / 2)
        loop.call_at(arrives, writer.write, data)
    loop.call_at(arrives + 1e-6, writer.close)


@contextmanager
def relayed(lab, is_slow):
    """The same server, reached through the relay."""

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(lab.url).port)
        both_ways = relay(reader, far_writer, is_slow), relay(far_reader, writer, is_slow)
        await asyncio.gather(*both_ways, return_exceptions=True)

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(connect, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    far = copy(lab)
    far.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield far
    loop.call_soon_threadsafe(server.close)


@contextmanager
def own_chromium(playwright, scale):
    """A browser that outlives its connections. Yields a function that connects to its page."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*FLAGS, f"--user-data-dir={profile}", f"--force-device-scale-factor={scale}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command = [chromium_path(), *flags, "about:blank"]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        announced = Path(profile, "DevToolsActivePort")

        @contextmanager
        def connected():
            address = f"http://127.0.0.1:{announced.read_text().split()[0]}"
            browser = playwright.chromium.connect_over_cdp(address)
            yield browser.contexts[0].pages[0]
            browser.close()

        try:
            while process.poll() is None and not (announced.exists() and announced.read_text()):
                time.sleep(0.1)
            yield connected
        finally:
            process.terminate()
            process.wait()


def open_explorer(page, lab, name):
    cell = nbformat.v4.new_code_cell(f"import lecture_lib as ll\ne = ll.explore.{name}()\ne")
    notebook = lab.write([cell])
    page.goto(f"{lab.url}/lab/workspaces/{notebook[:8]}/tree/{notebook}?token={lab.token}")
    wait_for_kernel(page)
    run_all(page)
    page.evaluate(WATCH)


def drag_rate(connected):
    """Pictures a second while a point is moved in a small circle."""
    with connected() as page:
        canvas = Ours(page).view.locator("canvas")
        evaluate(page, "e.reset(), setattr(e, 'step', -1)")
        x, y = place_of(page, canvas, "e", "e.scene.X[0]")
        page.mouse.move(x, y)
        page.mouse.down()
        canvas.evaluate(CIRCLE, [x, y, SECONDS, DRAGS])
    time.sleep(1.3 + SECONDS * DRAGS)
    with connected() as page:
        page.mouse.click(0, 0)
        return f"{statistics.median(page.evaluate('rates')):.0f}"


def main():
    is_slow = threading.Event()
    columns = [f"{way}{screen}" for screen in ("", ", high density") for way in ("near", "far")]
    heading("Frames a second in a drag; far is 60 ms away, at 10 Mbit/s", "explorer", *columns)
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        serve(folder, None) as near,
        relayed(near, is_slow) as far,
    ):
        for name in ["perceptron", "knn", "tree"]:
            rates = []
            for scale, lab in product([1, 2], [near, far]):
                with own_chromium(playwright, scale) as connected:
                    is_slow.clear()  # while JupyterLab loads
                    with connected() as page:
                        open_explorer(page, lab, name)
                    is_slow.set()
                    rates.append(drag_rate(connected))
                    with connected() as page:
                        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            row(name, *rates)
