"""Dragging a point over a slow network, which a relay on this machine imitates."""

import asyncio
import tempfile
import threading
from contextlib import contextmanager
from copy import copy
from urllib.parse import urlsplit

from benchmarks.explorers import WATCH, Ours
from benchmarks.timing import heading, row
from tests.browser.lab import chromium, evaluate, place_of, serve

ROUND_TRIP, BYTES_A_SECOND = 0.06, 10e6 / 8

# A mouse reports a move at every screen refresh. Playwright waits for each of its moves to be
# answered, and manages about 20 a second. So it only presses, and the page makes the moves.
CIRCLE = """async (canvas, [x, y, seconds]) => {
    window.shown = [];
    const start = performance.now();
    for (let t = 0; t < seconds; t = (performance.now() - start) / 1000) {
        const [clientX, clientY] = [x + 15 * Math.sin(4 * t), y + 15 * (1 - Math.cos(4 * t))];
        const move = { pointerId: 1, bubbles: true, clientX, clientY };
        canvas.dispatchEvent(new PointerEvent("pointermove", move));
        await new Promise(requestAnimationFrame);
    }
    return new Set(shown.map(Math.round)).size / seconds;
}"""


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


def drag_rate(page, ours, seconds=3):
    """Pictures a second while a point is moved in a small circle."""
    evaluate(page, "e.reset(), setattr(e, 'step', -1)")
    page.wait_for_timeout(1000)
    canvas = ours.view.locator("canvas")
    x, y = place_of(page, canvas, "e", "e.scene.X[0]")
    page.mouse.move(x, y)
    page.mouse.down()
    rate = canvas.evaluate(CIRCLE, [x, y, seconds])
    page.mouse.up()
    return f"{rate:.0f}"


def main():
    is_slow = threading.Event()
    columns = [f"{way}{screen}" for screen in ("", ", high density") for way in ("near", "far")]
    heading("Frames a second in a drag; far is 60 ms away, at 10 Mbit/s", "explorer", *columns)
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serve(folder, browser) as direct,
        relayed(direct, is_slow) as lab,
    ):
        for name in ["perceptron", "knn", "tree"]:
            rates = []
            for scale in (1, 2):
                cell = f"import lecture_lib as ll\ne = ll.explore.{name}()\ne"
                with lab.run(cell, height=800, scale=scale) as page:
                    ours = Ours(page)
                    page.evaluate(WATCH)
                    rates.append(drag_rate(page, ours))
                    is_slow.set()
                    rates.append(drag_rate(page, ours))
                    is_slow.clear()
            row(name, *rates)
