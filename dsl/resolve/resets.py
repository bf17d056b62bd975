"""Writes out `reset everything` as the steps that put back each track, field and thing.

Only what some rule changes is put back, so this waits until every rule has been read. A value that
no rule changes then stays a constant, as it is in a game with no such step.
"""

from collections.abc import Iterator

from rulewright.dsl.elaborate.coercions import literal, read
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import field_assignments_in
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.puzzles import knowledge_fields
from rulewright.dsl.program.types import YES_NO, ListType, ThingType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.copies import every_root
from rulewright.dsl.resolve.step_rewriting import rewrite_steps
from rulewright.dsl.source.spans import Span


def expand_resets(context: CheckContext) -> None:
    """Replaces each stand-in that `context.agenda.resets` lists."""
    if not context.agenda.resets or context.log.has_errors:
        return
    expander = _Expander(context.program, context.agenda.resets)
    rewrite_steps(context.program, expander.is_stand_in, expander.written_out)


class _Expander:
    def __init__(self, program: Program, resets: dict[Span, Field | None]) -> None:
        self.program, self.resets = program, resets
        assigned = field_assignments_in(walk(*every_root(program)))
        # What the players have learnt stays in their heads.
        self.learnt = knowledge_fields(program)
        self.changing = {f for f, _ in assigned if not f.derived and f not in self.learnt}

    def is_stand_in(self, part: Part) -> bool:
        return isinstance(part, s.ResetThings) and part.span in self.resets

    def written_out(self, step: s.Step) -> Iterator[s.Step]:
        return self._everything(step.span, self.resets[step.span])

    def _everything(self, span: Span, kept: Field | None) -> Iterator[s.Step]:
        for track in self.program.tracks:
            if track in self.changing and kept not in track.marks:
                yield _reset_field(span, track, None, kept)
        for kind in self.program.kinds:
            if any(thing.kind is kind for thing in kind.things):
                yield from self._things(span, kind, kept)

    def _things(self, span: Span, kind: Kind, kept: Field | None) -> Iterator[s.Step]:
        """Puts back the things of this very kind, and not those of the kinds below it."""
        changing = [field for field in kind.all_fields() if field in self.changing]
        zones = [one for one in self.program.kinds if one.holding and one.things]
        moves = any(zone.holding and kind.is_a(zone.holding.kind) for zone in zones)
        it = x.Local("it", ThingType(kind), span)
        things = _unflagged(it, kind, kept)
        for lower in (lower for lower in kind.children if lower.things):
            other = x.Not(x.IsKind(read(it), lower))
            things = x.Filter(things, it, other, False, ListType(it.type))
        is_partial = any(field in self.learnt for field in kind.all_fields())
        if not (is_partial or (kept and any(f.axis or kept in f.marks for f in changing))):
            if changing or moves:
                yield s.ResetThings(span, things)
            return
        each = x.Local(kind.name, it.type, span)
        body = [_reset_field(span, f, read(each), kept) for f in changing if kept not in f.marks]
        if body:
            yield s.ForEach(span, each, things, tuple(body))
        for thing in (thing for thing in kind.things if moves and thing.kind is kind):
            home = self._move_home(span, thing)
            is_kept = kept and x.FieldValue(kept, literal(thing), None, YES_NO)
            yield s.If(span, x.Not(is_kept), (home,), ()) if is_kept else home

    def _move_home(self, span: Span, thing: Thing) -> s.Step:
        homes = (zone for zone in self.program.things if zone and thing.id in zone.contents)
        return s.MoveTo(span, literal(thing), next(map(literal, homes), None), False)


def _reset_field(
    span: Span, field: Field, owner: x.Expression | None, kept: Field | None
) -> s.Step:
    """A field with a value for each of something keeps the values of those that are kept."""
    if field.axis is None or kept is None:
        return s.ResetField(span, x.FieldValue(field, owner, None, field.type))
    index = x.Local(field.axis.name, ThingType(field.axis), span)
    one = s.ResetField(span, x.FieldValue(field, owner, read(index), field.type))
    it = x.Local("it", index.type, span)
    return s.ForEach(span, index, _unflagged(it, field.axis, kept), (one,))


def _unflagged(it: x.Local, kind: Kind, flag: Field | None) -> x.Expression:
    everything = x.AllOf(kind, ListType(it.type))
    if flag is None:
        return everything
    lacks_it = x.Not(x.FieldValue(flag, read(it), None, YES_NO))
    return x.Filter(everything, it, lacks_it, False, everything.type)
