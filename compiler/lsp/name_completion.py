"""Completion of names: those in scope whose type suits the hole at the cursor."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rulewright.compiler.lsp.context import UNREAD
from rulewright.compiler.lsp.templates import Template, signature
from rulewright.dsl.elaborate.coercions import (
    NARROWED,
    as_list,
    below,
    comparable,
    fit,
    held_by,
    item_type,
    literal,
)
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Field, Kind, Setting, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, ThingType, Type, spelling
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import InstanceGroup, Plural
from rulewright.dsl.source.project import bundled_names
from rulewright.dsl.syntax import rules
from rulewright.dsl.syntax.tree import Tokens
from rulewright.dsl.value_classes import frozen

MOST_FILES = 500

_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
_ENDINGS = {"include": (".rules",), "use": (".rules",), "picture": _PICTURES, "icon": _PICTURES}
_LANGUAGES = ("en", "fr")


@frozen
class Offer:
    """A name, or a `template` with holes. The lower its `rank`, the nearer the top it is shown."""

    label: str
    detail: str = ""
    about: Entity | None = None
    template: Template | None = None
    rank: int = 1


def whole(template: Template) -> Offer:
    about = template.about
    detail = f"{about.role} {signature(about)}" if isinstance(about, Phrase) else ""
    detail = spelling(about.type) if isinstance(about, Field | Setting) else detail
    return Offer(str(template), detail, about, template, 1 if about else 2)


@frozen
class Offers:
    """`path` is the file that is being written."""

    scope: Scope
    path: Path

    def suits(self, value: x.Expression, wanted: Type | str) -> bool:
        """`wanted` is a type, or the name of a hole in the grammar."""
        match wanted:
            case "value":
                return True
            case "field":
                return isinstance(value, x.FieldValue | x.LocalValue)
            case "list":
                return as_list(value) is not None
            case "zone":
                return held_by(value.type) is not None
            case "thing" | "things":
                return isinstance(item_type(value), ThingType)
            case "number":
                return self.suits(value, NUMBER)
            case "winners":
                return self.suits(value, ListType(ThingType(self.scope.context.kind("player"))))
            case str():
                return self.suits(value, ThingType(self.scope.context.kind(wanted)))
        fitted = fit(value, wanted, self.scope.layer.module.span)
        return fitted is not None and (
            fitted[1] % (2 * NARROWED) < NARROWED or isinstance(value, x.LocalValue)
        )

    def suits_type(self, type_: Type, wanted: Type | str) -> bool:
        return wanted != "field" and self.suits(x.Literal(1, type_), wanted)

    def names(self, wanted: Type | str) -> Iterator[Offer]:
        """A name that does not suit is offered last if one of its fields would."""
        wanted = "value" if wanted == YES_NO else wanted
        for offer, value in self._known():
            if self.suits(value, wanted):
                yield offer
            elif not isinstance(offer.about, Thing) and any(
                self.suits(x.FieldValue(field, value, None, field.type), wanted)
                for field in _fields(value.type)
            ):
                yield Offer(offer.label, offer.detail, offer.about, rank=6)

    def _known(self) -> Iterator[tuple[Offer, x.Expression]]:
        scope = self.scope
        for name, value in scope.names.items():
            yield Offer(name, spelling(value.type), rank=0), value
        for subject in scope.subjects:
            for field in (
                subject.type.kind.all_fields() if isinstance(subject.type, ThingType) else ()
            ):
                yield _offer(field, 3), x.FieldValue(field, subject, None, field.type)
        near = scope.near
        while near is not None:
            yield from ((_offer(part), literal(part)) for part in near.parts if _is_named(part))
            near = near.parent
        for name, named in scope.context.names.visible(scope.layer):
            match named:
                case Thing() | InstanceGroup():
                    thing = named if isinstance(named, Thing) else named.things[0]
                    yield _offer(thing, name=name), literal(thing)
                case Plural(kind=kind):
                    all_of = x.AllOf(kind, ListType(ThingType(kind)))
                    yield Offer(name, spelling(all_of.type), kind, rank=3), all_of
                case Field():
                    yield _offer(named), x.FieldValue(named, None, None, named.type)
                case Setting():
                    yield _offer(named), x.SettingValue(named, named.type)

    def members(self, base: Tokens) -> Iterator[Offer]:
        """What may follow `base` and a dot."""
        for value in self._readings(base):
            if isinstance(value, x.Literal) and isinstance(value.type, ThingType) and value.value:
                parts = self.scope.context.program.thing(value.value).parts
                yield from (_offer(part, 0) for part in parts if _is_named(part))
            yield from (
                _offer(field) for field in _fields(item_type(value)) if " " not in field.name
            )

    def about(self, subject: Tokens, takes: Type | str) -> Iterator[Offer]:
        """What may follow `subject is`: one of its flags, or the same as it."""
        for value in self._readings(subject):
            if takes == "flag":
                yield from (_offer(f, 0) for f in _fields(item_type(value)) if f.type == YES_NO)
            else:
                yield from (offer for offer, other in self._known() if comparable(value, other))
                yield from [Offer("nothing")] if isinstance(value.type, ThingType) else []

    def _readings(self, run: Tokens) -> list[x.Expression]:
        with suppress(*UNREAD):
            return self.scope.readings(run)[0] if run else []
        return []

    def headings(self, phrases: Iterable[Phrase], with_role: bool) -> Iterator[Offer]:
        """As a reaction or an override names them."""
        for phrase in phrases:
            label = f"{phrase.role} {phrase.name}" if with_role else phrase.name
            yield Offer(label, f"{phrase.role} {signature(phrase)}", phrase)

    def declared(self, takes: str) -> Iterator[Offer]:
        """What is named in a declaration, and is no value."""
        context = self.scope.context
        match takes:
            case "kind" | "kinds":
                for name, named in context.names.visible(self.scope.layer):
                    if isinstance(named, Kind if takes == "kind" else Plural):
                        yield Offer(
                            name, "kind", named.kind if isinstance(named, Plural) else named
                        )
            case "variant":
                yield from (Offer(each.name, "variant", each) for each in context.program.variants)
            case "option_name":
                yield from (Offer(name, "option") for name in context.options.names if name)
            case "phase_name":
                for phase in context.program.phrases:
                    if phase.role == "phase" and phase.name != "play":
                        words = phase.name.partition(" {")[0].removesuffix(" of")
                        yield Offer(words, "phase", phase)
            case "module":
                beside = (
                    file.stem for file in self.path.parent.glob("*.rules") if file != self.path
                )
                names = {*bundled_names(), *islice(beside, MOST_FILES)} - {STANDARD}
                yield from (Offer(name, "module") for name in names if name.isidentifier())
            case "icon":
                folders = {module.path.parent for module in context.program.modules.values()}
                yield from (Offer(f.stem, "icon") for d in folders for f in d.glob("icons/*.svg"))
            case "code" | "language_code":
                yield from map(Offer, _LANGUAGES)
            case "gender":
                yield from map(Offer, rules.keywords("gender"))

    def files(self, first_word: str) -> Iterator[Offer]:
        folder, endings = self.path.parent, _ENDINGS.get(first_word, (".csv", ".tsv", ".xlsx"))
        for depth in ("*", "*/*"):
            for file in islice(folder.glob(depth), MOST_FILES):
                if file.suffix.lower() in endings and file != self.path:
                    yield Offer(file.relative_to(folder).as_posix(), "file")


def _fields(type_: Type) -> list[Field]:
    """Those of the kinds below it too, unless that would be every field of the game."""
    if not isinstance(type_, ThingType):
        return []
    lower = below(type_.kind) if type_.kind.parent else ()
    return [*type_.kind.all_fields(), *(field for kind in lower for field in kind.fields)]


def _is_named(part: Thing) -> bool:
    return part.letter != part.kind.name


def _offer(entity: Thing | Field | Setting, rank: int = 1, name: str = "") -> Offer:
    if isinstance(entity, Thing):
        rank += 3 * (entity.home.module == STANDARD)
        return Offer(name or entity.letter, entity.kind.name, entity, rank=rank)
    return Offer(entity.name, spelling(entity.type), entity, rank=rank)
