"""The campaign sheet, on which players note what one episode hands on to the next."""

from rulewright.compiler.print.sheets import rulebook
from rulewright.compiler.print.sheets.document import Block, Document, Paragraph, Table
from rulewright.compiler.print.sheets.entries import phrase_entry, words
from rulewright.compiler.wording import clauses, noun_phrases
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.rich_text import Runs, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.campaigns import Handed
from rulewright.dsl.program.types import NumberType, YesNoType
from rulewright.dsl.value_classes import evolve

_BLANK = "_" * 14


def campaign_sheet(writer: Writer) -> Document:
    """A line for each value, and then the meaning of any phrase that those lines use."""
    campaign, localizer = writer.program.campaign, writer.localizer
    rows = tuple(
        (styled(localizer.runs(line.record), "strong"), _how(writer, line), _space(writer, line))
        for line in campaign.handed
    )
    heads = tuple(words(writer, f"campaign.{key}") for key in ("line", "how", "yours"))
    terms: list[Block] = []
    explained = set()
    for phrase in writer.mentioned:  # Explaining one may mention others.
        if phrase not in explained:
            explained.add(phrase)
            terms += filter(None, [phrase_entry(writer, phrase)])
    when = words(writer, f"campaign.{'when_any' if campaign.after_defeat else 'when'}")
    return evolve(
        rulebook.titled(writer, words(writer, "campaign.title")),
        opening=(Paragraph(when, "story"), Table(heads, rows), *terms),
    )


def _how(writer: Writer, line: Handed) -> Runs:
    scope, localizer = writer.scope(), writer.localizer
    if line.passes_through:
        said = localizer.phrase("sheet.campaign.copy")
    elif isinstance(line.type, YesNoType):
        test = clauses.joined(scope, clauses.conjuncts(scope, line.value), "if")
        said = localizer.phrase("sheet.campaign.yes_if", clause=test)
    elif isinstance(line.type, NumberType):
        value, bounds = noun_phrases.term(scope, line.value), line.type
        said = localizer.phrase("sheet.campaign.number", x=value, low=bounds.low, high=bounds.high)
    else:
        said = localizer.phrase("sheet.campaign.thing", x=noun_phrases.term(scope, line.value))
    return sentence(localizer, said)


def _space(writer: Writer, line: Handed) -> Runs:
    """Where the players answer."""
    if isinstance(line.type, YesNoType):
        yes, no = (fixed(writer.localizer.runs(value)) for value in (True, False))
        return words(writer, "campaign.circle", yes=yes, no=no)
    return (_BLANK,)
