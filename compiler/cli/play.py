"""`rulewright play` plays in the terminal, or writes a page that plays in a browser."""

import os
import secrets
import sys
from pathlib import Path

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.hotseat import HotseatSession
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.cli.terminal import command_line
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.outputs import write_output
from rulewright.compiler.play.campaigns import setup_after
from rulewright.compiler.play.resume import Resumed, resume
from rulewright.compiler.play.save_file import FORMAT, MOST_BYTES, BadRecord, Record, read_record
from rulewright.compiler.play.session import Bot, Session, playable
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.value_classes import evolve

_FILE = click.Path(path_type=Path)


@click.command()
@game_options
@lang_option
@seed_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SEAT[=NAME]",
    help="Give a seat, or `all`, to a bot: search (the default), random, newcomer, veteran, or a"
    " policy of the game.",
)
@click.option(
    "--replay", "saved", type=_FILE, metavar="FILE", help="Replay a saved game, and go on."
)
@click.option(
    "--after", type=_FILE, metavar="FILE", help="Begin with what a saved earlier episode hands on."
)
@click.option("--save", type=_FILE, metavar="FILE", help="Keep the game in this file as it goes.")
@click.option("--web", type=_FILE, metavar="FILE.html", help="Write a page that plays offline.")
def command(
    named: GameArgument,
    language: str | None,
    seed: int | None,
    bots: tuple[str, ...],
    saved: Path | None,
    after: Path | None,
    save: Path | None,
    web: Path | None,
) -> int:
    """Play in the terminal, or write a page that plays in a browser."""
    if after:
        if saved:
            raise click.UsageError(str(Message("campaigns.after-or-replay")))
        named = _following(named, after)
    if web:
        if bots or saved or save:
            raise click.UsageError(str(Message("play.web-takes-no-bots")))
        _write_page(web, load(named), language, seed)
        return 0
    warning = None
    if saved:
        resumed = _resume(named, saved, seed)
        compiled, session = resumed.game, resumed.session
        if resumed.warning:
            warning = Message("saves.warning", path=saved, warning=resumed.warning)
            _warn(warning)
        if not resumed.whole:
            if save and os.path.isfile(save) and save.samefile(saved):
                raise WrongCall(Message("saves.not-overwritten", path=save))
            saved = None  # The file is not this game's own, so a bare `save` must keep it.
    else:
        compiled = load(named)
        session = Session(
            playable(compiled.program), secrets.randbelow(10**6) if seed is None else seed
        )
    localizer = Localizer(compiled.program, language)
    again = ["rulewright", "play", named.game, *(f"--bot={bot}" for bot in bots)]
    again += [f"--lang={language}"] if language else []
    if save and _holds_another_game(save, saved):
        going_on = command_line([*again, "--replay", str(save), "--save", str(save)])
        raise WrongCall(Message("writing.saved-game", path=save, command=going_on))
    session = session.explained()
    seated = _bots(session.graph, bots)
    status = HotseatSession(session, localizer, seated, compiled, again, save, saved).play()
    if warning and sys.stdout.isatty():
        _warn(warning)  # The screen may have been cleared before it was read.
    return status


def _following(named: GameArgument, path: Path) -> GameArgument:
    """The game, set up with what that saved game hands on."""
    game, record = load(named, warnings=False), read_record(path)
    try:
        setup = setup_after(game, record)
    except BadRecord as error:
        problem = Message("campaigns.cannot-follow", path=path, reason=error.problem)
        raise BadRecord(problem) from error
    values = [f"{name}={value}" for name, value in setup.settings[len(named.setup.settings) :]]
    console.say((Message("campaigns.received", values=values), "faint"), err=True)
    return evolve(named, setup=setup)


def _warn(warning: Message) -> None:
    console.say(
        (Message("reports.warning"), "warning"),
        Message("reports.after-label", text=warning),
        err=True,
    )


def _holds_another_game(path: Path, replayed: Path | None) -> bool:
    """Whether `path` has a saved game, whole or damaged, other than the one that is replayed."""
    path = Path(os.path.realpath(path))
    if not os.path.isfile(path) or (replayed and path.samefile(replayed)):
        return False
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(MOST_BYTES).replace(b"\0", b"")


def _write_page(path: Path, compiled: Compiled, language: str | None, seed: int | None) -> None:
    from rulewright.compiler.runtime.cores import usual_jobs
    from rulewright.compiler.web.page import play_page

    if path.suffix.lower() not in (".html", ".htm"):
        raise WrongCall(Message("play.web-ending", path=path))
    warnings: list[Diagnostic] = []
    page = play_page(compiled, language, seed, warnings.append, usual_jobs(), remembers=True)
    write_output(compiled, path, page)
    console.show(dict.fromkeys(warnings), compiled.sources)
    console.say(Message("reports.wrote-files", files=[path]))


def _resume(named: GameArgument, path: Path, seed: int | None) -> Resumed:
    record = read_record(path)
    try:
        _refuse_another_setup(named, record)
        try:
            compiled = load(evolve(named, setup=record.setup))
        except WrongCall as error:
            load(named, warnings=False)  # If GAME itself is at fault, that is what to say.
            raise BadRecord(
                Message("saves.other-setup", saved=record.game, reason=error.problem)
            ) from error
        record = record if seed is None else evolve(record, seed=seed)
        return resume(compiled, record)
    except BadRecord as error:
        raise BadRecord(Message("saves.cannot-replay", path=path, reason=error.problem)) from error


def _refuse_another_setup(named: GameArgument, record: Record) -> None:
    asked, saved = named.setup, record.setup
    for option, differs in (
        ("--variant", not set(asked.variants) <= set(saved.variants)),
        ("--players", asked.players not in (None, saved.players)),
        ("--set", not set(asked.settings) <= set(saved.settings)),
    ):
        if differs:
            raise BadRecord(Message("saves.own-setup", option=option))


def _bots(graph: Graph, asked: tuple[str, ...]) -> dict[int, Bot]:
    seats = {str(seat): [seat] for seat in range(1, graph.seats + 1)}
    seats["all"] = list(range(1, graph.seats + 1))
    names: dict[int, str] = {}
    for typed in asked:
        seat, _, name = typed.partition("=")
        if seat not in seats:
            raise WrongCall(Message("play.bad-bot-seat", most=graph.seats, typed=seat))
        names |= dict.fromkeys(seats[seat], name or "search")
    if not names:
        return {}
    from rulewright.compiler.bots.bots import make_bot

    made = {name: make_bot(graph, name) for name in dict.fromkeys(names.values())}
    return {seat: made[name] for seat, name in names.items()}
