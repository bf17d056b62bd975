"""The legend: each icon that the players will meet, and what it stands for."""

from collections.abc import Container
from pathlib import Path

from rulewright.compiler.print.sheets import entries
from rulewright.compiler.print.sheets.document import Block, Paragraph, Table
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.placement import is_tabled
from rulewright.compiler.wording.rich_text import Icon, merged, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import Program


def _pictured(program: Program) -> list[Entity]:
    """Whatever has an icon of its own that the players may know of."""
    fields = [field for kind in program.kinds for field in kind.fields]
    candidates: list[Entity] = [*program.tracks, *program.kinds, *fields]
    candidates += [thing for thing in program.things if thing and thing.original in (None, thing)]
    candidates += [*program.phrases, *program.passages]
    return [e for e in candidates if e.icon and e.title and not directives.is_secret(program, e)]


def legend(
    writer: Writer,
    *,
    explained: bool = True,
    known: Container[Path] = (),
    printed: str = "",
) -> list[Block]:
    """An icon that stands for several things has one line, with the first name that it has.
    Those that are `known` already are left out, and no text that is `printed` is said again."""
    first: dict[Path, Entity] = {}
    for entity in _pictured(writer.program):
        if entity.icon and entity.icon not in known and not _is_own_picture(writer, entity):
            first.setdefault(entity.icon, entity)
    told, named = [], []
    for file, entity in first.items():
        is_a_part = isinstance(entity, Thing) and entity.parent
        name = writer.localizer.runs(entity.title if is_a_part else entity)
        about = [b.runs for b in entries.prose(writer, entity)[:1] if isinstance(b, Paragraph)]
        icon = (Icon(file, ""),)
        if about and explained and plain(about[0]) not in printed:
            bold = styled(sentence(writer.localizer, name), "strong")
            told.append((icon, merged((*bold, " ", *about[0]))))
        else:
            named.append((icon, (plain(name),)))
    tables = (Table((), tuple(told)), Table((), tuple(named), "legend"))
    return [table for table in tables if table.rows]


def _is_own_picture(writer: Writer, entity: Entity) -> bool:
    """An icon that is only ever seen beside its name needs no legend."""
    if isinstance(entity, Thing):
        is_listed = directives.mark(entity, "table") or (
            entity.kind.icon and is_tabled(writer.program, entity)
        )
        named = ("card", "cell", "token") if is_listed else ("card", "cell")
        kinds = (writer.program.standard[kind] for kind in named)
        return bool(directives.mark(entity, "cards")) or any(map(entity.kind.is_a, kinds))
    return not isinstance(entity, Kind | Field) and not directives.mark(entity, "reference")
