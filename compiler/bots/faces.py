"""The game as it is known to somebody who has read only some of its cards.

The graph gains two variables. `read` has, for each thing, the mask of seats that have ever seen it.
`face` has each thing's own id if its face is known, and else 0: it then has no fields, no parts and
no steps. With every face known, the graph plays exactly as the game does.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.bots.graph_edits import ONWARD, Rewriter, with_nodes, with_variable
from rulewright.compiler.dataflow.hidden_information import Secrets, field_name
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, FaultKind, Table
from rulewright.compiler.graph.walk import of_clauses, walk
from rulewright.compiler.lowering.game import lower_with
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.rules import Answer
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve

Truths = NDArray[np.bool_]

_IN_FORCE = "is in force"


def guarded(game: Graph) -> Graph:
    """The same game, with a place to ask whether each card's reactions and modifiers are known."""
    things = len(game.program.things)
    phrases = game.program.phrases
    owners = [one.owner for phrase in phrases for one in phrase.reactions]
    if not any(owners + [one.owner for phrase in phrases for one in phrase.modifiers]):
        return game
    table = Table(_IN_FORCE, (Axis(0, things),), (1,) * things)
    return lower_with(game.program, (), in_force=table).graph


class Faces:
    """Says which faces have to be read, and has the `graph` in which the others are blank.

    `cards` are the things that can go unread: the hideable ones that no ruleset declares, and
    `passages`, whose steps stand directly in them and are read when they run. `card_of` has, for
    each thing, the card on whose face it is written, or 0. Copies are read as one.
    """

    def __init__(self, graph: Graph, bodies: Bodies) -> None:
        """`graph` must come from `guarded`, if any face is to be blank."""
        program, self._secrets = graph.program, Secrets(graph)
        own = [t for t in bodies.things if program.modules[t.home.module].role != "ruleset"]
        self.owners = {
            body.source: body.owners[0]
            for body in bodies.all
            if len(body.owners) == 1 or (body.owners and body.owners[-1].original)
        }
        self.passages = {thing for thing in own if self._is_passage(thing)}
        self.cards = [t for t in own if t.id in self._secrets.hideable or t in self.passages]
        self._fields, self._offers = bodies.fields, _read_by_offers(graph)
        self.card_of = np.zeros(len(program.things), np.intp)
        for card in self.cards:
            self.card_of[[one.id for one in self._on_the_face(card)]] = (card.original or card).id
        self._ids = np.arange(len(program.things), dtype=np.int32)
        self._copies = [(one.id, one.original.id) for one in self.cards if one.original]
        self._blanks = np.array([*self._changing(graph)], np.intp).reshape(-1, 4).T
        slots = map(graph.layout.seen.slot, range(len(program.things)))
        seen = [graph.initial[slot] if slot else 0 for slot in slots]
        graph, self.read = with_variable(graph, "read", seen)
        graph, self._face = with_variable(graph, "face", self._ids.tolist())
        self.graph, self._shown = with_variable(graph, "shown", 0)
        self._blanked: dict[Table, bool] = {}
        self._rewriter = Rewriter(self._behind_the_face)
        self.graph = with_nodes(self.graph, self._nodes)

    def read_by(self, state: Numbers, seats: int) -> Truths:
        """For each thing, whether one of these seats has seen it or a copy of it."""
        found: Truths = state[self.read.offset : self.read.offset + len(self._ids)] & seats != 0
        if self._copies:
            copies, originals = np.array(self._copies).T
            found[originals[found[copies]]] = True
        return found

    def known(self, read: Truths) -> Truths:
        """For each thing, whether it is known to one who has read those cards."""
        known: Truths = read[self.card_of] | (self.card_of == 0)
        return known

    def imagined(self, states: States, known: Truths) -> States:
        """These positions, with nothing left in them of what is not known."""
        blank = states.copy()
        blank[:, self._face.offset : self._face.offset + len(self._ids)] = self._ids * known
        if self._blanks.size:
            slots, _, first, default = self._blanks[:, ~known[self._blanks[1]]]
            blank[:, slots] = np.where(blank[:, slots] == first, default, blank[:, slots])
        return blank

    def is_on_back(self, field: Field, thing: Thing) -> bool:
        """Whether a field is printed on the back, or settles whether the thing is on offer."""
        if thing.id in self._secrets.loose or thing in self.passages:
            return False
        names_parent = field.derived and isinstance(field.type, ThingType)
        return names_parent or any(
            field.name in self._offers.get(kind, ()) or field.name in _printed_on_back(kind)
            for kind in thing.kind.lineage()
        )

    def can_be_sought(self, card: Thing) -> bool:
        """Whether it lies in a place of its own, to which the players' choices can take them."""
        is_picked = any(card.kind.is_a(kind) for kind in self._offers)
        return card in self.passages or (is_picked and card.id not in self._secrets.loose)

    def _is_passage(self, thing: Thing) -> bool:
        card = self._secrets.graph.program.standard["card"]
        if thing.parent or thing.kind.is_a(card):
            return False
        headings = (a.event.heading for a in thing.answers if a in self.owners)
        return any(heading and not heading.words for heading in headings)

    def _on_the_face(self, card: Thing) -> Iterator[Thing]:
        """A card, and its parts but for those that its back shows, such as a seal."""
        yield card
        backs = (f.initial(card.id) for f in card.kind.all_fields() if self.is_on_back(f, card))
        shown = {id_ for listed in backs if isinstance(listed, tuple) for id_ in listed}
        waiting = [part for part in card.parts if part.id not in shown]
        while waiting:
            yield (part := waiting.pop())
            waiting += part.parts

    def _is_hidden(self, field: Field, owner: Thing) -> bool:
        card = self.card_of[owner.id]
        return bool(card) and not (card == owner.id and self.is_on_back(field, owner))

    def _changing(self, graph: Graph) -> Iterator[tuple[int, int, int, int]]:
        """Each slot that begins as a face says: its owner, that value, and a blank card's."""
        for variable in graph.layout.variables:
            field = variable.field
            if field and field.owner and variable.role == "field" and variable.size:
                each = variable.size // variable.axes[0].size
                default = field.default if isinstance(field.default, int) else 0
                for place in range(variable.size):
                    owner = graph.program.thing(variable.axes[0].first + place // each)
                    first = graph.initial[variable.offset + place]
                    if first != default and self._is_hidden(field, owner):
                        yield variable.offset + place, owner.id, first, default

    def _behind_the_face(self, value: e.Expression) -> e.Expression:
        if isinstance(value, e.Lookup) and value.table.name == _IN_FORCE:
            return f.present(self._face_of(value.indices[0]))
        if isinstance(value, e.Lookup) and self._is_of_faces(value.table):
            return evolve(value, indices=(self._face_of(value.indices[0]), *value.indices[1:]))
        return value

    def _face_of(self, thing: e.Expression) -> e.Expression:
        return e.Narrow(e.Load(self._face, (thing,)), 1, len(self._ids) - 1)

    def _is_of_faces(self, table: Table) -> bool:
        if table not in self._blanked:
            self._blanked[table] = any(
                self._is_hidden(field, owner)
                for field in ([table.field] if table.field else self._fields)
                if field.owner
                and field.name == field_name(table.name)
                and table.axes[:1] == (Axis(field.owner.ids.start, len(field.owner.ids)),)
                for owner in field.owner.things
            )
        return self._blanked[table]

    def _nodes(self, node: n.Node) -> Sequence[n.Node]:
        node, origin = self._rewriter.node(node), n.Origin(node.origin.rule, node.origin.span)
        shown, read = e.Load(self._shown), self.read
        if isinstance(node, n.Move | n.Reveal) and self.cards:
            seen = f.binary("|", e.Load(read, (shown,)), f.load(self.graph.layout.seen, shown))
            return (
                n.Set(origin, self._shown, (), node.thing, ONWARD),
                evolve(node, thing=shown, next=ONWARD),
                n.Set(origin, read, (shown,), seen, ONWARD),
                n.Set(origin, self._shown, (), f.ZERO, node.next),
            )
        source = self.graph.rules[node.rule].source if isinstance(node, n.Call) else None
        owner = self.owners.get(source) if isinstance(source, Answer) else None
        if not (isinstance(node, n.Call) and owner and self.card_of[owner.id]):
            return (node,)
        is_known = self._face_of(e.Const(owner.id))
        if owner not in self.passages:
            return n.Branch(origin, is_known, ONWARD, node.next), node
        # Nobody can say where an unread passage leads, so a rollout stops there.
        return (
            n.Set(origin, read, (e.Const(owner.id),), e.Const(self.graph.everyone), ONWARD),
            n.Branch(origin, is_known, ONWARD, 2 * ONWARD),
            node,
            n.Fault(origin, FaultKind.REQUIREMENT, f.ZERO),
        )


def _printed_on_back(kind: Kind) -> Iterator[object]:
    for hint in kind.hints:
        if hint.topic == "print" and hint.words[:3] == ("card", "back", "shows"):
            yield from hint.words[3:]


def _read_by_offers(graph: Graph) -> dict[Kind, set[str]]:
    """For each kind that is picked, the fields that settle which of its things can be."""
    found: dict[Kind, set[str]] = {}
    for node in graph.nodes:
        for option in node.options if isinstance(node, n.Choose) else ():
            names, read = set[e.Expression](), list[e.Expression]()
            for clause in option.clauses:
                parts = list(of_clauses((clause,)))
                if isinstance(clause, e.For) or not names.isdisjoint(_names_in(parts)):
                    read += parts
                    names |= {clause.name} if isinstance(clause, e.For | e.Let) else set()
            for variable, _ in option.picks:
                if isinstance(variable.type, ThingType):
                    found.setdefault(variable.type.kind, set()).update(_fields_in(read))
    return found


def _names_in(roots: Iterable[e.Expression]) -> Iterator[e.Expression]:
    return (part for part in walk(roots) if isinstance(part, e.Bound))


def _fields_in(roots: Iterable[e.Expression]) -> Iterator[str]:
    for part in walk(roots):
        if isinstance(part, e.Lookup):
            yield field_name(part.table.name)
        elif isinstance(part, e.Load) and part.variable.field:
            yield part.variable.field.name
        elif isinstance(part, e.Apply):
            yield from _fields_in([part.function.body])
