"""A rule's flow graph as nested loops, in an order in which every other jump goes forward."""

from __future__ import annotations

from rulewright.compiler.graph.nodes import Node, NodeId, successors
from rulewright.dsl.value_classes import frozen


@frozen
class Cycle:
    """A loop in a rule's flow graph.

    It is entered only at `head`, which is the first of its `body`.
    """

    head: NodeId
    body: Region
    members: frozenset[NodeId]


Region = tuple[NodeId | Cycle, ...]


def first_of(part: NodeId | Cycle) -> NodeId:
    return part.head if isinstance(part, Cycle) else part


def nest(nodes: tuple[Node, ...], entry: NodeId) -> Region:
    """The nodes of a rule as nested loops.

    The flow must be reducible, as that of written steps always is.
    """
    order = _reverse_postorder(nodes, entry)
    rank = {at: place for place, at in enumerate(order)}
    before: dict[NodeId, list[NodeId]] = {at: [] for at in order}
    for at in order:
        for following in successors(nodes[at]):
            before[following].append(at)

    def members_of(head: NodeId) -> frozenset[NodeId]:
        waiting = [at for at in before[head] if rank[at] >= rank[head]]
        found = {head} if waiting else set()
        while waiting:
            if (at := waiting.pop()) not in found:
                assert rank[at] > rank[head], "a loop has two entrances"
                found.add(at)
                waiting += before[at]
        return frozenset(found)

    def region(among: list[NodeId], head: NodeId | None) -> Region:
        parts: list[NodeId | Cycle] = []
        nested: set[NodeId] = set()
        for at in among:
            if at in nested:
                continue
            if at != head and (members := members_of(at)):
                parts.append(Cycle(at, region(sorted(members, key=rank.__getitem__), at), members))
                nested |= members
            else:
                parts.append(at)
        return tuple(parts)

    return region(order, None)


def _reverse_postorder(nodes: tuple[Node, ...], entry: NodeId) -> list[NodeId]:
    done, seen = [], {entry}
    path = [(entry, reversed(successors(nodes[entry])))]
    while path:
        following = next((at for at in path[-1][1] if at not in seen), None)
        if following is None:
            done.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, reversed(successors(nodes[following]))))
    return done[::-1]
