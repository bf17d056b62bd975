"""The command line is the only part that prints or exits. Each command is a module of its own."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.help import HELP_FLAGS, TranslatingContext, languages_in
from rulewright.compiler.reader_language import first_known, system_language
from rulewright.compiler.runtime.interrupts import watchdog
from rulewright.dsl.diagnostics.catalogue import speaking
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.recursion_limit import deep_recursion

COMMANDS = {
    "build": "Check a game, then write its rules, reference card, deck and web page.",
    "check": "Find mistakes by reading the rules, playing them and searching them.",
    "accept": "Say that the wording is right, so that it cannot go stale unnoticed.",
    "diff": "Say what has changed for the players since `accept`.",
    "test": "Run a game's examples.",
    "play": "Play in the terminal, or write a page that plays in a browser.",
    "simulate": "Let bots play many games, for balance figures.",
    "tune": "Find the settings that give a share of wins.",
    "odds": "Work out exact chances.",
    "solve": "Find best play, or count positions.",
    "graph": "Export the rules graph or the story map.",
    "print": "Write one output: rules, reference, cards or guide.",
    "new": "Start a scenario or a game.",
    "fmt": "Lay out rules files.",
    "watch": "Rebuild on each save, with a preview in the browser.",
    "lsp": "Serve an editor as a language server.",
    "explain": "Say what a finding's code means.",
}

INTERRUPTED = 130
PIPE_CLOSED = 141
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    """Imports a command only to run it, so that none pays for another's libraries."""

    context_class = TranslatingContext

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        command.name, command.context_class = cmd_name, TranslatingContext
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            hint = did_you_mean(args[0], COMMANDS)
            problem = Message("commands.no-command", name=args[0])
            ctx.fail(
                str(Message("common.with-hint", problem=problem, hint=hint) if hint else problem)
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        # Left to itself, click would give these the status that means an error in the rules.
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _discard(sys.stdout)
            raise click.exceptions.Exit(PIPE_CLOSED) from None

    def main(  # type: ignore[override]
        self, args: Sequence[str] | None = None, prog_name: str | None = None, **extra: Any
    ) -> NoReturn:
        asked, others = languages_in(sys.argv[1:] if args is None else args)
        if asked and not set(HELP_FLAGS).isdisjoint(others):
            args = others  # Help can be had in any language, even of a command with no `--lang`.
        with speaking(first_known(*asked) or system_language()):
            self._run(args, prog_name, extra)

    def _run(
        self, args: Sequence[str] | None, prog_name: str | None, extra: dict[str, Any]
    ) -> NoReturn:
        # A compiled game is many small objects and no garbage: looking for some doubles its time.
        gc.set_threshold(1_000_000, 4, 20)
        atexit.register(gc.freeze)  # Nor is it worth taking apart when the process ends.
        console.prepare()
        as_json = "--json" in (sys.argv[1:] if args is None else args)
        try:
            try:
                with deep_recursion(), watchdog(lambda: _end_at_once(as_json)):
                    status = super().main(
                        args, prog_name or "rulewright", standalone_mode=False, **extra
                    )
            except (click.Abort, KeyboardInterrupt):
                console.refuse(Message("commands.interrupted"), as_json)
                status = INTERRUPTED
            except Exception as error:
                from rulewright.compiler.cli.errors import report

                if isinstance(error, OSError) and error.errno in _FULL and not error.filename:
                    raise
                status = report(error, as_json)
            sys.stdout.flush()
        except OSError as error:
            status = _report_lost_output(error)
        sys.exit(status or 0)


def _end_at_once(as_json: bool) -> None:
    """For a Ctrl-C that the command cannot hear, because native code is running."""
    console.refuse(Message("commands.interrupted"), as_json)
    sys.stdout.flush()
    os._exit(INTERRUPTED)


def _report_lost_output(error: OSError) -> int:
    """Standard output takes no more, so not even `--json` can be answered there."""
    from rulewright.compiler.cli.errors import WRONG_CALL

    _discard(sys.stdout)
    if isinstance(error, BrokenPipeError):
        return PIPE_CLOSED
    reason = verbatim((error.strerror or "").lower())
    try:
        console.refuse(Message("writing.standard-output", reason=reason), as_json=False)
    except OSError:
        _discard(sys.stderr)
    return WRONG_CALL


def _discard(stream: TextIO) -> None:
    """Sends what is still buffered nowhere. Python would fail on it again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": list(HELP_FLAGS)})
@click.version_option(package_name="rulewright", message="rulewright %(version)s")
def main() -> None:
    """Check, play, measure and print a board or card game from one text of its rules.

    GAME is the path of a .rules file, or the name of a bundled game.
    """
