"""Makes a card for each reaction or modifier that the rule sheet must keep secret."""

from collections.abc import Iterator

from rulewright.compiler.print.cards.context import DeckContext
from rulewright.compiler.print.cards.faces import Card
from rulewright.compiler.print.cards.fronts import blank
from rulewright.compiler.wording.event_text import event_text
from rulewright.dsl.program.rules import Reaction
from rulewright.dsl.value_classes import evolve


def event_cards(context: DeckContext) -> Iterator[Card]:
    say, writer = context.localizer.say, context.writer
    for place, rule in enumerate(writer.placement.event_rules):
        name = f"(event {place + 1})"
        title, number = say("deck.event.title", n=place + 1), context.footer(name)
        text, frame = event_text(writer, rule), blank(context, context.program.standard["card"])
        frame = evolve(frame, title=(title,), kicker=(), stats=(), emblem=context.game_icon)
        front = evolve(frame, rules=text.front, number=str(number) if frame.footer else "")
        sealed = (say("deck.event.sealed"),) if isinstance(rule, Reaction) else ()
        back = evolve(frame, rules=text.back, kicker=sealed)
        yield Card(text.card, (), title, say("deck.event.pile"), number, 1, front, back, name)
