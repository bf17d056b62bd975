"""Migrates a save of version 1 that shuffled a pile which is `in order`.

In version 1, `shuffle` laid such a pile out whole, with one move for each card from the top down,
and a draw took no move. Here a shuffle takes no move, and each draw or look takes one. So the save
is played as it was written, and then again with each card coming up where the shuffle had put it.
"""

from collections import deque
from collections.abc import Iterator

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING, WINNERS, State
from rulewright.compiler.interpreter import events
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.interpreter.zones import contents, depth_of, place_of
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.lowering.piles import shuffles_in
from rulewright.compiler.play.save_file import Record
from rulewright.compiler.play.session import NotOffered, Session
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program import steps as s
from rulewright.dsl.value_classes import evolve


def laid_out_piles(graph: Graph) -> set[int]:
    """The ids of the piles that version 1 kept as it keeps any zone that is `in order`."""
    piles = (zone for zone in graph.layout.zones.values() if zone.shuffled)
    return {pile.thing.id for pile in piles if not shuffles_in(pile)}


def migrated(game: Compiled, graph: Graph, record: Record) -> Session | None:
    """The whole saved game; none if it does not replay, or read a pile that it never shuffled."""
    if not (piles := laid_out_piles(graph)):
        return None
    old = Session(_as_in_version_1(game, piles), record.seed)
    picks, others = deque[int](), deque[int]()
    new = Session(graph, record.seed)
    try:
        for move in record.moves:
            if not isinstance(move, int):
                return None
            is_pick = _is_shuffling(old.graph, old.state[AT])
            is_pick = is_pick and move in old.machine.outcomes(old.state)
            is_pick = is_pick and place_of(old.graph, old.state, move) in piles
            (picks if is_pick else others).append(move)
            old.move(move)
        for move in _moves(graph, piles, picks, others):
            new.move(move)
    except NotOffered:
        return None
    is_same = _position(old.graph, old.state) == _position(graph, new.state)
    return new if is_same and not others and old.has_reached(record) else None


def _as_in_version_1(game: Compiled, piles: set[int]) -> Graph:
    program = game.again(game.program.setup).program
    for kind in {program.thing(pile).kind for pile in piles}:
        assert kind.holding is not None
        kind.holding = evolve(kind.holding, shuffled=False)
    return lower(program, spread=frozenset(piles))


def _moves(graph: Graph, piles: set[int], picks: deque[int], others: deque[int]) -> Iterator[int]:
    """The moves of the same game. Each is checked by the caller before it is made here."""
    machine, happened = Machine(graph), list[events.Event]()
    state, ranks = machine.start(happened.append), dict[int, int]()
    initial = list(graph.initial)
    places = [place_of(graph, initial, thing) for thing in range(len(graph.program.things))]
    while True:
        # A shuffle hides each card of its pile, as it took one pick for each.
        for event in happened:
            if isinstance(event, events.Moved):
                places[event.thing] = event.destination
            is_in_pile = isinstance(event, events.Shown) and places[event.thing] in piles
            if is_in_pile and picks and _is_shuffle(graph, event.node):
                ranks[picks[0]] = -len(picks)
                picks.popleft()
        happened.clear()
        move = _from_pile(machine, state, piles, ranks)
        if move is None and not others:
            return
        yield (move := others.popleft() if move is None else move)
        machine.make_move(state, move, happened.append)


def _from_pile(
    machine: Machine, state: State, piles: set[int], ranks: dict[int, int]
) -> int | None:
    """The card that a waiting draw or look finds in one of the piles, or the depth from which a
    card is being taken out of one. It is none if something else waits."""
    graph = machine.graph
    node = graph.nodes[state[AT]]
    if not isinstance(node, n.Chance) or machine.status(state) != "chance":
        return None
    if not isinstance(node.origin.step, s.Draw | None):
        return None
    outcomes, settling = machine.outcomes(state), graph.nodes[node.next]
    card, is_gap = outcomes[0], node.target.type is None
    if is_gap:
        if not isinstance(settling, n.Set) or settling.variable is not graph.layout.depth:
            return None
        card = machine.read(settling.indices[0], state)
    if (pile := place_of(graph, state, card)) not in piles:
        return None
    depths = {one: depth_of(graph, state, one) for one in contents(graph, state, pile)}
    if not ranks.keys() >= (unsettled := {one for one in depths if not depths[one]}):
        return None
    lying = sorted(unsettled, key=ranks.__getitem__)
    if is_gap:
        return outcomes[lying.index(card)]
    deepest = machine.read(settling.value, state) if isinstance(settling, n.Set) else 1
    return lying[len(set(range(1, deepest)) - {*depths.values()})]


def _is_shuffle(graph: Graph, at: n.NodeId) -> bool:
    return isinstance(graph.nodes[at].origin.step, s.Shuffle)


def _is_shuffling(graph: Graph, at: n.NodeId) -> bool:
    return isinstance(graph.nodes[at], n.Chance) and _is_shuffle(graph, at)


def _position(graph: Graph, state: State) -> list[int]:
    """The outcome, each field, and where each thing is."""
    layout = graph.layout
    kept = (v for v in layout.variables if v.role == "field" or v is layout.place)
    return [state[ENDING], state[WINNERS], *(x for v in kept for x in state[v.offset :][: v.size])]
