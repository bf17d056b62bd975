"""An action is what one stretch of play needs of the plot's facts, and what it does to them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rulewright.compiler.plot.facts import Cell, Counter
from rulewright.dsl.source.spans import Span


class Op(NamedTuple):
    """One thing that is done with a counter. To `pay` is to need an amount and lose it, and to
    `lose` is to go down by as much of it as there is. `span` is the designer's own step."""

    counter: Counter
    verb: Literal["need", "pay", "lose", "gain", "set"]
    amount: int
    span: Span | None = None


class Mark(NamedTuple):
    """A step of the designer's own, with the bits that it takes away and those that it gives."""

    span: Span | None
    kills: int
    adds: int


class Action(NamedTuple):
    """It `needs` one of some bits of each of some cells. It takes away the bits that it `kills`,
    then `adds` others. `written` has the slots of pooled cells and counters that it has replaced.
    `rules` has the rules of the designer's own cards that it runs."""

    needs: frozenset[tuple[Cell, int]] = frozenset()
    kills: int = 0
    adds: int = 0
    ops: tuple[Op, ...] = ()
    written: frozenset[int] = frozenset()
    marks: tuple[Mark, ...] = ()
    rules: frozenset[int] = frozenset()

    @property
    def is_idle(self) -> bool:
        return not (self.kills or self.adds or self.written) and all(
            op.verb == "need" for op in self.ops
        )

    def at(self, span: Span) -> "Action":
        """With this step of the designer's as the place of all that has none yet."""
        ops = tuple(op if op.span else op._replace(span=span) for op in self.ops)
        kills, adds = self.kills, self.adds
        for mark in self.marks:
            kills, adds = kills & ~mark.kills, adds & ~mark.adds
        marks = (*self.marks, Mark(span, kills, adds)) if kills or adds else self.marks
        return self._replace(ops=_tidied(ops), marks=marks)

    def paid_at(self, span: Span | None) -> "Action":
        """The same for its payments alone."""
        if span is None or all(op.span or op.verb != "pay" for op in self.ops):
            return self
        ops = (op if op.span or op.verb != "pay" else op._replace(span=span) for op in self.ops)
        return self._replace(ops=tuple(ops))


NOTHING = Action()


class Wanted(NamedTuple):
    """Picks out the actions that add one of some `bits`, raise one of some `counters`, or run one
    of some `rules`."""

    bits: int = 0
    counters: frozenset[Counter] = frozenset()
    rules: frozenset[int] = frozenset()

    @classmethod
    def given_by(cls, actions: Iterable[Action]) -> "Wanted":
        bits, counters, rules = 0, set[Counter](), set[int]()
        for action in actions:
            bits |= action.adds
            counters.update(x.counter for x in action.ops if x.verb in ("gain", "set") and x.amount)
            rules |= action.rules
        return cls(bits, frozenset(counters), frozenset(rules))

    def is_met_by(self, action: Action) -> bool:
        return self.without(Wanted.given_by([action])) != self

    def without(self, other: "Wanted") -> "Wanted":
        return Wanted(
            self.bits & ~other.bits, self.counters - other.counters, self.rules - other.rules
        )

    def joined(self, other: "Wanted") -> "Wanted":
        return Wanted(
            self.bits | other.bits, self.counters | other.counters, self.rules | other.rules
        )


def then(first: Action, second: Action) -> Action | None:
    """One after the other; none if the first leaves no way to meet the needs of the second."""
    if first is NOTHING or second is NOTHING:
        return second if first is NOTHING else first
    needs = first.needs
    for cell, wanted in second.needs:
        if first.adds & wanted:
            continue
        if first.kills & cell.mask:
            return None
        if not cell.is_pooled and (old := next((one for one in needs if one[0] is cell), None)):
            needs, wanted = needs - {old}, wanted & old[1]
            if not wanted:
                return None
        if cell.is_pooled:
            if any(one is cell and not mask & ~wanted for one, mask in needs):
                continue
            needs = frozenset(one for one in needs if one[0] is not cell or wanted & ~one[1])
        needs |= {(cell, wanted)}
    adds = first.adds & ~second.kills | second.adds
    kills = first.kills | second.kills
    if adds and not (first.written or second.written):
        # To put a pawn where one is known to be adds nothing to where pawns may be, unless all
        # of them have been taken away since.
        for cell, wanted in needs:
            if cell.is_pooled and wanted.bit_count() == 1 and not kills & cell.mask:
                adds &= ~wanted
    return Action(
        needs,
        kills,
        adds,
        _tidied(first.ops + second.ops) if first.ops and second.ops else first.ops or second.ops,
        first.written | second.written,
        tuple(dict.fromkeys(first.marks + second.marks)),
        first.rules | second.rules,
    )


def _tidied(ops: tuple[Op, ...]) -> tuple[Op, ...]:
    """By counter, with those joined that follow each other and do the same."""
    found: list[Op] = []
    for op in sorted(ops, key=lambda op: op.counter.number):
        last = found[-1] if found and found[-1].counter is op.counter else None
        if last and last.verb == "need" and op.verb in ("need", "pay") and last.amount <= op.amount:
            found[-1] = op._replace(span=op.span or last.span)
        elif last and last.verb == op.verb == "need":
            continue
        elif last and last.verb == op.verb != "set" and last.span == op.span:
            found[-1] = op._replace(amount=last.amount + op.amount)
        else:
            found.append(op)
    return tuple(found)
