"""Bold, italics and icons in a designer's text, and one word that has two meanings."""

import pytest

from rulewright.compiler import load
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.printing import Sheets, translation
from rulewright.compiler.wording.rich_text import Icon, Styled
from support.decks import drawing, game, marked


@pytest.mark.parametrize(
    ("typed", "runs"),
    [
        ("A **b** *c*", ("A ", Styled("b", "strong"), " ", Styled("c", "emphasis"))),
        ("A ***b***", ("A ", Styled("b", "strong-emphasis"))),
        ("**B *c***", (Styled("B ", "strong"), Styled("c", "strong-emphasis"))),
        ("Take **{1 + 1} cards**", ("Take ", Styled("2 cards", "strong"))),
        ("Roll 2*3*4, or * or *", ("Roll 2*3*4, or * or *",)),
        (r"A \*b\* and a note*", ("A *b* and a note*",)),
    ],
)
def test_asterisks_in_pairs_are_marks(typed, runs):
    assert Deck(marked(f'note a "One": story "{typed}"\n')).cards[0].front.story == (runs,)


def test_without_the_hint_asterisks_print_as_typed():
    assert Deck(game('note a "One": story "A **b**"\n')).cards[0].front.story == (("A **b**",),)


def test_the_rule_sheet_has_the_styles_too():
    sheets = Sheets(marked('rule "Haste": text "Be **quick**, ***very*** quick."\n'))
    assert b"Be <strong>quick</strong>, <strong><em>very</em></strong>" in sheets.rules("html")
    assert b"Be **quick**, ***very*** quick." in sheets.rules("markdown")


def test_an_icon_needs_only_its_file_and_play_shows_no_marks(tmp_path):
    (tmp_path / "icons").mkdir()
    (tmp_path / "icons/sun.svg").write_text(drawing('<circle r="3"/>'))
    (tmp_path / "sun.rules").write_text(
        'game "Sun":\n    print markup\ncard a "Hot {icon sun}"\n'
        'play:\n    say "The **bright** {icon sun} rises."\n    end in a draw\n'
    )
    sunny = load(tmp_path / "sun.rules")
    files = {file.name: file for file in sunny.build(tmp_path / "out", quick=True)}
    assert "**bright" not in files["play.html"].read_text("utf-8")
    titled = game('note a "Hot {icon sun}"\n', tmp_path)
    assert Deck(titled).cards[0].front.title == ("Hot ", Icon(tmp_path / "icons/sun.svg", "sun"))


def test_one_word_for_two_kinds_of_thing_has_a_translation_for_each(tmp_path):
    text = 'kind armour is a card "Armour"\nnote glow "Light"\narmour vest "Light"\n'
    file = tmp_path / "languages/fr.po"
    file.parent.mkdir()
    file.write_text('msgid "Light"\nmsgstr "Lumière"\n', "utf-8")

    def titles():
        return [card.title for card in Deck(game(text, tmp_path), "fr").cards]

    assert titles() == ["Lumière", "Lumière"]
    entry = 'msgctxt "kind armour"\nmsgid "Light"\nmsgstr '
    written = translation(game(text, tmp_path), "fr", file).decode()
    file.write_text(written.replace(f'{entry}"Lumière"', f'{entry}"Légère"'), "utf-8")
    assert titles() == ["Lumière", "Légère"]
