"""Which slots of a state a seat may not read. Policies and searches both go by this."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from rulewright.compiler.dataflow.concealment import keeper_of
from rulewright.compiler.dataflow.disclosure import Secrecy
from rulewright.compiler.dataflow.knowledge import knowledge_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import walk
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Kind
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.value_classes import frozen

SEALED = "sealed answers"
"""The name of each local that keeps the choices which players have made at the same time."""


@frozen
class HiddenSlot:
    """A slot that may be hidden. The mask `knowers` know it, if they see the thing `on`.

    While the slot `revealed` is set, all are among those knowers.
    """

    slot: int
    knowers: int
    on: int
    revealed: int | None = None


class Secrets:
    """What `Knowledge` says of the written rules, said of the slots of a state.

    `hideable` and `loose` are as in `Concealment`.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._knowledge = knowledge_of(graph.program)
        self.hideable = self._knowledge.concealment.hideable
        self.loose = self._knowledge.concealment.loose

    @cached_property
    def looks(self) -> dict[int, int]:
        """One number for the things that share a back. A back that only one thing has is no
        guide to its face, so such things go with those that have none."""
        things = [self.graph.program.thing(id_) for id_ in sorted(self.hideable)]
        backs = {thing.id: thing.back or thing.kind.back for thing in things}
        shared = Counter(backs.values())
        numbers = {back: i for i, back in enumerate(shared, 1) if back and shared[back] > 1}
        return {id_: numbers.get(back, 0) if back else 0 for id_, back in backs.items()}

    def is_on_face(self, field: Field) -> bool:
        """Whether the field of an unseen thing is unknown."""
        if field.owner is None or self.hideable.isdisjoint(field.owner.ids):
            return False
        if not self.loose.isdisjoint(field.owner.ids):
            return True
        if field in self._changing:
            return self._knowledge.fields.get(field, Secrecy.OPEN) > Secrecy.OPEN
        names_parent = field.derived and isinstance(field.type, ThingType)
        return not names_parent and field.name not in self._shown_by_offers(field.owner)

    def is_secret(self, field: Field) -> bool:
        return self._knowledge.holds_a_secret(field)

    def owner(self, id_: int) -> int:
        """The mask of the player whom a thing is or belongs to."""
        return keeper_of(self.graph.program, self.graph.program.things[id_])

    def is_secret_local(self, variable: Variable, pause: n.Node) -> bool:
        """Whether it is kept from whoever chooses at this node of its rule."""
        step, choosers = pause.origin.step, self._knowledge.choosers

        def is_known(local: x.Local) -> bool:
            if not isinstance(step, s.Choice):
                return False
            is_own_pick = local in choosers and choosers[local] in (None, step.chooser)
            return is_own_pick or step.chooser == x.LocalValue(local, local.type)

        def is_hidden(local: x.Local) -> bool:
            # A list of things that may go unseen is hidden item by item: see `hidden_in`.
            has_backs = self._knowledge.concealment.may_hide(local.type)
            return self._knowledge.names[local] > (Secrecy.FACE if has_backs else Secrecy.BACK)

        written = self._written(variable)
        return variable.name == SEALED or any(is_hidden(n) and not is_known(n) for n in written)

    def hidden_in(self, variable: Variable) -> frozenset[int]:
        """The things that it may name without a seat's knowing which, unless it sees them."""
        item = variable.type.item if isinstance(variable.type, ListType) else variable.type
        if not isinstance(item, ThingType):
            return frozenset()
        covers = [self._knowledge.names[local] for local in self._written(variable)]
        if variable.field:
            covers = [self._knowledge.fields.get(variable.field, Secrecy.OPEN)]
        return (self.hideable if any(covers) else self._nameless) & set(item.kind.ids)

    def kept_fields(self) -> Iterator[HiddenSlot]:
        for field, variable in self._changing.items():
            secret, on_face = self.is_secret(field), self.is_on_face(field)
            if secret or on_face:
                ids = [range(axis.first, axis.first + axis.size) for axis in variable.axes]
                for slot, at in enumerate(product(*ids), variable.offset):
                    first = at[0] if at else 0
                    knowers = self.owner(first) if field.secret else 0 if secret else -1
                    revealed = flag.slot(*at) if (flag := self.revealing(field)) else None
                    yield HiddenSlot(slot, knowers, first if on_face else 0, revealed)

    def revealing(self, field: Field) -> Variable | None:
        """What says whether a secret field has been revealed, if any rule reveals it."""
        flag = revealed_flag(self.graph.program, field)
        return self._changing.get(flag) if flag else None

    def _written(self, variable: Variable) -> list[x.Local]:
        """The designer's names that a local variable may stand for."""
        declared = self._sources.get(variable, ())
        return [one for one in declared if (one.name, one.type) == (variable.name, variable.type)]

    @cached_property
    def _nameless(self) -> frozenset[int]:
        """One that is not loose can be named by its own back, or as a part of something."""
        things = [self.graph.program.thing(id_) for id_ in self.hideable - self.loose]
        backs = Counter(thing.back for thing in things)
        alike = (t for t in things if not t.parent and (not t.back or backs[t.back] > 1))
        return self.loose | {thing.id for thing in alike}

    @cached_property
    def _sources(self) -> dict[Variable, set[x.Local]]:
        found: dict[Variable, set[x.Local]] = {}
        for rule in self.graph.rules:
            if rule.source:
                declared = self._knowledge.declared.get(rule.source, set())
                found |= dict.fromkeys(rule.locals, declared)
        return found

    @cached_property
    def _changing(self) -> dict[Field, Variable]:
        return {v.field: v for v in self.graph.layout.variables if v.field and v.role == "field"}

    def _shown_by_offers(self, kind: Kind) -> set[str]:
        """What settles which of these things can be picked must be plain from their backs."""
        read = [names for ids, names in self._offers if ids[0] in kind.ids and ids[-1] in kind.ids]
        return set.intersection(*read) if read else set()

    @cached_property
    def _offers(self) -> list[tuple[range, set[str]]]:
        return [
            (
                variable.type.kind.ids,
                _fields_read(e.Fold("any", (e.Comprehension(option.clauses, pick),))),
            )
            for node in self.graph.nodes
            if isinstance(node, n.Choose)
            for option in node.options
            for variable, pick in option.picks
            if isinstance(variable.type, ThingType) and variable.type.kind.ids
        ]


def _fields_read(root: e.Expression) -> set[str]:
    found, waiting, entered = set(), [root], set()
    while waiting:
        for part in walk([waiting.pop()]):
            if isinstance(part, e.Lookup):
                found.add(field_name(part.table.name))
            elif isinstance(part, e.Apply) and part.function not in entered:
                entered.add(part.function)
                waiting.append(part.function.body)
    return found


def field_name(table: str) -> str:
    """A field of lists is kept in several tables."""
    return table.removeprefix("start of ").removeprefix("end of ").removeprefix("length of ")
