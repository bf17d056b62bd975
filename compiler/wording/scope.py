"""What the holes and names of a rule are called in print, and what is known before play."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar, cast

from attrs import astuple, field

from rulewright.compiler.dataflow.effects import (
    assignments_in,
    calls_in,
    effects_in,
    field_assignments_in,
)
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.wording import second_person
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.localizer import Localizer, Value
from rulewright.compiler.wording.placement import Placement
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.shortfalls import shortfalls
from rulewright.dsl.diagnostics.catalogue import ENGLISH, speaking
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.const_eval import Constants, TooMuchWork
from rulewright.dsl.program.entities import Entity, Field, Kind, Sentence, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Modifier, Phrase, Reaction
from rulewright.dsl.program.types import (
    NUMBER,
    YES_NO,
    ListType,
    NumberType,
    ThingType,
    Type,
    ZoneType,
    describe,
)
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import evolve, frozen

LETTERS = "XYZNMPQ"
_LABELS = "BCDEFGHJKL"
_NOT_NOUNS = {
    "this", "that", "what", "whom", "thing", "other", "first", "second", "best", "from", "here",
    "there", "mine", "yours", "theirs", "many", "much", "more", "less", "most", "least", "left",
}  # fmt: skip


_T = TypeVar("_T")


def _of_the_program(work: Callable[[Writer], _T]) -> cached_property[_T]:
    """Marks a property that is the same in every language, and so for all writers of a program."""
    return cached_property(lambda writer: writer.program.derived.once(work, lambda: work(writer)))


class Writer:
    """Words the rules of one program. It notes each phrase, name, thing and field that it uses.

    `unread` has the things that wait face down on a card of their own, with what its back says.
    """

    def __init__(self, localizer: Localizer, unread: Mapping[Thing, str] | None = None) -> None:
        self.localizer = localizer
        self.unread = unread or {}
        self.program = localizer.program
        self.constants = Constants(self.program)
        self.mentioned: list[Phrase] = []
        self.spoken: set[x.Local] = set()
        self.named: set[Thing] = set()
        self.read: set[Field] = set()
        self.voices: dict[Phrase, Scope] = {}
        self.words: dict[tuple[str, Type], Name | None] = {}

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """For wording something that will not be printed: nothing that it uses is noted."""
        noted = self.mentioned, self.spoken, self.named, self.read
        self.mentioned, self.spoken, self.named, self.read = [], set(), set(), set()
        try:
            yield
        finally:
            self.mentioned, self.spoken, self.named, self.read = noted

    def can_change(self, e: x.Expression, known: Mapping[x.Local, x.Expression]) -> bool:
        """Whether `e` may have another value later in the same rule."""
        for part in walk(e):
            match part:
                case x.LocalValue(local) if local in known and known[local] != part:
                    if self.can_change(known[local], known):
                        return True
                case x.LocalValue(local) if local in self.changing:
                    return True
                case x.FieldValue(read) if read in self.changing or read.deferred:
                    return True
                case x.Use(phrase):
                    if phrase.modifiers or self.can_change(phrase.expression or _TRUE, {}):
                        return True
                case (
                    x.Contents()
                    | x.PlaceOf()
                    | x.HasSeen()
                    | x.Allowed()
                    | x.HasWon()
                    | x.TheEnding()
                ):
                    return True
        return False

    @_of_the_program
    def parts(self) -> tuple[Part, ...]:
        """Of every block of steps that play can run."""
        return tuple(walk(*bodies(self.program)))

    @_of_the_program
    def sources(self) -> dict[x.Local, x.Expression]:
        """For each name that a step gives, its value or the list that it is taken from."""
        steps = effects_in(self.parts)
        return dict(pair for effects in steps for pair in effects.binds)

    @_of_the_program
    def interrupted(self) -> set[x.Local]:
        """The names that cannot be "that player": another comes up before their last use."""
        found = set()
        for body in bodies(self.program):
            last: dict[Type, object] = {}
            for part in walk(body):
                if isinstance(part, x.LocalValue) and part.local in self.sources:
                    found |= {part.local} if last.get(part.local.type) is not part.local else set()
                elif isinstance(part, s.Option):
                    last |= {local.type: local for local, _ in part.picks}
                elif isinstance(part, s.Step):
                    last |= {
                        local.type: local for local in filter(None, [getattr(part, "local", None)])
                    }
                elif isinstance(
                    part, x.FieldValue | x.Literal | x.Quantified | x.Filter | x.Best | x.Mapped
                ):
                    type_ = (
                        part.type if isinstance(part, x.FieldValue | x.Literal) else part.local.type
                    )
                    named = last.get(type_)
                    # What a name is taken from is printed before that name.
                    if not (isinstance(named, x.Local) and part in walk(self.sources.get(named))):
                        last[type_] = part
        return found

    @cached_property
    def reserved(self) -> set[str]:
        """The names of the tracks and zones, which no hole or `let` may be called by."""
        zones = (t for t in self.program.things if t and t.kind.holding and not t.parent)
        tracks = (track for track in self.program.tracks if self.is_for_players(track))
        return {plain(self.localizer.name(each).the) for each in (*zones, *tracks)}

    @cached_property
    def has_first_player(self) -> bool:
        """Whether the first seat may be called "the first player": no rule or value names another
        seat, and no role has such a title."""
        program, language = self.program, self.localizer.language
        player, bodies_ = program.standard["player"], bodies_of(program)
        if program.players[0].title or not language.has("rules.first_player"):
            return False
        parts = (part for body in bodies_.of_play() for part in body.parts)
        seats = [
            part.value
            for part in parts
            if isinstance(part, x.Literal) and kind_of(part.type) is player
        ]
        for each in bodies_.fields:
            if each.type == ThingType(player) and each.home.module != STANDARD and not each.derived:
                if re.search(language.grammar["first"], self.localizer.text(each), re.IGNORECASE):
                    return False
                seats += (v for v in (each.default, *each.values.values()) if isinstance(v, int))
        return set(seats) <= {0, program.players[0].id} and program.player_counts[-1] > 1

    @_of_the_program
    def cell_kind(self) -> Kind:
        """What a cell is called: by the designer's own kind, if all the cells are of that one."""
        cell = self.program.standard["cell"]
        kinds = {thing.kind for thing in cell.things}
        return only if len(kinds) == 1 and (only := kinds.pop()).title else cell

    @_of_the_program
    def placement(self) -> Placement:
        return Placement(bodies_of(self.program))

    @_of_the_program
    def changing(self) -> set[Field | x.Local]:
        """The fields and the names to which some step, or an earlier episode, gives a value."""
        targets = (step.target for step in assignments_in(self.parts))
        changed = (t.field if isinstance(t, x.FieldValue) else t.local for t in targets)
        return {*changed, *self.program.campaign.received}

    @_of_the_program
    def printed_parts(self) -> tuple[Part, ...]:
        """Those for which no sentence of the designer's stands."""
        return tuple(p for body in self.placement.in_force for p in self.placement.parts(body))

    @_of_the_program
    def changed_in_print(self) -> set[Field]:
        return {field for field, _ in field_assignments_in(self.printed_parts)}

    @_of_the_program
    def spent(self) -> set[Field]:
        """The counts of players and cells that stop at 0, and that some step takes from."""
        player, steps = self.program.standard["player"], assignments_in(self.parts)
        targets = (step.target for step in steps if step.operator == "-=")
        fields = (target.field for target in targets if isinstance(target, x.FieldValue))
        return {
            field
            for field in fields
            if field.title and field.owner and not field.axis
            if field.owner.is_a(player) or field.owner.is_a(self.program.standard["cell"])
            if isinstance(field.type, NumberType) and field.type.low == 0
        }

    @_of_the_program
    def shortfalls(self) -> set[s.Assign]:
        """The steps that may take more from a count than it holds."""
        return shortfalls(bodies(self.program))

    @_of_the_program
    def anchors(self) -> dict[Phrase, str]:
        """Of the phrases in force: one that is overridden has none."""
        replaced = {phrase.replaces for phrase in self.program.phrases}
        return {p: anchor(p) for p in self.program.phrases if p not in replaced}

    @_of_the_program
    def calls(self) -> Counter[Phrase]:
        """How many steps use each effect."""
        return Counter(call.phrase for call in calls_in(self.parts))

    @_of_the_program
    def owned(self) -> dict[Thing, list[Reaction | Modifier]]:
        """The reactions and modifiers that are written in each thing."""
        found: dict[Thing, list[Reaction | Modifier]] = {}
        for phrase in self.anchors:
            rules: list[Reaction | Modifier] = [*phrase.reactions, *phrase.modifiers]
            for rule in rules:
                if rule.owner:
                    found.setdefault(rule.owner, []).append(rule)
        return found

    @_of_the_program
    def _links(self) -> set[Entity]:
        """The fields that say what each thing of a network is joined to."""
        parts = (*self.parts, *walk(*(phrase.expression for phrase in self.program.phrases)))
        joins = (part.joins for part in parts if isinstance(part, x.Network))
        return {one.field for one in joins if isinstance(one, x.FieldValue)}

    @_of_the_program
    def _titling(self) -> set[str]:
        fields = [*self.program.tracks, *(f for kind in self.program.kinds for f in kind.fields)]
        return {f.home.module for f in fields if f.title and not f.derived}

    def is_for_players(self, entity: Entity) -> bool:
        """What has no title is book-keeping, unless its module gives none of its fields one.

        The links of a network never are: no way could be found without them.
        """
        made = isinstance(entity, Field) and entity.derived
        if not made and entity in self._links:
            return True
        return bool(entity.title) or not (made or entity.home.module in self._titling)

    def scope(self) -> Scope:
        return Scope(self)


def anchor(entity: Entity) -> str:
    """The same in every language and set-up of a game, and no name of the designer's."""
    holes = entity.parameters if isinstance(entity, Phrase) else ()
    with speaking(ENGLISH):
        types = [str(describe(hole.type)) for hole in holes]
    key = " ".join([type(entity).__name__, entity.name, *types])
    return f"r{zlib.crc32(key.encode()):08x}"


def bodies(program: Program) -> Iterator[s.Block]:
    """Every block of steps that play can run."""
    for phrase in dict.fromkeys([*program.phrases, *filter(None, [program.play])]):
        yield from (reaction.body for reaction in phrase.reactions)
        version: Phrase | None = phrase
        while version:
            yield version.body
            version = version.replaces
    answers = dict.fromkeys(a for thing in program.things if thing for a in thing.answers)
    yield from (answer.body for answer in answers)


@frozen
class Scope:
    """A local has a `name` in print, or is `known` to stand for an expression.

    `subject` is the player of whom the sentence speaks, whose things are then "their" things.
    `card` is the thing on which the words will stand. `depth` counts the lists around them.
    `you` is whom the rule speaks to, if anybody, and `phase` what a plain `stop` ends.
    While another player's choice is worded, "you" are only `listening`, and are given no orders.
    `topic` is the thing that may be called "it", and `gap` what may be called "the difference".
    `tested` is the condition of the nearest "if", unless a choice is nearer.
    With `has_next_step`, the nearest loop is left by going to the phase's next numbered step.
    `pending` is what is about to happen, in a reaction that may cancel it.
    `again` is the option that starts the next pass of the nearest loop.
    """

    writer: Writer
    names: Mapping[x.Local, Name] = field(factory=dict)
    known: Mapping[x.Local, x.Expression] = field(factory=dict)
    subject: x.Expression | None = None
    card: Thing | None = None
    depth: int = 0
    you: x.Local | None = None
    phase: Phrase | None = None
    listening: bool = False
    topic: x.Local | None = None
    gap: x.Expression | None = None
    tested: x.Expression | None = None
    has_next_step: bool = False
    pending: x.Use | None = None
    again: s.Option | None = None

    @property
    def localizer(self) -> Localizer:
        return self.writer.localizer

    def say(self, key: str, /, **values: Value) -> Runs:
        runs = self.localizer.phrase(f"rules.{key}", **values)
        return second_person.resolved(self.localizer.language, runs)

    def can_say(self, key: str) -> bool:
        """A language whose file lacks a turn of phrase makes do with a plainer one that it has."""
        return self.localizer.language.has(f"rules.{key}")

    def can_agree(self, name: Name) -> bool:
        """Whether words can agree with it: its gender is known, or the language has none."""
        return bool(name.gender or not self.localizer.language.grammar["genders"])

    def is_such(self, sort: str, name: Name) -> bool:
        """Whether the grammar's pattern for `sort` is found in a name."""
        pattern = self.localizer.language.grammar[sort]
        return re.search(pattern, plain(name.plain), re.IGNORECASE) is not None

    def addressing(self, local: x.Local) -> Scope:
        you = fixed((second_person.YOU,), gender="masculine")
        return evolve(self.naming(local, you), you=local)

    def is_you(self, e: x.Expression | None) -> bool:
        found = e and self.resolved(e)
        return isinstance(found, x.LocalValue) and found.local is self.you

    def naming(self, local: x.Local, name: Name) -> Scope:
        return evolve(self, names={**self.names, local: name})

    def knowing(self, known: Mapping[x.Local, x.Expression]) -> Scope:
        return evolve(self, known={**self.known, **known})

    def about(self, subject: x.Expression | None) -> Scope:
        return evolve(self, subject=subject and self.resolved(subject))

    def introducing(self, *locals_: x.Local, apart: bool = True) -> Scope:
        """With a name for each of these that no other has.

        Only one that is `apart` from those named so far may be called "the other player".
        """
        scope = self
        for local in locals_:
            if local not in scope.known and local is not scope.you:
                others = evolve(
                    scope, names={k: v for k, v in scope.names.items() if k is not local}
                )
                word = scope.word(local)
                if word is None or others.is_taken(word):
                    word = others._unused_name(local, apart)
                scope = scope.naming(local, word)
        return scope

    def of_phrase(self, phrase: Phrase) -> Scope:
        """In its own entry, a phrase's numbers are letters: "a player loses X life"."""
        scope = self
        for hole in phrase.parameters:
            lettered = isinstance(hole.type, NumberType)
            scope = (
                scope.naming(hole, scope._unused_name(hole))
                if lettered
                else scope.introducing(hole)
            )
        return scope

    def indefinite(self, *locals_: x.Local) -> Scope:
        """With these as they read when first spoken of: "a player", not "the player"."""
        scope = evolve(self, topic=None)
        for local in locals_:
            if name := self.names.get(local):
                first = fixed(name.a, gender=name.gender, form=name.form)
                scope = scope.naming(local, evolve(first, one=name.one, many=name.many))
        return scope

    def word(self, local: x.Local) -> Name | None:
        """The name that a `word` line gives it."""
        word, known = self.writer.program.words.get(local.name), self.writer.words
        if word and (local.name, local.type) not in known:
            known[local.name, local.type] = self._word(word, local)
        return known.get((local.name, local.type))

    def _word(self, word: Sentence, local: x.Local) -> Name | None:
        name = self.localizer.noun(self.localizer.name(word).plain)
        kind = self.sort(local.type)
        if self._names_another_kind(name, local):
            return None
        if not self.localizer.language.article(plain(name.plain)):
            return fixed(name.plain, gender=name.gender)
        same = plain(kind.one) == plain(name.one)
        return self.localizer.noun(name.plain, kind.gender) if same and not name.gender else name

    def _names_another_kind(self, word: Name, local: x.Local) -> bool:
        """As "the sort" does for a suit, where two rules call different things `s`."""
        own = kind_of(local.type)
        named = [k for k in self.writer.program.kinds if self.localizer.name(k).one == word.one]
        if own is None or not named or named[0].home.module == STANDARD:
            return False
        return not any(kind.is_a(own) or own.is_a(kind) for kind in named)

    def sort(self, type_: Type) -> Name:
        """What one value of a type, or one item of a list, is called."""
        match type_:
            case ListType():
                return self.sort(type_.item)
            case ThingType():
                is_cell = type_.kind is self.writer.program.standard["cell"]
                return self.localizer.name(self.writer.cell_kind if is_cell else type_.kind)
            case ZoneType():
                return self.localizer.noun(self.say("sort.zone"))
            case NumberType():
                return self.localizer.noun(self.say("sort.number"))
            case _:
                return self.localizer.noun(self.say("sort.other"))

    def is_taken(self, name: Name) -> bool:
        return any(other.plain == name.plain for other in self.names.values())

    def _unused_name(self, local: x.Local, apart: bool = True) -> Name:
        free = (name for name in self._candidates(local, apart) if not self.is_taken(name))
        return next(name for name in free if plain(name.plain) not in self.writer.reserved)

    def spelt(self, local: x.Local) -> Name | None:
        """The designer's name for it as a noun, if it can be one in this language."""
        is_own = self.localizer.code.startswith(self.writer.program.root.language)
        if not is_own and (usual := self.localizer.language.grammar["usual_names"].get(local.name)):
            name = self.localizer.noun((usual,))
            return definite(evolve(name, gender=name.gender or "masculine"))
        if not is_own or len(local.name) <= 3 or local.name in _NOT_NOUNS:
            return None
        return definite(self.localizer.noun((local.name.replace("_", " "),), common=True))

    def _candidates(self, local: x.Local, apart: bool) -> Iterator[Name]:
        """Names for a local, the best first. None is a number, which could be taken for a seat."""
        sort = self.sort(local.type)
        one = fixed(sort.one, gender=sort.gender)
        spelt = self.spelt(local)
        if isinstance(local.type, ListType):
            if spelt and local.name != plain(plural(sort).plain):
                yield fixed(spelt.plain, gender=sort.gender, form=1)
            if local not in self.writer.interrupted:
                these = fixed(self.say("these", noun=plural(sort)), gender=sort.gender, form=1)
                yield evolve(these, many=sort.many)
        elif isinstance(local.type, NumberType):
            yield from (fixed((letter,)) for letter in LETTERS)
        else:
            moves_on = local in self.writer.changing and local in self.writer.sources
            if moves_on and self.can_say("current"):
                yield from filter(None, [spelt])
                # "The current player" is the one whose turn it is.
                is_a_player = kind_of(local.type) is self.writer.program.standard["player"]
                key = (
                    "let.designated"
                    if is_a_player and self.can_say("let.designated")
                    else "current"
                )
                yield fixed(self.say(key, noun=one, x=sort), gender=sort.gender)
            elif self.you and self.you.type == local.type:
                that = fixed(self.say("list.that", x=sort, noun=one), gender=sort.gender)
                if local in self.writer.sources and local not in self.writer.interrupted:
                    yield evolve(that, a=self.say("another", noun=one), one=sort.one)
            elif not any(
                other.type == local.type and name.one == sort.one and name.plain != sort.the
                for other, name in self.names.items()
                if kind_of(other.type) and other not in self.known
            ):
                yield definite(sort)  # Not beside "the chosen card", which it could mean too.
            if spelt and spelt.plain != sort.the:
                yield spelt
            if apart:
                other = fixed(self.say("other", noun=one), gender=sort.gender)
                yield evolve(
                    other, a=self.say("another", noun=one), one=self.say("list.other", noun=one)
                )
            # "The second player" could be taken for a seat.
            kind, player = kind_of(local.type), self.writer.program.standard["player"]
            if kind and not kind.is_a(player) and self.can_say("list.second_one"):
                yield fixed(self.say("list.second_one", x=sort, noun=one), gender=sort.gender)
        several = isinstance(local.type, ListType)
        key = "labelled.list" if several else "labelled.one"
        for label in (*_LABELS, *(f"B{n}" for n in range(len(self.names) + 1))):
            noun = plural(sort) if several else sort
            said = self.say(key if self.can_say(key) else "numbered", noun=noun, n=label)
            yield fixed(said, gender=sort.gender, form=int(several))

    def resolved(self, e: x.Expression) -> x.Expression:
        """`e`, or what it is known to stand for: a literal, if play cannot change it."""
        match e:
            case x.LocalValue(local=x.Local(written=written)) if written is not None:
                return e if e.local.is_found else written
            case x.LocalValue() if e.local in self.known and e.local not in self.names:
                return self.resolved(self.known[e.local])
            case x.AsKind():
                return self.resolved(e.thing)
            case x.SettingValue():
                return self._constant(e)
            case x.FieldValue() if e.field not in self.writer.changing and (e.owner or e.index):
                owner, index = (part and self.resolved(part) for part in (e.owner, e.index))
                if all(isinstance(part, x.Literal | None) for part in (owner, index)):
                    return self._stored(evolve(e, owner=owner, index=index))
            case x.Quantified() | x.Compare(left=x.Total()) | x.Item(source=x.AllOf()) if (
                self._is_fixed(e)
            ):
                with suppress(TooMuchWork):
                    return self._constant(e)
            case x.Total("sum", x.Mapped(item=x.Total("count", x.Contents() as held)) as each):
                return x.Total("count", evolve(each, item=held, type=held.type))
            case x.Arithmetic() | x.Compare():
                left, right = self.resolved(e.left), self.resolved(e.right)
                if isinstance(left, x.Literal) and isinstance(right, x.Literal):
                    return self._constant(evolve(e, left=left, right=right))
                if isinstance(right, x.Literal) and (e.operator, right.value) in _IDLE:
                    return left
            case x.Logic():
                for side, other in ((e.left, e.right), (e.right, e.left)):
                    if isinstance(found := self.resolved(side), x.Literal):
                        decides = bool(found.value) == (e.operator == "or")
                        return found if decides else self.resolved(other)
            case x.Not() if isinstance(found := self.resolved(e.operand), x.Literal):
                return x.Literal(int(not found.value), e.type)
            case x.IfElse() if isinstance(found := self.resolved(e.condition), x.Literal):
                return self.resolved(e.then if found.value else e.otherwise)
            case x.Use() if e.phrase.expression and e.phrase not in self.writer.anchors:
                return self.resolved(_applied(e.phrase, e.arguments))
            case x.Use() if _only_counts(e.phrase):
                return self.resolved(_applied(e.phrase, e.arguments))
            case x.Use() if self._only_names_a_thing(e):
                return self._constant(evolve(e, arguments=tuple(map(self.resolved, e.arguments))))
        return e

    def _is_fixed(self, e: x.Expression) -> bool:
        """Whether it is known before play, and the same for any number of players."""
        if self.writer.can_change(e, {}):
            return False
        parts, player = list(walk(e)), self.writer.program.standard["player"]
        bound = {
            part.local
            for part in parts
            if isinstance(part, x.Quantified | x.Filter | x.Mapped | x.Best)
        }
        return not any(
            isinstance(part, x.Use)
            or (isinstance(part, x.LocalValue) and part.local not in bound)
            or (
                isinstance(part, x.Expression)
                and (kind := kind_of(part.type))
                and kind.is_a(player)
            )
            for part in parts
        )

    def is_empty(self, items: x.Expression) -> bool:
        """Whether a list is known to have nothing in it, in this game."""
        none = self.resolved(x.Compare("==", x.Total("count", items), x.Literal(0, NUMBER)))
        return isinstance(none, x.Literal) and bool(none.value)

    def _only_names_a_thing(self, use: x.Use) -> bool:
        """As `queen of spades` does."""
        if not use.arguments or not isinstance(use.type, ThingType) or use.phrase.modifiers:
            return False
        return all(isinstance(self.resolved(a), x.Literal) for a in use.arguments) and all(
            isinstance(
                part, x.Item | x.Filter | x.AllOf | x.Logic | x.Compare | x.LocalValue | x.Literal
            )
            or (isinstance(part, x.FieldValue) and part.field not in self.writer.changing)
            for part in walk(use.phrase.expression)
        )

    def thing(self, e: x.Expression | None) -> Thing | None:
        """The one thing that `e` is known to be."""
        found = e and self.resolved(e)
        if isinstance(found, x.Literal) and isinstance(found.type, ThingType | ZoneType):
            return self.writer.program.things[found.value]
        return None

    def _stored(self, read: x.FieldValue) -> x.Expression:
        owner, index = (
            part.value if isinstance(part, x.Literal) else 0 for part in (read.owner, read.index)
        )
        stored = read.field.initial(owner, index)
        if isinstance(stored, x.Deferred) and read.owner:
            return self.resolved(substituted(stored.condition, {stored.this: read.owner}))
        return self._constant(read)

    def _constant(self, e: x.Expression) -> x.Expression:
        value = self.writer.constants.value(e, {})
        if isinstance(value, tuple):
            assert isinstance(e.type, ListType)
            return x.Listed(tuple(x.Literal(item, e.type.item) for item in value), e.type)
        return x.Literal(value, e.type)


_TRUE = x.Literal(1, YES_NO)
_IDLE = {("+", 0), ("-", 0), ("*", 1), ("/", 1)}


def _only_counts(value: Phrase) -> bool:
    """Whether it counts some things of a zone by two holes, which our own words put better."""
    is_bare = not (value.title or value.explanation or value.hints or value.modifiers)
    match value.expression:
        case x.Total("count", x.Filter(x.Contents(), _, x.Compare("=="))):
            return is_bare and len(value.parameters) > 1
    return False


def _applied(phrase: Phrase, arguments: tuple[x.Expression, ...]) -> x.Expression:
    assert phrase.expression is not None
    return substituted(phrase.expression, dict(zip(phrase.parameters, arguments, strict=True)))


def substituted(e: x.Expression, values: Mapping[x.Local, x.Expression]) -> x.Expression:
    def within(part: Any) -> Any:
        if isinstance(part, x.LocalValue):
            return values.get(part.local, part)
        if isinstance(part, tuple):
            return tuple(map(within, part))
        if isinstance(part, x.Expression):
            return type(part)(*map(within, astuple(part, recurse=False)))
        return part

    return cast(x.Expression, within(e))


def uses(local: x.Local, *parts: Part | tuple[Part, ...] | None) -> int:
    return sum(isinstance(part, x.LocalValue) and part.local is local for part in walk(*parts))


def definite(name: Name) -> Name:
    """`name` with its article wherever it stands."""
    icon = name.the if name.icon == name.plain else name.icon
    return evolve(name, plain=name.the, icon=icon, reference=name.the, letter=name.the)


def plural(name: Name) -> Name:
    """The bare plural of a noun, or the noun itself where the plural is not known."""
    return fixed(name.many or name.one, gender=name.gender, form=1)


def kind_of(type_: Type) -> Kind | None:
    """The kind of a thing, of the items of a list, or of what a zone holds."""
    if isinstance(type_, ListType):
        return kind_of(type_.item)
    if isinstance(type_, ZoneType):
        return type_.holds
    return type_.kind if isinstance(type_, ThingType) else None
