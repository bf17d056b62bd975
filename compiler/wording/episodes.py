"""What an episode shares with the one before it, whose box the players have already."""

from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program


def earlier_program(program: Program) -> Program | None:
    """The episode that this one follows. The check says so if that cannot be read."""
    earlier = program.campaign.earlier
    return earlier.compiled.program if earlier and earlier.compiled.ok else None


def shared_things(program: Program) -> dict[Thing, Thing]:
    """Each thing that one line declares for both episodes, with its twin in the earlier one."""
    earlier = earlier_program(program)
    twins = {(t.name, t.span): t for t in earlier.things if t} if earlier else {}
    own = (thing for thing in program.things if thing and twins)
    return {thing: twin for thing in own if (twin := twins.get((thing.name, thing.span)))}
