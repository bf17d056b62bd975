"""`rulewright watch` rebuilds on each save, with a preview in the browser."""

import webbrowser
from contextlib import closing, suppress
from datetime import datetime

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import GameArgument, compiled_game, game_options, lang_option
from rulewright.compiler.web.watch.previews import Preview, Watched
from rulewright.compiler.web.watch.rebuilding import previews
from rulewright.compiler.web.watch.server import serving
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message


@click.command()
@game_options
@lang_option
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Serve on this port. 0 is any."
)
@click.option("--open", "opens", is_flag=True, help="Open the preview in a browser.")
def command(named: GameArgument, language: str | None, port: int | None, opens: bool) -> int:
    """Rebuild on each save, and show findings, cards and sheets in a page that keeps up.

    The page is served to this machine alone, and no file is written. Ctrl+C stops it.
    """
    first = compiled_game(named)
    with (
        suppress(KeyboardInterrupt),
        serving(port, Localizer(first.program, language)) as server,
        closing(
            previews(Watched(named.game, named.setup, language), first, None, server.wishes)
        ) as made,
    ):
        console.say(Message("reports.watching", game=named.game), (server.address, "strong"))
        if opens:
            webbrowser.open(server.address)
        told: Preview | None = None
        for preview in made:
            server.show(preview)
            if not preview.pending and (not told or _stage(told) != _stage(preview)):
                _report(preview, told if told and told.save == preview.save else None)
                told = preview
    return 0


def _stage(preview: Preview) -> tuple[int, bool]:
    return preview.save, preview.fully_checked


def _report(preview: Preview, quick: Preview | None) -> None:
    """After the full check it shows only what the `quick` one did not."""
    shown = {notice.gist for notice in quick.notices} if quick else set()
    for notice in (notice for notice in preview.notices if notice.gist not in shown):
        headline, newline, rest = notice.text.partition("\n")
        console.say((headline, notice.severity), newline, rest, "\n", err=True)
    count = len(preview.notices)
    found = Message("reports.findings", n=count) if count else Message("reports.no-findings")
    outcome = Message("reports.rebuilt", findings=found)
    if preview.stale:
        outcome = Message("reports.preview-stays", findings=found)
    elif preview.fully_checked:
        outcome = Message("reports.fully-checked", findings=found)
    console.say((f"{datetime.now():%H:%M:%S} ", "faint"), outcome)
