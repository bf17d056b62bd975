"""The table is drawn as text, as the `look` hints say."""

import pytest

from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.display_hints import check_looks
from support.messages import assert_says, suggesting
from support.programs import program
from support.tables import MARKET, Seated

FIELD = """
game "Field"
players 2

kind patch is a cell "Patch":
    flag muddy "muddy":
        look symbol "~"

kind scout "Scout":
    owner "Owner": player
    at "At": patch
    look symbol "S"

scout ada "Ada":
    owner: player_2

board land "The land" of patches:
    {board}

play:
    ada.at = first of land.cells where muddy
    player_1 chooses spot from land.cells
    spot.owner = player_1
    player_1 chooses again from land.cells
    player_1 wins
"""


def field(*rows):
    return Seated(FIELD.replace("{board}", "\n    ".join([*rows, 'key "m": muddy'])))


def test_squares_are_drawn_as_in_chess():
    assert field("squares", 'row "..m"', 'row "._."').choose("a1").table(1)[:8] == [
        "The land",
        "      +------------+",
        "    2 | .   .   S~ |",
        "    1 | X       .  |",
        "      +------------+",
        "        a   b   c",
        "  S Scout · ~ Muddy · X Player 1",
        "  c2: Ada [Player 2]",
    ]


def test_hexes_share_their_edges():
    assert field("hexes", 'row " m"', 'row ". ."').choose("b1").table(1)[1:8] == [
        "        _.-' '-._",
        "       |  a2 ~   |",
        "       |    S    |",
        "   _.-' '-._ _.-' '-._",
        "  |   a1    |   b1    |",
        "  |         |    X    |",
        "   '-._ _.-' '-._ _.-'",
    ]


def test_players_stand_on_a_board_of_linked_places():
    game = Seated("""
        game "Pilgrims"
        players 2
        kind town is a cell "Town"
        board road "The road" of towns:
            town inn "Inn"
            town gate "Gate"
            link inn, gate
        extend player:
            at: town = inn
        play:
            player_2.at = gate
            player_1 chooses n from 1 to 2
            end in a draw
    """)
    assert game.table(1) == [
        "The road",
        "  Inn -> Gate",
        "  Gate -> Inn",
        "  Inn: Player 1",
        "  Gate: Player 2",
    ]


TOUR = """
game "Tour"

kind room "Room":
    contains exhibits
kind exhibit is a card "Exhibit":
    back "Case {letter this}"
    face down
    flag stolen "stolen"
    look unless stolen
kind guest "Guest":
    at "At": exhibit
        look pawn
kind badge is a token "Badge":
    flag earned "earned":
        look hidden
    look when earned

room hall "The hall":
    exhibit A "Mask"
    exhibit B "Urn"
    exhibit C "Comb"
guest ivy "Ivy"
badge early "Early bird"
badge late "Night owl"
zone box: badges
zone shelf "The shelf": badges, in order
    look pile
zone tray "The tray": badges
    look unless empty
track fines "Fines": 0 to 9
    look unless empty
badge red "Red"
badge blue "Blue"

track here "Here": room
    look parts
track steps "Steps": 0 to 9
    look hidden

play:
    here = hall
    show hall.A
    hall.C is now stolen
    ivy.at = hall.B
    early is now earned
    red is now earned
    blue is now earned
    move red, blue to shelf
    steps += 1
    player_1 chooses n from 1 to 2
    player_1 wins
"""


def test_hints_decide_what_is_on_the_table():
    assert Seated(TOUR).table(1) == [
        "The hall:",
        "  Mask",
        "  Case B <- Ivy",
        "The shelf: 2, with Blue on top · Badge: Early bird",
    ]


def test_what_is_left_off_while_empty_comes_back_with_something_in_it():
    table = Seated(TOUR.replace("steps += 1", "fines += 1\n    move red to tray")).table(1)
    assert table[0] == "Fines: 1"
    assert "The tray: Red" in table[-1]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("look pile", "look piel", suggesting("pile")),
        ("look when earned", "look when earnt", suggesting("earned")),
        ("look when earned", "look pile", Message("looks.misplaced-pile")),
        ("look when earned", 'look colour "red;x"', Message("looks.form-of-colour")),
        ("look when earned", 'look symbol "long"', Message("looks.form-of-symbol")),
        ("look pawn", "look parts", Message("looks.misplaced-parts")),
        ("look parts", "look pawn", Message("looks.misplaced-pawn")),
        ("look pile", "look pile high", Message("looks.nothing-follows")),
    ],
)
def test_a_wrong_hint_is_an_error_at_its_line(old, new, said):
    assert check_looks(program(TOUR)) == []
    (found,) = check_looks(program(TOUR.replace(old, new)))
    assert_says(found, said)
    assert old in TOUR.split("\n")[found.span.line - 1]


def test_things_to_choose_among_are_there_from_the_start_but_not_a_foe_or_a_part():
    table = "\n".join(Seated(MARKET).table(1))
    assert "Well (Water: 3)" in table and "Wolf" not in table and "Spring" not in table


def test_the_log_says_whose_turn_it_is_and_tells_a_walk_in_one_line():
    game = Seated("""
        game "Walk"
        board path:
            squares 4 by 1
        extend player:
            at: cell = a1
        phase turn of {p: player} "A turn":
            repeat 2 times:
                p.at = the cell east of p.at
        phase rest of {p: player} "A rest":
            log "Somebody rests"
            do nothing
        play:
            turn of player_1
            rest of player_1
            end in a draw
    """)
    assert game.log(1)[:3] == ["A turn: Player 1", "Player 1 → b1 → c1.", "Somebody rests"]


def test_a_shuffle_that_an_effect_makes_only_now_and_then_is_told():
    game = Seated("""
        game "Stock"
        card ace "Ace":
            copies 3
        zone deck "The deck": cards, in order, face down
            starts with cards
        effect we mix:
            shuffle deck
        effect we restock:
            if deck is not empty:
                shuffle deck
        play:
            we mix
            we restock
            end in a draw
    """)
    assert game.log(1)[:3] == ["We mix.", "We restock.", "Shuffled: the deck."]
    assert game.table(1) == ["The deck: 3 cards"]
