"""A saved game replays to the same state, or says what is wrong with it."""

import json
from contextlib import suppress
from random import Random
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.play import save_file
from rulewright.compiler.play.save_file import BadRecord, parse_record
from rulewright.compiler.play.session import Session, replay
from rulewright.dsl.diagnostics.message import Message
from support.messages import refused, refused_with
from support.tables import PARLOUR, Seated

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
OLD = {"version": 1, "edition": None}


@pytest.fixture(scope="module")
def played():
    return Seated(seed=5).choose("Gamble", "Plot", "43", "Offer Ruby").session


def changed(session, **entries):
    return json.dumps(save_file.as_json(session.record()) | entries).encode()


def test_a_record_replays_to_the_same_state_and_goes_on_with_the_same_dice(played):
    again = replay(played.graph, parse_record(save_file.as_text(played.record()).encode()))
    assert again.state == played.state
    straight = Seated(seed=5).choose("Gamble", "Plot", "43", "Offer Ruby", "Gamble").session
    again.move(straight.moves[-2])
    again.run()
    assert again.moves == straight.moves


def test_undo_goes_back_over_the_dice_which_then_fall_the_same():
    game = Seated(seed=3).choose("Offer Ruby")
    before = list(game.session.state), game.log(1)
    after = list(game.choose("Gamble").session.moves)
    assert game.session.undo()
    assert (game.session.state, game.log(1)) == before
    assert game.choose("Gamble").session.moves == after
    assert [game.session.undo() for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize("seed", range(3))
def test_random_bots_play_the_game_that_the_interpreter_plays_from_that_seed(played, seed):
    session = Session(played.graph, seed)
    machine, dice = session.machine, Rng.for_game(seed)
    session.run(lambda seat: lambda state, dice, _: dice.below(len(machine.choices(state))))
    state, moves = machine.start(), []
    while machine.status(state) in ("choice", "chance"):
        moves.append(machine.advance_at_random(state, dice))
    assert (session.moves, session.state) == (moves, state)


def test_the_checksum_is_made_of_names_and_values():
    session = Seated().choose("Offer Ruby").session
    facts = [
        *("(place) ruby=tray", "(1) tray=ruby", "(seen) ruby=3"),
        *("(place) opal=player_1.hand", "(seen) opal=1"),
        *("(place) jade=player_2.hand", "(seen) jade=2"),
        *("(place) onyx=player_2.hand", "(seen) onyx=2"),
    ]
    assert session.record().state == f"{sum(crc32(f.encode()) for f in facts) % 2**32:08x}"


@settings(seeded, max_examples=25)
@given(st.integers(0, 2**53 - 1), st.integers(0, 40), st.integers(0, 3))
def test_any_game_with_undoing_replays_to_the_same_state_and_log(played, seed, length, undone):
    session, random = Session(played.graph, seed), Random(seed)
    for made in range(length):
        session.run()
        if session.status == "choice":
            session.move(random.randrange(len(session.machine.choices(session.state))))
        if made % 4 == undone:
            session.undo()
    again = replay(played.graph, parse_record(save_file.as_text(session.record()).encode()))
    assert (again.state, again.entries) == (session.state, session.entries)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"format": "other"}, Message("saves.not-a-save")),
        ({"version": 3}, Message("saves.newer", version=3)),
        ({"version": 0}, Message("saves.older")),
        ({"moves": 1}, Message("saves.bad-entry", name="moves")),
        ({"moves": [0]}, Message("saves.bad-move", count=1)),
        (
            {"moves": [{"seat": 1, "option": "plot", "picks": [[]]}]},
            Message("saves.bad-move", count=1),
        ),
        (
            {"moves": [{"chance": 3}]},
            Message("saves.impossible", move=Message("saves.move-of-chance", count=1, made="3")),
        ),
        (
            {"moves": [{"seat": 2, "option": "x"}]},
            [Message("saves.move-of-player", seat=2, made="x"), Message("saves.damaged")],
        ),
        ({"moves": []}, Message("saves.elsewhere", cause=Message("saves.damaged"))),
        ({"places": {"ruby": 1}}, Message("saves.bad-entry", name="places")),
        (OLD | {"moves": [1.5]}, Message("saves.bad-number", count=1)),
        ({"moves": [0] * 100_001}, Message("saves.wanted-moves", most=100_000)),
        ({"seed": True}, Message("saves.bad-entry", name="seed")),
        ({"settings": {"goal": 3}}, Message("saves.bad-entry", name="settings")),
        (
            OLD | {"moves": [-1]},
            [
                Message("saves.impossible", move=Message("saves.move", count=1)),
                Message("saves.changed-or-damaged"),
            ],
        ),
        (OLD | {"moves": [5, 7]}, Message("saves.impossible", move=Message("saves.move", count=2))),
        (
            OLD | {"moves": [0, 0, 0]},
            Message("saves.after-the-end", move=Message("saves.move", count=3)),
        ),
        (OLD | {"moves": [0]}, Message("saves.elsewhere")),
        (OLD | {"moves": [99], "game": "chess"}, Message("saves.other-game", saved="chess")),
    ],
)
def test_what_is_wrong_with_a_record_is_said(played, entries, cause):
    with refused_with(BadRecord, cause):
        replay(played.graph, parse_record(changed(played, **entries)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", Message("saves.not-a-save")),
        (b"\x89PNG\r\n", Message("saves.not-a-save")),
        (b"[" * 100_000, Message("saves.not-a-save")),
        (b"1" * 10_000, Message("saves.not-a-save")),
        (b'{"format": "rulewright-record", "ver', Message("saves.cut-short", line=1)),
        (b" " * 16_000_001, Message("saves.too-large", most=16_000_000)),
    ],
    ids=lambda value: getattr(value, "key", ""),
)
def test_what_is_no_record_is_refused(content, cause):
    with refused_with(BadRecord, cause):
        parse_record(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_an_editor_saved_again_still_reads(played, encoding):
    assert parse_record(save_file.as_text(played.record()).encode(encoding)) == played.record()


def test_a_record_outlives_any_change_to_the_rules_that_it_has_not_met(played):
    text = PARLOUR.replace('"Plot"', '"Scheme"').replace(
        "track heat", "track more: 0 to 3\ntrack heat"
    )
    text = text.replace("    hide g\n", "    hide g\n    more += 1\n")
    again = replay(Seated(text).session.graph, played.record())
    assert again.state != played.state and again.record().state == played.record().state
    with refused(BadRecord, "saves.changed"):
        replay(Seated(PARLOUR.replace("+= pips", "+= pips + 1")).session.graph, played.record())


@seeded
@given(st.data())
def test_a_mutated_file_replays_or_is_refused(played, data):
    content = bytearray(changed(played))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        new = st.binary(max_size=3) | st.text('0123456789-,[]{}"e', max_size=3).map(str.encode)
        content[at : at + data.draw(st.integers(0, 4))] = data.draw(new)
    with suppress(BadRecord):
        assert replay(played.graph, parse_record(bytes(content))).graph is played.graph


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@seeded
@given(st.data())
def test_any_value_in_any_entry_replays_or_is_refused(played, data):
    key = data.draw(st.sampled_from(list(save_file.as_json(played.record()))))
    with suppress(BadRecord):
        record = parse_record(changed(played, **{key: data.draw(ANY_JSON)}))
        assert replay(played.graph, record).state == played.state
