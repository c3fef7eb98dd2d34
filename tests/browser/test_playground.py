"""Upload a file to the playground, draw on it, and read its Python, in real JupyterLab."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import lecture_lib as ll
from tests.browser.lab import evaluate, restart, run_all, save_and_reload, upload

PLAY = "import lecture_lib as ll\nplay = ll.explore.playground()\nplay"


@pytest.fixture(autouse=True)
def nothing_remembered(lab):
    (lab.folder / ".playground.json").unlink(missing_ok=True)


def test_upload_answer_copy_and_paste(lab, tmp_path):
    X, y = ll.datasets.moons(40)
    table = X.assign(kind=y).set_axis(["<b>무게</b>", "price $", "종류"], axis=1).astype(object)
    good, bad = tmp_path / "mine.xlsx", tmp_path / "notes.csv"
    with pd.ExcelWriter(good) as writer:
        table[:20].to_excel(writer, sheet_name="trial", index=False)
        table.iloc[3, 1] = "-"
        table.to_excel(writer, sheet_name="all", index=False)
    bad.write_text("colour,ripe\nred,yes\ngreen,no\n")

    with lab.run(PLAY, "") as page:
        caption = page.locator(".lecture-explorer .caption")
        menus, answer = page.locator(".lecture-controls select"), page.get_by_label("answer")
        expect(caption).to_contain_text("/103")
        expect(answer).to_be_hidden()
        for _ in range(2):  # the same file can be sent again
            upload(page, good)
            answer.select_option(label="sheet='all'")
            answer.select_option(label="missing=['-']")
            expect(caption).to_contain_text("/12 ")
            expect(answer.locator("option:checked")).to_have_text("sheet='all', missing=['-']")
            expect(menus.nth(2).locator("option:checked")).to_have_text("<b>무게</b>")
            upload(page, bad)
            expect(caption).to_contain_text("two numeric columns")
        assert (lab.folder / good.name).read_bytes() == good.read_bytes()

        menus.first.select_option(label=good.name)
        expect(caption).to_contain_text("/12 ")
        shown = caption.text_content()
        page.get_by_label("show the Python").check()
        expect(page.locator(".lecture-listing pre")).to_contain_text("'<b>무게</b>'")
        expect(caption).to_be_hidden()
        page.locator(".lecture-listing button").click()
        cell = page.locator(".jp-CodeCell").last
        cell.locator(".cm-content").click()
        page.keyboard.press("Control+V")
        page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-RenderedImage")).to_have_count(2)
        printed = " ".join(cell.locator(".jp-OutputArea").all_inner_texts())
        scores = re.findall(r"accuracy: ([\d.]+)", printed)
        assert [f"{float(score):.1%}" for score in scores] == re.findall(r"= ([\d.]+%)", shown)


def test_a_drawing_outlives_the_page_and_the_kernel(lab):
    with lab.run(PLAY) as page:
        view = page.locator(".lecture-explorer")
        data = page.locator(".lecture-controls select").first
        data.select_option(label="draw your own")
        expect(view).to_contain_text("needs 4 points")
        for label, x in [("A", 120), ("B", 280)]:
            page.get_by_label("adds").select_option(label=label)
            for height in (120, 170, 220):
                version = view.get_attribute("data-version")
                view.locator("canvas").click(position={"x": x, "y": height})
                expect(view).not_to_have_attribute("data-version", version)
        expect(view).to_contain_text("logistic 2/2")
        assert evaluate(page, "''.join(play.data[1])") == "'AAABBB'"
        code = evaluate(page, "play.code")
        restart(page)
        save_and_reload(page)
        run_all(page)
        expect(view).to_contain_text("logistic 2/2")
        assert evaluate(page, "play.code") == code


def test_an_upload_past_the_limit_is_refused_in_words(lab, tmp_path):
    huge = tmp_path / "huge.csv"
    huge.write_text("a,b,c\n" + "1,2,x\n" * 9_000_000)
    with lab.run("import lecture_lib as ll\nll.explore.playground()") as page:
        upload(page, huge)
        expect(page.locator(".lecture-explorer .caption")).to_contain_text("50 MB")
    assert not (lab.folder / huge.name).exists()
