"""Looks for a game in which a player is shown a secret that no rule has revealed."""

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.played.fuzz import sample_states
from rulewright.compiler.checks.played.noninterference import ChoiceProbe
from rulewright.compiler.checks.played.twin_games import Difference, TwinGames
from rulewright.compiler.dataflow.knowledge import Knowledge, knowledge_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.play.visibility import back_of
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import steps as s
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

GAMES_TO_PROBE = 12


@frozen
class Leak:
    """A leak is a finding, with the moves of a game that shows it."""

    diagnostic: Diagnostic
    moves: Moves
    in_a_choice: bool


@frozen
class Leaks:
    """These are the leaks found. `proof` says why there can be none, if that is certain."""

    found: tuple[Leak, ...]
    proof: Message | None


def find_leaks(harness: Harness, seed: int, effort: int) -> Leaks:
    graph, machine = harness.graph, harness.machine
    knowledge = knowledge_of(graph.program)
    if not knowledge.has_secrets:
        return Leaks((), Message("claims.no-secrets"))
    # What a hidden card decides is followed well enough to hide it, but not to prove anything.
    if not (knowledge.exposures or knowledge.concealment.hideable):
        return Leaks((), Message("secrets.none-reaches"))
    if _has_one_past(graph, knowledge):
        return Leaks((), Message("claims.nothing-secret"))
    probe = ChoiceProbe(machine, knowledge)
    if machine.status(start := machine.start()) == "choice":
        probe.probe(start, Moves)
    for state, moves in sample_states(harness, seed, GAMES_TO_PROBE * effort):
        probe.probe(state, moves)
    found: dict[Span, Leak] = {}
    for at, shown in probe.shown.items():
        span = graph.nodes[at].origin.span
        found[span] = Leak(_in_a_choice(span, shown.secret, shown.label), shown.moves, True)
    differences = TwinGames(machine, knowledge.concealment, seed, effort).differences()
    for difference in sorted(differences, key=lambda one: len(one.moves)):
        leak = _of_difference(graph, difference)
        found.setdefault(leak.diagnostic.span, leak)
    return Leaks(tuple(found.values()), None)


def _has_one_past(graph: Graph, knowledge: Knowledge) -> bool:
    """Whether the moves that everybody sees settle the whole position.

    They do if no move is secret, no field is, and each thing that may lie unseen in a zone can be
    told from all the others by its back. No two positions can then be confused.
    """
    concealment, program = knowledge.concealment, graph.program
    if concealment.secret_fields or any(
        isinstance(x, n.Choose | n.Chance) and x.secret for x in graph.nodes
    ):
        return False
    localizer = Localizer(program)
    backs = {localizer.text(back_of(localizer, program.thing(id))) for id in concealment.loose}
    return len(backs) == len(concealment.loose)


def _in_a_choice(span: Span, secret: Message, label: str, *related: Related) -> Diagnostic:
    problem = Message("played.secret-shown", secret=secret)
    hint = Message("played.label-depends", label=label)
    return Diagnostic("secret-shown", problem, span, "warning", hint, related=related)


def _of_difference(graph: Graph, difference: Difference) -> Leak:
    at, fork = graph.nodes[difference.at], graph.nodes[difference.fork]
    span, secret = at.origin.span, _secret(fork, difference)
    made = Related(fork.origin.span, Message("secrets.made-here"))
    if difference.channel == "offered":
        return Leak(_in_a_choice(span, secret, difference.shown, made), difference.moves, True)
    if is_asked := isinstance(at, n.Choose):
        problem, hint = Message("secrets.who-is-asked", secret=secret), None
        advice = Message("secrets.reveal-first")
    else:
        problem = Message("secrets.in-the-log", secret=secret)
        hint = Message("secrets.line-depends", line=difference.shown)
        advice = Message("secrets.say-if-meant")
    found = Diagnostic("secret-shown", problem, span, "warning", hint, (advice,), (made,))
    return Leak(found, difference.moves, is_asked)


def _secret(fork: n.Node, difference: Difference) -> Message:
    """What the twin games differ in: a secret field that keeps it, or else the move itself."""
    if difference.field:
        return Message("played.secret-field", name=named(difference.field))
    match fork.origin.step:
        case s.PickAtRandom(local=local) | s.Choice(options=[s.Option(picks=[(local, _)])]):
            return Message("secrets.secret-name", name=local.name)
        case s.Choice():
            return Message("secrets.secret-option")
        case _:
            return Message("secrets.secret-draw")
