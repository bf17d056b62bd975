"""A saved game opens after the rules have been edited, or says what stands in its way."""

import json
import re
import warnings

import pytest

from rulewright.compiler import WrongCall, load
from rulewright.dsl.diagnostics.message import Message
from support.messages import refused_with, shows
from support.orchard import BEG, MEDLAR, ORCHARD, PLUM, QUINCE, REWORKED, SELL, SLOE
from support.tables import rulewright, written

DRAWN = ["quince", "plum#2", 'fruit "Medlar"', 'fruit "Sloe"', "plum"]
"""Player 1 sells the quince and the medlar, for 7. Player 2 begs and sells the sloe, for 6."""
FIG = 'fruit fig "Fig"\n'


def sale(seat, name):
    return [{"chance": name}, {"seat": seat, "option": "sell", "picks": [name]}]


MOVES = [
    *sale(1, DRAWN[0]),
    {"chance": DRAWN[1]},
    {"seat": 2, "option": '"Beg"', "place": "2/2"},
    *sale(1, DRAWN[2]),
    *sale(2, DRAWN[3]),
    {"chance": DRAWN[4]},
]


def by_hand(folder, moves, version=2, **more):
    record = {"format": "rulewright-record", "version": version, "game": "parlour", "variants": []}
    record |= {"players": 2, "settings": {}, "seed": 0, "moves": moves, **more}
    (file := folder / "saved.json").write_text(json.dumps(record))
    return file


@pytest.fixture
def saved(tmp_path):
    file = by_hand(tmp_path, MOVES)
    load(written(tmp_path, ORCHARD)).replay(file).save(file)
    return file


def coins(match):
    return [int(figure) for figure in re.findall(r"Coins: (\d+)", match.table())]


def test_a_save_names_its_moves_and_its_edition(saved):
    record = json.loads(saved.read_text())
    assert (record["version"], record["moves"], len(record["edition"])) == (2, MOVES, 12)
    assert record["places"]["plum#2"] == "fruit 2/6"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (PLUM, FIG + PLUM),
        (PLUM + QUINCE, QUINCE + PLUM),
        ("copies 3", "copies 5"),
        ('"Quince"', '"Golden apple"'),
        ('"Medlar"', '"Dog apple"'),
        (SELL + BEG, BEG + SELL),
        ('"Beg"', '"Ask for alms"'),
        ('"Sell {sold}"', '"Hawk {sold}"'),
    ],
)
def test_it_survives_an_edit_without_a_word(saved, tmp_path, before, after):
    assert before in ORCHARD
    with warnings.catch_warnings(action="error"):
        match = load(written(tmp_path, ORCHARD.replace(before, after))).replay(saved)
    assert (match.seat, coins(match)) == (1, [7, 6])


@pytest.mark.filterwarnings("ignore:it was played with edition")
@pytest.mark.parametrize(
    "text",
    [
        REWORKED,
        ORCHARD.replace(MEDLAR + SLOE, SLOE + 'fruit "Fig"\n' + MEDLAR),
        ORCHARD.replace("fruit quince", "fruit pear"),
    ],
    ids=["retitled", "reordered", "renamed"],
)
def test_it_finds_cards_that_have_no_name_or_another(saved, tmp_path, text):
    assert coins(load(written(tmp_path, text)).replay(saved)) == [7, 6]


def test_comments_do_not_make_a_new_edition_but_a_title_does(saved, tmp_path):
    def edition(text):
        load(written(tmp_path, text)).play().save(file := tmp_path / "new.json")
        return json.loads(file.read_text())["edition"]

    assert edition(f"# A note.\n\n{ORCHARD}") == json.loads(saved.read_text())["edition"]
    assert edition(ORCHARD.replace('"Quince"', '"Pear"')) != edition(ORCHARD)


ANY = "ANYTHING"
PILES = Message("saves.corrected-piles")


def warned_of(message):
    """A Python warning holds only text, so the catalogue words what is expected."""
    return pytest.warns(UserWarning, match=re.escape(str(message)).replace(ANY, ".*"))


def test_a_changed_figure_is_said(saved, tmp_path):
    with warned_of(Message("saves.other-edition", saved=ANY, edition=ANY)):
        match = load(written(tmp_path, ORCHARD.replace("worth: 3", "worth: 9"))).replay(saved)
    assert coins(match) == [13, 6]


def test_a_card_that_is_gone_is_named(saved, tmp_path):
    move = Message("saves.move-of-chance", count=1, made="quince")
    with refused_with(WrongCall, move, Message("saves.changed")):
        load(written(tmp_path, ORCHARD.replace(QUINCE, ""))).replay(saved)


def test_keys_of_a_later_release_are_passed_over(tmp_path):
    file = by_hand(tmp_path, [move | {"note": "Hm."} for move in MOVES], notes=[])
    assert coins(load(written(tmp_path, ORCHARD)).replay(file)) == [7, 6]


def test_version_1_is_replayed_with_the_variant_that_holds_the_earlier_play(tmp_path):
    text = """\
game "Race"
players 2
setting steps = 3
variant short:
    replays version 1
    print nothing
    steps = 2
play:
    player_1 chooses n from (steps to 4)
    (player_1 if n is 2 else player_2) wins
"""
    game, file = load(written(tmp_path, text)), by_hand(tmp_path, [0], version=1)
    assert game.play().choices == ("3", "4")
    match = game.replay(file)
    match.save(file)
    assert match.winners == game.replay(file).winners == (1,)
    assert json.loads(file.read_text())["variants"] == ["short"]


def test_version_1_goes_as_far_as_it_can_and_its_file_is_kept(tmp_path):
    game = written(tmp_path, ORCHARD)
    things = [thing and thing["name"] for thing in load(game).graph()["things"]]
    file = by_hand(tmp_path, [things.index("quince"), 0, things.index("plum"), 7], version=1)
    before = file.read_bytes()
    result = rulewright("play", game, "--replay", file)
    assert result.exit_code == 0
    assert shows(
        result.stderr,
        "saves.corrected-in-part",
        fault=Message("saves.corrected-copies"),
        made=3,
        saved=4,
    )
    assert rulewright("play", game, "--replay", file, "--save", file).exit_code == 2
    assert file.read_bytes() == before


PEEK = """\
game "Peek"
players 2
kind gem is a card
gem ruby "Ruby"
gem opal "Opal"
gem jade "Jade"
zone bag "The bag": gems, {pile}
    starts with gems
zone tray "The tray": gems
play:
    player_1 chooses bid from 1 to 3
    {step}
    player_2 chooses other from 1 to 3
    player_1 wins
"""


@pytest.mark.parametrize(
    ("pile", "step"),
    [("shuffled", "move top of bag to tray"), ("shuffled, in order", "draw from bag to tray")],
)
@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ([1, 2], Message("saves.corrected-in-part", fault=PILES, made=1, saved=2)),
        ([1], Message("saves.corrected-elsewhere", fault=PILES)),
    ],
)
def test_version_1_stops_where_a_pile_was_not_read_by_chance(tmp_path, pile, step, moves, said):
    game = load(written(tmp_path, PEEK.format(pile=pile, step=step)))
    with warned_of(said):
        match = game.replay(by_hand(tmp_path, moves, version=1))
    assert match.seat == 2


def test_version_1_of_a_game_that_swaps_hands_opens_with_all_its_moves(tmp_path):
    text = """\
game "Trade"
players 2
card king "King": starts in player_1.hand
card baron "Baron": starts in player_2.hand
zone hand "Hand" for each player: cards, seen by owner
play:
    player_1 chooses n from 1 to 2
    swap player_1.hand with player_2.hand
    player_2 chooses m from 1 to 2
    end in a draw
"""
    game, file = load(written(tmp_path, text)), by_hand(tmp_path, [0], version=1)
    # The checksum is the one that the first release wrote for this position.
    file.write_text(json.dumps(json.loads(file.read_text()) | {"state": "8bd23b30"}))
    with pytest.warns(UserWarning):
        assert game.replay(file).seat == 2
