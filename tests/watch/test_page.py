"""The author's page of `rulewright watch`, in a real browser, through a writer's sitting."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support.messages import shows
from support.pages import PHONE, chromium
from support.programs import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")

STARTER = (ROOT / "scenarios" / "time_stories" / "starter.rules").read_text("utf-8")
MARKUP = "<img src=x onerror=alert(1)>"
STATUSES = """() => {
    const status = document.querySelector("#status");
    window.statuses = [];
    new MutationObserver(() => statuses.push(status.className)).observe(status, {attributes: true});
}"""


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    (draft := file.with_name(".draft")).write_text(text.replace(old, new), "utf-8")
    draft.replace(file)


@contextmanager
def watching(game, text):
    game.write_text(text, "utf-8")
    command = [sys.executable, "-m", "rulewright.compiler.cli", "watch", game, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with chromium() as browser, subprocess.Popen(command, **pipes) as watch:
        troubles, address = [], watch.stdout.readline().split()[-1]

        def opened(**options):
            page = browser.new_context(**options).new_page()
            page.set_default_timeout(180_000)
            page.on("pageerror", lambda error: troubles.append(error.stack))
            page.goto(address)
            return page

        try:
            yield opened, watch
        finally:
            watch.kill()
        assert not troubles


def press(page, selector):
    page.focus(selector)
    page.keyboard.press("Enter")


def test_it_keeps_the_writers_place(tmp_path):
    game = tmp_path / "market.rules"
    wares = "".join(f'ware w{n} "Ware {n}":\n    story "Tale {n}"\n' for n in range(16))
    text = f'game "Market"\nkind ware is a card "Ware":\n    story: text\n{wares}'
    text += 'zone basket "The basket": wares\n    starts with wares\n'
    text += (
        'effect idle:\n    say "Oh"\nplay:\n    player_1 chooses w from basket\n    player_1 wins\n'
    )
    with watching(game, text) as (opened, watch):
        page = opened(viewport={"width": 900, "height": 600})
        page.wait_for_selector("#findings article")
        press(page, "#findings summary")
        page.evaluate("document.querySelector('#findings article').isTheSame = true")
        page.evaluate("document.querySelector('#shelf').scrollTo(0, 700)")
        press(page, "#piles figure:has(img[alt='Ware 7']) > button")
        scrolled = page.evaluate("document.querySelector('#shelf').scrollTop")
        enlarged = page.get_attribute("dialog img", "src")

        edit(game, '"Ware 7"', json.dumps(MARKUP))
        page.wait_for_function("() => document.querySelector('#changed img')?.naturalWidth")
        assert page.get_attribute("#changed img", "alt") == MARKUP
        assert page.get_attribute("dialog img", "src") != enlarged
        assert page.evaluate("document.querySelector('#shelf').scrollTop") == scrolled > 0
        page.keyboard.press("Escape")
        page.wait_for_selector("#status:is(.proving, .fresh)")
        assert page.evaluate("document.querySelector('#findings article').isTheSame")
        assert page.get_attribute("#findings", "open") is None

        edit(game, "ware w2 ", 'ware pear "Pear"\nware w2 ')
        page.wait_for_selector("#changed img[alt='Pear']")
        page.wait_for_selector("#status:is(.proving, .fresh)")
        assert page.locator("#changed figcaption").all_inner_texts() == ["pear"]

        page.fill("#find", "tale 12")
        assert page.locator("#piles figcaption").all_inner_texts() == ["w12"]
        press(page, "#piles figcaption button")
        assert page.inner_text("dialog [aria-current]") == 'ware w12 "Ware 12":'
        page.keyboard.press("Escape")
        page.fill("#find", "no such words")
        assert page.inner_text("#no-card") and not page.locator("#piles figure").count()

        press(page, "nav a[href='#rules-view']")
        page.frame_locator("#rules iframe").get_by_text("The basket").first.wait_for()
        press(page, "nav a[href='#reference-view']")
        edit(game, "from basket", "from baskte")
        page.wait_for_selector(".stale #findings[open] .error:has-text('`basket`')")
        edit(game, '"The basket"', '"The crate"')
        edit(game, "from baskte", "from basket")
        page.wait_for_selector("#status:is(.proving, .fresh)")
        page.go_back()
        page.wait_for_selector("#rules:not([inert], .outdated) iframe:only-of-type:not(.loading)")
        page.frame_locator("#rules iframe").get_by_text("The crate").first.wait_for()

        watch.send_signal(signal.SIGINT)
        page.wait_for_selector("#status.stopped")
        said, complaints = watch.communicate(timeout=60)
    assert watch.returncode == 0
    assert shows(said, "reports.preview-stays")
    assert "baskte" in complaints and "Traceback" not in complaints


def test_it_is_the_authors_one_window(tmp_path):
    game = tmp_path / "clock.rules"
    with watching(game, STARTER) as (opened, _):
        page = opened()
        table = page.frame_locator("#table iframe")
        page.wait_for_selector("#status.good")

        press(page, "nav a[href='#table-view']")
        press(page, "#starts summary")
        # The table takes the focus when it has loaded, which may be between two keys.
        page.dispatch_event("#starts button:has-text('The tower')", "click")
        table.locator("#log").get_by_text("Dust hangs in the air").wait_for()
        edit(game, "Dust hangs", "Soot hangs")
        table.locator("#log").get_by_text("Soot hangs in the air").wait_for()

        press(page, "nav a[href='#map-view']")
        page.wait_for_selector("#map iframe:not(.loading)")
        page.frame_locator("#map iframe").locator("[data-name='tower_key']").press("Enter")
        assert page.inner_text("dialog [aria-current]").startswith("token tower_key")
        page.keyboard.press("Escape")

        press(page, "#downloads summary")
        with page.expect_download() as download:
            press(page, "#downloads li:first-child button")
        assert download.value.suggested_filename == "rules.pdf"
        assert download.value.path().read_bytes().startswith(b"%PDF")

        press(page, "nav a[href='#balance-view']")
        page.frame_locator("#balance iframe").locator(".lead").wait_for()

        # The quick check finds nothing wrong with a run that is too short to win.
        page.wait_for_selector("#status.good")
        page.evaluate(STATUSES)
        edit(game, "run_length = 12", 'run_length = 1\nnever "Here": here is square and time is 1')
        page.wait_for_selector("#status.fresh.bad")
        statuses = page.evaluate("statuses")
        assert "proving open" in statuses and not any("good" in one for one in statuses)
        press(page, "#findings article:has-text('Here') button:nth-child(2)")
        table.locator("#log").get_by_text("It has been noon").wait_for()
        assert not table.locator("#log").get_by_text("Soot hangs").count()

        phone = opened(**PHONE)
        phone.wait_for_selector("#piles img")
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert [file.name for file in tmp_path.iterdir()] == ["clock.rules"]
