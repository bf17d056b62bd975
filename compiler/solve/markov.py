"""Solves random play as a Markov chain, one cycle of states at a time: where it stops, how soon."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import lcm
from operator import truediv
from typing import Generic, TypeVar

from rulewright.compiler.solve.state_graph import StateGraph, TooMany
from rulewright.compiler.wasm.results import Status
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

Share = TypeVar("Share", Fraction, float)

MOST_BITS = 3_000
"""Of a denominator: about 900 digits."""
MOST_WORK = 4_000_000
"""Multiplications spent on cycles. One of fractions counts for several."""

_NEVER, _CHOICES, _CHANCES = -1, -2, -3
"""Stand beside the states that a share can go to. The last two only count what passes."""


class TooLong(Exception):
    """The fractions would be too long to be of use."""


@frozen
class AbsorptionProbabilities(Generic[Share]):
    """This has the chance of each state that play stops at, and of never stopping.

    `choices` and `chances` are how many are made on average, if it always stops.
    """

    stops: dict[int, Share]
    never: Share
    choices: Share
    chances: Share


class MarkovChain:
    def __init__(self, space: StateGraph) -> None:
        self._first: list[int] = space.first.tolist()
        self._target: list[int] = space.target.tolist()
        self._weight: list[int] = space.weight.tolist()
        self._is_choice: list[bool] = (space.status == Status.CHOICE).tolist()

    def exact(self, start: int) -> AbsorptionProbabilities[Fraction]:
        """Raises `TooLong`."""
        components = list(self._components(start))[::-1]
        if scale := self._common_denominator(components):
            return self._in_whole_numbers([state for (state,) in components], scale)
        return self._by_elimination(start, components, Fraction)

    def rounded(self, start: int) -> AbsorptionProbabilities[float]:
        """Raises `TooMany`."""
        return self._by_elimination(start, list(self._components(start))[::-1], truediv)

    def _common_denominator(self, components: list[list[int]]) -> int | None:
        """One for every share, if there is no cycle and it is not too long."""
        first, depths, totals = self._first, dict[int, int](), {1}
        for state, *others in components:
            moves = slice(first[state], first[state + 1])
            if others or state in self._target[moves]:
                return None
            totals.add(sum(self._weight[moves]) or 1)
            depth = depths.get(state, 0) + 1
            for target in self._target[moves]:
                if depths.get(target, 0) < depth:
                    depths[target] = depth
        base, deepest = lcm(*totals), max(depths.values(), default=0)
        return int(base**deepest) if base.bit_length() * deepest <= MOST_BITS else None

    def _in_whole_numbers(self, states: list[int], scale: int) -> AbsorptionProbabilities[Fraction]:
        """Many times quicker than in fractions, each of which is reduced at every step."""
        flow, made = defaultdict(int, {states[0]: scale}), [0, 0]
        for state in states:
            moves = slice(self._first[state], self._first[state + 1])
            if weights := self._weight[moves]:
                made[self._is_choice[state]] += flow[state]
                share = flow.pop(state) // sum(weights)
                for target, weight in zip(self._target[moves], weights, strict=True):
                    flow[target] += share * weight
        stops = {state: Fraction(share, scale) for state, share in flow.items()}
        return AbsorptionProbabilities(
            stops, Fraction(0), Fraction(made[True], scale), Fraction(made[False], scale)
        )

    def _by_elimination(
        self, start: int, components: list[list[int]], ratio: Callable[[int, int], Share]
    ) -> AbsorptionProbabilities[Share]:
        zero = ratio(0, 1)
        flow: dict[int, Share] = defaultdict(lambda: zero, {start: ratio(1, 1)})
        work = _Work()
        for states in components:
            rows = {state: self._row(state, ratio) for state in states}
            if rows[states[0]]:
                _drain(rows, flow, zero, work)
        never, choices, chances = (flow.pop(key, zero) for key in (_NEVER, _CHOICES, _CHANCES))
        return AbsorptionProbabilities(dict(flow), never, choices, chances)

    def _row(self, state: int, ratio: Callable[[int, int], Share]) -> dict[int, Share]:
        moves = slice(self._first[state], self._first[state + 1])
        weights: dict[int, int] = defaultdict(int)
        for target, weight in zip(self._target[moves], self._weight[moves], strict=True):
            weights[target] += weight
        if total := sum(weights.values()):
            weights[_CHOICES if self._is_choice[state] else _CHANCES] = total
        return {target: ratio(weight, total) for target, weight in weights.items()}

    def _components(self, start: int) -> Iterator[list[int]]:
        """Tarjan's: each set of states that all lead to each other, after all that it leads to."""
        first, target, done = self._first, self._target, len(self._first)
        lowest, open_ = {start: 0}, [start]
        path = [(start, 0, iter(target[first[start] : first[start + 1]]))]
        while path:
            state, place, onward = path[-1]
            for after in onward:
                if after not in lowest:
                    lowest[after] = len(open_)
                    path.append((after, len(open_), iter(target[first[after] : first[after + 1]])))
                    open_.append(after)
                    break
                if lowest[after] < lowest[state]:
                    lowest[state] = lowest[after]
            else:
                path.pop()
                if lowest[state] == place:
                    yield open_[place:]
                    while len(open_) > place:
                        lowest[open_.pop()] = done
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[state])


class _Work:
    def __init__(self) -> None:
        self._done = 0

    def spend(self, steps: int, share: Share) -> None:
        if isinstance(share, Fraction):
            bits = share.denominator.bit_length()
            self._done += steps * (8 + bits // 50)
            if bits > MOST_BITS or self._done > MOST_WORK:
                raise TooLong
        else:
            self._done += steps
            if self._done > MOST_WORK:
                raise TooMany(Message("solve.tangled"))


def _drain(
    rows: dict[int, dict[int, Share]], flow: dict[int, Share], zero: Share, work: _Work
) -> None:
    """Sends on all that flows into these states, by taking them out one at a time.

    Whatever led to a state then leads to wherever it led. Nothing is ever subtracted, so floats
    stay accurate (Grassmann, Taksar and Heyman).
    """
    sources: dict[int, set[int]] = {state: set() for state in rows}
    for state, row in rows.items():
        for target in row.keys() & rows.keys():
            sources[target].add(state)
    queue = sorted((len(sources[state]) * len(rows[state]), state) for state in rows)
    while queue:
        cost, state = heapq.heappop(queue)
        if (now := len(sources[state]) * len(rows[state])) > cost:
            heapq.heappush(queue, (now, state))
            continue
        row = _without_loop(state, rows.pop(state), zero)
        before = sources.pop(state) - {state}
        for target in row.keys() & rows.keys():
            sources[target].remove(state)
            sources[target] |= before
        work.spend(0, _pass_on(flow, state, row, zero))
        for source in before:
            work.spend(len(row), _pass_on(rows[source], state, row, zero))


def _pass_on(shares: dict[int, Share], state: int, row: dict[int, Share], zero: Share) -> Share:
    """Splits the share that went to `state` among its `row`, and gives that share."""
    share = shares.pop(state, zero)
    for target, part in row.items():
        shares[target] = shares.get(target, zero) + share * part
    return share


def _without_loop(state: int, row: dict[int, Share], zero: Share) -> dict[int, Share]:
    """Where a state leads in the end, however often it first leads to itself."""
    if (again := row.pop(state, None)) is None:
        return row
    leaving = sum((share for target, share in row.items() if target >= _NEVER), zero)
    if not leaving:
        return {_NEVER: again}
    return {target: share / leaving for target, share in row.items()}
