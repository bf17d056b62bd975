"""Runs the two tiers that play a game. A quick check loads neither this nor its libraries."""

from rulewright.compiler.checks import verdicts
from rulewright.compiler.checks.played.leaks import find_leaks
from rulewright.compiler.checks.played.shrinking import ROUNDS
from rulewright.compiler.checks.played.tier import failures, missing_orders, open_ties, play, traced
from rulewright.compiler.checks.proved.termination import cannot_end, endless_game
from rulewright.compiler.checks.proved.tier import Prover
from rulewright.compiler.checks.results import Depth, Finding, Judgement, Progress
from rulewright.compiler.checks.static.tier import StaticResult
from rulewright.compiler.search.goals import goals_of
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

MORE_FOR_THE_MAIN_SETUP = 2


@frozen
class DynamicResult:
    """This is what playing and searching one set-up has shown. Another set-up may yet use the rules
    in `idle`, or have `reached` the things `missed`."""

    findings: list[Finding]
    idle: list[Diagnostic]
    missed: dict[str, Diagnostic]
    reached: set[str]
    claims: list[Judgement]
    games: int
    states: int


def play_and_prove(static: StaticResult, depth: Depth, progress: Progress) -> DynamicResult:
    """Unless it `proves`, it searches only for a victory, and gives only the claims that fail."""
    progress(Message("progress.playing"))
    story, effort = static.live.story, depth.effort
    harness = Harness(story, goals_of(story.graph, things=True))
    more = MORE_FOR_THE_MAIN_SETUP if depth.proves else 1
    unfinished = play(harness, depth.seed, effort * more)
    leaks = find_leaks(harness, depth.seed, effort * more)
    space = SearchSpace(harness, effort)
    prover = Prover(space, static, effort, depth.seed)
    findings = prover.everything(progress) if depth.proves else prover.a_victory()
    findings += open_ties(harness, depth.seed, effort) if depth.proves else ()
    findings += missing_orders(harness, depth.seed, effort) if depth.proves else ()
    trapped = prover.exhaustive.trap()
    if unfinished is not None and not prover.exhaustive.complete:
        trapped = endless_game(space, unfinished, effort)
    if trapped is not None:
        findings.append(traced(harness, cannot_end(harness, trapped), trapped))
    findings += failures(harness, ROUNDS if depth.proves else ROUNDS // 4)
    findings += [traced(harness, leak.diagnostic, leak.moves) for leak in leaks.found]
    judged = [goal for goal in harness.goals if depth.proves or goal.sort == "breach"]
    claims = [
        *verdicts.of_goals(harness, judged, prover.impossible, prover.inductions),
        *verdicts.built_in(harness, leaks, prover.exhaustive, trapped, prover.inductions),
    ]
    claims = [claim for claim in claims if depth.proves or claim.verdict == "refuted"]
    reached = {goal.subject.name for goal in harness.witnesses}
    return DynamicResult(
        findings, prover.dead_rules(), prover.missed, reached, claims, harness.games, harness.states
    )
