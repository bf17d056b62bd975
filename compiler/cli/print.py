"""`rulewright print` writes one printed output of a game."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import fields

from rulewright.compiler.building import OUTPUTS, Built, Output, print_output, refuse_wrong_call
from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
)
from rulewright.compiler.errors import without_error
from rulewright.compiler.print.cards import print_options as presses
from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.print.lengths import length
from rulewright.dsl.diagnostics.message import Message

_MOST_LISTED = 8


def _one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _names(context: click.Context, option: click.Parameter, typed: str | None) -> tuple[str, ...]:
    return () if typed is None else tuple(name.strip() for name in typed.split(","))


def press_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Adds the flags that depend on the printer, which reach the command as `press`."""

    @click.option("--paper", metavar="SIZE", help="a4, a3, letter, tabloid… or mm as 320x450.")
    @click.option("--size", metavar="SIZE", help="poker, bridge, tarot, mini, or mm as 70x120.")
    @click.option(
        "--orientation",
        type=_one_of("portrait", "landscape"),
        help="By default, the one that holds more cards.",
    )
    @click.option("--bleed", metavar="LENGTH", help="Around each card: 3, 0.125in or 36px.")
    @click.option("--flip", type=_one_of("long", "short"), help="The edge on which sheets turn.")
    @click.option("--offset", metavar="RIGHT,DOWN", help="Moves the backs, in mm: 1.5,-2.")
    @click.option("--fold", is_flag=True, help="Fronts and backs on one side, to fold and glue.")
    @click.option("--no-marks", is_flag=True, help="Leave out the crop marks.")
    @click.option("--save-ink", is_flag=True, help="White cards, with no pictures.")
    @click.option("--dpi", type=int, metavar="N", help="The resolution of pictures: 300.")
    @click.option("--one-per-page", is_flag=True, help="A page for each face, for a print shop.")
    @wraps(command)
    def run(bleed: str | None, offset: str | None, no_marks: bool, **others: Any) -> int | None:
        given = {
            name: others.pop(name) for name in [f.name for f in fields(Press)] if name in others
        }
        given["bleed"] = None if bleed is None else length(bleed)
        given["offset"] = None if offset is None else presses.offset(offset)
        stated = {name: value for name, value in given.items() if value is not None}
        return command(press=Press(marks=not no_marks, **stated), **others)

    return run


def say_written(built: Built) -> None:
    """Of many files, the first few and the last."""
    files = built.files
    if not files:
        console.say(Message("editions.nothing-changed"))
    if len(files) > _MOST_LISTED:
        files = (*files[: _MOST_LISTED - 2], files[-1])
    for file in files:
        console.say(Message("reports.wrote"), (str(file), "strong"))
    if more := len(built.files) - len(files):
        console.say(Message("reports.wrote-more", n=more))


@click.command()
@game_options
@click.argument("what", type=click.Choice(OUTPUTS))
@click.option("--out", required=True, type=Path, metavar="FILE", help="Its ending is the format.")
@press_options
@click.option("--changed", is_flag=True, help="Only the cards that have changed since `accept`.")
@click.option(
    "--only", metavar="NAME,…", callback=_names, help="Only these cards, or kinds of card."
)
@click.option("--faces", type=_one_of("fronts", "backs"), help="Only this side of the cards.")
@click.option("--url", metavar="ADDRESS", help="Where Tabletop Simulator will find the pictures.")
@lang_option
@json_option
def command(
    named: GameArgument, what: Output, out: Path, press: Press, language: str | None, as_json: bool
) -> None:
    """Write one output of a game, after the quick check.

    Cards are sheets to cut (.pdf), a picture of each face for a print service (.png), a deck for
    Tabletop Simulator (.json) or a spreadsheet (.csv, .tsv, .xlsx). The box is the
    rest: boards, tracks, mats, counters and keys for ordinary dice. A calibration sheet measures
    a printer's --offset. A guide is for the designer, a vocabulary for those who write on a
    ruleset, and a translation for a translator.

    The lookup sheet checks the answers to puzzles, and the campaign sheet carries what one episode
    hands on to the next.
    """
    from rulewright.compiler.checks.driver import check_compiled

    game = load(named, warnings=False)
    refuse_wrong_call(what, out, press)
    report = without_error(check_compiled(game, remembers=True))
    warnings = [found for found in report.diagnostics if found.severity == "warning"]
    console.show(warnings, report.sources)
    built = print_output(game, what, out, language, press)
    console.show(built.warnings, game.sources)
    if as_json:
        findings = [console.finding_json(found) for found in (*warnings, *built.warnings)]
        console.say_json({"files": [str(file) for file in built.files], "findings": findings})
    else:
        say_written(built)
