"""The two tiers that run a game. A quick check never loads this, nor the libraries behind it."""

from collections.abc import Callable

from attrs import frozen

from rulewright.compiler.checks import verdicts
from rulewright.compiler.checks.played.goals import goals_of
from rulewright.compiler.checks.played.secrets import Secrets
from rulewright.compiler.checks.played.tier import failures, open_ties, play, traced
from rulewright.compiler.checks.played.trial import Trial
from rulewright.compiler.checks.proved.endless import endless
from rulewright.compiler.checks.proved.exhaustive import Swept
from rulewright.compiler.checks.proved.space import Space
from rulewright.compiler.checks.proved.tier import Prover
from rulewright.compiler.checks.results import Finding, Judgement
from rulewright.compiler.checks.static.tier import Study

MORE_FOR_THE_MAIN_SETUP = 3


@frozen
class Tried:
    findings: list[Finding]
    claims: list[Judgement]
    games: int
    states: int


def play_and_prove(
    studied: Study, proves: bool, effort: int, seed: int, progress: Callable[[str], None]
) -> Tried:
    """Unless it `proves`, it has a verdict only on the claims that a game of its own refutes."""
    progress("playing")
    story = studied.live.story
    trial = Trial(story, goals_of(story.graph, things=proves), searching=proves)
    secrets = Secrets(trial.machine)
    unfinished = play(trial, secrets, seed, effort * (MORE_FOR_THE_MAIN_SETUP if proves else 1))
    space = Space(trial, effort)
    trapped = endless(space, unfinished, effort) if unfinished else None
    findings = [traced(trial, *trapped)] if trapped else []
    prover = Prover(space, studied, effort, seed) if proves else None
    if prover:
        findings += [*open_ties(trial, seed, effort), *prover.run(progress)]
    findings += failures(trial, secrets)
    swept = prover.swept if prover else Swept(False, 0, False)
    judged = [goal for goal in trial.goals if proves or goal.sort == "breach"]
    claims = [
        *verdicts.of_goals(trial, judged, prover.impossible if prover else {}),
        *verdicts.built_in(trial, secrets, swept, trapped[1] if trapped else None),
    ]
    claims = [claim for claim in claims if proves or claim.verdict == "refuted"]
    return Tried(findings, claims, trial.games, trial.states)
