"""One phrase, passage or thing as an entry of a document."""

import zlib
from pathlib import Path

from attrs import evolve

from rulewright.compiler.sheets.document import Block, Entry, Paragraph, Steps
from rulewright.compiler.wording import clauses, hints, reactions, steps, terms
from rulewright.compiler.wording.filling import fixed
from rulewright.compiler.wording.lines import Line, finished, paragraph, sentence
from rulewright.compiler.wording.runs import Icon, Runs, capitalised
from rulewright.compiler.wording.scope import Scope, Writer, anchor
from rulewright.compiler.wording.speaker import Value
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.game import Passage
from rulewright.dsl.program.rules import Modifier, Phrase, Reaction


def words(writer: Writer, key: str, /, **values: Value) -> Runs:
    """One of the sheet's own titles or sentences, finished."""
    speaker = writer.speaker
    return speaker.language.spaced(capitalised(speaker.phrase(f"sheet.{key}", **values)))


def prose(writer: Writer, entity: Entity) -> list[Block]:
    if not isinstance(entity, Phrase):
        return [Paragraph(writer.speaker.runs(text)) for text in entity.prose]
    scope = writer.scope().of_phrase(entity)
    said = [terms.worded(scope, text) for text in entity.explanation]
    spaced = writer.speaker.language.spaced
    own = [Paragraph(spaced(capitalised(runs))) for runs in said]
    return [*own] or [Paragraph(writer.speaker.runs(text)) for text in entity.prose]


def listing(writer: Writer, lines: list[Line], *, numbered: bool = True) -> list[Block]:
    """A lone step is a paragraph, not a list of one."""
    done = finished(writer.speaker, lines)
    if len(done) == 1:
        first = done[0]
        inner = None if first.options or len(first.children) < 2 else 1
        return [Paragraph(first.runs), *([Steps(first.children, inner)] if first.children else [])]
    several = sum(not line.continues for line in done) > 1
    return [Steps(done, 1 if numbered and several else None)] if done else []


def body_lines(writer: Writer, phrase: Phrase) -> list[Line]:
    return steps.block(writer.scope().of_phrase(phrase), phrase.body)


def phrase_entry(writer: Writer, phrase: Phrase) -> Entry | None:
    """None if there is nothing to say of it but its own wording."""
    scope = writer.scope().of_phrase(phrase)
    blocks = prose(writer, phrase)
    is_section = phrase.role == "phase" and phrase.title is not None
    if not hints.mark(phrase, "text") and (is_section or not steps.is_self_evident(phrase)):
        if phrase.expression is not None:
            blocks += listing(writer, _definition(scope, phrase.expression, phrase), numbered=False)
        else:
            lines = body_lines(writer, phrase)
            short = None if is_section else paragraph(lines)
            blocks += listing(writer, [Line(short)] if short else lines)
    if not blocks:
        return None
    title = phrase_title(writer, phrase)
    if not is_section:
        title = sentence(writer.speaker, title, "." if phrase.title else ":")
    entry = Entry(title, anchor(phrase), tuple(blocks), icon=own_icon(phrase))
    return evolve(entry, style="section") if is_section else entry


def phrase_title(writer: Writer, phrase: Phrase) -> Runs:
    if phrase.title or phrase.wording is None:
        return writer.speaker.runs(phrase)
    scope = writer.scope().of_phrase(phrase).indefinite(*phrase.parameters)
    return writer.speaker.language.spaced(capitalised(terms.worded(scope, phrase.wording)))


def own_icon(entity: Entity) -> Icon | None:
    """To stand beside its name."""
    return Icon(entity.icon, "") if entity.icon else None


def _definition(scope: Scope, expression: x.Expression, phrase: Phrase) -> list[Line]:
    e = scope.resolved(expression)
    if phrase.role == "condition":
        for operator in ("and", "or"):
            tests = clauses.conjuncts(scope, e, operator)
            if len(tests) > 2:
                each = tuple(Line(clauses.clause(scope, test).plain) for test in tests)
                return [Line(scope.say(f"define.{operator}"), each, options=True)]
        return [Line(scope.say("define.condition", clause=clauses.clause(scope, e)))]
    cases = []
    while isinstance(e, x.IfElse):
        test, value = clauses.clause(scope, e.condition), terms.term(scope, e.then)
        cases.append(Line(scope.say("define.case", clause=test, x=value)))
        e = scope.resolved(e.otherwise)
    last = terms.term(scope, e)
    if not cases:
        return [Line(last.plain)]
    otherwise = Line(scope.say("define.otherwise", x=last))
    if len(cases) == 1:
        return [Line(terms.term(scope, expression).plain)]
    return [Line(scope.say("define.cases"), (*cases, otherwise), options=True)]


def rule_entry(writer: Writer, written: Reaction | Modifier) -> Entry | None:
    """A reaction or modifier, which has no title: its first words say when it applies."""
    blocks = listing(writer, reactions.rule(writer.scope(), written), numbered=False)
    return (
        Entry((), f"{anchor(written.phrase)}-{_place(written)}", tuple(blocks)) if blocks else None
    )


def _place(written: Reaction | Modifier) -> str:
    """Tells it from the phrase's others, whichever variants are in play."""
    return f"{zlib.crc32(Path(written.span.file).name.encode()):x}-{written.span.line}"


def passage_entry(writer: Writer, passage: Passage) -> Entry:
    """An assumption or a ruling has its sentence where a rule has its title."""
    speaker, blocks = writer.speaker, prose(writer, passage)
    if passage.role in ("assumption", "ruling"):
        own = [Paragraph(speaker.runs(passage))] if passage.title else []
        return Entry((), anchor(passage), (*own, *blocks))
    title = sentence(speaker, speaker.runs(passage))
    return Entry(title, anchor(passage), tuple(blocks), icon=own_icon(passage))


def thing_blocks(writer: Writer, thing: Thing) -> list[Block]:
    text, speaker = thing_text(writer, thing), writer.speaker
    facts = [*text.traits, *text.parts]
    for stat in text.stats:
        label = (evolve(stat.icon, label=""), "\u00a0", *stat.label) if stat.icon else stat.label
        facts.append(speaker.phrase("sheet.stat", label=fixed(label), value=fixed(stat.value)))
    blocks: list[Block] = [Paragraph(story, "story") for story in text.story]
    if facts:
        said = tuple(run for fact in facts for run in (*sentence(speaker, fact), " "))
        blocks.append(Paragraph(said[:-1]))
    blocks += [Paragraph(runs) for runs in text.prose]
    return [*blocks, *listing(writer, list(text.rules), numbered=False)]


def thing_entry(writer: Writer, thing: Thing) -> Entry:
    blocks, title = thing_blocks(writer, thing), writer.speaker.runs(thing)
    if any(isinstance(block, Paragraph) and block.style == "story" for block in blocks):
        return Entry(title, anchor(thing), tuple(blocks), "section", own_icon(thing))
    title = sentence(writer.speaker, title)
    return Entry(title, anchor(thing), tuple(blocks), icon=own_icon(thing))
