"""Following the remarks of an explained graph, to know why each thing happened.

`web/static/model/trail.js` is the page's twin.
"""

from __future__ import annotations

from typing import assert_never, cast

from attrs import Factory, define

from rulewright.compiler.graph import remarks as r
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.nodes import NodeId, RuleId
from rulewright.compiler.interpreter.events import Event, Spoke
from rulewright.compiler.play.reasons import Site
from rulewright.dsl.value_classes import frozen

Columns = tuple[tuple[int, ...], ...]


@frozen
class Cause:
    """A site that was reached, in a rule that `outer` called and that is on `card`, or 0.

    `known` is the mask of the seats that can tell that play came this way.
    """

    site: Site
    card: int
    known: int
    outer: Cause | None


@frozen
class Remarked:
    """A remark as it was made."""

    about: r.Sum | r.Figure | r.RuledOut
    columns: Columns


@define
class _Frame:
    """One run of a rule. `masks` has who knew what each of its deciding steps read."""

    caller: Cause | None = None
    card: int = 0
    known: int = -1
    masks: dict[NodeId, int] = Factory(dict)
    sums: list[Remarked] = Factory(list)


def columns_of(event: Spoke) -> Columns:
    return cast(Columns, event.sentence.values)


class Trail:
    """No rule calls itself, so each has at most one run under way.

    `standing` has the remarks that were made for the choice that is waiting.
    """

    def __init__(self, graph: Graph, sites: dict[NodeId, Site]) -> None:
        self._nodes, self._sites = graph.nodes, sites
        self._frames: dict[RuleId, _Frame] = {}
        self.standing: dict[NodeId, Remarked] = {}

    def _frame(self, rule: RuleId) -> _Frame:
        return self._frames.setdefault(rule, _Frame())

    def cause_at(self, at: NodeId) -> Cause | None:
        if (site := self._sites.get(at)) is None:
            return None
        frame = self._frame(self._nodes[at].origin.rule)
        known = frame.known
        for decider in site.deciders:
            known &= frame.masks.get(decider, -1)
        return Cause(site, frame.card, known, frame.caller)

    def follow(self, event: Event) -> tuple[Cause | None, tuple[Remarked, ...]]:
        """Takes the next event. It gives its cause and, for a sentence, the sums that are in it."""
        node = self._nodes[event.node]
        frame, about = self._frame(node.origin.rule), r.remark_at(node)
        if not isinstance(event, Spoke):
            return self.cause_at(event.node), ()
        columns = columns_of(event)
        match about:
            case None:
                if (site := self._sites.get(event.node)) and site.announces:
                    frame.known = -1
                sums, frame.sums = frame.sums, []
                return self.cause_at(event.node), tuple(sums)
            case r.Entering():
                ((mask,), (card,)), cause = columns, self.cause_at(event.node)
                self._frames[about.callee] = _Frame(
                    cause, card, mask & (cause.known if cause else -1)
                )
            case r.Deciding():
                frame.masks[event.node] = columns[0][0]
            case r.Sum(rule=int(rule)):
                self._frame(rule).sums.append(Remarked(about, columns))
            case r.Sum() | r.Figure() | r.RuledOut():
                self.standing[event.node] = Remarked(about, columns)
            case r.Resolved():
                pass
            case _:
                assert_never(about)
        return None, ()
