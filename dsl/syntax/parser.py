"""Parsing the items of one line into the typed syntax tree, with Lark's LALR parser.

No word is reserved, so an item may be several terminals: `to` is a keyword, a name, or part of a
run. `_search` picks one for each item, in that order of preference, and backs up if the parser's
table refuses what follows. So a run ends at the first keyword with which the line can go on.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from lark import Token, Tree
from lark.parsers.lalr_analysis import Shift

from rulewright.dsl.syntax.nodes import OneOf, field_types
from rulewright.dsl.syntax.rules import Rule, node_classes, rule_name, tables
from rulewright.dsl.syntax.tree import Group, Hole, Item, Member, Number, Quoted, Tokens, Word
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.syntax.layout import Line

T = TypeVar("T")

_Terminals = tuple[str, ...]
"""What one item may be, the likeliest first."""
_Stack = tuple[int, ...]
_Path = tuple["_Path", str, int] | None
"""The terminals picked so far, each with the place of its item, as a list linked backwards."""
_State = tuple[_Stack, int, int | None, _Path]

_BLOCK = "WHOLE_BLOCK"
_WHOLE = {
    Group: ("WHOLE_BRACKETS",),
    Member: ("WHOLE_MEMBER", "WHOLE_INDEXED"),
    Hole: ("WHOLE_HOLE",),
}


@frozen
class Misfit:
    """The place of the furthest item that a rule could not take, and the parser's states there."""

    place: int
    stacks: list[_Stack]

    @property
    def keywords(self) -> list[str]:
        """Those that it could have taken."""
        return sorted({word for stack in self.stacks for word in _keywords_at(stack)})


def parse(
    run: Tokens,
    rule: type[T] | OneOf[T],
    inline: list[Line] | None = None,
    indented: list[Line] | None = None,
    colon: int | None = None,
    strictly: bool = False,
) -> T | None:
    """The node for `run`, if it fits the rule. With `strictly`, a first keyword is never a name.

    A block that begins at the item `colon` has the lines `inline`. One that begins after the last
    item has the lines `indented`.
    """
    tree = _parsed(rule_name(rule), tuple(map(_terminals, run)), colon, strictly)
    if isinstance(tree, Misfit):
        return None
    return cast(T, _node(tree, run, {len(run): indented, colon: inline}))


def misfit(run: Tokens, rule: Rule, colon: int | None) -> Misfit | None:
    found = _parsed(rule_name(rule), tuple(map(_terminals, run)), colon, True)
    return found if isinstance(found, Misfit) else None


def first_words(*rules: Rule) -> frozenset[str]:
    """The keywords with which one of those rules may begin."""
    return _first_words(cast(Any, rules))


@cache
def _first_words(rules: tuple[Rule, ...]) -> frozenset[str]:
    starts = (_table().start_states[rule_name(rule)] for rule in rules)
    return frozenset(word for start in starts for word in _keywords_at((start,)))


@cache
def _table() -> Any:
    return tables().lines.table


def _keywords_at(stack: _Stack) -> frozenset[str]:
    known = _table().states[stack[-1]]
    words = tables().lines.keywords.items()
    return frozenset(word for word, name in words if name in known and _shifted(stack, name))


def _terminals(item: Item) -> _Terminals:
    match item:
        case Word():
            return _of_word(item.key, item.is_name)
        case Number():
            return ("NUMBER" if isinstance(item.value, int) else "DECIMAL", "RUN_ITEM")
        case Quoted():
            return ("LABEL", "TEXT", "RUN_ITEM")
        case _:
            return (*_WHOLE[type(item)], "RUN_ITEM")


@lru_cache(maxsize=4096)
def _of_word(word: str, is_name: bool) -> _Terminals:
    plain = ("WORD" if is_name else "SIGN", "RUN_COMMA" if word == "," else "RUN_ITEM")
    return (tables().lines.keywords[word], *plain) if word in tables().lines.keywords else plain


@lru_cache(maxsize=8192)
def _parsed(
    start: str, items: tuple[_Terminals, ...], colon: int | None, strictly: bool
) -> Tree[Token] | Misfit:
    """Lines that differ only in their names share a tree, whose tokens hold places of items."""
    first = (_table().start_states[start],)
    if strictly and items and len(items[0]) == 3 and _shifted(first, items[0][0]):
        items = (tuple(each for each in items[0] if each != "WORD"), *items[1:])
    path = _search(first, items, colon)
    if isinstance(path, Misfit):
        return path
    tokens = []
    while path:
        path, terminal, place = path
        tokens.append(Token(terminal, "", start_pos=place))
    return tables().lines.parse(start, reversed(tokens))


def _search(first: _Stack, items: tuple[_Terminals, ...], colon: int | None) -> _Path | Misfit:
    """A depth-first search. `label` is the place of a text that is put off until it can be one."""
    waiting: list[_State] = [(first, 0, None, None)]
    seen: set[tuple[_Stack, int, bool]] = set()
    furthest, stuck = 0, [first]
    while waiting:
        stack, place, label, path = waiting.pop()
        if (state := (stack, place, label is None)) in seen:
            continue
        seen.add(state)
        if label is None and place >= furthest:
            furthest, stuck = place, [*(stuck if place == furthest else ()), stack]
        moves: list[_State] = []
        if label is not None and (after := _shifted(stack, "LABEL")):
            moves.append((after, place, None, (path, "LABEL", label)))
        if label is None and place in (colon, len(items)) and (after := _shifted(stack, _BLOCK)):
            if not (place == colon and _shifted(stack, items[place][0])):
                return (path, _BLOCK, place)
            # The colon is a sign of the rule itself, unless what follows it does not fit.
            waiting.append((after, len(items), None, (path, _BLOCK, place)))
        if place == len(items) and label is None and _shifted(stack, "$END"):
            return path
        for terminal in items[place] if place < len(items) else ():
            if terminal == "RUN_ITEM" and label is None and items[place][0] == "LABEL":
                moves.append((stack, place + 1, place, path))
            if after := _shifted(stack, terminal):
                moves.append((after, place + 1, label, (path, terminal, place)))
                if terminal == "TEXT":
                    break
        waiting += reversed(moves)
    return Misfit(furthest, stuck)


@lru_cache(maxsize=32768)
def _shifted(stack: _Stack, terminal: str) -> _Stack | None:
    """The parser's states after it has taken that terminal, or None if it would refuse it."""
    table = _table()
    while action := table.states[stack[-1]].get(terminal):
        if action[0] is Shift:
            return (*stack, action[1])
        stack = stack[: len(stack) - len(action[1].expansion)]
        stack += (table.states[stack[-1]][action[1].origin.name][1],)
        if terminal == "$END" and len(stack) == 2 and stack[1] in table.end_states.values():
            return stack
    return None


def _node(tree: Any, run: Tokens, blocks: dict[int | None, list[Line] | None]) -> object:
    """The node of the first rule with a class, going down through those that have one part."""
    while tree.data not in node_classes():
        if len(tree.children) != 1 or not isinstance(tree.children[0], Tree):
            return run[_places(tree)[0]]
        tree = tree.children[0]
    cls = node_classes()[tree.data]
    types, own = _field_types(tree.data), tuple([run[place] for place in _places(tree)])
    values: dict[str, Any] = {"run": own}
    for part in (child for child in tree.children if isinstance(child, Tree)):
        name = str(part.data if part.data in types else part.data + "s")
        if part.data in ("block", "indented"):
            values["body"] = blocks[cast(Token, part.children[0]).start_pos] or []
        elif types.get(name, "").startswith("list["):
            values.setdefault(name, []).append(_value(part, types[name][5:-1], run, blocks))
        elif name in types:
            values[name] = _value(part, types[name], run, blocks)
    return cls(first=own[values.get("override", 0)], **values)


def _value(
    part: Tree[Token], type_: str, run: Tokens, blocks: dict[int | None, list[Line] | None]
) -> object:
    """What a part of a rule gives, by the type of the field that it fills."""
    if type_ == "bool":
        return True
    if type_ == "Tokens":
        return tuple([run[place] for place in _places(part)])
    found = _node(part, run, blocks)
    if type_.startswith("int"):
        return cast(Number, found).value
    return cast(Word, found).key if type_ == "str" else found


def _places(tree: Tree[Token]) -> list[int]:
    """The places of the items that it covers. They are kept in the tree, which many lines share."""
    if (found := tree.__dict__.get("places")) is None:
        found = tree.__dict__["places"] = []
        for child in tree.children:
            if isinstance(child, Tree):
                found += _places(child)
            elif child.type != _BLOCK:
                found.append(child.start_pos)
    return cast("list[int]", found)


@cache
def _field_types(rule: str) -> dict[str, str]:
    types = field_types(node_classes()[rule])
    return {name: type_ for name, type_ in types.items() if name not in ("first", "run")}
