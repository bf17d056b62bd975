"""`rulewright solve` shows best play, or counts positions."""

import click
from attrs import asdict

from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
)
from rulewright.compiler.solve.best_play import STATES, Solution, solve
from rulewright.compiler.solve.perft import MOST_DEPTH, Counts, count
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message


@click.command()
@game_options
@click.option(
    "--depth",
    type=click.IntRange(0, MOST_DEPTH),
    metavar="D",
    help="Count the positions and paths down to this depth instead.",
)
@click.option(
    "--states",
    type=int,
    default=STATES,
    metavar="N",
    help=f"Stop if there are more states than this ({STATES:,}).",
)
@lang_option
@json_option
def command(
    named: GameArgument, depth: int | None, states: int, language: str | None, as_json: bool
) -> None:
    """Find best play for a game without secrets, or count its positions."""
    game = load(named)
    localizer = Localizer(game.program, language)
    with console.progress(Message("reports.searching")):
        found = (
            solve(game, states=states, language=language)
            if depth is None
            else count(game, depth, states=states)
        )
    warnings = () if isinstance(found, Counts) else found.warnings
    console.show(warnings, game.sources)
    if as_json:
        figures = asdict(found, filter=lambda field, _: field.name != "warnings")
        console.say_json(figures | {"findings": list(map(console.finding_json, warnings))})
    elif isinstance(found, Counts):
        _say_counts(found)
    else:
        _say_solution(found, [localizer.text(player) for player in game.program.players])


def _say_counts(counts: Counts) -> None:
    rows = zip(range(len(counts.paths)), counts.positions, counts.paths, strict=True)
    cells = ([Message("reports.count", n=number) for number in row] for row in rows)
    heads = Message("reports.depth"), Message("reports.positions"), Message("reports.paths")
    console.say_columns([heads, *cells], figures=True)
    console.say(Message("reports.positions-in-all", n=counts.states))


def _say_solution(solution: Solution, players: list[str]) -> None:
    console.say((Message("reports.best-play", n=solution.states), "strong"))
    for player, chance in zip(players, solution.wins, strict=True):
        sure = Message("reports.can-force" if chance else "reports.cannot-force", player=player)
        likely = Message("reports.can-win", player=player, share=chance)
        console.say("  ", sure if chance in (0, 1) else likely)
    if solution.openings:
        console.say()
        console.say((Message("reports.openings"), "strong"))
        rows: list[list[console.Words]] = [
            [
                opening.label,
                *(Message("reports.fine-percent", share=one) for one in opening.wins),
                Message("reports.best") if opening.best else "",
            ]
            for opening in solution.openings
        ]
        console.say_columns([("", *players, ""), *rows], figures=True)
