"""`rulewright print`: one printed output of a game."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import Named, game_options, json_option, lang_option, load
from rulewright.compiler.failure import RulesError
from rulewright.compiler.files import write_file
from rulewright.compiler.wording.hints import PAPERS, REFERENCE_SIZES
from rulewright.dsl.compiling import Compiled, WrongCall

if TYPE_CHECKING:
    from rulewright.compiler.sheets.printing import Format

_FORMATS: dict[str, "Format"] = {".pdf": "pdf", ".html": "html", ".md": "markdown"}


@click.command()
@game_options
@click.argument("what", type=click.Choice(["rules", "reference", "guide", "vocabulary"]))
@click.option("--out", required=True, type=Path, metavar="FILE", help="Its ending is the format.")
@click.option("--paper", type=click.Choice(PAPERS, case_sensitive=False), help="A4 by default.")
@click.option("--size", metavar="SIZE", help="Of a card: poker, bridge, tarot or mini.")
@lang_option
@json_option
def command(
    named: Named,
    what: str,
    out: Path,
    paper: str | None,
    size: str | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Print the rules, the reference cards, the designer's guide or a ruleset's vocabulary."""
    from rulewright.compiler.checks.checking import check_compiled

    game = load(named, warnings=False)
    report = check_compiled(game)
    if not report.ok:
        raise RulesError(report.diagnostics, report.sources)
    console.show([d for d in report.diagnostics if d.severity == "warning"], report.sources)
    written = [write_file(out, _sheet(game, what, out, language, paper, size))]
    if as_json:
        console.say_json({"files": [str(file) for file in written]})
    else:
        console.say("Wrote ", (str(out), "strong"))


def _sheet(
    game: Compiled, what: str, out: Path, language: str | None, paper: str | None, size: str | None
) -> bytes:
    from rulewright.compiler.sheets.printing import Sheets

    format_ = _FORMATS.get(out.suffix.lower())
    if format_ is None:
        raise WrongCall(f"`{out.name}` must end in .pdf, .html or .md, which names its format")
    if size and (what != "reference" or size not in REFERENCE_SIZES):
        raise WrongCall(
            f"--size is for cards, and reference cards are {', '.join(REFERENCE_SIZES)}"
        )
    sheets = Sheets(game, language, paper)
    if what == "reference":
        return sheets.reference(format_, size)
    return {
        "rules": sheets.rules,
    }[what](format_)
