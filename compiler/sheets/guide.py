"""The designer's guide: all that the rule sheet keeps secret, and how the story is won."""

from collections.abc import Iterator
from itertools import groupby

from attrs import evolve

from rulewright.compiler.checks.bodies import Bodies
from rulewright.compiler.checks.proved.walkthroughs import Walkthrough, walkthroughs
from rulewright.compiler.checks.story.picture import story_diagram
from rulewright.compiler.checks.story.story import Story
from rulewright.compiler.export.svg import as_svg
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
    Steps,
    Table,
)
from rulewright.compiler.sheets.entries import words
from rulewright.compiler.sheets.worked import narrator
from rulewright.compiler.wording import hints
from rulewright.compiler.wording.filling import listed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.runs import Runs, capitalised, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import icon_of
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import STANDARD

_CHOICES = ("chooses", "chooses_together")
_MOST_STEPS = 150


def guide(game: Compiled, writer: Writer) -> Document:
    graph = playable(game.program)
    story = Story(Bodies(game.program), graph)
    diagram = story_diagram(game, graph, quick=True, language=writer.speaker.code)
    drawn = any(panel.arrows for panel in diagram.panels)
    secrets = placed_rules(Writer(writer.speaker), set(), secret=True)
    sections = {
        "key": list(_key(writer, story)),
        "endings": list(_endings(writer, story)),
        "secrets": [placed.entry for placed in secrets],
        "walkthroughs": [_walkthrough(writer, graph, way) for way in walkthroughs(graph)],
        "map": [Figure(as_svg(diagram), words(writer, "guide.map"), width=None)] if drawn else [],
    }
    return evolve(
        rulebook.titled(writer, words(writer, "guide.title")),
        opening=(Paragraph(words(writer, "guide.warning"), "story"),),
        sections=tuple(
            rulebook.section(writer, k, blocks) for k, blocks in sections.items() if blocks
        ),
    )


def _key(writer: Writer, story: Story) -> Iterator[Block]:
    """A table for each kind of thing that the story hands out or asks for."""
    program = writer.program
    tokens = program.standard["token"]
    for kind in program.kinds:
        rows = [
            (_label(writer, thing), *(_sites(writer, story, thing, verbs) for verbs in _COLUMNS))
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


_COLUMNS = (("gives", "ends"), ("needs", "shuns", "takes"))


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
    return listed(writer.speaker.language, list(places), "semicolon") or ("–",)


def _place(writer: Writer, site: Thing) -> Runs:
    """The card on which something is written, as a player would look for it."""
    while site.parent and not site.kind.is_a(writer.program.standard["card"]):
        site = site.parent
    name = writer.speaker.name(site)
    return capitalised(name.reference if site.parent else name.plain)


def _endings(writer: Writer, story: Story) -> Iterator[Block]:
    for ending in story.endings:
        if ending.home.module != STANDARD:
            entry, sites = (
                rulebook.ending_entry(writer, ending),
                _sites(writer, story, ending, _COLUMNS[0]),
            )
            where = (
                []
                if sites == ("–",)
                else [Paragraph(words(writer, "guide.reached", x=plain(sites)), "note")]
            )
            yield evolve(entry, blocks=(*entry.blocks, *where))


def _walkthrough(writer: Writer, graph: Graph, way: Walkthrough) -> Entry:
    """One step for each choice, with the secret things that it brings."""
    speaker = writer.speaker
    session = Session(graph, moves=way.moves)
    steps: list[Runs] = []
    for line in log.lines(session.entries, ALL_KNOWING, narrator(speaker)):
        said = sentence(speaker, (line.text,))
        if line.key in _CHOICES:
            steps.append(said)
        elif steps and line.key == "said" and any(_is_a_find(writer, t) for t in line.things):
            steps[-1] = (*steps[-1], " ", *styled(said, "emphasis"))
    counted = [(runs, len(list(same))) for runs, same in groupby(steps)]
    lines = [Line((*runs, f" (×{times})") if times > 1 else runs) for runs, times in counted]
    spent = [
        speaker.phrase("rules.amount", n=amount, noun=clock)
        for clock, amount in way.spent
        if amount
    ]
    blocks: list[Block] = [Paragraph(words(writer, "guide.lucky"), "note")]
    if spent:
        blocks.append(
            Paragraph(
                words(writer, "guide.spent", x=plain(listed(speaker.language, spent))), "note"
            )
        )
    if len(lines) > _MOST_STEPS:
        blocks.append(
            Paragraph(words(writer, "guide.long", n=len(lines), shown=_MOST_STEPS), "note")
        )
    blocks += [Steps(tuple(lines[:_MOST_STEPS]))] if lines else []
    return Entry(speaker.runs(way.ending), "", tuple(blocks), "section")


def _is_a_find(writer: Writer, thing: Thing) -> bool:
    return (
        thing.parent is None
        and not thing.parts
        and not thing.kind.holding
        and hints.is_secret(writer.program, thing)
    )
