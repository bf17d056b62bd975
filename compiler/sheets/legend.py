"""The legend: each icon that the players will meet, and what it stands for."""

from itertools import zip_longest

from rulewright.compiler.sheets import entries
from rulewright.compiler.sheets.document import Block, Paragraph, Table
from rulewright.compiler.wording import hints
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.runs import Runs, merged, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import Program


def _pictured(program: Program) -> list[Entity]:
    """Whatever has an icon of its own that the players may know of."""
    fields = [field for kind in program.kinds for field in kind.fields]
    candidates: list[Entity] = [*program.tracks, *program.kinds, *fields]
    candidates += [thing for thing in program.things if thing and thing.original in (None, thing)]
    candidates += [*program.phrases, *program.passages]
    return [e for e in candidates if e.icon and e.title and not hints.is_secret(program, e)]


def legend(writer: Writer, *, explained: bool = True) -> list[Block]:
    """An icon that stands for several things has one line, with the first name that it has."""
    rows: dict[object, tuple[Runs, Runs]] = {}
    for entity in _pictured(writer.program):
        icon = entries.own_icon(entity)
        if icon is None or icon.file in rows or _is_own_picture(writer, entity):
            continue
        name = writer.speaker.runs(entity)
        if isinstance(entity, Thing) and entity.parent and entity.title:
            name = writer.speaker.runs(entity.title)
        about = [b.runs for b in entries.prose(writer, entity)[:1] if isinstance(b, Paragraph)]
        said = styled(sentence(writer.speaker, name) if about and explained else name, "strong")
        rows[icon.file] = (
            (icon,),
            merged((*said, " ", *about[0])) if about and explained else said,
        )
    told = tuple(row for row in rows.values() if row[1] != styled((plain(row[1]),), "strong"))
    named = [(icon, (plain(name),)) for icon, name in rows.values() if (icon, name) not in told]
    half = (len(named) + 1) // 2
    paired = zip_longest(named[:half], named[half:], fillvalue=((), ()))
    return [Table((), part) for part in (told, tuple((*a, *b) for a, b in paired)) if part]


def _is_own_picture(writer: Writer, entity: Entity) -> bool:
    """An icon that is only ever seen beside its name needs no legend."""
    if isinstance(entity, Thing):
        return bool(hints.mark(entity, "cards")) or entity.kind.is_a(
            writer.program.standard["card"]
        )
    return not isinstance(entity, Kind | Field) and not hints.mark(entity, "reference")
