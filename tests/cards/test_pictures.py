"""A card's pictures: layers, the focus, and art that is not drawn yet."""

import pytest

from rulewright.dsl.driver import compile_game
from support.decks import OPENING, drawing, game, printed

RED, BLUE = "#ff0000", "#0000ff"


def colours(compiled, **press):
    page = printed(compiled, **press)[0]
    return page.colours((0, 0, *page.size))


@pytest.fixture
def folder(tmp_path):
    for name, x, colour in (("red", 2, RED), ("blue", 6, BLUE)):
        disc = f'<circle cx="{x}" cy="4" r="1" fill="{colour}"/>'
        (tmp_path / f"{name}.svg").write_text(drawing(disc))
    return tmp_path


def test_a_second_picture_lies_over_the_first(folder):
    text = 'note a "Two":\n    picture "red.svg"\n    picture "blue.svg"\n'
    assert {RED, BLUE} <= colours(game(text, folder))


def test_a_picture_replaces_that_of_a_ruleset(folder):
    (folder / "base.rules").write_text('ruleset "Base"\ncard a "One": picture "red.svg"\n')
    text = 'use base\nextend a: picture "blue.svg"\n'
    assert {RED, BLUE} & colours(game(text, folder)) == {BLUE}


@pytest.mark.parametrize(("focus", "kept"), [("", set()), ("5, 50", {RED}), ("90, 0", {BLUE})])
def test_cropping_keeps_the_focus(tmp_path, focus, kept):
    ends = f'<path d="M0 0h9v9H0z" fill="{RED}"/><path d="M81 0h9v9h-9z" fill="{BLUE}"/>'
    (tmp_path / "wide.svg").write_text(drawing(ends).replace("0 0 8 8", "0 0 90 9"))
    text = 'note a "Wide":\n    picture "wide.svg"\n' + f"    print card focus {focus}\n" * bool(
        focus
    )
    assert {RED, BLUE} & colours(game(text, tmp_path)) == kept


def test_art_that_is_not_drawn_yet_is_warned_of_and_marked(folder):
    file = folder / "game.rules"
    file.write_text(f'{OPENING}note a "Draft":\n    picture "red.svg"\n    picture "todo.png"\n')
    draft = compile_game(file)
    assert [(d.code, d.severity) for d in draft.diagnostics] == [("missing-picture", "warning")]
    assert "Art to come todo.png" in printed(draft)[0].text()
    assert RED in colours(draft)
