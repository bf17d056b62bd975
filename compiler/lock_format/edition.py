"""The part of a lock that says what was printed: the cards' numbers, and the text of each page."""

from collections.abc import Container
from typing import Any

from attrs import Factory, define

from rulewright.compiler.lock_format.checked import checked, lines, table_of
from rulewright.dsl.value_classes import frozen


@frozen
class Numbered:
    """These are the numbers of one card: the one by which rules call it among its `family`, and
    the one in its `footer`. Either is 0 if it has none."""

    title: str
    family: str
    number: int
    footer: int


@define
class Numbering:
    """A numbering has the numbers of the `cards` by name, and the place of each of the `packs`,
    which gives it its colour."""

    cards: dict[str, Numbered] = Factory(dict)
    packs: dict[str, int] = Factory(dict)

    def former_names(self, titles: dict[str, str]) -> dict[str, str]:
        """For each of today's names that is known here, what it was called.

        A card has been renamed if it alone has the title of a card whose name has gone.
        """
        gone = _unique({n: card.title for n, card in self.cards.items() if n not in titles})
        new = _unique({name: title for name, title in titles.items() if name not in self.cards})
        renamed = {name: gone[title] for title, name in new.items() if title and title in gone}
        return {name: name for name in titles if name in self.cards} | renamed


def _unique(titles: dict[str, str]) -> dict[str, str]:
    """By title, the names that share theirs with no other."""
    names: dict[str, list[str]] = {}
    for name, title in titles.items():
        names.setdefault(title, []).append(name)
    return {title: some[0] for title, some in names.items() if len(some) == 1}


def lowest_free(taken: Container[int], after: int = 0) -> int:
    number = after + 1
    while number in taken:
        number += 1
    return number


@frozen
class PrintedCard:
    """This is a card as it was printed. Its `fingerprint` covers all that both faces show."""

    name: str
    title: str
    number: int
    copies: int
    fingerprint: str
    text: tuple[str, ...]


@frozen
class PrintedRule:
    """This is the text under one title of the rule sheet."""

    title: str
    text: tuple[str, ...]


@frozen
class Edition:
    """An edition is what the players were given, in one language."""

    cards: tuple[PrintedCard, ...]
    rules: tuple[PrintedRule, ...]


def numbering_from(data: dict[str, Any]) -> Numbering:
    cards = {
        checked(row["name"], str): Numbered(
            checked(row.get("title", ""), str),
            checked(row.get("family", ""), str),
            checked(row.get("number", 0), int),
            checked(row.get("footer", 0), int),
        )
        for row in (checked(row, dict) for row in checked(data.get("card", []), list))
    }
    return Numbering(cards, table_of(data.get("packs", {}), int))


def numbering_as_data(numbering: Numbering) -> dict[str, object]:
    rows = (
        {"name": name, "title": c.title, "family": c.family, "number": c.number, "footer": c.footer}
        for name, c in sorted(numbering.cards.items())
    )
    return {
        "card": [{key: value for key, value in row.items() if value} for row in rows],
        "packs": dict(sorted(numbering.packs.items())),
    }


def edition_from(data: dict[str, Any]) -> Edition:
    cards = (
        PrintedCard(
            checked(row["name"], str),
            checked(row["title"], str),
            checked(row["number"], int),
            checked(row["copies"], int),
            checked(row["fingerprint"], str),
            lines(row, "text"),
        )
        for row in checked(data.get("card", []), list)
    )
    rules = (
        PrintedRule(checked(row["title"], str), lines(row, "text"))
        for row in checked(data.get("rule", []), list)
    )
    return Edition(tuple(cards), tuple(rules))


def edition_as_data(edition: Edition) -> dict[str, object]:
    cards = [
        {"name": c.name, "title": c.title, "number": c.number, "copies": c.copies}
        | {"fingerprint": c.fingerprint, "text": "\n".join(c.text)}
        for c in sorted(edition.cards, key=lambda card: card.number)
    ]
    rules = [{"title": rule.title, "text": "\n".join(rule.text)} for rule in edition.rules]
    return {"card": cards, "rule": rules}
