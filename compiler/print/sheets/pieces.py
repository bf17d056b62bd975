"""The things that a sheet describes one by one: in a table if it can, and else as entries."""

from collections import Counter

from rulewright.compiler.print.sheets.components import with_icon
from rulewright.compiler.print.sheets.document import Block, Paragraph, Table
from rulewright.compiler.print.sheets.entries import sentences, thing_entry, words
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.placement import is_tabled
from rulewright.compiler.wording.rich_text import Runs, capitalised, merged, plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import ThingText, icon_of, thing_text
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.types import YES_NO, ThingType
from rulewright.dsl.value_classes import evolve

_MOST_COLUMNS = 6
_LONGEST_CELL = 110
_SHORTEST_RANKING = 5


def tabled_things(writer: Writer, kind: Kind) -> list[Thing]:
    """The things of just this kind that the sheet describes one by one."""
    return [t for t in kind.things if t.kind is kind and is_tabled(writer.program, t)]


def things_blocks(writer: Writer, kind: Kind, things: list[Thing]) -> list[Block]:
    """Their fields as one table. Their rules stand in it if they are short, and else under it."""
    unnamed = set(writer.program.players) - writer.named
    lines, read = Counter(thing.span for thing in things), set(writer.read)
    texts = {thing: thing_text(writer, thing, read) for thing in things}
    texts |= {t: _unowned(writer, texts[t]) for t in things if lines[t.span] > 1 or t.parent}
    writer.named -= unnamed
    flags = [field for field in kind.all_fields() if field.type == YES_NO and field in writer.read]
    if not any(
        t.stats or t.prose or t.story or t.rules or t.parts or (t.traits and flags)
        for t in texts.values()
    ):
        return []
    stated = {stat.field for text in texts.values() for stat in text.stats}
    fields = [field for field in kind.all_fields() if field in stated]
    notes = {thing: _note(writer, text) for thing, text in texts.items()}
    if not fields or len(fields) > _MOST_COLUMNS or any(text.story for text in texts.values()):
        return [thing_entry(writer, thing) for thing, text in texts.items() if text.text_lines()]
    silent = all(note == () for note in notes.values())
    if silent and (ranking := _ranking(writer, things, fields)):
        return [ranking]
    # A long note, or a last column beside many others, would be set a word to a line.
    room = _LONGEST_CELL // len(fields) if len(fields) <= 2 else 0
    beside = not silent and all(n is not None and len(plain(n)) <= room for n in notes.values())
    names = _names(writer, kind, texts)
    head = [writer.localizer.runs(kind), *(_column(writer, field, len(fields)) for field in fields)]
    rows = []
    for thing, text in texts.items():
        values = {stat.field: stat.value for stat in text.stats}
        row = (names[thing], *(values.get(field, ("–",)) for field in fields))
        rows.append((*row, notes[thing] or ()) if beside else row)
    table = Table((*head, ()) if beside else tuple(head), tuple(dict.fromkeys(rows)))
    noted = [] if beside else [thing for thing in things if notes[thing] != ()]
    below = {texts[thing].title: thing_entry(writer, thing, stats=False) for thing in noted}
    return [_numbered_alike(writer, kind, table), *below.values()]


def _unowned(writer: Writer, text: ThingText) -> ThingText:
    """Where one line gives each player the same pieces, they are told once."""
    player = ThingType(writer.program.standard["player"])
    return evolve(text, stats=tuple(stat for stat in text.stats if stat.field.type != player))


def _names(writer: Writer, kind: Kind, texts: dict[Thing, ThingText]) -> dict[Thing, Runs]:
    copies = Counter(thing.original or thing for thing in kind.things)
    several = len({text.title for text in texts.values()}) > 1
    return {
        thing: with_icon(thing, merged((*text.title, f" ×{n}" if n > 1 and several else "")))
        for thing, text in texts.items()
        for n in [copies[thing]]
    }


def _column(writer: Writer, field: Field, columns: int) -> Runs:
    icon = icon_of(writer, field)
    return capitalised((icon,)) if icon and columns > 3 else writer.localizer.runs(field)


def _note(writer: Writer, text: ThingText) -> Runs | None:
    """All but its fields as one paragraph, if that can be."""
    if text.story or any(line.children for line in text.rules):
        return None
    return sentences(
        writer, [*text.traits, *text.parts, *text.prose, *(r.runs for r in text.rules)]
    )


def _ranking(writer: Writer, things: list[Thing], fields: list[Field]) -> Paragraph | None:
    """Where one number only puts things in order, as it does the ranks of a pack."""
    values = [fields[0].initial(thing.id) for thing in things]
    first = values[0]
    if len(fields) > 1 or fields[0] in writer.read or not isinstance(first, int):
        return None
    if len(things) < _SHORTEST_RANKING or values != list(range(first, first + len(things))):
        return None
    names = listed(writer.localizer.language, [writer.localizer.runs(t) for t in things], "comma")
    return Paragraph(words(writer, "ranking", x=fixed(names)))


def _numbered_alike(writer: Writer, kind: Kind, table: Table) -> Table:
    """Rows that differ only in being numbered from 1 are one row."""
    numbers = [(str(number),) for number in range(1, len(table.rows) + 1)]
    _, *columns = (list(column) for column in zip(*table.rows, strict=True))
    named = all(plain(row[0]).endswith(n) for row, (n,) in zip(table.rows, numbers, strict=True))
    if len(numbers) < 3 or not named or any(len(set(c)) > 1 and c != numbers for c in columns):
        return table
    span = words(writer, "span", low=1, high=len(numbers))
    kept = [place for place, column in enumerate(columns) if column != numbers]
    head = (table.head[0], *(table.head[place + 1] for place in kept))
    cells = (columns[place][0] for place in kept)
    name = writer.localizer.name(kind)
    title = merged((*capitalised(name.many or name.one), " ", *span))
    return evolve(table, head=head, rows=((with_icon(kind, title), *cells),))
