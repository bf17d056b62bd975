"""Works out the chances of a game under uniformly random choices, and answers its questions."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from rulewright.compiler.dataflow.interchangeable import interchangeable
from rulewright.compiler.errors import RulesError
from rulewright.compiler.graph.graph import Asked, Graph
from rulewright.compiler.graph.layout import ENDING, WINNERS, State
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.faults import NotAlone, fault_diagnostic
from rulewright.compiler.solve.estimate import Figure, Method, StopDistribution
from rulewright.compiler.solve.lumping import LumpingEngine
from rulewright.compiler.solve.orders import order_warnings
from rulewright.compiler.solve.outcomes import Budget, stop_distributions
from rulewright.compiler.solve.state_graph import Faulted, check_budget
from rulewright.compiler.solve.terminal_states import faults_reported, header
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Case
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.steps import Do
from rulewright.dsl.value_classes import evolve, frozen

STATES = 300_000
GAMES = 100_000


@frozen
class GameOdds:
    """These are the odds of a whole game. `wins` is by seat, and `endings` by name. `reason` says
    why `method` is not `exact`.

    `moves` and `decisions` are averages. They are none if some games are `unfinished`.
    """

    method: Method
    reason: Message | None
    wins: tuple[Figure, ...]
    endings: dict[str, Figure]
    unfinished: Figure
    moves: Figure | None
    decisions: Figure | None


@frozen
class Measured:
    """This is one measure of a question. An average is of the times that the question's steps
    finish, and is none if they never do."""

    name: str
    role: Literal["chance", "average"]
    label: str
    figure: Figure | None


@frozen
class Answer:
    """This answers one case of a question. `subjects` has each name or number asked about."""

    name: str
    title: str
    subjects: dict[str, str | int]
    method: Method
    reason: Message | None
    measures: tuple[Measured, ...]
    unfinished: Figure


@frozen
class Odds:
    """These are all the odds. `game` is none if nothing is played, or only questions were asked.

    `warnings` has each rule that makes them hang on the order of a zone that has none.
    """

    game: GameOdds | None
    questions: tuple[Answer, ...]
    warnings: tuple[Diagnostic, ...] = ()


def odds(
    game: Compiled,
    *,
    only: str | None = None,
    states: int = STATES,
    games: int = GAMES,
    seed: int = 0,
    language: str | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> Odds:
    """Whatever has more than so many `states` is sampled, by playing so many `games`.

    With `only`, it answers just the questions that have those words in their name or title.
    `progress` is told of each answer. Raises `RulesError` on meeting a rule fault.
    """
    program, budget = game.program, Budget(states, games, seed)
    check_budget(states)
    if games < 1:
        raise WrongCall(Message("solve.empty-sample"))
    if program.play is None and not program.questions:
        raise WrongCall(Message("solve.no-odds", name=program.root.name))
    localizer, graph = Localizer(program, language), lower(program, questions=True)
    found = _odds(game, graph, only, budget, localizer, progress)

    def differ(other: Graph) -> bool:
        return _odds(game, other, only, budget, localizer, lambda done: None) != found

    return evolve(found, warnings=order_warnings(game, graph, differ))


def _odds(
    game: Compiled,
    graph: Graph,
    only: str | None,
    budget: Budget,
    localizer: Localizer,
    progress: Callable[[int], None],
) -> Odds:
    program, answers = game.program, []
    for asked in graph.questions:
        cases = [
            case
            for case in asked.question.cases
            if (only or "").casefold()
            in f"{asked.question.name} {localizer.text(case.title)}".casefold()
        ]
        for answer in _answers(game, graph, asked, cases, budget, localizer) if cases else ():
            answers.append(answer)
            progress(1)
    if only is not None and not answers:
        raise WrongCall(Message("solve.no-question", typed=only))
    try:
        whole = _whole(game, graph, budget) if program.play and only is None else None
    except NotAlone:
        if not answers:
            raise
        whole = None
    return Odds(whole, tuple(answers))


def _whole(game: Compiled, graph: Graph, budget: Budget) -> GameOdds:
    assert graph.program.play
    alike = interchangeable(graph, (Do(graph.program.play.span, graph.program.play, ()),))
    engine = LumpingEngine(graph, Features(readings=(header(WINNERS), header(ENDING))), alike)
    with faults_reported(game, graph):
        (outcomes,) = stop_distributions(engine, engine.start(), budget)
    met = {ending for _, ending in outcomes.stops}
    return GameOdds(
        outcomes.method,
        outcomes.reason,
        tuple(outcomes.chance(0, (1 << seat).__and__) for seat in range(graph.seats)),
        {
            ending.name: outcomes.chance(1, ending.id.__eq__)
            for ending in graph.program.standard["ending"].things
            if ending.id in met or ending.home.module != STANDARD
        },
        outcomes.share(outcomes.unfinished),
        outcomes.moves,
        outcomes.decisions,
    )


def _answers(
    game: Compiled,
    graph: Graph,
    asked: Asked,
    cases: list[Case],
    budget: Budget,
    localizer: Localizer,
) -> Iterator[Answer]:
    alike = interchangeable(graph, asked.question.body, (m.value for m in asked.question.measures))
    engine, machine = LumpingEngine(graph, Features(readings=asked.measures), alike), Machine(graph)
    given = [_given(graph, asked, case) for case in cases]
    found = stop_distributions(engine, engine.enter(np.array(given, np.int32), asked.rule), budget)
    try:
        for case, state, outcomes in zip(cases, given, found, strict=True):
            labels = [
                localizer.text(machine.values.sentence(label, state)) if label else None
                for label in asked.labels
            ]
            yield _answer(graph, asked, case, localizer.text(case.title), labels, outcomes)
    except Faulted as fault:
        note = Message(
            "solve.in-question",
            name=asked.question.name,
            case=localizer.text(cases[fault.start].title),
        )
        diagnostic = evolve(fault_diagnostic(graph, fault.state), notes=(note,))
        raise RulesError([diagnostic], game.sources) from None


def _given(graph: Graph, asked: Asked, case: Case) -> State:
    state = list(graph.initial)
    for subject, value in zip(asked.subjects, case.values, strict=True):
        state[subject.offset] = value
    return state


def _answer(
    graph: Graph,
    asked: Asked,
    case: Case,
    title: str,
    labels: list[str | None],
    outcomes: StopDistribution,
) -> Answer:
    question, subjects = asked.question, {}
    for subject, value in zip(question.subjects, case.values, strict=True):
        meant = spoken(graph.program, value, subject.type)
        subjects[subject.name] = meant.name if isinstance(meant, Thing) else value
    measures = tuple(
        Measured(
            measure.name,
            measure.role,
            labels[column] or measure.name,
            outcomes.chance(column) if measure.role == "chance" else outcomes.average(column),
        )
        for column, measure in enumerate(question.measures)
    )
    unfinished = outcomes.share(outcomes.unfinished)
    return Answer(
        question.name, title, subjects, outcomes.method, outcomes.reason, measures, unfinished
    )
