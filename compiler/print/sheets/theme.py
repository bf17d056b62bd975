"""How a game looks in print: the default, and what the `print` lines of its headings change."""

from pathlib import Path
from typing import Any

from rulewright.compiler.wording import card_directives, directives
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Hint
from rulewright.dsl.program.game import Module, Program
from rulewright.dsl.source.project import confined, impossible_name
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

CARD_SIZES = card_directives.CARD_SIZES

DEFAULT_FONT = "Libertinus Serif"
_FONT_FILES = (".ttf", ".otf", ".ttc")


@frozen
class Theme:
    """`ink` is the text, `paper` what it stands on, `accent` the headings, and `tint` the boxes.

    `spans` has the line that named each font and template.
    """

    accent: str = "#7a2e1d"
    ink: str = "#1d1b19"
    paper: str = "#ffffff"
    tint: str = ""
    body: str = DEFAULT_FONT
    heading: str = DEFAULT_FONT
    fonts: tuple[Path, ...] = ()
    paper_size: str = "a4"
    reference: str = "tarot"
    html: Path | None = None
    markdown: Path | None = None
    spans: tuple[tuple[str, Span], ...] = ()

    def data(self) -> dict[str, str]:
        """What a template is given."""
        return {
            "accent": self.accent,
            "ink": self.ink,
            "paper": self.paper,
            "tint": self.tint or mixed(self.accent, self.paper, 0.08),
            "rule": mixed(self.accent, self.paper, 0.35),
            "body": self.body,
            "heading": self.heading,
        }


def mixed(colour: str, ground: str, share: float) -> str:
    """`share` of `colour` on `ground`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(over * share + under * (1 - share)) for over, under in pairs).hex()


def theme_of(program: Program) -> Theme:
    """A module restyles those that it uses. Raises `CompileError` for a faulty line."""
    for found in directives.findings(program):
        raise CompileError(found.code, found.problem, found.span, found.hint)
    theme = Theme()
    for module in program.modules.values():
        for words, hint in directives.lines(module):
            theme = _restyled(theme, module, words, hint)
    return theme


def _restyled(theme: Theme, module: Module, words: tuple[str, ...], hint: Hint) -> Theme:
    change: dict[str, Any]
    match words:
        case ("colour", part, colour):
            change = {part: colour.lower()}
        case ("font", part, family):
            change = {part: family, "spans": (*theme.spans, (part, hint.span))}
        case ("fonts", folder):
            fonts = _fonts(module, folder, hint.span)
            spans = ((str(font), hint.span) for font in fonts)
            change = {"fonts": (*theme.fonts, *fonts), "spans": (*theme.spans, *spans)}
        case ("paper", size):
            change = {"paper_size": size}
        case ("reference", size):
            change = {"reference": size}
        case ("template", format_, file):
            path = _inside(module, file, hint.span)
            if not path.is_file():
                raise CompileError("missing-file", Message("files.no-file", name=file), hint.span)
            change = {format_: path, "spans": (*theme.spans, (format_, hint.span))}
        case _:
            change = {}
    return evolve(theme, **change)


def _fonts(module: Module, written: str, span: Span) -> list[Path]:
    folder = _inside(module, written, span)
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    fonts = [f"{written}/{file.name}" for file in files if file.suffix.lower() in _FONT_FILES]
    if not fonts:
        hint = Message("printing.name-font-folder")
        raise CompileError(
            "missing-file", Message("printing.no-font-in-folder", name=written), span, hint
        )
    return [_inside(module, font, span) for font in fonts]


def _inside(module: Module, written: str, span: Span) -> Path:
    folder = module.path.parent.resolve()
    path = folder / written.replace("\\", "/")
    try:
        path.exists()  # A name that is too long fails only when it is looked up.
    except OSError:
        raise impossible_name(span) from None
    return confined(path, folder, written, span)
