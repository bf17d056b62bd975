"""What is known at one place in a file, and asking what a run means there."""

from __future__ import annotations

from attrs import define, field

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import match_errors
from rulewright.dsl.elaborate.coercions import Fit, as_list, fit, item_type, read
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Home, Kind, Thing
from rulewright.dsl.program.rules import Phrase, Reaction
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, ThingType, Type
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.symbol_table import Layer
from rulewright.dsl.syntax.tree import Tokens, Word, span_of
from rulewright.dsl.value_classes import evolve

Readings = tuple[list[x.Expression], MatchFailure | None]
"""What a run can mean, the likeliest first, and the nearest miss."""


@define(eq=False)
class Scope:
    """`subjects` are the things whose fields stand alone, the innermost first.

    `near` is the thing being declared, whose neighbours go by their short names. `binder` is the
    name that the line is giving to the items of a list. `unknown` has the names that failed lines
    were to give. `only_with` has the kinds of each `only with` block that it stands in.
    """

    context: CheckContext
    layer: Layer
    home: Home
    names: dict[str, x.Expression] = field(factory=dict)
    subjects: tuple[x.Expression, ...] = ()
    near: Thing | None = None
    binder: str | None = None
    rule: Phrase | None = None
    reaction: Reaction | None = None
    in_loop: bool = False
    variables: frozenset[x.Local] = frozenset()
    unknown: frozenset[str] = frozenset()
    only_with: tuple[tuple[Word, ...], ...] = ()
    _memo: dict[Tokens, Readings] = field(factory=dict, init=False)

    def under(self, kinds: list[Word]) -> Scope:
        return evolve(self, only_with=(*self.only_with, tuple(kinds)))

    def is_in_force(self) -> bool:
        """Whether the game has what its `only with` lines ask for. A ruleset by itself has all."""
        module, wanted = self.layer.module, []
        for words in self.only_with:
            with self.context.attempt():
                wanted.append([self.kind(word) for word in words])
        is_whole = module is self.context.program.root and module.role == "ruleset"
        return is_whole or all(any(kind.things for kind in kinds) for kinds in wanted)

    def naming(self, name: str, value: x.Expression) -> Scope:
        return evolve(self, names=self.names | {name: value})

    def with_locals(self, *locals_: x.Local) -> Scope:
        return evolve(self, names=self.names | {local.name: read(local) for local in locals_})

    def about(self, subject: x.Expression, *aliases: str) -> Scope:
        names = self.names | dict.fromkeys(aliases, subject)
        return evolve(self, names=names, subjects=(subject, *self.subjects), binder=None)

    def readings(self, run: Tokens) -> Readings:
        found = self._memo.get(run)
        if found is None:
            self.context.budget.readings += 1
            if self.context.budget.readings > limits.MOST_READINGS:
                hint = Message("expressions.add-brackets")
                raise CompileError(
                    "limit", Message("expressions.too-many-readings"), span_of(run), hint
                )
            found = self._memo[run] = self.context.elaborate(run, self)
        return found

    def meanings(self, run: Tokens) -> list[x.Expression]:
        found, nearest = self.readings(run)
        if not found:
            raise match_errors.unread(self, run, None, nearest)
        return found

    def best_fit(self, run: Tokens, wanted: Type) -> Fit:
        found, nearest = self.readings(run)
        best = None
        for value in found:
            fitted = fit(value, wanted, run[0].span)
            if fitted and (best is None or fitted[1] < best[1]):
                best = fitted
        if best is None:
            raise match_errors.unread(self, run, wanted, nearest)
        return best

    def expect(self, run: Tokens, wanted: Type) -> x.Expression:
        value = self.best_fit(run, wanted)[0]
        self.context.note(run, value)
        return value

    def number(self, run: Tokens) -> x.Expression:
        return self.expect(run, NUMBER)

    def condition(self, run: Tokens) -> x.Expression:
        return self.expect(run, YES_NO)

    def a(self, standard_kind: str, run: Tokens) -> x.Expression:
        return self.expect(run, ThingType(self.context.kind(standard_kind)))

    def thing(self, run: Tokens) -> x.Expression:
        """The likeliest reading that is a thing, whatever its kind."""
        found = self.readings(run)[0]
        return next((v for v in found if isinstance(v.type, ThingType)), None) or self.a(
            "thing", run
        )

    def items(self, run: Tokens, binder: str | None = None) -> x.Expression:
        """A list, or what a zone holds. A `where` in it may call the item `binder`."""
        wordy = binder and any(item.key in ("where", "while") for item in run)
        found, nearest = (evolve(self, binder=binder) if wordy else self).readings(run)
        for value in found:
            if whole := as_list(value):
                self.context.note(run, whole)
                return whole
        raise match_errors.unread(
            self, run, ListType(ThingType(self.context.kind("thing"))), nearest
        )

    def each(self, name: Word, run: Tokens) -> tuple[x.Local, x.Expression]:
        """`name in run`."""
        source = self.items(run, name.key)
        return x.Local(name.key, item_type(source), name.span), source

    def kind(self, word: Word) -> Kind:
        kind = self.context.names.kind(word.key, self.layer)
        if kind is None:
            raise match_errors.no_kind(self, word)
        self.context.refer(word.span, kind)
        return kind

    def whole_number(self, run: Tokens) -> int:
        """A number that is needed before play."""
        value = self.context.constant(self.number(run), span_of(run))
        assert isinstance(value, int)
        return value
