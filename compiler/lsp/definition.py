"""Go to definition: from a word to the place where what it names is declared."""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import field

from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.words import NAME, Token
from rulewright.dsl.elaborate.coercions import below
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.resolve.collect import declaring_words
from rulewright.dsl.resolve.kinds import plural_of
from rulewright.dsl.resolve.references import Target, spellings
from rulewright.dsl.resolve.symbol_table import InstanceGroup, Plural
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.syntax.rules import keywords
from rulewright.dsl.value_classes import evolve, frozen

_NAMES_NOTHING = ("use", "include", "format", "language", "icon", "gender")
_GIVING = ("let", "as", "chooses", "choose", "pick", "each", "{")
_QUANTIFYING = ("each", "every", "some", "no", "the", "for")


@frozen
class Symbol:
    """The same in every set-up, and from every game that reads its file.

    `target` is none for an option, and for a name that the program keeps no trace of.
    It is a `guess` where the compiler made nothing of the word, and only the spelling agrees.
    """

    path: Path
    line: int
    column: int
    span: Span = field(eq=False)
    name: str = field(eq=False)
    target: Target | None = field(eq=False)
    guess: bool = field(eq=False, default=False)

    @property
    def is_one_word(self) -> bool:
        """Unlike a phrase, or a flag such as `in love`."""
        return not isinstance(self.target, Phrase) and " " not in self.name


def symbol_of(reading: Snapshot, token: Token) -> Symbol | None:
    if token.lines[-1].first in _NAMES_NOTHING and token.lines[-1].inline is None:
        return _symbol(reading, _resolved(reading, token), token) if token.in_text else None
    if found := _declared_by_line(reading, token):
        return found
    if target := _resolved(reading, token):
        return _symbol(reading, target, token)
    if reading.meaning(token.span, token.word):
        giver = _giver(reading, token)
        if giver and giver is not token:
            return symbol_of(reading, giver)
        kind = reading.context.names.kind(token.word, reading.layer(token.span.file))
        return _at(reading, token) if giver else _symbol(reading, kind, token)
    if option := _option(reading, token):
        return option
    if _gives_a_name(token):
        return _at(reading, token, reading.locals.get(token.span))
    return _guessed(reading, token)


def symbol_in_cell(reading: Snapshot, cell: Span, word: str) -> Symbol | None:
    meaning = reading.meaning(cell, word)
    places = reading.on_line(cell.file, cell.line)
    targets = [meaning.target] if meaning else []
    targets += [target for span, target in places if span.column == cell.column]
    target = next((t for t in targets if t and word in spellings(t)), None)
    return _symbol(reading, target, Token(word, cell, "", "", False, ()))


def _resolved(reading: Snapshot, token: Token) -> Target | None:
    """What the compiler took it for. In `for each crate`, the kind comes before the new name."""
    place, meaning = token.span, reading.meaning(token.span, token.word)
    around = [
        (span, target)
        for span, target in reading.on_line(place.file, place.line)
        if span.column <= place.column < span.end
    ]
    read_otherwise = meaning and meaning.target and meaning.target.span != place
    for span, target in around:
        if isinstance(target, Kind) and span == place != target.span and not read_otherwise:
            return next((k for k in target.lineage() if token.word in spellings(k)), target)
    if meaning:
        return meaning.target
    for _, target in around if not token.in_text else ():
        in_hole = token.before == "{" and not isinstance(target, x.Local)
        if token.word in spellings(target) and not in_hole:
            return target
    return None


def _symbol(reading: Snapshot, target: Target | None, token: Token) -> Symbol | None:
    match target:
        case None:
            return None
        case x.Local():
            target = _as_first_declared(reading, target, token)
            giver = _giver_of(reading, target, token)
            if giver is None:
                return _at(reading, Token(target.name, target.span, "", "", False, ()), target)
            named = _resolved(reading, giver)
            return (
                _symbol(reading, named, token)
                if isinstance(named, Kind)
                else _at(reading, giver, target)
            )
        case Phrase(replaces=Phrase() as earlier):
            return _symbol(reading, earlier, token)
        case Field(derived=True) if kind := _kind_behind(target):
            return _symbol(reading, kind, token)
        case Field(derived=True, type=ThingType(kind=kind) | ListType(item=ThingType(kind=kind))):
            made = next((thing for thing in kind.things if thing.span == target.span), None)
            return _placed(reading, made or target)
        case Kind() if token.word not in (target.name, plural_of(target.name)):
            return _other_name(reading, target, token.word) or _placed(reading, target)
    return _placed(reading, target)


def _as_first_declared(reading: Snapshot, hole: x.Local, token: Token) -> x.Local:
    """Outside an override, its holes go by the names that they were first declared with."""
    place = hole.span
    if any((line.span.file, line.span.line) == (place.file, place.line) for line in token.lines):
        return hole
    for _, phrase in reading.on_line(place.file, place.line):
        if isinstance(phrase, Phrase) and hole in phrase.parameters:
            first = phrase
            while first.replaces:
                first = first.replaces
            return first.parameters[phrase.parameters.index(hole)]
    return hole


def _placed(reading: Snapshot, entity: Entity) -> Symbol:
    name = entity.letter if isinstance(entity, Thing) else entity.name
    return _at(reading, Token(name, entity.span, "", "", False, ()), entity)


def _at(reading: Snapshot, token: Token, target: Target | None = None) -> Symbol:
    span = token.span
    path = reading.compiled.paths.get(span.file, reading.program.root.path)
    return Symbol(path, span.line, span.column, span, token.word, target)


def _kind_behind(derived: Field) -> Kind | None:
    """`crate.tolls` and `toll.crate` have their names from kinds."""
    item = derived.type.item if isinstance(derived.type, ListType) else derived.type
    kinds = item.kind.lineage() if isinstance(item, ThingType) else ()
    return next((kind for kind in kinds if derived.name in spellings(kind)), None)


def _other_name(reading: Snapshot, kind: Kind, word: str) -> Symbol | None:
    """An irregular plural, or a name that `also called` gives."""
    found = [
        token
        for file in reading.compiled.sources
        for token in reading.tokens(file)
        if _names_a_kind_again(token)
        and word in (token.word, plural_of(token.word))
        and reading.kind_within(token.lines) is kind
    ]
    return _at(reading, found[0], kind) if found else None


def _names_a_kind_again(token: Token) -> bool:
    names = token.lines[-1].names
    again = names[:2] == ["also", "called"] and token.before in ("called", ",")
    return not token.in_text and (again or (names[:1] == ["kind"] and token.before == ","))


def _declared_by_line(reading: Snapshot, token: Token) -> Symbol | None:
    """Names in lines of which the compiler notes nothing."""
    line = token.lines[-1]
    if form := _written_form(reading, token):
        return form
    if token.in_text or token.is_first:
        return None
    if _names_a_kind_again(token):
        return _symbol(reading, reading.kind_within(token.lines), token)
    if line.first in ("includes", "excludes") or line.names[:2] in (
        ["with", "variant"],
        ["with", "variants"],
    ):
        named = (variant for variant in reading.program.variants if variant.name == token.word)
        return _symbol(reading, next(named, None), token)
    if line.first == "heading" and len(token.lines) > 1:
        above = token.lines[-2].written
        for _, event in reading.on_line(above.file, above.number):
            if isinstance(event, Phrase) and event.heading:
                own = event.subject if token.before == "for" else event
                return (
                    _symbol(reading, own, token) if own and token.word in spellings(own) else None
                )
    return None


def _written_form(reading: Snapshot, token: Token) -> Symbol | None:
    """The own words of a `written` line, there and wherever a thing is written so."""
    line, span = token.lines[-1], token.span
    if token.in_text or reading.meaning(span, token.word):
        return None
    made = next((target for _, target in reading.on_line(span.file, span.line)), None)
    if isinstance(made, Thing) and made.written:
        kind, first = made.kind, line.first
    elif line.first == "written" and (around := reading.kind_within(token.lines[:-1])):
        kind, first = around, "".join(line.names[1:2])
    else:
        return None
    for form in reading.clauses(kind, n.Written):
        said = re.findall(NAME, re.sub(r"\{.*?\}", "", form.written.text.partition('"')[0]))
        if said[1:2] == [first] and token.word in said[1:] and token.before != "{":
            return _at(reading, Token(" ".join(said), form.span, "", "", False, ()), kind)
    return None


def _option(reading: Snapshot, token: Token) -> Symbol | None:
    """Options of one name are one to an example and to a policy, wherever they stand."""

    def declares(other: Token) -> bool:
        return other.before == other.lines[-1].first == "option" and other.word not in ("for", "if")

    in_choice = len(token.lines) > 1 and "chooses" in token.lines[-2].names
    takes = token.before in ("choose", "prefer", "offered") and token.after != "from"
    if token.word == "pass" or not (takes or (in_choice and declares(token))):
        return None
    alike = [t for f in reading.compiled.sources for t in reading.tokens(f) if t.word == token.word]
    if first := next(filter(declares, alike), None):
        return _at(reading, first)
    picks = (
        t for t in alike if t.after == "from" or (t.before, t.lines[-1].first) == ("for", "option")
    )
    return symbol_of(reading, pick) if (pick := next(picks, None)) else None


def _keywords() -> frozenset[str]:
    """Words that the compiler reads as its own wherever it does not say that they are names."""
    return keywords(
        "reaction", "setup", "printed", "script_line", "starts_in", "faces", "instances"
    )


def _gives_a_name(token: Token) -> bool:
    if token.before in _GIVING and not (token.before == "choose" and token.after != "from"):
        return (token.before, token.word) != ("as", "usual")
    may_be_new = token.word not in _keywords() or token.before in (*_QUANTIFYING, ",")
    return token.after == "in" and may_be_new and token.before != "."


def _giver_of(reading: Snapshot, local: x.Local, token: Token) -> Token | None:
    """The item of a `where` has no place of its own, and is looked for in the line."""
    span = local.span
    if span.file in reading.compiled.sources:
        for other in reading.declaration_at(span.file, span.line):
            inside = other.span.line == span.line and span.column <= other.span.column < span.end
            if inside and other.word == local.name and _may_give(other):
                return other
    return _giver(reading, token) if token.lines else None


def _may_give(token: Token) -> bool:
    return _gives_a_name(token) or token.before in _QUANTIFYING


def _giver(reading: Snapshot, token: Token) -> Token | None:
    """The nearest word that gives this name: in its line, or else in reach above it."""
    around = reading.declaration_at(token.span.file, token.span.line)
    alike = [other for other in around if other.word == token.word]
    givers = [
        t for t in alike if _gives_a_name(t) or (t.before in _QUANTIFYING and t.after == "where")
    ]
    own = [t for t in givers if t.lines == token.lines and (t.before != "let" or t is token)]
    above = [
        t
        for t in givers
        if t.span < token.span
        and t.lines != token.lines
        and token.lines[: len(t.lines) - 1] == t.lines[:-1]
        and (t.lines[-1] in token.lines or t.after != "in")
    ]
    before = [t for t in own if t.span <= token.span]
    return next(iter([*reversed(before), *own, *reversed(above)]), None)


def _guessed(reading: Snapshot, token: Token) -> Symbol | None:
    hint = next((line for line in token.lines if line.begins(n.Hint)), None)
    topic = hint and (
        token.is_first or (token.before in first_words(n.Hint) and hint is token.lines[-1])
    )
    keyword = token.word in _keywords() or (token.before, token.word) == ("by", "owner")
    declares = (
        token.is_first
        and reading.kind_within(token.lines[:-1]) is None
        and token.word in declaring_words()
    )
    if topic or declares or (keyword and not (hint or token.in_text or token.before == ".")):
        return None
    if token.before != "." and (giver := _giver(reading, token)) and giver is not token:
        found = symbol_of(reading, giver)
    else:
        found = _symbol(reading, next(_called(reading, token), None), token)
    return found and evolve(found, guess=True)


def _called(reading: Snapshot, token: Token) -> Iterator[Target]:
    """The likeliest first."""
    program, word, layer = reading.program, token.word, reading.layer(token.span.file)
    kind = reading.kind_within(token.lines[:-1])
    family = [*kind.lineage(), *below(kind)] if kind else []
    events = [event for event in program.phrases if event.heading]
    line = token.lines[-1]
    yield from (e for e in events if e.heading and word in e.heading.words == tuple(line.names))
    if token.before != ".":
        yield from (f for each in family for f in each.fields if word in spellings(f))
        for named in reading.context.names.find(word, layer):
            if isinstance(named, InstanceGroup | Plural):
                yield named.kind if isinstance(named, Plural) else named.things[0]
            else:
                yield named
    yield from (f for each in program.kinds for f in each.fields if word in spellings(f))
    yield from reading.context.names.parts.get(word, [])
