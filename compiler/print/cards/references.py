"""Adds cross-references, so that a rule that names a thing says which numbered card to fetch."""

from collections.abc import Mapping

from rulewright.compiler.checks.text.texts import texts_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.interpolation import Name
from rulewright.compiler.wording.localizer import Localizer, Value
from rulewright.compiler.wording.rich_text import Runs, Styled
from rulewright.compiler.wording.scope import Writer, kind_of
from rulewright.compiler.wording.things import ThingText, thing_text
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.text import Slot
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve


def referred_to(bodies: Bodies) -> set[int]:
    """The ids of the things that a `{reference x}` in the designer's texts may stand for."""
    found: set[int] = set()
    for written in texts_of(bodies):
        slots = (p for version in written.text.versions for p in version.parts)
        for slot in (p for p in slots if isinstance(p, Slot) and p.form == "reference"):
            match written.values[slot.value]:
                case Thing(id=id_) | x.Literal(value=id_, type=ThingType()):
                    found.add(id_)
                case value if isinstance(value, x.Expression) and (kind := kind_of(value.type)):
                    found.update(kind.ids)
    return found


class References:
    """Words a card's text so that a rule follows the name of each thing in `backs` with what its
    back says. The card's story is left as it is."""

    def __init__(self, localizer: Localizer, backs: Mapping[Thing, str]) -> None:
        backs = {thing: back.replace(" ", "\u00a0") for thing, back in backs.items()}
        pointers = {thing: Styled(f" ({back})", "emphasis") for thing, back in backs.items()}
        self._pointers = set(pointers.values())
        self._localizer = localizer
        unread = {
            t: back for t, back in backs.items() if directives.is_secret(localizer.program, t)
        }
        self._texts: dict[Thing, ThingText] = {}
        self.writer = Writer(
            _ReferencingLocalizer(localizer, pointers) if pointers else localizer, unread
        )

    def text(self, thing: Thing) -> ThingText:
        if thing not in self._texts:
            text, title = thing_text(self.writer, thing), self._localizer.runs(thing)
            story, prose = (tuple(map(self._bare, told)) for told in (text.story, text.prose))
            self._texts[thing] = evolve(text, title=title, story=story, prose=prose)
        return self._texts[thing]

    def _bare(self, runs: Runs) -> Runs:
        return tuple(run for run in runs if run not in self._pointers)


class _ReferencingLocalizer(Localizer):
    def __init__(self, localizer: Localizer, pointers: dict[Thing, Styled]) -> None:
        super().__init__(localizer.program, localizer.language.code, localizer.folder)
        self.code = localizer.code
        self._plain, self._pointers = localizer, pointers

    def name(self, value: Value) -> Name:
        if not isinstance(value, Entity):
            return super().name(value)
        name = self._plain.name(value)
        if isinstance(value, Thing) and (pointer := self._pointers.get(value)):
            return evolve(name, plain=(*name.plain, pointer), the=(*name.the, pointer))
        return name
