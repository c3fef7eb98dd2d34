"""An explorer without its kernel: the still that a saved notebook shows, and picture files."""

import base64
import io
import textwrap
from collections.abc import Iterator
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from lecture_lib.inputs import check_choice
from lecture_lib.plots.style import INK

NOTICE = "This is a still picture. To make it live, choose Run ▸ Run All Cells."
LINE = 23  # pixels


def still_bundle(picture: Image.Image, caption: str) -> dict[str, str]:
    """The picture above its caption and a notice, as a notebook output."""
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(line, 108)]
    still = Image.new("RGB", (picture.width, picture.height + LINE * (len(lines) + 1) + 8), "white")
    still.paste(picture)
    pen = ImageDraw.Draw(still)
    font = ImageFont.truetype(str(font_manager.findfont("DejaVu Sans")), 16)
    for i, line in enumerate([*lines, NOTICE]):
        shade = "#666666" if line is NOTICE else INK
        pen.text((10, picture.height + 4 + LINE * i), line, shade, font)
    png = io.BytesIO()
    still.save(png, "PNG")
    return {"image/png": base64.b64encode(png.getvalue()).decode()}


def save_pictures(
    pictures: Iterator[Image.Image], path: Path, seconds_each: float, overwrite: bool
) -> None:
    check_choice("The file's ending", path.suffix.lower(), [".png", ".jpg", ".jpeg", ".gif"])
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
    first = next(pictures)
    if path.suffix.lower() == ".gif":
        first.save(
            path, save_all=True, append_images=pictures, duration=1000 * seconds_each, loop=0
        )
    else:
        first.save(path)
