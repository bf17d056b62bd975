"""The effects whose wording the log must not take at its word, since they may do nothing.

A wording is said before its steps run. If a transfer, such as losing a life or drawing a card,
then changes nothing, its line is dropped. If a contest, whose steps hang on a comparison of
numbers, changes nothing, its line says that it had no effect.
"""

from itertools import dropwhile
from typing import Literal

from rulewright.compiler.dataflow.disclosure import in_a_row
from rulewright.compiler.dataflow.effects import effects_of, steps_in
from rulewright.compiler.dataflow.knowledge import Knowledge, knowledge_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.remarks import remark_at
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen


@frozen
class Idle:
    """What to do with a wording if nothing happens next in `rules`: its own, and all below."""

    action: Literal["drop", "mark"]
    rules: frozenset[n.RuleId]


def idle_effects(graph: Graph) -> dict[n.NodeId, Idle]:
    """By the node of the wording. Effects that may act in secret are left as they are."""
    knowledge, found = knowledge_of(graph.program), dict[n.NodeId, Idle]()
    below: list[frozenset[n.RuleId]] = []
    covert: set[n.RuleId] = set()
    transfers: dict[Phrase, bool] = {}
    for number, rule in enumerate(graph.rules):
        nodes = {at: graph.nodes[at] for at in rule.nodes if not remark_at(graph.nodes[at])}
        called = (below[node.rule] for node in nodes.values() if isinstance(node, n.Call))
        below.append(frozenset([number]).union(*called))
        if any(_is_covert(graph, knowledge, node) for node in nodes.values()):
            covert.add(number)
        phrase = rule.source
        if not isinstance(phrase, Phrase) or phrase.role != "effect" or covert & below[-1]:
            continue
        said = [
            at
            for at, node in nodes.items()
            if isinstance(node, n.Say) and node.message and not (node.cancelled or node.pending)
        ]
        if len(said) == 1 and _is_transfer(phrase, transfers):
            found[said[0]] = Idle("drop", below[-1])
        elif said and _is_contest(phrase):
            found[said[-1]] = Idle("mark", below[-1])
    return found


def _is_covert(graph: Graph, knowledge: Knowledge, node: n.Node) -> bool:
    if isinstance(node, n.Say):
        return node.message is not None and node.audience != e.Const(graph.everyone)
    if isinstance(node, n.Set):
        return node.variable.field is not None and knowledge.holds_a_secret(node.variable.field)
    return False


def _is_transfer(phrase: Phrase, known: dict[Phrase, bool]) -> bool:
    """Whether all that it does is to add, take away and move."""
    if phrase in known:
        return known[phrase]
    transfers = []
    for step in steps_in(phrase.body):
        match step:
            case s.Assign(target=x.FieldValue()):
                transfers.append(step.operator != "=")
            case s.Do():
                transfers.append(not step.phrase.circle and _is_transfer(step.phrase, known))
            case s.Draw() | s.MoveTo():
                transfers.append(True)
            case _ if effects_of(step).waits_for or effects_of(step).says:
                transfers.append(False)
    known[phrase] = bool(transfers) and all(transfers) and not _is_contest(phrase)
    return known[phrase]


def _is_contest(phrase: Phrase) -> bool:
    """Whether, after whatever it says, all hangs on which of two numbers is the greater."""
    match list(dropwhile(lambda step: isinstance(step, s.Let | s.Say), in_a_row(phrase.body))):
        case [
            s.If(
                condition=x.Compare(operator="<" | "<=" | ">" | ">=") as test, otherwise=()
            ) as only
        ]:
            is_mute = not any(effects_of(step).says for step in steps_in(only.then))
            return is_mute and not any(
                isinstance(side, x.Literal) for side in (test.left, test.right)
            )
    return False
