"""Tries other values of the settings, before saying that something is never used or reached.

An ending that `--set level=3` opens is no mistake at level 1. These set-ups can only withdraw a
finding. What else goes wrong in them is not reported, since nobody may ever play them.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice, product, zip_longest

from rulewright.compiler.checks.merging import SetupResult, idle_everywhere
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Setting
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import NumberType, ThingType, YesNoType
from rulewright.dsl.value_classes import evolve

MOST_READ = 24
MOST_SEARCHED = 6
"""For each unit of effort, how many of these set-ups are read, and how many are searched."""
FEW_VALUES = 12
"""A range of no more values is tried whole."""
LARGEST_END = 1000
"""The end of a range is tried only up to this, since a setting may be the size of a deck."""

_OF_THE_TEXT = ("never-used",)
"""The findings that no setting can change."""


def other_settings(program: Program) -> Iterator[Setup]:
    """The ends of each range, then of all together, then other values and their combinations.

    Only the settings that the designer's own files declare or read vary, and none that the caller
    has set.
    """
    bodies, asked = bodies_of(program), program.setup
    parts = [p for body in bodies.all if bodies.is_own(body.source.home) for p in body.parts]
    read = {part.setting for part in parts if isinstance(part, x.SettingValue)}
    literals = (part for part in parts if isinstance(part, x.Literal))
    numbers = {one.value for one in literals if isinstance(one.type, NumberType)}
    values = [
        [(setting.name, value) for value in found]
        for setting in program.settings
        if bodies.is_own(setting.home) or setting in read
        if setting.name not in dict(asked.settings) and (found := _values(setting, numbers))
    ]
    alone = [[(one,) for one in row if one] for row in zip_longest(*values)]
    together = [tuple(own[0] for own in values), tuple(own[:2][-1] for own in values)]
    changes = chain(*alone[:2], together, *alone[2:], product(*([None, *own] for own in values)))
    tried: set[tuple[tuple[str, str], ...]] = {()}
    for change in changes:
        if (settings := tuple(filter(None, change))) not in tried:
            tried.add(settings)
            yield evolve(asked, settings=(*asked.settings, *settings))


def _values(setting: Setting, numbers: set[int]) -> list[str]:
    """Its other values, as typed. Of a wide range, those around the `numbers` of the rules."""
    match setting.type:
        case YesNoType():
            return ["no" if setting.value else "yes"]
        case ThingType(kind=kind):
            return [thing.name for thing in kind.things if thing.id != setting.value]
        case NumberType(low=low, high=high) if isinstance(usual := setting.value, int):
            near = {number + step for number in (*numbers, usual) for step in (-1, 0, 1)}
            near |= {end for end in (low, high) if abs(end) <= LARGEST_END}
            # Without a range of its own, a count is not meant to go below zero.
            least = low if low >= -LARGEST_END else min(0, usual)
            fitting = (value for value in near if least <= value <= high)
            found = range(low, high + 1) if high - low < FEW_VALUES else sorted(fitting)
            ordered = dict.fromkeys((found[-1], found[0], *reversed(found)))
            return [str(value) for value in ordered if value != usual]
        case _:
            return []


def without_what_settings_open(
    program: Program,
    main: SetupResult,
    others: dict[Setup, SetupResult],
    examine: Callable[[Setup, bool], SetupResult],
    effort: int,
) -> SetupResult:
    """`main` without each finding that other settings disprove.

    `examine` reads a set-up, and also searches it if told to.
    """
    unused = idle_everywhere(main, others)
    reached = {name for outcome in others.values() for name in outcome.reached}
    idle = [one for one in main.idle if (one.code, one.span) in unused]
    doubted = [one for one in idle if one.code not in _OF_THE_TEXT and one not in main.searched]
    opened: set[Diagnostic] = set()
    for setup in islice(other_settings(program), MOST_READ * effort) if doubted else ():
        opened |= _disproved(doubted, examine(setup, False))
        if opened.issuperset(doubted):
            break
    doubted, missed = [one for one in idle if one in main.searched], main.missed.keys() - reached
    searching = islice(other_settings(program), MOST_SEARCHED * effort)
    for setup in searching if doubted or missed else ():
        outcome = examine(setup, True)
        opened |= _disproved(doubted, outcome)
        reached |= outcome.reached
        if opened.issuperset(doubted) and missed <= reached:
            break
    return evolve(
        main,
        idle=[found for found in main.idle if found not in opened],
        missed={name: found for name, found in main.missed.items() if name not in reached},
    )


def _disproved(doubted: list[Diagnostic], outcome: SetupResult) -> set[Diagnostic]:
    still = [*outcome.idle, *(finding.diagnostic for finding in outcome.findings)]
    return {
        found
        for found in doubted
        if (found.span.file, found.span.line) in outcome.lines
        if not any(_same_finding(found, other) for other in still)
    }


def _same_finding(one: Diagnostic, other: Diagnostic) -> bool:
    """A thing may stay out of reach for another cause, which is reported at another line."""
    places = [[related.span for related in found.related] for found in (one, other)]
    same_place = one.span == other.span or (bool(places[0]) and places[0] == places[1])
    return one.code == other.code and same_place
