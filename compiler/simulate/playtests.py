"""Counts the saved games of people as `simulate` counts the games of bots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rulewright.compiler.errors import RulesError, without_error
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING, WINNERS
from rulewright.compiler.play.move_names import Chosen
from rulewright.compiler.play.resume import resume
from rulewright.compiler.play.save_file import BadRecord, read_record
from rulewright.compiler.play.session import Session
from rulewright.compiler.simulate.batches import Job, readings_of
from rulewright.compiler.simulate.meters import Meters
from rulewright.compiler.simulate.observer import observed
from rulewright.compiler.simulate.results import Figures
from rulewright.compiler.simulate.statistics import figures_of
from rulewright.compiler.simulate.tallies import Tally, tally_of
from rulewright.compiler.wasm.results import Played, Status
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import evolve, frozen

PEOPLE = "people"
"""What stands for a bot's name in the figures of playtests."""
MOST_SAVES = 2_000


@frozen
class Playtests:
    """These are the `figures` of each set-up that was played, and why each file was `left_out`."""

    figures: tuple[Figures, ...] = ()
    left_out: tuple[Message, ...] = ()


def playtests(game: Compiled, folder: Path, language: str | None = None) -> Playtests:
    """Every game in the folder, or in one within it, that was played to its end."""
    played: defaultdict[Setup, list[Session]] = defaultdict(list)
    games, left_out, met = {game.program.setup: game}, list[Message](), set[object]()
    for path in _saves(folder):
        try:
            session = _ended(game, games, path)
        except WrongCall as wrong:
            left_out.append(Message("playtests.left-out", path=path, reason=wrong.problem))
            continue
        setup = evolve(session.graph.program.setup, players=session.graph.seats)
        if (key := (setup, session.seed, *session.moves)) in met:
            reason = Message("playtests.counted-already")
            left_out.append(Message("playtests.left-out", path=path, reason=reason))
        else:
            met.add(key)
            played[setup].append(session)
    figures = (_figures(game, sessions, language) for sessions in played.values())
    return Playtests(tuple(sorted(figures, key=lambda one: one.label)), tuple(left_out))


def _saves(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise WrongCall(Message("playtests.no-folder", path=folder))
    found = []
    for path in folder.rglob("*.[jJ][sS][oO][nN]"):
        found += [] if path.name.startswith(".") else [path]
        if len(found) > MOST_SAVES:
            raise WrongCall(Message("playtests.too-many", path=folder, most=MOST_SAVES))
    if not found:
        raise WrongCall(Message("playtests.none", path=folder))
    return sorted(found)


def _ended(game: Compiled, games: dict[Setup, Compiled], path: Path) -> Session:
    try:
        record = read_record(path)
    except BadRecord as bad:
        raise (bad.__cause__ if isinstance(bad.__cause__, BadRecord) else bad) from None
    if record.setup not in games:
        try:
            games[record.setup] = without_error(game.again(record.setup))
        except RulesError:
            raise WrongCall(Message("playtests.broken-setup")) from None
    resumed = resume(games[record.setup], record)
    if resumed.warning and not resumed.whole:
        raise WrongCall(resumed.warning)
    if resumed.session.status != "ended":
        raise WrongCall(Message("playtests.not-ended"))
    return resumed.session


def _figures(game: Compiled, sessions: Sequence[Session], language: str | None) -> Figures:
    graph = sessions[0].graph
    tally = sum(_tallies(graph, sessions), Tally())
    names, localizer = [PEOPLE] * (graph.seats + 1), Localizer(graph.program, language)
    found = figures_of(_label(game, graph), Job(graph, (), 0, 0), names, tally, localizer)
    return evolve(found, people=True)


def _tallies(graph: Graph, sessions: Sequence[Session]) -> Iterator[Tally]:
    meters, (readings, gauges) = Meters(graph), readings_of(graph)
    for number, saved in enumerate(sessions):
        again = Session(meters.graph, saved.seed, saved.moves)
        state, none = again.state, np.zeros((1, 1), np.int64)
        decisions = sum(isinstance(move, Chosen) for move in saved.record().moves)
        row = (
            Status.ENDED,
            state[ENDING],
            state[WINNERS],
            0,
            state[AT],
            len(again.moves),
            decisions,
        )
        status, ending, winners, fault, at, moves, lengths = np.array(row, np.int32)[:, None]
        played = Played(
            *(status, ending, winners, fault, at, moves, lengths),
            dice=np.zeros(1, np.uint64),
            readings=np.array([[again.machine.read(one, state) for one in readings]], np.int32),
            hits=np.empty((1, 0), np.int32),
            states=None,
            nodes=none[0],
            things=none,
        )
        seen = observed(meters, np.array([state], np.int32), [number], played.decisions)
        yield evolve(tally_of(played, number, gauges), observations=seen)


def _label(game: Compiled, graph: Graph) -> str:
    """How its set-up differs from the one that the bots played."""
    asked, played = game.program, graph.program
    words = [f"players={graph.seats}"] if graph.seats != len(asked.players) else []
    active = [[v.name for v in one.variants if v.active] for one in (asked, played)]
    words += ["+".join(active[1]) or "-"] if active[0] != active[1] else []
    values = {setting.name: setting.value for setting in asked.settings}
    changed = (one.name for one in played.settings if one.value != values.get(one.name))
    typed = dict(played.setup.settings)
    return ", ".join([*words, *(f"{name}={typed[name]}" for name in changed if name in typed)])
