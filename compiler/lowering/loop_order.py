"""Whether the order in which a `for each` takes its items can change what it does."""

from collections import defaultdict
from collections.abc import Iterator

from rulewright.compiler.dataflow.call_graph import Routine, called_in
from rulewright.compiler.dataflow.effects import effects_of, steps_in
from rulewright.compiler.dataflow.uses import with_all_used
from rulewright.compiler.graph.layout import Zone
from rulewright.compiler.lowering.order import zones_of
from rulewright.compiler.lowering.piles import keeps_arrivals
from rulewright.compiler.lowering.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import Reaction
from rulewright.dsl.program.walk import walk


class LoopBody:
    """All the steps that one pass of a loop may run, those of the rules that it calls included."""

    def __init__(self, scope: Scope, loop: s.ForEach) -> None:
        self._scope, survey = scope, scope.game.call_graph
        self._own = list(steps_in(loop.body))
        routines: dict[Routine, None] = {}
        waiting = called_in(loop.body)
        while waiting:
            if (routine := waiting.pop()) not in routines:
                routines[routine] = None
                waiting += survey.routines[routine]
        self._steps = [*self._own, *(step for one in routines for step in steps_in(one.body))]
        self._effects = [effects_of(step) for step in self._steps]
        self._tests = [r.condition for r in routines if isinstance(r, Reaction) and r.condition]
        self._items = {loop.local}
        if isinstance(loop.source, x.Filter):
            self._tests.append(loop.source.condition)
            self._items.add(loop.source.local)
        given: defaultdict[x.Local, list[x.Expression]] = defaultdict(list)
        for effects in self._effects:
            for call in effects.calls:
                for hole, argument in zip(call.phrase.parameters, call.arguments, strict=True):
                    given[hole].append(argument)
        steady = given.keys() - survey.changed_holes.keys()
        while more := {h for h in steady if all(map(self._is_item, given[h]))} - self._items:
            self._items |= more
        self._inner = {local for effects in self._effects for local, _ in effects.binds} | {*given}
        self._inner.update(*(r.parameters for r in routines if isinstance(r, Reaction)))

    @property
    def stops_early(self) -> bool:
        far = {id(step) for step in self._scope.game.call_graph.stops}
        return any(effects_of(step).leaves for step in self._own) or any(
            effects.leaves == "game" or id(step) in far
            for step, effects in zip(self._steps, self._effects, strict=True)
        )

    @property
    def waits(self) -> bool:
        return any(effects.waits_for for effects in self._effects)

    @property
    def may_depend_on_order(self) -> bool:
        """It is false only if every order surely gives the same game."""
        return (
            self.stops_early
            or any(one.waits_for == "choice" or one.resets_things for one in self._effects)
            or self._moves_may_clash()
            or self._changes_may_clash()
        )

    def leaves_alone(self, piles: list[Zone]) -> bool:
        """Whether it changes these piles only by taking its own item out."""
        for effects in self._effects:
            ends = [zone for move in effects.moves for zone in (move.source, move.destination)]
            touched = [zones_of(self._scope, zone) for zone in (*ends, *effects.shuffles) if zone]
            if effects.resets_things or any(zone in piles for zones in touched for zone in zones):
                return False
            if not all(move.source or self._is_item(move.things) for move in effects.moves):
                return False
        return True

    def _is_item(self, value: x.Expression | None) -> bool:
        while isinstance(value, x.AsKind):
            value = value.thing
        changing = self._scope.game.call_graph.changing
        return isinstance(value, x.LocalValue) and value.local in self._items - changing

    def _moves_may_clash(self) -> bool:
        for step, effects in zip(self._steps, self._effects, strict=True):
            under = isinstance(step, s.MoveTo) and step.under
            for move in effects.moves:
                zones = zones_of(self._scope, move.destination) if move.destination else []
                if not self._is_item(move.things) or any(keeps_arrivals(z, under) for z in zones):
                    return True
        changes = any(one.moves or one.shows or one.hides or one.shuffles for one in self._effects)
        looks = (x.Contents, x.PlaceOf, x.HasSeen)
        return changes and any(isinstance(part, looks) for part in self._read())

    def _changes_may_clash(self) -> bool:
        """Passes do not clash if each changes only its own item, or all only add to one total."""
        ways: defaultdict[Field | x.Local, set[object]] = defaultdict(set)
        for effects in self._effects:
            for field in effects.resets_fields:
                ways[field.field].add("own" if self._is_own(field) else "reset")
            for step in (*effects.assigns, *effects.starts_modifiers):
                target, value = step.target, step.value
                key = target.field if isinstance(target, x.FieldValue) else target.local
                if isinstance(target, x.FieldValue) and self._is_own(target):
                    ways[key].add("own")
                elif step.operator == "=":
                    ways[key].add(value.value if isinstance(value, x.Literal) else "any")
                elif isinstance(key, Field) and key.clamped:
                    ways[key].add(step.operator if _is_never_negative(value) else "any")
                else:
                    ways[key].add("sum")
        changed = {key: way for key, way in ways.items() if key not in self._inner}
        if any(len(way) > 1 or "any" in way for way in changed.values()):
            return True
        return any(
            (isinstance(part, x.LocalValue) and part.local in changed)
            or (
                isinstance(part, x.FieldValue)
                and part.field in changed
                and not (self._is_own(part) and changed[part.field] == {"own"})
            )
            for part in self._read()
        )

    def _is_own(self, field: x.FieldValue) -> bool:
        return self._is_item(field.owner or field.index)

    def _read(self) -> Iterator[object]:
        """Every part of every expression that decides what a pass does."""
        parts = walk(*self._tests, *(one.reads for one in self._effects))
        return with_all_used(parts, (x.Use, x.Allowed))


def _is_never_negative(value: x.Expression) -> bool:
    if isinstance(value, x.Literal):
        return value.value >= 0
    return isinstance(value, x.FieldValue) and getattr(value.field.type, "low", -1) >= 0
