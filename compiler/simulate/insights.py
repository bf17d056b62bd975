"""Turns observations into figures: where clocks fell, what stopped groups, what cards are worth."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from rulewright.compiler.confidence import Z
from rulewright.compiler.dataflow import balance_hints as hints
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.simulate.meters import Meters
from rulewright.compiler.simulate.observer import Observations
from rulewright.compiler.simulate.results import (
    Drain,
    Influence,
    Insights,
    Loss,
    Obstacle,
    Outcome,
    Rate,
    WonIn,
)
from rulewright.compiler.wording import voice
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import capitalised, plain
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Entity, Sentence, Thing
from rulewright.dsl.program.rules import Phrase, Reaction
from rulewright.dsl.program.types import ThingType

FEWEST_SEATS = 10
"""A card's worth is given only if so many seats held it, and so many did not."""


def insights_of(graph: Graph, seen: Observations, localizer: Localizer) -> Insights:
    if not seen.games:
        return Insights()
    meters, things = Meters(graph), [thing for thing in graph.program.things if thing]
    firsts = [thing for thing in things if thing.original in (None, thing)]
    cards = [thing for thing in firsts if thing.kind.is_a(graph.program.standard["card"])]
    hidden = [
        c for c in cards if (slot := graph.layout.seen.slot(c.id)) and not graph.initial[slot]
    ]
    type_ = meters.place and meters.place.type
    places = type_.kind.things if isinstance(type_, ThingType) else ()

    def met(thing: Thing) -> Outcome:
        rate = Rate(int(seen.met[thing.id]), seen.games)
        return Outcome(thing.name, located(thing, localizer), rate)

    obstacles = (_obstacle(thing, seen, localizer) for thing in firsts if seen.tried[thing.id])
    titles = Counter(title_of(card, localizer) for card in cards)

    def told_apart(card: Thing) -> str:
        return own if titles[own := title_of(card, localizer)] == 1 else located(card, localizer)

    influences = filter(None, (_influence(card, told_apart(card), seen) for card in cards))
    return Insights(
        seen.games,
        tuple(_won_in(meters, seen, localizer)),
        tuple(_drains(graph, meters, seen, localizer)),
        tuple(sorted(obstacles, key=lambda one: (-one.stopped.count, -one.attempts))),
        tuple(map(met, places)),
        tuple(sorted(map(met, hidden), key=lambda one: one.rate.count)),
        tuple(sorted(influences, key=lambda one: -one.change)),
    )


def title_of(entity: Entity | Sentence | None, localizer: Localizer) -> str:
    return " ".join(localizer.text(entity).split())


def located(thing: Thing, localizer: Localizer) -> str:
    """A part goes by what it is on, as in "The wreck › The hold"."""
    own = title_of(thing, localizer)
    return f"{located(thing.parent, localizer)} › {own}" if thing.parent else own


def _won_in(meters: Meters, seen: Observations, localizer: Localizer) -> Iterator[WonIn]:
    for number, phase in enumerate(meters.counted):
        counts = {times: n for (own, times), n in sorted(seen.won_in.items()) if own == number}
        if counts and (words := hints.counting_words(phase)):
            yield WonIn(phase.name, localizer.text(Sentence(words, ()), capital=False), counts)


def _drains(
    graph: Graph, meters: Meters, seen: Observations, localizer: Localizer
) -> Iterator[Drain]:
    def site(number: int) -> tuple[str, str]:
        if meters.place:
            place = graph.program.things[number]
            return (place.name, title_of(place, localizer)) if place else ("", "")
        rule = graph.rules[number]
        return rule.name, _title_of_rule(rule, localizer)

    for clock, row in zip(meters.clocks, seen.lost.tolist(), strict=False):
        totals = Counter[tuple[str, str]]()
        for number in np.flatnonzero(row).tolist():
            totals[site(number)] += row[number]
        if clock.field and totals:
            losses = (Loss(*where, total / seen.games) for where, total in totals.most_common())
            yield Drain(clock.name, title_of(clock.field, localizer), tuple(losses))


def _title_of_rule(rule: Rule, localizer: Localizer) -> str:
    """One that has no title goes by its wording, as in "A player mends a machine"."""
    source = rule.source
    if isinstance(source, Reaction) and source.owner:
        return title_of(source.owner, localizer)
    phrase = source.phrase if isinstance(source, Reaction) else source
    if isinstance(phrase, Phrase) and phrase.title:
        return title_of(phrase.title, localizer)
    if isinstance(phrase, Phrase) and phrase.wording:
        said = voice.heading(Writer(localizer).scope().of_phrase(phrase), phrase)
        return plain(localizer.language.spaced(capitalised(said)))
    return rule.name


def _obstacle(thing: Thing, seen: Observations, localizer: Localizer) -> Obstacle:
    tried = int(seen.tried[thing.id])
    return Obstacle(
        thing.name,
        located(thing, localizer),
        Rate(tried, seen.games),
        Rate(int(seen.stopped[thing.id]), seen.games),
        int(seen.attempts[thing.id]) / tried,
    )


def _influence(card: Thing, title: str, seen: Observations) -> Influence | None:
    """The seats of one game are not independent, so the interval is the delta method's, by game."""
    holders, their_wins, others, other_wins = seen.holders[card.id].tolist()
    if min(holders, others) < FEWEST_SEATS:
        return None
    held, without = Rate(their_wins, holders), Rate(other_wins, others)
    slopes = np.array([-held.rate / holders, 1 / holders, without.rate / others, -1 / others])
    half = Z * float(np.sqrt(max(0.0, slopes @ seen.products[card.id] @ slopes)))
    change = held.rate - without.rate
    return Influence(card.name, title, held, without, max(-1, change - half), min(1, change + half))
