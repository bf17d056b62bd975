"""A card's text prints as it is typed, in its own direction, and none of it vanishes unseen."""

import re
from unicodedata import normalize

import pytest

from rulewright.compiler.print.cards.printing import Deck
from rulewright.dsl.syntax.formatter import formatted
from support.decks import drawing, game, middle, printed
from support.fonts import font


def test_a_word_with_a_capital_of_its_own_or_a_symbol_gets_no_other():
    text = 'note a "µ-ray": story "pH 7 is neutral."\nnote b "iPhone": story "plain words"\n'
    said = printed(game(text))[0].text()
    assert all(words in said for words in ("µ-ray", "pH 7", "iPhone", "Plain words"))


def test_a_right_to_left_line_begins_at_the_right():
    def across(words):
        page = printed(game(f'note a "Sword": story "{words} 27"\n'))[0]
        return middle(page.find("27"))[0] - middle(page.find("Sword"))[0]

    assert across("Cut") < 0 < across("חרב")


@pytest.mark.parametrize(
    ("shapes", "codes"),
    [
        ("<flowRoot><flowPara>North</flowPara></flowRoot>", ["lost-text"]),
        ("<foreignObject><div>North</div></foreignObject>", ["lost-text"]),
        ("<text>A 龍 B</text>", ["lost-text"]),
        ("<text>North</text><flowRoot><flowPara/></flowRoot>", []),
        ("<switch><foreignObject>North</foreignObject><text>North</text></switch>", []),
    ],
)
def test_text_in_a_drawing_is_printed_or_warned_of(tmp_path, shapes, codes):
    (tmp_path / "map.svg").write_text(drawing(shapes), "utf-8")
    deck = Deck(game('note a "Map": picture "map.svg"\n', tmp_path))
    assert [found.code for found in deck.warnings] == codes


@pytest.mark.parametrize("name", ["किला", "น้ำ", "칼", "தமிழ்", "שָׁלוֹם", "قَلْعَة"])
def test_a_name_may_have_vowel_signs(name, tmp_path):
    name = normalize("NFC", name)
    text = f'note {name} "Fort"\nnote b "Map": story "To the {{{name}}}"\n'
    assert "To the Fort" in printed(game(text))[0].text()
    assert name in formatted(text, "game.rules")
    (tmp_path / "notes.csv").write_text(f"name,title\n{name} 2,Fort\n", "utf-8")
    assert Deck(game('notes from "notes.csv"\n', tmp_path)).cards[0].name == f"{name}_2"


def test_a_long_word_breaks_at_its_soft_hyphens():
    word = "Donau\u00addampf\u00adschiff\u00adfahrts\u00adgesell\u00adschafts\u00adkapitän"
    page = printed(game(f'print card size mini\nnote a "Boat": story "{word}"\n'))[0]
    first_line = page.find("Donau")[3] + 0.5
    above = "".join(
        c for c, box in page.letters() if page.find("Donau")[1] - 1 < box[1] < first_line
    )
    assert re.sub(r"\W", "", above).endswith(("schiff", "fahrts", "gesell"))


def test_a_text_with_no_spaces_breaks_between_letters_but_not_before_a_full_stop(tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/square.ttf").write_bytes(font("Square", "山。"))
    for length in (24, 60):
        text = f'note a "Hill": story "{"山山。" * (length // 3)}"\n'
        page = printed(game(text, tmp_path, heading='print fonts "fonts"'))[0]
        letters = [(c, box) for c, box in page.letters() if c in "山。"]
        margin = min(box[0] for _, box in letters)
        starts = [c for c, box in letters if box[0] < margin + 1]
        assert len(letters) == length and len(starts) > 1 and set(starts) == {"山"}


def test_text_in_an_icon_is_warned_of_too(tmp_path):
    (tmp_path / "sign.svg").write_text(drawing("<text>龍</text>"), "utf-8")
    deck = Deck(game('note a "Map": icon "sign.svg"\n', tmp_path))
    assert [found.code for found in deck.warnings] == ["lost-text"]
