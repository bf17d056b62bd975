"""Finds the states that an earlier episode can hand on, so that each is tried in the next."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain, islice, product
from math import prod

from attrs import Factory

from rulewright.compiler.checks.results import Depth
from rulewright.compiler.checks.setups import other_setups
from rulewright.compiler.checks.static.tier import run_static_checks
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.value_set import each
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.campaigns import Handed, Legacy, values_of
from rulewright.dsl.program.claims import Claim, Setup
from rulewright.dsl.program.const_eval import as_typed
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import NUMBER, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.campaigns import has_mistakes
from rulewright.dsl.value_classes import evolve, frozen

MOST_STATES = 64
"""For each unit of effort."""


@frozen
class Legacies:
    """The states in which an episode may begin, as far as its rules can tell them apart.

    `tried` has some or all of the `count` that are not known to be impossible. For those that are
    `shown`, a game of the earlier episode has been found that hands them on.
    """

    tried: tuple[Legacy, ...] = ()
    count: int = 0
    shown: frozenset[Legacy] = Factory(frozenset)

    @property
    def complete(self) -> bool:
        return len(self.tried) == self.count


def restricted(program: Program, legacies: tuple[Legacy, ...]) -> Program:
    """The same game, in which play can begin only in one of these states."""
    return (
        evolve(program, campaign=evolve(program.campaign, legacies=legacies))
        if legacies
        else program
    )


def setup_with(program: Program, legacy: Legacy) -> Setup:
    types = {track.name: track.type for track in program.campaign.received}
    typed = ((name, as_typed(program, value, types[name]) or "") for name, value in legacy)
    return evolve(program.setup, settings=(*program.setup.settings, *typed))


def legacies_of(program: Program, depth: Depth, *, passed_on: bool = False) -> Legacies:
    """By reading the earlier episode alone. Only the values that `program` reads are varied, with
    those that it hands on in its turn if they are `passed_on`.

    Raises `CompileError` if that episode has a mistake, or can hand on what this one lacks.
    """
    tracks = _read_by(program, passed_on)
    if not tracks:
        _earlier_programs(program)
        return Legacies()
    domains: list[set[int]] = [set() for _ in tracks]
    for earlier in _earlier_programs(program):
        graph = lower(_in_its_turn(earlier, depth)[0])
        reach, lines = reach_of(graph, depth.effort), _lines(earlier)
        for track, domain in zip(tracks, domains, strict=True):
            if (line := lines.get(track.name)) is None:
                domain.update(values_of(track.type))
                continue
            slot = next(v.offset for v in graph.layout.variables if v.field is line.record)
            possible = set(each(reach.store.cells[slot])).intersection(values_of(line.type))
            domain.update(_translated(program, track, earlier, line, value) for value in possible)
        if all(
            len(domain) == len(values_of(t.type)) for t, domain in zip(tracks, domains, strict=True)
        ):
            break
    if not all(domains):
        raise _never_hands_on(program)
    most = MOST_STATES * depth.effort
    names, ordered = [track.name for track in tracks], [sorted(domain) for domain in domains]
    tried = (tuple(zip(names, values, strict=True)) for values in _varied(ordered))
    return Legacies(tuple(islice(tried, most)), prod(map(len, domains)))


def _never_hands_on(program: Program) -> CompileError:
    earlier = program.campaign.earlier
    assert earlier is not None
    problem = Message("campaigns.never-hands-on", name=earlier.name)
    return CompileError("campaign", problem, earlier.span)


def _read_by(program: Program, passed_on: bool) -> list[Field]:
    """The values that play asks for and that some rule, claim or line of the sheet reads."""
    campaign = program.campaign
    if not campaign.asked:
        return []
    bodies = bodies_of(program)
    handed = (line.value for line in campaign.handed if passed_on)
    kept = (v for f in bodies.fields for v in f.values.values() if isinstance(v, x.Deferred))
    stated = walk(*handed, *kept, *(claim.condition for claim in program.claims))
    parts = chain(stated, *(body.parts for body in bodies.all))
    read = {part.field for part in parts if isinstance(part, x.FieldValue)}
    return [track for track in campaign.asked if track in read]


def _varied(domains: list[list[int]]) -> Iterator[tuple[int, ...]]:
    """Every combination once: the two extremes, those that differ from them in one value, and
    then the rest. So a check that cannot try all has still met each value."""
    extremes = [tuple(domain[end] for domain in domains) for end in (0, -1)]
    nearby = (
        (*extreme[:place], value, *extreme[place + 1 :])
        for extreme in extremes
        for place, domain in enumerate(domains)
        for value in domain
    )
    met: set[tuple[int, ...]] = set()
    for values in chain(extremes, nearby, product(*domains)):
        if values not in met:
            met.add(values)
            yield values


def _earlier_programs(program: Program) -> Iterator[Program]:
    """The earlier episode in each of its variants and numbers of players, as they are asked for."""
    if (earlier := program.campaign.earlier) is None:
        return iter(())
    if errors := [found for found in earlier.compiled.diagnostics if found.severity == "error"]:
        raise has_mistakes(earlier.name, earlier.span, errors[0])

    def others() -> Iterator[Program]:
        for setup in other_setups(earlier.compiled.program, Setup()):
            try:
                other = earlier.compile_in(setup)
            except WrongCall:
                continue
            yield from [other.program] if other.ok else []

    return chain([earlier.compiled.program], others())


def _in_its_turn(earlier: Program, depth: Depth) -> tuple[Program, Legacies]:
    """An earlier episode, which can itself begin only as the one before it can end."""
    before = legacies_of(earlier, depth, passed_on=True)
    return restricted(earlier, before.tried if before.complete else ()), before


def _lines(program: Program) -> dict[str, Handed]:
    return {line.name: line for line in program.campaign.handed}


def _translated(program: Program, track: Field, earlier: Program, line: Handed, value: int) -> int:
    """A thing goes from one episode to the next by its name."""
    if not (isinstance(track.type, ThingType) and value):
        return value
    name = earlier.thing(value).name
    if same := next((thing for thing in track.type.kind.things if thing.name == name), None):
        return same.id
    assert program.campaign.earlier is not None
    problem = Message("campaigns.no-such-thing", name=line.name, thing=name)
    hint = Message("campaigns.share-a-file")
    raise CompileError("campaign", problem, program.campaign.earlier.span, hint)


def searched(program: Program, legacies: Legacies, depth: Depth) -> Legacies:
    """After a search of the earlier episode: without the states that it provably never hands on,
    and with those `shown` that one of its games does."""
    from rulewright.compiler.checks.dynamic_tiers import play_and_prove

    shown: set[Legacy] = set()
    refuted = list(legacies.tried)
    for whole in _earlier_programs(program):
        earlier, before = _in_its_turn(whole, depth)
        if before.tried:
            before = searched(whole, before, depth)
            earlier = restricted(whole, before.tried if before.complete else ())
        claims = {legacy: _claim(program, earlier, legacy) for legacy in refuted}
        asking = evolve(earlier, claims=list(claims.values()))
        static = run_static_checks(bodies_of(asking), lower(asking), depth.effort)
        judged = play_and_prove(static, evolve(depth, proves=True), lambda doing: None).claims
        verdicts = {one.subject: one.verdict for one in judged if one.topic == "stated"}
        if len(before.shown) == before.count:
            shown |= {one for one, claim in claims.items() if verdicts[claim.name] == "proved"}
        refuted = [one for one, claim in claims.items() if verdicts[claim.name] == "refuted"]
        if not refuted:
            break
    if len(refuted) == legacies.count:
        raise _never_hands_on(program)
    tried = tuple(legacy for legacy in legacies.tried if legacy not in refuted)
    return Legacies(tried, legacies.count - len(refuted), frozenset(shown))


def _claim(program: Program, earlier: Program, legacy: Legacy) -> Claim:
    """The challenge, in the earlier episode, to end so that it hands on this state."""
    types, lines = {one.name: one.type for one in program.campaign.received}, _lines(earlier)
    tests: list[x.Expression] = [x.Literal(1, NUMBER)]
    for name, value in (pair for pair in legacy if pair[0] in lines):
        line = lines[name]
        if isinstance(types[name], ThingType) and value:
            named = (t.id for t in earlier.things if t and t.name == program.thing(value).name)
            value = next(named, line.blank - 1)
        record = x.FieldValue(line.record, None, None, line.record.type)
        tests.append(x.Compare("==", record, x.Literal(value, NUMBER)))
    root = earlier.root

    return Claim(
        name=str(legacy),
        span=root.span,
        home=root.home,
        title=root.title,
        role="challenge",
        condition=reduce(partial(x.Logic, "and"), tests),
    )
