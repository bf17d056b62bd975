"""Every rule of a program in one list, and which of them are the designer's own."""

from collections.abc import Iterator

from rulewright.compiler.dataflow.effects import field_assignments_in
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Home, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Modifier, Phrase, Reaction
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import frozen

Written = Phrase | Answer | Reaction | Modifier
Uses = tuple[type[s.Do | x.Use | x.Allowed], ...]

_USES: Uses = (s.Do, x.Use, x.Allowed)


@frozen(eq=False)
class Body:
    """One phrase, reaction, answer or modifier, with all its steps and expressions as `parts`.

    `condition` is a value's expression too. `owners` are the things that it was written in.
    """

    source: Written
    steps: s.Block
    condition: x.Expression | None
    wordings: tuple[x.Wording, ...]
    owners: tuple[Thing, ...]
    parts: tuple[Part, ...]


class Bodies:
    """Every rule of a program. `assigned` has the fields that some step changes."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.things = [thing for thing in program.things if thing]
        self.fields = [*program.tracks, *(f for kind in program.kinds for f in kind.fields)]
        self.all = list(self._bodies())
        self.of = {body.source: body for body in self.all}
        parts = (part for body in self.all for part in body.parts)
        self.assigned: set[Field] = {field for field, _ in field_assignments_in(parts)}

    def is_own(self, home: Home) -> bool:
        return is_own(self.program, home)

    def must_be_used(self, home: Home) -> bool:
        """A module that is made to be used offers more than any one game takes."""
        root = self.program.root
        return self.program.modules[home.module] is root and root.role != "ruleset"

    def lines(self) -> set[tuple[str, int]]:
        """The file and line of each declaration and step."""
        spans = [one.span for one in (*self.things, *self.fields, *self.of, *self.program.claims)]
        spans += [span for field in self.fields for span in field.spans.values()]
        spans += [p.span for b in self.all for p in b.parts if isinstance(p, s.Step | s.Option)]
        return {(span.file, span.line) for span in spans}

    def behind(self, parts: tuple[Part, ...], through: Uses = _USES) -> Iterator[Part]:
        """`parts`, and those of each phrase that they use, however indirectly."""
        waiting, entered = [parts], set()
        while waiting:
            for part in waiting.pop():
                yield part
                if isinstance(part, through) and part.phrase not in entered:
                    entered.add(part.phrase)
                    waiting.append(self.of[part.phrase].parts if part.phrase in self.of else ())

    def of_play(self) -> list[Body]:
        """Without the conditions and values that only bots, claims or wordings use."""
        steps = [b for b in self.all if b.steps or not isinstance(b.source, Phrase)]
        parts = [part for body in steps for part in body.parts]
        aside = [part for part in parts if isinstance(part, x.Wording)]
        scores = (score for p in parts if isinstance(p, s.Option) for _, score in p.scores)
        unplayed = set(map(id, walk(*aside, *scores)))
        kept = (
            value for f in self.fields if f.deferred for value in (f.default, *f.values.values())
        )
        conditions = walk(*(value for value in kept if isinstance(value, x.Deferred)))
        played = self.behind((*(p for p in parts if id(p) not in unplayed), *conditions), (x.Use,))
        used = {part.phrase for part in played if isinstance(part, x.Use)}
        return [
            b for b in self.all if b.steps or b.source in used or not isinstance(b.source, Phrase)
        ]

    def _bodies(self) -> Iterator[Body]:
        phrases: dict[Phrase, None] = {}
        for last in (*self.program.phrases, self.program.play):
            while last:
                phrases[last], last = None, last.replaces
        for phrase in phrases:
            said = (phrase.wording, phrase.negative, phrase.log)
            yield _body(phrase, phrase.body, phrase.expression, said, ())
            for reaction in phrase.reactions:
                said_once = (reaction.wording,)
                yield _body(
                    reaction, reaction.body, reaction.condition, said_once, (reaction.owner,)
                )
            for change in phrase.modifiers:
                yield _body(change, (), change.condition, (change.wording,), (change.owner,))
        owners: dict[Answer, list[Thing]] = {}
        for thing in self.things:
            for answer in thing.answers:
                owners.setdefault(answer, []).append(thing)
        for answer, things in owners.items():
            yield _body(answer, answer.body, None, (), tuple(things))


def bodies_of(program: Program) -> Bodies:
    return program.derived.once(Bodies, lambda: Bodies(program))


def is_own(program: Program, home: Home) -> bool:
    """Whether the designer can change it: it is not in a bundled module that they use."""
    module = program.modules[home.module]
    return module is program.root or not module.bundled


def _body(
    source: Written,
    steps: s.Block,
    condition: x.Expression | None,
    wordings: tuple[x.Wording | None, ...],
    owners: tuple[Thing | None, ...],
) -> Body:
    parts = walk(steps, condition, source.amount if isinstance(source, Modifier) else None)
    return Body(
        source,
        steps,
        condition,
        tuple(dict.fromkeys(filter(None, wordings))),
        tuple(filter(None, owners)),
        tuple(parts),
    )
