"""The examples that are marked `printed`, told from what happens when they are run."""

import re
from collections.abc import Container, Iterator
from itertools import groupby, takewhile

from rulewright.compiler.checks.examples.runner import Result
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play import log
from rulewright.compiler.play.log_entries import Entry as LogEntry
from rulewright.compiler.play.log_entries import LogBuilder, LogMessage
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.visibility import ALL_KNOWING
from rulewright.compiler.print.sheets import entries
from rulewright.compiler.print.sheets.chapters import chapter_section, with_section
from rulewright.compiler.print.sheets.components import is_shown
from rulewright.compiler.print.sheets.document import Block, Entry, Paragraph, Section, Table
from rulewright.compiler.print.sheets.rulebook import with_closing
from rulewright.compiler.print.sheets.setups import printed_examples
from rulewright.compiler.print.sheets.sums import sums
from rulewright.compiler.print.sheets.table_picture import example_picture
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.wording import block_statements, clauses
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Runs, capitalised, edited, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program import claims as t
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Setting, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NumberType, YesNoType
from rulewright.dsl.program.walk import Part, walk

_CHOICES = ("chooses", "chooses_together", "passes", "passes_together")
_MOST_MOVES = 6
_LABEL = re.compile("[“«„](.*)[”»“]")


def with_examples(
    game: Compiled, writer: Writer, sections: list[Section], theme: Theme
) -> list[Section]:
    """An example under a `chapter` line that heads no rule goes to the chapter of that title.
    The others have a section of their own."""
    localizer, program = writer.localizer, game.program
    ruled = [*program.phrases, *program.passages, *program.kinds]
    headings = {e.home.chapter.text.versions[0].span for e in ruled if e.home.chapter}
    apart: list[Block] = []
    for result in printed_examples(game):
        if _still_holds(program, result):
            own = Writer(Localizer(result.graph.program, localizer.code, localizer.folder))
            own.has_first_player = False  # An example calls every player by their seat.
            entry, home = _worked(own, result, theme), result.example.home
            chapter = chapter_section(own, home, "examples", entry)
            is_placed = home.chapter and home.chapter.text.versions[0].span not in headings
            if is_placed and any(part.title == chapter.title for part in sections):
                sections = with_section(sections, chapter)
            else:
                apart.append(entry)
    return with_closing(writer, sections, "examples", apart)


def _still_holds(printed: Program, result: Result) -> bool:
    """An example is run on its own module, in its own set-up. It would mislead on a sheet that has
    changed a figure or a rule which it uses."""
    own, setup = result.graph.program, result.example.setup
    if setup.variants or setup.players:
        return True
    stated = {name for name, _ in setup.settings}
    values = {each.span: each.value for each in printed.settings if each.name not in stated}
    overridden = {phrase.replaces.span for phrase in printed.phrases if phrase.replaces}
    overridden -= {phrase.replaces.span for phrase in own.phrases if phrase.replaces}
    for used in _used(result):
        if isinstance(used, Phrase) and used.span in overridden:
            return False
        if isinstance(used, Setting) and values.get(used.span, used.value) != used.value:
            return False
    return True


def _used(result: Result) -> set[Phrase | Setting]:
    """The rules in which something happened, and the figures that their steps work with."""
    graph = result.graph
    origins = {graph.nodes[event.node].origin for part in result.log for event in part.events}
    rules = (graph.rules[origin.rule].source for origin in origins)
    found: set[Phrase | Setting] = {rule for rule in rules if isinstance(rule, Phrase)}
    waiting = [*walk(*(rule.body for rule in found if isinstance(rule, Phrase)))]
    while waiting:
        match waiting.pop():
            case x.SettingValue(setting=setting, type=NumberType() | YesNoType()):
                found.add(setting)
            case s.Do(phrase=phrase) if not phrase.log:
                found.add(phrase)  # It may have run and left no event.
            case x.Use(phrase=phrase) if phrase not in found:
                found.add(phrase)
                waiting += walk(phrase.expression)
    return found


def _worked(writer: Writer, result: Result, theme: Theme) -> Entry:
    """The position, what happens, and the sums. The designer's text stands for what happens."""
    example, localizer = result.example, writer.localizer
    picture, added_up = example_picture(writer, result, theme), sums(writer, result)
    blocks: list[Block] = [*picture, *entries.prose(writer, example)]
    has_figures = any(c.isdigit() for text in example.prose for c in localizer.text(text))
    if not example.prose:
        blocks += [*([] if picture else _scene(writer, example)), *_moves(writer, result)]
    elif not (picture or added_up or has_figures):
        blocks += _moves(writer, result, _MOST_MOVES)
    blocks += [Paragraph(sentence(localizer, said)) for said in dict.fromkeys(added_up.values())]
    if not example.prose:
        blocks += _outcome(writer, example, added_up)
    title = localizer.runs(example)
    variants = tuple(variant for variant in writer.program.variants if variant.active)
    if variants:
        title = entries.words(writer, "example.with", title=fixed(title), x=variants)
    return Entry(title, "", tuple(blocks), "box")


def _scene(writer: Writer, example: t.Example) -> list[Block]:
    given = [run for run in example.lines or () if isinstance(run, t.Run) and run.word == "given"]
    lines = block_statements.block(
        writer.scope(), tuple(step for run in given for step in run.body)
    )
    if any(line.children for line in lines):
        return entries.listing(writer, lines, numbered=False)
    return [Paragraph(entries.sentences(writer, [line.runs for line in lines]))] if lines else []


def _outcome(writer: Writer, example: t.Example, summed: Container[x.Expression]) -> list[Block]:
    """What it checks once all has happened, but for who has won and what is `summed` already."""
    checks = t.Expect | t.ExpectOffer | t.ExpectChooser
    last = takewhile(lambda line: isinstance(line, checks), reversed(example.lines or ()))
    checked = [line.condition for line in last if isinstance(line, t.Expect)][::-1]
    tests = [test for all_ in checked for test in clauses.conjuncts(writer.scope(), all_)]
    said = [
        clauses.clause(writer.scope(), test).plain
        for test in tests
        if test not in summed and not any(_is_unfit(writer, part) for part in walk(test))
    ]
    if not said:
        return []
    # What has been counted is exact, and need not be called so.
    exactly = plain(writer.scope().say("count.exactly", n=""))
    said = [
        tuple(edited(run, lambda text: text.replace(exactly, "")) for run in runs) for runs in said
    ]
    together = fixed(listed(writer.localizer.language, said))
    return [Paragraph(entries.words(writer, "example.result", x=together))]


def _is_unfit(writer: Writer, part: Part) -> bool:
    if isinstance(part, x.FieldValue):
        return not writer.is_for_players(part.field) or not is_shown(writer.program, part.field)
    return isinstance(part, x.HasWon | x.TheEnding | x.HasSeen)


def _moves(writer: Writer, result: Result, most: int | None = None) -> list[Block]:
    """Each choice beside all that follows from it; nothing if there are more than `most`."""
    localizer = writer.localizer
    happened = (entry for entry in _entries(result) if not _is_plain_end(entry))
    moves: list[list[log.Line]] = [[]]
    for line in log.lines(happened, ALL_KNOWING, narrator(localizer)):
        if line.key in _CHOICES:
            moves.append([])
        if line.key != "phase":
            moves[-1].append(line)
    opening, *chosen = moves
    if most is not None and len(chosen) + bool(opening) > most:
        return []
    rows, before = [], ""
    for choice, *results in chosen:
        who, label = _chooser(localizer, choice), _LABEL.search(told(choice))
        name = (who, "\n") if who != before and who and len(writer.program.players) > 1 else ()
        taken = styled((label[1].strip() if label else localizer.say("play.pass"),), "strong")
        rows.append(((*name, *taken), _said(writer, results)))
        before = who
    first = _said(writer, opening)
    blocks: list[Block] = [Paragraph(first)] if first else []
    if not any(results for _, results in rows):
        return [*blocks, *(Paragraph(taken) for taken, _ in rows)]
    return [*blocks, Table((), tuple(rows))]


def _chooser(localizer: Localizer, choice: log.Line) -> str:
    """The name of the player who makes a choice; none for the group."""
    is_own = choice.key in ("chooses", "passes")
    return localizer.text(choice.things[0]) if is_own and choice.things else ""


def _said(writer: Writer, lines: list[log.Line]) -> Runs:
    """As one paragraph, in which what is repeated is said once."""
    counted = ((text, len(list(same))) for text, same in groupby(map(told, lines)))
    phrase, has = writer.localizer.phrase, writer.localizer.language.has
    twice = "sheet.example.twice" if has("sheet.example.twice") else "sheet.example.times"
    said = [
        phrase(twice if times == 2 else "sheet.example.times", x=text.rstrip("."), n=times)
        if times > 1
        else (text,)
        for text, times in counted
    ]
    return entries.sentences(writer, said)


def told(line: log.Line) -> str:
    """The label of a choice keeps the capital that it has where it is offered."""
    if line.key not in _CHOICES or not (label := _LABEL.search(line.text)):
        return line.text
    words = label[1].lstrip()
    start = label.end(1) - len(words)
    return line.text[:start] + plain(capitalised((words,))) + line.text[label.end(1) :]


def narrator(localizer: Localizer) -> Localizer:
    """Says in whole sentences what the log of a game says in short."""
    language = localizer.language
    own = (key for key in language.words if key.startswith("sheet.log."))
    longer = {key.removeprefix("sheet."): language.words[key] for key in own if language.has(key)}
    longer["names.player"] = language.words["names.the_player"]
    return localizer.reworded(longer)


def _is_plain_end(entry: LogEntry) -> bool:
    """The line that says who wins follows, and is enough."""
    ending = entry.message.values.get("what")
    if entry.message.key != "ending" or not isinstance(ending, Thing):
        return False
    return ending.home.module == STANDARD and ending.letter == "won"


def _entries(result: Result) -> Iterator[LogEntry]:
    machine = Machine(result.graph)
    scribe = LogBuilder(machine, table_layout(result.graph))
    for stretch in result.log:
        if isinstance(stretch.line, t.Run) and stretch.line.word == "given":
            continue
        before, first = list(stretch.before), list[LogMessage]()
        if stretch.move is not None and machine.status(before) == "choice":
            first = scribe.of_choice(before, machine.choices(before), stretch.move)
        elif stretch.move is not None:
            first = scribe.of_chance(before, stretch.move)
        yield from scribe.entries(first, stretch.events, list(stretch.after), 0)
