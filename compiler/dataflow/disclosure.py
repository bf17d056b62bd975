"""What steps reveal on purpose, and which rules leave no trace that another player could see.

The rules reveal a name's value by putting it into a public field, by drawing so many, or by saying
it to all. They reveal which thing or player it is by moving or showing it, by changing a public
field of it, by moving something to its zone, or by asking it to choose or making it win.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from rulewright.compiler.dataflow.call_graph import CallGraph, Routine, circle_of
from rulewright.compiler.dataflow.concealment import Concealment
from rulewright.compiler.dataflow.effects import effects_of, steps_in
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import evolve, frozen


class Secrecy(IntEnum):
    """How much of a value may be hidden from some seat."""

    OPEN = 0
    BACK = 1
    """It is a thing, or a list of them. All see its back, and some may not see its face."""
    FACE = 2
    """It was read off a face that somebody may not have seen."""
    SECRET = 3
    """It comes of a secret field, roll or choice."""


Disclosed = dict[x.Local, Secrecy]
"""Some names, each with the most that is still hidden of it."""


@frozen
class _Footprint:
    """What a rule may do, with all the rules that it calls."""

    asks: bool
    stops_a_phase: bool
    is_visible: bool
    keeps_a_secret: bool


class Disclosures:
    def __init__(self, call_graph: CallGraph, concealment: Concealment) -> None:
        self._call_graph, self._concealment = call_graph, concealment
        self._footprints: dict[Routine, _Footprint] = {}
        self._ahead: dict[Phrase, Disclosed] = {}
        self._steps: dict[int, tuple[s.Step, Disclosed]] = {}

    def by_step(self, step: s.Step) -> Disclosed:
        """What is sure to be revealed once this step has run, whichever way it goes."""
        if id(step) not in self._steps:
            self._steps[id(step)] = (step, self._by_step(step))
        return self._steps[id(step)][1]

    def _by_step(self, step: s.Step) -> Disclosed:
        effects, concealment = effects_of(step), self._concealment
        found: list[tuple[x.Expression | None, Secrecy]] = []
        for assignment in effects.assigns:
            if isinstance(target := assignment.target, x.FieldValue):
                on_a_face = target.owner is not None and concealment.may_hide(target.owner.type)
                if concealment.is_public(target.field) and not on_a_face:
                    parts = (assignment.value, target.owner, target.index)
                    found += [(part, Secrecy.BACK) for part in parts]
        for move in effects.moves:
            is_open = move.destination and not concealment.covers(move.destination)
            found.append((move.things, Secrecy.OPEN if is_open else Secrecy.BACK))
            found.append((_whose(move.destination), Secrecy.BACK))
            if move.source is not None and is_open:
                found += [(x.LocalValue(one, one.type), Secrecy.OPEN) for one, _ in effects.binds]
        found += [(things, Secrecy.OPEN) for things, audience in effects.shows if not audience]
        for wording, audience in effects.says:
            found += [(value, Secrecy.BACK) for value in wording.values if not audience]
        match step:
            case s.Choice(chooser=value) | s.Finish(winners=value) | s.Draw(count=value):
                found.append((value, Secrecy.OPEN))
            case s.If():
                then, otherwise = self.at_once(step.then), self.at_once(step.otherwise)
                return {one: max(then[one], otherwise[one]) for one in then if one in otherwise}
            case _:
                pass
        for call in effects.calls:
            if all(reaction.timing == "after" for reaction in call.phrase.reactions):
                inside = self.by_phrase(call.phrase)
                given = zip(call.phrase.parameters, call.arguments, strict=True)
                found += [(argument, inside[hole]) for hole, argument in given if hole in inside]
        return _least(
            (value.local, level)
            for whole, level in found
            for value in (whole.items if isinstance(whole, x.Listed) else [whole])
            if isinstance(value, x.LocalValue) and value.local not in self._call_graph.changing
        )

    def by_phrase(self, phrase: Phrase) -> Disclosed:
        if phrase not in self._ahead:
            self._ahead[phrase] = {}  # A use that leads back here is taken to reveal nothing.
            self._ahead[phrase] = self.at_once(phrase.body)
        return self._ahead[phrase]

    def at_once(self, block: s.Block) -> Disclosed:
        """What a block is sure to reveal before anybody chooses, and so may be told beforehand."""
        return _least(one for step in self.opening(block) for one in self.by_step(step).items())

    def opening(self, block: s.Block) -> Iterator[s.Step]:
        """The steps of a block that are sure to begin before anybody chooses."""
        for step in in_a_row(block):
            yield step
            footprint = self._footprint_of((step,))
            leaves = any(effects_of(inner).leaves for inner in steps_in((step,)))
            if leaves or footprint.asks or footprint.stops_a_phase:
                return

    def asks(self, block: s.Block) -> bool:
        """Whether somebody may be asked to choose, which shows everybody that the block runs."""
        return self._footprint_of(block).asks

    def is_covert(self, routine: Routine) -> bool:
        """Whether it changes a secret field, and does nothing that others could see."""
        footprint = self._footprint(routine)
        return footprint.keeps_a_secret and not footprint.is_visible

    def _footprint(self, routine: Routine) -> _Footprint:
        if routine not in self._footprints:
            circle = circle_of(routine)
            members = self._call_graph.circles[circle] if circle else [routine]
            # Each rule of a circle may do what any of them does.
            self._footprints |= dict.fromkeys(members, _joined([]))
            calls = self._call_graph.routines
            found = _joined([self._footprint_of(one.body, calls[one], one) for one in members])
            # A phrase that only speaks is there to be heard.
            speaks = any(isinstance(one, Phrase) and one.log for one in members)
            heard = evolve(found, is_visible=True) if speaks and not found.keeps_a_secret else found
            self._footprints |= dict.fromkeys(members, heard)
        return self._footprints[routine]

    def _footprint_of(
        self, block: s.Block, called: Iterable[Routine] = (), within: Routine | None = None
    ) -> _Footprint:
        parts = [self._footprint(routine) for routine in called]
        for step in steps_in(block):
            effects = effects_of(step)
            parts += [self._footprint(call.phrase) for call in effects.calls]
            fields = [one.field for one in effects.changed if isinstance(one, x.FieldValue)]
            asks = effects.waits_for == "choice"
            stops = isinstance(step, s.Stop) and step.phase not in (None, within)
            in_the_open = effects.waits_for and not effects.secret
            on_the_table = effects.moves_things or effects.shows or effects.hides
            signs = (asks, stops, in_the_open, on_the_table, effects.says, effects.ending)
            is_visible = any(signs) or effects.cancels or not all(f.secret for f in fields)
            parts.append(_Footprint(asks, stops, is_visible, any(f.secret for f in fields)))
        return _joined(parts)


def _joined(parts: list[_Footprint]) -> _Footprint:
    return _Footprint(
        any(part.asks for part in parts),
        any(part.stops_a_phase for part in parts),
        any(part.is_visible for part in parts),
        any(part.keeps_a_secret for part in parts),
    )


def in_a_row(block: s.Block) -> Iterator[s.Step]:
    """The steps of a block, with those under `step` and `quietly` in their places."""
    for step in block:
        if isinstance(step, s.Described | s.Quietly):
            yield from in_a_row(step.body)
        else:
            yield step


def _whose(zone: x.Expression | None) -> x.Expression | None:
    """The `p` of `p.hand`, or else the zone itself."""
    return zone.owner if isinstance(zone, x.FieldValue) and zone.field.derived else zone


def _least(found: Iterable[tuple[x.Local, Secrecy]]) -> Disclosed:
    least: Disclosed = {}
    for local, level in found:
        least[local] = min(level, least.get(local, level))
    return least
