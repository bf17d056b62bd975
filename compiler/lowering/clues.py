"""Lowering the clues that cards give: a clue becomes known when a player first sees its card."""

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.puzzles import Gift


def on_showing(
    builder: RuleBuilder, step: s.Show, thing: e.Expression, seats: e.Expression
) -> None:
    """Notes the clues of `thing`, which the step has just shown to `seats`."""
    for gift in _gifts(builder, ids_of(builder.game.program, step.things.type)):
        is_giver = f.binary("==", thing, e.Const(gift.card.id))
        _learn(builder, gift, f.binary("and", is_giver, f.binary("!=", seats, f.ZERO)))


def after_moving(builder: RuleBuilder, step: s.Step) -> None:
    """Notes the clues of each card that the step may have brought into somebody's sight."""
    program, effects = builder.game.program, effects_of(step)
    if program.clues is None:
        return
    moved = [move.things for move in effects.moves]
    shown = [] if isinstance(step, s.Show) else [things for things, _ in effects.shows]
    for things in (*moved, *shown):
        for gift in _gifts(builder, ids_of(program, things.type)):
            seen = f.load(builder.store.seen, e.Const(gift.card.id))
            _learn(builder, gift, f.binary("!=", seen, f.ZERO))


def _gifts(builder: RuleBuilder, cards: range) -> list[Gift]:
    clues = builder.game.program.clues
    return [gift for gift in clues.gifts if gift.card.id in cards] if clues else []


def _learn(builder: RuleBuilder, gift: Gift, condition: e.Expression) -> None:
    clues = builder.game.program.clues
    assert clues is not None
    with builder.bookkeeping(), builder.when(condition):
        builder.set(builder.store.fields[clues.known], f.ONE, e.Const(gift.clue.id))
