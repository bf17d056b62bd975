"""What the declarations of zones and counts oblige a player to do, in a few sentences.

Whatever goes without saying is left out: that a zone is face up, how many cards it has room for,
or a limit that no rule can pass.
"""

import re
from collections.abc import Iterator

from rulewright.compiler.dataflow.effects import effects_in, field_assignments_in
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.print.sheets.components import counted_fields, is_shown
from rulewright.compiler.print.sheets.document import Block, Entry, Paragraph
from rulewright.compiler.print.sheets.entries import own_icon, sentences, words
from rulewright.compiler.print.sheets.objective import exits, is_defeat
from rulewright.compiler.wording import directives, piles, stocks
from rulewright.compiler.wording.flags import is_introduced, lists_components
from rulewright.compiler.wording.interpolation import Name, fixed, together
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.printed_parts import printed_parts
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Writer, anchor, definite, kind_of, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.program.walk import walk

_NO_REAL_LIMIT = (99, 999, 9999)
"""A designer writes such a range because one is needed, and no game reaches its end."""


def table_notes(writer: Writer, bodies: Bodies) -> list[Block]:
    """Call it once the rules are worded: what has no title is spoken of only if they use it."""
    zones = list(known_zones(writer))
    counts = [f for f in counted_fields(writer) if isinstance(f.type, NumberType)]
    notes = (
        sentences(writer, list(_zone_rules(writer, bodies, zones))),
        sentences(
            writer,
            [
                *_secrets(writer, counts),
                *_limits(writer, bodies, counts),
                *_limits_of_things(writer, bodies),
                *_prices(writer),
            ],
        ),
    )
    said = tuple(Paragraph(note) for note in notes if note)
    blocks: list[Block] = [Entry((), "table", said)] if said else []
    described: list[Entity] = [zone if zone.prose else zone.kind for zone in zones]
    for entity in dict.fromkeys([*described, *counts]):
        if entity.prose:
            name = zone_name(writer, entity) if isinstance(entity, Thing) else entity
            title = sentence(writer.localizer, writer.localizer.runs(name))
            text = tuple(
                Paragraph(sentence(writer.localizer, writer.localizer.runs(own)))
                for own in entity.prose
            )
            blocks.append(Entry(title, anchor(entity), text, icon=own_icon(entity)))
    return blocks


def known_zones(writer: Writer) -> Iterator[Thing]:
    """One of each sort of zone that the players know of, but for cards and cells."""
    program = writer.program
    others = [program.standard[kind] for kind in ("card", "token", "cell", "player")]
    seen: set[Kind] = set()
    for zone in filter(None, program.things):
        if zone.kind.holding and not any(zone.kind.is_a(kind) for kind in others):
            known = zone.title or zone.kind.title or writer.is_for_players(zone)
            is_first = zone.parent is None or zone.kind not in seen
            if is_first and (known or zone in writer.named) and is_shown(program, zone):
                yield zone
            seen.add(zone.kind)


def zone_name(writer: Writer, zone: Thing) -> Name:
    """Without its owner."""
    return writer.localizer.titled(
        zone.kind if zone.parent and not zone.title else zone, common=True
    )


def yours(writer: Writer, name: Name) -> Name:
    noun = name.many if name.form and name.many else name.one
    bare = fixed(noun, gender=name.gender, form=name.form)
    return fixed(
        writer.localizer.phrase("sheet.table.your", x=bare), gender=name.gender, form=name.form
    )


def _zone_rules(writer: Writer, bodies: Bodies, zones: list[Thing]) -> Iterator[Runs]:
    """How a zone lies at the start is a step of the set-up, and is not said again."""
    refilled = _filled_in_silence(writer, bodies)
    named: dict[str, list[Name]] = {"owner": [], "down": [], "shuffled": []}
    for zone in (zone for zone in zones if not directives.mark(zone, "obvious")):
        holding, name = zone.kind.holding, zone_name(writer, zone)
        assert holding is not None
        own = yours(writer, name)
        name = own if zone.parent in writer.program.players else definite(name)
        if holding.facing == "owner":
            named["owner"].append(own)
        elif holding.order == "shuffled" and (zone.kind in refilled or holding.kind in refilled):
            named["shuffled"].append(name)
        elif not zone.contents and (holding.facing == "down" or holding.kind.face_down):
            named["down"].append(name)
    for key, names in named.items():
        if names:
            yield words(writer, f"table.{key}", x=together(writer.localizer.language, names))


def _filled_in_silence(writer: Writer, bodies: Bodies) -> set[Kind | None]:
    """The kinds of zone that a step adds to without the words "shuffle into". For a zone that a
    hole stands for, it is the kind of what that holds."""
    scope, found = writer.scope(), set[Kind | None]()
    for body in bodies.all:
        told = {id(p) for p in printed_parts(writer.program, body) if isinstance(p, s.MoveTo)}
        untold = (
            part
            for part in body.parts
            if id(part) not in told or not scope.can_say("move.shuffled")
        )
        moves = (move for effects in effects_in(untold) for move in effects.moves)
        zones = (move.destination for move in moves if move.destination)
        found |= {piles.kind_of_zone(scope, zone) or kind_of(zone.type) for zone in zones}
    return found - {None}


def _secrets(writer: Writer, counts: list[Field]) -> Iterator[Runs]:
    localizer = writer.localizer
    names = [
        yours(writer, localizer.name(field)) if field.owner else definite(localizer.name(field))
        for field in counts
        if field.secret
    ]
    if names:
        yield words(writer, "table.secret", x=together(localizer.language, names))


def _limits(writer: Writer, bodies: Bodies, counts: list[Field]) -> Iterator[Runs]:
    """Those of the tracks, and of the players' counts."""
    localizer, scope = writer.localizer, writer.scope()
    most: dict[str, list[Name]] = {"most": [], "your_most": [], "most_in_all": []}
    short: list[Name] = []
    alike: dict[tuple[str, Kind | None, int, int], list[Name]] = {}
    for field in counts:
        assert isinstance(field.type, NumberType)
        low, high = field.type.low, field.type.high
        passed = _limits_passed(writer, bodies, field) if field.clamped else set()
        passed -= {low} if directives.mark(field, "obvious") else set()
        unit = stocks.unit(scope, field) if localizer.language.has("sheet.table.most") else None
        if field.axis and not unit and localizer.language.has("sheet.table.most"):
            is_a_store = re.fullmatch(
                localizer.language.grammar["stock"], plain(localizer.name(field).one)
            )
            unit = localizer.name(field.axis) if is_a_store and field.owner else None
        is_yours = stocks.is_yours(scope, field)
        if unit and low == 0 and (field.owner or unit.form or is_yours):
            if high in passed:
                some = fixed(scope.say("amount", n=high, noun=unit))
                if field.axis:
                    some = fixed(
                        localizer.phrase("sheet.table.most_each", n=high, x=unit, noun=plural(unit))
                    )
                most["most" if field.owner else "your_most" if is_yours else "most_in_all"].append(
                    some
                )
            if (
                low in passed
                and (field.owner or is_yours)
                and localizer.language.has("sheet.table.short")
            ):
                short.append(fixed(localizer.phrase("sheet.table.some", noun=plural(unit))))
                passed = set()
            passed = passed - {high} if field.owner else set()
        if passed:
            key = "limits" if len(passed) == 2 else "floor" if low in passed else "ceiling"
            limits = (low * (low in passed), high * (high in passed))
            alike.setdefault((key, field.owner, *limits), []).append(localizer.name(field))
    for (key, owner, low, high), names in alike.items():
        name = definite(all_ := together(localizer.language, names))
        if owner and localizer.language.has("sheet.table.anyones"):
            said = localizer.phrase("sheet.table.anyones", x=all_, who=owner)
            name = fixed(said, gender=name.gender, form=name.form)
        yield words(writer, f"table.{key}", x=name, low=low, high=high)
    if short:
        yield words(writer, "table.short", x=together(localizer.language, short, "or"))
    for key, names in most.items():
        if names:
            nor = "nor" if localizer.language.has("names.nor") else "or"
            yield words(writer, f"table.{key}", x=together(localizer.language, names, nor))


def _prices(writer: Writer) -> Iterator[Runs]:
    """That what cannot be paid for is not on offer, where only "pay" or "spend" would imply it."""
    scope, parts = writer.scope(), writer.printed_parts
    if lists_components(writer.program) or not writer.localizer.language.has("sheet.table.prices"):
        return
    with writer.rehearsal():
        blocks = (stocks.paid_for(scope, o).body for o in parts if isinstance(o, s.Option))
        effects = (part.phrase.body for part in parts if isinstance(part, s.Do))
        is_paid = any(stocks.payment(scope, steps) for steps in (*blocks, *effects))
    if is_paid:
        yield words(writer, "table.prices")


def _limits_of_things(writer: Writer, bodies: Bodies) -> Iterator[Runs]:
    """The most that a cell or a piece can have of a stock that a generated sentence adds to. A
    stock that loses the game has its limit there."""
    program, scope = writer.program, writer.scope()
    if not writer.localizer.language.has("sheet.table.most_on"):
        return
    losses = (way for way in exits(bodies) if is_defeat(scope, way))
    tests = tuple(walk(*(test for way in losses for test in way.conditions)))
    fatal = {
        part.field for part in bodies.behind(tests, (x.Use,)) if isinstance(part, x.FieldValue)
    }
    told = (part for body in bodies.all for part in printed_parts(program, body))
    added = (field for field, step in field_assignments_in(told) if step.operator == "+=")
    for field in dict.fromkeys(added):
        is_a_things = field.owner and not field.owner.is_a(program.standard["player"])
        if not (is_a_things and field.clamped and is_shown(program, field)) or field in fatal:
            continue
        assert isinstance(field.type, NumberType)
        unit, high = stocks.unit(scope, field), field.type.high
        passed, low = _limits_passed(writer, bodies, field), field.type.low
        if passed and not unit and is_introduced(writer, field):
            said = writer.localizer.phrase("sheet.table.anyones", x=field, who=field.owner)
            key = "limits" if len(passed) == 2 else "floor" if low in passed else "ceiling"
            yield words(
                writer,
                f"table.{key}",
                x=fixed(said, gender=writer.localizer.name(field).gender),
                low=low,
                high=high,
            )
        if unit and not field.axis and high in passed:
            most = fixed(scope.say("amount", n=high, noun=unit))
            yield words(writer, "table.most_on", who=field.owner, x=most)


def _limits_passed(writer: Writer, bodies: Bodies, field: Field) -> set[int | None]:
    """The limits at which a step may be cut short, but for one at which the game ends anyway."""
    assert isinstance(field.type, NumberType)
    scope = writer.scope()
    parts = (part for body in bodies.all for part in body.parts)
    found: set[int | None] = set()
    for changed, step in field_assignments_in(parts):
        is_covered = step.operator == "-=" and field.type.low == 0 and step not in writer.shortfalls
        if changed is field and not is_covered:
            found |= _limits_of(step, scope.resolved(step.value), field.type)
    for way in exits(bodies):
        for test in walk(*way.conditions) if len(way.conditions) == 1 else ():
            match test:
                case x.Compare("==" | ">=" | "<=", x.FieldValue() as read) if read.field is field:
                    if isinstance(limit := scope.resolved(test.right), x.Literal):
                        found.discard(limit.value)
    return found - set(_NO_REAL_LIMIT)


def _limits_of(step: s.Assign, value: x.Expression, type_: NumberType) -> set[int | None]:
    low, high = type_.low, type_.high
    if step.operator == "=":
        is_alike = isinstance(value, x.FieldValue) and value.field.type == type_
        return set() if isinstance(value, x.Literal) or is_alike else {low, high}
    is_negative = isinstance(value, x.Literal) and value.value < 0
    return {high if (step.operator == "+=") != is_negative else low}
