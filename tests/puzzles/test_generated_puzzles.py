"""On generated houses, the back ends agree, and no search gets further than the clues allow."""

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.graph.layout import ENDING
from rulewright.compiler.graph.puzzles import flag_slot
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.engine import Engine
from support.agreement import assert_agrees, graph_of, successors_of
from support.generated_puzzles import house
from support.programs import compiled


def test_both_back_ends_play_a_house_alike(long):
    for seed in range(60 if long else 5):
        assert_agrees(Engine(graph_of(house(seed).text())), seed)


def opened_by_some_play(graph):
    """Goes through every position, whatever its hours, and gives the rooms that are ever open."""
    machine, program = Machine(graph), graph.program
    kind = next(kind for kind in program.kinds if kind.name == "room")
    hours = next(v.offset for v in graph.layout.variables if v.name == "hours")
    slots = [flag_slot(graph, kind.fields[0], room) for room in kind.things]
    waiting, met = [machine.start()], set()
    while waiting:
        state = waiting.pop()
        state[hours] = 30
        if tuple(state) not in met:
            met.add(tuple(state))
            waiting += [after for _, _, after in successors_of(machine, state) if not state[ENDING]]
    return {room for room, slot in enumerate(slots) if any(state[slot] for state in met)}


def test_the_moves_on_offer_open_just_the_rooms_whose_clues_can_be_had(long):
    for seed in range(200 if long else 12):
        made = house(seed)
        assert opened_by_some_play(graph_of(made.text())) == made.reachable(), made.text()


def test_the_quick_check_blames_a_clue_just_if_one_shuts_the_victory_away(long):
    verdicts = set()
    for seed in range(200 if long else 14):
        made = house(seed)
        found = check_game(compiled(made.text()), quick=True).diagnostics
        errors = {one.code for one in found if one.severity == "error"}
        is_shut = len(made.reachable()) <= len(made.doors)
        assert errors == ({"clue-behind-door"} if is_shut else set()), made.text()
        verdicts.add(is_shut)
    assert verdicts == {True, False}
