"""When one copy of a thing is as good as another, so that taking either is one choice.

Two copies are *alike* if the chooser sees both, they lie in the same zone and it has no order, all
that the state holds of them is equal, and nothing that the rules still read names one and not the
other. Two choices are alike if they differ only in which of such copies they take.

Every choice keeps its number, so that a saved game can name any copy. Players, bots and searches
are offered the first of those that are alike. This module works out which slots to compare; each
back end has a `symmetry.py` that compares them.
"""

from attrs import Factory, define

from rulewright.compiler.dataflow.effects import stores_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import expressions_of, walk
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Reaction
from rulewright.dsl.program.types import ListType, ThingType, Type


@define
class Symmetry:
    """What to compare, in one graph. It is empty if no choice can take a copy.

    `traits` has, for each copy, the slots that hold something of it. `picks` has, for each choice
    that may take a copy, and each of its options, whether each pick is a thing. `fields` are the
    slots of the fields that may name a copy. `held` has the locals that may name one and are still
    to be read, at each such choice and at each call that can lead to one.
    """

    traits: dict[int, tuple[int, ...]] = Factory(dict)
    picks: dict[n.NodeId, tuple[tuple[bool, ...], ...]] = Factory(dict)
    fields: tuple[int, ...] = ()
    held: dict[n.NodeId, tuple[Variable, ...]] = Factory(dict)


def symmetry_of(graph: Graph) -> Symmetry:
    copies = [thing for thing in graph.program.things if thing and _may_be_alike(thing)]
    if copies and (secret := _named_in_secret(graph)):
        copies = [thing for thing in copies if secret.isdisjoint(thing.kind.lineage())]
    kinds = {upper for kind in {thing.kind for thing in copies} for upper in kind.lineage()}
    found, leading = Symmetry(), set[n.RuleId]()
    for number, rule in enumerate(graph.rules if copies else ()):
        places = []
        for at in rule.nodes:
            node = graph.nodes[at]
            if isinstance(node, n.Choose) and any(
                _kind(pick.type) in kinds for option in node.options for pick, _ in option.picks
            ):
                found.picks[at] = tuple(
                    tuple(isinstance(pick.type, ThingType) for pick, _ in option.picks)
                    for option in node.options
                )
            if at in found.picks or (isinstance(node, n.Call) and node.rule in leading):
                places.append(at)
        if places:
            leading.add(number)
            found.held |= _held(graph, rule, places, kinds)
    if found.picks:
        found.traits = {thing.id: traits_of(graph, thing.id) for thing in copies}
        naming = (v for v in graph.layout.variables if v.role == "field" and _kind(v.type) in kinds)
        found.fields = tuple(slot for v in naming for slot in range(v.offset, v.offset + v.size))
    return found


def slots_of(local: Variable) -> range:
    """Where a local keeps the things that it names. A list begins with its length."""
    return range(local.offset + bool(local.axes), local.offset + local.size)


def first_copy_routines(program: Program) -> dict[Answer | Reaction, Answer | Reaction]:
    """Each copy has answers and reactions of its own. This gives the first copy's, for each."""
    found: dict[Answer | Reaction, Answer | Reaction] = {}
    firsts: dict[object, Answer | Reaction] = {}
    owned: list[tuple[Thing, Answer | Reaction]] = [
        (thing, answer) for thing in program.things if thing for answer in thing.answers
    ]
    for phrase in program.phrases:
        owned += ((one.owner, one) for one in phrase.reactions if one.owner)
    for thing, routine in owned:
        whole: Thing | None = thing
        while whole is not None and whole.original is None:
            whole = whole.parent
        if whole is not None:
            first = firsts.setdefault((whole.original, thing.letter, routine.span), routine)
            found |= {} if first is routine else {routine: first}
    return found


def _kind(type_: Type | None) -> Kind | None:
    item = type_.item if isinstance(type_, ListType) else type_
    return item.kind if isinstance(item, ThingType) else None


def _may_be_alike(thing: Thing) -> bool:
    """A copy that has parts, holds things or keeps a secret is always told from the others."""
    if thing.original is None or thing.parts or thing.kind.holding:
        return False
    return not any(field.secret for field in thing.kind.all_fields())


def _named_in_secret(graph: Graph) -> set[Kind | None]:
    """The kinds of which a secret may single out one copy. To merge the rest would tell which."""
    steps = (node.origin.step for node in graph.nodes if isinstance(node, n.Chance))
    picks = (step.local for step in steps if isinstance(step, s.PickAtRandom) and step.secret)
    fields = (v for v in graph.layout.variables if v.field and v.field.secret)
    return {_kind(pick.type) for pick in picks} | {_kind(field.type) for field in fields}


def traits_of(graph: Graph, thing: int, with_secrets: bool = False) -> tuple[int, ...]:
    """The slots that hold something of a thing: its place, who sees it, and its fields."""
    found: list[int] = []
    for variable in graph.layout.variables:
        # The variable `zones` runs along slots. The others of its role run along things.
        of_things = variable.role == "zone" and variable.name != "zones"
        is_kept_back = not with_secrets and variable.field and variable.field.secret
        if of_things or variable is graph.layout.depth:
            found += filter(None, [variable.slot(thing)])
        elif variable.role == "field" and not is_kept_back:
            for place in (place for place, axis in enumerate(variable.axes) if thing in axis):
                others = [axis for other, axis in enumerate(variable.axes) if other != place]
                along = [(i,) for axis in others for i in range(axis.first, axis.first + axis.size)]
                keys = [(*i[:place], thing, *i[place:]) for i in (along if others else [()])]
                found += filter(None, (variable.slot(*key) for key in keys))
    return tuple(found)


def _held(
    graph: Graph, rule: Rule, places: list[n.NodeId], kinds: set[Kind]
) -> dict[n.NodeId, tuple[Variable, ...]]:
    """Locals share slots, so liveness is worked out again here, for each local by itself."""
    naming = {local for local in rule.locals if _kind(local.type) in kinds}
    live: dict[n.NodeId, set[Variable]] = {}
    for at in rule.nodes:
        parts = walk(expressions_of(graph.nodes[at])) if naming else ()
        live[at] = {part.variable for part in parts if isinstance(part, e.Load)} & naming

    def after(at: n.NodeId) -> set[Variable]:
        ways = stores_of(graph.nodes[at])
        return {local for to, stored in ways for local in live[to] if local not in stored}

    size = -1
    while naming and size < (size := sum(map(len, live.values()))):
        for at in reversed(rule.nodes):
            live[at] |= after(at)
    return {at: tuple(sorted(after(at), key=lambda local: local.offset)) for at in places}
