"""Symbolic numbers: integers whose value depends on the inputs of a circuit.

A number has whichever of three forms keeps the circuit small. Each form carries bounds, which
need hold only where the circuit's inputs stand for a real game.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from rulewright.compiler.dataflow import interval
from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph.expressions import Operator
from rulewright.compiler.induction.circuit import FALSE, TRUE, Circuit, Literal
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.types import LARGEST, SMALLEST

MOST_CASES = 20
"""A number that may have more values than this is kept in binary."""
MOST_PAIRS = 130
MOST_LISTED = 2000
MOST_TRACED = 4
"""A number that is one of no more than so many others is compared by comparing each of those."""
MOST_COUNTED = 8
"""A count is compared with a greater number than this in binary."""


class Opaque(Exception):
    """A value is not followed, or has too many cases, so it may be anything."""


class Cases(NamedTuple):
    """One of `values`: that whose guard holds. Exactly one guard does.

    Two numbers that were worked out from the same one have the same guards, and stay in step.
    """

    guards: tuple[Literal, ...]
    values: tuple["Number", ...]


class Binary(NamedTuple):
    """`base` plus the number that `bits` spell, lowest first. It is one of `possible`.

    If it is one of several numbers, those are kept under its `origin`. A test is then put to each
    of them, which leaves a solver far less to find out than a test of the bits does.
    """

    base: int
    bits: tuple[Literal, ...]
    possible: Values
    origin: int = 0


class Sum(NamedTuple):
    """`constant` plus the weight of each literal in `terms` that holds."""

    constant: int
    terms: tuple[tuple[Literal, int], ...]
    low: int
    high: int


Number = int | Cases | Binary | Sum
Guarded = tuple[Literal, Number]

_PLAIN = frozenset([int])
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def bounds(number: Number) -> tuple[int, int]:
    if isinstance(number, int):
        return number, number
    if isinstance(number, Cases):
        if _is_flat(number):
            return min(number.values), max(number.values)  # type: ignore[return-value]
        lows, highs = zip(*map(bounds, number.values), strict=True)
        return min(lows), max(highs)
    return v.bounds(number.possible) if isinstance(number, Binary) else (number.low, number.high)


def possible(number: Number) -> Values:
    if isinstance(number, Cases):
        flat = _is_flat(number)
        return v.among(number.values) if flat else v.join_all(map(possible, number.values))  # type: ignore[arg-type]
    return number.possible if isinstance(number, Binary) else v.between(*bounds(number))


def of_literal(literal: Literal) -> Number:
    """1 if it holds, else 0."""
    return int(literal == TRUE) if abs(literal) == TRUE else Cases((literal, -literal), (1, 0))


class Arithmetic:
    """Works out the graph's operators on symbolic numbers."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._results: dict[tuple[Operator, Number, Number], Number] = {}
        self._origins: list[Sequence[Guarded]] = [()]
        self._merged: dict[tuple[Guarded, ...], Binary] = {}
        self._tested: dict[tuple[int, str, int], Literal] = {}
        self._equal: dict[tuple[Number, Number], Literal] = {}
        self._compact: dict[Cases, Number] = {}
        self._binary: dict[Number, Binary] = {}
        self._listed: dict[Number, list[tuple[Literal, int]]] = {}
        self._counts: dict[tuple[tuple[Literal, ...], int], Literal] = {}

    def unknown(self, values: Values) -> tuple[Number, Literal]:
        """A new number, and the literal that says that it is one of `values`."""
        if isinstance(values, int):
            return values, TRUE
        circuit = self.circuit
        if v.count(values) <= MOST_CASES:
            return Cases(tuple(circuit.one_of(len(values))), tuple(sorted(values))), TRUE
        low, high = v.bounds(values)
        base = _base(low)
        bits = tuple(circuit.input() for _ in range((high - base).bit_length()))
        free = Binary(base, bits, v.between(base, base + (1 << len(bits)) - 1))
        fits = (
            self.within(free, low, high) if isinstance(values, range) else self.among(free, values)
        )
        return Binary(base, bits, values), fits

    def some(self, is_any: Literal, most: int) -> Number:
        """A new number from 1 to `most` if the literal holds, and else 0."""
        if is_any == FALSE:
            return 0
        bits = tuple(self.circuit.input() for _ in range(most.bit_length()))
        lowest = self.circuit.either(bits[0], -self.circuit.any(bits[1:]))
        return Cases((is_any, -is_any), (Binary(0, (lowest, *bits[1:]), v.between(1, most)), 0))

    def cases(self, number: Number) -> list[tuple[Literal, int]]:
        """Each value that it may have, with the literal that says that it has."""
        if isinstance(number, int):
            return [(TRUE, number)]
        if (found := self._listed.get(number)) is None:
            if isinstance(number, Cases) and _is_flat(number):
                found = list(zip(number.guards, number.values, strict=True))  # type: ignore[arg-type]
            elif (compact := self.compact(number)) is not number:
                found = self.cases(compact)
            elif v.count(values := possible(number)) > MOST_LISTED:
                raise Opaque
            else:
                every = ((self.equals(number, value), value) for value in sorted(v.each(values)))
                found = [pair for pair in every if pair[0] != FALSE] or [(TRUE, 0)]
            self._listed[number] = found
        return found

    def mapped(self, number: Number, function: Callable[[int], Number]) -> Number:
        """The function of each value that the number may have."""
        if isinstance(number, int):
            return function(number)
        guards, values = zip(*self.cases(number), strict=True)
        return _in_step(guards, tuple(map(function, values)))

    def one_of(self, alternatives: Sequence[Guarded]) -> Number:
        """The number whose guard holds, where exactly one does, in its smallest form."""
        circuit = self.circuit
        alike: defaultdict[Number, list[Literal]] = defaultdict(list)
        for guard, number in alternatives:
            if guard != FALSE:
                alike[number].append(guard)
        if len(alike) < 2:
            return self.compact(next(iter(alike), 0))
        guarded = [(circuit.any(guards), self.compact(number)) for number, guards in alike.items()]
        if len(guarded) == 2:
            guarded[1] = (-guarded[0][0], guarded[1][1])
        values = v.join_all([possible(number) for _, number in guarded])
        if v.count(values) > MOST_CASES:
            if (key := tuple(guarded)) not in self._merged:
                base = _base(v.bounds(values)[0])
                words = [self.binary(number, base).bits for _, number in guarded]
                bits = (self._picked(guarded, x) for x in zip_longest(*words, fillvalue=FALSE))
                self._merged[key] = Binary(base, tuple(bits), values, len(self._origins))
                self._origins.append(key)
            return self._merged[key]
        rows = [{value: held for held, value in self.cases(x)} for _, x in guarded]
        held: dict[int, Literal] = {}
        if len(guarded) == 2:
            guard, (then, otherwise) = guarded[0][0], rows
            for value in sorted(then.keys() | otherwise):
                held[value] = circuit.select(
                    guard, then.get(value, FALSE), otherwise.get(value, FALSE)
                )
        else:
            ways = defaultdict[int, list[Literal]](list)
            for (guard, _), row in zip(guarded, rows, strict=True):
                for value, literal in row.items():
                    ways[value].append(circuit.both(guard, literal))
            held = {value: circuit.any(ways[value]) for value in sorted(ways)}
        held = {value: literal for value, literal in held.items() if literal != FALSE}
        if len(held) == 2:
            held[min(held)] = -held[max(held)]
        return _in_step(tuple(held.values()), tuple(held)) if held else 0

    def select(self, condition: Literal, then: Number, otherwise: Number) -> Number:
        if abs(condition) == TRUE:
            return then if condition == TRUE else otherwise
        return self.one_of(((condition, then), (-condition, otherwise)))

    def compact(self, number: Number) -> Number:
        """The same number with no cases inside its cases, and no value twice."""
        if not isinstance(number, Cases):
            return number
        if _is_flat(number) and len(set(number.values)) == len(number.values):
            return number
        if (found := self._compact.get(number)) is None:
            found = self._compact[number] = self.one_of(list(zip(*number, strict=True)))
        return found

    def truth(self, number: Number) -> Literal:
        return -self.equals(number, 0)

    def equals(self, number: Number, value: int) -> Literal:
        if isinstance(number, int):
            return TRUE if number == value else FALSE
        if isinstance(number, Cases):
            if not _is_flat(number):
                return self._over_cases(number, lambda one: self.equals(one, value))
            if (times := number.values.count(value)) < 2:
                return number.guards[number.values.index(value)] if times else FALSE
            return self._over_cases(number, lambda one: TRUE if one == value else FALSE)
        if isinstance(number, Sum):
            return self.circuit.both(
                self._at_least(number, value), -self._at_least(number, value + 1)
            )
        rest = value - number.base
        if value not in v.each(number.possible) or rest >> len(number.bits):
            return FALSE
        if number.origin:
            return self._of_each(number.origin, self.equals, value)
        return self.circuit.all([b if rest >> i & 1 else -b for i, b in enumerate(number.bits)])

    def among(self, number: Number, values: Iterable[int]) -> Literal:
        wanted = frozenset(values)
        may = v.each(possible(number))
        if len(may) <= len(wanted) and wanted.issuperset(may):
            return TRUE
        if isinstance(number, Cases):
            return self._over_cases(number, lambda one: self.among(one, wanted))
        runs: list[list[int]] = []
        for one in sorted(one for one in wanted if one in may):
            if runs and runs[-1][1] == one - 1:
                runs[-1][1] = one
            else:
                runs.append([one, one])
        tests = (self.within(number, a, b) if a < b else self.equals(number, a) for a, b in runs)
        return self.circuit.any(tests)

    def within(self, number: Number, low: int, high: int) -> Literal:
        return self.circuit.both(self._at_least(number, low), -self._at_least(number, high + 1))

    def narrowed(self, number: Number, values: Values) -> Number:
        """The same number, where it is known to be one of `values`."""
        number = self.compact(number)
        if isinstance(number, int):
            return number
        if isinstance(number, Cases):
            kept = [pair for pair in zip(*number, strict=True) if pair[1] in v.each(values)]
            return _in_step(*zip(*kept, strict=True)) if kept else 0
        if (left := v.within(values, *bounds(number))) is None:
            return 0
        if isinstance(left, int):
            return left
        if isinstance(number, Binary) and isinstance(number.possible, frozenset):
            left = v.among([one for one in number.possible if one in left] or [0])
        binary = self.binary(number)
        bits = binary.bits[: (v.bounds(left)[1] - binary.base).bit_length()]
        return Binary(binary.base, bits, left, binary.origin)

    def compare(self, operator: Operator, left: Number, right: Number) -> Literal:
        if isinstance(left, int) and isinstance(right, int):
            return TRUE if OPERATORS[operator](left, right) else FALSE
        match operator:
            case "==":
                return self._same(left, right)
            case "!=":
                return -self._same(left, right)
            case ">=":
                return self._no_less(left, right)
            case "<":
                return -self._no_less(left, right)
            case "<=":
                return self._no_less(right, left)
            case _:
                return -self._no_less(right, left)

    def operate(self, operator: Operator, left: Number, right: Number) -> Number:
        if isinstance(left, int) and isinstance(right, int):
            return OPERATORS[operator](left, right)
        if operator in _COMPARISONS:
            return of_literal(self.compare(operator, left, right))
        if (found := self._results.get(key := (operator, left, right))) is None:
            found = self._results[key] = self._operate(operator, left, right)
        return found

    def total(self, numbers: Sequence[Number]) -> Number:
        """Their sum, which wraps round as the game's own does."""
        if len(numbers) > MOST_COUNTED or any(isinstance(x, Binary | Sum) for x in numbers):
            return self._wrapped(self.linear([(1, number) for number in numbers]))
        found: Number = 0
        for number in numbers:
            found = self.operate("+", found, number)
        return found

    def count(self, literals: Iterable[Literal]) -> Number:
        """How many of them hold."""
        return self.linear([(1, of_literal(literal)) for literal in literals if literal != FALSE])

    def linear(self, parts: Iterable[tuple[int, Number]]) -> int | Sum:
        """The sum of each number times its factor, with no limit to its size."""
        constant, low, high, weights = 0, 0, 0, defaultdict[Literal, int](int)
        for factor, number in parts:
            number = self.compact(number)
            ends = [factor * end for end in bounds(number)]
            low, high = low + min(ends), high + max(ends)
            start, terms = self._terms(number)
            constant += factor * start
            for literal, weight in terms:
                # A literal and its opposite must meet, so that they can cancel.
                constant += factor * weight if literal < 0 or literal == TRUE else 0
                weights[abs(literal)] += factor * (weight if literal > 0 else -weight)
                constant -= factor * weight if literal == FALSE else 0
        weights.pop(TRUE, None)
        terms = tuple(sorted(pair for pair in weights.items() if pair[1]))
        low = max(low, constant + sum(weight for _, weight in terms if weight < 0))
        high = min(high, constant + sum(weight for _, weight in terms if weight > 0))
        return Sum(constant, terms, low, high) if low < high else low

    def binary(self, number: Number, base: int | None = None) -> Binary:
        """It has this `base`, which must be no more than the number."""
        base = _base(bounds(number)[0]) if base is None else base
        if isinstance(number, Binary) and number.base == base:
            return number
        if (found := self._binary.get(number)) is None or found.base != base:
            width, values = (bounds(number)[1] - base).bit_length(), possible(number)
            if isinstance(plain := self.compact(number), int | Cases):
                pairs = self.cases(plain)
                columns = ([g for g, x in pairs if (x - base) >> i & 1] for i in range(width))
                bits = tuple(map(self.circuit.any, columns))
            else:
                start, terms = self._terms(plain)
                bits = self._added(start - base, terms, width)
            found = self._binary[number] = Binary(base, bits, values)
        return found

    def at_least(self, literals: tuple[Literal, ...], count: int) -> Literal:
        """Whether so many of them hold, by a sequential counter."""
        circuit = self.circuit
        if count <= 1:
            return circuit.any(literals) if count == 1 else TRUE
        if (found := self._counts.get((literals, count))) is None:
            row = [TRUE] + [FALSE] * count
            for literal in literals:
                for reached in range(count, 0, -1):
                    more = circuit.both(row[reached - 1], literal)
                    row[reached] = circuit.either(row[reached], more)
            found = self._counts[literals, count] = row[count]
        return found

    def _terms(self, number: Number) -> tuple[int, Iterable[tuple[Literal, int]]]:
        if isinstance(number, int):
            return number, ()
        if isinstance(number, Sum):
            return number.constant, number.terms
        if isinstance(number, Cases) and len(pairs := self.cases(number)) == 2:
            (guard, then), (_, otherwise) = sorted(pairs, key=lambda pair: -pair[1])
            return otherwise, [(guard, then - otherwise)]
        binary = number if isinstance(number, Binary) else self.binary(number)
        return binary.base, [(bit, 1 << place) for place, bit in enumerate(binary.bits)]

    def _added(
        self, constant: int, terms: Iterable[tuple[Literal, int]], width: int
    ) -> tuple[Literal, ...]:
        """The lowest `width` bits of a sum, by a network of adders."""
        circuit, columns = self.circuit, [list[Literal]() for _ in range(width + 1)]
        positive = []
        for literal, weight in terms:
            constant += min(weight, 0)
            positive.append((literal if weight > 0 else -literal, abs(weight)))
        for literal, weight in (*positive, (TRUE, constant % (1 << width))):
            for place in range(min(width, weight.bit_length())):
                columns[place] += [literal] * (weight >> place & 1)
        for place, column in enumerate(columns[:width]):
            while len(column) > 1:
                a, b, c = column.pop(0), column.pop(0), column.pop(0) if column else FALSE
                odd = circuit.differ(a, b)
                column.append(circuit.differ(odd, c))
                columns[place + 1].append(circuit.select(odd, c, a))
        return tuple(column[0] if column else FALSE for column in columns[:width])

    def _of_each(self, origin: int, test: Callable[[Number, int], Literal], value: int) -> Literal:
        if (found := self._tested.get(key := (origin, test.__name__, value))) is None:
            guarded = self._origins[origin]
            found = self._tested[key] = self._picked(guarded, [test(x, value) for _, x in guarded])
        return found

    def _picked(self, guarded: Sequence[Guarded], literals: Sequence[Literal]) -> Literal:
        circuit = self.circuit
        if len(guarded) == 2:
            return circuit.select(guarded[0][0], literals[0], literals[1])
        if len(set(literals)) == 1:
            return literals[0]
        pairs = zip(guarded, literals, strict=True)
        return circuit.any([circuit.both(guard, literal) for (guard, _), literal in pairs])

    def _over_cases(self, number: Cases, test: Callable[[Number], Literal]) -> Literal:
        circuit, tests = self.circuit, list(map(test, number.values))
        sign = -1 if tests.count(TRUE) > tests.count(FALSE) else 1
        pairs = zip(number.guards, tests, strict=True)
        return sign * circuit.any([circuit.both(g, sign * x) for g, x in pairs if x != -sign])

    def _at_least(self, number: Number, least: int) -> Literal:
        if isinstance(number, Cases):
            return self._over_cases(number, lambda one: self._at_least(one, least))
        low, high = bounds(number)
        if isinstance(number, int) or not low < least <= high:
            return TRUE if least <= low else FALSE
        if isinstance(number, Binary) and number.origin:
            return self._of_each(number.origin, self._at_least, least)
        if isinstance(number, Sum) and all(abs(weight) == 1 for _, weight in number.terms):
            literals = tuple(literal * weight for literal, weight in number.terms)
            count = least - number.constant + sum(weight < 0 for _, weight in number.terms)
            if count <= MOST_COUNTED:
                return self.at_least(literals, count)
            if (spare := len(literals) - count + 1) <= MOST_COUNTED:
                return -self.at_least(tuple(-literal for literal in literals), spare)
        binary, found = number if isinstance(number, Binary) else self.binary(number), TRUE
        if (rest := least - binary.base) >> len(binary.bits):
            return FALSE
        for place, bit in enumerate(binary.bits):
            found = (self.circuit.both if rest >> place & 1 else self.circuit.either)(bit, found)
        return found

    def _no_less(self, left: Number, right: Number) -> Literal:
        if isinstance(right, int):
            return self._at_least(left, right)
        if isinstance(left, int):
            return -self._at_least(right, left + 1)
        left, right = self.compact(left), self.compact(right)
        if isinstance(right, Cases) and not isinstance(left, Binary):
            return self._over_cases(right, lambda one: self._no_less(left, one))
        return self._at_least(self.linear(((1, left), (-1, right))), 0)

    def _same(self, left: Number, right: Number) -> Literal:
        if isinstance(left, int):
            return self.equals(right, left)
        if isinstance(right, int):
            return self.equals(left, right)
        if left == right:
            return TRUE
        if (found := self._equal.get((left, right))) is None:
            found = self._equal[left, right] = self._match(self.compact(left), self.compact(right))
        return found

    def _match(self, left: Number, right: Number) -> Literal:
        if isinstance(left, Binary) and isinstance(right, Binary) and left[:2] == right[:2]:
            return TRUE
        origins = [self._origins[x.origin if isinstance(x, Binary) else 0] for x in (left, right)]
        if not all(origins) and 0 < len(ways := origins[0] or origins[1]) <= MOST_TRACED:
            other = right if origins[0] else left
            return self._picked(ways, [self._same(one, other) for _, one in ways])
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Cases) and len(one.values) <= MOST_CASES:
                return self._over_cases(one, partial(self._same, other))
        base = _base(min(bounds(left)[0], bounds(right)[0]))
        rows = self.binary(left, base).bits, self.binary(right, base).bits
        pairs = zip_longest(*rows, fillvalue=FALSE)
        return self.circuit.all([-self.circuit.differ(a, b) for a, b in pairs])

    def _operate(self, operator: Operator, left: Number, right: Number) -> Number:
        if isinstance(left, Cases) and isinstance(right, int):
            return _in_step(left.guards, tuple(self.operate(operator, x, right) for x in left[1]))
        if isinstance(right, Cases) and isinstance(left, int):
            return _in_step(right.guards, tuple(self.operate(operator, left, x) for x in right[1]))
        if isinstance(left, Cases) and isinstance(right, Cases) and left.guards == right.guards:
            pairs = zip(left.values, right.values, strict=True)
            return _in_step(left.guards, tuple(self.operate(operator, a, b) for a, b in pairs))
        left, right = self.compact(left), self.compact(right)
        spans = [interval.Interval(*bounds(number)) for number in (left, right)]
        result = interval.arithmetic(operator, *spans)
        is_linear = operator in ("+", "-", "min", "max")
        is_listed = all(isinstance(number, int | Cases) for number in (left, right))
        pairings = v.count(possible(left)) * v.count(possible(right))
        if pairings <= MOST_PAIRS and (is_listed or not is_linear):
            both, exactly = self.circuit.both, OPERATORS[operator]
            rights = self.cases(right)
            return self.one_of(
                [(both(g, h), exactly(a, b)) for g, a in self.cases(left) for h, b in rights]
            )
        if operator in ("min", "max"):
            is_first = self.compare("<=" if operator == "min" else ">=", left, right)
            chosen = self.select(is_first, left, right)
            if abs(is_first) == TRUE:
                return chosen
            return self.narrowed(chosen, v.between(result.low, result.high))
        if is_linear:
            return self._wrapped(self.linear(((1, left), (1 if operator == "+" else -1, right))))
        for factor, number in ((left, right), (right, left)):
            if operator == "*" and isinstance(factor, int):
                return self._wrapped(self.linear(((factor, number),)))
        return self.unknown(v.between(result.least, result.most))[0]

    def _wrapped(self, number: int | Sum) -> Number:
        low, high = bounds(number)
        if low >= SMALLEST and high <= LARGEST:
            return number
        start, terms = self._terms(number)
        return Binary(SMALLEST, self._added(start - SMALLEST, terms, 32), v.ANY)


def any_one(numbers: Arithmetic, items: Sequence[Guarded]) -> Guarded:
    """Any one of some items, and the literal that says that its guard holds."""
    circuit = numbers.circuit
    picks = circuit.one_of(len(items))
    pairs = list(zip(picks, items, strict=True))
    is_open = circuit.all([circuit.either(-pick, guard) for pick, (guard, _) in pairs])
    return is_open, numbers.one_of([(pick, item) for pick, (_, item) in pairs])


def _is_flat(number: Cases) -> bool:
    """Whether each of its values is a plain number."""
    return _PLAIN.issuperset(map(type, number.values))


def _base(low: int) -> int:
    """Few bases are used, so that two numbers mostly have the same."""
    return 0 if low >= 0 else -(1 << (-low - 1).bit_length())


def _in_step(guards: tuple[Literal, ...], values: tuple[Number, ...]) -> Number:
    return values[0] if values.count(values[0]) == len(values) else Cases(guards, values)
