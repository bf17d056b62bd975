"""Choices that differ only in which copy they take are one, to players, bots and searches."""

import pytest

from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.choice_labels import offers
from rulewright.compiler.play.session import Session
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wording.localizer import Localizer
from support.agreement import assert_agrees, graph_of

ORCHARD = """\
game "Orchard"
players 2
kind fruit is a card:
    bruises: 0 to 3
fruit plum "Plum": copies 3
fruit quince "Quince"
zone basket: fruits{basket}
    starts with fruits
zone bowl: fruits
track favourite: fruit
track picked: 0 to 9
effect pick again:
    player_1 chooses other from basket
    other.bruises += 1
play:
{steps}
    end in a draw
"""
ONE = "player_1 chooses f from basket"

# The zone's options, the steps, and how many choices are offered each time if the first is taken.
CASES = {
    "three plums are one choice": ("", [ONE], [2]),
    "the group's too": ("", ["group chooses f from basket"], [2]),
    "a changed field tells one apart": ("", ["(last of plum).bruises = 1", ONE], [3]),
    "so does a track that names it": ("", ["favourite = item 2 of plum", ONE], [3]),
    "so does its zone": ("", ["move last of plum to bowl", "player_1 chooses f from fruits"], [3]),
    "so does its place in a row": (", in order", [ONE], [4]),
    "backs are picked blindly": (", face down", [ONE], [4]),
    "unless they are shown": (", face down", ["show basket to player_1", ONE], [2]),
    "a name that is read later tells one apart": (
        "",
        [ONE, "player_1 chooses g from basket", "if f is g: picked = 1"],
        [2, 3],
    ),
    "even in the calling rule": ("", [ONE, "pick again", "picked = f.bruises"], [2, 3]),
    "but not a name that is done with": ("", [ONE, "picked = f.bruises", "pick again"], [2, 2]),
    "a list tells those in it from the others": (
        "",
        ["let few = the first 2 of (basket where bruises is picked)", ONE, "move few to bowl"],
        [3],
    ),
    "a secret pick may have singled out any": (
        "",
        [ONE, "secretly pick wormy at random from basket", "if f is wormy: picked = 1"],
        [4],
    ),
    # Plum twice, two plums, plum then quince, quince then plum, quince twice; and to rest.
    "one copy twice is not two copies": (
        "",
        ["player_1 chooses:", "    option pair for a in basket, b in basket", "    option rest"],
        [6],
    ),
}


@pytest.mark.parametrize(("basket", "steps", "expected"), CASES.values(), ids=CASES)
def test_play_and_both_back_ends_offer_the_same_choices(basket, steps, expected):
    graph = graph_of(ORCHARD.format(basket=basket, steps="\n".join(f"    {s}" for s in steps)))
    session, engine, counts = Session(graph), Engine(graph), []
    while session.status == "choice":
        shown = offers(session.machine, session.viewer(1), Localizer(graph.program))
        numbers = sorted(offer.number for offer in shown)
        assert numbers == session.machine.offered(session.state)
        assert numbers == engine.moves([session.state])[:, 1].tolist()
        counts.append(len(numbers))
        session.move(0)
    assert counts == expected
    assert_agrees(engine, seed=1, games=6)


def test_a_saved_move_may_take_a_copy_that_is_not_offered():
    graph = graph_of(ORCHARD.format(basket="", steps=f"    {ONE}\n    favourite = f"))
    machine = Machine(graph)
    assert machine.offered(machine.start()) == [0, 3]
    assert Engine(graph).step([machine.start()], [2]).tolist() == [Session(graph, 0, [2]).state]


def test_any_copy_may_be_taken_if_a_secret_field_may_name_one():
    steps = f"    player_2.spoiled = item 2 of plum\n    {ONE}"
    rules = ORCHARD.format(basket="", steps=steps) + "extend player:\n    spoiled: fruit, secret\n"
    machine = Machine(graph_of(rules))
    assert machine.offered(machine.start()) == [0, 1, 2, 3]
