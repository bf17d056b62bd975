"""The matcher: it reads a run as an expression, by the forms and precedence of the grammar."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial

from rulewright.dsl.elaborate import networks
from rulewright.dsl.elaborate import operators as o
from rulewright.dsl.elaborate import queries as q
from rulewright.dsl.elaborate.atoms import own_fields, readings_of
from rulewright.dsl.elaborate.coercions import fit, plain
from rulewright.dsl.elaborate.match_failure import MatchFailure, closer
from rulewright.dsl.elaborate.overloads import VALUE_ROLES, matches
from rulewright.dsl.elaborate.patterns import HOLE, Form, forms, places
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NUMBER, YES_NO, NumberType, ThingType, Type
from rulewright.dsl.resolve.scope import Readings, Scope
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.syntax import rules
from rulewright.dsl.syntax.tree import Item, Tokens, Word, split

Attempt = Callable[[], x.Expression | list[x.Expression]]
_Way = tuple[Type | None, Form, tuple[slice, ...], bool]
"""The type that a form gives, the form, its holes, and whether a query may begin in the first."""

_GREEDY = frozenset({"where", "while", "with", "each"})
_QUANTIFIERS = frozenset({"every", "some", "no"})
_OPENERS = _GREEDY | _QUANTIFIERS
_GIVES: dict[str, Type] = {
    **dict.fromkeys(("logic", "quantified", "condition_phrase", "comparison"), YES_NO),
    **dict.fromkeys(("sum", "difference", "product", "total"), NUMBER),
}
"""The levels whose forms all give one type."""


@cache
def levels() -> list[tuple[Type | None, tuple[Form, ...]]]:
    """The levels of `expression`, loosest first. One that names no forms takes the whole run."""
    found = []
    for _, (level,) in rules.alternatives("expression")[:-1]:
        named = tuple(form for form in forms(level) if form.name)
        found.append((_GIVES.get(level), named or (Form(level, (HOLE,), frozenset(), False),)))
    return found


@cache
def _keywords() -> frozenset[str]:
    return _OPENERS.union(word for _, level in levels() for form in level for word in form.words)


@lru_cache(maxsize=8192)
def _ways(outline: tuple[str, ...]) -> list[_Way]:
    """Each way to lay a form over a run that has these keywords, with "" for each other item."""
    words, ways = set(outline), list[_Way]()
    for gives, level in levels():
        laid = [
            (form, holes)
            for form in level
            if form.words <= words
            for holes in places(form.shape, outline)
        ]
        if level[0].leftward:
            laid.sort(key=lambda way: way[1][0].start - way[1][0].stop)
        for form, holes in laid:
            is_infix = form.shape[0] == HOLE and len(holes) < len(form.shape)
            may_be_open = is_infix and not _OPENERS.isdisjoint(outline[holes[0]])
            ways.append((gives, form, holes, may_be_open))
    return ways


@with_room
def elaborate(run: Tokens, scope: Scope) -> Readings:
    """Tries every form whose words are there, and keeps the first reading of each type."""
    found: list[x.Expression] = []
    types: set[Type] = set()
    nearest = None
    for gives, attempt in _attempts(run, scope, found):
        if gives in types:
            continue
        try:
            result = attempt()
        except MatchFailure as failure:
            nearest = closer(nearest, failure) if failure.rank < len(run) + 1 else nearest
            continue
        for value in result if isinstance(result, list) else [result]:
            if len(run) == 1 or plain(value.type) not in types:
                found.append(value)
                types.add(plain(value.type))
    return found, nearest


def _attempts(
    run: Tokens, scope: Scope, found: list[x.Expression]
) -> Iterator[tuple[Type | None, Attempt]]:
    """Each way to read `run`, the likeliest first. `found` grows as they are tried."""
    if len(run) == 1:
        yield None, partial(readings_of, run[0], scope)
        if run[0].key in scope.context.phrases.spellings:
            yield None, partial(_phrases, scope, run, *VALUE_ROLES)
        if not found and "it" in scope.names:
            yield None, partial(_of_the_item, run[0], scope)
        return
    put_off: list[tuple[Type | None, Attempt]] = []
    keywords = _keywords()
    outline = tuple([item.key if item.key in keywords else "" for item in run])
    for gives, form, slices, may_be_open in _ways(outline):
        holes = [run[each] for each in slices]
        attempt = (gives, partial(BUILDERS[form.name], scope, *holes))
        if may_be_open and _is_open(holes[0], holes[-1], form.shape[1] not in ("and", "or")):
            put_off.append(attempt)
        elif not (found and form.name == "counted"):
            yield attempt
        if found and form.name == "series":
            return
    yield from put_off


def _is_open(left: Tokens, right: Tokens, tight: bool) -> bool:
    """Whether a query in `left` would rather go on than end where `left` does."""
    for place, item in enumerate(left):
        if item.key in _GREEDY:
            return True
        if item.key in _QUANTIFIERS and place + 1 < len(left):
            name = left[place + 1].key
            if tight or any(_root(other) == name for other in right):
                return True
    return False


def _root(item: object) -> str:
    while base := getattr(item, "base", None):
        item = base
    return item.key if isinstance(item, Word) else ""


def _series(scope: Scope, run: Tokens) -> list[x.Expression]:
    parts = split(run, ",")
    return q.series(scope, *parts) if parts[1:] and all(parts) else []


def _of_that_kind(scope: Scope, word: Tokens, thing: Tokens) -> list[x.Expression]:
    kind = scope.context.names.kind(word[0].key, scope.layer)
    return [scope.expect(thing, ThingType(kind))] if kind else []


def _flagged(scope: Scope, word: Tokens, source: Tokens) -> list[x.Expression]:
    return q.flagged(scope, word, source) if word[0].key in scope.context.names.field_words else []


def _counted(scope: Scope, count: Tokens, thing: Tokens) -> list[x.Expression]:
    return (
        [q.counted(scope, count + thing)] if any(map(_is_count, scope.readings(count)[0])) else []
    )


def _of_the_item(word: Item, scope: Scope) -> list[x.Expression]:
    """Like a field, a value such as `the score of {p}` stands alone where there is an item."""
    for spelling in reversed(scope.context.phrases.spellings.get(word.key, [])):
        entry = spelling.entry
        is_such = spelling.shape == (word.key, "of", HOLE) and entry.phrase.role == "value"
        if not (is_such and scope.layer.sees(entry.layer)):
            continue
        if item := fit(scope.names["it"], entry.phrase.parameters[0].type, word.span):
            entry.finish()
            return [x.Use(entry.phrase, (item[0],), entry.phrase.result or NUMBER)]
    return []


def _is_count(value: x.Expression) -> bool:
    return isinstance(value, x.Literal | x.SettingValue) and isinstance(value.type, NumberType)


def _phrases(scope: Scope, run: Tokens, *roles: str) -> list[x.Expression]:
    found, nearest = matches(scope, run, roles)
    if nearest and not found:
        raise nearest
    for match in found[:1]:
        if match.entry.phrase.role == "value":
            match.entry.finish()
        phrase = match.entry.phrase
        use = x.Use(phrase, match.arguments, phrase.result or YES_NO)
        return [x.Not(use) if match.denied else use]
    return []


_DENIABLE: dict[str, o.Handler] = {
    "empty": o.is_empty,
    "face_up": o.face_up,
    "face_down": o.denied(o.face_up),
    "allowed": o.allowed,
    "at_least": o.ordering(">="),
    "at_most": o.ordering("<="),
    "in": o.is_in,
    "of_kind": o.is_kind,
    "is": o.is_,
    "sees": o.sees,
    "answers": o.answers,
    "won": lambda scope, run: x.HasWon(scope.a("player", run)),
}
BUILDERS: dict[str, Callable[..., x.Expression | list[x.Expression]]] = {
    "series": _series,
    "own_field": own_fields,
    "if_else": o.if_else,
    "or": o.logic("or"),
    "and": o.logic("and"),
    "not": lambda scope, run: x.Not(scope.condition(run)),
    "every": q.quantified("every"),
    "some": q.quantified("some"),
    "no": q.quantified("no"),
    "condition_phrase": lambda scope, run: _phrases(scope, run, "condition"),
    **_DENIABLE,
    **{f"not_{name}": o.denied(build) for name, build in _DENIABLE.items()},
    "less": o.ordering("<"),
    "more": o.ordering(">"),
    **networks.BUILDERS,
    "mapped": q.mapped,
    "best": q.best,
    "where": q.filtered(False),
    "while": q.filtered(True),
    "except": q.without,
    "after_first": q.after_first,
    "both": q.both,
    "range": q.counting,
    "plus": o.arithmetic("+"),
    "minus": o.arithmetic("-"),
    "times": o.arithmetic("*"),
    "divided": o.arithmetic("/"),
    "modulo": o.arithmetic("mod"),
    "value_phrase": lambda scope, run: _phrases(scope, run, "value"),
    "negative": o.negative,
    "count": q.total("count"),
    "sum": q.total("sum"),
    "lowest": q.total("lowest"),
    "highest": q.total("highest"),
    "lower": o.arithmetic("min"),
    "higher": o.arithmetic("max"),
    "first": q.first,
    "bottom": q.bottom,
    "first_few": q.first_few,
    "last": q.last,
    "top": q.top,
    "item": q.item_at,
    "place": o.place_of,
    "contents": Scope.items,
    "field_of": o.field_of,
    "the_ending": lambda scope: x.TheEnding(ThingType(scope.context.kind("ending"))),
    "the": Scope.meanings,
    "of_that_kind": _of_that_kind,
    "track": lambda scope, run: [v for v in scope.meanings(run) if isinstance(v, x.FieldValue)],
    "flagged": _flagged,
    "counted": _counted,
}
"""What builds each form of the grammar's `expression` from the runs in its holes."""
