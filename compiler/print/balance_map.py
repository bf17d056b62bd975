"""Draws what a simulation found on the story map: where groups go, lose time and are stopped."""

from collections.abc import Iterator

from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.export.diagram import Box, Tone
from rulewright.compiler.export.svg import as_svg
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.print.sheets.story_map import places_diagram
from rulewright.compiler.simulate.headlines import SELDOM, STOPS_MANY, whole_percent
from rulewright.compiler.simulate.results import Figures
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import evolve


def balance_map(graph: Graph, run: Figures, language: str | None = None) -> str | None:
    """As SVG; none for a contest, or a game in which nothing unlocks anything."""
    story, localizer = Story(bodies_of(graph.program), graph), Localizer(graph.program, language)
    if run.is_contest or (diagram := places_diagram(story, localizer)) is None:
        return None
    (panel,) = diagram.panels
    boxes = tuple(_noted(box, graph.program.thing(int(box.id)), run) for box in panel.boxes)
    return as_svg(evolve(diagram, panels=(evolve(panel, boxes=boxes),)))


def _noted(box: Box, place: Thing, run: Figures) -> Box:
    found, names = run.insights, {thing.name for thing in _with_parts(place)}
    shares = [one.rate.rate for one in (*found.visited, *found.read) if one.name == place.name]
    shares += [one.rate.rate for one in run.endings if one.name == place.name]
    notes = [Message("insights.reached", share=whole_percent(share)) for share in shares[:1]]
    tone: Tone = "faint" if shares and shares[0] < SELDOM else "plain"
    for drain in found.drains:
        for loss in (
            loss for loss in drain.losses if loss.name == place.name and loss.mean >= 0.05
        ):
            notes.append(Message("insights.loses", clock=drain.title, value=loss.mean))
            tone = "warning" if loss is drain.losses[0] else tone
    worst = next((one for one in found.obstacles if one.name in names), None)
    if worst and worst.stopped.rate >= STOPS_MANY:
        notes.append(Message("insights.stops", share=whole_percent(worst.stopped.rate)))
        tone = "bad"
    cards = (card for card in found.read if card.name in names - {place.name})
    if seldom := sum(card.rate.rate < SELDOM for card in cards):
        notes.append(Message("insights.seldom-read", n=seldom))
    tone = "good" if box.tone == "good" else tone
    return evolve(box, tone=tone, note=" · ".join(map(str, notes)))


def _with_parts(thing: Thing) -> Iterator[Thing]:
    yield thing
    for part in thing.parts:
        yield from _with_parts(part)
