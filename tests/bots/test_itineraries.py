"""Where a newcomer goes, and when, in stories that are small enough to know the best way."""

from functools import cache

import numpy as np
import pytest

from rulewright.compiler.bots.fresh_starts import Attempt
from rulewright.compiler.bots.groups import Group
from rulewright.compiler.bots.model import Model
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.session import playable
from support.programs import program

ISLAND = """
    scenario "The island"
    use time_stories
    run_length = 16
    runs = 2
    first_location = quay
    characteristic might "Might"
    receptacle ann "Ann":
        dice: 2 might
    receptacle bob "Bob":
        dice: 2 might
    token chart "Chart":
        kept between runs
    token oar "Oar"
    ending away "Away":
        victory
    location quay "The quay":
        card A "View"
        card B "The boulder":
            test might: 30 neutral, 4 heart
            on success:
                reveal mine
        card C "The path":
            on reading:
                reveal hut
        card D "The rack":
            on reading:
                gain oar
        card E "The box":
            on reading:
                gain chart
        card F "The gulls"
    location mine "The mine":
        hidden
        card A "View"
        card B "Coal"
        card C "More coal"
        card D "Yet more coal"
    location hut "The hut":
        hidden
        kept between runs
        card A "View"
        card B "The bed"
        card C "The boat":
            option "Row":
                spend oar
                end with away
"""


@cache
def island():
    graph = playable(program(ISLAND))
    return graph.plain or graph


def value(graph, state, name):
    (slot,) = (v.offset for v in graph.layout.variables if v.field and v.field.name == name)
    return state[slot]


def test_a_group_finds_out_which_run_is_the_last_and_what_is_kept():
    model, attempts = Model(island(), is_new=True), {}
    state, attempt = model.start, Attempt()
    for dice in range(2000):
        if (run := value(model.graph, state, "failed_runs")) not in attempts:
            attempt = attempts[run] = model.fresh_starts.attempt(state, attempt)
        if run:
            break
        state = model.engine.advance([dice], model.imagined(state[None], model.faces.card_of == 0))
        state = np.array(state[1][0])
    assert [attempt.is_last for attempt in attempts.values()] == [False, True]
    kept = {model.tasks.milestones[number].fact.subject.name for number in attempts[1].kept}
    assert kept == {"chart", "hut"}


@pytest.mark.parametrize("seed", range(4))
def test_a_newcomer_gives_up_a_hopeless_test_but_reads_the_rest_before_it_leaves(seed):
    graph, (machine, group) = island(), seated()
    state, rng, moves, unread = machine.start(), Rng.for_game(seed), [], None
    things = {thing.name: thing.id for thing in graph.program.things if thing}
    while machine.status(state) != "ended":
        if unread is None and value(graph, state, "here") == things["hut"]:
            seen = graph.layout.seen
            unread = [card for card in "BCDEF" if not state[seen.slot(things[f"quay.{card}"])]]
        if machine.status(state) == "chance":
            moves.append(machine.advance_at_random(state, rng))
        else:
            moves.append(group(list(state), Rng(rng.state), moves))
            machine.make_move(state, moves[-1])
            rng.below(1)
    assert unread == []
    assert (state[1], value(graph, state, "failed_runs")) == (things["away"], 0)


@cache
def seated():
    return Machine(island()), Group(island(), is_new=True)
