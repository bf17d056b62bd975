"""What an event card says. Such a card bears a rule that the rule sheet must keep secret.

The back of a reaction's card says when to turn it over, so the players can watch for that moment
without knowing what follows. A modifier applies all the time, so its card is read before play.
"""

from rulewright.compiler.wording import reactions
from rulewright.compiler.wording.lines import Line, finished, indented
from rulewright.compiler.wording.placement import Standing
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.rules import Reaction
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class EventText:
    """`card` stands for the card in print, and is no thing of the game."""

    card: Thing
    front: tuple[Line, ...]
    back: tuple[Line, ...]


def as_plain_text(writer: Writer) -> list[tuple[str, str, str]]:
    """The title, the back and the front of each event card."""
    texts = (event_text(writer, rule) for rule in writer.placement.event_rules)
    return [
        (
            writer.localizer.say("deck.event.title", n=number),
            "\n".join(indented(text.back)),
            "\n".join(indented(text.front)),
        )
        for number, text in enumerate(texts, 1)
    ]


def event_text(writer: Writer, rule: Standing) -> EventText:
    localizer, kind = writer.localizer, writer.program.standard["card"]
    card = Thing(name="event", span=rule.span, home=rule.home, kind=kind, letter="")
    scope = evolve(writer.scope(), card=card)
    if isinstance(rule, Reaction):
        said = localizer.say("deck.event.turn_over")
        text = Text((Version(localizer.code, (said,), said, rule.span),))
        turn_over = s.Described(rule.span, x.Wording(text), ())
        back = reactions.rule(scope, evolve(rule, wording=None, body=(turn_over,)))
    else:
        back = [Line(localizer.phrase("deck.event.read_first"))]
    return EventText(
        card, finished(localizer, reactions.rule(scope, rule)), finished(localizer, back)
    )
