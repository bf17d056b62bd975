"""Says which nodes the log speaks of. A plain step is told only where no wording covers it."""

from collections.abc import Iterator
from typing import Literal

from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.remarks import Remark, remark_at
from rulewright.dsl.program import steps
from rulewright.dsl.program.rules import Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span

Telling = Literal[
    "phase",
    "turn",
    "said",
    "step",
    "shuffle",
    "roll",
    "pick",
    "found",
    "cancelled",
    "pending",
    "turned_up",
    "clock",
]
"""A `turn` is a phase whose bare title comes with the player whose phase it is.

A card is `found` by a look into a shuffled pile. No seat is told, but a finding's trace says it.
Even under a wording, the log names a card that is `turned_up`, and a `clock` that runs out.
"""


def tellings(graph: Graph) -> dict[n.NodeId, Telling]:
    found: dict[n.NodeId, Telling] = {}
    phases = (phrase for phrase in graph.program.phrases if phrase.role == "phase")
    headings = {id(phase.log.text): phase.log for phase in phases if phase.log}
    for rule in graph.rules:
        source = rule.source
        is_effect = isinstance(source, Phrase) and source.role != "phase"
        is_effect = is_effect and source is not graph.program.play
        worded = isinstance(source, Reaction) and source.wording is not None
        silent = is_effect and _is_silent(graph, source)
        quiet = set(_spans_under(steps.Quietly, source.body)) if source else set()
        occasional = set(_spans_under(steps.If, source.body)) if source else set()
        for at in rule.nodes:
            node = graph.nodes[at]
            step = node.origin.step
            if remark_at(node):
                continue
            elif isinstance(node, n.Say) and (node.cancelled or node.pending):
                found[at] = "cancelled" if node.cancelled else "pending"
            elif isinstance(node, n.Say) and node.message:
                heading = headings.get(id(node.message.text))
                is_turn = heading and node.message.values and not heading.values
                found[at] = "turn" if is_turn else "phase" if heading else "said"
            elif isinstance(node, n.Chance) and step is None and node.target.type:
                found[at] = "found"
            elif step is None or step.span in quiet:
                continue
            elif (is_effect or worded) and _may_turn_up(node, step):
                found[at] = "turned_up"
            elif silent:
                continue
            elif (is_effect or worded) and _sets_a_clock(node):
                found[at] = "clock"
            elif isinstance(node, n.Chance) and node.die:
                found[at] = "roll"
            elif isinstance(node, n.Move | n.Reveal) and effects_of(step).shuffles:
                # No wording covers a shuffle that happens only now and then.
                if step.span in occasional or not (is_effect or worded):
                    found[at] = "shuffle"
            elif is_effect or worded:
                continue
            elif isinstance(node, n.Chance) and isinstance(step, steps.PickAtRandom):
                found[at] = "pick"
            elif isinstance(node, n.Set | n.Move | n.Reveal) and _is_plain(step):
                found[at] = "step"
    return found


def _may_turn_up(node: n.Node, step: steps.Step) -> bool:
    """A look turns nothing up, even where it leaves no player who has not seen the card."""
    effects = effects_of(step)
    to_all = any(audience is None for _, audience in effects.shows)
    acts = bool(to_all or effects.moves) and not effects.shuffles
    return acts and isinstance(node, n.Move | n.Reveal)


def _sets_a_clock(node: n.Node) -> bool:
    field = node.variable.field if isinstance(node, n.Set) else None
    return field is not None and field.clock and field.owner is None


def is_announcement(node: n.Node) -> bool:
    """Whether it tells something on purpose: it is a `say` step, or reveals a field or a choice."""
    step = node.origin.step
    if not isinstance(node, n.Say) or isinstance(node.message, Remark):
        return False
    return isinstance(step, steps.Say | steps.Show | steps.Choice)


def is_sealed(node: n.Node) -> bool:
    """Whether it belongs to a choice that all players make at the same time."""
    return isinstance(step := node.origin.step, steps.Choice) and step.sealed


def _is_plain(step: steps.Step) -> bool:
    """Whether the log has words of its own for what the step changes."""
    effects = effects_of(step)
    return bool(effects.assigns or effects.resets_fields or effects.moves or effects.shows)


def _is_silent(graph: Graph, source: object) -> bool:
    """What an override replaces has no log of its own, and is as silent as the override."""
    for phrase in graph.program.phrases:
        earlier = phrase.replaces
        while earlier and earlier is not source:
            earlier = earlier.replaces
        if earlier and phrase.log:
            return False
    return isinstance(source, Phrase) and source.log is None


def _spans_under(sort: type[steps.Quietly | steps.If], body: steps.Block) -> Iterator[Span]:
    for part in walk(body):
        if isinstance(part, sort):
            yield from (inner.span for inner in walk(part) if isinstance(inner, steps.Step))
