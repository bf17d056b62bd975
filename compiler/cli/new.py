"""`rulewright new` starts a scenario or a game."""

from pathlib import Path

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import json_option, speak_as_asked
from rulewright.compiler.cli.terminal import command_line
from rulewright.compiler.scaffold.new_project import create_from_sheet, create_project
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall


@click.command()
@click.argument("path", type=Path)
@click.option("--use", "ruleset", metavar="RULESET", help="A bundled ruleset, or the path of one.")
@click.option("--from", "sheet", type=Path, metavar="FILE", help="A spreadsheet of cards.")
@click.option("--title", metavar="TEXT", help="The title. By default it is made from PATH.")
@click.option(
    "--lang",
    "languages",
    multiple=True,
    callback=speak_as_asked,
    metavar="CODE",
    help="A language. Repeat for several.",
)
@json_option
def command(
    path: Path,
    ruleset: str | None,
    sheet: Path | None,
    title: str | None,
    languages: tuple[str, ...],
    as_json: bool,
) -> None:
    """Start a scenario for a ruleset or, without --use, a game from nothing.

    PATH is a folder, or a .rules file. Nothing is ever overwritten.
    """
    if sheet and ruleset:
        raise WrongCall(Message("real_sheets.from-or-use"))
    if sheet:
        started = create_from_sheet(path, sheet, title, languages)
    else:
        started = create_project(path, ruleset, title, languages)
    console.show(started.warnings, {})
    if as_json:
        findings = [console.finding_json(found) for found in started.warnings]
        console.say_json({"files": [str(file) for file in started.files], "findings": findings})
        return
    for file in started.files:
        console.say(Message("reports.wrote"), (str(file), "strong"))
    console.say("\n", Message("reports.try-it"))
    for name in ("check", "play", "build"):
        console.say("  ", command_line(["rulewright", name, str(started.game)]))
