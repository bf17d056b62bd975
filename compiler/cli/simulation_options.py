"""Declares the options by which `simulate` and `tune` are told who plays, and where."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from rulewright.compiler.simulate.simulation import MOST_MOVES
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.value_classes import frozen


@frozen
class Seating:
    """This has the `bot` for all and those for particular `seats`, and where they run."""

    bot: str
    seats: dict[int, str]
    jobs: int | None
    cluster: str | None
    most_moves: int


def seating_options(command: Callable[..., int]) -> Callable[..., int]:
    """Adds --bot, --jobs, --cluster and --most-moves, which reach the command as `seating`."""

    @click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="[SEAT=]NAME",
        help="Who plays: random (the default), newcomer, veteran, search, or a policy of the game. "
        "Repeat for each seat.",
    )
    @click.option("--jobs", type=int, metavar="N", help="Processes. A long run takes every core.")
    @click.option(
        "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
    )
    @click.option(
        "--most-moves",
        type=int,
        default=MOST_MOVES,
        metavar="N",
        help="Cut a game short after so many.",
    )
    @wraps(command)
    def run(
        bots: tuple[str, ...], jobs: int | None, cluster: str | None, most_moves: int, **others: Any
    ) -> int:
        if jobs is not None and cluster is not None:
            raise click.UsageError(str(Message("simulate.jobs-with-cluster")))
        return command(seating=Seating(*_bots(bots), jobs, cluster, most_moves), **others)

    return run


def _bots(typed: Sequence[str]) -> tuple[str, dict[int, str]]:
    """The bot for all, and those for particular seats."""
    seats: dict[str, str] = {}
    for one in typed:
        seat, _, name = (part.strip() for part in one.rpartition("="))
        seat = seat or "all"
        if not (seat in ("all", "group") or (seat.isdecimal() and int(seat[:9]) > 0)):
            raise WrongCall(Message("simulate.bad-seat", typed=seat))
        if seats.setdefault(seat, name) != name:
            raise WrongCall(Message("simulate.two-bots", first=seats[seat], second=name))
    bot = seats.pop("all", "random")
    return bot, {0 if seat == "group" else int(seat[:9]): name for seat, name in seats.items()}
