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

_OUTPUTS = ["rules", "reference", "guide", "vocabulary", "translation"]
_FORMATS: dict[str, "Format"] = {".pdf": "pdf", ".html": "html", ".md": "markdown"}


@click.command()
@game_options
@click.argument("what", type=click.Choice(_OUTPUTS))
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
    """Write one output of a game, after the quick check.

    A guide is for the designer, a vocabulary for those who write on a ruleset, and a translation
    for a translator.
    """
    from rulewright.compiler.checks.checking import check_compiled

    game = load(named, warnings=False)
    report = check_compiled(game)
    if not report.ok:
        raise RulesError(report.diagnostics, report.sources)
    console.show([d for d in report.diagnostics if d.severity == "warning"], report.sources)
    if what == "translation":
        written = [write_file(out, _translation(game, out, language))]
    else:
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
    writers = {"rules": sheets.rules, "guide": sheets.guide, "vocabulary": sheets.vocabulary}
    return writers[what](format_)


def _translation(game: Compiled, out: Path, language: str | None) -> bytes:
    """The game's texts as a catalogue, or the tool's own as a file of words to start from."""
    from rulewright.compiler.sheets.printing import translation
    from rulewright.compiler.wording.language import BUNDLED

    if out.suffix.lower() == ".po":
        return translation(game, language or out.stem, out if out.exists() else None)
    if out.suffix.lower() != ".toml":
        raise WrongCall(
            f"`{out.name}` must end in .po, for the game's texts, or .toml, for our words"
        )
    if out.exists():
        raise WrongCall(f"`{out}` is there already, and may hold a translator's work")
    return (BUNDLED / "en.toml").read_bytes()
