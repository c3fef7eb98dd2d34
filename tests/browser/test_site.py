"""The reading edition, opened from file:// as on a train."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lecture_lib.cli import main
from tests.support import CHAPTERS

PAGES = ["index", "glossary", "formulas", *(chapter.stem for chapter in CHAPTERS)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    main(["site", str(folder)])
    return folder


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere_and_the_page_is_light(site, name):
    path = site / f"{name}.html"
    page = read(path)
    for link in (urlsplit(a["href"]) for a in page.select("a[href]")):
        if not link.scheme:
            target = site / link.path if link.path else path
            assert target.is_file(), link
            assert not link.fragment or read(target).find(
                id=[link.fragment, unquote(link.fragment)]
            )
    pictures = {tag.get("src") or tag["data-src"] for tag in page.select("img, [data-src]")}
    files = [path, *(site / "static").iterdir(), *(site / picture for picture in pictures)]
    assert sum(file.stat().st_size for file in files) < 5_000_000
    assert all(len(image["alt"]) > 20 for image in page.select("img"))


def test_every_chapter_adds_to_the_lists_and_leads_to_the_next(site):
    for chapter, after in pairwise(CHAPTERS):
        assert (
            read(site / f"{chapter.stem}.html").select_one("[rel=next]")["href"]
            == f"{after.stem}.html"
        )
    for name in ["index", "glossary", "formulas"]:
        linked = {a["href"] for a in read(site / f"{name}.html").select("main a")}
        assert linked >= {f"{chapter.stem}.html" for chapter in CHAPTERS}
    terms = [term.text.strip().casefold() for term in read(site / "glossary.html").select("dt")]
    assert [term for term in terms if terms.count(term) > 1] == []


@pytest.mark.parametrize("name", PAGES)
def test_on_a_phone_with_no_network(browser, site, name):
    page = browser.new_page(viewport={"width": 375, "height": 700}, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((site / f"{name}.html").as_uri())

    for film in page.locator(".film:has(.scrubber)").all():
        film.locator("input").fill("1")
        film.get_by_label("Step back").click()
        first = film.locator("img").get_attribute("src"), film.locator("figcaption").inner_text()
        film.get_by_role("button", name="Play").click()
        expect(film.locator("img")).not_to_have_attribute("src", first[0])
        film.locator("input").fill(film.locator("input").get_attribute("max"))
        expect(film.locator("figcaption")).not_to_have_text(first[1])
        page.wait_for_function("i => i.naturalWidth", arg=film.locator("img").element_handle())

    if name[0].isdigit():
        solution = page.locator("details:has(> summary:text-is('Worked solution')) > p").first
        expect(solution).to_be_attached()
        expect(solution).to_be_hidden()
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert name == "index" or page.locator("math").count()
    page.evaluate("document.querySelectorAll('pre, code, table, figure').forEach(e => e.remove())")
    assert not re.findall(r".*(?:\\[a-zA-Z]+|\$\S+\$|\*\*).*", page.inner_text("main")), (
        "raw markup"
    )
    assert not errors
    assert all(url.startswith((site.as_uri(), "data:")) for url in requests)
    page.close()
