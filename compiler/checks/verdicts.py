"""Gives each claim its verdict. Only a witness or a proof makes one "proved" or "refuted"."""

from collections.abc import Iterator

from rulewright.compiler.checks.naming import amount_of, named
from rulewright.compiler.checks.played.leaks import Leaks
from rulewright.compiler.checks.played.tier import title_of
from rulewright.compiler.checks.proved.by_induction import CHOICE, FAULTS, LOOP, RANGE, Inductions
from rulewright.compiler.checks.proved.walkthroughs import spent_by
from rulewright.compiler.checks.results import Judgement
from rulewright.compiler.graph.layout import FAULT, FaultKind
from rulewright.compiler.graph.nodes import Choose, Loop, Move, Set
from rulewright.compiler.induction.invariants import Doubt
from rulewright.compiler.search.breadth_first import SearchResult
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.traversal import Moves
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.value_classes import evolve

_NOT_FOUND = Message("claims.doubt-not-found", tried=Message("claims.not-found"))
_NOT_BROKEN = Message("claims.not-broken")


def of_goals(
    harness: Harness, goals: list[Goal], impossible: dict[Goal, Message], inductions: Inductions
) -> Iterator[Judgement]:
    for goal in goals:
        subject, moves = goal.subject, harness.witnesses.get(goal)
        is_unused = goal in impossible and not harness.story.must_be_reached(subject)
        if isinstance(subject, Claim):
            claim = Judgement(
                Message("claims.stated", role=subject.role, title=title_of(harness, subject)),
                "unknown",
                _NOT_FOUND,
                "stated",
            )
        elif goal.sort == "ending" and not is_unused:
            claim = Judgement(
                Message("claims.ending", name=subject.name), "unknown", _NOT_FOUND, "ending"
            )
        elif goal.sort in ("reached", "into play") and not is_unused:
            can = Message(
                "claims.reached" if goal.sort == "reached" else "claims.into-play",
                name=named(subject),
            )
            claim = Judgement(can, "unknown", _NOT_FOUND, "thing")
        else:
            continue
        is_breach = goal.sort == "breach"
        claim = evolve(claim, subject=subject.name, span=subject.span)
        if moves is not None:
            claim = _with_witness(
                evolve(claim, verdict="refuted" if is_breach else "proved"), moves
            )
        elif goal in impossible:
            reason = (
                Message("claims.unbreakable")
                if is_breach and not inductions.proves(goal)
                else impossible[goal]
            )
            claim = evolve(claim, verdict="proved" if is_breach else "refuted", grounds=reason)
        elif is_breach:
            claim = evolve(claim, grounds=_doubted(harness, inductions.doubts.get(goal)))
        if goal.sort == "ending" and moves is not None:
            spent = spent_by(harness.machine, moves)
            claim = evolve(
                claim,
                spent=tuple((track.name, n) for track, n in spent),
                amounts=tuple(amount_of(track, n) for track, n in spent),
            )
        yield claim


def built_in(
    harness: Harness,
    leaks: Leaks,
    exhaustive: SearchResult,
    trapped: Moves | None,
    inductions: Inductions,
) -> Iterator[Judgement]:
    nodes, faults = harness.graph.nodes, harness.faults
    everywhere = Message("claims.holds-everywhere", positions=exhaustive.states)
    kinds = {at: harness.along(moves)[-1, FAULT] for at, moves in faults.items()}
    own = [at for at in faults if kinds[at] != FaultKind.ENDLESS_LOOP]
    sorts = {
        CHOICE: (
            Message("claims.always-a-choice"),
            [at for at in own if isinstance(nodes[at], Choose)],
        ),
        RANGE: (Message("claims.in-range"), [at for at in own if isinstance(nodes[at], Set)]),
        FAULTS: (Message("claims.no-faults"), list(faults)),
    }
    for name, (words, places) in sorts.items():
        claim = Judgement(
            words, "unknown", _doubted(harness, inductions.doubts.get(name)), "built-in"
        )
        if places:
            claim = _with_witness(evolve(claim, verdict="refuted"), faults[places[0]])
        elif exhaustive.complete:
            claim = evolve(claim, verdict="proved", grounds=everywhere)
        elif inductions.proves(name):
            claim = evolve(claim, verdict="proved", grounds=Message("claims.no-step-can"))
        yield claim
    removes = any(isinstance(node, Move) and node.zone is None for node in nodes)
    reason = Message("claims.one-place-or-removed" if removes else "claims.one-place")
    yield Judgement(Message("claims.cards-kept"), "proved", reason, "built-in")
    claim = Judgement(Message("claims.can-end"), "unknown", _NOT_FOUND, "built-in")
    if ended := [moves for goal, moves in harness.witnesses.items() if goal.sort == "ending"]:
        claim = _with_witness(evolve(claim, verdict="proved"), min(ended, key=len))
    elif exhaustive.complete:
        claim = evolve(claim, verdict="refuted", grounds=Message("claims.no-ending"))
    yield claim
    claim = Judgement(
        Message("claims.no-loop"),
        "unknown",
        _doubted(harness, inductions.doubts.get(LOOP)),
        "built-in",
    )
    if trapped is not None:
        claim = _with_witness(evolve(claim, verdict="refuted"), trapped)
    elif exhaustive.complete:
        claim = evolve(claim, verdict="proved", grounds=everywhere)
    elif inductions.proves(LOOP):
        claim = evolve(claim, verdict="proved", grounds=Message("claims.way-out"))
    yield claim
    claim = Judgement(
        Message("claims.secrets-kept"),
        "unknown",
        Message("claims.doubt-secrets", tried=_NOT_BROKEN),
        "built-in",
    )
    if leak := next((one for one in leaks.found if one.in_a_choice), None):
        claim = _with_witness(evolve(claim, verdict="refuted"), leak.moves)
    elif leaks.found:
        claim = evolve(claim, grounds=Message("secrets.log-shows-one"))
    elif leaks.proof:
        claim = evolve(claim, verdict="proved", grounds=leaks.proof)
    yield claim


def _doubted(harness: Harness, doubt: Doubt | None) -> Message:
    """Why a claim that no game broke is not proved, and what would settle it."""
    if doubt is None or doubt.too_hard:
        return Message("claims.doubt-too-hard", tried=_NOT_BROKEN)
    if doubt.at is None:
        return Message("claims.doubt-about-claim", tried=_NOT_BROKEN)
    node = harness.graph.nodes[doubt.at]
    if isinstance(node, Loop):
        return Message("claims.doubt-about-loop", tried=_NOT_BROKEN, place=node.origin.span)
    return Message("claims.doubt-at-step", tried=_NOT_BROKEN, place=node.origin.span)


def _with_witness(claim: Judgement, moves: Moves) -> Judgement:
    reason = Message("claims.shown", moves=len(moves))
    return evolve(claim, grounds=reason, moves=tuple(map(int, moves)))
