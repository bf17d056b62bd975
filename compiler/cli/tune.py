"""`rulewright tune` finds the settings that give a wanted share of wins."""

from collections.abc import Mapping

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.errors import RULES_ERROR
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    load,
    messages_lang_option,
    seed_option,
)
from rulewright.compiler.cli.simulation_options import Seating, seating_options
from rulewright.compiler.simulate import summary
from rulewright.compiler.simulate.export import rate_as_data
from rulewright.compiler.simulate.tuning import Trial, Tuning, tune
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled


@click.command()
@game_options
@click.option(
    "--vary", multiple=True, metavar="NAME=A..B", help="A setting that may change. Repeat for more."
)
@click.option(
    "--wins", default="40..60", metavar="A..B", help="The share of wins, in percent: 40..60."
)
@click.option(
    "--games", type=int, metavar="N", help="The most for one set-up: 4000, or 200 if a bot thinks."
)
@seating_options
@seed_option
@messages_lang_option
@json_option
def command(
    named: GameArgument,
    vary: tuple[str, ...],
    wins: str,
    games: int | None,
    seating: Seating,
    seed: int | None,
    as_json: bool,
) -> int:
    """Find the settings that give a share of wins. In a contest, they are the first seat's."""
    compiled = load(named)
    found = tune(
        compiled,
        vary,
        wins,
        games=games,
        bot=seating.bot,
        seats=seating.seats,
        seed=seed or 0,
        jobs=seating.jobs,
        cluster=seating.cluster,
        most_moves=seating.most_moves,
        told=(lambda trial: None) if as_json else _say_trial,
    )
    lines = _lines(compiled, found.best.settings)
    if as_json:
        trials = [_as_data(trial) | {"fresh": trial.fresh} for trial in found.trials]
        best = _as_data(found.best)
        console.say_json({**best, "fits": found.fits, "lines": lines, "trials": trials})
    else:
        _say_result(compiled, found, lines)
    return 0 if found.fits else RULES_ERROR


def _as_data(trial: Trial) -> dict[str, object]:
    values = {n: int(v) if v.lstrip("-").isdecimal() else v for n, v in trial.settings.items()}
    return {"settings": values, "games": trial.wins.games, **rate_as_data(trial.wins)}


def _label(trial: Trial) -> str:
    return ", ".join(f"{name}={value}" for name, value in trial.settings.items())


def _say_trial(trial: Trial) -> None:
    played = Message("tuning.trial", share=summary.percent(trial.wins.rate), n=trial.wins.games)
    fresh = Message("tuning.fresh") if trial.fresh else ""
    console.say((f"  {summary.labelled(_label(trial), f'{played}{fresh}')}", "faint"))


def _lines(game: Compiled, settings: Mapping[str, str]) -> list[str]:
    """They speak of the number of players only if that was given."""
    players = game.program.setup.players
    only = f"for {players} player{'s' * (players != 1)}: " if players else ""
    return [f"{only}{name} = {value}" for name, value in settings.items()]


def _say_result(game: Compiled, found: Tuning, lines: list[str]) -> None:
    wins, (low, high) = found.best.wins, map(summary.percent, (found.band.low, found.band.high))
    settings, share, ends = _label(found.best), summary.percent(wins.rate), summary.interval(wins)
    if found.fits:
        fits = Message("tuning.fits", settings=settings, share=share, interval=ends, n=wins.games)
        console.say("\n", (fits, "strong"))
    else:
        tried = sum(not trial.fresh for trial in found.trials)
        console.say("\n", (Message("tuning.none-fits", tried=tried, low=low, high=high), "warning"))
        if tried < found.possible:
            console.say(Message("tuning.untried", n=found.possible - tried))
        console.say(Message("tuning.nearest", settings=settings, share=share, interval=ends))
    console.say(Message("tuning.played-by", bots=list(dict.fromkeys(found.bots))))
    written = {one.name: str(one.value) for one in game.program.settings}
    typed = dict(game.program.setup.settings)
    if all(written[n] == value and n not in typed for n, value in found.best.settings.items()):
        console.say(Message("tuning.as-written"))
        return
    if variants := game.program.setup.variants:
        console.say("\n", Message("tuning.paste-in-variant", n=len(lines), name=variants[-1]))
    else:
        file = game.program.root.span.file
        console.say("\n", Message("tuning.paste", n=len(lines), file=file))
    console.say("\n" + "\n".join(lines))
