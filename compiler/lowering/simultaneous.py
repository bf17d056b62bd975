"""Lowering `at the same time`: all choose in secret, all is revealed, and then each acts.

It is three loops over the players. The first asks each of them and writes the answers on a sealed
list. The second reads that list and announces the answers. The third runs the rest of the block.

The sealed list holds the place of each answer in the list that it was chosen from, and not the
answer itself. A bot that guesses the others' hands and their sealed answers thus always guesses a
card that is in the hand.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rulewright.compiler.dataflow.hidden_information import SEALED
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering import choices, knowers, lists, loops, messages, scalars, several
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.compiler.lowering.scope import Row, Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.text import Slot, Text, Version
from rulewright.dsl.program.types import NUMBER, ListType, Type
from rulewright.dsl.value_classes import evolve, frozen

Write = Callable[[RuleBuilder, s.Block], None]


@frozen
class _Table:
    """A list that has a row of `width` items for each player who has had their turn."""

    items: Variable
    width: int

    def at(self, turn: e.Expression, column: e.Expression | int = 0) -> e.Expression:
        column = e.Const(column) if isinstance(column, int) else column
        start = f.plus(f.binary("*", turn, e.Const(self.width)), 1)
        return f.load(self.items, f.binary("+", start, column))

    def add(self, builder: RuleBuilder, turn: e.Expression, row: e.Collection) -> None:
        """It goes by `turn` and not by the list's length, which a bot may have guessed wrong."""
        assert self.items.type is not None
        earlier, size = lists.kept(self.items), f.binary("*", turn, e.Const(self.width))
        before = lists.as_collection(builder.scope, Row(f.ONE, f.plus(size, 1), size, earlier.item))
        with builder.block():
            longer = builder.array("answers so far", self.items.type, self.items.size - 1)
            builder.add(n.Gather(builder.origin, longer, (*before, *row), builder.next))
            copied = lists.as_collection(builder.scope, lists.kept(longer))
            builder.add(n.Gather(builder.origin, self.items, copied, builder.next))


class _Round:
    """One such loop while it is lowered.

    The *head* of an answer is the number of its option or, where several are chosen, how many.
    A row of the sealed list has, for each choice, that head and then the place of each pick.
    """

    def __init__(self, builder: RuleBuilder, loop: s.ForEach) -> None:
        self.builder, self.loop, self.asked = builder, loop, s.sealed_choices(loop)
        self.players = loops.snapshot(builder, loop.local.name, loop.source)
        self.most = builder.game.bounds.room(loop.source)
        self.widths = [_width(builder, choice) for choice in self.asked]

    @contextmanager
    def turns(self) -> Iterator[e.Expression]:
        """Runs what is written inside for each player. It gives how many have gone before."""
        builder, players = self.builder, self.players
        count = Row(f.ZERO, players.size, players.size)
        with builder.block(), loops.counting(builder, count, most=self.most) as turn:
            player = players.at(f.binary("+", players.start, turn))
            builder.set(builder.declare(self.loop.local), player)
            yield turn

    def table(self, name: str, item: Type, width: int) -> _Table:
        items = self.builder.array(name, ListType(item), self.most * width)
        self.builder.add(n.Gather(self.builder.origin, items, (), self.builder.next))
        return _Table(items, width)

    def ask(self, sealed: _Table, turn: e.Expression, taken: Sequence[int] = ()) -> None:
        """Asks the choices that follow those whose options have been `taken`."""
        builder = self.builder
        if len(taken) == len(self.asked):
            with builder.bookkeeping():
                parts = zip(self.asked, taken, self.widths, strict=True)
                sealed.add(builder, turn, sum((_sealed(builder, *part) for part in parts), ()))
            return
        choice = self.asked[len(taken)]
        with builder.at(choice.span, choice):
            for number in _asking(builder, choice):
                self.ask(sealed, turn, (*taken, number))


def lower(builder: RuleBuilder, loop: s.ForEach, write: Write) -> None:
    round_ = _Round(builder, loop)
    knowers.bind(builder, loop.local, loop.source)
    sealed = round_.table(SEALED, NUMBER, sum(1 + width for width in round_.widths))
    with round_.turns() as turn:
        round_.ask(sealed, turn)

    heads: list[_Table] = []
    answers: dict[x.Local, _Table] = {}
    for choice, width in zip(round_.asked, round_.widths, strict=True):
        name = SEALED if choice.secret else "answers"
        heads.append(round_.table(name, NUMBER, 1))
        for local in _names(choice):
            item = local.type.item if isinstance(local.type, ListType) else local.type
            answers[local] = round_.table(name, item, width if choice.several else 1)
    with round_.turns() as turn:
        column = 0
        for choice, width, head in zip(round_.asked, round_.widths, heads, strict=True):
            with builder.at(choice.span, choice):
                first = builder.held(sealed.at(turn, column), "answer")
                places = Row(f.ZERO, first, first, _columns(sealed, turn, column + 1))
                head.add(builder, turn, _one(first))
                for local, row in _unseal(builder, choice, places, width).items():
                    answers[local].add(builder, turn, row)
            column += 1 + width

    after = builder.label()
    builder.exits.append(after)
    with round_.turns() as turn:
        for choice, head in zip(round_.asked, heads, strict=True):
            with builder.at(choice.span, choice), knowers.deciding(builder, choice):
                _carry_out(builder, choice, head.at(turn), answers, turn, write)
        write(builder, loop.body[len(round_.asked) :])
    builder.exits.pop()
    builder.place(after)


def _names(choice: s.Choice) -> list[x.Local]:
    if choice.several:
        return [choice.several.local]
    return [local for option in choice.options for local, _ in option.picks]


def _width(builder: RuleBuilder, choice: s.Choice) -> int:
    """The most picks that an answer has."""
    if choice.several:
        return several.room(builder, choice.several)
    return max(len(option.picks) for option in choice.options)


def _asking(builder: RuleBuilder, choice: s.Choice) -> Iterator[int]:
    """Makes a choice. What is written after each number that it gives follows that option."""
    for local in _names(choice):
        knowers.bind(builder, local, choice)
    if how := choice.several:
        taken = builder.array(how.local.name, how.local.type, _width(builder, choice))
        with builder.block():
            several.take(builder, choice, how, taken)
        yield 0
        return
    scope, after = builder.scope, builder.label()
    prompt, bodies = (
        messages.message(scope, choice.prompt),
        [builder.label() for _ in choice.options],
    )
    options: list[n.Option] = []
    for option, body in zip(choice.options, bodies, strict=True):
        picked = [builder.declare(local) for local, _ in option.picks]
        options += choices.offered(scope, choice, option, picked, body)
    seat = choices.seat(scope, choice)
    builder.add(n.Choose(builder.origin, seat, True, prompt, tuple(options)))
    for number, body in enumerate(bodies):
        builder.place(body)
        yield number
        builder.go_to(after)
    builder.place(after)


def _sealed(builder: RuleBuilder, choice: s.Choice, number: int, width: int) -> e.Collection:
    """What the sealed list holds of the answer that has just been given."""
    scope, picks = builder.scope, choice.options[number].picks
    if choice.several:
        taken, column = scope.names[choice.several.local], scope.game.fresh()
        assert isinstance(taken, Row)
        place = _place(builder, picks[0][1], taken.at(f.plus(column, 1)))
        place = f.select(f.binary("<", column, taken.size), place, f.ZERO)
        return (*_one(taken.size), e.Comprehension((e.For(column, f.ZERO, e.Const(width)),), place))
    places = [_place(builder, source, _read(scope, local)) for local, source in picks]
    return _one(e.Const(number), *places, *[f.ZERO] * (width - len(places)))


def _place(builder: RuleBuilder, source: x.Expression, item: e.Expression) -> e.Expression:
    """How many items of a list come before this one."""
    row, index = loops.snapshot(builder, "on offer", source, False), builder.game.fresh()
    differs = e.While(f.binary("!=", row.at(index), item))
    return f.fold("sum", (e.Comprehension((e.For(index, row.start, row.stop), differs), f.ONE),))


def _finder(builder: RuleBuilder, source: x.Expression) -> Callable[[e.Expression], e.Expression]:
    """What gives the item at a place of a list. A place that a bot has guessed wraps round."""
    row = loops.snapshot(builder, "on offer", source, False)

    def item(place: e.Expression) -> e.Expression:
        found = row.at(f.binary("+", row.start, f.binary("mod", place, row.size)))
        return f.select(f.present(row.size), found, f.ZERO)

    return item


def _unseal(
    builder: RuleBuilder, choice: s.Choice, places: Row, width: int
) -> dict[x.Local, e.Collection]:
    """Names and announces an answer, whose head is the size of `places`. Gives each name's row."""
    scope = builder.scope
    for local in _names(choice):
        knowers.bind(builder, local, choice)
    if how := choice.several:
        taken = builder.array(how.local.name, how.local.type, width)
        item = _finder(builder, choice.options[0].picks[0][1])
        items = lists.as_collection(scope, evolve(places, item=lambda i: item(places.at(i))))
        builder.add(n.Gather(builder.origin, taken, items, builder.next))
        scope.names[how.local] = lists.kept(taken)
        for holds, names in ((f.present, [how.local]), (f.negated, [])):
            with builder.when(holds(places.size)):
                _announce(builder, choice, None, names)
        whole = Row(f.ONE, e.Const(width + 1), e.Const(width), lists.kept(taken).item)
        return {how.local: lists.as_collection(scope, whole)}
    variables = {local: builder.declare(local) for local in _names(choice)}
    for variable in variables.values():
        builder.set(variable, f.ZERO)
    for number, option in enumerate(choice.options):
        with builder.block(), builder.when(_is_option(choice, places.size, number)):
            for column, (local, source) in enumerate(option.picks):
                builder.set(variables[local], _finder(builder, source)(places.at(e.Const(column))))
            label = messages.label(scope, choice, option)
            _announce(builder, choice, label, [local for local, _ in option.picks])
    return {local: _one(e.Load(variable)) for local, variable in variables.items()}


def _announce(
    builder: RuleBuilder, choice: s.Choice, label: n.Message | None, picks: list[x.Local]
) -> None:
    """Shows all what was picked and tells them of it, unless it was chosen `secretly`."""
    if choice.secret:
        return
    assert choice.chooser is not None
    scope, everyone = builder.scope, knowers.everyone(builder.scope)
    values = [x.LocalValue(local, local.type) for local in picks]
    for value in values:
        if scope.game.knowledge.concealment.may_hide(value.type):
            with builder.bookkeeping(), loops.each_item(builder, "shown", value, False) as thing:
                builder.add(n.Reveal(builder.origin, thing, everyone, False, builder.next))
    who, words = messages.told(scope, choice.chooser), scope.game.program.words
    if label is None and not picks:
        said = n.Message(words["sealed_pass"].text, (who,))
    else:
        lead = words["sealed_choice"].text
        label = label or n.Message(
            _slots(lead, len(picks)), tuple(messages.told(scope, value) for value in values)
        )
        said = n.Message(_joined(lead, label.text, len(label.values)), (*label.values, who))
    builder.add(n.Say(builder.origin, said, everyone, builder.next))


def _slots(model: Text, count: int) -> Text:
    """A text of so many slots with commas between, in each language that `model` has."""
    parts = [part for slot in range(count) for part in (", ", Slot(slot))]
    return Text(tuple(evolve(one, parts=tuple(parts[1:]), written="…") for one in model.versions))


def _joined(lead: Text, label: Text, slot: int) -> Text:
    """`label` after `lead`, whose one slot is given the number `slot`."""

    def version(language: str) -> Version:
        first, second = lead.best(language), label.best(language)
        parts = (evolve(p, value=slot) if isinstance(p, Slot) else p for p in first.parts)
        written = f"{first.written} {second.written}"
        return Version(language, (*parts, " ", *second.parts), written, second.span)

    languages = dict.fromkeys(one.language for one in (*label.versions, *lead.versions))
    return Text(tuple(map(version, languages)))


def _carry_out(
    builder: RuleBuilder,
    choice: s.Choice,
    head: e.Expression,
    answers: dict[x.Local, _Table],
    turn: e.Expression,
    write: Write,
) -> None:
    """Names one player's answer, and runs the body of its option."""
    head = builder.held(head, "answer") if choice.several or choice.options[1:] else head
    for local in _names(choice):
        knowers.bind(builder, local, choice)
        if choice.several:
            taken = builder.array(local.name, local.type, answers[local].width)
            row = Row(f.ZERO, head, head, _columns(answers[local], turn, 0))
            items = lists.as_collection(builder.scope, row)
            builder.add(n.Gather(builder.origin, taken, items, builder.next))
            builder.scope.names[local] = lists.kept(taken)
        else:
            builder.set(builder.declare(local), answers[local].at(turn))
    if choice.several:
        with builder.block(), builder.when(f.present(head) if choice.several.may else f.ONE):
            write(builder, choice.options[0].body)
        return
    for number, option in enumerate(choice.options):
        with builder.block(), builder.when(_is_option(choice, head, number)):
            write(builder, option.body)


def _is_option(choice: s.Choice, head: e.Expression, number: int) -> e.Expression:
    return f.binary("==", head, e.Const(number)) if choice.options[1:] else f.ONE


def _columns(
    table: _Table, turn: e.Expression, first: int
) -> Callable[[e.Expression], e.Expression]:
    return lambda column: table.at(turn, f.plus(column, first))


def _read(scope: Scope, local: x.Local) -> e.Expression:
    return scalars.value(scope, x.LocalValue(local, local.type))


def _one(*items: e.Expression) -> e.Collection:
    return tuple(e.Comprehension((), item) for item in items)
