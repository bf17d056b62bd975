"""`rulewright simulate` lets bots play many games, and shows the figures."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from rulewright.compiler.cli import INTERRUPTED as STOPPED_BY_HAND
from rulewright.compiler.cli import console
from rulewright.compiler.cli.console import Tone
from rulewright.compiler.cli.errors import RULES_ERROR, WRONG_CALL
from rulewright.compiler.cli.figures import say_figures
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.cli.simulation_options import Seating, seating_options
from rulewright.compiler.outputs import check_output, write_output
from rulewright.compiler.play.save_file import parse_record, write_record
from rulewright.compiler.play.session import playable
from rulewright.compiler.simulate import summary
from rulewright.compiler.simulate.export import COLUMNS, as_csv, as_data
from rulewright.compiler.simulate.playtests import Playtests, playtests
from rulewright.compiler.simulate.results import Simulation
from rulewright.compiler.simulate.simulation import INTERRUPTED, simulate
from rulewright.compiler.simulate.sweeps import EVERY_VARIANT
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes
from rulewright.dsl.value_classes import evolve

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@game_options
@click.option(
    "--games", type=int, metavar="N", help="Games of each set-up: 10000, or 100 if a bot thinks."
)
@seating_options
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
@click.option(
    "--playtests",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Set the saved games in this folder beside the bots'.",
)
@click.option(
    "--typical",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Save a typical won game and a lost one here, to replay.",
)
@click.option("--csv", "sheet", type=_FILE, metavar="FILE.csv", help="Write every figure.")
@click.option("--report", type=_FILE, metavar="FILE.html", help="Write a page with plots.")
@seed_option
@lang_option
@json_option
def command(
    named: GameArgument,
    games: int | None,
    seating: Seating,
    sweep: tuple[str, ...],
    compare: tuple[str, ...],
    folder: Path | None,
    typical: Path | None,
    sheet: Path | None,
    report: Path | None,
    seed: int | None,
    language: str | None,
    as_json: bool,
) -> int:
    """Let bots play many games, for balance figures. Ctrl-C keeps what was played."""
    _check_path("--csv", sheet, (".csv",))
    _check_path("--report", report, (".html", ".htm"))
    compiled = load(named)
    for path in filter(None, (sheet, report)):
        check_output(compiled, path, csv_bytes([COLUMNS]))
    people = playtests(compiled, folder, language) if folder else Playtests()
    for reason in people.left_out:
        label: tuple[Message, Tone] = (Message("reports.warning"), "warning")
        console.say(label, Message("reports.after-label", text=reason), err=True)
    with _progress() as progress:
        found = simulate(
            compiled,
            games=games,
            bot=seating.bot,
            seats=seating.seats,
            seed=seed or 0,
            sweep=sweep,
            compare=compare,
            jobs=seating.jobs,
            cluster=seating.cluster,
            most_moves=seating.most_moves,
            language=language,
            typical=bool(typical or report),
            progress=progress,
        )
    found = evolve(found, playtests=people.figures)
    if not any(run.games for run in found.runs):
        raise WrongCall(found.stopped) if isinstance(found.stopped, Message) else KeyboardInterrupt
    if not as_json:
        say_figures(found)
    faults = {(f.finding.span, f.finding.code): f.finding for r in found.runs for f in r.faults}
    console.show(faults.values(), compiled.sources)
    files = _write(compiled, found, sheet, report, language)
    files += _save(found, typical) if typical else []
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


def _write(
    game: Compiled, found: Simulation, sheet: Path | None, report: Path | None, language: str | None
) -> list[str]:
    written = [write_output(game, sheet, as_csv(found))] if sheet else []
    if report:
        from rulewright.compiler.print.balance_map import balance_map
        from rulewright.compiler.simulate.report import as_page

        story_map = balance_map(playable(game.program), found.runs[0], language)
        written.append(write_output(game, report, as_page(found, story_map)))
    return [str(path) for path in written]


def _save(found: Simulation, folder: Path) -> list[str]:
    games = {folder / name: text for name, _, text in summary.typical_files(found.runs)}
    for path, text in games.items():
        write_record(path, parse_record(text.encode()))
    return list(map(str, games))
