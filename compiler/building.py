"""The main job: all the files of a game that has passed its check."""

from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from rulewright.compiler.files import write_files
from rulewright.compiler.sheets.printing import Sheets
from rulewright.compiler.web.page import play_page
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.diagnostics import Diagnostic


@frozen
class Built:
    """`warnings` are the printer's own, such as of text that barely fits."""

    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]


def build(
    game: Compiled,
    folder: Path,
    language: str | None = None,
    progress: Callable[[str], None] = lambda doing: None,
) -> Built:
    """Every file is made before any is written. A ruleset is printed, but has no page to play."""
    sheets = Sheets(game, language)
    progress("printing the rules")
    contents: dict[str, str | bytes] = {
        "rules.pdf": sheets.rules("pdf"),
        "rules.html": sheets.rules("html"),
        "reference.pdf": sheets.reference("pdf"),
    }
    if game.program.play and game.program.root.role != "ruleset":
        progress("making the web page")
        contents["play.html"] = play_page(game, language)
    return Built(tuple(write_files(folder, contents)), ())
