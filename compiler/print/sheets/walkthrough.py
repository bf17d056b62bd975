"""One way to an ending, told by what matters in it."""

from collections.abc import Mapping, Set
from itertools import groupby, takewhile

from rulewright.compiler.checks.proved.walkthroughs import Walkthrough
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.play import log
from rulewright.compiler.play.session import Session
from rulewright.compiler.play.visibility import ALL_KNOWING
from rulewright.compiler.print.sheets.document import Entry, Paragraph
from rulewright.compiler.print.sheets.entries import listing, sentences, words
from rulewright.compiler.print.sheets.solutions import REASONING, with_reasoning
from rulewright.compiler.print.sheets.worked_examples import narrator, told
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Thing

Keys = Mapping[Thing, Set[Thing]]
"""The things that the story hands out, each with the cards that name it."""

_MOST_STEPS = 60


def walkthrough(writer: Writer, graph: Graph, way: Walkthrough, keys: Keys) -> Entry:
    localizer = writer.localizer
    lines = log.lines(Session(graph, moves=way.moves).entries, ALL_KNOWING, narrator(localizer))
    lines = with_reasoning(writer, graph, way.moves, lines)
    steps = _visits(writer, lines, keys) or _choices(writer, lines)
    notes = [words(writer, "guide.lucky")]
    if spent := [localizer.phrase("rules.amount", n=n, noun=clock) for clock, n in way.spent if n]:
        notes.append(words(writer, "guide.spent", x=fixed(listed(localizer.language, spent))))
    if len(steps) > _MOST_STEPS:
        notes.append(words(writer, "guide.long", n=len(steps), shown=_MOST_STEPS))
    listed_steps = listing(writer, [Line(step) for step in steps[:_MOST_STEPS]])
    about = Paragraph(sentences(writer, notes), "story")
    return Entry(localizer.runs(way.ending), "", (about, *listed_steps), "section")


def _choices(writer: Writer, lines: list[log.Line]) -> list[Runs]:
    made = (told(line) for line in lines if line.key.startswith(("chooses", REASONING)))
    counted = ((text.rstrip("."), len(list(same))) for text, same in groupby(made))
    return [
        words(writer, "example.times", x=text, n=times) if times > 1 else (text,)
        for text, times in counted
    ]


def _visits(writer: Writer, lines: list[log.Line], keys: Keys) -> list[Runs]:
    """For a story told on the cards of places: a step for each place, with each key that changes
    hands there and what was done to bring that about."""
    card = writer.program.standard["card"]
    places = {thing.parent for thing in card.things if thing.parent}
    visits: list[tuple[Thing | None, dict[Runs, None]]] = []
    deeds: list[log.Line] = []
    found = set[Thing]()
    for line in lines:
        at = [thing.parent for thing in line.things if thing.parent and thing.kind.is_a(card)]
        named = keys.keys() & line.things
        if line.key == REASONING:
            if not visits or (at and visits[-1][0] is not at[-1]):
                visits.append((at[-1] if at else None, {}))
            if deeds and deeds[-1].key.startswith("chooses") and not line.things:
                visits[-1][1][told(deeds[-1]),] = None
            visits[-1][1][styled((line.text,), "emphasis")] = None
        elif line.key.startswith("chooses"):
            found |= named & places
            deeds += [] if named else [line]
        elif line.key == "said" and at:
            if not visits or visits[-1][0] is not at[-1]:
                visits.append((at[-1], {}))
                deeds = []
            deeds.append(line)
        elif line.key == "said" and visits and named - found:
            found |= named & places
            causes = _causes(deeds, {site for key in named for site in keys[key]})
            visits[-1][1].update(dict.fromkeys((told(cause),) for cause in causes))
            visits[-1][1][styled((line.text,), "emphasis")] = None
    if not any(place for place, _ in visits):
        return []
    if deeds:
        visits[-1][1][told(deeds[-1]),] = None

    def heading(place: Thing | None) -> Runs:
        return styled(writer.localizer.runs(place), "strong") if place else ()

    return [
        sentences(writer, list(filter(any, (heading(place), *said))))
        for place, said in visits
        if said
    ]


def _causes(deeds: list[log.Line], cards: Set[Thing]) -> list[log.Line]:
    """The last deed at one of these cards, since all read theirs before any takes effect. If it
    is one of a row of free choices, such as the answer to a riddle, the whole row."""

    def is_free(deed: log.Line) -> bool:
        return deed.key != "said" and bool(deed.things) and not any(t.parent for t in deed.things)

    def is_there(deed: log.Line) -> bool:
        return any(t in cards or t.parent in cards for t in deed.things if t.parent)

    row = list(takewhile(is_free, reversed(deeds)))[::-1]
    return row or [next(filter(is_there, reversed(deeds)), deeds[-1])]
