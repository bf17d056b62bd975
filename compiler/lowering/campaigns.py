"""Lowering a campaign: asking for what an episode receives, and noting what it hands on."""

from collections.abc import Iterator
from functools import partial, reduce

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.lowering import knowers, scalars
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.campaigns import Campaign, values_of
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import TEXT, YES_NO, ListType, NumberType


def questions(program: Program) -> Iterator[s.Step]:
    """The steps with which play begins: for each value that the set-up does not give, a choice
    by the group, whose option has that value's name."""
    campaign, known = program.campaign, dict[Field, x.Expression]()
    for track, title in campaign.asked.items():
        local = x.Local(track.name, track.type, track.span)
        answer, listed = x.LocalValue(local, local.type), ListType(track.type)
        values = tuple(x.Literal(value, track.type) for value in values_of(track.type))
        source: x.Expression = x.Listed(values, listed)
        if isinstance(track.type, NumberType):
            source = x.Counting(values[0], values[-1], listed)
        agrees, known[track] = _agreeing(campaign, known | {track: answer}), _read(track)
        noted = s.Assign(track.span, _read(track), "=", answer)
        option = s.Option(track.span, track.name, ((local, source),), agrees, None, (noted,))
        prompt = x.Wording(program.words["campaign_question"].text, (x.Literal(title, TEXT),))
        yield s.Choice(track.span, None, False, prompt, (option,))


def _read(track: Field) -> x.FieldValue:
    return x.FieldValue(track, None, None, track.type)


def _agreeing(campaign: Campaign, answers: dict[Field, x.Expression]) -> x.Expression | None:
    """The condition that the answers so far are those of one of the campaign's `legacies`."""
    given = {track.name: answer for track, answer in answers.items()}
    begun = dict.fromkeys(tuple(p for p in legacy if p[0] in given) for legacy in campaign.legacies)
    ways: list[x.Expression] = []
    for legacy in begun:
        tests: list[x.Expression] = [x.Literal(1, YES_NO)]
        tests += (x.Compare("==", given[k], x.Literal(v, given[k].type)) for k, v in legacy)
        ways.append(reduce(partial(x.Logic, "and"), tests))
    return _any(ways) if ways else None


def _any(ways: list[x.Expression]) -> x.Expression:
    """As a balanced tree, since there may be many."""
    half = len(ways) // 2
    return x.Logic("or", _any(ways[:half]), _any(ways[half:])) if half else ways[0]


def hand_on(builder: RuleBuilder, ending: e.Expression, winners: e.Expression) -> None:
    """Stands just before the game ends so. It keeps each value in its record, and tells it."""
    program, store, scope = builder.game.program, builder.store, builder.scope
    if not program.campaign.handed:
        return
    lost = store.read(program.standard_field("ending", "defeat"), ending)
    with builder.when(f.ONE if program.campaign.after_defeat else f.negated(lost)):
        # A value may ask what the ending is, and who has won.
        with builder.bookkeeping():
            builder.set(store.winners, winners)
            builder.set(store.ending, ending)
        for line in program.campaign.handed:
            value, record = scalars.value(scope, line.value), store.fields[line.record]
            if isinstance(line.type, NumberType):
                value = f.binary("max", value, e.Const(line.type.low))
                value = f.binary("min", value, e.Const(line.type.high))
            builder.set(record, value)
            title = n.MessageArgument(e.Const(line.title), TEXT)
            told = (title, n.MessageArgument(e.Load(record), line.type))
            said = n.Message(program.words["handed_on"].text, told)
            builder.add(n.Say(builder.origin, said, knowers.everyone(scope), builder.next))
