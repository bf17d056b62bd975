"""The rules of the grammar as data, for the parser, the matcher, the editor and the manual."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from rulewright import grammar
from rulewright.dsl.syntax import nodes
from rulewright.dsl.value_classes import frozen
from rulewright.grammar.tables import Alternative, Tables, load

Rule = type[object] | nodes.OneOf[object]
"""A rule with which a line may be parsed: a class of the syntax tree, or a choice among them."""

_ANY = r"(?:\{[^{}]*\}|[^:{])+?"
_NOT_SPELT_OUT = ("step", "type", "pattern", "phrase", "hint_words", "rank", "atom", "indexed")


@frozen
class Blank:
    """A place in an outline for the designer to fill. It `takes` what the rule of that name does.

    It is of `one_item`, which may be `quoted`, if that rule is a terminal.
    """

    name: str
    takes: str
    one_item: bool = False
    quoted: bool = False


Outline = tuple[str | Blank, ...]
"""One way to write a rule: its keywords and blanks, with nothing optional left."""


def rule_name(rule: Rule) -> str:
    return rule.rule if isinstance(rule, nodes.OneOf) else _snake_case(rule.__name__)


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", name).lower()


@cache
def node_classes() -> dict[str, type[nodes.Node]]:
    """Each rule that has a class in the syntax tree."""
    defined = set(re.findall(r"^\w+(?=:)", grammar.source(), re.MULTILINE)) - {
        nodes.DECLARATION.rule
    }
    classes = (c for c in vars(nodes).values() if isinstance(c, type) and issubclass(c, nodes.Node))
    return {name: each for each in classes if (name := rule_name(each)) in defined}


@cache
def tables() -> Tables:
    choices = [each.rule for each in vars(nodes).values() if isinstance(each, nodes.OneOf)]
    return load([*node_classes(), *choices])


def alternatives(rule: str) -> list[Alternative]:
    """A terminal has none."""
    return tables().rules.get(rule, [])


def keyword(symbol: str) -> str:
    """The word or sign that a symbol stands for, or nothing if it is a rule or a terminal."""
    return symbol[1:-1] if symbol[0] == '"' else ""


def flattened(rule: str) -> Iterator[Alternative]:
    """With each `_part` spelt out. What may be repeated stands as few times as it can."""
    for alias, symbols in alternatives(rule):
        if rule not in symbols and not any("_star_" in symbol for symbol in symbols):
            parts = [
                [s for _, s in flattened(each)] if each[0] == "_" else [[each]] for each in symbols
            ]
            for chosen in product(*parts):
                yield alias, [symbol for part in chosen for symbol in part]


@cache
def keywords(*rules: str) -> frozenset[str]:
    """The words of those rules, and of all the rules that they use."""
    reached = dict.fromkeys(waiting := list(rules))
    while waiting:
        for _, symbols in alternatives(waiting.pop()):
            waiting += [symbol for symbol in symbols if symbol not in reached]
            reached |= dict.fromkeys(symbols)
    return frozenset(word for symbol in reached if (word := keyword(symbol)).isalpha())


def choices(rule: str) -> list[str]:
    """The rules that it is a choice among, however indirectly. Any other rule gives itself."""
    inner = [symbols[0] for _, symbols in alternatives(rule) if len(symbols) == 1]
    if len(inner) < max(2, len(alternatives(rule))) or not all(map(alternatives, inner)):
        return [rule]
    return [each for symbol in inner for each in choices(symbol)]


@cache
def outlines(rule: str, usual: bool = False) -> list[Outline]:
    """Every way to write a rule, in the grammar's order; or with only the `usual` for its parts."""
    ways = (product(*(_ways(s, usual) for s in symbols)) for _, symbols in flattened(rule))
    return list(dict.fromkeys(sum(parts, ()) for each in ways for parts in each))


@cache
def usual_outlines(rule: str) -> list[Outline]:
    """For each rule that it is a choice among, the outlines of its samples, or else all of them."""
    samples = {comment.rule: comment.samples for comment in grammar.comments()}
    found: list[Outline] = []
    for each in choices(rule):
        ways = _ways(each, False)
        if any(alias for alias, _ in alternatives(each)):
            ways = outlines(each, True)
        elif samples.get(each):
            fitting = ([way for way in ways if _is_outline_of(way, s)] for s in samples[each])
            ways = [max(some, key=_likeness) for some in fitting if some] or ways
        found += ways
    return list(dict.fromkeys(found))


def _ways(symbol: str, usual: bool) -> list[Outline]:
    template, _, argument = symbol.removesuffix("}").partition("{")
    if template == "indented":
        return [(":",)]
    if template == "block":
        inline = _blank(argument)
        return [(":",), *([(":", inline)] if inline and argument != "step" else [])]
    part = keyword(symbol) or _blank(argument or symbol)
    return [(part,)] if part else usual_outlines(symbol) if usual else outlines(symbol)


def _blank(symbol: str) -> Blank | None:
    """A rule that only gives another name to an expression or to a terminal is a blank."""
    takes = symbol
    while takes not in _NOT_SPELT_OUT and alternatives(takes):
        match [symbols for _, symbols in flattened(takes)]:
            case [["expression" | "phrase"]]:
                break
            case [[inner]] if inner.isupper() and not keyword(inner):
                is_word = [list(symbols) for _, symbols in alternatives(takes)] == [[inner]]
                return Blank(symbol, takes, is_word, inner in ("TEXT", "LABEL"))
            case [[inner]] if not keyword(inner):
                takes = inner
            case _:
                return None
    return Blank(symbol, takes)


def _is_outline_of(outline: Outline, sample: str) -> bool:
    def pattern(part: str | Blank) -> str:
        if isinstance(part, str):
            return rf"\b{part}\b" if part.isalpha() else re.escape(part)
        return '"[^"]*"' if part.quoted else r"\b\w+\b" if part.one_item else _ANY

    return re.fullmatch(" ?".join(map(pattern, outline)), sample) is not None


def _likeness(outline: Outline) -> tuple[int, int]:
    """A sample is most like the outline that leaves the least of it to blanks of any length."""
    fixed = sum(isinstance(part, str) or part.one_item for part in outline)
    return fixed, -len(outline)
