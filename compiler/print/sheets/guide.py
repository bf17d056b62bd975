"""The designer's guide: all that the rule sheet keeps secret, how the story is won, and
the list of assumptions and rulings."""

from collections.abc import Iterator

from rulewright.compiler.checks.proved.walkthroughs import walkthroughs
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.print.sheets import assumptions, rulebook
from rulewright.compiler.print.sheets.chapters import placed_rules
from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Figure,
    Paragraph,
    Table,
)
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.objective import ending_entry
from rulewright.compiler.print.sheets.setups import recompiled
from rulewright.compiler.print.sheets.solutions import solutions
from rulewright.compiler.print.sheets.story_map import story_map
from rulewright.compiler.print.sheets.walkthrough import walkthrough
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Runs, capitalised, stacked, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import icon_of
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.value_classes import evolve

_COLUMNS = (("gives", "ends"), ("needs", "shuns", "takes"))


def guide(game: Compiled, writer: Writer) -> Document:
    graph = lower(game.program)
    story = Story(bodies_of(game.program), graph)
    drawing = story_map(story, writer.localizer)
    secrets = placed_rules(Writer(writer.localizer), set(), secret=True)
    sections: dict[str, list[Block]] = {
        "key": list(_key(writer, story)),
        "solutions": list(solutions(writer, lambda clue: _found_at(writer, story, clue))),
        "endings": list(_endings(writer, story)),
        "secrets": [placed.entry for placed in secrets],
        "walkthroughs": list(_walkthroughs(writer, story)),
        "map": [Figure(drawing, words(writer, "guide.map"), width=None)] if drawing else [],
    }
    tells = any(part for key, part in sections.items() if key != "endings") or any(
        directives.is_secret(game.program, ending) for ending in story.endings
    )
    drawn = {"map": sections.pop("map")}
    sections |= {"rulings": list(assumptions.listed(_with_variants(game, writer))), **drawn}
    return evolve(
        rulebook.titled(writer, words(writer, "guide.title")),
        opening=(Paragraph(words(writer, f"guide.{'warning' if tells else 'empty'}"), "story"),),
        sections=tuple(rulebook.section(writer, k, part) for k, part in sections.items() if part),
    )


def _with_variants(game: Compiled, writer: Writer) -> list[Writer]:
    """`writer`, then one for the game with each of its printed variants."""
    program = game.program
    setups = (
        evolve(program.setup, variants=(*program.setup.variants, variant.name))
        for variant in program.variants
        if not variant.active and not directives.mark(variant, "nothing")
    )
    others = filter(None, (recompiled(game, setup) for setup in setups))
    return [writer, *(Writer(Localizer(other, writer.localizer.code)) for other in others)]


def _key(writer: Writer, story: Story) -> Iterator[Block]:
    """A table for each kind of thing that the story hands out, with where it is asked for."""
    program = writer.program
    for kind in program.kinds:
        rows = []
        for thing in kind.things:
            if thing.kind is not kind or thing.parent or thing.original not in (None, thing):
                continue
            if directives.mark(thing, "secret", "public") == "public" or program.is_knowledge(
                thing
            ):
                continue
            given, needed = (_sites(writer, story, thing, verbs) for verbs in _COLUMNS)
            is_a_token = kind.is_a(program.standard["token"]) and directives.is_secret(
                program, thing
            )
            if is_a_token or (given and thing not in story.endings):
                rows.append((_label(writer, thing), given or ("–",), needed or ("–",)))
        if rows:
            head = (words(writer, "guide.given"), words(writer, "guide.needed"))
            yield Table((writer.localizer.runs(kind), *head), tuple(rows))


def _label(writer: Writer, thing: Thing) -> Runs:
    icon, standard = icon_of(writer, thing), writer.program.standard
    numbered = thing.kind.is_a(standard["token"]) or thing.kind.is_a(standard["card"])
    number = styled((f"{writer.localizer.number(thing)}. ",), "strong") if numbered else ()
    picture = (evolve(icon, label=""), "\u00a0") if icon and thing.icon else ()
    return (*number, *picture, *writer.localizer.runs(thing))


def _sites(writer: Writer, story: Story, thing: Thing, verbs: tuple[str, ...]) -> Runs:
    sites = (link.site for link in story.about[thing] if link.verb in verbs)
    others = (site for site in sites if isinstance(site, Thing) and not _is_on(site, thing))
    places = dict.fromkeys(_place(writer, site) for site in others)
    return stacked(places)


def _found_at(writer: Writer, story: Story, clue: Thing) -> Runs:
    """The cards that give a clue, on one line."""
    sites = (link.site for link in story.givers(clue))
    places = dict.fromkeys(_place(writer, site) for site in sites if isinstance(site, Thing))
    return listed(writer.localizer.language, list(places), "or") if places else ()


def _is_on(part: Thing | None, thing: Thing) -> bool:
    return part is not None and (part is thing or _is_on(part.parent, thing))


def _named_at(story: Story, thing: Thing) -> Iterator[Thing]:
    return (link.site for link in story.about[thing] if isinstance(link.site, Thing))


def _card(writer: Writer, site: Thing) -> Thing:
    """The one on which `site` is written."""
    while site.parent and not site.kind.is_a(writer.program.standard["card"]):
        site = site.parent
    return site


def _place(writer: Writer, site: Thing) -> Runs:
    """As a player would look for it."""
    card = _card(writer, site)
    name = writer.localizer.name(card)
    return capitalised(name.reference if card.parent else name.plain)


def _endings(writer: Writer, story: Story) -> Iterator[Block]:
    for ending in story.endings:
        if ending.home.module != STANDARD:
            entry = ending_entry(writer, ending)
            sites = _sites(writer, story, ending, _COLUMNS[0])
            where = Paragraph(words(writer, "guide.reached", x=fixed(sites)), "note")
            yield evolve(entry, blocks=(*entry.blocks, where)) if sites else entry


def _walkthroughs(writer: Writer, story: Story) -> Iterator[Block]:
    """To each of the game's own endings that is a victory, or that a thing brings about. A note
    before them names each ending that has none, and says why."""
    own = [ending for ending in story.endings if ending.home.module != STANDARD]
    wanted = [
        ending
        for ending in own
        if ending in story.victories or _sites(writer, story, ending, _COLUMNS[0])
    ]
    given = (
        link.fact.subject
        for link in story.links
        if link.verb == "gives" and isinstance(link.site, Thing)
    )
    keys = {thing for thing in given if isinstance(thing, Thing) and thing.parent is None}
    keys = {key for key in keys if not writer.program.is_knowledge(key)}
    sites = {key: {_card(writer, site) for site in _named_at(story, key)} for key in keys}
    if not wanted:
        return
    ways = {way.ending: way for way in walkthroughs(story.graph) if way.ending in wanted}
    without = {
        "not_found": [ending for ending in wanted if ending not in ways],
        "by_the_rules": [ending for ending in own if ending not in wanted],
    }
    for reason, endings in without.items():
        if endings:
            titles = (fixed(styled(writer.localizer.runs(e), "emphasis")) for e in endings)
            yield Paragraph(words(writer, f"guide.{reason}", x=tuple(titles), n=len(endings)))
    yield from (walkthrough(writer, story.graph, way, sites) for way in ways.values())
