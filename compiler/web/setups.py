"""The set-ups that one page holds, so that its players can choose their number and variants.

Each set-up is a compilation of its own, so only the likeliest are made: every number of players,
then each variant with every number of players, in the order in which they are written, then pairs
of variants, and so on.
"""

from collections.abc import Iterator
from itertools import combinations, islice

from rulewright.compiler.checks.setups import with_included
from rulewright.compiler.wording import directives
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

MOST_SETUPS = 12
_MOST_TRIED = 1_000


def other_setups(program: Program) -> list[Setup]:
    """Twice as many as there is room for, since the rules may not compile in some of them.

    One variant may include another, so two set-ups can come to the same. The first is kept.
    """
    by_name = {variant.name: variant for variant in program.variants}
    distinct: dict[tuple[object, ...], Setup] = {}
    for setup in islice(_candidates(program), _MOST_TRIED):
        active = {each for name in setup.variants for each in with_included(name, by_name)}
        if not any(active.intersection(by_name[name].excludes) for name in active):
            distinct.setdefault((setup.players, *sorted(active)), setup)
    return list(distinct.values())[1 : 2 * MOST_SETUPS]


def is_on_the_sheet(program: Program, setup: Setup) -> bool:
    """Whether it differs from the game's own in just its number of players, or in one variant."""
    added = len(setup.variants) - len(program.setup.variants)
    return added + (setup.players != len(program.players)) == 1


def _candidates(program: Program) -> Iterator[Setup]:
    own = program.setup
    counts = dict.fromkeys([len(program.players), *program.player_counts])
    optional = [
        variant.name
        for variant in program.variants
        if not variant.active and not directives.mark(variant, "nothing")
    ]
    for size in range(len(optional) + 1):
        for added in combinations(optional, size):
            for count in counts:
                yield evolve(own, variants=(*own.variants, *added), players=count)
