"""Decides which values of a game the table must keep, and what its `print box` lines ask for."""

from collections.abc import Iterator
from functools import cached_property

from rulewright.compiler.dataflow.concealment import is_drawn, titled_modules
from rulewright.compiler.print.cards.context import DeckContext
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.box_directives import Wish, wishes
from rulewright.compiler.wording.rich_text import Icon, Runs, merged
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.types import ThingType


class Inventory:
    """Answers questions about the box of one set-up."""

    def __init__(self, context: DeckContext) -> None:
        self.context, self.program, self.localizer = context, context.program, context.localizer
        self._wishes = wishes(self.program)

    def wish(self, entity: Entity, *forms: str) -> Wish | None:
        """The nearest of these forms: on the entity, or on a kind above it."""
        kind = entity.kind if isinstance(entity, Thing) else entity
        own = (entity.original or entity) if isinstance(entity, Thing) else entity
        for holder in (own, *(kind.lineage() if isinstance(kind, Kind) else ())):
            for wish in reversed(self._wishes.get(holder, ())):
                if wish.form in forms:
                    return wish
        return None

    def form(self, entity: Entity) -> str | None:
        wish = self.wish(entity, "none", "track", "counters", "markers")
        return wish.form if wish else None

    def count(self, entity: Entity, usual: int) -> int:
        """How many counters it gets."""
        wish = self.wish(entity, "none", "counters")
        if wish is None or (wish.form == "counters" and wish.amount is None):
            return usual
        return int(wish.amount or 0)

    def is_wanted(self, entity: Entity) -> bool:
        """Whether the players may see it, unless a line says otherwise."""
        if form := self.form(entity):
            return form != "none"
        return not directives.mark(entity, "nothing")

    @cached_property
    def kept(self) -> list[Field]:
        """The tracks and fields that play changes, and that the table shows."""
        titled, changing = titled_modules(self.program), self.context.writer.changing
        fields = [*self.program.tracks, *(f for kind in self.program.kinds for f in kind.fields)]
        return [
            field
            for field in fields
            if (field in changing and is_drawn(field, titled)) or self.form(field)
            if self.is_wanted(field) and (field.owner is None or field.owner.things)
        ]

    def is_a(self, kind: Kind, *names: str) -> bool:
        return any(kind.is_a(self.program.standard[name]) for name in names)

    def names_a_cell(self, field: Field) -> bool:
        return isinstance(field.type, ThingType) and self.is_a(field.type.kind, "cell")

    def values(self, field: Field) -> Iterator[tuple[int, Icon | None, Runs]]:
        """Each value that it has for one owner: its index, its icon and its name."""
        if not field.axis:
            yield 0, Icon(field.icon, "") if field.icon else None, self.localizer.runs(field)
        for each in field.axis.things if field.axis else ():
            file = each.icon or each.kind.icon or field.icon
            yield each.id, Icon(file, "") if file else None, self.localizer.runs(each)


def labelled(sign: Icon | None, name: Runs) -> Runs:
    return merged((sign, "\u00a0", *name)) if sign else name
