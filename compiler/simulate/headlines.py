"""Says in a few plain sentences what an author should know first of a set-up's figures."""

from collections.abc import Iterator

from rulewright.compiler.simulate.results import Figures, Influence
from rulewright.dsl.diagnostics.message import Message

SELDOM = 0.1
"""A card that is read in a smaller share of games is seldom read."""
STOPS_MANY = 0.05
"""An obstacle is of note if it stops groups in so great a share of games."""
_GROUPS = {
    "newcomer": Message("headlines.newcomers"),
    "veteran": Message("headlines.veterans"),
    "random": Message("headlines.at-random"),
}


def headlines(run: Figures) -> list[Message]:
    return list(_of_a_contest(run) if run.is_contest else _of_a_group(run)) if run.games else []


def whole_percent(share: float) -> Message:
    """It is 0% or 100% only if it is exactly so."""
    if 0 < share <= 0.005:
        return Message("headlines.under-one")
    return Message("headlines.percent", share=min(share, 0.99) if share < 1 else share)


def _of_a_group(run: Figures) -> Iterator[Message]:
    found, rate = run.insights, run.wins[0]
    bots = list(dict.fromkeys(run.bots))
    who = Message("headlines.people") if run.people else Message("headlines.led-by", bots=bots)
    who = _GROUPS.get(bots[0], who) if len(bots) == 1 else who
    share, when = whole_percent(rate.rate), next(iter(found.won_in), None)
    if when is None:
        yield Message("headlines.win", who=who, share=share)
    else:
        usual = max(when.counts, key=when.counts.__getitem__)
        if when.counts[usual] * 2 > sum(when.counts.values()):
            yield Message("headlines.win-mostly", who=who, share=share, words=when.words, n=usual)
        else:
            yield Message("headlines.win-often", who=who, share=share, words=when.words, n=usual)
    for drain in found.drains if found.visited else ():
        most = drain.losses[0]
        yield Message(
            "headlines.drain", clock=drain.title, place=most.title, lost=most.mean, total=drain.mean
        )
    if found.obstacles and (worst := found.obstacles[0]).stopped.rate >= STOPS_MANY:
        yield Message(
            "headlines.obstacle", name=worst.title, share=whole_percent(worst.stopped.rate)
        )
    if seldom := [card for card in found.read if card.rate.rate < SELDOM]:
        yield Message("headlines.seldom-read", n=len(seldom), of=len(found.read))


def _of_a_contest(run: Figures) -> Iterator[Message]:
    if (edge := run.edge) is not None:
        share, points = whole_percent(run.wins[0].rate), abs(100 * edge.change)
        if len(set(run.bots)) > 1:
            yield Message("headlines.first-seat", bot=run.bots[0], share=share)
        elif edge.low > 0:
            yield Message("headlines.first-ahead", share=share, points=points, n=run.players - 1)
        elif edge.high < 0:
            yield Message("headlines.first-behind", share=share, points=points, n=run.players - 1)
        else:
            yield Message("headlines.first-even", share=share, n=run.players - 1)
    if run.tied.rate >= SELDOM:
        yield Message("headlines.ties", share=whole_percent(run.tied.rate))
    cards = run.insights.influences
    if cards and (best := cards[0]).low > 0:
        held, without = _shares(best)
        yield Message("headlines.best-card", name=best.title, held=held, without=without)
        if len(cards) > 1 and cards[1].change >= best.low:
            yield Message("headlines.too-close", name=cards[1].title)
    if cards and (worst := cards[-1]).high < 0:
        held, without = _shares(worst)
        yield Message("headlines.worst-card", name=worst.title, held=held, without=without)
        if len(cards) > 1 and cards[-2].change <= worst.high:
            yield Message("headlines.too-close", name=cards[-2].title)


def _shares(card: Influence) -> tuple[Message, Message]:
    return whole_percent(card.held.rate), whole_percent(card.without.rate)
