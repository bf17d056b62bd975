"""The designer's own look: finished looks, frames, fonts, tables, second faces and landscape."""

import pytest
from PIL import Image

from rulewright.compiler.checks.driver import check_compiled
from rulewright.compiler.print.cards.faces import Table
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording.card_directives import LOOKS
from rulewright.dsl.diagnostics.diagnostic import CompileError
from support.decks import drawing, game, grown, is_within, marked, middle, printed, sides
from support.fonts import font

FULL = """
extend note:
    cost "Cost": 0 to 9
    flag rare "rare"
    answer "Answer": text
note a "Owl":
    cost: 7
    rare
    story "Which bird hunts by night?"
    answer "The barn owl."
    text "Draw a card."
"""


def card_box(page, width=63.5, height=88.9):
    """Of the first card of a page that has nine, with no bleed."""
    left, top = (page.size[0] - 3 * width) / 2, (page.size[1] - 3 * height) / 2
    return left, top, left + width, top + height


def test_each_look_has_all_the_text_inside_the_cut_and_is_unlike_the_others():
    seen = set()
    for look in LOOKS:
        front, back, _ = printed(game(f"print card look {look}\n{FULL}"), bleed=0)
        for words in ("Owl", "7", "Rare", "Which bird", "The barn owl", "Draw a card"):
            assert is_within(front.find(words), grown(card_box(front), -3.175))
        seen |= {front.pixels[:1100:9, :800:9].tobytes(), back.pixels[:1100:9, ::9].tobytes()}
    assert len(seen) == 2 * len(LOOKS)


@pytest.mark.parametrize("window", [True, False])
def test_a_frame_runs_into_the_bleed_and_never_hides_the_art(tmp_path, window):
    frame = Image.new("RGBA", (750, 1050), "#00aa00")
    frame.paste("#00000000" if window else "#00aa00", (100, 200, 650, 600))
    frame.save(tmp_path / "frame.png")
    (tmp_path / "art.svg").write_text(drawing('<path d="M0 0h8v8H0z" fill="#ff0000"/>'))
    text = 'note a "Owl":\n    picture "art.svg"\n    print card frame "frame.png"\n'
    page = printed(game(text, tmp_path), bleed=3)[0]
    assert sides(page.patch("#00aa00")) == pytest.approx((69.5, 94.9), abs=0.3)
    assert sides(page.patch("#ff0000"))[0] == pytest.approx(46.6 if window else 69.5, abs=0.4)


def test_a_part_has_its_own_font_and_colour(tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/square.ttf").write_bytes(font("Square", "il"))
    hints = 'print card font story "Square"\nprint card colour story "#ff00ff"\n'
    text = f'{hints}note a "Owl":\n    story "il"\n    text "Fill"\n'
    page = printed(game(text, tmp_path, heading='print fonts "fonts"'))[0]
    assert "#ff00ff" in page.colours(page.find("Il")) - page.colours(page.find("Fill"))
    # The square font's letters are 0.6 em wide, and the type has 10 points.
    assert sides(page.find("Il"))[0] > 2.1 + 0.5
    with pytest.raises(CompileError) as refused:
        printed(game('print card font title "Sqare"\nnote a "Owl"\n'))
    assert refused.value.diagnostic.code == "unknown-font"


def test_the_themes_colours_are_on_every_pack():
    colours = {"accent": "#123456", "paper": "#ffffff", "tint": "#ddeeff", "ink": "#202040"}
    heading = "\n    ".join(f'print colour {part} "{value}"' for part, value in colours.items())
    deck = Deck(game('kind map is a card "Map"\nnote a "A"\nmap b "B"\n', heading=heading))
    found = {(p.band, p.paper, p.tint, p.ink) for c in deck.cards for p in [c.front.palette]}
    assert found == {tuple(colours.values())}


def test_rows_between_bars_are_a_table_where_they_are_typed():
    text = (
        r'note a "Die": text "Roll:\n| Roll | Gain |\n|--|--|\n| 1 | None |\n| 6 | Gold |\nPass."'
    )
    page = printed(marked(text))[0]
    (_, roll), (one, first), (gold, second) = (
        middle(page.find(w)) for w in ("Roll:", "None", "Gold")
    )
    assert roll < first < second < middle(page.find("Pass"))[1]
    assert one == pytest.approx(gold, abs=1) and "|" not in page.text()
    assert "| 6 | Gold |" in printed(game(text))[0].text()


def test_fields_make_a_table():
    text = """
    kind level "Level": one of low "Low", high "High"
    extend note:
        rent "Rent": 0 to 99 for each level
        print card table rent
    note a "Inn": rent: 2 low, 10 high
    """
    rows = (((), ("Rent",)), (("Low",), ("2",)), (("High",), ("10",)))
    assert Deck(game(text)).cards[0].front.facts == (Table(rows, headed=True),)


def test_a_text_field_may_be_on_the_back_alone():
    hints = "    print card hide answer\n    print card back shows answer\n"
    front, back, _ = (page.text() for page in printed(game(FULL + hints)))
    assert "Which bird" in front and "barn" not in front
    assert "Answer: The barn owl." in back
    assert not any(words in back for words in ("Which", "Owl", "Rare", "Cost", "Draw"))


def test_a_second_face_is_the_whole_front_of_another_thing():
    text = """
    extend note:
        flipped: note
        print card back face flipped
    note man "Villager":
        flipped: wolf
    note wolf "Werewolf":
        flipped: man
        text "Howl at dusk."
    """
    front, back, _ = (page.text() for page in printed(game(text)))
    assert "Villager" in front and "Werewolf" not in front
    assert "Werewolf Howl at dusk." in back


@pytest.mark.parametrize("hint", ["landscape", "size 88.9 by 63.5"])
def test_a_landscape_card_shares_the_sheet_the_back_and_the_pile(hint):
    text = f'note a "Tall"\nnote b "Wide open": print card {hint}\n'
    tall, wide = Deck(game(text)).cards
    assert (wide.back, wide.pile, wide.front.size) == (tall.back, tall.pile, (63.5, 88.9))
    front, _, _ = printed(game(text))
    across, down = sides(front.find("Wide open"))
    assert down > 3 * across


def test_a_sign_prints_in_place_of_a_number_and_is_warned_of_if_play_reads_it(tmp_path):
    (tmp_path / "notes.csv").write_text("Name,Cost\nBlast,X\nOmen,*\nDash,-\nBolt,1+X\nOwl,2\n")
    text = 'extend note: cost "Cost": 0 to 9\nnotes from "notes.csv"\n'
    figures = [card.front.stats[0].figures[0] for card in Deck(game(text, tmp_path)).cards]
    assert [(f.label, f.value) for f in figures] == [
        (("Cost",), v) for v in ["X", "*", "-", "1+X", "2"]
    ]

    def lines(rules):
        found = check_compiled(game(text + rules, tmp_path)).diagnostics
        return [each.span.line for each in found if each.code == "unplayed-value"]

    assert lines("") == []
    assert lines("value the price of {n: note}: n.cost\n") == [2, 3, 4, 5]
