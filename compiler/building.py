"""Writes a game's files: one output, or all those of a build. Neither runs the check."""

import os
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from attrs import fields

from rulewright.compiler.atomic_write import write_file
from rulewright.compiler.outputs import write_outputs
from rulewright.compiler.print.cards.print_options import Press, card_size
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.compiler.print.sheets.printing import Format, Sheets

Output = Literal[
    "rules",
    "reference",
    "cards",
    "box",
    "calibration",
    "guide",
    "vocabulary",
    "translation",
    "lookup",
    "campaign",
]
OUTPUTS: tuple[Output, ...] = get_args(Output)

_SHEET_FORMATS: dict[str, "Format"] = {".pdf": "pdf", ".html": "html", ".md": "markdown"}
_ON_PAPER = ("paper", "orientation", "flip", "offset")
_OF_FACES = ("size", "save_ink", "only", "changed")
_ONE_PER_PAGE = (*_OF_FACES, "bleed", "faces", "dpi", "one_per_page")
_ENDINGS: dict[Output, dict[str, tuple[str, ...]]] = {
    "rules": dict.fromkeys(_SHEET_FORMATS, ("paper",)),
    "reference": dict.fromkeys(_SHEET_FORMATS, ("paper", "size")),
    "cards": {
        ".pdf": (*_ON_PAPER, *_OF_FACES, "bleed", "fold", "marks", "faces", "dpi", "one_per_page"),
        ".png": (*_OF_FACES, "bleed", "faces", "dpi"),
        ".json": (*_OF_FACES, "url"),
        **dict.fromkeys((".csv", ".tsv", ".xlsx"), ()),
    },
    "box": {".pdf": ("paper", "orientation", "size", "save_ink", "dpi")},
    "calibration": {".pdf": _ON_PAPER},
    "guide": dict.fromkeys(_SHEET_FORMATS, ("paper",)),
    "vocabulary": dict.fromkeys(_SHEET_FORMATS, ("paper",)),
    "lookup": dict.fromkeys(_SHEET_FORMATS, ("paper",)),
    "campaign": dict.fromkeys(_SHEET_FORMATS, ("paper",)),
    "translation": {".po": (), ".toml": ()},
}
"""The formats of each output, and the settings of the press that each one heeds."""


@frozen
class Built:
    """These are the files written, with the printer's own warnings, such as of a
    blurred picture."""

    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...] = ()


def build(
    game: Compiled,
    folder: Path,
    language: str | None = None,
    progress: Callable[[Message], None] = lambda doing: None,
    press: Press | None = None,
    jobs: int = 1,
    remembers: bool = False,
) -> Built:
    """Every file is made before any is written. A ruleset is printed, but has no page to play."""
    from rulewright.compiler.print.box.printing import Box
    from rulewright.compiler.print.cards.printing import Deck
    from rulewright.compiler.print.sheets.printing import Sheets
    from rulewright.compiler.web.page import page_under_way

    press = press or Press()
    whole = tuple(f for f in _ENDINGS["cards"][".pdf"] if f not in ("only", "changed", "faces"))
    _refuse_unheeded(press, whole, Message("commands.a-build"))
    if press.one_per_page:
        _refuse_unheeded(press, ("paper", *_ONE_PER_PAGE), Message("printing.one-per-page"))
    deck, sheets = Deck(game, language, press), Sheets(game, language, press.paper)
    is_playable = game.program.play and game.program.root.role != "ruleset"
    page = page_under_way(game, language, jobs=jobs, remembers=remembers)
    with page if is_playable else nullcontext() as finish_page:
        progress(Message("progress.cards"))
        cards, box = deck.pdf(), Box(deck)
        progress(Message("progress.rules"))
        contents: dict[str, str | bytes] = {
            "rules.pdf": sheets.rules("pdf"),
            "rules.html": sheets.rules("html"),
            "reference.pdf": sheets.reference("pdf"),
            "cards.pdf": cards,
        }
        if not box.is_empty:
            contents["box.pdf"] = box.pdf()
        if sheets.lookup_document:
            contents["lookup.pdf"] = sheets.lookup("pdf")
        if sheets.campaign_document:
            contents["campaign.pdf"] = sheets.campaign("pdf")
        if finish_page:
            progress(Message("progress.page"))
            contents["play.html"] = finish_page(sheets)
    warnings = tuple(dict.fromkeys((*sheets.warnings(), *deck.warnings, *box.warnings)))
    return Built(tuple(write_outputs(game, folder, contents)), warnings)


def print_output(
    game: Compiled, what: Output, out: Path, language: str | None = None, press: Press | None = None
) -> Built:
    """In the format that the ending of `out` names. Pictures of cards are written beside it."""
    press, ending = press or Press(), out.suffix.lower()
    refuse_wrong_call(what, out, press)
    warnings: tuple[Diagnostic, ...] = ()
    contents: Mapping[str, bytes]
    if what == "translation":
        # The game reads its catalogue, but the new one has all that the earlier one had.
        return Built((write_file(out, _translation(game, out, language)),))
    if what not in ("cards", "box", "calibration"):
        from rulewright.compiler.print.sheets.printing import Sheets

        sheets = Sheets(game, language, press.paper)
        contents = {out.name: _sheet(sheets, what, _SHEET_FORMATS[ending], press)}
        warnings = tuple(sheets.warnings())
    elif ending in (".pdf", ".png", ".json"):
        contents, warnings = _deck(game, what, out, language, press)
    else:
        contents = {out.name: _spreadsheet(game, ending, language)}
    return Built(tuple(write_outputs(game, out.parent, contents)), warnings)


def _spreadsheet(game: Compiled, ending: str, language: str | None) -> bytes:
    from rulewright.compiler.wording.event_text import as_plain_text
    from rulewright.compiler.wording.localizer import Localizer
    from rulewright.compiler.wording.scope import Writer
    from rulewright.dsl.spreadsheets.export import cards_as_sheet

    return cards_as_sheet(game, ending, as_plain_text(Writer(Localizer(game.program, language))))


def refuse_wrong_call(what: Output, out: Path, press: Press) -> None:
    """Raises `WrongCall` unless that output has this format, and heeds all that `press` sets."""
    if what not in _ENDINGS:
        known = did_you_mean(what, OUTPUTS) or Message("common.choose-from", names=list(OUTPUTS))
        raise WrongCall(Message("commands.no-output", name=what, hint=known))

    if (ending := out.suffix.lower()) not in _ENDINGS[what]:
        endings = list(_ENDINGS[what])
        raise WrongCall(Message("commands.bad-ending", name=out.name or out, endings=endings))
    _refuse_unheeded(
        press, _ENDINGS[what][ending], Message("commands.output-as", output=what, ending=ending)
    )
    if press.one_per_page:
        _refuse_unheeded(press, _ONE_PER_PAGE, Message("printing.one-per-page"))


def _refuse_unheeded(press: Press, heeded: tuple[str, ...], job: Message) -> None:
    for setting in fields(Press):
        if setting.name not in heeded and getattr(press, setting.name) != setting.default:
            flag = "no-marks" if setting.name == "marks" else setting.name.replace("_", "-")
            raise WrongCall(Message("commands.idle-flag", flag=flag, job=job))


def _deck(
    game: Compiled, what: Output, out: Path, language: str | None, press: Press
) -> tuple[dict[str, bytes], tuple[Diagnostic, ...]]:
    from rulewright.compiler.print.cards.printing import Deck
    from rulewright.compiler.print.sheets.printing import Sheets

    deck = Deck(game, language, press)
    if what == "calibration":
        return {out.name: deck.calibration()}, ()
    if what == "box":
        from rulewright.compiler.print.box.printing import Box

        if (box := Box(deck)).is_empty and not box.warnings:
            raise WrongCall(Message("box.empty"))
        pdf = {} if box.is_empty else {out.name: box.pdf()}
        return pdf, tuple(box.warnings)
    if not deck.cards:
        return {}, ()
    match out.suffix.lower():
        case ".png":
            from rulewright.compiler.print.cards.png_export import service_files

            files = service_files(deck, out.stem)
        case ".json":
            from rulewright.compiler.print.cards.tabletop_simulator import tabletop_files

            files = tabletop_files(deck, out)
        case _:
            files = {out.name: deck.pdf()}
    return files, (*Sheets(game, language).warnings(), *deck.warnings)


def _sheet(sheets: "Sheets", what: Output, format_: "Format", press: Press) -> bytes:
    if what != "reference":
        writers = {"rules": sheets.rules, "guide": sheets.guide, "vocabulary": sheets.vocabulary}
        writers |= {"lookup": sheets.lookup, "campaign": sheets.campaign}
        return writers[what](format_)
    if press.size is None or press.size.lower() == "page":
        return sheets.reference(format_, press.size and "page")
    return sheets.reference(format_, card_size(press.size))


def _translation(game: Compiled, out: Path, language: str | None) -> bytes:
    """The game's texts as a catalogue, or the tool's own as a file of words to start from."""
    from rulewright.compiler.print.sheets.printing import translation
    from rulewright.compiler.wording.language import BUNDLED

    out = Path(os.path.realpath(out))
    if out.suffix.lower() == ".po":
        return translation(game, language or out.stem, out if out.exists() else None)
    if out.exists():
        raise WrongCall(Message("commands.translation-exists", name=out))
    return (BUNDLED / "en.toml").read_bytes()
