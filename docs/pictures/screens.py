"""Makes the pictures of what opens in a browser. It needs the `test` extra, and Chromium."""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


def opened(page: Page, file: Path, *command: str | Path) -> None:
    subprocess.run([Path(sys.executable).with_name("rulewright"), *command, file], check=True)
    page.goto(file.as_uri())


def save(png: bytes, name: str) -> None:
    picture = Image.open(io.BytesIO(png)).quantize(256, Image.Quantize.FASTOCTREE)
    picture.save(HERE / name, optimize=True)


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 680})
        story = Path(folder, "story.svg")
        opened(page, story, "graph", EXAMPLES / "gamebook.rules", "--story", "--out")
        save(page.locator("svg").first.screenshot(), "story.png")
        play = Path(folder, "play.html")
        opened(page, play, "play", "drowned_observatory", "--seed", "1", "--web")
        page.click("dialog .primary")
        for _ in range(3):
            page.wait_for_timeout(1000)
            page.locator("#asking .offer").first.click()
        page.wait_for_timeout(1500)
        save(page.screenshot(), "playtest.png")


if __name__ == "__main__":
    main()
