"""The wheel, in a clean environment outside the checkout."""

import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.lab import evaluate, run_all, serve
from tests.support import CHAPTERS, ROOT


def test_the_wheel_runs_a_chapter_with_a_live_explorer(browser, tmp_path):
    # Without isolation, the wheel is built by the locked hatchling that is installed here.
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    notebooks = [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".ipynb")]
    assert sorted(notebooks) == [f"lecture_lib/notebooks/{chapter.name}" for chapter in CHAPTERS]
    programs = tmp_path / "env" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    install = [programs / "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*install, wheel], check=True)

    start = [programs / "lecture-lib", "start"]
    with serve(tmp_path / "course", browser, start) as lab, lab.open(CHAPTERS[2].name) as page:
        run_all(page)
        assert str(programs.parent) in evaluate(page, "ll.__file__")
        expect(page.locator("[data-mime-type$='stderr'], [data-mime-type$='error']")).to_have_count(
            0
        )
        view = page.locator(".lecture-explorer:has(.scrubber:not([hidden]))").last
        view.scroll_into_view_if_needed()
        step = view.get_attribute("data-step")
        view.get_by_label("Step forward" if step == "0" else "Step back").click()
        expect(view).not_to_have_attribute("data-step", step)
