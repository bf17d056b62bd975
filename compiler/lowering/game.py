"""Lowering a whole game."""

from collections.abc import Iterable, Mapping, Sequence

from rulewright.compiler.dataflow.call_graph import build_call_graph
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Asked, Graph
from rulewright.compiler.graph.layout import Table
from rulewright.compiler.graph.nodes import MessageArgument, RuleId
from rulewright.compiler.lowering import circles, lists, messages, routines, scalars, sums
from rulewright.compiler.lowering.builder import GraphBuilder
from rulewright.compiler.lowering.demand import Demands, every_item, needed_by
from rulewright.compiler.lowering.limits import too_large
from rulewright.compiler.lowering.piles import OrderPlan
from rulewright.compiler.lowering.scope import Context, Scope
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.claims import Claim, Question, Run
from rulewright.dsl.program.game import Program
from rulewright.dsl.recursion_limit import deep_recursion
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Lowered:
    """A graph that has a rule for each of some `lines`, and can be asked more.

    `looks` has, by the `id` of an expression that reads the order of a shuffled pile, the rule to
    run before it is read.
    """

    graph: Graph
    lines: tuple[RuleId, ...]
    looks: Mapping[int, RuleId]
    _scope: Scope

    def told(self, expression: x.Expression, names: Mapping[x.Local, int]) -> MessageArgument:
        """Any expression of the program, given the value of each local that it reads."""
        inside = self._scope.only((local, e.Const(value)) for local, value in names.items())
        return messages.told(inside, expression)


def lower(
    program: Program,
    *,
    questions: bool = False,
    last_of_ties: frozenset[Span] = frozenset(),
    reordered: frozenset[Span] = frozenset(),
    spread: frozenset[int] = frozenset(),
) -> Graph:
    """The rules graph of a program. It raises `CompileError` for a game past one of the `limits`.

    A `with the lowest` or `highest` whose span is in `last_of_ties` takes the last of tied items.
    Those of a graph's `unordered_reads` that are in `reordered` find their zones in another order.
    A shuffle lays out whole the zones `in order` whose ids are in `spread`.
    """
    asked = program.questions if questions else ()
    return lower_with(program, (), asked, last_of_ties, reordered, spread=spread).graph


def with_remarks(graph: Graph) -> Graph:
    """The same game, with the remarks by which play explains itself. Its moves are the same.

    A game that would be too large with them, or would have to look into a pile, goes without.
    """

    def pauses(of: Graph) -> list[tuple[Span, int]]:
        waiting = (node for node in of.nodes if isinstance(node, n.Choose | n.Chance))
        return [(node.origin.span, len(n.successors(node))) for node in waiting]

    try:
        explained = lower_with(graph.program, (), explained=True).graph
    except CompileError:
        return graph
    return evolve(explained, plain=graph) if pauses(explained) == pauses(graph) else graph


@deep_recursion()
def lower_with(
    program: Program,
    lines: Sequence[Run],
    questions: Sequence[Question] = (),
    last_of_ties: frozenset[Span] = frozenset(),
    reordered: frozenset[Span] = frozenset(),
    read: Sequence[x.Expression] = (),
    explained: bool = False,
    spread: frozenset[int] = frozenset(),
    in_force: Table | None = None,
) -> Lowered:
    """As `lower`, with a rule of its own for each of these lines of examples and questions.

    With `in_force`, the reactions and modifiers of a thing apply only if that table has 1 for it.
    """
    game = None
    try:
        found = build_call_graph(
            program, [*(q.body for q in questions), *(line.body for line in lines)]
        )
        found.assigned.update(subject for question in questions for subject in question.subjects)
        plan = OrderPlan(reordered=reordered, spread=spread)
        while True:
            game = Context(program, found, last_of_ties, plan)
            game.in_force = in_force
            if explained:
                game.explain(sums.shown_values(program))
            lowered = _lower(game, lines, questions, read)
            if plan == (plan := game.order.next_plan()):
                return lowered
    except RecursionError:
        span, advice = (game or program.root).span, Message("lowering.nest-less")
        raise too_large(Message("lowering.nested-too-deeply"), span, advice) from None


def _lower(
    game: Context, lines: Sequence[Run], questions: Sequence[Question], read: Sequence[x.Expression]
) -> Lowered:
    program, store, scope = game.program, game.store, Scope(game, {})
    graph_builder = GraphBuilder(game, Demands(game), top=len(store.initial))
    if store.depth:
        claims, reached = _claims(scope), _reached(scope).values()
        graph_builder.read_at_choices = [
            *(v for c, v in claims.items() if c.role != "challenge"),
            *reached,
        ]
        graph_builder.read_at_the_end = [*claims.values(), *reached, *_measures(scope, questions)]
    circles.write_routines(graph_builder)
    play = (
        graph_builder.callees[program.play].id
        if program.play
        else routines.write_no_play(graph_builder)
    )
    entries = tuple(
        routines.write_entry(graph_builder, line.word, line.span, line.body) for line in lines
    )
    asked = tuple(
        Asked(
            question,
            tuple(store.fields[subject] for subject in question.subjects),
            routines.write_entry(
                graph_builder,
                question.name,
                question.span,
                question.body,
                _measures(scope, [question]) if store.depth else (),
            ),
            tuple(scalars.value(scope, measure.value) for measure in question.measures),
            tuple(messages.message(scope, measure.label) for measure in question.measures),
        )
        for question in questions
    )
    looks = {}
    for written in read if any(zone.shuffled for zone in store.zones.values()) else ():
        value = every_item(lists.collection(scope, written))
        if piles := graph_builder.demands.piles(value):
            game.order.tracked |= piles
            looks[id(written)] = routines.write_entry(
                graph_builder, "look", program.root.span, (), [value]
            )
    frames = graph_builder.top - len(store.initial)
    graph = Graph(
        program,
        store.layout(frames, (local for rule in graph_builder.rules for local in rule.locals)),
        (*store.initial, *[0] * frames),
        tuple(graph_builder.nodes),
        tuple(graph_builder.rules),
        play,
        _claims(scope),
        _reached(scope),
        asked,
        tuple(game.order.unordered_reads),
    )
    if game.order.readers:
        values = [value for node in graph.nodes for value in needed_by(node)]
        values += (*graph.claims.values(), *graph.reached.values())
        values += (measure for one in asked for measure in one.measures)
        game.order.tracked.update(*map(graph_builder.demands.piles, values))
    return Lowered(graph, entries, looks, scope)


def _measures(scope: Scope, questions: Iterable[Question]) -> list[e.Expression]:
    return [scalars.value(scope, one.value) for question in questions for one in question.measures]


def _claims(scope: Scope) -> dict[Claim, e.Expression]:
    found = {}
    for claim in scope.game.program.claims:
        if claim.condition is not None:
            scope.game.span = claim.span
            found[claim] = scalars.value(scope, claim.condition)
    return found


def _reached(scope: Scope) -> dict[int, e.Expression]:
    found = {}
    for thing in scope.game.store.things:
        if (reached := thing.kind.reached) is not None:
            scope.game.span = thing.span
            inside = scope.only([(reached.this, e.Const(thing.id))])
            found[thing.id] = scalars.value(inside, reached.condition)
    return found
