"""The addresses, sizes and tables that the runtime's text names in braces."""

from rulewright.compiler.graph import layout, rng
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.expressions import REACHED_AT_ONCE
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, FaultKind
from rulewright.compiler.wasm import networks, symmetry
from rulewright.compiler.wasm.coverage import mark_count
from rulewright.compiler.wasm.features import (
    MOST_FOLLOWED,
    MOST_WEIGHED,
    RANDOM,
    TRACE_BYTES,
    WAIT,
    WEIGHTS,
    Features,
)
from rulewright.compiler.wasm.memory import LINE, STATE, WORD, Memory, slot_address
from rulewright.compiler.wasm.node_context import Calls
from rulewright.compiler.wasm.results import Status
from rulewright.compiler.wasm.scope import Unit
from rulewright.dsl.program.networks import MOST_TRIES

PLAIN_RESULT = 7
"""How many words of a game's result come before its readings."""


def new_memory(graph: Graph, features: Features) -> Memory:
    marks = mark_count(graph) if features.counting else 0
    return Memory(_past(marks_address(graph) + marks), len(graph.program.things))


def constants(unit: Unit, calls: Calls) -> dict[str, int]:
    """The value of each name in the runtime's text.

    It adds the last of the data, so every rule must have been written.
    """
    graph, features, memory = unit.graph, unit.features, unit.memory
    layout, readings, watched = graph.layout, len(features.readings), len(features.watched)
    defeat = graph.program.standard_field("ending", "defeat")
    endings, things = graph.program.standard["ending"].ids, range(len(graph.program.things))
    found = {
        **_FIXED,
        **symmetry.tables(unit),
        **_zones(graph, memory),
        "WAITS": _waits(graph, memory, calls),
        "INITIAL": memory.place(graph.initial),
        "DEFEATS": memory.place([id in endings and bool(defeat.initial(id)) for id in things], 1),
        "PLAY": graph.play,
        "SEATS": graph.seats,
        "SLOTS": layout.size,
        "BYTES": layout.size * WORD,
        "FRAMES": slot_address(layout.frames.start),
        "FRAME_BYTES": len(layout.frames) * WORD,
        "MARKS": marks_address(graph),
        "MARK_COUNT": mark_count(graph) if features.counting else 0,
        "ROW_BYTES": row_width(graph) * WORD,
        "ALL_TIED": graph.everyone if features.contest else 0,
        "HAS_STANDINGS": int(bool(features.standings)),
        "SCORED": int(features.policies),
        "READING_BYTES": readings * WORD,
        "WATCHED_BYTES": watched * WORD,
        "HITS": (PLAIN_RESULT + readings) * WORD,
        "RESULT_WORDS": PLAIN_RESULT + readings + watched,
        "RESULT_BYTES": (PLAIN_RESULT + readings + watched) * WORD,
        "PLAY_LINK": graph.rules[graph.play].link,
    }
    found |= symmetry.work_space(unit, _past(memory.end))
    found["NETWORKS"] = _past(found["MERGE_END"])
    rows = found["NETWORKS"] + (_past(networks.work_space(memory)) if memory.networks else 0)
    return found | {"ROWS": rows, "ARENA": _past(rows + max(memory.rows, layout.size * WORD))}


_FIXED = {
    "STATE": STATE,
    "MOST_TRIES": MOST_TRIES,
    "REACHED_AT_ONCE": REACHED_AT_ONCE,
    "AT": slot_address(layout.AT),
    "ENDING": slot_address(layout.ENDING),
    "WINNERS": slot_address(layout.WINNERS),
    "FAULT": slot_address(layout.FAULT),
    "DETAIL": slot_address(layout.DETAIL),
    "CHANCE": Status.CHANCE.value,
    "ENDED": Status.ENDED.value,
    "FAULTED": Status.FAULT.value,
    "RANDOM": RANDOM,
    "WAIT": WAIT,
    "WEIGHT_MASK": (WEIGHTS - 1) * WORD,
    "MOST_FOLLOWED": MOST_FOLLOWED,
    "MOST_WEIGHED": MOST_WEIGHED,
    "TRACE_BYTES": TRACE_BYTES,
    "GOLDEN": rng.GOLDEN,
    "FIRST_MIXER": rng.MIXERS[0],
    "SECOND_MIXER": rng.MIXERS[1],
    "MULTIPLIER": rng.MULTIPLIER,
    "INCREMENT": rng.INCREMENT,
    **{kind.name: kind.value for kind in FaultKind},
}


def _past(address: int) -> int:
    """With room for a vector that runs over the end of what comes before."""
    return (address // LINE + 2) * LINE


def row_width(graph: Graph) -> int:
    """The most columns that a move has: its option's number, and its picks."""
    choices = (node for node in graph.nodes if isinstance(node, n.Choose))
    return 1 + max((len(option.picks) for node in choices for option in node.options), default=0)


def marks_address(graph: Graph) -> int:
    return _past(slot_address(graph.layout.size))


def _zones(graph: Graph, memory: Memory) -> dict[str, int]:
    layout, things = graph.layout, range(len(graph.program.things))
    placed: Axis = layout.place.axes[0]
    hidden: Axis = layout.seen.axes[0]
    records = {}
    for id, zone in layout.zones.items():
        accepts = [zone.accepts.start, len(zone.accepts)]
        slots = [slot_address(zone.count), slot_address(zone.start)]
        records[id] = memory.place([*accepts, *slots, zone.capacity, zone.ordered, zone.viewers])
    return {
        "ZONES": memory.place([records.get(id, memory.base) for id in things]),
        "TURNS": memory.place([id in hidden and id not in layout.keeps_side for id in things], 1),
        "THINGS": len(things),
        "PLACE": slot_address(layout.place.offset),
        "FIRST_PLACED": placed.first,
        "PLACED": placed.size,
        "SEEN": slot_address(layout.seen.offset),
        "FIRST_HIDDEN": hidden.first,
        "HIDDEN": hidden.size,
        "EVERYONE": graph.everyone,
    }


def _waits(graph: Graph, memory: Memory, calls: Calls) -> int:
    ended, returned = memory.place([Status.ENDED]), memory.place([Status.RETURNED])
    records = [ended if isinstance(node, n.End) else returned for node in graph.nodes]
    for at, resume_at in calls.resumed.items():
        node = graph.nodes[at]
        assert isinstance(node, n.Choose | n.Chance | n.Call)
        status = Status.CHANCE if isinstance(node, n.Chance) else Status.CHOICE
        link = slot_address(graph.rules[node.origin.rule].link)
        live = [link, *map(slot_address, node.live)]
        records[at] = memory.place([status, node.origin.rule, link, resume_at + 1, *live])
    return memory.place(records)
