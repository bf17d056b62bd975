"""The designer's guide: all that the rule sheet keeps secret, and how the story is won."""

from collections.abc import Iterator

from attrs import evolve

from rulewright.compiler.checks.bodies import Bodies
from rulewright.compiler.checks.proved.walkthroughs import Walkthrough, walkthroughs
from rulewright.compiler.checks.story.story import Story
from rulewright.compiler.graph.rules import Graph
from rulewright.compiler.playing import log
from rulewright.compiler.playing.session import Session, playable
from rulewright.compiler.playing.sight import ALL_KNOWING
from rulewright.compiler.sheets import rulebook
from rulewright.compiler.sheets.chapters import placed_rules
from rulewright.compiler.sheets.document import (
    Block,
    Document,
    Entry,
    Figure,
    Paragraph,
    Table,
)
from rulewright.compiler.sheets.entries import listing, sentences, words
from rulewright.compiler.sheets.story_map import story_map
from rulewright.compiler.sheets.worked import moves_in, narrator
from rulewright.compiler.wording import hints
from rulewright.compiler.wording.filling import fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.runs import Runs, capitalised, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import icon_of
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import STANDARD

_COLUMNS = (("gives", "ends"), ("needs", "shuns", "takes"))
_MOST_STEPS = 60


def guide(game: Compiled, writer: Writer) -> Document:
    graph = playable(game.program)
    story = Story(Bodies(game.program), graph)
    drawing = story_map(story, writer.speaker)
    secrets = placed_rules(Writer(writer.speaker), set(), secret=True)
    sections: dict[str, list[Block]] = {
        "key": list(_key(writer, story)),
        "endings": list(_endings(writer, story)),
        "secrets": [placed.entry for placed in secrets],
        "walkthroughs": list(_walkthroughs(writer, story)),
        "map": [Figure(drawing, words(writer, "guide.map"), width=None)] if drawing else [],
    }
    return evolve(
        rulebook.titled(writer, words(writer, "guide.title")),
        opening=(
            Paragraph(
                words(writer, f"guide.{'warning' if any(sections.values()) else 'empty'}"), "story"
            ),
        ),
        sections=tuple(rulebook.section(writer, k, part) for k, part in sections.items() if part),
    )


def _key(writer: Writer, story: Story) -> Iterator[Block]:
    """A table for each kind of thing that the story hands out or asks for."""
    program = writer.program
    tokens = program.standard["token"]
    for kind in program.kinds:
        rows = [
            (
                _label(writer, thing),
                *(_sites(writer, story, thing, verbs) or ("–",) for verbs in _COLUMNS),
            )
            for thing in kind.things
            if thing.kind is kind and thing.original in (None, thing) and thing.parent is None
            if kind.is_a(tokens) or _is_a_key(writer, story, thing)
        ]
        if rows:
            head = (
                writer.speaker.runs(kind),
                words(writer, "guide.given"),
                words(writer, "guide.needed"),
            )
            yield Table(head, tuple(rows))


def _is_a_key(writer: Writer, story: Story, thing: Thing) -> bool:
    ending = thing.kind.is_a(writer.program.standard["ending"])
    links = [link for link in story.about[thing] if isinstance(link.site, Thing)]
    return not ending and hints.in_scenario(writer.program, thing) and bool(links)


def _label(writer: Writer, thing: Thing) -> Runs:
    icon, standard = icon_of(writer, thing), writer.program.standard
    numbered = thing.kind.is_a(standard["token"]) or thing.kind.is_a(standard["card"])
    number = styled((f"{writer.speaker.number(thing)}. ",), "strong") if numbered else ()
    picture = (evolve(icon, label=""), "\u00a0") if icon and thing.icon else ()
    return (*number, *picture, *writer.speaker.runs(thing))


def _sites(writer: Writer, story: Story, thing: Thing, verbs: tuple[str, ...]) -> Runs:
    sites = (link.site for link in story.about[thing] if link.verb in verbs)
    places = dict.fromkeys(
        _place(writer, site) for site in sites if isinstance(site, Thing) and site is not thing
    )
    return listed(writer.speaker.language, list(places), "semicolon")


def _place(writer: Writer, site: Thing) -> Runs:
    """The card on which something is written, as a player would look for it."""
    while site.parent and not site.kind.is_a(writer.program.standard["card"]):
        site = site.parent
    name = writer.speaker.name(site)
    return capitalised(name.reference if site.parent else name.plain)


def _endings(writer: Writer, story: Story) -> Iterator[Block]:
    for ending in story.endings:
        if ending.home.module != STANDARD:
            entry = rulebook.ending_entry(writer, ending)
            sites = _sites(writer, story, ending, _COLUMNS[0])
            where = Paragraph(words(writer, "guide.reached", x=fixed(sites)), "note")
            yield evolve(entry, blocks=(*entry.blocks, where)) if sites else entry


def _walkthroughs(writer: Writer, story: Story) -> Iterator[Entry]:
    """To each ending of the game's own that is a victory, or that one of its things brings about."""
    wanted = [
        ending
        for ending in story.endings
        if ending.home.module != STANDARD
        if ending in story.victories or _sites(writer, story, ending, _COLUMNS[0])
    ]
    for way in walkthroughs(story.graph) if wanted else ():
        if way.ending in wanted:
            yield _walkthrough(writer, story.graph, way)


def _walkthrough(writer: Writer, graph: Graph, way: Walkthrough) -> Entry:
    speaker = writer.speaker
    lines = log.lines(Session(graph, moves=way.moves).entries, ALL_KNOWING, narrator(speaker))
    steps = _milestones(writer, lines)
    steps = steps if len(steps) > 1 else moves_in(writer, lines)
    notes = [words(writer, "guide.lucky")]
    if spent := [speaker.phrase("rules.amount", n=n, noun=clock) for clock, n in way.spent if n]:
        notes.append(words(writer, "guide.spent", x=fixed(listed(speaker.language, spent))))
    if len(steps) > _MOST_STEPS:
        notes.append(words(writer, "guide.long", n=len(steps), shown=_MOST_STEPS))
    told = listing(writer, [Line(step) for step in steps[:_MOST_STEPS]])
    return Entry(
        speaker.runs(way.ending),
        "",
        (Paragraph(sentences(writer, notes), "story"), *told),
        "section",
    )


def _milestones(writer: Writer, lines: list[log.Line]) -> list[Runs]:
    """A step for each place, with what is told there of the story's secrets. Each is told once."""
    steps: list[dict[str, None]] = [{}]
    for line in lines:
        secrets = [thing for thing in line.things if hints.is_secret(writer.program, thing)]
        if line.key == "said" and secrets:
            if any(thing.parts and thing.parent is None for thing in secrets):
                steps.append({})
            steps[-1][line.text] = None
    return [sentences(writer, [(text,) for text in step]) for step in steps if step]
