"""Turns a tally into figures, in the game's own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from rulewright.compiler.bots.bots import is_cooperative, make_bot
from rulewright.compiler.confidence import of_mean
from rulewright.compiler.dataflow.call_graph import Routine
from rulewright.compiler.dataflow.effects import steps_in
from rulewright.compiler.dataflow.symmetry import first_copy_routines
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.routines import name_of
from rulewright.compiler.play.faults import fault_diagnostic
from rulewright.compiler.play.save_file import as_text, record_of
from rulewright.compiler.simulate.batches import Job, Runner, challenges_of
from rulewright.compiler.simulate.gauges import gauges_of
from rulewright.compiler.simulate.insights import insights_of, title_of
from rulewright.compiler.simulate.results import (
    CardUse,
    Edge,
    Fault,
    Figures,
    Length,
    Outcome,
    Rate,
    RuleUse,
    Spread,
)
from rulewright.compiler.simulate.tallies import Tally
from rulewright.compiler.wasm.results import Touch
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.source.spans import Span

_OUTCOMES: dict[Literal["won", "lost"], bool] = {"won": True, "lost": False}
_WAYS = (Touch.PICKED, Touch.MOVED, Touch.SHOWN, Touch.CHANGED, Touch.USED)


def figures_of(
    label: str, job: Job, bots: Sequence[str], tally: Tally, localizer: Localizer
) -> Figures:
    """`bots` names the group's bot, and then each seat's."""
    graph, program, games = job.graph, job.graph.program, tally.games
    wins = [sum(n for won, n in tally.winners.items() if won >> i & 1) for i in range(graph.seats)]
    tied = sum(n for won, n in tally.winners.items() if won.bit_count() > 1)
    is_contest = not is_cooperative(graph)
    return Figures(
        label=label,
        players=graph.seats,
        variants=tuple(variant.name for variant in program.variants if variant.active),
        settings=dict(program.setup.settings),
        bots=tuple(bots[1:]),
        games=games,
        seconds=max(tally.seconds.values(), default=0.0),
        moves=tally.moves,
        wins=tuple(Rate(count, games) for count in wins),
        no_winner=Rate(tally.winners[0], games),
        endings=tuple(
            Outcome(ending.name, title_of(ending, localizer), Rate(tally.endings[ending.id], games))
            for ending in program.standard["ending"].things
            if tally.endings[ending.id] or ending.home.module != STANDARD
        ),
        unfinished=Rate(tally.unfinished, games),
        faults=tuple(faults_of(job, bots, tally)),
        length=_length(tally.lengths),
        challenges=tuple(
            Outcome(claim.name, title_of(claim.title, localizer), Rate(tally.challenges[i], games))
            for i, claim in enumerate(challenges_of(graph))
        ),
        cards=tuple(_cards(program, tally, localizer)) if tally.nodes.any() else (),
        rules=tuple(_rules(graph, tally)) if tally.nodes.any() else (),
        together=graph.seats > 1 and not is_contest,
        tracks=tuple(_tracks(graph, tally, localizer)),
        tied=Rate(tied if is_contest else 0, games),
        edge=_edge(graph.seats, tally) if games and is_contest else None,
        insights=insights_of(graph, tally.observations, localizer),
    )


def typical_games(job: Job, tally: Tally) -> dict[Literal["won", "lost"], str]:
    """Of the games that went each way, the first whose length is the median of theirs."""
    found: dict[Literal["won", "lost"], str] = {}
    seen, runner = tally.observations, Runner(job)
    for name, is_won in _OUTCOMES.items():
        counts = Counter({n: games for (won, n), games in seen.lengths.items() if won == is_won})
        if length := _length(counts):
            _, moves = runner.play_one(seen.firsts[is_won, length.median])
            found[name] = as_text(record_of(job.graph, moves, job.seed))
    return found


def _tracks(graph: Graph, tally: Tally, localizer: Localizer) -> Iterator[Spread]:
    counts = defaultdict[int, Counter[int]](Counter)
    for (number, value), games in tally.values.items():
        counts[number][value] = games
    for number, gauge in enumerate(gauges_of(graph)):
        if values := _length(counts[number]):
            named = (gauge.field, gauge.index) if gauge.index else (gauge.field,)
            title = " › ".join(title_of(one, localizer) for one in named)
            yield Spread(gauge.name, title, values, gauge.field.owner is not None)


def _edge(seats: int, tally: Tally) -> Edge:
    """Each game gives the first seat's win, once for each other seat, less the others' wins."""
    leads = [((won & 1) * seats - won.bit_count(), n) for won, n in tally.winners.items()]
    total, squares = (sum(lead**power * n for lead, n in leads) for power in (1, 2))
    ends = of_mean(total, squares, tally.games) if tally.games > 1 else (1 - seats, seats - 1)
    return Edge(*(one / (seats - 1) for one in (total / tally.games, *ends)))


def _length(counts: Counter[int]) -> Length | None:
    if not (games := counts.total()):
        return None
    lengths = sorted(counts)
    so_far = np.cumsum([counts[length] for length in lengths])
    total, squares = (sum(length**power * n for length, n in counts.items()) for power in (1, 2))
    first, median, last = (lengths[np.searchsorted(so_far * 20, games * n)] for n in (1, 10, 19))
    ordered = {length: counts[length] for length in lengths}
    mean, (low, high) = total / games, of_mean(total, squares, games)
    return Length(mean, low, high, lengths[0], median, lengths[-1], (first, last), ordered)


def faults_of(job: Job, bots: Sequence[str], tally: Tally) -> Iterator[Fault]:
    """The interpreter plays the first game with each fault again, for the moves that led there."""
    if not tally.faults:
        return
    machine, made = Machine(job.graph), {name: make_bot(job.graph, name) for name in set(bots)}
    for site, game in sorted(tally.first_faults.items(), key=lambda found: found[1]):
        state, rng, moves = machine.start(), Rng.for_game(job.seed, game), []
        while (status := machine.status(state)) in ("choice", "chance"):
            if status == "chance":
                moves.append(machine.advance_at_random(state, rng))
                continue
            moves.append(made[bots[machine.seat(state)]](list(state), Rng(rng.state), moves))
            machine.make_move(state, moves[-1])
            rng.below(1)
        rate = Rate(tally.faults[site], tally.games)
        yield Fault(fault_diagnostic(job.graph, state, moves), rate, game + 1)


def _cards(program: Program, tally: Tally, localizer: Localizer) -> Iterator[CardUse]:
    copies: dict[Thing, list[int]] = {}
    for thing in (*program.standard["card"].things, *program.standard["token"].things):
        copies.setdefault(thing.original or thing, []).append(thing.id)
    for thing, ids in copies.items():
        ways = (Rate(int(tally.things[way, thing.id]), tally.games) for way in (Touch.ANY, *_WAYS))
        yield CardUse(thing.name, title_of(thing, localizer), len(ids), *ways)


def _rules(graph: Graph, tally: Tally) -> Iterator[RuleUse]:
    """Rules that nothing calls are in no graph, and are listed all the same."""
    ran = Counter[Span]()
    for node, games in zip(graph.nodes, tally.nodes.tolist(), strict=True):
        if node.origin.step:
            ran[node.origin.step.span] = max(ran[node.origin.step.span], games)
    entered = {rule.source: int(tally.nodes[rule.entry]) for rule in graph.rules}
    for routine, name in _written(graph.program).items():
        games = entered.get(routine, 0)
        idle = {step.span.line for step in steps_in(routine.body) if not ran[step.span]}
        span, lines = routine.span, tuple(sorted(idle)) if games else ()
        own = span.file in graph.program.root.files
        yield RuleUse(name, span.file, span.line, own, Rate(games, tally.games), lines)


def _written(program: Program) -> dict[Routine, str]:
    """Each rule that has steps. An answer that one thing alone gives goes by that thing too."""
    found: dict[Routine, str] = {}
    for phrase in filter(None, (program.play, *program.phrases)):
        found[phrase] = name_of(phrase)
        found |= {reaction: name_of(reaction) for reaction in phrase.reactions}
    things = [thing for thing in program.things if thing and thing.original in (None, thing)]
    givers = Counter(answer for thing in things for answer in thing.answers)
    for thing in things:
        for answer in thing.answers:
            heading, owner = answer.event.heading, thing.name if givers[answer] == 1 else ""
            words = name_of(answer) if (heading and heading.words) or not owner else ""
            found[answer] = ": ".join(filter(None, (owner, words)))
    of_copies = first_copy_routines(program)
    kept = [o for o in found if o.body and o.home.module != STANDARD and o not in of_copies]
    return {one: found[one] for one in sorted(kept, key=lambda one: one.span)}
