"""Which rules a sheet explains, and under which chapter each stands."""

import zlib
from collections.abc import Iterator

from rulewright.compiler.print.sheets import components, entries, pieces
from rulewright.compiler.print.sheets.document import Block, Entry, Section, Table
from rulewright.compiler.print.sheets.loose_rules import loose_rules
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.event_text import event_text
from rulewright.compiler.wording.lines import sentence
from rulewright.compiler.wording.placement import Page, has_entry
from rulewright.compiler.wording.rich_text import capitalised, plain
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Home, Kind, Thing
from rulewright.dsl.program.game import STANDARD, Passage, Program
from rulewright.dsl.program.rules import Modifier, Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen(eq=False)
class Placed:
    """The entry of one rule, and where it belongs.

    Where the designer gave it no chapter, `default` names one of ours. `order` is its module, file
    and line. `uses` are the phrases that its text mentions.
    """

    entry: Entry
    source: Entity | Reaction | Modifier
    default: str
    order: tuple[int, int, int]
    uses: tuple[Phrase, ...] = ()


def placed_rules(writer: Writer, elsewhere: set[Phrase], *, secret: bool = False) -> list[Placed]:
    """In the order in which they are written. Call it once all else is worded, since a phrase is
    explained if a printed rule or a card mentions it. With `secret`: what the guide alone has."""
    program = writer.program
    found = [*_passages(writer, secret), *_standing_rules(writer, secret)]
    if not secret:
        _note_what_cards_mention(writer)
        found += (_placed(writer, entry, thing, "pieces") for thing, entry in loose_rules(writer))
    writer.mentioned += (p for p in writer.anchors if has_entry(program, p))
    done = set(elsewhere)
    found += _phrases(writer, done, secret)
    if not secret:
        found += [*_kinds(writer), *_phrases(writer, done, secret)]
    return sorted(found, key=lambda placed: placed.order)


def chapters(writer: Writer, rules: list[Placed]) -> list[Section]:
    """The rules in a rulebook's order: the turn first, and each procedure whole in one place."""
    followers: dict[Placed, list[Placed]] = {}
    leaders = {rule: _leader(rule, rules) for rule in rules}
    for rule, leader in leaders.items():
        if leader:
            followers.setdefault(leader, []).append(rule)
    placed: dict[Placed, None] = {}

    def with_followers(rule: Placed) -> Iterator[Entry]:
        if rule not in placed:
            placed[rule] = None
            yield rule.entry
            for follower in followers.get(rule, ()):
                yield from with_followers(follower)

    grouped: dict[str, list[Placed]] = {}
    for rule in (rule for rule in rules if not leaders[rule]):
        title = chapter_section(writer, rule.source.home, rule.default).title
        grouped.setdefault(plain(title).casefold(), []).append(rule)
    # Rules that only lead each other, such as a value and a reaction that use it, come last.
    ordered = [rule for group in _turn_first(list(grouped.values())) for rule in _top_down(group)]
    sections: list[Section] = []
    for rule in (*ordered, *rules):
        if own := tuple(with_followers(rule)):
            section = chapter_section(writer, rule.source.home, rule.default, *own)
            sections = with_section(sections, section)
    return sections


def chapter_section(writer: Writer, home: Home, default: str, *blocks: Block) -> Section:
    """A section titled as the designer's chapter or, with none, as our section `default`."""
    title = writer.localizer.runs(home.chapter) if home.chapter else ()
    title = title or entries.words(writer, f"title.{default}")
    return Section(title, f"c{zlib.crc32(plain(title).encode()):08x}", blocks)


def with_section(sections: list[Section], new: Section) -> list[Section]:
    """Adds a section at the end, or its blocks to the one that has the same title."""
    for place, old in enumerate(sections):
        if plain(old.title).casefold() == plain(new.title).casefold():
            joined = evolve(old, blocks=(*old.blocks, *new.blocks))
            return [*sections[:place], joined, *sections[place + 1 :]]
    return [*sections, new]


def _is_phase(rule: Placed) -> bool:
    return isinstance(rule.source, Phrase) and rule.source.role == "phase"


def _leader(rule: Placed, rules: list[Placed]) -> Placed | None:
    """The entry that a rule with no chapter follows: the one that it changes, or its only user."""
    source = rule.source
    if source.home.chapter or _is_phase(rule):
        return None
    if isinstance(source, Reaction | Modifier):
        return next((other for other in rules if _changes(rule, other)), None)
    users = [
        other for other in rules if other is not rule and any(_tells(rule, p) for p in other.uses)
    ]
    users = [user for user in users if not _changes(user, rule)]
    is_a_rule = len(users) == 1 and not isinstance(users[0].source, Kind | Thing)
    return users[0] if is_a_rule else None


def _changes(rule: Placed, other: Placed) -> bool:
    return isinstance(rule.source, Reaction | Modifier) and _tells(other, rule.source.phrase)


def _tells(rule: Placed, phrase: Phrase) -> bool:
    return rule.source is _first_version(phrase)


def _turn_first(chapters_: list[list[Placed]]) -> list[list[Placed]]:
    """Chapters that come before any phase go to the back, unless they are only prose."""
    first = next((n for n, rules in enumerate(chapters_) if any(map(_is_phase, rules))), 0)
    early = chapters_[:first]
    prose = [rules for rules in early if all(isinstance(r.source, Passage) for r in rules)]
    return [*prose, *chapters_[first:], *(rules for rules in early if rules not in prose)]


def _top_down(rules: list[Placed]) -> list[Placed]:
    """As written, but a phase comes before those that it plays. It takes along what follows it."""
    groups: list[list[Placed]] = []
    for rule in rules:
        if _is_phase(rule) or not groups or groups[-1][0].order[:2] != rule.order[:2]:
            groups.append([])
        groups[-1].append(rule)
    ordered: list[Placed] = []
    visited: set[Placed] = set()

    def visit(group: list[Placed]) -> None:
        if group[0] not in visited:
            visited.add(group[0])
            for other in groups if _is_phase(group[0]) else ():
                if _is_phase(other[0]) and any(_tells(group[0], p) for p in other[0].uses):
                    visit(other)
            ordered.extend(group)

    for group in groups:
        visit(group)
    return ordered


def _note_what_cards_mention(writer: Writer) -> None:
    """Words each card, since the sheet explains the phrases that they use."""
    placement = writer.placement
    for thing in filter(None, writer.program.things):
        is_first = thing.original in (None, thing) and placement.bearer(thing) is thing
        if is_first and _has_rules(writer, thing) and placement.page_of(thing) is Page.CARD:
            thing_text(writer, thing)
    for rule in placement.event_rules:
        event_text(writer, rule)


def _has_rules(writer: Writer, thing: Thing) -> bool:
    tested = any(field.deferred for field in thing.kind.all_fields())
    return bool(thing.answers or thing.parts or thing in writer.owned or tested)


def _phrases(writer: Writer, done: set[Phrase], secret: bool) -> Iterator[Placed]:
    program = writer.program
    while writer.mentioned:
        phrase = writer.mentioned.pop()
        if phrase in done or phrase not in writer.anchors or phrase.home.module == STANDARD:
            continue
        done.add(phrase)
        wanted = directives.is_secret(program, phrase) == secret and not directives.mark(
            phrase, "nothing"
        )
        known = len(writer.mentioned)
        if wanted and (entry := entries.phrase_entry(writer, phrase)):
            default = {"phase": "play", "condition": "terms", "value": "terms"}.get(phrase.role)
            placed = _placed(writer, entry, _first_version(phrase), default or "actions")
            # A phase comes before those that it plays, even if its own words do not link to them.
            played = (step.phrase for step in walk(phrase.body) if isinstance(step, s.Do))
            phases = (other for other in played if other.role == "phase")
            yield evolve(placed, uses=(*writer.mentioned[known:], *phases))


def _first_version(phrase: Phrase) -> Phrase:
    """An override stays where the rule that it replaces stood."""
    return _first_version(phrase.replaces) if phrase.replaces else phrase


def _placed(
    writer: Writer, entry: Entry, source: Entity | Reaction | Modifier, default: str
) -> Placed:
    return Placed(entry, source, default, written_order(writer.program, source.home, source.span))


def written_order(program: Program, home: Home, span: Span) -> tuple[int, int, int]:
    files = program.modules[home.module].files
    file = files.index(span.file) if span.file in files else len(files)
    return list(program.modules).index(home.module), file, span.line


def _passages(writer: Writer, secret: bool) -> Iterator[Placed]:
    for passage in writer.program.passages:
        wanted = passage.role == "rule" and not directives.mark(passage, "nothing", "setup")
        if wanted and directives.is_secret(writer.program, passage) == secret:
            yield _placed(writer, entries.passage_entry(writer, passage), passage, "rules")


def _standing_rules(writer: Writer, secret: bool) -> Iterator[Placed]:
    """The reactions and modifiers that no thing bears. The secret ones are on event cards.

    Where the designer gives several of them one sentence, it is printed once."""
    told: set[tuple[Block, ...]] = set()
    for rule in writer.placement.event_rules if secret else writer.placement.sheet_rules:
        mentioned = len(writer.mentioned)
        entry = entries.rule_entry(writer, rule)
        if entry and not (rule.wording and entry.blocks in told):
            told.add(entry.blocks)
            placed = _placed(writer, entry, rule, "rules")
            yield evolve(placed, uses=tuple(writer.mentioned[mentioned:]))


def _kinds(writer: Writer) -> Iterator[Placed]:
    for kind in writer.program.kinds:
        things = pieces.tabled_things(writer, kind)
        listed = pieces.things_blocks(writer, kind, things)
        own = components.is_shown(writer.program, kind) and not kind.holding and not kind.icon
        blocks: list[Block] = [*(entries.prose(writer, kind) if own or listed else []), *listed]
        if blocks:
            source = things[0] if listed else kind
            yield _placed(writer, _kind_entry(writer, kind, blocks, bool(listed)), source, "pieces")


def _kind_entry(writer: Writer, kind: Kind, blocks: list[Block], listed: bool) -> Entry:
    localizer = writer.localizer
    if not listed:
        return Entry(sentence(localizer, localizer.runs(kind)), anchor(kind), tuple(blocks))
    has_a_head = isinstance(blocks[0], Table) and blocks[0].head
    if has_a_head or any(isinstance(b, Entry) and b.style == "section" for b in blocks):
        return Entry((), anchor(kind), tuple(blocks))
    name = localizer.name(kind)
    title = localizer.language.spaced(capitalised(name.many or name.one))
    return Entry(title, anchor(kind), tuple(blocks), "section")
