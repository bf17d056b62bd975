"""A game's sheets, as the bytes of a file."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from rulewright.compiler.errors import without_error
from rulewright.compiler.print.lengths import paper_size
from rulewright.compiler.print.sheets import rulebook
from rulewright.compiler.print.sheets.campaign import campaign_sheet
from rulewright.compiler.print.sheets.document import MARK, Data, Document, Entry, Section, entries
from rulewright.compiler.print.sheets.entries import open_events, run_on, words
from rulewright.compiler.print.sheets.look_up import look_up_sheet
from rulewright.compiler.print.sheets.player_counts import player_counts
from rulewright.compiler.print.sheets.reference import SHARED_FACES, reference
from rulewright.compiler.print.sheets.setups import printed_examples, recompiled
from rulewright.compiler.print.sheets.table_picture import with_setup_picture
from rulewright.compiler.print.sheets.theme import CARD_SIZES, Theme, theme_of
from rulewright.compiler.print.sheets.variants import variants
from rulewright.compiler.print.sheets.worked_examples import with_examples
from rulewright.compiler.wording.language import normal_code
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve

Format = Literal["pdf", "html", "markdown"]
Sides = tuple[float, float] | None
"""A card's width and height in millimetres; none for ordinary paper."""

SMALLEST_TYPE = 6.5
"""In points, on a reference card."""
MOST_FACES = 4
"""Over how many tarot cards the turn, or the summary on its back, may run on."""
_MOST_RATIO = 3


class Sheets:
    """The printed matter of one game in one language. Each document is worded once.

    Raises `WrongCall` for a language that has no words; `CompileError` for a hint, font, picture or
    template that cannot be used, or a card that does not fit; and `RulesError` for a printed
    example that fails.
    """

    def __init__(self, game: Compiled, language: str | None = None, paper: str | None = None):
        self.game = game
        self.localizer = Localizer(game.program, language)
        theme = theme_of(game.program)
        self.theme = evolve(theme, paper_size=paper or theme.paper_size)

    def rules(self, format_: Format = "pdf") -> bytes:
        return self._sheet(self.rules_document, format_, columns=2)

    def rules_for_the_screen(self) -> bytes:
        """The rules in HTML, with what lies on the table of the event cards: a page has no deck."""
        document, writer = self.rules_document, Writer(self.localizer)
        if events := list(open_events(writer)):
            title = self.localizer.runs(self.localizer.say("deck.event.pile"))
            after = sum(part.anchor in ("aim", "components", "setup") for part in document.sections)
            sections = list(document.sections)
            sections.insert(after, Section(title, "events", tuple(events)))
            document = evolve(document, sections=tuple(sections))
        return self._sheet(document, "html", columns=2)

    def reference(
        self, format_: Format = "pdf", size: str | tuple[float, float] | None = None
    ) -> bytes:
        """`size` is a card's name, its sides in millimetres, or `page` for ordinary paper."""
        document, size = reference(Writer(self.localizer)), size or self.theme.reference
        if format_ != "pdf":
            return self._sheet(document, format_, columns=2)
        sides = CARD_SIZES.get(size) if isinstance(size, str) else size
        layout = {
            "page": sides or paper_size(self.theme.paper_size),
            "cards": sides is not None,
            "smallest": SMALLEST_TYPE,
            "most": [_most_cards(face, sides) for face in document.sections],
        }
        pdf, unfit = self._typeset("reference.typ", document, layout, "unfit")
        if unfit:
            named = (
                size
                if isinstance(size, str)
                else Message("printing.size", width=size[0], height=size[1])
            )
            raise self._does_not_fit(document.sections[unfit[0]], named, sides)
        return pdf

    def guide(self, format_: Format = "pdf") -> bytes:
        """It searches for a way to each ending, which takes as long as a check."""
        from rulewright.compiler.print.sheets.guide import guide

        return self._sheet(guide(self.game, Writer(self.localizer)), format_, columns=1)

    def lookup(self, format_: Format = "pdf") -> bytes:
        if self.lookup_document is None:
            raise WrongCall(Message("puzzles.no-tables", name=self.game.program.root.name))
        return self._sheet(self.lookup_document, format_, columns=1)

    @cached_property
    def lookup_document(self) -> Document | None:
        """The look-up tables, if some puzzle has one."""
        return look_up_sheet(Writer(self.localizer)) if looked_up(self.game.program) else None

    def campaign(self, format_: Format = "pdf") -> bytes:
        """An episode that hands on nothing of its own has the sheet of the one before it."""
        program = self.game.program
        if self.campaign_document:
            return self._sheet(self.campaign_document, format_, columns=1)
        if program.campaign.earlier is None:
            raise WrongCall(Message("campaigns.no-sheet", name=program.root.name))
        earlier = without_error(self.game.earlier_episode())
        return Sheets(earlier, self.localizer.code, self.theme.paper_size).campaign(format_)

    @cached_property
    def campaign_document(self) -> Document | None:
        has_one = self.game.program.campaign.has_own_sheet
        return campaign_sheet(Writer(self.localizer)) if has_one else None

    def vocabulary(self, format_: Format = "markdown") -> bytes:
        from rulewright.compiler.print.sheets.vocabulary import vocabulary

        return self._sheet(vocabulary(self.game, Writer(self.localizer)), format_, columns=1)

    def warnings(self) -> list[Diagnostic]:
        """One, if texts were asked for in a language in which the game does not have them."""
        from rulewright.compiler.wording.extraction import untranslated

        code, own = self.localizer.code, self.game.program.root.language
        lacking = (
            [] if code.partition("-")[0] == own.partition("-")[0] else untranslated(self.localizer)
        )
        if not lacking:
            return []
        message = Message("printing.untranslated", language=code)
        if len(lacking) > 1:
            message = Message("printing.several-untranslated", language=code, n=len(lacking) - 1)
        hint = Message("printing.add-translation", language=code)
        return [Diagnostic("missing-translation", message, lacking[0].span, "warning", hint)]

    @cached_property
    def rules_document(self) -> Document:
        writer = Writer(self.localizer)
        document = rulebook.rulebook(writer, self.theme)
        sections = list(document.sections)
        if counts := list(player_counts(self.game, writer, document, self.theme)):
            after = sum(part.anchor in ("aim", "components", "setup") for part in sections)
            sections.insert(after, rulebook.section(writer, "counts", counts))
        told = list(variants(self.game, writer, document, self.theme))
        sections = rulebook.with_closing(writer, sections, "variants", told)
        sections = with_setup_picture(writer, sections, self.theme)
        sections = with_examples(self.game, writer, sections, self.theme)
        parts: list[Section | Entry] = [*sections]
        parts += (entry for part in sections for entry in entries(part.blocks))
        note = [(f"{MARK}\u00a0", *words(writer, "assumed"))] * any(p.assumed for p in parts)
        sections = [evolve(part, blocks=run_on(part.blocks)) for part in sections]
        return evolve(document, sections=tuple(sections), credits=(*note, *document.credits))

    def _sheet(self, document: Document, format_: Format, columns: int) -> bytes:
        if format_ != "pdf":
            from rulewright.compiler.print.sheets.html_markdown import page

            return page(document, format_, self.theme).encode()
        layout = {"page": paper_size(self.theme.paper_size), "columns": columns}
        return self._typeset("sheet.typ", document, layout)[0]

    def _does_not_fit(self, face: Section, size: Message | str, sides: Sides) -> CompileError:
        program, most = self.game.program, _most_cards(face, sides)
        things = (thing for thing in program.things if thing and anchor(thing) == face.anchor)
        room = Message("printing.reference-room", n=most, size=size)
        return CompileError(
            "text-overflow",
            Message(
                "printing.reference-overflows",
                title=plain(face.title),
                room=room,
                language=self.localizer.code,
                size=SMALLEST_TYPE,
            ),
            next(things, program.root).span,
            Message("printing.give-reference-room"),
        )

    def _typeset(
        self, template: str, document: Document, layout: dict[str, Any], report: str = ""
    ) -> tuple[bytes, list[Any]]:
        """With the values that the template reports under that label."""
        from rulewright.compiler.print.sheets import typesetting

        data = Data()
        given = data.document(document) | layout
        require_glyphs(self.game, given, self.theme)
        file, span = typesetting.TEMPLATES / template, self.game.program.root.span
        with typesetting.typesetting(file, given, data.images, self.theme, span) as job:
            return job.pdf(), job.report(report) if report else []


def _most_cards(face: Section, sides: Sides) -> int:
    """Smaller cards may be more, so that they have as much room in all."""
    if face.anchor not in SHARED_FACES:
        return 1
    ratio = math.prod(CARD_SIZES["tarot"]) / math.prod(sides) if sides else 1
    return round(MOST_FACES * min(max(ratio, 1), _MOST_RATIO))


def translation(game: Compiled, language: str, earlier: Path | None) -> bytes:
    """A gettext catalogue of the game's texts, in all of its variants and numbers of players."""
    from rulewright.compiler.wording.extraction import extracted

    program = game.program
    setups = [evolve(program.setup, variants=(variant.name,)) for variant in program.variants]
    setups += [evolve(program.setup, players=count) for count in program.player_counts]
    others = [recompiled(game, setup) for setup in setups]
    others += [result.graph.program for result in printed_examples(game)]
    return extracted([program, *filter(None, others)], normal_code(language), earlier)


def require_glyphs(game: Compiled, data: object, theme: Theme) -> None:
    """Raises `CompileError` at the first line with a character that no font can print."""
    from rulewright.compiler.print.sheets.typesetting import missing_glyphs

    missing = missing_glyphs(json.dumps(data, ensure_ascii=False), theme)
    if not missing:
        return
    places = (
        Span(source.file, number, column + 1, column + 2)
        for source in game.sources.values()
        for number, line in enumerate(source.text.split("\n"), 1)
        if (column := line.find(missing[0])) >= 0
    )
    named = [f"`{character}` (U+{ord(character):04X})" for character in missing]
    hint = Message("printing.bring-font")
    span = next(places, game.program.root.span)
    raise CompileError(
        "missing-glyph", Message("printing.missing-glyph", characters=named), span, hint
    )
