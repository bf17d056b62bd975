"""`look` hints: what a designer says about how the table is drawn."""

import re
from collections.abc import Iterator

from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Field, Hint, Kind, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import ListType, NumberType, ThingType, YesNoType
from rulewright.dsl.value_classes import evolve, frozen

_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")
_HINTS = (
    "hidden",
    "shown",
    "when",
    "unless",
    "pile",
    "parts",
    "pawn",
    "on",
    "mark",
    "upright",
    "line",
    "colour",
    "symbol",
)


@frozen
class Look:
    """`shown` is none where the designer has not said. `unless` turns `when` around.

    What is `passing` is drawn only while it holds something, or is not 0. What stands `on` a map
    has the field that names the map, and the one that gives its position.
    """

    shown: bool | None = None
    when: Field | None = None
    unless: bool = False
    passing: bool = False
    pile: bool = False
    parts: bool = False
    pawn: bool = False
    on: tuple[Field, Field] | None = None
    mark: bool = False
    upright: bool = False
    line: bool = False
    colour: str | None = None
    symbol: str | None = None


def look_of(entity: Entity) -> Look:
    """A thing's own hints go over its kind's, and a kind's over those of the kinds above it."""
    kind = _kind_of(entity)
    bearers: list[Entity] = [*reversed(list(kind.lineage()))] if kind else []
    look = Look()
    for bearer in dict.fromkeys([*bearers, entity]):
        for hint in _hints(bearer):
            try:
                look = _with(look, hint, bearer)
            except CompileError:
                continue  # `check_looks` reports it, and play need not wait for that.
    return look


def check_looks(program: Program) -> list[Diagnostic]:
    fields = [field for kind in program.kinds for field in kind.fields]
    things = [thing for thing in program.things if thing]
    found = {}
    for entity in (
        *program.phrases,
        *program.kinds,
        *things,
        *fields,
        *program.tracks,
        *program.variants,
    ):
        for hint in _hints(entity):
            try:
                _with(Look(), hint, entity)
            except CompileError as mistake:
                found[hint.span] = mistake.diagnostic
    return list(found.values())


def _hints(entity: Entity) -> Iterator[Hint]:
    return (hint for hint in entity.hints if hint.topic == "look")


def _kind_of(entity: Entity) -> Kind | None:
    if isinstance(entity, Thing):
        return entity.kind
    return entity if isinstance(entity, Kind) else None


def _with(look: Look, hint: Hint, entity: Entity) -> Look:
    word, *rest = [
        found.versions[0].written if isinstance(found, Text) else str(found) for found in hint.words
    ] or [""]
    said, kind = " ".join(rest), _kind_of(entity)
    field = entity if isinstance(entity, Field) else None
    names_a_thing = field is not None and isinstance(field.type, ThingType) and not field.axis
    is_flag = field is not None and isinstance(field.type, YesNoType)

    def need(holds: object, message: Message, help: Message | None = None) -> None:
        if not holds:
            raise CompileError("bad-look", message, hint.span, help)

    if word not in _HINTS:
        known = did_you_mean(word, _HINTS) or Message("looks.known", names=list(_HINTS))
        need(False, Message("looks.unknown", name=word), known)
    match word:
        case "unless" if said == "empty" and (field or (kind and kind.holding)):
            return evolve(look, passing=True)
        case "when" | "unless":
            need(kind, Message("looks.for-kind-or-thing", word=word))
            fields = {
                found.name: found
                for found in (kind.all_fields() if kind else [])
                if not (found.axis or found.deferred or isinstance(found.type, ListType))
            }
            need(
                said in fields,
                Message("looks.needs-field", word=word, name=entity.name),
                None if said in fields else did_you_mean(said, fields),
            )
            return evolve(look, when=fields[said], unless=word == "unless")
        case "on":
            plain = {f.name: f for f in (kind.all_fields() if kind else []) if not f.axis}
            map_, position = (plain.get(name) for name in said.partition(" at ")[::2])
            need(map_ and isinstance(map_.type, ThingType), Message("maps.form"))
            pair = position and position.type
            need(
                isinstance(pair, ListType) and isinstance(pair.item, NumberType),
                Message("maps.form"),
            )
            assert map_ and position
            return evolve(look, on=(map_, position))
        case "colour":
            need(kind or is_flag, Message("looks.misplaced-colour"))
            need(_COLOUR.fullmatch(said), Message("looks.form-of-colour"))
            return evolve(look, colour=said if len(said) == 7 else re.sub(r"(\w)", r"\1\1", said))
        case "symbol":
            need(kind or is_flag, Message("looks.misplaced-symbol"))
            need(0 < len(said) <= 2, Message("looks.form-of-symbol"))
            return evolve(look, symbol=said)
    need(not rest, Message("looks.nothing-follows", word=word))
    match word:
        case "pile":
            need(kind and kind.holding, Message("looks.misplaced-pile"))
            return evolve(look, pile=True)
        case "parts":
            need(names_a_thing and field and not field.owner, Message("looks.misplaced-parts"))
            return evolve(look, parts=True)
        case "mark":
            need(names_a_thing and field and not field.owner, Message("looks.misplaced-mark"))
            return evolve(look, mark=True, shown=True)
        case "upright":
            is_board = kind and any(above.name == "board" for above in kind.lineage())
            need(is_board, Message("looks.misplaced-upright"))
            return evolve(look, upright=True)
        case "line":
            is_feature = kind and any(above.name == "feature" for above in kind.lineage())
            need(is_feature, Message("tiles.misplaced-line"))
            return evolve(look, line=True)
        case "pawn":
            need(names_a_thing and field and field.owner, Message("looks.misplaced-pawn"))
            return evolve(look, pawn=True)
    return evolve(look, shown=word == "shown")
