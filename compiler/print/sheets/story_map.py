"""The story on one page: its places and endings, and what leads from each to the next."""

from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.export.diagram import Arrow, Box, Diagram, Panel
from rulewright.compiler.export.svg import as_svg
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import curled
from rulewright.dsl.program.entities import Thing

_Arrows = dict[tuple[Thing, Thing], dict[Thing, None]]
"""From one place to another, with the keys that are carried along it."""


def story_map(story: Story, localizer: Localizer) -> str | None:
    """As SVG; none for a game in which nothing unlocks anything."""
    diagram = places_diagram(story, localizer)
    return as_svg(diagram) if diagram else None


def places_diagram(story: Story, localizer: Localizer) -> Diagram | None:
    """Each box has the id of its thing."""
    arrows = _arrows(story)
    places = sorted({place for pair in arrows for place in pair}, key=lambda place: place.span)
    if not arrows:
        return None
    boxes = tuple(_box(story, localizer, place) for place in places)
    drawn = tuple(
        Arrow(
            str(start.id),
            str(end.id),
            curled(", ".join(map(localizer.text, keys))),
            dashed=bool(keys),
        )
        for (start, end), keys in arrows.items()
    )
    return Diagram("", (Panel("", boxes, drawn),), "down")


def _arrows(story: Story) -> _Arrows:
    links = [
        (link.verb, _whole(link.site), _whole(link.fact.subject))
        for link in story.links
        if isinstance(link.site, Thing) and isinstance(link.fact.subject, Thing)
    ]
    given = [(site, subject) for verb, site, subject in links if verb in ("gives", "ends")]
    gifts = {subject for _, subject in given}
    places = {site for _, site, _ in links if _is_a_place(story, site, gifts)} | set(story.endings)
    arrows: _Arrows = {}
    for site, subject in given:
        if site in places and subject in places:
            arrows.setdefault((site, subject), {})
        for verb, other, needed in links if site in places and subject not in places else ():
            if verb == "needs" and needed is subject and other in places:
                arrows.setdefault((site, other), {})[subject] = None
    return {pair: keys for pair, keys in arrows.items() if pair[0] is not pair[1]}


def _whole(thing: Thing) -> Thing:
    return _whole(thing.parent) if thing.parent else thing.original or thing


def _is_a_place(story: Story, thing: Thing, gifts: set[Thing]) -> bool:
    """A card or a token that is handed out is carried about, and is no place."""
    standard = story.graph.program.standard
    piece = any(thing.kind.is_a(standard[kind]) for kind in ("card", "token", "shield"))
    return not piece or (bool(thing.answers) and thing not in gifts)


def _box(story: Story, localizer: Localizer, place: Thing) -> Box:
    if place not in story.endings:
        return Box(str(place.id), curled(localizer.text(place)), "round", "accent")
    return Box(
        str(place.id),
        curled(localizer.text(place)),
        "hexagon",
        "good" if place in story.victories else "plain",
    )
