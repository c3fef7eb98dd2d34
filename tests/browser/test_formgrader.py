"""A written answer is marked in Formgrader, and the mark reaches grades.csv and the feedback."""

import base64
import io
import os
import sys

from matplotlib.figure import Figure
from playwright.sync_api import expect

from tests.browser.lab import serve
from tests.homework.course import Notebook, grade, release

ANSWER = r"""Most rows are healthy. <script>window.ran = true</script>

| threshold | missed |
|---|---|
| 0.17 | 7 |

Precision is $\frac{TP}{TP + FP}$. ![pasted](attachment:a.png)"""
# `serve` passes the folder first. Formgrader looks for its gradebook where the server started.
LAB_IN_FOLDER = (
    "import os, sys; os.chdir(sys.argv.pop(1)); from jupyterlab.labapp import main; main()"
)


def test_marking_a_written_answer(browser, tmp_path):
    (tmp_path := tmp_path / "ML%20course").mkdir()
    out = release(tmp_path, ["id,name", "007,<b>Ada</b>"])
    Figure(figsize=(3, 2)).add_subplot().plot([1, 3, 2])[0].figure.savefig(plot := io.BytesIO())
    picture = {"image/png": base64.b64encode(plot.getvalue()).decode()}
    notebook = Notebook(out, "007").set("rare", ANSWER).add("plt.plot([1, 3, 2])", after="rare")
    notebook["rare"]["attachments"] = {"a.png": picture}
    notebook.cells[-1]["outputs"] = [{"output_type": "display_data", "data": picture}]
    notebook.save(tmp_path / "in" / "007" / "hw5.ipynb")
    assert grade(out, tmp_path / "in")["007"]["status"] == "not-yet-marked"

    with serve(out, browser, (sys.executable, "-c", LAB_IN_FOLDER)) as lab:
        page = browser.new_page(viewport={"width": 1280, "height": 2400})
        page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        page.goto(f"{lab.url}/lab?token={lab.token}")
        page.get_by_role("menuitem", name="Nbgrader").click(timeout=120_000)
        page.get_by_role("menuitem", name="Formgrader").first.click()
        form = page.frame_locator("iframe")
        form.get_by_role("link", name="Manual Grading").click()
        for heading in ("Assignment ID", "Notebook ID"):
            form.locator("table", has_text=heading).get_by_role("link", name="hw5").click()
        form.get_by_role("link", name="Submission #1").click()
        expect(form.get_by_text("Most rows are healthy.")).to_be_visible()
        expect(form.get_by_text("finds nobody")).to_be_visible()  # the model answer
        expect(form.locator("input#spam")).to_have_attribute("placeholder", "4")
        expect(form.locator("math mfrac")).to_be_visible()
        cell = form.get_by_role("cell", name="0.17")
        assert cell.evaluate("cell => parseFloat(getComputedStyle(cell).paddingRight)") > 5
        widths = form.locator(".shown img").evaluate_all("all => all.map(i => i.naturalWidth)")
        assert widths == [300, 300]
        form.locator("input#spam").press_sequentially("1x")  # refused, so the automatic 4 stays
        for box, value, kind in [("#rare", "1,5", "grade"), ("#rare-comment", "Good.", "comment")]:
            with page.expect_response(f"**/api/{kind}/*"):
                form.locator(box).click()
                form.locator(box).press_sequentially(value)
                form.locator(box).blur()
        assert form.locator("body").evaluate("() => window.ran") is None
        if shots := os.environ.get("SHOTS"):
            page.screenshot(path=f"{shots}/formgrader.png")
        page.close()

    row = grade(out, tmp_path / "in", "--timeout", 30)["007"]  # a new limit, so it is run again
    assert (row["status"], row["rare"], row["total"]) == ("graded", "1.5", "9.5")
    assert "Good." in (out / "feedback" / "007.html").read_text(encoding="utf-8")
