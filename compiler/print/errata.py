"""Works out the errata: what has changed for the players since a game was accepted."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from rulewright.compiler.lock_format.edition import Edition, PrintedCard
from rulewright.compiler.lock_format.lock_file import read_editions
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.value_classes import frozen


@frozen
class CardChange:
    """This is a card as it was printed and as it is now. One side is none if it came or went."""

    old: PrintedCard | None
    new: PrintedCard | None

    @property
    def card(self) -> PrintedCard:
        card = self.new or self.old
        assert card is not None
        return card

    @property
    def to_print(self) -> int:
        """How many copies the box lacks: all of them, unless only their number has changed."""
        if self.old and self.new and self.old.fingerprint == self.new.fingerprint:
            return max(0, self.new.copies - self.old.copies)
        return self.new.copies if self.new else 0


@frozen
class RuleChange:
    """This is the text under one title of the rule sheet, as it was and as it is."""

    title: str
    old: tuple[str, ...]
    new: tuple[str, ...]


def accepted_edition(localizer: Localizer) -> Edition:
    """Raises `WrongCall` unless the game was accepted in this language."""
    editions, code = read_editions(localizer.program), localizer.language.code
    if not editions:
        raise WrongCall(Message("editions.not-accepted"))
    if code not in editions:
        raise WrongCall(Message("editions.other-language", code=code, known=sorted(editions)))
    return editions[code]


def card_changes(
    localizer: Localizer, then: Edition, now: Iterable[PrintedCard]
) -> list[CardChange]:
    old, former = {card.name: card for card in then.cards}, localizer.numbers.former_names
    pairs = [CardChange(old.pop(former.get(new.name, new.name), None), new) for new in now]
    pairs += (CardChange(card, None) for card in old.values())
    return sorted(
        (pair for pair in pairs if _looks(pair.old) != _looks(pair.new)),
        key=lambda pair: pair.card.number,
    )


def _looks(card: PrintedCard | None) -> tuple[str, int] | None:
    return (card.fingerprint, card.copies) if card else None


def rule_changes(then: Edition, now: Edition) -> list[RuleChange]:
    """In the order of today's sheet, and then those that have gone."""
    old, new = ({rule.title: rule.text for rule in one.rules} for one in (then, now))
    pairs = (RuleChange(title, old.get(title, ()), new.get(title, ())) for title in new | old)
    return [pair for pair in pairs if pair.old != pair.new]


def differing_lines(old: tuple[str, ...], new: tuple[str, ...]) -> list[tuple[bool, str]]:
    """The lines that differ, in order, each with whether it is a new one."""
    found: list[tuple[bool, str]] = []
    for how, start, stop, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if how != "equal":
            found += ((False, line) for line in old[start:stop])
            found += ((True, line) for line in new[first:last])
    return found
