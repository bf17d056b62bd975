"""Lowering a whole rule: a phrase with its reactions and answers, one of those, or an entry."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from rulewright.compiler.dataflow.call_graph import Routine, called_in, parameters_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.compiler.lowering import (
    calls,
    campaigns,
    interventions,
    knowers,
    lists,
    looks,
    messages,
    moves,
    remarks,
    scalars,
    statements,
)
from rulewright.compiler.lowering.builder import Callee, GraphBuilder, RuleBuilder
from rulewright.compiler.lowering.finalize import finish
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.source.spans import Span


def write_routine(graph_builder: GraphBuilder, routine: Routine, depth: int = 1) -> Callee:
    """A rule in a circle is written once for each `depth` at which it can run."""
    graph_builder.game.span = routine.span
    phase = routine if isinstance(routine, Phrase) else None
    builder = RuleBuilder(
        graph_builder, routine.span, graph_builder.game.call_graph.routines[routine], phase
    )
    holes = [_hole(builder, local) for local in parameters_of(routine)]
    holes += knowers.holes(builder, routine)
    if routine is graph_builder.game.program.play:
        statements.write(builder, tuple(campaigns.questions(graph_builder.game.program)))
    if phase is None:
        statements.write(builder, routine.body)
        builder.place(builder.leave)
    else:
        _expire(builder, "begins")
        _phrase(builder, phase)
    if routine is graph_builder.game.program.play:
        builder.add(n.Fault(builder.origin, FaultKind.NO_ENDING, f.ZERO))
        calls.refuse_stops(builder)
    else:
        builder.place(builder.abandon)
        if isinstance(routine, Reaction):
            interventions.hand_back_holes(builder, routine)
        _expire(builder, "ends")
        builder.add(n.Return(builder.origin))
    name = name_of(routine) if depth == 1 else f"{name_of(routine)} ({depth} deep)"
    return finish(builder, name, routine, holes)


def write_entry(
    graph_builder: GraphBuilder,
    name: str,
    span: Span,
    body: s.Block,
    read_after: Sequence[e.Expression] = (),
) -> n.RuleId:
    """A rule that nothing calls: a question, or a line of an example."""
    builder = RuleBuilder(graph_builder, span, called_in(body), None)
    statements.write(builder, body)
    builder.place(builder.leave)
    looks.settle(builder, read_after)
    builder.add(n.Return(builder.origin))
    calls.refuse_stops(builder)
    return finish(builder, name, None, []).id


def write_no_play(graph_builder: GraphBuilder) -> n.RuleId:
    """Adds the rule that stands for `play` in a ruleset that has none."""
    builder = RuleBuilder(graph_builder, graph_builder.game.program.root.span, [], None)
    builder.add(n.Fault(builder.origin, FaultKind.NO_ENDING, f.ZERO))
    return finish(builder, "play", None, []).id


def _hole(builder: RuleBuilder, local: x.Local) -> Variable:
    if not isinstance(local.type, ListType):
        return builder.declare(local)
    room = builder.game.bounds.room(x.LocalValue(local, local.type))
    array = builder.array(local.name, local.type, room)
    builder.scope.names[local] = lists.kept(array)
    return array


def _expire(builder: RuleBuilder, moment: Literal["begins", "ends"]) -> None:
    """Ends the modifiers that last until this phase begins, or ends."""
    for expiry in builder.phase.expiring if builder.phase else ():
        if expiry.moment == moment and expiry.hole is None:
            moves.reset_field(builder, expiry.field)
        elif expiry.moment == moment and expiry.hole:
            player = scalars.value(builder.scope, x.LocalValue(expiry.hole, expiry.hole.type))
            with builder.when(f.present(player)):
                moves.reset_field(builder, expiry.field, player)


def _log(builder: RuleBuilder, phrase: Phrase, own: list[x.LocalValue]) -> x.Wording | None:
    """A phase that goes by a bare title also hands the log the player whose phase it is."""
    log, player = phrase.log, builder.game.program.standard["player"]
    who = [v for v in own if isinstance(v.type, ThingType) and v.type.kind.is_a(player)]
    is_bare = phrase.role == "phase" and log and log is phrase.wording and not log.values
    return x.Wording(log.text, (who[0],)) if log and is_bare and len(who) == 1 else log


def _phrase(builder: RuleBuilder, phrase: Phrase) -> None:
    """A `stop` goes to the `after` reactions or, once it is too late for them, to the end."""
    own = [x.LocalValue(local, local.type) for local in phrase.parameters]
    afterwards, done = builder.leave, builder.label()
    with interventions.waiting(builder, phrase, done) as leave_if_cancelled:
        for reaction in phrase.reactions:
            if reaction.timing == "before":
                with _applying(builder, reaction):
                    interventions.announce(builder, phrase, reaction)
                    calls.call(builder, reaction, own)
                    leave_if_cancelled(reaction)
    builder.leave = done
    for reaction in phrase.reactions:
        if reaction.timing == "instead":
            with _applying(builder, reaction):
                interventions.announce(builder, phrase, reaction)
                calls.call(builder, reaction, own)
                interventions.replace_unless_given_way(builder, reaction, done)

    builder.leave = afterwards
    told_in = knowers.for_the_log(builder.scope, phrase)
    if (log := messages.message(told_in, _log(builder, phrase, own))) is not None:
        remarks.before_saying(builder, phrase.log)
        builder.add(n.Say(builder.origin, log, knowers.witnesses(builder.scope), builder.next))
    with builder.block():
        statements.write(builder, phrase.body)
    _answers(builder, phrase, own)

    builder.place(afterwards)
    builder.leave = done
    for reaction in phrase.reactions:
        if reaction.timing == "after":
            with _applying(builder, reaction):
                calls.call(builder, reaction, own)
    builder.place(done)


@contextmanager
def _applying(builder: RuleBuilder, reaction: Reaction) -> Iterator[None]:
    assert builder.phase is not None
    given = (builder.scope.names[local] for local in builder.phase.parameters)
    inside = builder.scope.only(zip(reaction.parameters, given, strict=True))
    with builder.at(reaction.span), builder.block():
        applies = scalars.value(inside, reaction.condition) if reaction.condition else f.ONE
        applies = builder.game.if_in_force(reaction.owner, applies)
        remarks.before_reaction(builder, reaction, inside)
        knowers.steer_holes(builder, reaction, inside)
        with builder.when(applies), knowers.reacting(builder, reaction, inside):
            yield


def _answers(builder: RuleBuilder, event: Phrase, own: list[x.LocalValue]) -> None:
    groups = builder.game.call_graph.answering.get(event)
    if not groups or event.subject is None:
        return
    labels, after = {answers: builder.label() for answers in groups}, builder.label()
    cases = sorted((thing, labels[answers]) for answers, ids in groups.items() for thing in ids)
    subject = scalars.value(builder.scope, x.LocalValue(event.subject, event.subject.type))
    remarks.before_answers(builder, event, x.LocalValue(event.subject, event.subject.type))
    builder.add(n.Switch(builder.origin, subject, tuple(cases), after))
    for answers, label in labels.items():
        builder.place(label)
        for answer in answers:
            with (
                builder.at(answer.span),
                builder.block(),
                knowers.reacting(builder, answer, builder.scope),
            ):
                calls.call(builder, answer, own)
        builder.go_to(after)
    builder.place(after)


def name_of(routine: Routine) -> str:
    if isinstance(routine, Answer):
        words = routine.event.heading.words if routine.event.heading else ()
        return " ".join(words) or f"answer to {routine.event.name}"
    if isinstance(routine, Reaction):
        timing = "instead of" if routine.timing == "instead" else routine.timing
        return f"{timing} {routine.phrase.name}"
    return routine.name
