"""Read an explorer's picture and caption, and use its pointer, whatever its wording."""

import re

TOKEN = re.compile(r"−?\d+(?:\.\d+)?|\w+")


def holds(text, values):
    """Whether these numbers and names stand in the text in this order, with no number between."""
    wanted = TOKEN.findall(values)
    found = [token for token in TOKEN.findall(text) if token in wanted or token[0] in "−0123456789"]
    return any(found[i : i + len(wanted)] == wanted for i in range(len(found)))


def drawn(explorer, step, look):
    """What `look` finds in the scene's axes while a step is being drawn."""
    found = []
    explorer.painter.paint(lambda: (explorer.scene.draw(step), found.append(look())), 1000)
    return found[0]


def drag(explorer, ax, start, end):
    explorer.scene.press(ax, *start)
    explorer.scene.drag(*end)
    explorer.set()
