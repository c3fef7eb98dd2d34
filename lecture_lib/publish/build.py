"""Write the site: an index, a page for each chapter, a glossary and a formula sheet."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup
from nbconvert import TemplateExporter
from nbconvert.filters import Highlight2HTML
from pygments.formatters import HtmlFormatter

from lecture_lib.inputs import InputError
from lecture_lib.progress_bar import progress
from lecture_lib.publish.chapter import Chapter, run_chapter, save_picture
from lecture_lib.publish.frames import FILM
from lecture_lib.publish.prose import to_html

HERE = Path(__file__).parent
MARK = ".lecture-lib-site"  # says that a folder is ours to write over


def build(notebooks: list[Path], site: Path) -> None:
    if not notebooks:
        raise InputError(
            "There are no chapters there. Their names start with a number: 00_….ipynb."
        )
    if site.exists() and any(site.iterdir()) and not (site / MARK).exists():
        raise InputError(f"{site} holds other files. Choose a new or empty folder for the site.")
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        running = [pool.submit(run_chapter, path) for path in notebooks]
        chapters = [job.result() for job in progress(running, "Running chapters")]
    (site / "figures").mkdir(parents=True, exist_ok=True)
    (site / MARK).touch()
    shutil.copytree(HERE / "static", site / "static", dirs_exist_ok=True)
    colours = HtmlFormatter(style="xcode").get_style_defs(".highlight")
    (site / "static" / "code.css").write_text(colours, encoding="utf-8")
    for name, html in _pages(chapters, site).items():
        (site / name).write_text(html, encoding="utf-8")


def _pages(chapters: list[Chapter], site: Path) -> dict[str, str]:
    exporter = TemplateExporter(
        template_file="cells.html.j2",
        extra_template_paths=[str(HERE / "templates")],
        filters={
            "prose": to_html,
            "python": Highlight2HTML(pygments_lexer="ipython3"),
            "picture": partial(save_picture, site),
        },
    )

    def page(template: str, **values: object) -> str:
        found = exporter.environment.get_template(f"{template}.html.j2")
        return found.render(chapters=chapters, **values)

    terms = [(*entry, chapter) for chapter in chapters for entry in chapter.entries("Terms")]
    pages = {
        "index.html": page("index"),
        "glossary.html": page("glossary", terms=sorted(terms, key=lambda t: t[0].casefold())),
        "formulas.html": page("formulas"),
    }
    for before, chapter, after in zip([None, *chapters], chapters, [*chapters[1:], None]):
        body, _ = exporter.from_notebook_node(chapter.notebook, {"film": FILM})
        # A heading ends in the # that links to it.
        sections = [
            (h["id"], h.text[:-1]) for h in BeautifulSoup(body, "html.parser").select("h2[id]")
        ]
        pages[chapter.page] = page(
            "chapter", chapter=chapter, body=body, sections=sections, before=before, after=after
        )
    return pages
