"""Draws the story map, which shows what unlocks what, with the findings marked on it."""

from collections import defaultdict
from collections.abc import Iterable

from rulewright.compiler.checks.driver import check_compiled
from rulewright.compiler.checks.naming import is_nameless
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.requirements import (
    FREE,
    Need,
    Requirement,
    Several,
    combined,
    requirements,
)
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.export.diagram import Arrow, Box, Diagram, Panel, Shape, Tone
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import evolve


def story_diagram(
    compiled: Compiled, graph: Graph, quick: bool = False, language: str | None = None
) -> Diagram:
    """With the findings of all three tiers in this set-up; if `quick`, of the static one."""
    story, localizer = Story(bodies_of(graph.program), graph), Localizer(graph.program, language)
    report = check_compiled(compiled, quick=quick)
    own = [thing for thing in story.bodies.things if story.bodies.is_own(thing.home)]
    drawing = _Drawing(story, localizer)
    marks = _marks(report.diagnostics, drawing.links, own)
    drawing.complete([*marks, *(end for end in story.endings if end in own)])
    unreached = {claim.subject for claim in report.claims if claim.verdict == "refuted"}
    unreached |= {thing.name for thing in Reachability(story, reach_of(graph)).dead}
    boxes = [
        _box(story, localizer, entity, id, marks.get(entity, []), entity.name in unreached)
        for entity, id in sorted(drawing.ids.items(), key=lambda pair: pair[0].span)
    ]
    panel = Panel("", (*drawing.signs[:1], *boxes, *drawing.signs[1:]), tuple(drawing.arrows))
    return Diagram(localizer.text(graph.program.root), (panel,), "down", _legend(localizer))


class _Drawing:
    """The arrows of the map, the `ids` of the boxes that stand for the designer's own things, and
    the `signs` that stand for none: the start, and each "all of" and "one of"."""

    def __init__(self, story: Story, localizer: Localizer) -> None:
        self._story, self._localizer = story, localizer
        self._puzzles = set(story.graph.program.puzzles)
        self.ids: dict[Entity, str] = {}
        self.signs = [Box("start", localizer.say("map.start"), "pill", "good")]
        self.arrows: dict[Arrow, None] = {}
        self._gifts = defaultdict[Entity, list[Arrow]](list)
        self.links = [link for link in story.links if self._is_drawn(link)]
        required = requirements(story, self._is_of_note)
        ways = defaultdict[Entity, dict[tuple[Entity, Requirement], list[Link]]](dict)
        for link in self.links:
            if link.verb in ("gives", "ends") or (link.verb == "takes" and link in required):
                way = link.site, _without(required.get(link, FREE), link)
                ways[_whole(link.site)].setdefault(way, []).extend(self._outcomes(link))
        for site in dict.fromkeys(_whole(link.site) for link in self.links):
            self._draw_site(site, {way: links for way, links in ways[site].items() if links})

    def complete(self, more: list[Entity]) -> None:
        """Draws these too, then what holds each thing, its givers, and the start."""
        story = self._story
        for entity in (*more, *self._gifts):
            self._id(entity)
        for thing in [one for one in self.ids if isinstance(one, Thing) and one.parent]:
            assert thing.parent
            self.arrows[Arrow(self._id(thing.parent), self._id(thing), tone="faint")] = None
        for subject, gifts in self._gifts.items():
            is_amount = any(gift.label.startswith("+") for gift in gifts)
            target = self._id(subject)
            if len({gift.source for gift in gifts}) > 1 and not is_amount:
                self.arrows[Arrow(sign := self._sign("one"), target)] = None
                target = sign
            self.arrows |= dict.fromkeys(evolve(gift, target=target) for gift in gifts)
        begun = {
            k.fact.subject
            for k in story.links
            if k.verb == "gives"
            and isinstance(k.site, Phrase)
            and k.site.role == "phase"
            and not story.bodies.is_own(k.site.home)
        }
        # A gamebook begins at the passage that a track names at first.
        program, sites = story.graph.program, {link.site for link in self.links}
        firsts = [track.initial() for track in program.tracks if isinstance(track.type, ThingType)]
        opened = [site for site in sites if isinstance(site, Thing) and site.id in firsts]
        led_to = {arrow.target for arrow in self.arrows}
        for entity, id in self.ids.items():
            is_open = id not in led_to and _is_a_place(entity) and not story.gates(entity)
            if entity in begun and _is_a_place(entity):
                self.arrows[Arrow("start", id, self._localizer.say("map.first"), tone="good")] = (
                    None
                )
            elif is_open or entity in opened or entity is program.play:
                self.arrows[Arrow("start", id, tone="good")] = None

    def _outcomes(self, link: Link) -> list[Link]:
        """An option that overcomes its own card is another way to what that card gives."""
        site = _whole(link.site)
        if link.fact.subject is not site:
            return [link]
        return [k for k in self.links if k.site is site and k.verb in ("gives", "ends")]

    def _is_of_note(self, fact: Fact) -> bool:
        """Clocks are left out, as are a ruleset's own tracks and whatever only keeps its books.
        A puzzle is drawn as its clues."""
        subject, story = fact.subject, self._story
        if not isinstance(subject, Field):
            return isinstance(subject, Thing) and subject not in self._puzzles
        verbs = {link.verb for link in story.about[subject]}
        is_plain = subject.owner is None and not subject.clock and story.bodies.is_own(subject.home)
        is_any_goods = subject.axis is not None and "takes" in verbs
        return is_any_goods or (is_plain and {"needs", "gives"} <= verbs)

    def _is_drawn(self, link: Link) -> bool:
        """What an effect or a condition does is drawn at whatever uses it."""
        is_a_site = not isinstance(link.site, Phrase) or link.site.role in ("phase", "event")
        is_own = self._story.bodies.is_own(link.site.home) and link.fact.subject is not link.site
        return is_a_site and is_own and self._is_of_note(link.fact)

    def _draw_site(self, site: Entity, ways: dict[tuple[Entity, Requirement], list[Link]]) -> None:
        """What all its gifts need is a need of the site. Each other way gets a sign of its own."""
        written = {step.span for answer in getattr(site, "answers", ()) for step in answer.body}
        gates = [
            Need(k.fact)
            for k in self._story.gates(site)
            if self._is_drawn(k) and not (ways and k.span in written)
        ]
        shared = {requirement for _, requirement in ways}
        common = shared.pop() if len(shared) == 1 else FREE
        self._draw_need(combined("all", (*gates, common)), self._id(site), site)
        for (part, requirement), links in ways.items():
            source, title = (
                self._id(site),
                self._localizer.text(part) if part is not site and part.title else "",
            )
            if requirement not in (common, FREE):
                source, title = self._sign("all", title), ""
                self.arrows[Arrow(self._id(site), source)] = None
                is_all = isinstance(requirement, Several) and requirement.needs == "all"
                for need in (
                    requirement.parts
                    if isinstance(requirement, Several) and is_all
                    else (requirement,)
                ):
                    self._draw_need(need, source, site)
            for link in links:
                self._draw_gift(link, source, site, title)

    def _draw_gift(self, link: Link, source: str, site: Entity, title: str) -> None:
        assert isinstance(link.fact.subject, Entity)
        if (subject := _whole(link.fact.subject)) is site:
            return
        if link.verb == "takes":
            label = self._localizer.say("map.takes")
            self.arrows[Arrow(source, self._id(subject), label, True, "warning")] = None
            return
        is_amount = link.fact.field and isinstance(link.fact.field.type, NumberType) and link.amount
        self._gifts[subject].append(Arrow(source, "", f"+{link.amount}" if is_amount else title))

    def _draw_need(self, requirement: Requirement, target: str, site: Entity) -> None:
        say = self._localizer.say
        if isinstance(requirement, Several):
            if requirement.parts:
                self.arrows[Arrow(sign := self._sign(requirement.needs), target, tone="accent")] = (
                    None
                )
                for part in requirement.parts:
                    self._draw_need(part, sign, site)
            return
        subject, amount = requirement.fact.subject, requirement.amount
        assert isinstance(subject, Entity)
        if _whole(subject) is site:
            return
        if not requirement.wanted:
            label = say("map.without")
        elif requirement.spent:
            label = say("map.costs", n=str(amount)) if amount else say("map.spent")
        else:
            label = say("map.at_least", n=str(amount)) if amount else ""
        self.arrows[
            Arrow(self._source(subject), target, label, not requirement.wanted, "accent")
        ] = None

    def _source(self, subject: Entity) -> str:
        """A price that may be paid in any of several things comes from a sign for any of them."""
        if not isinstance(subject, Field) or subject.axis is None:
            return self._id(_whole(subject))
        id = f"any {subject.name}"
        if all(sign.id != id for sign in self.signs):
            self.signs.append(Box(id, self._localizer.say("map.any_mix"), "sign", "accent"))
            for thing in subject.axis.things:
                self.arrows[Arrow(self._id(thing), id, tone="accent")] = None
        return id

    def _sign(self, needs: str, note: str = "") -> str:
        words = (
            self._localizer.say("map.all_of")
            if needs == "all"
            else self._localizer.say("map.one_of")
        )
        self.signs.append(Box(f"s{len(self.signs)}", words, "sign", "plain", note))
        return self.signs[-1].id

    def _id(self, entity: Entity) -> str:
        return self.ids.setdefault(entity, f"n{len(self.ids)}")


def _without(requirement: Requirement, gift: Link) -> Requirement:
    """It goes without saying that a gift is for those who lack it, and who are where it is."""
    if isinstance(requirement, Several):
        return combined(requirement.needs, (_without(part, gift) for part in requirement.parts))
    subject, site = requirement.fact.subject, _whole(gift.site)
    is_here = subject is site or (isinstance(site, Thing) and subject is site.parent)
    is_lacked = subject is gift.fact.subject and not requirement.wanted
    return FREE if is_here or is_lacked else requirement


def _is_a_place(entity: Entity) -> bool:
    return (
        isinstance(entity, Thing) and not entity.parent and not all(map(is_nameless, entity.parts))
    )


def _legend(localizer: Localizer) -> Panel:
    say = localizer.say
    boxes = (
        Box("place", say("map.a_place"), "round", "accent"),
        Box("card", say("map.a_card")),
        Box("thing", say("map.a_thing"), "pill"),
        Box("other", say("map.a_thing"), "pill"),
        Box("all", say("map.all_of"), "sign", note=say("map.each_needed")),
        Box("one", say("map.one_of"), "sign", note=say("map.any_will_do")),
        Box("clue", say("map.a_clue"), "slanted", "accent"),
        Box("end", say("map.a_victory"), "hexagon", "good"),
        Box("defeat", say("map.another_ending"), "hexagon"),
        Box("mix", say("map.any_mix"), "sign", "accent", say("map.any_colours")),
    )
    arrows = (
        Arrow("place", "card", say("map.holds"), tone="faint"),
        Arrow("card", "thing", say("map.gives")),
        Arrow("card", "other", say("map.takes"), True, "warning"),
        Arrow("thing", "all", say("map.is_needed"), tone="accent"),
        Arrow("clue", "all", say("map.is_needed"), tone="accent"),
        Arrow("other", "one", say("map.without"), True, "accent"),
        Arrow("all", "one"),
        Arrow("one", "end"),
        Arrow("mix", "defeat", say("map.costs", n="2"), tone="accent"),
    )
    return Panel(say("map.legend"), boxes, arrows)


def _whole(entity: Entity) -> Entity:
    """A part of a part, or one with no name, is drawn as the thing that it is on."""
    while (
        isinstance(entity, Thing)
        and entity.parent
        and (entity.parent.parent or is_nameless(entity))
    ):
        entity = entity.parent
    return (entity.original or entity) if isinstance(entity, Thing) else entity


def _marks(
    findings: Iterable[Diagnostic], links: list[Link], things: list[Thing]
) -> dict[Entity, list[Diagnostic]]:
    """Each finding goes to what is written on its line: the missing key, or else the card."""
    on_line: dict[tuple[str, int], Entity] = {(t.span.file, t.span.line): t for t in things}
    on_line |= {(link.span.file, link.span.line): link.site for link in links}
    fields = [field for thing in things for field in thing.kind.all_fields() if field.flag]
    by_id = {thing.id: thing for thing in things}
    for field in dict.fromkeys(fields):
        on_line |= {(s.file, s.line): by_id[o] for (o, _), s in field.spans.items() if o in by_id}
    marks: defaultdict[Entity, list[Diagnostic]] = defaultdict(list)
    for found in findings:
        places = [found.span, *(related.span for related in found.related)]
        entities = [on_line[at.file, at.line] for at in places if (at.file, at.line) in on_line]
        if entities and found.severity != "note":
            marks[_whole(entities[0])].append(found)
    return dict(marks)


def _box(
    story: Story,
    localizer: Localizer,
    entity: Entity,
    id: str,
    marks: list[Diagnostic],
    is_lost: bool,
) -> Box:
    shape: Shape = "box"
    tone: Tone = "plain"
    if entity in story.endings:
        shape, tone = "hexagon", "good" if entity in story.victories else "plain"
    elif (
        (clues := story.graph.program.clues)
        and isinstance(entity, Thing)
        and entity.kind is clues.known.owner
    ):
        shape, tone = "slanted", "accent"
    elif _is_a_place(entity):
        shape, tone = "round", "accent"
    elif not isinstance(entity, Thing) or not (entity.parent or entity.answers):
        shape = "pill" if isinstance(entity, Thing | Field) else "slanted"
    notes = [
        str(Message("diagrams.finding", code=found.code, line=found.span.line)) for found in marks
    ]
    if marks:
        tone = "bad" if any(found.severity == "error" for found in marks) else "warning"
    elif is_lost:
        tone, notes = "faint", [localizer.say("map.lost")]
    label = localizer.text(entity) if entity.title else entity.name
    is_part = isinstance(entity, Thing) and entity.parent and entity.title
    return Box(
        id, label, shape, tone, "; ".join([entity.name] * bool(is_part) + notes), entity.name
    )
