"""How a reaction steps into the use that it reacts to: by changing its holes, or giving way."""

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import assignments_in, steps_in
from rulewright.dsl.program.rules import Reaction


def changed_holes(reaction: Reaction) -> dict[x.Local, x.Local]:
    """Its own name for each hole that it may change, with the phrase's name for that hole."""
    if reaction.timing != "before":
        return {}
    targets = (step.target for step in assignments_in(steps_in(reaction.body)))
    changed = {target.local for target in targets if isinstance(target, x.LocalValue)}
    pairs = zip(reaction.parameters, reaction.phrase.parameters, strict=True)
    return {own: hole for own, hole in pairs if own in changed}


def may_give_way(reaction: Reaction) -> bool:
    """Whether it is a replacement that may let the use go on `as usual`."""
    steps = steps_in(reaction.body) if reaction.timing == "instead" else ()
    return any(isinstance(step, s.AsUsual) for step in steps)


def is_unprompted_response(reaction: Reaction) -> bool:
    """Whether it begins by asking a player, with no words to say what they are answering."""
    first = reaction.body[0] if reaction.body else None
    is_early = reaction.timing != "after" and reaction.wording is None
    return is_early and isinstance(first, s.Choice) and first.prompt is None
