"""The whole box: tokens, boards, tracks, mats, counters and dice, for every number of players."""

from collections import Counter

import numpy as np
import pytest

from rulewright.compiler.building import build, print_output
from rulewright.compiler.print.box import parts, tiling
from rulewright.compiler.print.box.printing import Box
from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.rich_text import plain
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall, compile_game
from rulewright.dsl.program.claims import Setup
from support.decks import PIXELS, drawing, game, middle, pages_of, printed, sides
from support.messages import refused_with, says
from support.programs import compiled, sound

FERRY = """
game "Ferry"
players 2 to 3
setting depth = 6
for 3 players: depth = 9
board river "River":
    squares 9 by 4
track tide "Tide": 0 to 12 = depth, clamped
track leader "Leader": player
extend player:
    coins "Coins": 0 to 250 = 37, clamped
    boat "Boat": cell
extend cell:
    flag flooded "flooded"
        look colour "#0000ff"
die wind "Wind": faces 0, 1, 1, 3, 5
die plain "Plain": faces 1, 2, 3, 4, 5, 6
kind crew is a token "Crew":
    strength "Strength": 0 to 9
    wounds "Wounds": 0 to 3, clamped
    print card token
    print card shape round
crew oar "Oar" for each player:
    copies 2
    strength: 1
crew troll "Troll":
    strength: depth
    print card size 45 by 45
value the might of {c: crew}: c.strength
modify the might of {c} by 2 while c is troll or leader is player_1
modify the might of {c} by 1 while leader is player_2
play:
    for each p in players:
        roll wind as gust
        p.coins += gust + the might of troll
        tide -= gust
        troll.wounds += 1
        leader = p
        p chooses c from river.cells
        p.boat = c
        c is now flooded
    end in a draw
"""


def ferry(more="", players=None):
    sound(result := compiled(FERRY + more, Setup(players=players)))
    return result


def labels(box):
    counters = (c for c in box.loose.elements() if isinstance(c, parts.Counter))
    return Counter(plain(counter.label) for counter in counters)


def test_the_deck_has_the_pieces_for_the_most_players_and_each_version_of_a_piece():
    def pieces(players):
        faces = ((card.front, card.copies) for card in Deck(ferry(players=players)).cards)
        return [(plain(f.title), plain(f.note), f.further[0].value, n) for f, n in faces]

    oars = [(f"Oar\nPlayer {seat}", "", "1", 2) for seat in (1, 2, 3)]
    # Only the modifier that holds whatever happens in play is on the token.
    trolls = [("Troll", "2 players", "6+2", 1), ("Troll", "3 players", "9+2", 1)]
    assert pieces(None) == [*oars, *trolls]
    assert pieces(2) == [*oars[:2], ("Troll", "", "6+2", 1)]


def test_tokens_of_all_sizes_share_a_sheet_in_their_shapes_and_their_players_colours():
    deck = Deck(
        ferry('extend player_2: look colour "#00aa00"\nextend troll: print card shape square')
    )
    front, back, _ = pages_of(deck.pdf())
    assert front.text().count("Oar") == 6 and front.text().count("Troll") == 2
    left, top, _, _ = green = front.patch("#00aa00")
    assert sides(green) == pytest.approx((2 * 33, 33), abs=1.2)
    assert front.colours((left, top, left + 2, top + 2)) == {"#ffffff"}
    assert middle(green)[0] + middle(back.patch("#00aa00"))[0] == pytest.approx(
        front.size[0], abs=0.2
    )


def test_a_few_tokens_lie_under_the_last_cards():
    front, _, _ = printed(game('note a "Owl"\ntoken t "Egg": print card token\n'))
    assert front.find("Egg")[1] > front.find("Owl")[3]


def test_a_crowded_token_still_prints_and_says_what_it_left_off():
    fields = "".join(f'    f{n} "Figure number {n}": 0 to 9 = 1\n' for n in range(9))
    deck = Deck(game(f'kind peg is a token "Peg":\n{fields}    print card token\npeg p "Pin"\n'))
    assert "Pin" in pages_of(deck.pdf())[0].text()
    assert [says(found, "card_looks.left-off") for found in deck.warnings] == [True]


def test_the_pages_of_a_board_join_into_the_board_at_playing_size():
    deck = ferry("extend river: print box space 40\n")
    whole = pages_of(Box(Deck(deck, press=Press(paper="200x400"))).pdf())[0]
    assert middle(whole.find("i1"))[0] - middle(whole.find("a1"))[0] == pytest.approx(320, abs=0.5)
    box = Box(Deck(deck))
    ((_, board, sheets),) = box.boards
    assert board.size == (372, 172) and [sheet.name for sheet in sheets] == ["A1", "B1"]
    first, second = pages_of(box.pdf())[:2]
    assert "Glue B1 here" in first.text()

    def cut_out(page, width, strip=0):
        left, top = (page.size[0] - width - strip) / 2, (page.size[1] - 172) / 2
        x, y = round(left * PIXELS), round(top * PIXELS)
        return page.pixels[y : y + 1720, x : x + width * PIXELS]

    joined = np.hstack([cut_out(first, 186, tiling.OVERLAP), cut_out(second, 186)])
    assert (joined == cut_out(whole, 372)).mean() > 0.98


def test_a_board_of_too_many_pages_is_left_out_with_a_warning():
    box = Box(Deck(ferry("extend river: print box space 200\n"), press=Press(paper="100x100")))
    assert box.boards == [] and says(box.warnings[0], "box.board-too-large")


def test_a_free_form_board_has_its_places_and_links():
    text = 'board town "Town":\n    cell inn "Inn"\n    cell mill "Mill"\n    cell gate "Gate"\n'
    box = Box(Deck(game(text + "    link inn, mill, gate\n")))
    ((_, board, _),) = box.boards
    at = {plain(cell.lines[0]): (cell.x, cell.y) for cell in board.cells}
    assert [(k.start, k.end) for k in board.links] == [
        (at["Inn"], at["Mill"]),
        (at["Mill"], at["Gate"]),
    ]
    assert all(name in pages_of(box.pdf())[0].text() for name in at)


def test_tracks_and_mats_have_every_value_and_mark_where_play_begins():
    shared, *mats = Box(Deck(ferry())).panels
    (tide,) = shared.tracks
    assert [plain(space) for space in tide.spaces] == [str(n) for n in range(13)]
    assert tide.starts == ((6, "2 players"), (9, "3 players"))
    assert len({mat.palette.band for mat in mats}) == 3
    rows = [(plain(t.label), len(t.spaces), t.starts[0][0]) for t in mats[0].tracks]
    assert rows == [("Coins × 100", 3, 0), ("Coins × 10", 10, 3), ("Coins × 1", 10, 7)]


def test_what_play_changes_has_markers_pawns_counters_and_tiles():
    box = Box(Deck(ferry()))
    pawns = {f"Player {seat}": 1 for seat in (1, 2, 3)}
    assert labels(box) == {"": 1 + 3 * 3, "Leader": 1, "Wounds": 20, **pawns}
    tiles = [(c.colour, c.size, n) for c, n in box.loose.items() if isinstance(c, parts.Cell)]
    assert tiles == [("#0000ff", box.boards[0][1].cells[0].size, 12)]


def test_lines_change_what_the_box_holds():
    hints = """
print box none for tide, leader
extend crew: print box counters 5 for wounds
extend player: print box counters 9 for coins
component "Fares": 12
    print box counters
"""
    box = Box(Deck(ferry(hints, players=2)))
    assert box.panels == []
    assert labels(box) == {"Coins": 9, "Wounds": 5, "Fares": 12, "Player 1": 1, "Player 2": 1}


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("print box counters 9999 for tide", "box.bad-line"),
        ("print box none for tied", "directives.unknown"),
        ("extend crew: print box space 30", "box.misplaced"),
    ],
)
def test_a_line_that_cannot_be_followed_is_reported(line, key):
    (found,) = directives.findings(ferry(line).program)
    assert found.code == "print-hint" and says(found, key)


def test_a_die_of_its_own_has_a_key_for_an_ordinary_one():
    (key,) = Box(Deck(ferry())).dice
    faces = [(numbers, plain(face)) for numbers, face in key.faces]
    assert "10" in key.about and faces == [("1–2", "0"), ("3–6", "1"), ("7–8", "3"), ("9–10", "5")]


def test_a_players_token_has_its_picture_and_a_cell_is_wide_enough_for_it(tmp_path):
    (tmp_path / "ship.svg").write_text(drawing('<path d="M0 0h8v8H0z" fill="#ff00ff"/>'))
    rules = FERRY.replace("p.boat = c", "troll.berth = c") + 'extend crew: berth "Berth": cell\n'
    (tmp_path / "ferry.rules").write_text(rules + 'extend crew: picture "ship.svg"\n')
    deck = Deck(compile_game(tmp_path / "ferry.rules"), press=Press(only=("1",)))
    page = pages_of(deck.pdf())[0]
    assert "Oar" in page.text() and "#ff00ff" in page.colours((0, 0, *page.size))
    assert Box(deck).boards[0][1].cells[0].size == (49, 49)


def test_a_ruleset_whose_tracks_name_nothing_yet_has_a_box():
    assert "Time units" in pages_of(Box(Deck(compile_game("time_stories"))).pdf())[0].text()


def test_only_a_game_that_needs_a_box_gets_one(tmp_path):
    assert tmp_path / "box.pdf" not in build(game('note a "Owl"\n'), tmp_path).files
    with refused_with(WrongCall, Message("box.empty")):
        print_output(game('note a "Owl"\n'), "box", tmp_path / "box.pdf")


def test_cluckthulhus_box_has_what_its_rules_use():
    deck = Deck(compile_game("cluckthulhu"))
    fronts = {card.name: card.front for card in deck.cards}

    def of(kind):
        return [c.front for c in deck.cards if c.things and c.source.kind.name == kind]

    assert len({face.palette.band for face in of("chicken")}) == 4
    assert len({face.emblem for face in of("leader")}) == 9
    cost = [(plain(f.label), f.value) for f in fronts["golem"].groups[0].figures]
    assert cost == [("Stone", "4"), ("Metal", "1")]
    assert {tuple(f.value for f in face.figures[:2]) for face in of("cultist")} == {("1+2", "1+2")}
    settings = (each for n in (1, 2, 3, 4) for each in deck.contexts[n].program.settings)
    armours = [f"{each.value}+2" for each in settings if each.name == "cluckthulhu_armour"]
    assert [face.figures[1].value for face in of("figure")] == armours
    box = Box(deck)
    assert (len(box.boards), len(box.panels), len(box.dice)) == (4, 5, 1)
    (summoner,) = (c for c in box.loose if isinstance(c, parts.Counter) and c.figures)
    assert [figure.value for figure in summoner.figures] == ["+2", "+2"]
