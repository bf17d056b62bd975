"""Which of a game's shuffled piles are looked into, and so need to remember what lies where.

A shuffled pile is kept as a zone with no order. Beside it, the variable `depth` has each card's
place from the top, counted from 1, or 0 if chance has not yet settled it. Only the piles whose
order some rule can tell are *tracked* in this way. Lowering finds out which those are as it goes,
and begins again if it has found more than it was told.

A face-down zone that is only `in order` is kept as a pile too if a rule shuffles it. It is then
*stacked*: it begins with every place settled. But if players pick from it, or may be shown a
card that lies in it other than by its place, then it lies spread on the table with a place for each
card, and a shuffle must lay it out whole.
"""

from attrs import Factory, define

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Zone
from rulewright.dsl.program import expressions as x
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class OrderPlan:
    """What must be known of order before any rule is lowered.

    `tracked` has the ids of the tracked piles. `lists` has each name for a list that is later read
    in order, with the place that reads it. At the places in `reordered`, a zone with no order is
    read in another order than the usual one, which is how the checker finds out if that matters.
    `stacked` has the ids of the stacked piles. No zone in `spread` becomes one.
    """

    tracked: frozenset[int] = frozenset()
    lists: dict[x.Local, Span] = Factory(dict)
    reordered: frozenset[Span] = frozenset()
    stacked: frozenset[int] = frozenset()
    spread: frozenset[int] = frozenset()


@define
class OrderNeeds:
    """What lowering has found so far, and the functions that it has made to read piles.

    Each of the `readers` gives the card at a depth of one of some piles, or 0 if that is not yet
    settled. `unordered_reads` has each place that reads a zone with no order as if it had one.
    `stackable` has the face-down zones in order that a rule shuffles.
    """

    plan: OrderPlan
    tracked: set[int] = Factory(set)
    lists: dict[x.Local, Span] = Factory(dict)
    readers: dict[e.Function, frozenset[int]] = Factory(dict)
    unordered_reads: dict[Span, None] = Factory(dict)
    stackable: set[int] = Factory(set)
    spread: set[int] = Factory(set)

    def next_plan(self) -> OrderPlan:
        """It equals `plan` once nothing more has been found."""
        plan = self.plan
        stacked = plan.stacked | self.stackable - self.spread - plan.spread
        tracked = plan.tracked | self.tracked | stacked
        return evolve(plan, tracked=tracked, lists=self.lists | plan.lists, stacked=stacked)


def shuffles_in(zone: Zone) -> bool:
    """Whether it is a pile that is not `in order`. Such a pile is listed from the top down."""
    holding = zone.thing.kind.holding
    return holding is not None and holding.order == "shuffled"


def keeps_arrivals(zone: Zone, under: bool) -> bool:
    """Whether the order in which things are moved to it, or `under` it, is kept."""
    return zone.ordered or (zone.shuffled and (under or not shuffles_in(zone)))
