"""Exports a simulation's figures for other programs, as JSON and as CSV."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from attrs import asdict

from rulewright.compiler.simulate.headlines import headlines
from rulewright.compiler.simulate.results import Figures, Insights, Outcome, Rate, Simulation
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes

CSV_FORMAT = 1
COLUMNS = (
    *("format", "setup", "players", "figure", "name", "title"),
    *("count", "games", "value", "low", "high"),
)
WAYS = ("mattered", "chosen", "moved", "shown", "changed", "used")


def as_data(simulation: Simulation) -> dict[str, object]:
    """One set-up's figures stand at the top. Several stand in `runs`, under their totals."""
    runs = simulation.runs
    head: dict[str, object] = {
        "seed": simulation.seed,
        "stopped": simulation.stopped and str(simulation.stopped),
    }
    head["playtests"] = [{"setup": run.label, **_run(run)} for run in simulation.playtests]
    if not runs[0].label:
        return {**_run(runs[0]), **head}
    endings = Counter[str]()
    for run in runs:
        endings.update({ending.name: ending.rate.count for ending in run.endings})
    wins = zip_longest(*([rate.count for rate in run.wins] for run in runs), fillvalue=0)
    return {
        "games": sum(run.games for run in runs),
        "seconds": sum(run.seconds for run in runs),
        "moves": sum(run.moves for run in runs),
        "wins": [sum(seat) for seat in wins],
        "endings": dict(endings),
        **head,
        "runs": [{"setup": run.label, **_run(run)} for run in runs],
    }


def _run(run: Figures) -> dict[str, object]:
    return {
        "games": run.games,
        "seconds": run.seconds,
        "moves": run.moves,
        "wins": [rate.count for rate in run.wins],
        "endings": {ending.name: ending.rate.count for ending in run.endings},
        "no_winner": run.no_winner.count,
        "tied": run.tied.count,
        "unfinished": run.unfinished.count,
        "faults": [
            {
                "message": fault.finding.message,
                "file": fault.finding.span.file,
                "line": fault.finding.span.line,
                "count": fault.rate.count,
            }
            for fault in run.faults
        ],
        "win_rates": [rate_as_data(rate) for rate in run.wins],
        "ending_rates": _outcomes(run.endings),
        "challenges": _outcomes(run.challenges),
        "length": run.length and asdict(run.length),
        "cards": {
            card.name: {"title": card.title, **{way: getattr(card, way).rate for way in WAYS}}
            for card in run.cards
        },
        "rules": [{**asdict(rule), "ran": rule.ran.rate} for rule in run.rules],
        "players": run.players,
        "variants": run.variants,
        "settings": run.settings,
        "bots": run.bots,
        "summary": [str(sentence) for sentence in headlines(run)],
        "tracks": _spreads(run, scores=False),
        "scores": _spreads(run, scores=True),
        "edge": run.edge and asdict(run.edge),
        **_insights(run.insights),
    }


def _spreads(run: Figures, scores: bool) -> dict[str, object]:
    chosen = (one for one in run.tracks if one.score == scores)
    return {one.name: {"title": one.title, **asdict(one.values)} for one in chosen}


def _insights(found: Insights) -> dict[str, object]:
    return {
        "observed": found.games,
        "won_in": {one.name: one.counts for one in found.won_in},
        "losses": {d.name: {loss.name: loss.mean for loss in d.losses} for d in found.drains},
        "obstacles": {
            one.name: {
                "title": one.title,
                "tried": rate_as_data(one.tried),
                "stopped": rate_as_data(one.stopped),
                "attempts": one.attempts,
            }
            for one in found.obstacles
        },
        "visited": _outcomes(found.visited),
        "read": _outcomes(found.read),
        "holders": {
            one.name: {
                "title": one.title,
                "held": rate_as_data(one.held),
                "without": rate_as_data(one.without),
                "change": one.change,
                "low": one.low,
                "high": one.high,
            }
            for one in found.influences
        },
    }


def rate_as_data(rate: Rate) -> dict[str, float]:
    return {"count": rate.count, "rate": rate.rate, "low": rate.low, "high": rate.high}


def _outcomes(outcomes: tuple[Outcome, ...]) -> dict[str, object]:
    return {one.name: {"title": one.title, **rate_as_data(one.rate)} for one in outcomes}


def as_csv(simulation: Simulation) -> str:
    """One figure a row."""
    labelled = [(run.label, run) for run in simulation.runs]
    labelled += [(f"playtests, {run.label}".rstrip(", "), run) for run in simulation.playtests]
    rows = ((CSV_FORMAT, label, run.players, *row) for label, run in labelled for row in _rows(run))
    return csv_bytes([COLUMNS, *(map(_on_one_line, row) for row in rows)]).decode()


def _rows(run: Figures) -> Iterator[tuple[object, ...]]:
    def row(figure: str, name: object, title: str, rate: Rate) -> tuple[object, ...]:
        return (figure, name, title, rate.count, rate.games, rate.rate, rate.low, rate.high)

    for seat, (bot, rate) in enumerate(zip(run.bots, run.wins, strict=True), 1):
        yield row("wins", seat, bot, rate)
    yield row("no_winner", "", "", run.no_winner)
    yield from [row("tied", "", "", run.tied)] if run.tied.count else ()
    yield from (row("ending", one.name, one.title, one.rate) for one in run.endings)
    yield row("unfinished", "", "", run.unfinished)
    for fault in run.faults:
        span = fault.finding.span
        yield row("fault", f"{span.file}:{span.line}", fault.finding.message, fault.rate)
    yield from (row("challenge", one.name, one.title, one.rate) for one in run.challenges)
    if length := run.length:
        ended = sum(length.counts.values())
        yield ("mean_length", "", "", "", ended, length.mean, length.low, length.high)
        yield from (row("length", n, "", Rate(count, ended)) for n, count in length.counts.items())
    for card in run.cards:
        yield from (row(f"card_{way}", card.name, card.title, getattr(card, way)) for way in WAYS)
    yield from (row("rule", f"{one.file}:{one.line}", one.name, one.ran) for one in run.rules)
    for track in run.tracks:
        figure, values = "score" if track.score else "track", track.values
        ended = sum(values.counts.values())
        yield (figure, track.name, track.title, "", ended, values.mean, values.low, values.high)
    found = run.insights
    for phase in found.won_in:
        won = sum(phase.counts.values())
        yield from (row("won_in", n, phase.name, Rate(k, won)) for n, k in phase.counts.items())
    for drain in found.drains:
        for loss in drain.losses:
            yield (f"loss_{drain.name}", loss.name, loss.title, "", found.games, loss.mean, "", "")
    yield from (row("tried", one.name, one.title, one.tried) for one in found.obstacles)
    yield from (row("stopped", one.name, one.title, one.stopped) for one in found.obstacles)
    yield from (row("visited", one.name, one.title, one.rate) for one in found.visited)
    yield from (row("read", one.name, one.title, one.rate) for one in found.read)
    for one in found.influences:
        yield ("holder", one.name, one.title, "", found.games, one.change, one.low, one.high)


def _on_one_line(value: object) -> object:
    return printable(" ".join(value.split())) if isinstance(value, str) else value
