"""Fingerprints a rule's meaning, in a form that renaming, reformatting and moving do not change.

Locks keep these fingerprints, so the spelling of a part is a stored format: the names of its class
and of its attributes. An attribute that has its default is left out, so that one may be added.
"""

from collections.abc import Iterable
from hashlib import blake2s

from attrs import NOTHING, fields, has

from rulewright.compiler.dataflow.effects import effects_in
from rulewright.compiler.dataflow.rule_index import Body
from rulewright.compiler.lock.sentences import Excerpt, phrase_name
from rulewright.compiler.lock.step_order import StepOrder
from rulewright.compiler.wording.printed_parts import is_silent
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Modifier, Phrase, Reaction
from rulewright.dsl.program.types import TextType, ThingType, ZoneType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve, frozen

_NO_MEANING = {"span", "type", "name", "label", "prompt", "scores", "modifier", "reaction"}
_MIRRORED = {">": "<", ">=": "<="}


@frozen
class Meaning:
    """This is a `fingerprint` of a rule's structure, with the `entities` it names, in order."""

    fingerprint: str
    entities: tuple[Entity, ...]


def name_of(entity: Entity) -> str:
    """What a lock calls an entity, such as `track gold` or `field player.coins`."""
    if isinstance(entity, Phrase):
        return f"{entity.role} {phrase_name(entity)}"
    if isinstance(entity, Field):
        return (
            f"field {entity.owner.name}.{entity.name}" if entity.owner else f"track {entity.name}"
        )
    return f"{type(entity).__name__.lower()} {entity.name}"


def meaning_of(
    program: Program,
    excerpt: Excerpt,
    holes: Iterable[x.Expression] = (),
    whole: bool = True,
    order: StepOrder | None = None,
) -> Meaning:
    """A `let` that is among the `holes` counts by its name alone, since its value is printed.

    Unless it is to be `whole`, what other sentences inside it stand for is left out. With an
    `order`, the places of the steps and `let` lines that are not printed count too.
    """
    body, source = excerpt.body, excerpt.body.source
    speller = _Speller(program, body, holes, whole)
    if excerpt.steps is not None:
        unprinted = list(excerpt.steps if excerpt.is_silent else ())
        unprinted += _lets_behind(excerpt.steps, body)
        places = (order.place(step, body.steps) for step in unprinted) if order else ()
        return speller.meaning((*excerpt.steps, *(place for place in places if place != (0,))))
    rank = source.order if isinstance(source, Reaction | Modifier) else None
    how = getattr(source, "timing", None)
    if isinstance(source, Modifier) and source.operation != "add":
        how = source.operation
    amount = source.amount if isinstance(source, Modifier) else None
    trigger = (how, getattr(source, "phrase", None), rank, amount)
    return speller.meaning((trigger, excerpt.body.condition, excerpt.body.steps))


def _lets_behind(steps: s.Block, body: Body) -> list[s.Let]:
    """The `let` lines outside these steps whose values the steps use, however indirectly."""
    inside = set(map(id, walk(steps)))
    lets = {p.local: p for p in body.parts if isinstance(p, s.Let) and id(p) not in inside}
    found: list[s.Let] = []
    waiting = [walk(steps)]
    while waiting:
        for part in waiting.pop():
            if isinstance(part, x.LocalValue) and (let := lets.pop(part.local, None)):
                found.append(let)
                waiting.append(walk(let.value))
    return found


def meaning_of_holes(program: Program, body: Body, holes: tuple[x.Expression, ...]) -> Meaning:
    return _Speller(program, body, holes, True).meaning(holes)


class _Speller:
    """Spells out parts of one rule, with a number in place of each name."""

    def __init__(
        self, program: Program, body: Body, holes: Iterable[x.Expression], whole: bool
    ) -> None:
        self._program, self._whole = program, whole
        self._entities: dict[Entity, int] = {}
        self._inner: dict[x.Local, int] = {}
        source = body.source
        parameters = (source.event if isinstance(source, Answer) else source).parameters
        shown = {part.local for part in walk(*holes) if isinstance(part, x.LocalValue)}
        lets = (part for part in body.parts if isinstance(part, s.Let))
        self._lets = {let.local: let.value for let in lets if let.local not in shown}
        bound = (local for effects in effects_in(body.parts) for local, _ in effects.binds)
        self._outer = [*parameters, *(local for local in bound if local not in self._lets)]

    def meaning(self, parts: tuple[object, ...]) -> Meaning:
        spelt = self._spell(parts).encode()
        return Meaning(blake2s(spelt, digest_size=6).hexdigest(), tuple(self._entities))

    def _spell(self, part: object) -> str:
        match part:
            case tuple():
                return f"[{' '.join(filter(None, map(self._spell, self._flattened(part))))}]"
            case Entity():
                return f"#{self._entities.setdefault(part, len(self._entities))}"
            case x.Local():
                return f"${self._inner.setdefault(part, len(self._inner))}"
            case x.LocalValue(local=local) if local not in self._inner:
                return self._named_outside(local)
            case x.Literal(type=ThingType() | ZoneType()) if part.value:
                return self._spell(self._program.thing(part.value))
            case x.Literal(type=TextType()):
                return "text"
            case x.AsKind():
                return self._spell(("as", part.thing, part.type.kind))
            case s.StartModifier() if part.modifier.order is not None:
                unordered = evolve(part, modifier=evolve(part.modifier, order=None))
                return self._spell((part.modifier.order, unordered))
            case x.Wording():
                return self._spell(part.values)
            case x.Compare() if part.operator in _MIRRORED:
                return self._spell((_MIRRORED[part.operator], part.right, part.left))
            case x.Compare() if part.operator in _MIRRORED.values():
                return self._spell((part.operator, part.left, part.right))
            case s.Assign(operator="+=" | "-="):
                value = x.Arithmetic("+" if part.operator == "+=" else "-", part.target, part.value)
                return self._spell(s.Assign(part.span, part.target, "=", value))
        if not has(type(part)):
            return repr(part)
        stated = (
            f"{attribute.name}={self._spell(value)}"
            for attribute in fields(type(part))  # type: ignore[arg-type]
            if attribute.name not in _NO_MEANING
            if (value := getattr(part, attribute.name)) != attribute.default
            or attribute.default is NOTHING
        )
        return f"{type(part).__name__}({' '.join(stated)})"

    def _flattened(self, parts: tuple[object, ...]) -> Iterable[object]:
        for part in parts:
            is_hidden = isinstance(part, s.Step) and is_silent(part)
            if not self._whole and (is_hidden or isinstance(part, s.Described)):
                continue
            if isinstance(part, s.Described | s.Quietly):
                yield from self._flattened(part.body)
            elif not isinstance(part, s.DeadEnd):
                yield part

    def _named_outside(self, local: x.Local) -> str:
        """A name that the excerpt does not itself give: by its value, or by its place among the
        rule's other names of its type."""
        if local in self._lets:
            return f"let({self._spell(self._lets[local])})"
        alike = [other for other in self._outer if type(other.type) is type(local.type)]
        return f"{type(local.type).__name__}{alike.index(local) if local in alike else ''}"
