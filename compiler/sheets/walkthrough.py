"""One way to an ending, told by what matters in it."""

from collections.abc import Set
from itertools import groupby

from rulewright.compiler.checks.proved.walkthroughs import Walkthrough
from rulewright.compiler.graph.rules import Graph
from rulewright.compiler.playing import log
from rulewright.compiler.playing.session import Session
from rulewright.compiler.playing.sight import ALL_KNOWING
from rulewright.compiler.sheets.document import Entry, Paragraph
from rulewright.compiler.sheets.entries import listing, sentences, words
from rulewright.compiler.sheets.worked import narrator
from rulewright.compiler.wording.filling import fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.runs import Runs, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Thing

_MOST_STEPS = 60


def walkthrough(writer: Writer, graph: Graph, way: Walkthrough, keys: Set[Thing]) -> Entry:
    """`keys` are the things that the story hands out."""
    speaker = writer.speaker
    lines = log.lines(Session(graph, moves=way.moves).entries, ALL_KNOWING, narrator(speaker))
    steps = _visits(writer, lines, keys) or _choices(writer, lines)
    notes = [words(writer, "guide.lucky")]
    if spent := [speaker.phrase("rules.amount", n=n, noun=clock) for clock, n in way.spent if n]:
        notes.append(words(writer, "guide.spent", x=fixed(listed(speaker.language, spent))))
    if len(steps) > _MOST_STEPS:
        notes.append(words(writer, "guide.long", n=len(steps), shown=_MOST_STEPS))
    told = listing(writer, [Line(step) for step in steps[:_MOST_STEPS]])
    about = Paragraph(sentences(writer, notes), "story")
    return Entry(speaker.runs(way.ending), "", (about, *told), "section")


def _choices(writer: Writer, lines: list[log.Line]) -> list[Runs]:
    made = (line.text for line in lines if line.key.startswith("chooses"))
    counted = ((text.rstrip("."), len(list(same))) for text, same in groupby(made))
    return [
        words(writer, "example.times", x=text, n=times) if times > 1 else (text,)
        for text, times in counted
    ]


def _visits(writer: Writer, lines: list[log.Line], keys: Set[Thing]) -> list[Runs]:
    """For a story told on the cards of places: a step for each place, with each key that changes
    hands there and the last thing that was done before it."""
    card = writer.program.standard["card"]
    places = {thing.parent for thing in card.things if thing.parent}
    visits: list[tuple[Thing, dict[Runs, None]]] = []
    cause, chosen = "", set[Thing]()
    for line in lines:
        at = [thing.parent for thing in line.things if thing.parent and thing.kind.is_a(card)]
        if line.key.startswith("chooses"):
            chosen = set(line.things)
            cause = cause if chosen & keys else line.text
        elif line.key == "said" and at:
            if not visits or visits[-1][0] is not at[-1]:
                visits.append((at[-1], {}))
            cause = line.text
        elif line.key == "said" and visits and keys & set(line.things) - (chosen & places):
            visits[-1][1].update(dict.fromkeys([(cause,), styled((line.text,), "emphasis")]))
    if visits:
        visits[-1][1][cause,] = None
    return [
        sentences(writer, [styled(writer.speaker.runs(place), "strong"), *filter(any, told)])
        for place, told in visits
        if told
    ]
