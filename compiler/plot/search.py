"""Goes through a plot: whether some order of its actions leads to a goal.

A position is the set of values that each cell may have, and the most that each counter may hold.
At first every action is *eager*: it is taken as soon as it can be, gives what it gives and costs
nothing, so that the order of independent moves plays no part. If the goal is out of reach even so,
it is out of reach. If a way to it leans on having spent the same thing twice, the actions that
spend it become *choices*, which are tried in every order, and the search begins again. This is
counterexample-guided abstraction refinement.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from attrs import Factory, define, frozen

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.plot.actions import Action, Op, Wanted
from rulewright.compiler.plot.facts import Counter, Facts
from rulewright.compiler.plot.network import ENTRY, Link, Place

MOST_RENEWERS = 6
PLENTY = 1 << 40

Start = tuple[int, tuple[int, ...]]
"""The bits that hold as a search begins, and the level of each counter."""


@frozen(eq=False)
class Move:
    """An action between two places, each of which is a bit. `used` has the bits that it needs and
    takes away. Moves that have a name in common are choices together."""

    action: Action
    end: Place
    needs: tuple[int, ...]
    keeps: int
    adds: int
    used: tuple[int, ...]
    names: frozenset[Hashable]


@define(eq=False)
class Position:
    """`base` has each counter's level apart from its `credits`: the gains that can be had once, by
    the bit that they use up. `givers` has the eager moves that gave something here, and what."""

    mask: int
    base: list[int]
    credits: dict[tuple[Counter, int], tuple[int, Move]]
    parent: "Position | None" = None
    choice: Move | None = None
    givers: list[tuple[Move, int]] = Factory(list)
    endless: dict[Counter, list[Move]] = Factory(dict)

    def levels(self) -> list[int]:
        levels = list(self.base)
        for (counter, _), (amount, _) in self.credits.items():
            levels[counter.number] += amount
        return levels

    def path(self) -> list["Position"]:
        found: list[Position] = []
        position: Position | None = self
        while position:
            found.append(position)
            position = position.parent
        return found[::-1]


@frozen
class Plan:
    """In the plot, the move `last` can be made in `position`."""

    position: Position
    last: Move


@frozen
class Leeway:
    """How a plot is made easier: a counter begins with a `bonus`, or some moves stay `eager`."""

    bonus: tuple[tuple[Counter, int], ...] = ()
    eager: frozenset[Hashable] = frozenset()


class Plot:
    """`choices` has the names of the moves that are choices, and grows as it is searched."""

    def __init__(
        self,
        facts: Facts,
        links: Iterable[Link],
        choices: set[Hashable],
        charge: Callable[[int], None],
    ) -> None:
        self.facts, self.choices, self._charge = facts, choices, charge
        places: dict[Place, int] = {ENTRY: 1 << facts.bits}
        self.moves: list[Move] = []
        self._given = 0
        for start, action, end in links:
            here, there = (
                places.setdefault(x, 1 << facts.bits + len(places)) for x in (start, end)
            )
            self.moves.append(_move(facts, action, here, there, end))
            self._given |= _union(mark.adds for mark in action.marks)
        self._entry, self._initial = places[ENTRY], facts.mask_in(list(facts.graph.initial))
        lasting = (
            x for x in facts.all_cells if x.variable.role == "zone" or not holds_things(x.variable)
        )
        self._flags = sum(cell.mask for cell in lasting)
        self._pools: dict[Move, int] = {}
        self._eager: list[Move] = []
        self._chosen: list[Move] = []
        self._never = defaultdict[Start, set[Move]](set)
        charge(len(self.moves))
        self._granted, self._plenty = 0, set[Counter]()
        if any(counter.is_clock for counter in facts.all_counters):
            timed = (
                x
                for x in self.moves
                if any(op.counter.is_clock and op.verb != "need" for op in x.action.ops)
            )
            choices |= {name for move in timed for name in move.names}
            self._granted = self._flags & ~self._initial
            self._plenty = {one for one in facts.all_counters if not (one.is_clock or one.room)}

    def harmful(self, plan: Plan) -> list[int]:
        """The designer's rules that spend or take away what some other move of a plan needs."""
        support = self.support(plan)
        asked = {op.counter for move in support for op in move.action.ops if op.verb != "gain"}
        needed = defaultdict[int, set[frozenset[int]]](set)
        for move in support:
            for need in (need for need in move.needs if not need & ~self._flags):
                needed[need].add(move.action.rules)
        paying, taking = dict[int, None](), dict[int, None]()
        for action in (move.action for move in self.moves if move.action.rules):
            lost, own = action.kills & ~action.adds, _union(mark.kills for mark in action.marks)
            for need, users in (
                (need, users) for need, users in needed.items() if not need & ~lost
            ):
                if any((rules or need & own) and not rules & action.rules for rules in users):
                    taking |= dict.fromkeys(sorted(action.rules))
            if any(
                op.verb in ("pay", "lose") and op.span and op.counter in asked for op in action.ops
            ):
                paying |= dict.fromkeys(sorted(action.rules))
        on_the_way = {rule for move in support for rule in move.action.rules}
        return sorted(taking | paying, key=on_the_way.__contains__)

    def plan(
        self,
        start: Start,
        is_goal: Callable[[Move], bool],
        leeway: Leeway = Leeway(),
    ) -> Plan | None:
        """A way to a goal in which nothing is spent twice, or none if there is no way at all."""
        never = self._never[start] if leeway == Leeway() else set()
        goals = [move for move in self.moves if move not in never and is_goal(move)]
        while goals:
            self._divide(leeway)
            bonus = dict.fromkeys(self._plenty, PLENTY) | dict(leeway.bonus)
            if isinstance(found := self._search(start, goals, bonus), list):
                # The search met all that can happen, which settles many a later question too.
                met = [(position.mask, position.levels()) for position in found]
                never.update(x for x in self.moves if not any(_is_open(x, *one) for one in met))
                return None
            if self._withdraws(found):
                continue
            lies = {name for move in self._lies(found) for name in move.names} - leeway.eager
            if lies <= self.choices:
                return found
            self.choices |= lies
        return None

    def out_of_reach(self, start: Start) -> Wanted:
        """What only those moves give that are known never to be made."""
        never = self._never[start]
        others = Wanted.given_by(move.action for move in self.moves if move not in never)
        return Wanted.given_by(move.action for move in never).without(others)

    def support(self, plan: Plan) -> dict[Move, set[Move]]:
        """The moves that a plan rests on, each with those that it needs first."""
        path, found = plan.position.path(), dict[Move, set[Move]]()
        waiting = [
            (plan.last, len(path) - 1),
            *((x.choice, i) for i, x in enumerate(path[1:]) if x.choice),
        ]
        seen = set(waiting)
        while waiting:
            move, depth = waiting.pop()
            before = found.setdefault(move, set())
            for giver in self._givers(move, path[: depth + 1]):
                before.add(giver[0])
                if giver not in seen:
                    seen.add(giver)
                    waiting.append(giver)
        return found

    def _givers(self, move: Move, path: list[Position]) -> Iterator[tuple[Move, int]]:
        for need in move.needs:
            for depth, position in reversed(list(enumerate(path))):
                gifts = _union(gift for _, gift in position.givers)
                if not position.mask & ~gifts & need:
                    yield next(giver for giver, gift in position.givers if gift & need), depth
                    break
                if position.choice and position.choice.adds & need:
                    break
        for counter in {op.counter for op in move.action.ops if op.verb in ("need", "pay")}:
            for depth, position in enumerate(path):
                old = position.parent.credits if position.parent else {}
                for key, credit in position.credits.items():
                    if key[0] is counter and old.get(key) is not credit:
                        yield credit[1], depth
                yield from ((giver, depth) for giver in position.endless.get(counter, ()))

    def _withdraws(self, plan: Plan) -> bool:
        """With time in it, a plot is searched as if all that is not known to matter were granted.

        This takes back what a plan leans on, and says whether there was any.
        """
        before = self._granted, len(self._plenty)
        if before == (0, 0):
            return False
        support = self.support(plan)
        self._granted &= ~_union(
            need for move in support for need in move.needs if not need & self._initial
        )
        if self._granted == before[0]:
            self._plenty -= {
                op.counter for x in support for op in x.action.ops if op.verb in ("need", "pay")
            }
        return before != (self._granted, len(self._plenty))

    def _lies(self, plan: Plan) -> Iterator[Move]:
        """The eager moves of a plan whose price, or whose being had once only, it passes over."""
        support = self.support(plan)
        asked = {
            op.counter for move in support for op in move.action.ops if op.verb in ("need", "pay")
        }
        endless = {
            move for x in plan.position.path() for moves in x.endless.values() for move in moves
        }
        givers = (x.givers for x in plan.position.path())
        had = (
            {r for x, gift in one if x in support and gift & self._given for r in x.action.rules}
            for one in givers
        )
        times = Tally(rule for rules in had for rule in rules)
        initial, eager = plan.position.path()[0].mask, set(self._eager)
        for move in (move for move in support if move in eager):
            action, ops = move.action, move.action.ops
            if any(op.verb in ("pay", "lose", "set") and op.counter in asked for op in ops):
                yield move
            lost = (
                ~move.keeps
                & ~move.adds
                & self._flags
                & (self._given | (initial if action.rules or action.marks else 0))
            )
            if lost and any(
                self._loses(other, lost) for other in support.keys() - _ancestors(support, move)
            ):
                yield move
            if move.used and any(times[rule] > 1 for rule in action.rules):
                yield move
            if move in endless:
                renewing = ([x for x in self._eager if x.adds & bit] for bit in move.used)
                renewers = min(renewing, key=len, default=[])
                is_few = 0 < len({one.action.kills for one in renewers}) <= MOST_RENEWERS
                yield from renewers if is_few else [move]

    def _loses(self, move: Move, lost: int) -> bool:
        return any(not need & ~lost for need in move.needs)

    def _divide(self, leeway: Leeway) -> None:
        choices = self.choices - leeway.eager
        self._chosen = [
            x
            for x in self.moves
            if not choices.isdisjoint(x.names) and leeway.eager.isdisjoint(x.names)
        ]
        chosen = set(self._chosen)
        self._eager = [move for move in self.moves if move not in chosen]
        renewed = _union(move.adds for move in self._eager) | self._granted
        self._pools = {
            move: next((bit for bit in move.used if not bit & renewed), 0)
            for move in self._eager
            if move.action.ops
        }

    def _search(
        self, start: Start, goals: list[Move], bonus: dict[Counter, int]
    ) -> Plan | list[Position]:
        """A way to a goal, or else all the positions. Those with the most time left come first, and
        of those the furthest along."""
        counters, turns = self.facts.all_counters, count()
        first = Position(
            start[0] | self._entry,
            [min(x + bonus.get(c, 0), PLENTY) for c, x in zip(counters, start[1], strict=True)],
            {},
        )
        waiting, seen = [((0, 0, 0), first)], list[Position]()
        while waiting:
            position = heappop(waiting)[1]
            position.mask |= self._granted
            if any(_covers(old, position) for old in seen):
                continue
            self._charge(len(seen) // 10)
            self._saturate(position, bonus)
            if any(_covers(old, position) for old in seen):
                continue
            seen.append(position)
            levels = position.levels()
            if goal := next((x for x in goals if _is_open(x, position.mask, levels)), None):
                return Plan(position, goal)
            for move in self._chosen:
                if _is_open(move, position.mask, levels):
                    after = _after(position, move, bonus)
                    time = sum(after.base[c.number] for c in counters if c.is_clock)
                    rank = -time, -(position.mask & self._given).bit_count(), next(turns)
                    heappush(waiting, (rank, after))
        return seen

    def _saturate(self, position: Position, bonus: dict[Counter, int]) -> None:
        """Makes every eager move that can be made. Each waits on a need that is not met yet."""
        mask, levels = position.mask, position.levels()
        asleep, short, awake = defaultdict[int, list[Move]](list), list[Move](), self._eager[::-1]
        self._charge(len(self.moves) // 10)
        while awake:
            move = awake.pop()
            for need in move.needs:
                if not mask & need:
                    asleep[need].append(move)
                    break
            else:
                if move.action.ops:
                    if not _affords(move.action.ops, levels):
                        short.append(move)
                        continue
                    if self._gains(position, move, bonus):
                        levels = position.levels()
                        awake += short
                        short.clear()
                if gift := move.adds & ~mask:
                    mask |= gift
                    position.givers.append((move, gift))
                    for need in [need for need in asleep if need & gift]:
                        awake += asleep.pop(need)
        position.mask = mask

    def _gains(self, position: Position, move: Move, bonus: dict[Counter, int]) -> bool:
        """Gives a position what an eager move may gain, and says whether that is anything new."""
        net, has_grown, pool = defaultdict[Counter, int](int), False, self._pools[move]
        for counter, verb, amount, _ in move.action.ops:
            if (
                verb == "set"
                and counter not in self._plenty
                and position.base[counter.number] < amount + bonus.get(counter, 0)
            ):
                position.base[counter.number], has_grown = amount + bonus.get(counter, 0), True
                position.endless.setdefault(counter, []).append(move)
            net[counter] = (
                0 if verb == "set" else net[counter] + {"gain": amount, "pay": -amount}.get(verb, 0)
            )
        for counter, gain in ((one, gain) for one, gain in net.items() if one not in self._plenty):
            most = counter.most + bonus.get(counter, 0)
            if gain > 0 and pool and gain > position.credits.get((counter, pool), (0,))[0]:
                position.credits[counter, pool], has_grown = (gain, move), True
            elif gain > 0 and not pool and position.base[counter.number] < most:
                position.base[counter.number], has_grown = most, True
                position.endless.setdefault(counter, []).append(move)
        return has_grown


def _move(facts: Facts, action: Action, here: int, there: int, end: Place) -> Move:
    kills, ops, adds = action.kills, action.ops, action.adds
    exact = [(cell, mask) for cell, mask in action.needs if not cell.is_pooled]
    # What it needs of a cell is all that the cell can then be.
    keeps = ((1 << facts.bits) - 1) & ~kills & ~_union(cell.mask & ~mask for cell, mask in exact)
    used = tuple(
        sorted(mask for _, mask in exact if mask.bit_count() == 1 and mask & kills & ~adds)
    )
    spans = {op.span for op in ops if op.verb != "need"} | {mark.span for mark in action.marks}
    names = frozenset[Hashable]([*action.rules, *filter(None, spans)]) or frozenset([(kills, ops)])
    needs = (*sorted((mask for _, mask in action.needs), key=lambda mask: -mask), here)
    return Move(action, end, needs, keeps, adds | there, used, names)


def _after(position: Position, move: Move, bonus: dict[Counter, int]) -> Position:
    base = list(position.base)
    emptied = {op.counter for op in move.action.ops if op.verb == "set"}
    credits = {}
    for (counter, bit), credit in position.credits.items():
        # What was had from a source that is now renewed stays had, and can be had again.
        if counter not in emptied and not bit & move.adds:
            credits[counter, bit] = credit
        elif counter not in emptied:
            base[counter.number] += credit[0]
    for counter, verb, amount, _ in move.action.ops:
        level, extra = base[counter.number], bonus.get(counter, 0)
        match verb:
            case "pay":
                level -= amount
            case "lose":
                level = max(level - amount, min(level, 0))
            case "gain":
                level = min(level + amount, counter.most + extra)
            case "set":
                level = amount + extra
        base[counter.number] = extra if extra == PLENTY else min(level, counter.most + extra)
    return Position(position.mask & move.keeps | move.adds, base, credits, position, move)


def _is_open(move: Move, mask: int, levels: list[int]) -> bool:
    for need in move.needs:
        if not mask & need:
            return False
    return _affords(move.action.ops, levels)


def _affords(ops: tuple[Op, ...], levels: list[int]) -> bool:
    after: dict[Counter, int] = {}
    for counter, verb, amount, _ in ops:
        level = after.get(counter, levels[counter.number])
        if verb in ("need", "pay") and level < amount:
            return False
        changes = {
            "need": level,
            "pay": level - amount,
            "lose": max(0, level - amount),
            "gain": level + amount,
        }
        after[counter] = changes.get(verb, PLENTY)
    return True


def _covers(old: Position, new: Position) -> bool:
    """Whether all that can be done from the new position can be done from the old."""
    if new.mask & ~old.mask or any(b > a for a, b in zip(old.base, new.base, strict=True)):
        return False
    return all(old.credits.get(key, (0,))[0] >= amount for key, (amount, _) in new.credits.items())


def _ancestors(support: dict[Move, set[Move]], move: Move) -> set[Move]:
    found, waiting = {move}, [move]
    while waiting:
        new = support[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _union(masks: Iterable[int]) -> int:
    found = 0
    for mask in masks:
        found |= mask
    return found
