"""A file's declarations as a tree, from its layout alone."""

import re
from collections.abc import Iterable, Iterator

from rulewright.compiler.lsp.words import NAME
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line, layout
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.syntax.rules import Rule
from rulewright.dsl.value_classes import evolve, frozen

_UNNAMED: tuple[Rule, ...] = (
    n.Use, n.Include, n.Format, n.Language, n.Players, n.Credit, n.VariantRelation, n.DESCRIPTION,
)  # fmt: skip
_GROUPS: tuple[Rule, ...] = (n.VariantDeclaration, n.ForPlayers, n.OnlyWith, n.Props, n.Chapter)
_RULES: tuple[Rule, ...] = (
    n.Effect, n.Event, n.Phase, n.Play, n.ConditionDeclaration, n.ValueDeclaration, n.Reaction,
    n.Modifier, n.Claim, n.Example, n.Question, n.Policy,
)  # fmt: skip
_TEXTS: tuple[Rule, ...] = (n.DESCRIPTION, n.Back, n.Written, n.Lint)
_FIRST_TEXT = re.compile(strings.STRING)
_NAMED_PART = re.compile(rf"\s*{NAME}(?:\s+{NAME})?\s*[{strings.OPENING}]")


@frozen
class Item:
    """`word` says what it declares. It runs from `span` to the end of line `last`."""

    word: str
    name: str
    title: str
    span: Span
    last: int
    children: tuple["Item", ...] = ()


def outline(file: str, text: str) -> list[Item]:
    """A chapter takes in what follows it."""
    items: list[Item] = []
    for item in _declarations(layout(file, text)[0]):
        if items and items[-1].word == "chapter" != item.word:
            items[-1] = evolve(items[-1], last=item.last, children=(*items[-1].children, item))
        else:
            items.append(item)
    return items


def _declarations(lines: Iterable[Line]) -> Iterator[Item]:
    for line in lines:
        if line.first and not line.begins(*_UNNAMED):
            word = line.names[min(line.first == "override", len(line.names) - 1)]
            if any(word in first_words(rule) for rule in _GROUPS):
                children = _declarations(line.children)
            elif any(word in first_words(rule) for rule in _RULES):
                children = iter(())
            else:
                children = _members(line.children, word in ("kind", "extend"))
            yield _item(line, word, children)


def _members(lines: Iterable[Line], with_fields: bool) -> Iterator[Item]:
    """The fields of a kind, and the parts and answers of a thing."""
    for line in lines:
        if not line.first or line.begins(*_TEXTS):
            continue
        if line.opens and _NAMED_PART.match(line.written.text):
            yield _item(
                line,
                line.first,
                _members(line.children, False) if len(line.names) > 1 else iter(()),
            )
        elif line.opens:
            yield _item(line, "on", iter(()))
        elif with_fields and (line.first == "flag" or line.inline):
            yield _item(line, "field", iter(()))


def _item(line: Line, word: str, children: Iterator[Item]) -> Item:
    text = line.written.text
    head = text[: len(text) - len(line.inline.written.text.lstrip())] if line.inline else text
    title = _FIRST_TEXT.search(head)
    said = title.group()[1:-1].strip() if title else ""
    name = " ".join(head[: title.start() if title else None].split()).removesuffix(":")
    if name == word and said:
        name, said = f"{word} {said}", ""
    return Item(word, name or word, said, line.span, line.last_number, tuple(children))
