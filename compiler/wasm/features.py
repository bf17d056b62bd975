"""What a module is compiled to do besides playing. Each costs time only if it is asked for."""

from rulewright.compiler.graph.expressions import Expression
from rulewright.dsl.value_classes import frozen

RANDOM = -1
"""A bot that takes any choice, all equally likely. A bot from 0 up is a policy, by its number."""
WAIT = -2
"""A bot that takes no choice: play stops there."""

MOST_WAYS = 100_000
"""How many choices, or outcomes of one chance, may be listed at once."""

WEIGHTS = 1 << 14
"""How many weights a rollout policy has."""
MOST_WEIGHED = 256
"""Among more choices than this, a rollout takes any."""
MOST_FOLLOWED = 4096
"""A guessed history cannot go through a choice or a chance that has more ways than this."""
TRACE_BYTES = 1 << 20
"""How much of a rollout is kept to learn from."""


@frozen(kw_only=True, eq=False)
class Features:
    """What a module is to do besides playing.

    `readings` are read on request, and where each played game stops. `watched` are tested at each
    choice of a played game, and at its end. `counting` notes which nodes ran and which things
    mattered. `progress`, from 0 to 1000, tells a search how near a game that was not won came to
    it, and in a `contest` a win that all share is a draw to it. `standings`, from 0 to 1000,
    tell it how far ahead each seat has ended.

    `habits` adds a policy that learns, by which a search plays its games out or, with no
    `searching`, a `RolloutEngine` does. `histories` is for a `HistoryEngine`. `telling` reports
    events and describes choices, for `engine.js`.
    """

    readings: tuple[Expression, ...] = ()
    watched: tuple[Expression, ...] = ()
    policies: bool = False
    counting: bool = False
    searching: bool = False
    contest: bool = False
    standings: tuple[Expression, ...] = ()
    habits: bool = False
    histories: bool = False
    progress: Expression | None = None
    telling: bool = False
