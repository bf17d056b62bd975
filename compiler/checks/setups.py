"""Lists the set-ups that a check goes through. What the caller fixed stays fixed."""

from itertools import combinations

from rulewright.compiler.dataflow.rule_index import is_own
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program, Variant
from rulewright.dsl.value_classes import evolve

MOST_SETUPS = 12


def other_setups(program: Program, asked: Setup, effort: int = 1) -> list[Setup]:
    """Each variant alone, and none, with each number of players; then the variants together.

    Where that is too many, a variant meets the other numbers of players together with others.
    """
    usual, groups = len(program.players), combined(program, asked)
    counts = [asked.players] if asked.players else list(program.player_counts)
    alone = [] if asked.variants else [(v.name,) for v in program.variants if v.is_playable]
    pairs = [(variants, count) for variants in (asked.variants, *alone) for count in counts]
    if len(pairs) > MOST_SETUPS * effort:
        grouped = {(name,) for group in groups for name in group.variants}
        pairs = [(names, count) for names, count in pairs if count == usual or names not in grouped]
        groups = [evolve(group, players=count) for group in groups for count in counts]
    setups = [Setup(*pair, asked.settings) for pair in pairs if pair != (asked.variants, usual)]
    return setups + groups


def with_own_variants(program: Program, asked: Setup) -> list[Setup]:
    """Few set-ups, in which the designer's variants are all read, and each with each other."""
    own = {v.name for v in program.variants if is_own(program, v.home) and not asked.variants}
    groups = [setup for setup in combined(program, asked) if own.intersection(setup.variants)]
    alone = own.difference(*(setup.variants for setup in groups))
    return [evolve(asked, variants=(name,)) for name in sorted(alone)] + groups


def own_setups(compiled: Compiled, asked: Setup) -> list[Setup]:
    """Those that differ in something that the designer's own files speak of."""
    program = compiled.program
    own = {v.name for v in program.variants if is_own(program, v.home)}.union(asked.variants)
    modules = (module for module in program.modules.values() if is_own(program, module.home))
    counts = any("player" in compiled.sources[file].text for m in modules for file in m.files)
    return [
        setup
        for setup in other_setups(program, asked)
        if not setup.variants or own.intersection(setup.variants)
        if counts or setup.players in (None, len(program.players))
    ]


def combined(program: Program, asked: Setup) -> list[Setup]:
    """Few set-ups, among which every two variants that may combine do so."""
    if asked.variants:
        return []
    by_name = {variant.name: variant for variant in program.variants}
    whole = {name: with_included(name, by_name) for name in by_name}

    def agree(*names: str) -> bool:
        active = set().union(*(whole[name] for name in names))
        return not any(active.intersection(by_name[name].excludes) for name in active)

    groups: list[list[str]] = []
    for pair in combinations([name for name in by_name if by_name[name].is_playable], 2):
        if agree(*pair) and not any(set(pair) <= set(group) for group in groups):
            groups.append(group := list(pair))
            for name in by_name:
                group += [name] if name not in group and agree(*group, name) else []
    return [evolve(asked, variants=tuple(group)) for group in groups]


def with_included(name: str, by_name: dict[str, Variant]) -> set[str]:
    names = [name]
    for one in names:
        names += [other for other in by_name[one].includes if other in by_name.keys() - names]
    return set(names)
