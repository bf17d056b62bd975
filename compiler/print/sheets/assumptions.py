"""Assumptions and rulings: marked where they stand in the rules, and listed in the guide."""

from collections.abc import Iterable, Iterator

from rulewright.compiler.lock.sentences import Sentences
from rulewright.compiler.print.sheets import entries
from rulewright.compiler.print.sheets.chapters import chapter_section, with_section
from rulewright.compiler.print.sheets.components import is_shown
from rulewright.compiler.print.sheets.document import Block, Entry, Paragraph, Section, Steps
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.locator import Locator
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, merged, plain, styled
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.dsl.program.game import Passage, Program
from rulewright.dsl.value_classes import evolve

ROLES = ("ruling", "assumption")


def in_the_rules(program: Program) -> list[Passage]:
    """The assumptions and rulings that the players' sheet states or marks."""
    return [
        passage
        for passage in program.passages
        if passage.role in ROLES and is_shown(program, passage)
        if not directives.mark(passage, "guide")
    ]


def with_assumptions(writer: Writer, sections: list[Section], locator: Locator) -> list[Section]:
    """Puts each one's sentence after the rule that it speaks of, or else in its own chapter.

    One that is `obvious` is said by that rule already, so the rule only gets the mark. Of several
    rules, the first counts.
    """
    passages = in_the_rules(writer.program)
    if not passages:
        return sections
    sentences = Sentences(locator.bodies)
    after: dict[str, list[Entry]] = {}
    marked: set[str] = set()
    homeless: list[Section] = []
    for passage in passages:
        rules = [body.source for body in sentences.spoken_of(passage)]
        places = list(filter(None, map(locator.anchor_of, rules)))
        entry = Entry((), anchor(passage), (Paragraph(_text(writer, passage)),), assumed=True)
        own = chapter_section(writer, passage.home, "rules", entry)
        if directives.mark(passage, "obvious"):
            marked.update(
                places[:1] or (part.anchor for part in sections if part.title == own.title)
            )
            continue
        if directives.mark(passage, "setup"):
            places = ["setup"] * ("setup" in locator.titles)
        elif places and passage.home.chapter and not any(map(locator.has_entry, rules)):
            # A rule that is only told as part of another may stand far from its own chapter.
            places *= plain(locator.section_of[places[0]].title) == plain(own.title)
        if places:
            after.setdefault(places[0], []).append(entry)
        else:
            homeless.append(own)

    def annotated(blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            if isinstance(block, Entry):
                inner = tuple(annotated(block.blocks))
                yield evolve(block, blocks=inner, assumed=block.anchor in marked)
                yield from after.pop(block.anchor, ())
            else:
                yield block

    done = []
    for section in sections:
        blocks = list(annotated(section.blocks))
        own_text = [n for n, block in enumerate(blocks, 1) if not isinstance(block, Entry)]
        place = own_text[-1] if own_text else len(blocks)
        blocks[place:place] = after.pop(section.anchor, ())
        done.append(evolve(section, blocks=tuple(blocks), assumed=section.anchor in marked))
    for section in homeless:
        done = with_section(done, section)
    return done


def listed(writers: list[Writer]) -> Iterator[Block]:
    """The guide's list. The first writer has the game, and the others each have a variant of it."""
    first = writers[0]
    for role in ROLES:
        lines: dict[Runs, Line] = {}
        for writer in writers:
            titles = {variant.name: variant for variant in writer.program.variants}
            for passage in writer.program.passages:
                if passage.role != role or directives.mark(passage, "nothing"):
                    continue
                said = _text(writer, passage)
                if variant := titles.get(passage.home.variant or ""):
                    name = entries.sentences(writer, [writer.localizer.runs(variant)])
                    lines.setdefault(said, Line(merged((*styled(name, "emphasis"), " ", *said))))
                elif writer is first:
                    lines[said] = Line(said)
        if lines:
            introduction = Paragraph(words(first, f"{role}s.about"), "story")
            blocks = (introduction, Steps(tuple(lines.values()), None))
            yield Entry(words(first, f"{role}s.title"), f"the-{role}s", blocks, "section")


def _text(writer: Writer, passage: Passage) -> Runs:
    texts = (text for text in (passage.title, *passage.prose) if text)
    return entries.sentences(writer, [writer.localizer.runs(text) for text in texts])
