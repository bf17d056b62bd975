"""The ways to set a game up that a check goes through. What the caller fixed stays fixed."""

from itertools import combinations

from attrs import evolve

from rulewright.dsl.program.game import Program, Variant
from rulewright.dsl.program.truths import Setup


def other_setups(program: Program, asked: Setup) -> list[Setup]:
    """Each variant alone, and none, with each number of players; then the variants together."""
    counts = [asked.players] if asked.players else list(program.player_counts)
    alone = [] if asked.variants else [(variant.name,) for variant in program.variants]
    setups = [
        Setup(variants, count, asked.settings)
        for variants in (asked.variants, *alone)
        for count in counts
        if (variants, count) != (asked.variants, len(program.players))
    ]
    return setups + combined(program, asked)


def combined(program: Program, asked: Setup) -> list[Setup]:
    """Few set-ups, among which every two variants that may combine do so."""
    if asked.variants:
        return []
    by_name = {variant.name: variant for variant in program.variants}
    whole = {name: _with_included(name, by_name) for name in by_name}

    def agree(*names: str) -> bool:
        active = set().union(*(whole[name] for name in names))
        return not any(active.intersection(by_name[name].excludes) for name in active)

    groups: list[list[str]] = []
    for pair in combinations(by_name, 2):
        if agree(*pair) and not any(set(pair) <= set(group) for group in groups):
            groups.append(group := list(pair))
            for name in by_name:
                group += [name] if name not in group and agree(*group, name) else []
    return [evolve(asked, variants=tuple(group)) for group in groups]


def _with_included(name: str, by_name: dict[str, Variant]) -> set[str]:
    names = [name]
    for one in names:
        names += [other for other in by_name[one].includes if other in by_name.keys() - names]
    return set(names)
