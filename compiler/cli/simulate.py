"""`rulewright simulate` lets bots play many games, and shows the figures."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from rich.cells import cell_len, set_cell_size

from rulewright.compiler.cli import INTERRUPTED as STOPPED_BY_HAND
from rulewright.compiler.cli import console
from rulewright.compiler.cli.errors import RULES_ERROR, WRONG_CALL
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.outputs import check_output, write_output
from rulewright.compiler.simulate import summary
from rulewright.compiler.simulate.export import COLUMNS, as_csv, as_data
from rulewright.compiler.simulate.results import Figures, Rate, Simulation
from rulewright.compiler.simulate.simulation import INTERRUPTED, MOST_MOVES, simulate
from rulewright.compiler.simulate.sweeps import EVERY_VARIANT
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes

_FILE = click.Path(path_type=Path, dir_okay=False)
_LISTED = 8
_WIDEST_LABEL = 56


@click.command()
@game_options
@click.option(
    "--games", type=int, metavar="N", help="Games of each set-up: 10000, or 100 to search."
)
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="[SEAT=]NAME",
    help="Who plays: random (the default), search, newcomer, veteran, or a policy of the game."
    " Repeat for each seat.",
)
@click.option(
    "--sweep", multiple=True, metavar="NAME=A..B", help="Try each value of a setting or `players`."
)
@click.option(
    "--compare",
    multiple=True,
    is_flag=False,
    flag_value=EVERY_VARIANT,
    metavar="[VARIANTS]",
    help="Set these variants, or all of them, beside the game as it stands.",
)
@click.option("--jobs", type=int, metavar="N", help="Processes. A long run takes every core.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option(
    "--most-moves",
    type=int,
    default=MOST_MOVES,
    metavar="N",
    help="Cut a game short after so many.",
)
@click.option("--csv", "sheet", type=_FILE, metavar="FILE.csv", help="Write every figure.")
@click.option("--report", type=_FILE, metavar="FILE.html", help="Write a page with plots.")
@seed_option
@lang_option
@json_option
def command(
    named: GameArgument,
    games: int | None,
    bots: tuple[str, ...],
    sweep: tuple[str, ...],
    compare: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    most_moves: int,
    sheet: Path | None,
    report: Path | None,
    seed: int | None,
    language: str | None,
    as_json: bool,
) -> int:
    """Let bots play many games, for balance figures. Ctrl-C keeps what was played."""
    if jobs is not None and cluster is not None:
        raise click.UsageError(str(Message("simulate.jobs-with-cluster")))
    _check_path("--csv", sheet, (".csv",))
    _check_path("--report", report, (".html", ".htm"))
    compiled, (bot, seats) = load(named), _bots(bots)
    for path in filter(None, (sheet, report)):
        check_output(compiled, path, csv_bytes([COLUMNS]))
    with _progress() as progress:
        found = simulate(
            compiled,
            games=games,
            bot=bot,
            seats=seats,
            seed=seed or 0,
            sweep=sweep,
            compare=compare,
            jobs=jobs,
            cluster=cluster,
            most_moves=most_moves,
            language=language,
            progress=progress,
        )
    if not any(run.games for run in found.runs):
        raise WrongCall(found.stopped) if isinstance(found.stopped, Message) else KeyboardInterrupt
    if not as_json:
        _say_figures(found)
    faults = {(f.finding.span, f.finding.code): f.finding for r in found.runs for f in r.faults}
    console.show(faults.values(), compiled.sources)
    files = _write(compiled, found, sheet, report)
    if as_json:
        console.say_json({**as_data(found), "files": files})
    elif files:
        console.say(Message("reports.wrote-files", files=files))
    if found.stopped:
        console.say((Message("figures.stopped"), "warning"), summary.why_stopped(found), err=True)
        return STOPPED_BY_HAND if found.stopped == INTERRUPTED else WRONG_CALL
    return RULES_ERROR if faults else 0


def _check_path(option: str, path: Path | None, endings: tuple[str, ...]) -> None:
    """Before play, which may take hours."""
    if path is None:
        return
    if path.suffix.lower() not in endings:
        raise WrongCall(Message("simulate.bad-ending", option=option, path=path, ending=endings[0]))
    folder = next((one for one in path.parents if os.path.lexists(one)), path.parent)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise WrongCall(Message("simulate.unwritable", path=path, folder=folder))


def _bots(typed: Sequence[str]) -> tuple[str, dict[int, str]]:
    """The bot for all, and those for particular seats."""
    seats: dict[str, str] = {}
    for one in typed:
        seat, _, name = (part.strip() for part in one.rpartition("="))
        seat = seat or "all"
        if not (seat in ("all", "group") or (seat.isdecimal() and int(seat[:9]) > 0)):
            raise WrongCall(Message("simulate.bad-seat", typed=seat))
        if seats.setdefault(seat, name) != name:
            raise WrongCall(Message("simulate.two-bots", first=seats[seat], second=name))
    bot = seats.pop("all", "random")
    return bot, {0 if seat == "group" else int(seat[:9]): name for seat, name in seats.items()}


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """The bar appears once the number of games is known."""
    with ExitStack() as stack:
        advance, before = None, 0

        def show(played: int, total: int) -> None:
            nonlocal advance, before
            advance = advance or stack.enter_context(
                console.progress(Message("figures.playing"), total)
            )
            advance(played - before)
            before = played

        yield show


def _write(game: Compiled, found: Simulation, sheet: Path | None, report: Path | None) -> list[str]:
    written = [write_output(game, sheet, as_csv(found))] if sheet else []
    if report:
        from rulewright.compiler.simulate.report import as_page

        written.append(write_output(game, report, as_page(found)))
    return [str(path) for path in written]


def _say_figures(found: Simulation) -> None:
    runs = [run for run in found.runs if run.games]
    console.say(
        (" ".join(found.title.split()), "strong"),
        Message("reports.after-label", text=summary.how_played(found)),
    )
    table: list[tuple[str, Rate | None]] = []
    for section in summary.sections(runs):
        if len(runs) == 1:
            table += [(section.heading, None), *((r.label, r.rates[0]) for r in section.rows)]
            continue
        for row in section.rows:
            table.append((summary.labelled(section.heading, row.label), None))
            table += [
                (summary.setup_label(run), rate)
                for run, rate in zip(runs, row.rates, strict=True)
                if rate
            ]
    width = min(_WIDEST_LABEL, max(cell_len(label) for label, rate in table if rate))
    for label, rate in table:
        if rate is None:
            console.say("\n", (label, "strong"))
            continue
        padded = set_cell_size(label, max(width, cell_len(label)))
        count = summary.counted(rate.count).rjust(
            len(summary.counted(max(run.games for run in runs)))
        )
        share = summary.percent(rate.rate).rjust(len(summary.percent(1)))
        console.say(f"  {padded}  {count}  {share}  ", (f"({summary.interval(rate)})", "faint"))
    console.say("\n", (Message("figures.length"), "strong"))
    for run in runs:
        label = summary.setup_label(run)
        label = f"{set_cell_size(label, max(width, cell_len(label)))}  " if label else ""
        console.say(f"  {label}{summary.length_in_words(run.length)}")
    _say_use(runs)
    console.say("\n", (Message("figures.brackets"), "faint"))
    if all(set(run.bots) == {"random"} for run in runs):
        console.say(Message("figures.at-random"))
    if any(run.unfinished.count for run in runs):
        console.say(Message("figures.most-moves", most=found.most_moves))


def _say_use(runs: Sequence[Figures]) -> None:
    _say_list(Message("figures.idle-cards"), summary.idle_cards(runs))
    _say_list(Message("figures.idle-rules"), summary.idle_rules(runs, own=True))
    if len(runs) == 1:
        rates = [(card.mattered.rate, card.title) for card in runs[0].cards]
        rates += [(rule.ran.rate, rule.name) for rule in runs[0].rules if rule.own]
        rare = [f"{summary.percent(r):>6}  {name}" for r, name in sorted(rates) if 0 < r < 0.5]
        _say_list(Message("figures.rare"), rare)


def _say_list(heading: Message, lines: Sequence[str]) -> None:
    if lines:
        console.say("\n", (heading, "strong"))
        console.say("\n".join(f"  {line}" for line in lines[:_LISTED]))
    if len(lines) > _LISTED:
        console.say("  ", (Message("figures.more", n=len(lines) - _LISTED), "faint"))
