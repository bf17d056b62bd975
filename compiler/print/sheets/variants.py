"""Variants, each told as the parts of the sheet that it changes."""

from collections.abc import Iterator

from rulewright.compiler.print.sheets import entries
from rulewright.compiler.print.sheets.diff import changes, units
from rulewright.compiler.print.sheets.document import Block, Document, Entry, Paragraph
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.rulebook import rulebook
from rulewright.compiler.print.sheets.setups import recompiled
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.game import Variant
from rulewright.dsl.value_classes import evolve


def variants(game: Compiled, writer: Writer, base: Document, theme: Theme) -> Iterator[Block]:
    """One that includes another is told as what it changes in that one."""
    program, sheets = writer.program, dict[str, Document]()
    for variant in program.variants:
        if directives.mark(variant, "nothing"):
            continue
        setup = evolve(program.setup, variants=(*program.setup.variants, variant.name))
        other = program if variant.active else recompiled(game, setup)
        if other is None:
            continue
        there = Writer(Localizer(other, writer.localizer.code))
        own = next(each for each in other.variants if each.name == variant.name)
        blocks = [*entries.prose(there, own), *_relations(there, own)]
        if variant.active:
            blocks.append(Paragraph(words(writer, "variant.in_play"), "story"))
        else:
            sheets[variant.name] = sheet = rulebook(there, theme)
            before = next((sheets[name] for name in variant.includes if name in sheets), base)
            only_new = bool(directives.mark(variant, "text"))
            blocks += changes(writer, units(before), units(sheet), only_new=only_new)
        icon = entries.own_icon(variant)
        yield Entry(writer.localizer.runs(variant), anchor(variant), tuple(blocks), "section", icon)


def _relations(writer: Writer, variant: Variant) -> Iterator[Block]:
    titles = {
        other.name: fixed(writer.localizer.phrase("rules.quoted", x=writer.localizer.text(other)))
        for other in writer.program.variants
    }
    for key, names in (("includes", variant.includes), ("excludes", variant.excludes)):
        if names and not (key == "includes" and directives.mark(variant, "text")):
            said = tuple(titles[name] for name in names if name in titles)
            yield Paragraph(words(writer, f"variant.{key}", x=said), "story")
