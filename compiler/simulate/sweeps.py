"""Lists the set-ups that `--sweep` and `--compare` ask for."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from rulewright.compiler.simulate.executors import MOST_JOBS
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

UNCHANGED = "as it stands"
"""In a comparison, the label of the game with no variant added. JSON and CSV have it as it is."""

EVERY_VARIANT = "all"
_RANGE = re.compile(r"(-?\d{1,10})\s*\.\.\s*(-?\d{1,10})")


def setups(program: Program, sweep: Sequence[str], compare: Sequence[str]) -> dict[str, Setup]:
    """Every combination, by its label. The game as it was set up comes first in a comparison."""
    axes = dict(swept(typed, "--sweep", MOST_JOBS) for typed in sweep)
    if len(axes) < len(sweep):
        raise WrongCall(Message("simulate.swept-twice"))
    variants = _compared(program, compare)
    if (count := len(variants) * prod(map(len, axes.values()))) > MOST_JOBS:
        raise WrongCall(Message("simulate.too-many-setups", count=count, most=MOST_JOBS))
    found = {}
    for added, values in product(variants, product(*axes.values())):
        setup = evolve(program.setup, variants=tuple(dict.fromkeys(program.setup.variants + added)))
        for name, value in zip(axes, values, strict=True):
            setup = with_setting(setup, name, value)
        words = ["+".join(added) or UNCHANGED] if compare else []
        words += [f"{name}={value}" for name, value in zip(axes, values, strict=True)]
        found[", ".join(words)] = setup
    return found


def swept(typed: str, option: str, most: int) -> tuple[str, list[str]]:
    """A setting's name, and the values that were typed for it after that `option`."""
    name, _, listed = (part.strip() for part in typed.partition("="))
    values: list[str] = []
    for part in (part.strip() for part in listed.split(",")):
        ends = _RANGE.fullmatch(part)
        if not name or not part or (".." in part and not ends):
            raise WrongCall(Message("simulate.form-of-sweep", option=option, typed=typed))
        if ends:
            first, last = int(ends[1]), int(ends[2])
            if abs(last - first) >= most:
                raise WrongCall(Message("simulate.too-many-values", typed=part, most=most))
            step = 1 if first <= last else -1
            values += map(str, range(first, last + step, step))
        else:
            values.append(part)
    return name, list(dict.fromkeys(values))


def with_setting(setup: Setup, name: str, value: str) -> Setup:
    if name != "players":
        return evolve(setup, settings=tuple({**dict(setup.settings), name: value}.items()))
    if not value.isdecimal() or len(value) > 9:
        raise WrongCall(Message("simulate.not-players", typed=value))
    return evolve(setup, players=int(value))


def _compared(program: Program, compare: Sequence[str]) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = [()]
    for typed in (part.strip() for listed in compare for part in listed.split(",")):
        if typed == EVERY_VARIANT and typed not in (variant.name for variant in program.variants):
            found += _others(program)
        elif all(names := tuple(name.strip() for name in typed.split("+"))):
            found.append(names)
        else:
            raise WrongCall(Message("simulate.form-of-comparison"))
    return list(dict.fromkeys(found))


def _others(program: Program) -> list[tuple[str, ...]]:
    """Each variant that can be added to those that are on."""
    active = {variant.name for variant in program.variants if variant.active}
    barred = active.union(*(variant.excludes for variant in program.variants if variant.active))
    others = [v for v in program.variants if v.name not in barred and active.isdisjoint(v.excludes)]
    others = [variant for variant in others if variant.is_playable]
    if not others:
        raise WrongCall(
            Message(
                "simulate.no-other-variant" if active else "simulate.no-variant",
                name=program.root.name,
            )
        )
    return [(variant.name,) for variant in others]
