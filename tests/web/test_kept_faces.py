"""A page whose faces come from the cache is the very page that would be made without it."""

import zlib

import pytest
from PIL import Image

from rulewright.compiler.print.cards.svg_export import KeyedFaces
from rulewright.compiler.web.page import play_page
from rulewright.dsl.driver import compile_game
from rulewright.grammar import user_cache

GAME = """game "Toll"
card gate "Gate":
    text "Pay two."
card wall "Wall":
    text "Climb it."
play: end in a draw
"""


@pytest.fixture
def page(tmp_path, monkeypatch):
    """Gives the page of a text, and how many faces were drawn for it."""
    drawn, real = [], KeyedFaces.drawn
    monkeypatch.setattr(KeyedFaces, "drawn", lambda *a: drawn.extend(a[1]) or real(*a))

    def made(text, remembers=True):
        drawn.clear()
        (tmp_path / "toll.rules").write_text(text, "utf-8")
        return play_page(compile_game(tmp_path / "toll.rules"), remembers=remembers), len(drawn)

    return made


def test_only_an_edited_card_is_drawn_again_and_a_damaged_entry_is_passed_over(page):
    edited = GAME.replace("two", "three")
    _, every = page(GAME)
    fresh, _ = page(edited, remembers=False)
    assert page(edited) == (fresh, 2)  # Its front, in each of two languages.
    for entry in (user_cache.folder() / "results").iterdir():
        entry.write_bytes(zlib.compress(entry.name.encode() + b'\n[{"a":[7]},[]]'))
    assert page(edited) == (fresh, every)


def test_cards_that_share_a_photograph_at_two_sizes_are_all_drawn_again(page, tmp_path):
    Image.effect_noise((40, 40), 60).convert("RGB").save(tmp_path / "stone.png")
    shared = GAME.replace("    text", '    picture "stone.png"\n    text')
    shared = shared.replace('"Wall":', '"Wall":\n    print card size 50 by 70')
    assert page(shared) == page(shared)
