"""Proves that conditions never hold at a choice or at the end, and that nodes never fault.

Each claim and each guess is assumed at the head of each loop, and must then be shown to hold on
every way to that head. Whatever cannot be shown there is dropped for that loop, until all that is
left supports itself. This is the Houdini algorithm of Flanagan and Leino (2001).
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.abstraction import read_by
from rulewright.compiler.induction.candidates import Atom, Clause, Guess
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal, TooLarge
from rulewright.compiler.induction.conservation import THING, Shares
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.execute import Executor, Observer
from rulewright.compiler.induction.lemmas import PIECE, Lemmas, by_piece
from rulewright.compiler.induction.loops import Loops
from rulewright.compiler.induction.schedule import Flow, Path
from rulewright.compiler.induction.separation import is_separable
from rulewright.compiler.induction.solver import Solver
from rulewright.compiler.induction.store import Row, Store, row_of
from rulewright.compiler.induction.zones import Others, Zones
from rulewright.dsl.value_classes import frozen

MOST_A_QUESTION = 20_000_000
"""How many propagations the solver may spend on one question."""
MOST_CONSTANTS = 24

Statement = Callable[[Store], Literal]


@frozen
class Doubt:
    """Why something was not proved. The node `at` may break it, for all that the proof can tell,
    unless the question was `too_hard`. It `is_early` if the rules that lead there were not all
    tried."""

    at: n.NodeId | None = None
    too_hard: bool = False
    is_early: bool = False


class _Claim(NamedTuple):
    """A statement that `holds` of a store, and whether it `matters` that a loop turns one store
    into another. Where it holds whichever thing is the focus, what is `implied` holds too."""

    key: Hashable
    holds: Statement
    matters: Callable[[Store, Store], bool] = lambda entry, head: True
    implied: Statement = lambda store: TRUE


@frozen(eq=False)
class _Candidate:
    """A statement that is assumed at the head of one loop as long as `switch` holds."""

    statement: Statement
    switch: Literal
    failures: list[Literal]


class Invariants(Observer):
    """Runs the whole game in `play`, and then answers questions about it."""

    def __init__(
        self,
        values: SymbolicEvaluator,
        solver: Solver,
        loops: Loops,
        watched: frozenset[n.NodeId],
        breaches: Sequence[e.Expression | Shares],
        guesses: Iterable[Guess],
        lemmas: Lemmas | None = None,
    ) -> None:
        self._values, self._loops, self._graph = values, loops, values.graph
        self._circuit, self._solver = values.circuit, solver
        self._watched = watched
        self._claims = [
            self._shares(x) if isinstance(x, Shares) else self._never(x) for x in breaches
        ]
        self._everywhere = list(self._claims)
        self._everywhere += [self._lemmas(lemmas)] if lemmas else []
        for guess in guesses:
            atoms = [atom for clause in guess.clauses for atom, _ in clause]
            self._everywhere.append(
                _Claim(guess, partial(self._holds, guess.clauses), partial(_touches, atoms))
            )

    def play(self) -> None:
        self._begin()
        self._executor.play()
        self._switches = self._inductive()

    def _begin(self) -> None:
        self._executor = Executor(self._values, self._loops, self, self._watched)
        self._candidates = defaultdict[n.NodeId, dict[Hashable, _Candidate]](dict)
        self._faults = defaultdict[n.NodeId, list[Literal]](list)
        self._broken: list[list[Literal]] = [[] for _ in self._claims]
        self._granted: list[Literal] = []
        self._paths: dict[Path, Literal] = {(): TRUE}

    def fault(self, at: n.NodeId, path: Path) -> None:
        self._faults[at].append(self._literal(path))

    def pause(self, flow: Flow) -> None:
        for claim, broken in zip(self._claims, self._broken, strict=True):
            if (held := claim.holds(flow.store)) != TRUE:
                broken.append(self._circuit.both(self._literal(flow.path), -held))

    def enter(self, at: n.NodeId, flow: Flow, head: Store) -> Iterator[Literal]:
        circuit, known = self._circuit, self._candidates[at]
        own = (_Claim(key, holds) for key, holds in self._of_loop(at, flow.store, head))
        for claim in (*self._everywhere, *own):
            if claim.matters(flow.store, head):
                if claim.key not in known:
                    known[claim.key] = _Candidate(claim.holds, circuit.input(), [])
                self._oblige(known[claim.key], flow)
                assumed = circuit.both(claim.holds(head), claim.implied(head))
                yield circuit.either(-known[claim.key].switch, assumed)

    def repeat(self, at: n.NodeId, flow: Flow) -> None:
        for candidate in self._candidates[at].values():
            self._oblige(candidate, flow)

    def doubt_about(self, breach: int) -> Doubt | None:
        """There is none if the breach with this number is proved never to happen."""
        answer = self._can_hold(self._circuit.any(self._broken[breach]))
        return None if answer is False else Doubt(too_hard=answer is None)

    def doubt_at(self, at: n.NodeId) -> Doubt | None:
        """There is none if it is proved that this node, which was watched, never faults."""
        answer = self._can_hold(self._circuit.any(self._faults[at]))
        return None if answer is False else Doubt(at, answer is None)

    def _can_hold(self, literal: Literal) -> bool | None:
        if literal == FALSE:
            return False
        return self._solver.can_hold([*self._switches, literal], MOST_A_QUESTION)

    def _inductive(self) -> list[Literal]:
        """The switches of the candidates that support each other."""
        circuit, solver = self._circuit, self._solver
        failing = {
            at: {one.switch: circuit.any(one.failures) for one in self._candidates[at].values()}
            for at in self._candidates
        }
        rests_on: dict[n.NodeId, set[Literal]] = {}
        while unchecked := [at for at in failing if at not in rests_on]:
            own, switches = (
                failing[at := unchecked[0]],
                [*self._granted, *(x for one in failing.values() for x in one)],
            )
            answer = solver.can_hold([*switches, circuit.any(own.values())], MOST_A_QUESTION)
            if answer is False:
                rests_on[at] = solver.needed(switches)
                continue
            dropped = {x for x, fails in own.items() if solver.held(fails)} if answer else set()
            if not dropped.isdisjoint(self._switches_of_claims(at)):
                self._note_failure()
            if not dropped and len(own) == 1:
                raise TooLarge
            if not dropped:
                ask = partial(solver.can_hold, most=MOST_A_QUESTION // 3)
                dropped = {x for x in own if ask([*switches, own[x]]) is not False}
                if not dropped:
                    rests_on[at] = set(switches)
            for switch in dropped:
                del own[switch]
            rests_on = {at: needed for at, needed in rests_on.items() if dropped.isdisjoint(needed)}
        return [*self._granted, *(switch for own in failing.values() for switch in own)]

    def _switches_of_claims(self, at: n.NodeId) -> list[Literal]:
        known = self._candidates[at]
        return [known[claim.key].switch for claim in self._everywhere if claim.key in known]

    def _note_failure(self) -> None:
        """The solver has just found a way in which a claim fails."""

    def _oblige(self, candidate: _Candidate, flow: Flow) -> None:
        if (held := candidate.statement(flow.store)) != TRUE:
            candidate.failures.append(self._circuit.both(self._literal(flow.path), -held))

    def _literal(self, path: Path) -> Literal:
        known = len(path)
        while path[:known] not in self._paths:
            known -= 1
        found = self._paths[path[:known]]
        for length in range(known + 1, len(path) + 1):
            found = self._paths[path[:length]] = self._circuit.both(found, path[length - 1])
        return found

    def _never(self, breach: e.Expression) -> _Claim:
        """A breach that one loose thing would be enough for is looked for in the focus alone."""
        pieces = self._values.zones.focus.pieces
        asks_where = self._graph.layout.place in variables_in([breach])
        others: Others = "at home" if asks_where else "nowhere"
        if pieces and (of_piece := by_piece(breach, pieces)):
            of_each = [e.Bind(PIECE, e.Const(id), of_piece) for id in pieces]
            if is_separable(self._values, of_each):
                return self._of_focus(of_piece, others)
        if is_separable(self._values, [breach]):
            return self._of_focus(breach, others)
        matters = partial(_changes_one, read_by(self._graph, [breach]))
        return _Claim(breach, self._denied(self._values, breach), matters)

    def _lemmas(self, lemmas: Lemmas) -> _Claim:
        if self._values.zones.focus.pieces:
            return self._of_focus(lemmas.breach, "nowhere")
        return self._never(lemmas.of_any())

    def _shares(self, shares: Shares) -> _Claim:
        """A thing in a piece's zone is tested only when that piece is the one that is followed."""
        values, focus, tests = self._values, self._values.zones.focus, list[Statement]()
        if not focus.loose.issuperset(shares.things):
            return self._never(shares.of_any(self._graph))
        test = shares.of_thing(self._graph, focus.pieces)
        for thing in focus.things:
            own = values.following(values.followed)
            own.bind(THING, thing)
            own.bind(PIECE, focus.things[-1])
            tests.append(self._denied(own, test))
        matters = partial(_changes_one, read_by(self._graph, [test]))
        return _Claim(shares, lambda store: self._circuit.all([x(store) for x in tests]), matters)

    def _of_focus(self, breach: e.Expression, others: Others) -> _Claim:
        values, focus = self._values, self._values.zones.focus
        alone = values.following(values.followed, Zones(self._graph, values.numbers, focus, others))
        for one in (alone, values):
            one.bind(PIECE, focus.things[-1])
        matters = partial(_changes_one, read_by(self._graph, [breach]))
        return _Claim(breach, self._denied(alone, breach), matters, self._denied(values, breach))

    def _denied(self, values: SymbolicEvaluator, breach: e.Expression) -> Statement:
        read = values.remembered(breach)
        test = values.bounded(lambda: values.numbers.truth(read()), self._circuit.input, times=100)

        def holds(store: Store) -> Literal:
            values.store = store
            return -test()

        return holds

    def _of_loop(
        self, at: n.NodeId, entry: Store, head: Store
    ) -> Iterator[tuple[Hashable, Statement]]:
        """A loop's own test holds at its head, a few slots may be as they were when it began, and a
        track may always name something."""
        if condition := self._loops.condition(at):
            yield "condition", partial(self._tested, self._values.condition(condition))
        for variable, row in head.items():
            old = entry.get(variable)
            if isinstance(row, Row) and isinstance(old, Row) and row is not old:
                pairs = enumerate(zip(old.slots[: variable.size], row.slots, strict=False))
                fixed = [(i, was) for i, (was, now) in pairs if isinstance(was, int) and was != now]
                if variable.role == "field" and 0 < len(fixed) <= MOST_CONSTANTS:
                    atoms = (Atom(variable, (i,), frozenset([was])) for i, was in fixed)
                    clauses = tuple(((atom, True),) for atom in atoms)
                    yield clauses, partial(self._holds, clauses)
                if variable.field and not variable.axes and holds_things(variable):
                    is_set = (((Atom(variable, (0,), frozenset([0])), False),),)
                    yield is_set, partial(self._holds, is_set)

    def _tested(self, test: Callable[[], Literal], store: Store) -> Literal:
        self._values.store = store
        return test()

    def _holds(self, clauses: tuple[Clause, ...], store: Store) -> Literal:
        circuit = self._circuit
        return circuit.all(
            circuit.any(
                [self._atom(atom, store) * (1 if wanted else -1) for atom, wanted in clause]
            )
            for clause in clauses
        )

    def _atom(self, atom: Atom, store: Store) -> Literal:
        row = row_of(store, atom.variable)
        if (found := row.known.get(atom)) is None:
            among = self._values.numbers.among
            held = [among(row.slots[place], atom.values) for place in atom.places]
            found = row.known[atom] = self._circuit.any(held)
        assert isinstance(found, int)
        return found


def _changes_one(variables: frozenset[Variable], entry: Store, head: Store) -> bool:
    return any(entry[variable] is not head[variable] for variable in variables)


def _touches(atoms: list[Atom], entry: Store, head: Store) -> bool:
    rows = ((row_of(entry, one.variable), row_of(head, one.variable), one.places) for one in atoms)
    return any(
        old.slots[i] is not new.slots[i] for old, new, at in rows if old is not new for i in at
    )
