"""The state graph has every state that a game can reach, and the moves between them."""

from collections.abc import Callable, Iterator

import numpy as np

from rulewright.compiler.graph.layout import State
from rulewright.compiler.search.packing import Packing
from rulewright.compiler.search.traversal import Expansion, Numbering, Queue, Traversal
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.memory import WORD
from rulewright.compiler.wasm.results import Numbers, States, Status, Successors
from rulewright.dsl.diagnostics.message import Argument, Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.value_classes import frozen

BATCH_BYTES = 2 << 20
MOST_BYTES = 600 << 20
"""Of states that wait for their turn."""
MOVES_A_STATE = 12
"""A budget of states also allows so many moves for each."""
MOST_STATES = 15_000_000
"""The largest budget whose moves still fit in the memory of a WebAssembly module."""


class TooMany(WrongCall):
    """The work is past a budget. Its text is a clause about the game."""


class TooManyStates(TooMany):
    """The budget is the one that the caller gave."""


class Faulted(Exception):
    """`moves` lead from the start numbered `start` to `state`, which has a rule fault."""

    def __init__(self, start: int, moves: list[int], state: State) -> None:
        super().__init__(start, moves)
        self.start, self.moves, self.state = start, moves, state


@frozen(eq=False)
class StateGraph:
    """This is an explored game. States are numbered as they are found, breadth first, and are not
    kept.

    The moves from state `i` are those from `first[i]` up to `first[i + 1]`, each with its `target`
    and `weight`. `stops` lists the states that have none, and `readings` has a row for each.
    """

    starts: Numbers
    status: Numbers
    seat: Numbers
    first: Numbers
    target: Numbers
    weight: Numbers
    stops: Numbers
    readings: Numbers


def check_budget(states: int) -> None:
    if not 1 <= states <= MOST_STATES:
        raise WrongCall(Message("solve.bad-budget", most=MOST_STATES))


def budget_hint(reason: TooMany) -> Argument:
    return Message("solve.raise-budget") if isinstance(reason, TooManyStates) else ""


def breadth_first(engine: Engine, starts: States) -> tuple[Traversal, Queue, Iterator[Expansion]]:
    """A traversal of whole states, with its queue, and its expansions up to the first fault.

    The expansions raise `Faulted`, or `TooMany` if the queue outgrows the memory allowed.
    """
    queue = Queue(max(1, BATCH_BYTES // (starts.shape[1] * WORD)))
    traversal = Traversal(engine, Packing(engine.graph), queue, starts)

    def expansions() -> Iterator[Expansion]:
        for row in np.flatnonzero(engine.pauses(starts).status == Status.FAULT).tolist():
            raise Faulted(row, [], starts[row].tolist())
        for expansion in traversal.expansions():
            after = expansion.successors
            for row in np.flatnonzero(after.status == Status.FAULT).tolist():
                start, moves = traversal.tree.path(int(expansion.parents[row]))
                raise Faulted(start, [*moves, int(after.move[row])], after.states[row].tolist())
            yield expansion
            if queue.nbytes > MOST_BYTES:
                raise TooMany(Message("solve.too-much-memory", most=MOST_BYTES >> 20))

    return traversal, queue, expansions()


def explore(
    engine: Engine,
    starts: States,
    most_states: int,
    inspect: Callable[[States, Successors], None] | None = None,
) -> StateGraph:
    """`inspect` is shown each state with its successors. Raises `TooMany` or `Faulted`."""
    numbering, moves = Numbering(), 0
    begun, distinct = numbering.add(engine.hashes(starts).tolist())
    traversal, _, expansions = breadth_first(engine, starts := starts[distinct])
    at = engine.pauses(starts)
    pauses = [(at.status, at.seat)]
    readings = [engine.read(starts[at.status > Status.CHANCE])]
    edges = [(np.empty(0, np.int32),) * 2]
    degrees = []
    try:
        for expansion in expansions:
            after = expansion.successors
            if inspect:
                inspect(expansion.states, after)
            targets, new = numbering.add(after.hashes.tolist())
            traversal.keep(expansion, new)
            pauses.append((after.status[new], after.seat[new]))
            readings.append(engine.read(after.states[new[after.status[new] > Status.CHANCE]]))
            edges.append((targets, after.weight.copy()))
            counts = np.bincount(after.parent, minlength=len(expansion.numbers))
            degrees.append((expansion.numbers, counts.astype(np.int32)))
            if len(numbering) > most_states:
                raise TooManyStates(Message("solve.too-many-states", most=most_states))
            if (moves := moves + len(targets)) > most_states * MOVES_A_STATE:
                raise TooManyStates(
                    Message("solve.too-many-moves", most=most_states * MOVES_A_STATE)
                )
    except Faulted as fault:
        fault.start = int(distinct[fault.start])
        raise
    status, seat = map(np.concatenate, zip(*pauses, strict=True))
    target, weight = map(np.concatenate, zip(*edges, strict=True))
    first = np.zeros(len(status) + 1, np.int32)
    for expanded, degree in degrees:
        first[expanded + 1] += degree
    np.cumsum(first, out=first)
    stops = np.flatnonzero(status > Status.CHANCE).astype(np.int32)
    return StateGraph(begun, status, seat, first, target, weight, stops, np.concatenate(readings))
