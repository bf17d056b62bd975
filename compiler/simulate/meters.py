"""A copy of a graph that keeps count of what happens in a game, and offers the very same moves.

Its meters are variables at the end of the state, which no rule reads.
"""

from collections.abc import Iterator, Sequence

from rulewright.compiler.bots.graph_edits import ONWARD, with_nodes, with_variable
from rulewright.compiler.dataflow import balance_hints as hints
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering.slot_allocation import table_of
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve


class Meters:
    """The metered `graph`, and its meters. All but `began` and `lost` have a slot for each thing.

    `met` is whether anyone has seen the thing's face or been at the place, and `held` the mask of
    seats that have had it in a zone of their own. `began` counts each of the `counted` phases.
    `lost` has, for each of the `clocks`, how far it fell at each place. A game has a `place` if a
    track names a thing that can be `reached`. If it has none, losses go by the rule's number.
    """

    def __init__(self, plain: Graph) -> None:
        self._plain, layout, things = plain, plain.layout, plain.program.things
        fields = [variable for variable in layout.variables if variable.field]
        self.clocks = [one for one in fields if one.field and one.field.clock]
        self.place = next(filter(_names_a_place, fields), None)
        phrases = dict.fromkeys(r.source for r in plain.rules if isinstance(r.source, Phrase))
        self.counted = [phrase for phrase in phrases if hints.counting_words(phrase)]
        self._owners = table_of("holder", {z: _seat_of(plain, things[z]) for z in layout.zones})

        def at_first(variable: Variable) -> list[int]:
            slots = (variable.slot(id_) for id_ in range(len(things)))
            return [plain.initial[slot] if slot else 0 for slot in slots]

        self.graph, zeros = plain, [0] * len(things)
        start = plain.initial[self.place.offset] if self.place else 0
        self.met = self._add("met", [int(id_ == start) for id_ in range(len(things))])
        homes = (things[zone] for zone in at_first(layout.place))
        self.held = self._add("held", [_seat_of(plain, home) for home in homes])
        self.tried, self.passed = self._add("tried", zeros), self._add("passed", zeros)
        self.began = self._add("began", [0] * len(self.counted))
        sites = zeros if self.place else [0] * len(plain.rules)
        self.lost = [self._add(f"lost {clock.name}", sites) for clock in self.clocks]
        self._thing = self._add("thing at hand", 0)
        self.graph = with_nodes(self.graph, self._metered)

    def _add(self, name: str, initial: int | Sequence[int]) -> Variable:
        self.graph, variable = with_variable(self.graph, name, initial)
        return variable

    def _metered(self, node: n.Node) -> Sequence[n.Node]:
        if not isinstance(node, n.Set | n.Move | n.Reveal | n.Call):
            return [node]
        before, after = list(self._before(node)), list(self._after(node))
        if not after:
            return [*before, node]
        *others, last = after
        return [*before, evolve(node, next=ONWARD), *others, evolve(last, next=node.next)]

    def _before(self, node: n.Node) -> Iterator[n.Set]:
        match node:
            case n.Set() if node.variable in self.clocks and isinstance(node.origin.step, s.Assign):
                fall = f.binary("-", f.load(node.variable, *node.indices), node.value)
                site = e.Load(self.place) if self.place else e.Const(node.origin.rule)
                meter = self.lost[self.clocks.index(node.variable)]
                yield _update(node, meter, site, "+", f.binary("max", fall, f.ZERO))
            case n.Move() | n.Reveal():
                yield n.Set(_origin(node), self._thing, (), node.thing, ONWARD)
            case n.Call() if isinstance(phrase := self._plain.rules[node.rule].source, Phrase):
                if phrase in self.counted:
                    yield _update(node, self.began, e.Const(self.counted.index(phrase)), "+", f.ONE)
                holes = (hole.name for hole in self._plain.rules[node.rule].parameters)
                subject = dict(zip(holes, node.arguments, strict=True)).get(
                    hints.subject_of(phrase) or ""
                )
                for word, meter in ((hints.ATTEMPT, self.tried), (hints.SUCCESS, self.passed)):
                    if subject and hints.hint_of(phrase, word):
                        yield _update(node, meter, subject, "+", f.ONE)
            case _:
                pass

    def _after(self, node: n.Node) -> Iterator[n.Set]:
        layout, thing = self._plain.layout, e.Load(self._thing)
        if isinstance(node, n.Move | n.Reveal):
            yield _update(node, self.met, thing, "max", f.present(f.load(layout.seen, thing)))
        if isinstance(node, n.Move) and any(self._owners.values):
            seat = f.lookup(self._owners, f.load(layout.place, thing))
            yield _update(node, self.held, thing, "|", seat)
        if isinstance(node, n.Set) and node.variable is self.place:
            yield _update(node, self.met, e.Load(node.variable), "max", f.ONE)


def _update(
    node: n.Node, meter: Variable, index: e.Expression, operator: e.Operator, value: e.Expression
) -> n.Set:
    changed = f.binary(operator, f.load(meter, index), value)
    return n.Set(_origin(node), meter, (index,), changed, ONWARD)


def _origin(node: n.Node) -> n.Origin:
    return n.Origin(node.origin.rule, node.origin.span)


def _names_a_place(variable: Variable) -> bool:
    type_ = variable.type
    return not variable.axes and isinstance(type_, ThingType) and type_.kind.reached is not None


def _seat_of(graph: Graph, thing: Thing | None) -> int:
    """The mask of the player whom a thing is or belongs to."""
    players = graph.program.players
    while thing is not None and thing not in players:
        thing = thing.parent
    return 0 if thing is None else 1 << players.index(thing)
