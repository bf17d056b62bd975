"""Says why things cannot be reached: one finding for each cause, with its consequences under it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from rulewright.compiler.checks.naming import is_nameless, named
from rulewright.compiler.checks.static.dead_rules import dead_rules
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.dataflow.concealment import first_in_sight
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related, did_you_mean
from rulewright.dsl.diagnostics.fixes import Replace
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.steps import Step
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Cause:
    """A cause puts all of `lost` out of reach. It is `fatal` if no victory is left."""

    diagnostic: Diagnostic
    reason: Message
    lost: tuple[Entity, ...]
    fatal: bool


@frozen
class _Dependency:
    """One thing waits for `on`, because of `link`; with no link, because it is a part of it."""

    on: Entity
    link: Link | None


def causes(live: Reachability) -> Iterator[Cause]:
    story = live.story
    missing: list[Entity] = [
        link.fact.subject
        for link in story.links
        if link.verb == "needs" and _is_own(live, link) and live.never_given(link.fact)
        if isinstance(link.fact.subject, Entity) and not _starts_given(live, link.fact)
        if link.fact.subject is not link.site and not story.givers(link.fact.subject)
    ]
    waits: dict[Entity, list[_Dependency]] = {}
    pending: list[Entity] = [*missing, *live.dead][::-1]
    while pending:
        if (entity := pending.pop()) not in waits:
            waits[entity] = _waits(live, entity)
            pending += [wait.on for wait in waits[entity]]
    behind: defaultdict[Entity, list[Entity]] = defaultdict(list)
    for entity, reasons in waits.items():
        for wait in reasons:
            behind[wait.on].append(entity)
    explained: set[Entity] = set()
    alike: defaultdict[Span, list[Entity]] = defaultdict(list)
    for entity in (entity for entity, reasons in waits.items() if not reasons):
        alike[entity.span].append(entity)
    for entity in sorted(waits, key=lambda one: bool(waits[one])):
        if entity in explained:
            continue
        cycle = _cycle(entity, waits) if waits[entity] else []
        # The things that one line makes, and that nothing in particular asks for, are told as one.
        is_plain = not cycle and not story.about[entity] and entity not in story.endings
        kin = [one for one in alike[entity.span] if is_plain and not story.about[one]]
        lost = _with_dependents(kin or [cycle[0].on if cycle else entity], behind)
        explained.update(lost)
        if any(map(story.must_be_reached, lost)) or entity in missing:
            found = _deadlock(live, cycle) if cycle else _root(live, entity)
            yield _folded(live, found, lost, {wait.on for wait in cycle} or {entity})


def _is_own(live: Reachability, link: Link) -> bool:
    return live.story.bodies.must_be_used(link.site.home)


def _starts_given(live: Reachability, fact: Fact) -> bool:
    """A thing that begins in sight may be where it is wanted, unless no step that needs it runs."""
    story, graph = live.story, live.story.graph
    if fact.field is not None:
        return any(graph.initial[slot] for slot in story.slots(fact)[0])
    runs = [link.span in live.ran for link in story.links if fact in link.guards]
    return fact.subject in first_in_sight(graph.program) and any(runs or [True])


def _waits(live: Reachability, entity: Entity) -> list[_Dependency]:
    story = live.story
    shut = [gate for gate in story.gates(entity) if live.never_given(gate.fact)]
    flags = [gate.fact.field for gate in shut if gate.fact.subject is entity]
    givers = [k for k in story.givers(entity) if not flags or k.fact.field in flags]
    if flags and not givers:
        return []
    waits = [_Dependency(k.fact.subject, k) for k in shut if isinstance(k.fact.subject, Entity)]
    waits = [wait for wait in waits if wait.on is not entity]
    # What a ruleset keeps for its own book-keeping is blamed only if nothing else can be.
    own = [wait for wait in waits if story.bodies.is_own(wait.on.home)]
    if isinstance(entity, Thing) and entity.parent in live.dead and entity.parent:
        return [_Dependency(entity.parent, None), *own]
    waits = own or waits
    # An attempt at a puzzle is made even when its right answer cannot be given.
    is_puzzle = entity in story.bodies.program.puzzles
    for giver in (link for link in givers if is_puzzle or link.span not in live.ran):
        if (site := _dead_around(live, giver.site)) is not None:
            waits.append(_Dependency(site, giver))
        for guard in giver.guards if site is None else ():
            if isinstance(guard.subject, Entity) and live.never_given(guard):
                waits.append(_Dependency(guard.subject, giver))
    return waits


def _dead_around(live: Reachability, site: Entity | None) -> Thing | None:
    while isinstance(site, Thing) and site not in live.dead:
        site = site.parent
    return site if isinstance(site, Thing) else None


def _cycle(start: Entity, waits: dict[Entity, list[_Dependency]]) -> list[_Dependency]:
    """Whatever no cause explains leads into a circle. It is turned to begin with its first need."""
    path: dict[Entity, _Dependency] = {}
    while start not in path:
        path[start] = waits[start][0]
        start = path[start].on
    cycle = list(path.values())[list(path).index(start) :]
    linked = [(w.link.verb != "needs", w.link.span, i) for i, w in enumerate(cycle) if w.link]
    first = min(linked)[2]
    return cycle[first:] + cycle[:first]


def _with_dependents(lost: list[Entity], behind: dict[Entity, list[Entity]]) -> list[Entity]:
    known = set(lost)
    for entity in lost:
        lost += [other for other in dict.fromkeys(behind[entity]) if other not in known]
        known.update(behind[entity])
    return lost


def _deadlock(live: Reachability, cycle: list[_Dependency]) -> Diagnostic:
    if behind := _clue_behind_its_door(live, [wait.link for wait in cycle if wait.link]):
        return behind
    clauses = []
    for before, wait in zip([cycle[-1], *cycle], cycle, strict=False):
        if wait.link is None and isinstance(before.on, Thing) and is_nameless(before.on):
            continue
        if wait.link is None:
            clauses.append(Message("static.lies-in", name=named(wait.on)))
        elif wait.link.verb == "needs":
            clauses.append(Message("static.needs", name=named(wait.on)))
        else:
            is_at = _dead_around(live, wait.link.site) is wait.on
            clauses.append(_had_from(live, before.on, named(wait.on), is_at))
    links = [wait.link for wait in cycle if wait.link]
    related = [
        Related(k.span, _link_words(live, k, named(k.fact.subject)))
        for k in links[1:6]
        if isinstance(k.fact.subject, Entity)
    ]
    chain = reduce(lambda first, rest: Message("static.which", first=first, rest=rest), clauses)
    message = Message("static.deadlock", name=named(cycle[-1].on), chain=chain)
    return Diagnostic("deadlock", message, links[0].span, "warning", related=tuple(related))


def _clue_behind_its_door(live: Reachability, links: list[Link]) -> Diagnostic | None:
    """The finding for a deadlock in which a puzzle shuts away one of its own clues."""
    for puzzle in live.story.bodies.program.puzzles.values():
        attempts = {link.span for link in live.story.givers(puzzle.thing)}
        opened = [k for k in links if any(g.subject in puzzle.needs for g in k.guards)]
        given = [k for k in links if k.verb == "gives" and k.fact.subject in puzzle.needs]
        if attempts and opened and given and isinstance(clue := given[0].fact.subject, Thing):
            problem = Message(
                "puzzles.behind-its-door",
                name=clue.name,
                puzzle=puzzle.thing.name,
                site=named(given[0].site),
            )
            related = (Related(opened[0].span, Message("puzzles.the-door")),)
            hint = Message("puzzles.give-it-earlier", name=clue.name, puzzle=puzzle.thing.name)
            return Diagnostic(
                "clue-behind-door", problem, given[0].span, "error", hint, (), related
            )
    return None


def _had_from(live: Reachability, wanted: Entity, source: Message, is_at: bool) -> Message:
    """The clause of a deadlock that says where `wanted` is had, or who can have it."""
    is_only, is_gate = len(live.story.givers(wanted)) == 1, live.story.gates(wanted)
    if is_only and is_gate:
        return Message("static.only-opened-at" if is_at else "static.only-opened-to", name=source)
    if is_only:
        return Message("static.only-given-at" if is_at else "static.only-given-to", name=source)
    if is_gate:
        return Message("static.opened-at" if is_at else "static.opened-to", name=source)
    return Message("static.given-at" if is_at else "static.given-to", name=source)


def _link_words(live: Reachability, link: Link, name: Message) -> Message:
    """What the step of `link` does with the thing of that name."""
    if link.verb == "gives":
        is_gate = live.story.gates(link.fact.subject)
        return Message("static.opens" if is_gate else "static.gives", name=name)
    return {
        "needs": Message("static.needs", name=name),
        "shuns": Message("static.shuns", name=name),
        "takes": Message("static.takes", name=name),
        "ends": Message("static.ends", name=name),
    }[link.verb]


def _root(live: Reachability, entity: Entity) -> Diagnostic:
    story, name = live.story, named(entity)
    needs = [k for k in story.about[entity] if k.verb == "needs" and live.never_given(k.fact)]
    needs.sort(key=lambda link: (not _is_own(live, link), not link.gate, link.span))
    if flag := next((link for link in needs if link.site is entity and link.fact.field), None):
        assert flag.fact.field
        if not any(link.fact == flag.fact for link in story.givers(entity)):
            message = Message("static.flag-never-changes", name=name, flag=flag.fact.field.name)
            return Diagnostic("never-opened", message, flag.span, "warning")
    if givers := [link for link in story.givers(entity) if link.span not in live.ran]:
        for dead in dead_rules(live, set()):
            if any(isinstance(p, Step) and p.span == givers[0].span for p in walk(dead.steps)):
                related = Related(givers[0].span, Message("static.depends-on-step", name=name))
                what = (
                    Message("static.the-victory", name=name) if entity in story.victories else name
                )
                message = Message("static.out-of-reach", name=what, cause=dead.diagnostic.problem)
                found = evolve(dead.diagnostic, code="unreachable", problem=message)
                return evolve(found, related=(related,))
        message = Message("static.step-never-runs", name=name, site=named(givers[0].site))
        return Diagnostic("unreachable", message, givers[0].span, "warning")
    if needs and not story.givers(entity):
        message = Message("static.never-given", site=named(needs[0].site), name=name)
        others = tuple(Related(link.span, Message("static.needed-too")) for link in needs[1:3])
        hint = _namesake(live, entity)
        return Diagnostic("never-given", message, needs[0].span, hint=hint, related=others)
    if entity not in live.dead and needs and (field := needs[0].fact.field) and field.flag:
        message = Message("static.flag-never-set", name=name, flag=field.name)
        return Diagnostic("never-given", message, needs[0].span, "warning")
    if entity in story.endings:
        message = Message("static.no-rule-ends", name=name)
        return Diagnostic("unreachable", message, entity.span, "warning")
    return Diagnostic(
        "unreachable", Message("static.nothing-leads", name=name), entity.span, "warning"
    )


def _namesake(live: Reachability, missing: Entity) -> Message | None:
    """One thing under two names shows as one that is never given beside one that is never used."""
    story = live.story
    spare = [
        thing.name
        for thing in (missing.kind.things if isinstance(missing, Thing) else ())
        if story.givers(thing) and all(k.verb in ("gives", "takes") for k in story.about[thing])
    ]
    if len(spare) == 1:
        return Message("static.namesake", Replace(spare[0]), name=spare[0])
    return did_you_mean(missing.name, spare)


def _folded(live: Reachability, found: Diagnostic, lost: list[Entity], told: set[Entity]) -> Cause:
    reason = found.problem
    victories = [one for one in lost if one in live.story.victories and one in live.dead]
    if others := [named(one) for one in victories if one not in told]:
        found = evolve(
            found, problem=Message("static.victory-lost", cause=reason, victories=others)
        )
    gone = set(lost)
    rest = [
        named(one)
        for one in lost
        if one in live.dead and one not in told and one not in victories
        if not (isinstance(one, Thing) and one.parent in gone) and named(one) not in reason.parts()
    ]
    found = evolve(
        found,
        severity="error" if victories else found.severity,
        notes=(Message("static.also-lost", names=rest),) if rest else (),
    )
    is_hopeless = all(one in live.dead for one in live.story.victories)
    return Cause(found, reason, tuple(lost), bool(victories) and is_hopeless)
