"""Driving the playtest page in a real browser."""

import json
import os
import shutil
from contextlib import contextmanager
from copy import copy
from unittest.mock import patch

import pytest

from rulewright.compiler.play.log import lines
from rulewright.compiler.play.save_file import from_json
from rulewright.compiler.play.session import replay
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.web import page, setups
from rulewright.compiler.web.printed import Printer
from rulewright.compiler.wording.localizer import Localizer
from support.programs import ROOT

NOUGHTS = ROOT / "examples" / "tic_tac_toe.rules"
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

# An icon stands for its label, as it does in the terminal.
TEXTS = """(selector) => [...document.querySelectorAll(selector)].map((element) =>
    [...element.childNodes].map((node) => node.alt === undefined ? node.textContent
        : (node.previousSibling?.alt === undefined ? "" : ", ") + node.alt).join(""))"""

CLICKS = """(most) => {
    const goOn = () => {
        for (let b; (b = document.querySelector(".curtain button, .done")); ) b.click();
    };
    let [dice, made] = [1, 0];
    for (; made < most; made += 1) {
        goOn();
        const offers = document.querySelectorAll("#asking .offer");
        if (!offers.length) break;
        dice = (dice * 48271) % 2147483647;
        offers[dice % offers.length].click();
    }
    goOn();
    return made;
}"""


def installed(*names):
    """The path of a browser. Without it the test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if os.environ.get("RULEWRIGHT_NEEDS_BROWSER"):
        assert found, f"RULEWRIGHT_NEEDS_BROWSER is set, but no {names[0]} is on PATH"
    elif not found:
        pytest.skip(f"no {names[0]} on PATH")
    else:
        pytest.importorskip("playwright")
    return found


@contextmanager
def chromium():
    found = installed(*_BROWSERS)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=found, args=flags)


@contextmanager
def printing_little():
    """Printing is most of the cost of a page: here it has no rule sheet, one deck, one set-up."""

    def printers_of(game, codes):
        first = Printer(game, Localizer(game.program, codes[0]))
        printers = {code: copy(first) for code in codes}
        for code, printer in printers.items():
            printer.localizer = Localizer(game.program, code)
        return printers

    with (
        patch.object(page, "printers_of", printers_of),
        patch.object(Sheets, "rules", return_value=b""),
        patch.object(setups, "MOST_SETUPS", 1),
    ):
        yield


class Tab:
    """One page, with no network. `troubles` has its errors, and any request that it made."""

    def __init__(self, browser, **options):
        self.context = browser.new_context(offline=True, **({"reduced_motion": "reduce"} | options))
        self.page, self.troubles = self.context.new_page(), []
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.troubles.append(error.stack or error.message))
        self.page.on("console", lambda said: self.troubles.append(said.text))
        self.page.on(
            "request",
            lambda request: (
                request.url.startswith(("blob:", "data:", self.address))
                or self.troubles.append(request.url)
            ),
        )

    def open(self, file):
        self.address = file.as_uri()
        self.page.goto(self.address)
        self.page.wait_for_selector("dialog.start")
        return self

    def leave(self):
        """Forgets the game, and gives the troubles that it had."""
        self.page.evaluate("localStorage.clear(); Storage.prototype.setItem = () => {}")
        troubles, self.troubles = self.troubles, []
        return troubles

    def start(self, *bots):
        for seat, bot in enumerate(bots):
            self.page.locator("dialog select").nth(seat).select_option(bot)
        self.page.click("dialog .primary")
        return self

    def press(self, key):
        """As a person would who means it: another key comes first, or it could pass for a slip."""
        self.page.keyboard.press("Shift")
        self.page.keyboard.press(key)

    def devtools(self):
        return self.context.new_cdp_session(self.page)

    def texts(self, selector):
        return self.page.evaluate(TEXTS, selector)

    def offers(self):
        return self.texts("#asking .offer > span")

    def log(self):
        self.page.evaluate("document.querySelector('#log .quiet')?.click()")
        return self.texts("#log li > span")

    def click_at_random(self, most):
        return self.page.evaluate(CLICKS, most)

    def kept(self):
        """The record that survives a reload."""
        (kept,) = self.page.evaluate("Object.values(localStorage)")
        return json.loads(kept)["record"]

    def save(self, path):
        with self.page.expect_download() as download:
            self.page.click(".outcome button:not(.primary)")
        download.value.save_as(path)
        return path


def log_in_python(graph, record, viewers, language=None):
    """As the page shows it: without the headings that nothing follows yet."""
    session = replay(graph, from_json(record))
    told = lines(session.entries, viewers, Localizer(graph.program, language))
    while told and told[-1].key == "phase":
        told.pop()
    return [line.text for line in told]
