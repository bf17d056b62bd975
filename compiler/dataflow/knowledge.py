"""Who knows what: the one analysis that follows secrets through the written rules.

It is a taint analysis. A secret begins at a secret field, a roll or choice made `secretly`, or a
face that may be unseen. It travels through names, holes, values, lists, fields that the table does
not show, and the conditions of branches and reactions, until a step reveals it (`disclosure.py`).

| Who asks | For |
|---|---|
| The log, through `lowering/knowers.py` | Which values and wordings need a mask of seats |
| The bots, through `hidden_information.py` | Which slots of a state a seat may not read |
| The checker | The `exposures`: with none, no choice can depend on another's secret |
| `solve` and the page | Whether the game has secrets at all |

It says what *may* be hidden. Exactly who knows a value is settled in play, by the masks.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar, assert_never, cast

from rulewright.compiler.dataflow.call_graph import (
    CallGraph,
    Routine,
    build_call_graph,
    parameters_of,
)
from rulewright.compiler.dataflow.concealment import Concealment
from rulewright.compiler.dataflow.dependencies import parts_of
from rulewright.compiler.dataflow.disclosure import Disclosures, Secrecy, in_a_row
from rulewright.compiler.dataflow.effects import Effects, effects_of, steps_in
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.interventions import changed_holes, is_unprompted_response
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.types import ListType, ThingType, Type
from rulewright.dsl.program.walk import Part, rebuilt, walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve

OPEN, BACK, FACE, SECRET = Secrecy

Names = dict[x.Local, Secrecy]
Key = TypeVar("Key")


class Knowledge:
    """What may be hidden in one set-up of a game.

    `names` and `fields` have the most that each may hide at any time, and `declared` the names of
    each rule. `choosers` has who makes each secret pick, or none for the group.
    `secret_moves` are the rolls and choices made `secretly` or at the same time.
    `exposures` are the steps at which a secret field, roll or choice may show, although no rule
    reveals it: in what is offered, in who is asked, or in which lines the log has.
    """

    def __init__(self, program: Program, call_graph: CallGraph | None = None) -> None:
        self.call_graph = call_graph or build_call_graph(program, ())
        self.concealment = Concealment(program, self.call_graph)
        self.disclosures = Disclosures(self.call_graph, self.concealment)
        self.names: Names = {}
        self.fields: dict[Field, Secrecy] = {}
        self.declared: dict[Routine, set[x.Local]] = {}
        self.choosers: dict[x.Local, x.Expression | None] = {}
        self.exposures: dict[Span, None] = {}
        self.secret_moves = [
            step
            for routine in self.call_graph.routines
            for step in steps_in(routine.body)
            if isinstance(step, s.Choice | s.PickAtRandom)
            if step.secret or (isinstance(step, s.Choice) and step.sealed)
        ]
        self._levels: dict[int, tuple[x.Expression, Secrecy]] = {}
        self._steered: dict[Span, set[x.Local]] = {}
        self._steered_holes: dict[Reaction, list[x.Local]] = {}
        self._cancelled_logs: dict[Phrase, x.Wording] = {}
        self._revealing: set[tuple[Span, int]] = set()
        self.masked_to_explain: set[x.Local] = set()
        """The names that have a mask only so that explanations keep their secrets."""
        self._told: set[x.Local] = set()
        self._sources: dict[x.Local, set[x.Local]] = {}
        if self.has_secrets:
            _Flow(self).run()

    @property
    def has_secrets(self) -> bool:
        concealment = self.concealment
        return bool(concealment.hideable or concealment.secret_fields or self.secret_moves)

    def secrecy(self, written: x.Expression) -> Secrecy:
        """The most that an expression of the rules may hide, at the place where it stands."""
        return self._levels.get(id(written), (written, OPEN))[1]

    def holds_a_secret(self, field: Field) -> bool:
        """Whether it is declared secret, or takes up a secret that the table does not show.

        Book-keeping that names a thing, such as the player whose card was highest, is taken to be
        known unless it comes of a secret field, roll or choice.
        """
        is_plain = isinstance(field.type, ThingType) and not self.concealment.is_kept_back(field)
        is_covered = self.fields.get(field, OPEN) >= (SECRET if is_plain else FACE)
        return field.secret or (is_covered and not self.concealment.is_public(field))

    def is_masked(self, local: x.Local) -> bool:
        """Whether play must keep track of who knows this name, because a wording may tell it."""
        return local in self._masked or local in self.masked_to_explain

    def steered_by(self, step: s.Step) -> set[x.Local]:
        """The names whose values may show which way this step went."""
        return self._steered.get(step.span, set())

    def holes_steered_by(self, reaction: Reaction) -> list[x.Local]:
        """The holes of its phrase whose values may show whether this reaction applied."""
        return self._steered_holes.get(reaction, [])

    def log_if_cancelled(self, phrase: Phrase) -> x.Wording | None:
        """A copy of its log with a secrecy of its own, for a use that has revealed nothing yet."""
        if phrase.log and phrase not in self._cancelled_logs:
            self._cancelled_logs[phrase] = cast(x.Wording, _copied(phrase.log))
        return self._cancelled_logs.get(phrase)

    def is_revealed_by(self, option: s.Option, value: x.Expression) -> bool:
        """Whether to take the option reveals this value of its label to all."""
        return (option.span, id(value)) in self._revealing

    def mask_every_name(self, shown: Iterable[x.Expression]) -> None:
        """For a game that explains itself: any name may be told, and so may the values `shown`."""
        for value in shown if self.has_secrets else ():
            _Flow(self)._of(value, {})
        self.masked_to_explain = {
            name for name in self.names if self.names[name] >= FACE
        } - self._masked

    @cached_property
    def _masked(self) -> set[x.Local]:
        found: set[x.Local] = set()
        waiting = list(self._told)
        while waiting:
            if (local := waiting.pop()) not in found and self.names.get(local, OPEN) >= FACE:
                found.add(local)
                waiting += self._sources.get(local, ())
        return found


def knowledge_of(program: Program) -> Knowledge:
    """One for all who only read it. Lowering, which adds to it, makes its own."""
    return program.derived.once(Knowledge, lambda: Knowledge(program))


class _Flow:
    """Goes through every rule, again and again, until nothing more turns out to be hidden.

    In its methods, `here` has each name as it is at that step, and `within` is the secrecy of the
    very fact that the step runs.
    """

    def __init__(self, found: Knowledge) -> None:
        self.found, self.concealment, self.disclosures = found, found.concealment, found.disclosures
        self._grew = True
        self._own: set[x.Local] = set()
        self._uses: dict[tuple[Phrase | Field, tuple[Secrecy, ...]], Secrecy] = {}
        self._loops: list[s.Block] = []

    def run(self) -> None:
        while self._grew:
            self._grew = False
            self._uses.clear()
            for routine in reversed(self.found.call_graph.routines):
                self._routine(routine)

    def _routine(self, routine: Routine) -> None:
        self._own = self.found.declared.setdefault(routine, set())
        here: Names = {}
        own = parameters_of(routine)
        holes = routine.phrase.parameters if isinstance(routine, Reaction) else own
        for local, hole in zip(own, holes, strict=True):
            self._bind(local, self.found.names.get(hole, OPEN), here)
            self.found._sources.setdefault(local, set()).add(hole)
        within = OPEN
        match routine:
            case Phrase():
                told = routine.log.values if routine.log else ()
                self._tell(told, _lowered(here, self.disclosures.by_phrase(routine)))
                cancels = not self.found.call_graph.cancelling.isdisjoint(routine.reactions)
                if cancels or any(map(is_unprompted_response, routine.reactions)):
                    unrevealed = self.found.log_if_cancelled(routine)
                    self._tell(unrevealed.values if unrevealed else (), here)
            case Reaction():
                if routine.timing == "after":
                    done = self.disclosures.by_phrase(routine.phrase)
                    pairs = zip(own, holes, strict=True)
                    here = _lowered(here, {one: done[hole] for one, hole in pairs if hole in done})
                within = self._decided_by([routine.condition] if routine.condition else [], here)
                if within is SECRET and routine.timing == "instead":
                    self.found.exposures[routine.span] = None
                self._change_holes(routine, within)
            case Answer():
                here = _lowered(here, self.disclosures.by_phrase(routine.event))
                if (subject := routine.event.subject) and (within := here[subject]) is SECRET:
                    self.found._told.add(subject)
            case _:
                assert_never(routine)
        # Nearly every answer is to a card that was once unseen, which is no reason to hide it.
        self._block(routine.body, here, within if within is SECRET else OPEN)

    def _change_holes(self, reaction: Reaction, deciding: Secrecy) -> None:
        """What a reaction puts in a hole goes back to its phrase, as does whether it applied."""
        changed = changed_holes(reaction)
        steers = bool(changed) and deciding >= FACE and not self.disclosures.asks(reaction.body)
        for own, hole in changed.items():
            self._raise(self.found.names, hole, self.found.names.get(own, OPEN))
            self.found._sources.setdefault(hole, set()).add(own)
            if steers and reaction.condition:
                self._raise(self.found.names, hole, deciding)
                self._note_sources(hole, [reaction.condition])
                self.found._steered_holes[reaction] = list(changed.values())

    def _block(self, block: s.Block, here: Names, within: Secrecy) -> None:
        for step in in_a_row(block):
            effects = effects_of(step)
            read = OPEN
            match step:
                case s.Choice():
                    self._choice(step, here, within)
                case s.If() | s.ForEach() | s.Repeat():
                    read = self._branch(step, effects, here, within)
                case _:
                    read = max((self._of(value, here) for value in effects.reads), default=OPEN)
                    self._plain(step, effects, read, here, within)
            if self._exposes(step, effects, read, within):
                self.found.exposures[step.span] = None
            if disclosed := self.disclosures.by_step(step):
                here |= _lowered(here, disclosed)

    def _plain(
        self, step: s.Step, effects: Effects, read: Secrecy, here: Names, within: Secrecy
    ) -> None:
        for local, source in effects.binds:
            if isinstance(step, s.PickAtRandom | s.Draw):
                is_secret = isinstance(step, s.PickAtRandom) and step.secret
                self._bind(local, SECRET if is_secret else BACK, here)
            else:
                self._bind(local, self._of(source, here), here, source)
        for target in effects.changed:
            if isinstance(target, x.LocalValue):
                self._bind(target.local, max(read, within), here, *effects.reads)
            else:
                # Book-keeping, such as a count of guesses, is not hidden for the branch it is in.
                is_kept = self.concealment.is_kept_back(target.field)
                steering = within if is_kept else min(within, BACK)
                stored = OPEN if isinstance(step, s.Show) else read
                self._raise(self.found.fields, target.field, max(stored, steering))
        for wording, _ in effects.says:
            for value in wording.values:
                self._of(value, here)
        for call in effects.calls:
            for hole, argument in zip(call.phrase.parameters, call.arguments, strict=True):
                tells_the_way = within is SECRET and isinstance(argument, x.Literal)
                given = SECRET if tells_the_way else self._of(argument, here)
                self._raise(self.found.names, hole, self._fitted(given, hole.type))
                self._note_sources(hole, [argument])

    def _branch(self, step: s.Step, effects: Effects, here: Names, within: Secrecy) -> Secrecy:
        """Gives the secrecy of which blocks run, and how often."""
        inside = dict(here)
        for local, source in effects.binds:
            self._bind(local, self._of(source, here), inside, source)
        deciding = self._decided_by(effects.reads, here)
        for block in effects.blocks:
            self._loops += [] if isinstance(step, s.If) else [block.steps]
            self._block(block.steps, dict(inside), max(within, deciding))
            if not isinstance(step, s.If):
                self._loops.pop()
        self._steer(step, effects, deciding, here)
        return deciding

    def _choice(self, step: s.Choice, here: Names, within: Secrecy) -> None:
        offered = [self._of(step.chooser, here)] if step.chooser else []
        if several := step.several:
            offered += [self._of(count, here) for count in (several.fewest, several.most) if count]
            backs = min(self._of(step.options[0].picks[0][1], here), BACK)
            self._bind(several.local, SECRET if step.secret else backs, here)
            if step.secret:
                self.found.choosers[several.local] = step.chooser
        self._tell(step.prompt.values if step.prompt else (), here)
        for option in step.options:
            inside = dict(here)
            for local, source in option.picks:
                offered.append(self._of(source, inside))
                # Whoever chooses sees what is on offer, or else its back.
                inside[local] = self._fitted(min(offered[-1], BACK), local.type)
            offered += [self._of(option.condition, inside)] if option.condition else []
            if option.label:
                self._label(option, option.label, inside)
            for local, _ in option.picks:
                self._bind(local, SECRET if step.secret else inside[local], inside)
                if not option.body:
                    here[local] = inside[local]
                if step.secret:
                    self.found.choosers[local] = step.chooser
            self._block(option.body, inside, SECRET if step.secret else within)
        if SECRET in offered:
            self.found.exposures[step.span] = None
        self._steer(step, effects_of(step), SECRET if step.secret else OPEN, here)

    def _label(self, option: s.Option, label: x.Wording, here: Names) -> None:
        self._tell(label.values, here)
        for value in (value for value in label.values if self.found.secrecy(value) >= FACE):
            afterwards = _lowered(here, self.disclosures.at_once(option.body))
            key = (option.span, id(value))
            if self._of(value, afterwards) < FACE:
                self.found._revealing.add(key)
            else:
                self.found._revealing.discard(key)

    def _steer(self, step: s.Step, effects: Effects, deciding: Secrecy, here: Names) -> None:
        """Notes the names that change, or do not, according to which way a step goes.

        Where an `if` or a loop asks somebody to choose, all can see which way it went.
        """
        if deciding < FACE:
            return
        scope = tuple(inner for block in effects.blocks for inner in block.steps)
        cuts_a_loop = any(effects_of(inner).leaves == "loop" for inner in steps_in(scope))
        if cuts_a_loop and self._loops and not isinstance(step, s.ForEach | s.Repeat):
            scope = self._loops[-1]
        if not isinstance(step, s.Choice) and self.disclosures.asks(scope):
            return
        for inner in steps_in(scope):
            for target in effects_of(inner).changed:
                if isinstance(target, x.LocalValue) and target.local in here:
                    self._note_sources(target.local, effects.reads)
                    self.found._steered.setdefault(step.span, set()).add(target.local)
                    self._raise(self.found.names, target.local, deciding)

    def _exposes(self, step: s.Step, effects: Effects, read: Secrecy, within: Secrecy) -> bool:
        """Whether a step that reads a secret, or runs because of one, may let it show.

        The steps that are listed are known to keep it or to reveal it on purpose.
        """
        if SECRET not in (read, within):
            return False
        match step:
            case s.Let() | s.If() | s.ForEach() | s.Repeat() | s.Say() | s.Finish():
                return False
            case s.Assign(target=x.FieldValue(field=field)) if not field.secret:
                # At its limit, a clamped field does not show all of what was put into it.
                return field.clamped or not self.concealment.is_public(field)
            case s.Assign():
                return False
            case s.Do():
                # The heading of a phase may name its player.
                is_told = within is SECRET or step.phrase.role == "phase"
                return is_told and not self.disclosures.is_covert(step.phrase)
            case s.Show(flag=x.FieldValue()):
                return within is SECRET
            case s.PickAtRandom():
                return not effects.secret
            case _:
                return True

    def _decided_by(self, reads: Iterable[x.Expression], here: Names) -> Secrecy:
        """The backs in a list decide nothing, since everybody can count them."""
        reads = list(reads)
        level = max((self._of(value, here) for value in reads), default=OPEN)
        if self.concealment.secret_fields:
            # A covert rule that runs because of these is told only to those who know them.
            self._tell(reads, here)
        return level if level >= FACE else OPEN

    def _tell(self, values: Iterable[x.Expression], here: Names) -> None:
        for value in values:
            if self._of(value, here) >= FACE:
                self.found._told.update(self._hidden_names(value))

    def _hidden_names(self, value: x.Expression) -> list[x.Local]:
        names = (part for part in walk(value) if isinstance(part, x.LocalValue))
        return [name.local for name in names if self.found.secrecy(name) >= FACE]

    def _note_sources(self, local: x.Local, values: Iterable[x.Expression]) -> None:
        for value in values:
            if self.found.secrecy(value) >= FACE:
                self.found._sources.setdefault(local, set()).update(self._hidden_names(value))

    def _bind(self, local: x.Local, level: Secrecy, here: Names, *sources: x.Expression) -> None:
        self._own.add(local)
        here[local] = self._fitted(level, local.type)
        self._raise(self.found.names, local, here[local])
        self._note_sources(local, sources)

    def _raise(self, levels: dict[Key, Secrecy], key: Key, level: Secrecy) -> None:
        before = levels.setdefault(key, OPEN)
        if level > before:
            levels[key], self._grew = level, True

    def _fitted(self, level: Secrecy, type_: Type) -> Secrecy:
        """Only a thing that can be turned over has a back, and for one thing a back is enough."""
        if not self.concealment.may_hide(type_):
            return OPEN if level is BACK else level
        return BACK if level is FACE and not isinstance(type_, ListType) else level

    def _of(self, value: x.Expression, here: Mapping[x.Local, Secrecy]) -> Secrecy:
        level = self._unfitted(value, here)
        if level is not OPEN:
            level = self._fitted(level, value.type)
            if level > self.found.secrecy(value):
                self.found._levels[id(value)] = (value, level)
        return level

    def _unfitted(self, value: x.Expression, here: Mapping[x.Local, Secrecy]) -> Secrecy:
        match value:
            case x.LocalValue(local=local) if local in self.found.call_graph.changing:
                return max(self.found.names.get(local, OPEN), here.get(local, OPEN))
            case x.LocalValue(local=local):
                return here.get(local, OPEN)
            case x.Contents():
                covered = BACK if self.concealment.covers(value.zone) else OPEN
                return max(self._of(value.zone, here), covered)
            case x.Use():
                return self._use(value.phrase, [self._of(one, here) for one in value.arguments])
            case x.Quantified() | x.Best() | x.Filter() | x.Mapped():
                item = self._fitted(self._of(value.source, here), value.local.type)
                here = {**here, value.local: item}
            case x.Network():
                item = max(self._of(one, here) for one in parts_of(value.visited))
                here = {**here, value.local: self._fitted(item, value.local.type)}
            case _:
                pass
        level = max((self._of(part, here) for part in parts_of(value)), default=OPEN)
        match value:
            case x.FieldValue(field=field):
                return max(self._field(field, value.type), _read_off(level))
            case x.Compare() | x.IsKind() | x.Contains() | x.Answers():
                return _read_off(level)
            case x.PlaceOf(thing=x.Literal(value=id_)) | x.HasSeen(thing=x.Literal(value=id_)):
                return max(level, FACE) if id_ in self.concealment.loose else level
            case x.Allowed():
                # Its requirements are not followed. Any that read a secret are among the exposures.
                return _read_off(level)
            case _:
                return level

    def _field(self, field: Field, type_: Type) -> Secrecy:
        if field.secret:
            return SECRET
        if field.deferred:
            return self._deferred(field)
        held = self.found.fields.get(field, OPEN)
        if held >= FACE and not self.found.holds_a_secret(field):
            held = BACK
        return self._fitted(held, type_)

    def _deferred(self, field: Field) -> Secrecy:
        if (field, ()) not in self._uses:
            self._uses[field, ()] = OPEN
            written = (field.default, *field.values.values())
            tests = [one.condition for one in written if isinstance(one, x.Deferred)]
            self._uses[field, ()] = max((self._of(test, {}) for test in tests), default=OPEN)
        return self._uses[field, ()]

    def _use(self, phrase: Phrase, given: Sequence[Secrecy]) -> Secrecy:
        key = (phrase, tuple(given))
        if key not in self._uses:
            levels = [
                self._of(part, dict(zip(holes, given, strict=True)))
                for holes, part in definition_of(phrase)
            ]
            self._uses[key] = max(levels, default=OPEN)
        return self._uses[key]


def definition_of(phrase: Phrase) -> list[tuple[tuple[x.Local, ...], x.Expression]]:
    """All that a value or condition is worked out from, each part with its names for the holes."""
    parts = [(phrase.parameters, phrase.expression)]
    parts += [(m.parameters, one) for m in phrase.modifiers for one in (m.condition, m.amount)]
    return [(holes, part) for holes, part in parts if part]


def _copied(part: Part) -> Part:
    """The same expression, in objects of its own wherever it reads a name."""
    return evolve(part) if isinstance(part, x.LocalValue) else rebuilt(part, _copied)


def _read_off(level: Secrecy) -> Secrecy:
    """The secrecy of what is read off a thing: it takes its face, and not only its back."""
    return FACE if level is BACK else level


def _lowered(here: Names, disclosed: Mapping[x.Local, Secrecy]) -> Names:
    """The names as they are once some have been revealed."""
    return here | {one: min(here[one], level) for one, level in disclosed.items() if one in here}
