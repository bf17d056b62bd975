"""A game's sheets, as the bytes of a file."""

import json
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from attrs import evolve

from rulewright.compiler.sheets import differences, rulebook
from rulewright.compiler.sheets.document import Data, Document
from rulewright.compiler.sheets.reference import reference
from rulewright.compiler.sheets.theme import CARD_SIZES, PAPER_SIZES, Theme, theme_of
from rulewright.compiler.sheets.worked import texts_of, worked_examples
from rulewright.compiler.wording.language import normal_code
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.compiling import Compiled, WrongCall, compile_game
from rulewright.dsl.diagnostics import Mistake
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.truths import Setup
from rulewright.dsl.source import Span

Format = Literal["pdf", "html", "markdown"]

SMALLEST_TYPE = 6.5
"""In points, on a reference card."""
_SHORT_SHEET = 2


class Sheets:
    """The printed matter of one game in one language. Each document is worded once.

    Raises `WrongCall` for a language that has no words; `Mistake` for a hint, font, picture or
    template that cannot be used; and `RulesError` for a printed example that fails.
    """

    def __init__(self, game: Compiled, language: str | None = None, paper: str | None = None):
        self.game = game
        self.speaker = Speaker(game.program, language)
        theme = theme_of(game.program)
        self.theme = evolve(theme, paper_size=paper or theme.paper_size)

    def rules(self, format_: Format = "pdf") -> bytes:
        return self._sheet(self.rules_document, format_, columns=2)

    def reference(self, format_: Format = "pdf", size: str | None = None) -> bytes:
        """`size` is a card's, or `page` for all the faces on one sheet of paper."""
        document, size = reference(Writer(self.speaker)), size or self.theme.reference
        if format_ != "pdf":
            return self._sheet(document, format_, columns=2)
        page = CARD_SIZES.get(size) or PAPER_SIZES[self.theme.paper_size]
        layout = {"page": page, "cards": size in CARD_SIZES, "smallest": SMALLEST_TYPE}
        return self._typeset("reference.typ", document, layout)[0]

    def guide(self, format_: Format = "pdf") -> bytes:
        """It searches for a way to each ending, which takes as long as a check."""
        from rulewright.compiler.sheets.guide import guide

        return self._sheet(guide(self.game, Writer(self.speaker)), format_, columns=2)

    def vocabulary(self, format_: Format = "markdown") -> bytes:
        from rulewright.compiler.sheets.vocabulary import vocabulary

        return self._sheet(vocabulary(self.game, Writer(self.speaker)), format_, columns=1)

    @cached_property
    def rules_document(self) -> Document:
        writer = Writer(self.speaker)
        document = rulebook.rulebook(writer, self.theme)
        sections = list(document.sections)
        for key, blocks in (
            (
                "variants",
                differences.variants(writer, document, self.theme, partial(recompiled, self.game)),
            ),
            (
                "counts",
                differences.player_counts(
                    writer, document, self.theme, partial(recompiled, self.game)
                ),
            ),
            ("examples", worked_examples(self.game, self.speaker)),
        ):
            sections = rulebook.with_closing(writer, sections, key, list(blocks))
        return evolve(document, sections=tuple(sections))

    def _sheet(self, document: Document, format_: Format, columns: int) -> bytes:
        if format_ != "pdf":
            from rulewright.compiler.sheets.pages import page

            return page(document, format_, self.theme).encode()
        layout = {"page": PAPER_SIZES[self.theme.paper_size], "columns": columns, "long": False}
        pdf, pages = self._typeset("sheet.typ", document, layout)
        if pages <= _SHORT_SHEET:
            return pdf
        return self._typeset("sheet.typ", document, layout | {"long": True})[0]

    def _typeset(
        self, template: str, document: Document, layout: dict[str, Any]
    ) -> tuple[bytes, int]:
        from rulewright.compiler.sheets import typesetting

        data = Data()
        given = data.document(document) | layout
        require_glyphs(self.game, given, self.theme)
        file, span = typesetting.TEMPLATES / template, self.game.program.root.span
        with typesetting.typesetting(file, given, data.images, self.theme, span) as job:
            return job.pdf(), sum(job.report("pages"))


def recompiled(game: Compiled, setup: Setup, *, examples: bool = False) -> Program | None:
    """The very text that was compiled, in another set-up; none if it cannot be set up so."""
    root = game.program.root
    try:
        named = root.name if root.bundled else root.path
        other = compile_game(named, setup, examples=examples, unsaved=texts_of(game))
    except WrongCall:
        return None
    return other.program if other.ok else None


def translation(game: Compiled, language: str, earlier: Path | None) -> bytes:
    """A gettext catalogue of the game's texts, in all of its variants and numbers of players."""
    from rulewright.compiler.wording.catalogue import extracted

    program = game.program
    setups = [evolve(program.setup, variants=(variant.name,)) for variant in program.variants]
    setups += [evolve(program.setup, players=count) for count in program.player_counts]
    others = [recompiled(game, setup) for setup in setups]
    others.append(recompiled(game, program.setup, examples=True))
    return extracted([program, *filter(None, others)], normal_code(language), earlier)


def require_glyphs(game: Compiled, data: object, theme: Theme) -> None:
    """Raises `Mistake`, at the first line that has it, for a character that no font can print."""
    from rulewright.compiler.sheets.typesetting import missing_glyphs

    missing = missing_glyphs(json.dumps(data, ensure_ascii=False), theme)
    if not missing:
        return
    places = (
        Span(source.file, number, column + 1, column + 2)
        for source in game.sources.values()
        for number, line in enumerate(source.text.split("\n"), 1)
        if (column := line.find(missing[0])) >= 0
    )
    named = ", ".join(f"`{character}` (U+{ord(character):04X})" for character in missing)
    hint = 'bring a font that has it, with `print fonts "folder"` under the heading'
    span = next(places, game.program.root.span)
    raise Mistake("missing-glyph", f"no font can print {named}", span, hint)
