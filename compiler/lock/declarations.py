"""Guards the zones and counts marked `print obvious`, of which only the designer speaks."""

from collections.abc import Iterator
from hashlib import blake2s

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock.meaning import name_of
from rulewright.compiler.lock_format.lock_file import Lock
from rulewright.compiler.wording import directives
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Field
from rulewright.dsl.program.types import NumberType, ThingType


def record_declarations(bodies: Bodies, lock: Lock, setup: str) -> None:
    """They stand among the lock's settings, under names that no setting can have."""
    for entity, fingerprint in _left_unsaid(bodies):
        lock.settings.setdefault(name_of(entity), {})[setup] = fingerprint


def stale_declarations(bodies: Bodies, lock: Lock, setup: str) -> Iterator[Diagnostic]:
    for entity, fingerprint in _left_unsaid(bodies):
        if lock.settings.get(name_of(entity), {}).get(setup, fingerprint) != fingerprint:
            problem = Message("lock.declaration", name=entity.name)
            hint = Message("lock.reread-declaration")
            yield Diagnostic("stale-wording", problem, entity.span, "warning", hint)


def _left_unsaid(bodies: Bodies) -> Iterator[tuple[Entity, str]]:
    """Each with a fingerprint of what the sheet would have said of it."""
    zones = {zone.span: zone for zone in reversed(bodies.things) if zone.kind.holding}
    entities: list[Entity] = [*zones.values(), *bodies.fields]
    for entity in entities:
        if bodies.is_own(entity.home) and directives.mark(entity, "obvious"):
            facts: object
            if isinstance(entity, Field):
                facts = _of_count(entity)
            else:
                holding = zones[entity.span].kind.holding
                facts = holding and (holding.facing, holding.order, holding.shuffled)
            yield entity, blake2s(repr(facts).encode(), digest_size=6).hexdigest()


def _of_count(field: Field) -> object:
    """A thing's number shifts when another is added, so only whether one is named counts."""
    owners = [thing.id for thing in field.owner.things] if field.owner else [0]
    indices = [thing.id for thing in field.axis.things] if field.axis else [0]
    firsts = (field.initial(owner, index) for owner in owners for index in indices)
    as_value = bool if isinstance(field.type, ThingType) else int
    values = sorted({as_value(first) for first in firsts if isinstance(first, int)})
    return values, field.clamped, isinstance(field.type, NumberType) and field.type.low
