"""`rulewright diff` gives the errata since the game was accepted."""

import click

from rulewright.compiler.accept import current_edition
from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.print.errata import (
    CardChange,
    RuleChange,
    accepted_edition,
    card_changes,
    differing_lines,
    rule_changes,
)
from rulewright.compiler.wording.localizer import Localizer


@click.command()
@game_options
@lang_option
@seed_option
@json_option
def command(named: GameArgument, language: str | None, seed: int | None, as_json: bool) -> None:
    """Say what has changed for the players since `accept`: cards, and the rule sheet.

    `print GAME cards --changed` prints the cards that it lists.
    """
    game = load(named)
    localizer = Localizer(game.program, language)
    then, now = accepted_edition(localizer), current_edition(game, language)
    cards, rules = card_changes(localizer, then, now.cards), rule_changes(then, now)
    groups = {
        "changed": [one for one in cards if one.old and one.new],
        "added": [one for one in cards if not one.old],
        "removed": [one for one in cards if not one.new],
    }
    if as_json:
        listed = {key: list(map(_card_json, some)) for key, some in groups.items()}
        console.say_json({**listed, "rules": list(map(_rule_json, rules))})
        return
    title = "errata.title" if cards or rules else "errata.none"
    console.say((localizer.say(title, game=localizer.text(game.program.root)), "strong"))
    for key, some in groups.items():
        _say_heading(localizer, key, bool(some))
        for change in some:
            _say_card(localizer, change)
    _say_heading(localizer, "rules", bool(rules))
    for rule in rules:
        console.say(f"  {rule.title}")
        _say_lines(rule.old, rule.new)


def _say_heading(localizer: Localizer, key: str, is_needed: bool) -> None:
    if is_needed:
        console.say()
        console.say((localizer.say(f"errata.{key}"), "strong"))


def _say_card(localizer: Localizer, change: CardChange) -> None:
    old, new = change.old, change.new
    console.say(f"  {change.card.number}. {change.card.title}")
    _say_lines(old.text if old else (), new.text if new else ())
    if old and new and old.copies != new.copies:
        console.say("    ", localizer.say("errata.copies", old=old.copies, new=new.copies))
    if old and new and old.text == new.text and old.fingerprint != new.fingerprint:
        console.say("    ", localizer.say("errata.look"))


def _say_lines(old: tuple[str, ...], new: tuple[str, ...]) -> None:
    for is_new, line in differing_lines(old, new):
        console.say((f"    + {line}", "good") if is_new else (f"    - {line}", "error"))


def _card_json(change: CardChange) -> dict[str, object]:
    card, sides = change.card, {"old": change.old, "new": change.new}
    texts = {side: one and "\n".join(one.text) for side, one in sides.items()}
    known = {"name": card.name, "title": card.title, "number": card.number}
    return {**known, **texts, "to_print": change.to_print}


def _rule_json(rule: RuleChange) -> dict[str, object]:
    return {
        "title": rule.title,
        "old": "\n".join(rule.old) or None,
        "new": "\n".join(rule.new) or None,
    }
