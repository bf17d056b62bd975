"""These are the results of a simulation: plain values, which name nothing of the compiler's own."""

from collections.abc import Mapping
from typing import Literal

from attrs import Factory

from rulewright.compiler.confidence import of_share
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen


@frozen
class Rate:
    """A rate is `count` of so many `games`. From `low` to `high` is Wilson's 95% interval."""

    count: int
    games: int

    @property
    def rate(self) -> float:
        return self.count / self.games if self.games else 0.0

    @property
    def low(self) -> float:
        return of_share(self.count, self.games)[0]

    @property
    def high(self) -> float:
        return of_share(self.count, self.games)[1]


@frozen
class Outcome:
    """An outcome is an ending or a challenge, with how often it came about."""

    name: str
    title: str
    rate: Rate


@frozen
class Length:
    """This counts the choices in games that reached an ending, or another number of theirs.
    `counts` has games by that number.

    From `low` to `high` is the 95% interval of the `mean`. Nine games in ten lie within `usual`.
    """

    mean: float
    low: float
    high: float
    shortest: int
    median: int
    longest: int
    usual: tuple[int, int]
    counts: Mapping[int, int]


@frozen
class CardUse:
    """This says in how many games a card or token `mattered`, in any of the ways that follow.

    A game counts if any of its `copies` did.
    """

    name: str
    title: str
    copies: int
    mattered: Rate
    chosen: Rate
    moved: Rate
    shown: Rate
    changed: Rate
    used: Rate


@frozen
class RuleUse:
    """This says in how many games a rule ran, and has the lines of its steps that never did.

    It is the game's `own` unless it comes from a module that the game uses.
    """

    name: str
    file: str
    line: int
    own: bool
    ran: Rate
    idle_lines: tuple[int, ...]


@frozen
class Fault:
    """This is a rule fault. `finding` has the moves of the first game with it, number `game`."""

    finding: Diagnostic
    rate: Rate
    game: int


@frozen
class Spread:
    """This has the last `values` of a track. A `score` is each player's own, of all seats."""

    name: str
    title: str
    values: Length
    score: bool


@frozen
class WonIn:
    """This counts won games by how often a phase had begun. `words` go before that number."""

    name: str
    words: str
    counts: Mapping[int, int]


@frozen
class Loss:
    """This says how far a clock fell at one place or by one rule, as the `mean` for a game."""

    name: str
    title: str
    mean: float


@frozen
class Drain:
    """This says where a clock ran down, with the greatest loss first."""

    name: str
    title: str
    losses: tuple[Loss, ...]

    @property
    def mean(self) -> float:
        return sum(loss.mean for loss in self.losses)


@frozen
class Obstacle:
    """This has the games in which a thing was `tried`, and those in which it was tried but never
    overcome. `attempts` is the mean for a game in which it was tried."""

    name: str
    title: str
    tried: Rate
    stopped: Rate
    attempts: float


@frozen
class Influence:
    """This has the wins of seats that `held` a card at some time, and of those `without` it.

    From `low` to `high` is the 95% interval of the `change` between the two.
    """

    name: str
    title: str
    held: Rate
    without: Rate
    low: float
    high: float

    @property
    def change(self) -> float:
        return self.held.rate - self.without.rate


@frozen
class Insights:
    """These say what happened within so many `games`, all of which reached an ending.

    `read` has each card that begins unseen by all, with the games in which someone saw it.
    """

    games: int = 0
    won_in: tuple[WonIn, ...] = ()
    drains: tuple[Drain, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    visited: tuple[Outcome, ...] = ()
    read: tuple[Outcome, ...] = ()
    influences: tuple[Influence, ...] = ()


@frozen
class Edge:
    """This is the first seat's share of wins less the mean of the others', with its interval."""

    change: float
    low: float
    high: float


@frozen
class Figures:
    """These are the figures of one set-up. Each rate is of all its games, even those that faulted
    or were cut short.

    `bots` and `wins` have one for each seat. `moves` is all choices and chances of all games.
    """

    label: str
    players: int
    variants: tuple[str, ...]
    settings: Mapping[str, str]
    bots: tuple[str, ...]
    games: int
    seconds: float
    moves: int
    wins: tuple[Rate, ...]
    no_winner: Rate
    endings: tuple[Outcome, ...]
    unfinished: Rate
    faults: tuple[Fault, ...]
    length: Length | None
    challenges: tuple[Outcome, ...]
    cards: tuple[CardUse, ...]
    rules: tuple[RuleUse, ...]
    together: bool
    """Whether there are several players, and the rules let them win or lose only as one."""
    tracks: tuple[Spread, ...] = ()
    tied: Rate = Rate(0, 0)
    """The games of a contest that several seats won."""
    edge: Edge | None = None
    insights: Insights = Insights()
    people: bool = False
    """Whether these are playtests, and not the games of bots."""
    typical: Mapping[Literal["won", "lost"], str] = Factory(dict)
    """If they were asked for, a game of usual length that the first seat won and one that it did
    not, each as the text of a saved game."""

    @property
    def is_contest(self) -> bool:
        return self.players > 1 and not self.together

    @property
    def faulted(self) -> Rate:
        return Rate(sum(fault.rate.count for fault in self.faults), self.games)


@frozen
class Simulation:
    """This is a whole simulation, with the figures of each set-up in `runs`. `stopped` says why, if
    not all games were played."""

    title: str
    seed: int
    most_moves: int
    runs: tuple[Figures, ...]
    stopped: Message | Literal["interrupted"] | None = None
    playtests: tuple[Figures, ...] = ()
