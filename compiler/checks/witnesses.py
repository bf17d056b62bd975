"""Makes a record of the game that settles each claim, and tells those that reach an ending."""

from collections.abc import Iterable

from rulewright.compiler.checks.legacies import restricted
from rulewright.compiler.checks.played.traces import story_of
from rulewright.compiler.checks.results import Judgement
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.save_file import Recorder
from rulewright.compiler.play.session import Session
from rulewright.dsl.program.campaigns import Legacy
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve


def with_witnesses(
    claims: Iterable[Judgement], program: Program, legacies: tuple[Legacy, ...]
) -> list[Judgement]:
    """The moves may have been found before the prose was edited, but are told in today's."""
    recorder = Recorder(graph := lower(restricted(program, legacies)))

    def witnessed(claim: Judgement) -> Judgement:
        if claim.moves is None:
            return claim
        is_told = claim.topic == "ending"
        story = story_of(Session(graph, 0, claim.moves)) if is_told else ()
        return evolve(claim, witness=recorder.record(claim.moves), story=story)

    return list(map(witnessed, claims))
