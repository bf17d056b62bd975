"""The examples that are marked `printed`, told from what happens when they are run."""

from collections.abc import Iterator
from pathlib import Path

from rulewright.compiler.examples.running import Result
from rulewright.compiler.examples.suite import run_examples
from rulewright.compiler.failure import RulesError
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.playing import log
from rulewright.compiler.playing.entries import Entry as LogEntry
from rulewright.compiler.playing.entries import Remark, Scribe
from rulewright.compiler.playing.plan import plan_of
from rulewright.compiler.playing.sight import ALL_KNOWING
from rulewright.compiler.sheets import entries
from rulewright.compiler.sheets.document import Block, Entry, Paragraph, Steps
from rulewright.compiler.wording import steps
from rulewright.compiler.wording.filling import fixed
from rulewright.compiler.wording.language import Language
from rulewright.compiler.wording.lines import finished, sentence
from rulewright.compiler.wording.runs import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.program import truths as t
from rulewright.dsl.program.entities import Sentence, Thing
from rulewright.dsl.text import Text

_LONGEST_TELLING = 12


def worked_examples(game: Compiled, speaker: Speaker) -> Iterator[Block]:
    """Raises `RulesError` if one of them fails: a sheet never shows what the rules do not do."""
    if not any(example.printed for example in game.program.examples):
        return
    suite = run_examples(game, lambda example: example.printed, texts_of(game))
    if suite.failures:
        raise RulesError(suite.failures, suite.sources)
    for result in suite.results:
        own = Speaker(result.graph.program, speaker.code, speaker.folder)
        yield _worked(Writer(own), result)


def texts_of(game: Compiled) -> dict[Path, str]:
    """Its rules files as they were read, which may not be as they are on disk."""
    read = (
        (game.paths[file], source) for file, source in game.sources.items() if file in game.paths
    )
    return {
        path: source.text for path, source in read if path.suffix == ".rules" and not source.bundled
    }


def _worked(writer: Writer, result: Result) -> Entry:
    example, speaker = result.example, writer.speaker
    blocks = entries.prose(writer, example)
    given = [
        line for line in example.lines or () if isinstance(line, t.Run) and line.word == "given"
    ]
    scene = finished(speaker, steps.block(writer.scope(), sum((g.body for g in given), ())))
    titles = [phrase.title.text for phrase in writer.anchors if phrase.title]
    happened = (e for e in _entries(result) if not _is_plain_end(e) and not _is_a_title(e, titles))
    lines = log.lines(happened, ALL_KNOWING, narrator(speaker))
    told = [plain(sentence(speaker, (line.text,))) for line in lines]
    if not blocks:
        blocks += (
            [Paragraph(entries.words(writer, "example.scene")), Steps(scene, None)] if scene else []
        )
        blocks += [Paragraph(entries.words(writer, "example.then"))] if scene and told else []
    if told and (not example.prose or len(told) <= _LONGEST_TELLING):
        blocks.append(Paragraph((" ".join(told),), "story" if example.prose else "plain"))
    title = speaker.runs(example)
    variants = tuple(variant for variant in writer.program.variants if variant.active)
    if variants:
        title = entries.words(writer, "example.with", title=fixed(title), x=variants)
    return Entry(title, "", tuple(blocks), "box")


def narrator(speaker: Speaker) -> Speaker:
    """Says in whole sentences what the log of a game says in short."""
    teller, language = Speaker(speaker.program, speaker.code, speaker.folder), speaker.language
    own = (key for key in language.words if key.startswith("sheet.log."))
    told = {key.removeprefix("sheet."): language.words[key] for key in own}
    teller.language = Language(language.code, language.grammar, language.words | told)
    return teller


def _is_a_title(entry: LogEntry, titles: list[Text]) -> bool:
    said = entry.remark.values.get("what")
    return entry.remark.key == "phase" and isinstance(said, Sentence) and said.text in titles


def _is_plain_end(entry: LogEntry) -> bool:
    """The line that says who wins follows, and is enough."""
    ending = entry.remark.values.get("what")
    return entry.remark.key == "ending" and isinstance(ending, Thing) and ending.name == "won"


def _entries(result: Result) -> Iterator[LogEntry]:
    machine = Machine(result.graph)
    scribe = Scribe(machine, plan_of(result.graph))
    for stretch in result.log:
        if isinstance(stretch.line, t.Run) and stretch.line.word == "given":
            continue
        before, first = list(stretch.before), list[Remark]()
        if stretch.move is not None and machine.status(before) == "choice":
            first = scribe.of_choice(before, machine.choices(before), stretch.move)
        elif stretch.move is not None:
            first = scribe.of_chance(before, stretch.move)
        yield from scribe.entries(first, stretch.events, list(stretch.after), 0)
