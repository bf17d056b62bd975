"""What the box holds, what stands on the table, and how the table begins."""

from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.sheets.diagram import board_blocks
from rulewright.compiler.sheets.document import Block, Entry, Table
from rulewright.compiler.sheets.entries import own_icon, prose, thing_entry, words
from rulewright.compiler.sheets.theme import Theme
from rulewright.compiler.wording import hints, terms
from rulewright.compiler.wording.filling import Name, fixed, listed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.runs import Runs, capitalised, merged, plain
from rulewright.compiler.wording.scope import Writer, anchor, bodies
from rulewright.compiler.wording.steps import takes_time
from rulewright.compiler.wording.things import ThingText, icon_of, thing_text
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.constants import spoken
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.types import ListType, NumberType, ThingType
from rulewright.dsl.program.walk import walk

_WIDEST_TABLE = 6
_LONGEST_CELL = 110
_MOST_PLACINGS = 8


def is_shown(program: Program, entity: Entity) -> bool:
    return not hints.mark(entity, "nothing") and not hints.is_secret(program, entity)


def components(writer: Writer, theme: Theme) -> list[Block]:
    program = writer.program
    blocks: list[Block] = [Table((), counted)] if (counted := tuple(_counted(writer))) else []
    for board in program.boards:
        if is_shown(program, board.thing):
            drawn = (*prose(writer, board.thing), *board_blocks(writer, board, theme))
            blocks.append(Entry((), anchor(board.thing), drawn))
    for key, rows in (
        ("dice", _dice(writer)),
        ("zones", _zones(writer)),
        ("tracks", _tracks(writer)),
    ):
        if table := tuple(_alike_together(writer, rows)):
            head = (words(writer, f"{key}.name"), words(writer, f"{key}.about"))
            blocks.append(Table(head, table))
    return blocks


def _alike_together(
    writer: Writer, rows: Iterator[tuple[Runs, Runs]]
) -> Iterator[tuple[Runs, Runs]]:
    names: dict[Runs, list[Runs]] = {}
    for name, about in rows:
        names.setdefault(about, []).append(name)
    for about, alike in names.items():
        yield merged([run for name in alike for run in ("\n", *name)][1:]), about


def _counted(writer: Writer) -> Iterator[tuple[Runs, Runs]]:
    """A game that lists its components says itself how many shields it has."""
    program, speaker = writer.program, writer.speaker
    stated = [p for p in program.passages if p.role == "component"]
    pieces = [program.standard[k] for k in ("card", "token", *(() if stated else ("shield",)))]
    packs = _packs(program)
    counts = Counter(
        _counted_as(thing, packs)
        for thing in program.things
        if thing and not hints.mark(thing, "nothing") and any(thing.kind.is_a(k) for k in pieces)
    )
    for kind, count in counts.items():
        name = speaker.name(kind)
        noun = name.many if speaker.language.form(count) and name.many else name.one
        yield (str(count),), speaker.language.spaced(capitalised(noun))
    for passage in stated:
        if is_shown(program, passage):
            yield ("" if passage.count is None else str(passage.count),), speaker.runs(passage)


def _counted_as(thing: Thing, packs: set[Kind]) -> Kind:
    """Kinds that are all shuffled into one pack are counted together."""
    titled = [kind for kind in thing.kind.lineage() if kind.title] or [thing.kind]
    return next((kind for kind in reversed(titled) if kind in packs), titled[0])


def _packs(program: Program) -> set[Kind]:
    zones = (thing for thing in program.things if thing and thing.contents and thing.kind.holding)
    return {
        z.kind.holding.kind
        for z in zones
        if z.kind.holding and len(z.contents) == len(z.kind.holding.kind.things)
    }


def _with_icon(writer: Writer, entity: Entity, name: Runs | None = None) -> Runs:
    icon, title = own_icon(entity), name or writer.speaker.runs(entity)
    return (icon, "\u00a0", *title) if icon else title


def _dice(writer: Writer) -> Iterator[tuple[Runs, Runs]]:
    speaker = writer.speaker
    for die in writer.program.dice:
        if is_shown(writer.program, die.thing):
            faces = [
                speaker.name(spoken(writer.program, face, die.type)).icon for face in die.faces
            ]
            pictured = not any(isinstance(run, str) for face in faces for run in face)
            said = sum(faces, ()) if pictured else listed(speaker.language, faces, "comma")
            yield _with_icon(writer, die.thing), said


def _zone_kinds(program: Program) -> Iterator[Thing]:
    """One of each sort of zone that is no card or cell."""
    others = [program.standard[kind] for kind in ("card", "token", "cell", "player")]
    seen: set[Kind] = set()
    for thing in filter(None, program.things):
        if thing.kind.holding and not any(thing.kind.is_a(kind) for kind in others):
            if thing.parent is None or thing.kind not in seen:
                yield thing
            seen.add(thing.kind)


def _zone_title(writer: Writer, zone: Thing) -> Name:
    return writer.speaker.titled(zone if zone.title else zone.kind, common=True)


def _zones(writer: Writer) -> Iterator[tuple[Runs, Runs]]:
    speaker = writer.speaker
    for zone in _zone_kinds(writer.program):
        holding = zone.kind.holding
        if (
            holding is None
            or not (zone.title or zone.kind.title)
            or not is_shown(writer.program, zone)
        ):
            continue
        facts = [words(writer, "zones.each", x=zone.parent.kind)] if zone.parent else []
        facing = "down" if holding.facing == "up" and holding.kind.face_down else holding.facing
        facts.append(
            words(writer, f"zones.{'shuffled' if holding.order == 'shuffled' else facing}")
        )
        if holding.order == "ordered":
            facts.append(words(writer, "zones.ordered"))
        if holding.capacity:
            facts.append(words(writer, "zones.capacity", n=holding.capacity, x=holding.kind))
        facts += [speaker.runs(paragraph) for paragraph in zone.prose or zone.kind.prose]
        title = speaker.language.spaced(capitalised(_zone_title(writer, zone).plain))
        yield _with_icon(writer, zone, title), _sentences(writer, facts)


def _sentences(writer: Writer, facts: list[Runs]) -> Runs:
    return merged([run for fact in facts for run in (" ", *sentence(writer.speaker, fact))][1:])


def _kept(writer: Writer) -> list[Field]:
    """The numbers that the table must keep count of."""
    program = writer.program
    fields = [*program.tracks, *program.standard["player"].fields]
    return [
        field
        for field in fields
        if field.title and field.home.module != STANDARD and is_shown(program, field)
        if field in writer.changing or field.owner is None
    ]


def _tracks(writer: Writer) -> Iterator[tuple[Runs, Runs]]:
    for field in _kept(writer):
        if not isinstance(field.type, NumberType):
            continue
        facts = [words(writer, "zones.each", x=field.owner)] if field.owner else []
        if field.axis:
            facts.append(words(writer, "tracks.by", x=field.axis))
        elif len(starts := _starts(writer, field)) == 1:
            facts.append(words(writer, "tracks.start", n=starts.pop()))
        if field.clamped:
            facts.append(words(writer, "tracks.limits", low=field.type.low, high=field.type.high))
        if field.secret:
            facts.append(words(writer, "tracks.secret"))
        facts += [writer.speaker.runs(paragraph) for paragraph in field.prose]
        yield _with_icon(writer, field), _sentences(writer, facts)


def _starts(writer: Writer, field: Field) -> set[int]:
    owners = [player.id for player in writer.program.players] if field.owner else [0]
    return {start for owner in owners if isinstance(start := field.initial(owner), int)}


def first_steps(writer: Writer) -> list[Line]:
    """What the declarations put on the table before any step runs."""
    program, scope = writer.program, writer.scope()
    filled = [
        zone for zone in filter(None, program.things) if zone.contents and is_shown(program, zone)
    ]
    lines = [Line(_filling(writer, zone)) for zone in filled if not zone.parent]
    parts = [zone for zone in filled if zone.parent]
    lines += [Line(_filling(writer, zone)) for zone in parts if len(parts) <= _MOST_PLACINGS]
    if len(parts) > _MOST_PLACINGS:
        each = tuple(Line(_filling(writer, zone)) for zone in parts)
        lines.append(Line(scope.speaker.phrase("sheet.start.place"), each, options=True))
    rounds = (part for part in walk(*bodies(program)) if isinstance(part, s.ForEach))
    everyone = x.AllOf(program.standard["player"], ListType(ThingType(program.standard["player"])))
    if len(program.players) > 1 and any(
        each.source == everyone and takes_time(each.body) for each in rounds
    ):
        lines.insert(
            0,
            Line(writer.speaker.phrase("sheet.start.seats", first=program.players[0]), closed=True),
        )
    for field in _kept(writer):
        starts = set() if field.axis else _starts(writer, field)
        if len(starts) != 1 or not (start := starts.pop()):
            continue
        value = terms.term(scope, x.Literal(start, field.type))
        name, phrase = writer.speaker.name(field), writer.speaker.phrase
        if field.owner and isinstance(field.type, NumberType):
            key = "stock" if name.form or field.plural else "own"
            lines.append(Line(phrase(f"sheet.start.{key}", who=field.owner, n=value, x=name)))
        elif isinstance(field.type, NumberType):
            lines.append(
                Line(
                    scope.say(
                        "change.set",
                        x=terms.field(scope, x.FieldValue(field, None, None, field.type)),
                        n=value,
                    )
                )
            )
        elif isinstance(field.type, ThingType) and not field.owner:
            lines.append(Line(phrase("sheet.start.thing", x=name, value=value)))
    return lines


def _filling(writer: Writer, zone: Thing) -> Runs:
    program, speaker = writer.program, writer.speaker
    things = [program.thing(id_) for id_ in zone.contents]
    holding = zone.kind.holding
    assert holding is not None
    kind = next(k for k in things[0].kind.lineage() if all(t.kind.is_a(k) for t in things))
    named = len(things) <= _MOST_PLACINGS and len(things) < len(kind.things)
    if named and not any(hints.is_secret(program, thing) for thing in things):
        what = speaker.name(tuple(things))
    else:
        key = "all" if len(things) == len(kind.things) > 1 else "some"
        what = fixed(speaker.phrase(f"sheet.start.{key}", n=len(things), x=kind))
    how = (
        "shuffled" if holding.order == "shuffled" else "down" if holding.facing == "down" else "up"
    )
    place = terms.term(writer.scope(), x.Literal(zone.id, ThingType(zone.kind)))
    return speaker.phrase(f"sheet.start.{how}", x=what, zone=place)


def tabled_things(writer: Writer, kind: Kind) -> list[Thing]:
    """The things of just this kind that the sheet describes one by one."""
    program = writer.program
    apart = [program.standard[k] for k in ("player", "ending", "die", "board", "cell", "direction")]
    if any(kind.is_a(other) for other in apart):
        return []
    is_card = kind.is_a(program.standard["card"])
    is_zone = kind.holding and not any(
        field.title and not field.flag for field in kind.all_fields()
    )
    return [
        thing
        for thing in kind.things
        if thing.kind is kind and thing.original in (None, thing) and is_shown(program, thing)
        if hints.mark(thing, "table", "cards")
        or not (is_card or is_zone or thing.parent or thing.home.module == STANDARD)
    ]


def things_blocks(writer: Writer, kind: Kind, things: list[Thing]) -> list[Block]:
    """A table where each thing takes a line, and else an entry for each."""
    texts = {thing: thing_text(writer, thing) for thing in things}
    flags = [f for f in kind.all_fields() if f.flag and f in writer.read]
    if not any(
        t.stats or t.prose or t.story or t.rules or t.parts or (t.traits and flags)
        for t in texts.values()
    ):
        return []
    fields = [
        f for f in kind.all_fields() if any(f is a.field for t in texts.values() for a in t.stats)
    ]
    notes = {thing: _note(writer, text) for thing, text in texts.items()}
    long = any(note is None or len(plain(note)) > _LONGEST_CELL for note in notes.values())
    crowded = any(notes.values()) and len(fields) > 2
    if long or crowded or len(fields) >= _WIDEST_TABLE or not fields:
        return [thing_entry(writer, thing) for thing, text in texts.items() if text.text_lines()]
    copies = Counter(thing.original or thing for thing in kind.things)
    head = [writer.speaker.runs(kind), *(_column(writer, field, len(fields)) for field in fields)]
    rows = []
    for thing, text in texts.items():
        values = {stat.field: stat.value for stat in text.stats}
        name = (*text.title, f" ×{copies[thing]}") if copies[thing] > 1 else text.title
        row = [_with_icon(writer, thing, name), *(values.get(field, ("–",)) for field in fields)]
        rows.append((*row, notes[thing] or ()) if any(notes.values()) else tuple(row))
    return [Table((*head, ()) if any(notes.values()) else tuple(head), tuple(rows))]


def _column(writer: Writer, field: Field, columns: int) -> Runs:
    icon = icon_of(writer, field)
    return capitalised((icon,)) if icon and columns > 3 else writer.speaker.runs(field)


def _note(writer: Writer, text: ThingText) -> Runs | None:
    """All but its fields as one paragraph, if that can be."""
    if text.story or any(line.children for line in text.rules):
        return None
    return _sentences(
        writer, [*text.traits, *text.parts, *text.prose, *(r.runs for r in text.rules)]
    )
