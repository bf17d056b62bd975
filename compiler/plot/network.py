"""Boils the rules down to a network: a few places in the flow of play, and actions between them.

Each rule is gone through once for each thing that it may be given, and a call stands for the
network of its rule. Then each place is taken out that can be without making many more actions, by
joining those that lead to it with those that leave it, as when an automaton becomes a pattern.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import NamedTuple

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.slicing import deciding
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, State, Variable
from rulewright.compiler.plot.actions import NOTHING, Action, Wanted, then
from rulewright.compiler.plot.conditions import ANY_WAY, Reader
from rulewright.compiler.plot.facts import Cell, Facts
from rulewright.compiler.plot.slices import names_in, slice_of
from rulewright.compiler.plot.steps import Names, Steps
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.source.spans import Span

Place = Hashable
ENTRY, RETURN = "entry", "return"

SLACK = 6
"""How many more actions there may be once a place is taken out."""
MOST_CASES = 600
"""How many values of its names a node is followed with."""
MOST_COMPARED = 30
MOST_STEPS = 12
"""How far a number that is no loop's index is followed as it is added to."""


class Ending(NamedTuple):
    """The place at which the game has ended so."""

    id: int
    is_won: bool


HALFWAY = Ending(0, False)


class _Point(NamedTuple):
    at: n.NodeId
    names: frozenset[tuple[Variable, int]]


Needs = frozenset[tuple[Cell, int]]
_NO_NEEDS = NOTHING.needs
Link = tuple[Place, Action, Place]


class Networks:
    """Works out, and keeps, the network of each rule from each point.

    An action that is cut short by a fault is in no network. So each gift and each rule of a card
    that is wanted `halfway` also leads to the place `HALFWAY`, whatever comes after it.
    """

    def __init__(self, facts: Facts, work: int, halfway: Wanted) -> None:
        self._halfway = halfway
        self.facts, self.graph, self.reach = facts, facts.graph, facts.reach
        self.reader = Reader(facts, work)
        self._steps = Steps(facts, self.reader)
        self._known: dict[_Point, list[Link]] = {}
        self._slice = cache(lambda rule: slice_of(self.graph, rule, self._reads))
        self._changing: set[n.RuleId] = set()
        for at, node in enumerate(self.graph.nodes):
            if self._changes(at) or (at in self.reach.names and self._is_card(node)):
                self._changing.add(node.origin.rule)
        bodies = facts.story.bodies
        self._is_own = [
            bool(rule.source and bodies.is_own(rule.source.home)) for rule in self.graph.rules
        ]

    def of_game(self) -> list[Link]:
        return self._from(self._point(self.graph.rules[self.graph.play].entry, {}))

    def under_way(self, state: State, within: Phrase | None) -> tuple[Hashable, ...]:
        """Where each rule under way at a pause goes on, as far out as the phase `within`."""
        graph, found, at = self.graph, list[_Point](), state[AT]
        while True:
            rule = graph.rules[graph.nodes[at].origin.rule]
            names: Names = {x: state[x.offset] for x in rule.locals if not x.axes}
            at = n.successors(graph.nodes[at])[0] if found else at
            found.append(self._point(at, names, is_chosen=True))
            if not (at := state[rule.link]) or (within and rule.source is within):
                return tuple(found)

    def from_pause(self, under_way: tuple[Hashable, ...]) -> list[Link]:
        found: list[Link] = []
        for depth, point in enumerate(under_way):
            assert isinstance(point, _Point)
            start, end = f"after {depth}" if depth else ENTRY, f"after {depth + 1}"
            found += _embedded(self._from(point), end, start, end)
        return found

    def _changes(self, at: n.NodeId) -> bool:
        node = self.graph.nodes[at]
        is_call = isinstance(node, n.Call) and node.rule in self._changing
        if isinstance(node, n.Set) and node.value == e.Const(0) and node.indices:
            cell = self.facts.cell.get(node.variable.offset)
            if cell and cell.is_pooled:
                # That somebody's pawn leaves the board is of note only if everybody's does.
                rule = self.graph.rules[node.origin.rule]
                return any(isinstance(self.graph.nodes[one], n.Loop) for one in rule.nodes)
        return at in self.reach.names and (is_call or self._steps.changes_plot(at))

    def _reads(self, at: n.NodeId) -> set[Variable] | None:
        """The names that a node needs, if it bears on the plot."""
        node = self.graph.nodes[at]
        if isinstance(node, n.Call) and self._changes(at):
            return names_in([argument for _, argument in self._given(node)])
        if self._changes(at):
            return names_in(deciding(node))
        return set() if self._is_card(node) else None

    def _given(self, call: n.Call) -> list[tuple[Variable, e.Expression]]:
        """The parameters of a call that bear on the plot, with their arguments."""
        rule = self.graph.rules[call.rule]
        live = self._slice(rule).live[rule.entry]
        return [
            pair for pair in zip(rule.parameters, call.arguments, strict=True) if pair[0] in live
        ]

    def _is_card(self, node: n.Node) -> bool:
        """Whether it calls a rule of one of the designer's own cards."""
        source = self.graph.rules[node.rule].source if isinstance(node, n.Call) else None
        return isinstance(source, Answer) and self.facts.story.bodies.is_own(source.home)

    def _point(self, at: n.NodeId, names: Names, is_chosen: bool = False) -> _Point:
        """Who was chosen is forgotten, if the plot does not tell them apart."""
        part = self._slice(self.graph.rules[self.graph.nodes[at].origin.rule])
        at, live = at if (first := part.first[at]) is None else first, part.live[at]
        known = ((name, x) for name, x in names.items() if name in live and isinstance(x, int))
        return _Point(
            at, frozenset(one for one in known if not (is_chosen and self._is_actor(*one)))
        )

    def _is_actor(self, name: Variable, value: object) -> bool:
        return holds_things(name) and value in self.facts.actors and name.high > name.low

    def _from(self, first: _Point) -> list[Link]:
        if (found := self._known.get(first)) is not None:
            return found
        links: list[Link] = [(ENTRY, NOTHING, first)]
        waiting, cases = [first], defaultdict[n.NodeId, set[_Point]](set, {first.at: {first}})

        def arrive(at: n.NodeId, names: Names) -> _Point:
            point = self._point(at, names)
            if point not in (known := cases[point.at]) and len(known) >= MOST_CASES:
                point = _Point(point.at, frozenset())
            if point not in known:
                known.add(point)
                waiting.append(point)
            return point

        while waiting:
            point = waiting.pop()
            if point.at in self.reach.names:
                links += self._leaving(point, arrive)
        self.reader.charge(len(links))
        rule, settled = (
            self.graph.rules[self.graph.nodes[first.at].origin.rule],
            self._steps.settled,
        )
        reduced = _reduced(links, self.reader)
        found = self._known[first] = [
            (a, settled(x, rule) if x.written else x, b) for a, x, b in reduced
        ]
        return found

    def _leaving(
        self, point: _Point, arrive: Callable[[n.NodeId, Names], _Point]
    ) -> Iterator[Link]:
        at, node, reader = point.at, self.graph.nodes[point.at], self.reader
        names: Names = dict(point.names)
        reader.names = self.reach.names[at] | names
        is_own = self._is_own[node.origin.rule]
        span = (node.origin.step or node.origin).span

        def placed(action: Action) -> Action:
            return action.at(span) if is_own and action is not NOTHING else action

        if isinstance(node, n.Return):
            yield point, NOTHING, RETURN
        elif isinstance(node, n.End):
            for (endings, winners), way in reader.each((node.ending, node.winners), ANY_WAY):
                ids = (
                    id for id in self.graph.program.standard["ending"].ids if id in v.each(endings)
                )
                yield from ((point, placed(way.needs), Ending(id, winners != 0)) for id in ids)
        elif isinstance(node, n.Call):
            rule, after = self.graph.rules[node.rule], arrive(node.next, names)
            card = Action(rules=frozenset([node.rule])) if self._is_card(node) else NOTHING
            is_wanted = self._halfway.is_met_by(card)
            if is_wanted and node.rule not in self._changing:
                yield point, card, HALFWAY
            if node.rule not in self._changing:
                yield point, card, after
                return
            for needs, _, named in list(
                self._steps.naming(self._given(node), [ANY_WAY], rule.entry)
            ):
                entry = self._point(rule.entry, named, is_chosen=True)
                yield point, placed(then(needs, card) or card), (inside := (point, entry))
                yield from [(inside, NOTHING, HALFWAY)] if is_wanted else []
                links = _embedded(self._from(entry), inside, inside, after)
                line = None if is_own else self._line_among(named)
                yield from ((a, placed(action).paid_at(line), b) for a, action, b in links)
        else:
            options = node.options if isinstance(node, n.Choose) else ()
            for action, to, named in self._steps.edges(at):
                span = next((one.written.span for one in options if one.next == to), span)
                kept = {x: k for x, k in named.items() if self._is_followed(node, x, k)}
                gone = {x: k for x, k in names.items() if x not in named}
                yield point, placed(action), arrive(to, gone | kept)
                if action is not NOTHING and self._halfway.is_met_by(action):
                    yield point, placed(action), HALFWAY

    def _line_among(self, names: Names) -> Span | None:
        """A line of the designer's card that a ruleset carries out, such as one with a price."""
        ids = (id for name, id in names.items() if holds_things(name) and isinstance(id, int))
        things, bodies = self.graph.program.things, self.facts.story.bodies
        named = (things[id] for id in ids if 0 < id < len(things))
        return next((x.span for x in named if x and x.written and bodies.is_own(x.home)), None)

    def _is_followed(self, node: n.Node, name: Variable, value: object) -> bool:
        """A loop's index is. Who is chosen is not, nor a number that is added up."""
        if not isinstance(node, n.Set):
            return not self._is_actor(name, value)
        match node.value:
            case e.Binary("+" | "-", e.Load(variable), step) if variable is name:
                is_small = isinstance(value, int) and abs(value) <= MOST_STEPS
                is_index = isinstance(self.graph.nodes[node.next], n.Loop)
                return isinstance(step, e.Const) and (is_small or is_index)
            case _:
                return isinstance(node.value, e.Const) or not self._is_actor(name, value)


def _embedded(links: list[Link], call: Hashable, entry: Place, after: Place) -> Iterator[Link]:
    """The network of a rule, with places of its own for one call."""

    def renamed(place: Place) -> Place:
        if isinstance(place, Ending):
            return place
        return entry if place == ENTRY else after if place == RETURN else (call, place)

    return ((renamed(a), action, renamed(b)) for a, action, b in links)


def _reduced(links: list[Link], reader: Reader) -> list[Link]:
    """With all the places taken out that can be, and the rest numbered."""
    numbers: dict[Place, int] = {}
    leaving = defaultdict[int, dict[tuple[Action, int], None]](dict)
    coming = defaultdict[int, dict[tuple[int, Action], None]](dict)

    alike = defaultdict[tuple[int, Action, int], list[Needs]](list)

    def part(start: int, action: Action, end: int) -> None:
        del leaving[start][action, end], coming[end][start, action]
        alike[start, action._replace(needs=_NO_NEEDS), end].remove(action.needs)

    def join(start: int, action: Action, end: int) -> None:
        """Of the actions that do the same, those are kept that need the least."""
        if start == end and action.is_idle and not action.rules:
            return
        others, needs = alike[start, action._replace(needs=_NO_NEEDS), end], action.needs
        for other in others[:MOST_COMPARED]:
            if (both := _either(needs, other)) == other:
                return
            if both is not None:
                part(start, action._replace(needs=other), end)
                return join(start, action._replace(needs=both), end)
            if (fewer := _resolved(needs, other)) is not None:
                return join(start, action._replace(needs=fewer), end)
            if (fewer := _resolved(other, needs)) is not None:
                part(start, action._replace(needs=other), end)
                join(start, action._replace(needs=fewer), end)
                return join(start, action, end)
        if (action, end) not in leaving[start]:
            others.append(needs)
            action = NOTHING if action == NOTHING else action
            leaving[start][action, end] = coming[end][start, action] = None

    for a, action, b in links:
        join(numbers.setdefault(a, len(numbers)), action, numbers.setdefault(b, len(numbers)))
    fixed = {
        k: place
        for place, k in numbers.items()
        if place in (ENTRY, RETURN) or isinstance(place, Ending)
    }
    held = {k for place, k in numbers.items() if isinstance(place, _Point) and place.names}
    halfway = numbers.get(HALFWAY)
    for slack, for_a_thing in ((-1, -1), (-1, 4 * SLACK), (SLACK, 4 * SLACK)):
        for place in [
            k
            for k in reversed(numbers.values())
            if k not in fixed and (k in leaving or k in coming)
        ]:
            before, after = list(coming[place]), list(leaving[place])
            if any(end == place for _, end in after):
                continue
            is_few = len(before) * len(after) <= MOST_COMPARED
            onward = sum(end != halfway or not is_few for _, end in after)
            if len(before) * onward > len(before) + onward + (
                for_a_thing if place in held else slack
            ):
                continue
            reader.charge(len(before) * len(after))
            for start, first in before:
                part(start, first, place)
            for second, end in after:
                part(place, second, end)
                for start, first in before:
                    if (both := then(first, second)) is not None:
                        join(start, both, end)
    return [(fixed.get(a, a), action, fixed.get(b, b)) for a in leaving for action, b in leaving[a]]


def _either(one: Needs, other: Needs) -> Needs | None:
    """The needs that are met just if either's are, where that can be said."""
    if other <= one or one <= other:
        return one & other
    if len(one) == len(other) and len(apart := one ^ other) == 2:
        (cell, mask), (same, more) = apart
        if cell is same:
            is_any = mask | more == cell.mask and not cell.is_pooled
            return one & other | (frozenset() if is_any else {(cell, mask | more)})
    return None


def _resolved(needs: Needs, other: Needs) -> Needs | None:
    """Without a need whose failing would only mean that the `other` needs are met."""
    if len(other) < len(needs) and len(apart := other - needs) == 1:
        ((cell, mask),) = apart
        for need in needs if not cell.is_pooled else ():
            if need[0] is cell and need[1] | mask == cell.mask:
                return needs - {need}
    return None
