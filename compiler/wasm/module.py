"""A rules graph as one WebAssembly module. No name or text of the designer's goes into it."""

import re
from functools import cache
from importlib.resources import files

import wasmtime

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.wasm.code import NO
from rulewright.compiler.wasm.constants import constants, new_memory
from rulewright.compiler.wasm.emit_expressions import in_register, register, reloaded, translate
from rulewright.compiler.wasm.emit_functions import write_rules
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wasm.memory import WORD
from rulewright.compiler.wasm.node_context import Calls
from rulewright.compiler.wasm.scope import Unit

PAGE = 0x10000
MOST_ALLOWANCE = 2_000
TOTAL_ALLOWANCE = 100_000
"""Shared among the nodes, so that a small game is unrolled freely and a large one compiles soon."""

_CONSTANT = re.compile(r"\{([A-Z_]+)(?:\+(\d+))?\}")


def binary(graph: Graph, features: Features) -> bytes:
    """The module of a graph, in WebAssembly's binary format."""
    return bytes(wasmtime.wat2wasm(text(graph, features)))


def text(graph: Graph, features: Features) -> str:
    """The module of a graph, in WebAssembly's text format."""
    memory = new_memory(graph, features)
    places = len(graph.nodes) + len(features.watched) + len(features.readings)
    unit = Unit(graph, features, memory, min(MOST_ALLOWANCE, TOTAL_ALLOWANCE // places), translate)
    calls = write_rules(unit)
    parts = [
        _TELLING if features.telling else "",
        *map(_runtime, ("arithmetic", "zones", "machine", "symmetry", "batches")),
        *_for_bots(unit),
        _run(graph, calls),
        _read(unit),
        _watch(unit),
        *unit.functions,
        _runtime("networks") if memory.networks else "",
    ]
    known = constants(unit, calls)
    code = _CONSTANT.sub(lambda name: str(known[name[1]] + int(name[2] or 0)), "\n".join(parts))
    data = "\\" + memory.data.hex("\\")
    return (
        f"(module\n{code}\n"
        f'(memory (export "memory") {known["ARENA"] // PAGE + 1})\n'
        f'(data (i32.const {memory.base}) "{data}"))\n'
    )


_NO_SEARCH = "(func $descend (param i32) (result i32) (unreachable))"
_NO_HABITS = "(func $by_habit (param i32) (result i32) (unreachable))"
_TELLING = """(import "host" "tell" (func $tell (param i32)))
(global $telling (export "telling") (mut i32) (i32.const 0))
(global $describing (export "describing") (mut i32) (i32.const 0))"""


@cache
def _runtime(name: str) -> str:
    return (files("rulewright.compiler.wasm") / "runtime" / f"{name}.wat").read_text("utf-8")


def _for_bots(unit: Unit) -> list[str]:
    features = unit.features
    if features.searching:
        habits = _runtime("habits") + _runtime("self_play") if features.habits else _NO_HABITS
        return [_runtime("search"), habits, _progress(unit), _standing(unit)]
    if features.habits:
        return [*map(_runtime, ("habits", "rollouts", "critic")), _progress(unit)]
    return [_NO_SEARCH, _runtime("histories") if features.histories else ""]


def _run(graph: Graph, calls: Calls) -> str:
    """Calls a rule by its number: to resume it or, with 0 for that, from its start."""
    rules = sorted((calls.pausing & calls.arguments.keys()) | calls.roots)
    depths = {rule: depth for depth, rule in enumerate(rules)}
    table = " ".join(str(depths.get(rule, 0)) for rule in range(rules[-1] + 1))
    body = "(block " * len(rules) + f"(br_table {table} (local.get $rule))"
    for rule in rules:
        given = NO.text * len(graph.rules[rule].parameters)
        given += "(local.get $resume)" if rule in calls.pausing else ""
        body += f")\n(return (call $rule{rule} {given}))"
    return f"(func $run (param $rule i32) (param $resume i32) (result i32)\n{body})"


def _alone(unit: Unit, expression: e.Expression) -> str:
    """A call of a new function that works it out. A rule's locals are read from their slots."""
    scope = unit.scope()
    value = scope.value(expression)
    name = f"$alone{len(unit.functions)}"
    loaded = (part.variable for part in walk([expression]) if isinstance(part, e.Load))
    slots = sorted({variable.offset for variable in loaded if in_register(variable)})
    locals_ = "".join(f"(local {register(slot)} i32)" for slot in slots)
    locals_ += scope.scratch.declarations()
    unit.functions.append(f"(func {name} (result i32){locals_}\n{reloaded(slots)}{value})")
    return f"(call {name})"


def _read(unit: Unit) -> str:
    body = "".join(
        f"\n(i32.store offset={number * WORD} (local.get $to){_alone(unit, reading)})"
        for number, reading in enumerate(unit.features.readings)
    )
    return f"(func $read (param $to i32){body})"


def _watch(unit: Unit) -> str:
    body = ""
    for number, condition in enumerate(unit.features.watched):
        hit = f"offset={number * WORD} (local.get $hits)"
        tested = f"(if {_alone(unit, condition)}(then (i32.store {hit}(local.get $moves))))"
        body += f"\n(if (i32.lt_s (i32.load {hit}){NO})(then {tested}))"
    return f"(func $watch (param $hits i32) (param $moves i32){body})"


def _progress(unit: Unit) -> str:
    return f"(func $progress (result i32){_alone(unit, unit.features.progress or e.Const(0))})"


def _standing(unit: Unit) -> str:
    cases = "".join(
        f"(if (i32.eq (local.get $seat)(i32.const {seat}))(then (return {_alone(unit, value)})))"
        for seat, value in enumerate(unit.features.standings, 1)
    )
    return f"(func $standing (param $seat i32) (result i32){cases}(i32.const 500))"
