"""One phrase, passage or thing as an entry of a document."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from rulewright.compiler.print.sheets.document import MARK, Block, Entry, Paragraph, Steps
from rulewright.compiler.wording import (
    block_statements,
    calls,
    directives,
    noun_phrases,
    reactions,
    second_person,
    voice,
)
from rulewright.compiler.wording.definitions import definition
from rulewright.compiler.wording.event_text import event_text
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import (
    Line,
    finished,
    paragraph,
    sentence,
    stopped,
    with_subjects_shared,
)
from rulewright.compiler.wording.localizer import Value
from rulewright.compiler.wording.printed_parts import is_self_evident
from rulewright.compiler.wording.rich_text import (
    Icon,
    Runs,
    Styled,
    capitalised,
    merged,
    plain,
    styled,
    without_start,
)
from rulewright.compiler.wording.scope import Scope, Writer, anchor, uses
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.game import Passage
from rulewright.dsl.program.rules import Modifier, Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def words(writer: Writer, key: str, /, **values: Value) -> Runs:
    """One of the sheet's own titles or sentences, finished."""
    localizer = writer.localizer
    return localizer.language.spaced(capitalised(localizer.phrase(f"sheet.{key}", **values)))


def sentences(writer: Writer, facts: list[Runs]) -> Runs:
    """As one paragraph."""
    return merged([run for fact in facts for run in (" ", *sentence(writer.localizer, fact))][1:])


def prose(writer: Writer, entity: Entity) -> list[Block]:
    """Its `text` paragraphs. With `print list`, the first introduces the others as bullets."""
    found = _paragraphs(writer, entity)
    if len(found) > 1 and directives.mark(entity, "list"):
        return [found[0], Steps(tuple(Line(item.runs) for item in found[1:]), None)]
    return [*found]


def _paragraphs(writer: Writer, entity: Entity) -> list[Paragraph]:
    if not isinstance(entity, Phrase):
        return [Paragraph(writer.localizer.runs(text)) for text in entity.prose]
    scope = writer.scope().of_phrase(entity)
    said = [noun_phrases.worded(scope, text) for text in entity.explanation]
    spaced = writer.localizer.language.spaced
    own = [Paragraph(spaced(capitalised(runs))) for runs in said]
    return [*own] or [Paragraph(writer.localizer.runs(text)) for text in entity.prose]


def listing(writer: Writer, lines: list[Line], *, numbered: bool = True) -> list[Block]:
    """A lone step is a paragraph, not a list of one."""
    done = finished(writer.localizer, lines)
    if len(done) == 1:
        first = done[0]
        inner = None if first.options or len(first.children) < 2 else 1
        return [Paragraph(first.runs), *([Steps(first.children, inner)] if first.children else [])]
    several = sum(not line.continues for line in done) > 1
    return [Steps(done, 1 if numbered and several else None)] if done else []


def body_lines(writer: Writer, phrase: Phrase) -> list[Line]:
    scope = voice.scope_of(writer, phrase)
    lines = block_statements.rule_body(scope, phrase.body, phrase)
    return [*lines, *calls.answered(scope, phrase)] if lines else []


def phrase_entry(writer: Writer, phrase: Phrase) -> Entry | None:
    """None if there is nothing to say of it but its own wording."""
    blocks, title = prose(writer, phrase), phrase_title(writer, phrase)
    is_section = phrase.role == "phase"
    told = not directives.mark(phrase, "text") and (
        is_section or not is_self_evident(writer.program, phrase)
    )
    if told and phrase.expression is not None:
        scope = voice.scope_of(writer, phrase)
        if not (blocks or phrase.title):
            return _defined(writer, phrase, definition(scope, phrase, fixed(title)))
        subject = fixed(scope.say(f"define.{'applies' if phrase.role == 'condition' else 'this'}"))
        if phrase.role == "value" and phrase.title and phrase.wording:
            subject = fixed(voice.heading(scope, phrase))  # It is by these words that rules use it.
        line = definition(scope, phrase, subject)
        said = merged((*subject.plain, " ", *line.runs))
        blocks += listing(writer, [evolve(line, runs=said)], numbered=False)
    elif told:
        lines = _only_phases(writer, phrase) or body_lines(writer, phrase)
        steps = len(lines)
        lines = lines if blocks else _without_echo(writer, title, lines)
        scope = voice.scope_of(writer, phrase)
        if lines and not (blocks or phrase.title or is_section) and phrase.wording:
            return _when_it_happens(
                scope, phrase, lines, "after" if len(lines) < steps else "instead"
            )
        short = None if is_section else paragraph(lines)
        blocks += listing(writer, [Line(short)] if short else lines)
    if not blocks:
        return None
    if is_section:
        return Entry(title, anchor(phrase), tuple(blocks), "section", own_icon(phrase))
    return _run_in(writer, phrase, title, blocks)


def _when_it_happens(scope: Scope, phrase: Phrase, lines: list[Line], timing: str) -> Entry:
    """ "**When you play a card,** discard it". Its words alone would read as an order."""
    localizer, language = scope.localizer, scope.localizer.language
    assert phrase.wording is not None
    said = noun_phrases.worded(scope.indefinite(*phrase.parameters), phrase.wording)
    lead = scope.say(f"when.{timing}", deed=fixed(second_person.as_statement(language, said)))
    if each := _one_at_a_time(scope, phrase):
        lead, lines = each
    first, blocks = lines[0], listing(scope.writer, lines)
    if (len(lines) == 1 or not each) and (short := paragraph(with_subjects_shared(scope, lines))):
        blocks = [Paragraph(language.spaced(stopped(localizer, short)))]
    elif len(lines) == 1:
        blocks[0] = Paragraph(
            language.spaced(stopped(localizer, first.runs, ":" if first.children else "."))
        )
    stop = "," if isinstance(blocks[0], Paragraph) and not each else ":"
    return Entry(
        sentence(localizer, lead, stop), anchor(phrase), tuple(blocks), icon=own_icon(phrase)
    )


def _one_at_a_time(scope: Scope, phrase: Phrase) -> tuple[Runs, list[Line]] | None:
    """ "When you draw cards, do this for each card", for a phrase that only repeats its steps."""
    match phrase.body:
        case (s.Repeat(times=x.LocalValue(n), body=steps),) if n in phrase.parameters:
            leaves = any(isinstance(part, s.Stop | s.StopRepeating) for part in walk(steps))
            if leaves or uses(n, steps) or not scope.can_say("when.each"):
                return None
            holes = tuple(x.LocalValue(hole, hole.type) for hole in phrase.parameters)
            deed, noun = reactions.of_any_number(
                scope.indefinite(*phrase.parameters), phrase, holes, n
            )
            if one := noun and scope.localizer.language.singular(noun):
                return scope.say(
                    "when.each", deed=fixed(deed), noun=one
                ), block_statements.rule_body(scope, steps)
    return None


def _without_echo(writer: Writer, title: Runs, lines: list[Line]) -> list[Line]:
    """Under the title "Lose a boat", a first step "lose 1 boat" has been said already."""
    genders = (*writer.localizer.language.grammar["genders"], "any")
    ones = {writer.localizer.say(f"names.a.{gender}", noun="").strip() for gender in genders}

    def bare(runs: Runs) -> list[str]:
        said = plain(runs).replace("’", "'").casefold()
        return ["1" if word in ones else word for word in said.split()]

    is_echo = lines and not lines[0].children and bare(lines[0].runs) == bare(title)
    return lines[1:] if is_echo else lines


def _defined(writer: Writer, phrase: Phrase, line: Line) -> Entry:
    """One sentence, whose first words are the title: "**A player is rich** if they have…"."""
    localizer = writer.localizer
    said = localizer.language.spaced(stopped(localizer, line.runs, ":" if line.children else "."))
    cases = [Steps(finished(localizer, line.children), None)] if line.children else []
    title = phrase_title(writer, phrase)
    return Entry(title, anchor(phrase), (Paragraph(said), *cases), icon=own_icon(phrase))


def listed_phases(phrase: Phrase) -> list[Phrase]:
    """The phases that this one runs in turn, if it does nothing else."""
    printed = [step for step in phrase.body if not isinstance(step, s.Quietly)]
    holes = {x.LocalValue(hole, hole.type) for hole in phrase.parameters}
    phases = [
        step.phrase
        for step in printed
        if isinstance(step, s.Do) and step.phrase.role == "phase" and step.phrase.title
        if set(step.arguments) <= holes
    ]
    return phases if len(phases) == len(printed) > 1 else []


def _only_phases(writer: Writer, phrase: Phrase) -> list[Line]:
    phases = listed_phases(phrase)
    writer.mentioned += phases
    titles = tuple(Line(styled(writer.localizer.runs(p), "link", anchor(p))) for p in phases)
    return [Line(writer.scope().say("phases"), titles)] if titles else []


def phrase_title(writer: Writer, phrase: Phrase) -> Runs:
    is_named = phrase.role == "phase" and not block_statements.has_own_words(writer.scope(), phrase)
    if phrase.title or is_named or phrase.wording is None:
        return writer.localizer.runs(phrase)
    said = voice.heading(voice.scope_of(writer, phrase), phrase)
    return writer.localizer.language.spaced(capitalised(said))


def own_icon(entity: Entity) -> Icon | None:
    """To stand beside its name."""
    return Icon(entity.icon, "") if entity.icon else None


def rule_entry(writer: Writer, written: Reaction | Modifier) -> Entry | None:
    """A reaction or modifier, which has no title: its first words say when it applies."""
    blocks = listing(writer, reactions.rule(writer.scope(), written), numbered=False)
    return Entry((), rule_anchor(written), tuple(blocks)) if blocks else None


def open_events(writer: Writer) -> Iterator[Entry]:
    """What all may read of each event card: a reaction's back, and a modifier's front."""
    for number, rule in enumerate(writer.placement.event_rules, 1):
        text, localizer = event_text(writer, rule), writer.localizer
        title = sentence(localizer, localizer.phrase("deck.event.title", n=number))
        lines = text.back if isinstance(rule, Reaction) else text.front
        yield Entry(title, f"event-{number}", tuple(listing(writer, list(lines), numbered=False)))


def rule_anchor(written: Reaction | Modifier) -> str:
    """Tells it from the phrase's others, whichever variants are in play."""
    file = zlib.crc32(Path(written.span.file).name.encode())
    return f"{anchor(written.phrase)}-{file:x}-{written.span.line}"


def run_on(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """With each reaction of one sentence in the paragraph of the rule that it changes, where that
    stands just before it."""
    joined: list[Block] = []
    for block in blocks:
        match joined[-1:], block:
            case [Entry(blocks=(*before, Paragraph() as last)) as rule], Entry(
                title=(), blocks=(Paragraph() as more,)
            ) as reaction if reaction.anchor.startswith(f"{rule.anchor}-") and rule.title:
                runs = merged((*last.runs, MARK * rule.assumed, " ", *more.runs))
                blocks_ = (*before, evolve(last, runs=runs))
                joined[-1] = evolve(rule, blocks=blocks_, assumed=reaction.assumed)
            case _:
                joined.append(block)
    return tuple(joined)


def passage_entry(writer: Writer, passage: Passage) -> Entry:
    """An assumption or a ruling has its sentence where a rule has its title."""
    localizer, blocks = writer.localizer, prose(writer, passage)
    if passage.role in ("assumption", "ruling"):
        own = [Paragraph(localizer.runs(passage))] if passage.title else []
        return Entry((), anchor(passage), (*own, *blocks))
    return _run_in(writer, passage, localizer.runs(passage), blocks)


def _run_in(writer: Writer, entity: Entity, title: Runs, blocks: list[Block]) -> Entry:
    """A text that begins with its own title has those words set bold, and not said twice."""
    first = blocks[0] if blocks else None
    if isinstance(first, Paragraph) and (rest := without_start(first.runs, plain(title) + " ")):
        blocks = [Paragraph(rest), *blocks[1:]]
    else:
        title = sentence(writer.localizer, title)
    return Entry(title, anchor(entity), tuple(blocks), icon=own_icon(entity))


def thing_blocks(writer: Writer, thing: Thing, *, stats: bool = True) -> list[Block]:
    """All that a thing says. Without `stats`, its fields are left to a table."""
    text, localizer = thing_text(writer, thing, set(writer.read)), writer.localizer
    facts = [*text.traits, *text.parts]
    for stat in text.stats if stats else ():
        label = (evolve(stat.icon, label=""), "\u00a0", *stat.label) if stat.icon else stat.label
        facts.append(localizer.phrase("sheet.stat", label=fixed(label), value=fixed(stat.value)))
    blocks: list[Block] = [Paragraph(story, "story") for story in text.story]
    paragraphs = (sentences(writer, [*facts, *text.prose[:1]]), *text.prose[1:])
    blocks += [Paragraph(runs) for runs in paragraphs if runs]
    rules = list(text.rules)
    if len(rules) == 1 and not text.story:
        # A bold heading would run on from the thing's own bold name.
        first, *rest = rules[0].runs
        if isinstance(first, Styled) and first.style == "strong":
            rules = [evolve(rules[0], runs=(evolve(first, style="emphasis"), *rest))]
    return [*blocks, *listing(writer, rules, numbered=False)]


def thing_entry(writer: Writer, thing: Thing, *, stats: bool = True) -> Entry:
    blocks, title = thing_blocks(writer, thing, stats=stats), writer.localizer.runs(thing)
    if any(isinstance(block, Paragraph) and block.style == "story" for block in blocks):
        return Entry(title, anchor(thing), tuple(blocks), "section", own_icon(thing))
    # Among things that have icons, one with none is known by its kind's.
    borrows = thing.kind.icon and not thing.icon and any(t.icon for t in thing.kind.things)
    icon = own_icon(thing.kind if borrows else thing)
    return Entry(sentence(writer.localizer, title), anchor(thing), tuple(blocks), icon=icon)
