"""Makes each step that ends the game use the event `the game ends with`, if a rule reacts to it."""

from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import Program, announces_the_end
from rulewright.dsl.resolve.step_rewriting import rewrite_steps


def announce_endings(program: Program) -> None:
    """A step in one of those reactions ends the game at once, so that there is an end to it."""
    event = next(filter(announces_the_end, program.phrases), None)
    if event is None or not event.reactions:
        return

    def announced(step: s.Step) -> s.Block:
        assert isinstance(step, s.Finish)
        return s.Do(step.span, event, (step.ending,)), step

    rewrite_steps(program, lambda part: isinstance(part, s.Finish), announced, event.reactions)
