"""Says in the designer's terms why the plot rules a goal out.

The plot is made easier in one way at a time. The cause is the first way that brings the goal in
reach, and its size is the least that will do.
"""

from collections import Counter as Tally
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from rulewright.compiler.checks.naming import named
from rulewright.compiler.dataflow.effects import assignments_in
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.plot.conditions import TooIntricate
from rulewright.compiler.plot.facts import Counter
from rulewright.compiler.plot.search import Leeway, Move, Plan, Plot, Position, Start
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions
from rulewright.dsl.program.entities import Entity, Field, Setting, Thing
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

AMPLE = 64
MOST_RELATED = 6


@frozen
class Question:
    """Whether a move that `is_goal` can be made, from the bits and the levels of `start`."""

    plot: Plot
    start: Start
    is_goal: Callable[[Move], bool]

    def plan(self, leeway: Leeway) -> Plan | None:
        return self.plot.plan(self.start, self.is_goal, leeway)


def shortfall(story: Story, question: Question) -> Diagnostic | None:
    plot = question.plot
    asked = {
        op.counter for move in plot.moves for op in move.action.ops if op.verb in ("need", "pay")
    }
    counters = [one for one in plot.facts.all_counters if one in asked and not one.room]
    if clocks := [counter for counter in counters if counter.is_clock]:
        return next((found for one in clocks if (found := _too_slow(story, question, one))), None)
    # Two things may be short at once, and then neither is enough by itself.
    for is_alone in (True, False):
        for counter in counters if is_alone or len(counters) > 1 else ():
            others = () if is_alone else tuple((x, AMPLE) for x in counters if x is not counter)
            lack, plan = _first_lack(question, counter, others)
            if plan and (found := _too_dear(story, question, counter, lack, plan)):
                return found
        if is_alone and (found := _used_up(story, question)):
            return found
    return None


def _first_lack(
    question: Question, counter: Counter, others: tuple[tuple[Counter, int], ...]
) -> tuple[int, Plan | None]:
    """The least that is lacking for the first price on the way that can never be paid. If each can
    be by itself, it is what is lacking for the whole way."""
    lack, plan = _least(question, counter, others) or (0, None)
    moves = [one.choice for one in plan.position.path() if one.choice] if plan else []
    for span in dict.fromkeys(
        op.span for move in moves for op in move.action.ops if op.verb == "pay" and op.span
    ):
        paying = evolve(question, is_goal=partial(_pays_at, span))
        if paying.plan(Leeway(others)) is None and (least := _least(paying, counter, others)):
            return least
    return lack, plan


def _pays_at(span: Span | None, move: Move) -> bool:
    return any(op.verb == "pay" and op.span == span for op in move.action.ops)


def _least(
    question: Question, counter: Counter, others: tuple[tuple[Counter, int], ...] = ()
) -> tuple[int, Plan | None] | None:
    """The least bonus that is enough, with its plan; or with none, the least that may be."""
    low, high, best = 1, AMPLE, question.plan(Leeway((*others, (counter, AMPLE))))
    if best is None or (others and question.plan(Leeway(others))):
        return None
    with suppress(TooIntricate):
        while low < high:
            middle = min((low + high) // 2, 2 * low - 1)
            if plan := question.plan(Leeway((*others, (counter, middle)))):
                high, best = middle, plan
            else:
                low = middle + 1
    return low, best if low == high else None


def _too_slow(story: Story, question: Question, clock: Counter) -> Diagnostic | None:
    field = clock.variable.field
    try:
        least = _least(question, clock)
    except TooIntricate:
        # More time is more to search, but it is known that what there is will not do.
        least = (1, None)
    if field is None or least is None:
        return None
    starts = (
        op.amount
        for move in question.plot.moves
        for op in move.action.ops
        if op[:2] == (clock, "set")
    )
    has = max(starts, default=question.start[1][clock.number])
    problem = Message("plot.too-slow", name=named(field), needed=has + least[0], has=has)
    return blame_clock(story, field, problem)


def blame_clock(story: Story, clock: Field, problem: Message) -> Diagnostic:
    """At the line that says how much of it there is."""
    root = story.graph.program.root
    own = [span for span in clock.spans.values() if span.file in root.files]
    if clock.owner is None and (setting := _starting_setting(story, clock)):
        problem = Message(
            "proved.setting-is", cause=problem, setting=setting.name, value=repr(setting.value)
        )
        own = [setting.changes[-1].span]
    return Diagnostic("falls-short", problem, own[0] if own else clock.span)


def _starting_setting(story: Story, clock: Field) -> Setting | None:
    steps = (step for body in story.bodies.all for step in assignments_in(body.parts))
    starts = (
        s.value for s in steps if s.operator == "=" and getattr(s.target, "field", None) is clock
    )
    parts = (part for value in starts for part in walk(value))
    return next(
        (part.setting for part in parts if isinstance(part, expressions.SettingValue)), None
    )


def _too_dear(
    story: Story, question: Question, counter: Counter, lack: int, plan: Plan
) -> Diagnostic | None:
    """Blames the price at which the way is furthest short, and adds up what comes before it.

    There is no finding unless the sums come out right, as they may not if a step takes all.
    """
    plot = question.plot
    support, path = plot.support(plan), plan.position.path()
    steps = [(x.parent, x.choice) for x in path if x.parent and x.choice]
    others = (move for move in support if all(move is not made for _, made in steps))
    steps += [(path[-1], move) for move in (*others, plan.last)]

    margins = [
        (margin, -number, place)
        for number, (position, move) in enumerate(steps)
        for place, margin in _margins(counter, position, move)
    ]
    if not margins:
        return None
    _, number, place = min(margins)
    position, blamed = steps[-number]
    span = blamed.action.ops[place].span
    assert span
    # Where a price may be paid in any of several things, they count as one.
    group = {
        op.counter
        for move in plot.moves
        for op in move.action.ops
        if op.span == span and op.verb == "pay"
    }
    group = {one for one in group if one.variable is counter.variable and not one.room} | {counter}
    prices, gains = Tally[Span | None](), Tally[Span | None]()
    at_first = {one: question.start[1][one.number] for one in group}
    earlier = (op for x in position.path() if x.choice for op in x.choice.action.ops)
    last = [op for at, op in enumerate(blamed.action.ops) if at <= place or op.span == span]
    for op in (op for op in (*earlier, *last) if op.counter in group):
        if op.verb in ("set", "lose") and op.span:
            return None
        if op.verb == "set":
            at_first[op.counter] = op.amount
            prices.clear()
            gains.clear()
        elif op.verb == "pay" or (op.verb == "need" and op is blamed.action.ops[place]):
            prices[op.span] += op.amount
        elif op.verb == "gain":
            gains[op.span] += op.amount
    for (one, _), (amount, move) in position.credits.items():
        if one in group:
            gains[next(op.span for op in move.action.ops if op[:2] == (one, "gain"))] += amount
    if (had := prices.total() - lack) != sum(at_first.values()) + gains.total():
        return None
    return _worded(story, _name_of(story, group), span, prices, gains, had)


def _margins(counter: Counter, position: Position, move: Move) -> Iterator[tuple[int, int]]:
    """The place among a move's ops of each price of the designer's, and what is left over it."""
    level = position.levels()[counter.number]
    for place, op in enumerate(move.action.ops):
        if op.counter is counter:
            if op.verb in ("need", "pay") and op.span:
                yield place, level - op.amount
            level += {"gain": op.amount, "pay": -op.amount}.get(op.verb, 0)


def _worded(
    story: Story,
    goods: Message,
    span: Span,
    prices: Tally[Span | None],
    gains: Tally[Span | None],
    had: int,
) -> Diagnostic:
    cost = Message("plot.costs", what=_bought(story, span), price=prices[span], goods=goods)
    earlier = {at: price for at, price in prices.items() if at and at != span}
    if earlier:
        paid = [
            Message("plot.price-of", n=price, what=_bought(story, at))
            for at, price in earlier.items()
        ]
        cost = Message("plot.after-paying", cost=cost, paid=paid, total=prices.total())
    placed = {at: gains[at] for at in sorted(at for at in gains if at)}
    sources = [
        Message("plot.gain-from", n=amount, site=_site(story, at)) for at, amount in placed.items()
    ]
    if (rest := had - sum(placed.values())) > 0:
        sources.insert(0, Message("plot.gain-at-start", n=rest))
    if had <= 0:
        problem = Message("plot.none-to-be-had", cost=cost)
    else:
        problem = Message("plot.at-most-from", cost=cost, n=had, sources=sources)
    related = [
        *(Related(at, Message("plot.takes", n=price)) for at, price in earlier.items()),
        *(Related(at, Message("plot.gives", n=amount)) for at, amount in placed.items()),
    ]
    hint = Message("plot.give-more", n=prices.total() - had, goods=goods)
    return Diagnostic(
        "falls-short", problem, span, hint=hint, related=tuple(related[:MOST_RELATED])
    )


def _used_up(story: Story, question: Question) -> Diagnostic | None:
    """Blames the step that the way could do with, if only it left what it takes."""
    plot = question.plot
    for move in _once_each(plot):
        if not (plan := question.plan(Leeway(eager=move.names))):
            continue
        support = plot.support(plan)
        for one in (one for one in support if one.names & move.names):
            for other in sorted(
                support.keys() - {one}, key=lambda x: min(x.action.rules, default=0)
            ):
                lost = next((need for need in other.needs if not need & (one.keeps | one.adds)), 0)
                cell = next((cell for cell in plot.facts.all_cells if cell.mask & lost), None)
                if (
                    cell
                    and other.action.rules
                    and other.action.rules.isdisjoint(one.action.rules)
                    and cell.variable.axes
                    and not cell.is_pooled
                ):
                    return _both_need(
                        story, story.graph.program.thing(cell.owner), one, other, lost
                    )
    return None


def _once_each(plot: Plot) -> Iterator[Move]:
    own = (x for x in plot.moves if x.action.rules and not plot.choices.isdisjoint(x.names))
    yield from {move.names: move for move in own}.values()


def _both_need(story: Story, thing: Thing, taker: Move, other: Move, lost: int) -> Diagnostic:
    rules = story.graph.rules
    own = [mark.span for mark in taker.action.marks if mark.kills & lost and mark.span]
    there = rules[min(other.action.rules - taker.action.rules)].span
    span = own[0] if own else rules[min(taker.action.rules)].span
    problem = (
        Message("plot.needed-twice", name=named(thing), other=_site(story, there))
        if own
        else Message("plot.only-once", name=named(thing), other=_site(story, there))
    )
    return Diagnostic(
        "falls-short",
        problem,
        span,
        related=(Related(there, Message("plot.needs-too", name=named(thing))),),
    )


def _name_of(story: Story, group: set[Counter]) -> Message:
    counter, program = min(group, key=lambda one: one.number), story.graph.program
    variable = counter.variable
    assert variable.field
    if variable.field.axis is None:
        return named(variable.field)
    if len(group) > 1:
        return Message("plot.of-any-kind", kind=variable.field.axis.name)
    axis = variable.axes[-1]
    return named(program.thing(axis.first + (counter.slots[0] - variable.offset) % axis.size))


def owner_at(story: Story, span: Span) -> Entity | None:
    """The thing, or else the phrase, in whose rule a step is written; or the line of a card."""
    for body in story.bodies.all:
        if body.source.span == span or any(
            getattr(part, "span", None) == span for part in body.parts
        ):
            return (
                body.owners[0]
                if body.owners
                else body.source
                if isinstance(body.source, Entity)
                else None
            )
    return next((thing for thing in story.bodies.things if thing.span == span), None)


def _site(story: Story, span: Span) -> Message:
    site = owner_at(story, span)
    return named(site) if site else Message("plot.line", line=span.line)


def _bought(story: Story, span: Span) -> Message:
    """The one thing that a price is paid for, or else where it is paid."""
    site = owner_at(story, span)
    gifts = {
        k.fact.subject for k in story.at[site] if k.verb == "gives" and isinstance(site, Thing)
    }
    things = [gift for gift in gifts if isinstance(gift, Thing) and gift is not site]
    return named(things[0]) if len(things) == 1 else _site(story, span)
