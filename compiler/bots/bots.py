"""Makes a bot from its name: `random`, `search`, `newcomer`, `veteran`, or a game's policy."""

from collections.abc import Sequence
from functools import lru_cache, partial

from attrs import asdict

from rulewright.compiler.bots import sampled_positions
from rulewright.compiler.bots.determinization import NEAREST, WIDEST_RANGE
from rulewright.compiler.bots.groups import Group
from rulewright.compiler.bots.information_layout import information_layout
from rulewright.compiler.bots.ismcts import EXPLORATION, WORLDS, Searcher, favourites
from rulewright.compiler.bots.margins import standings
from rulewright.compiler.bots.observation_mask import mask_policy_inputs
from rulewright.compiler.bots.self_play import best_habits
from rulewright.compiler.bots.traits import book_of
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import State
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.session import Bot
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import RANDOM, Features
from rulewright.compiler.wasm.habits import SelfPlayEngine
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.program.steps import Finish
from rulewright.dsl.value_classes import frozen

USUAL_SIMULATIONS = (1_000, 10_000)
USUAL_MOVES = 60_000
"""About how many moves a search plays out before each choice, unless it is told."""
MOST_SIMULATIONS = 1_000_000
PRACTICE = 6_000_000
"""How many moves a search plays against itself, before a long game."""
PRACTISED = 200
"""A search of fewer simulations is meant to be quick, and does not practise."""
GROUPS = ("newcomer", "veteran")


@frozen
class BotConfig:
    """This says how a bot plays: by a policy's number or at `RANDOM`. With `simulations` it is a
    search, which plays out so many games in that way before each choice. With a `group`, it is the
    built-in group of that name."""

    policy: int = RANDOM
    simulations: int = 0
    group: str | None = None

    @property
    def thinks(self) -> bool:
        """Whether it takes time over each choice, which the engine cannot then make for it."""
        return bool(self.simulations or self.group)


def is_cooperative(graph: Graph) -> bool:
    """Whether the players always win or lose together, as one who plays alone does."""
    ends = (node for node in graph.nodes if isinstance(node, n.End))
    return graph.seats == 1 or all(
        end.winners in (f.ZERO, e.Const(graph.everyone))
        or (isinstance(step := end.origin.step, Finish) and step.winners is None)
        for end in ends
    )


def parse_bot(graph: Graph, name: str) -> BotConfig:
    """Reads a bot's name. `search` may be followed by `:N`, its simulations, and by `:POLICY`."""
    program = graph.program
    known = {policy.name: number for number, policy in enumerate(program.policies)}
    known["random"] = RANDOM
    if name in GROUPS and name not in known:
        if not is_cooperative(graph):
            raise WrongCall(Message("play.group-in-a-contest", name=name))
        return BotConfig(group=name)
    first, *rest = name.split(":")
    simulations = 0
    if first == "search":
        counts = [part for part in rest if part.isdecimal()]
        rest = [part for part in rest if not part.isdecimal()]
        simulations = int(counts[0][:20]) if counts else _usual_simulations(graph)
        if len(counts) > 1 or len(rest) > 1 or not 0 < simulations <= MOST_SIMULATIONS:
            raise WrongCall(Message("play.bad-search-bot", most=MOST_SIMULATIONS, name=name))
        name = rest[0] if rest else "random"
    if name not in known:
        names = ["random", "search", *(GROUPS if is_cooperative(graph) and not simulations else ())]
        names += [policy.name for policy in program.policies if policy.name not in names]
        hint = did_you_mean(name, names) or Message("play.bots", names=list(names))
        raise WrongCall(Message("play.no-bot", name=name, hint=hint))
    return BotConfig(known[name], simulations)


@lru_cache(maxsize=1)
def _usual_simulations(graph: Graph) -> int:
    """More for a game that is soon over. A few random games tell, so it is the same anywhere."""
    machine, rng = Machine(graph.plain or graph), Rng.for_game(sampled_positions.SEED)
    games, moves = 4, 0
    start = machine.start()
    for _ in range(games):
        state = start.copy()
        for _ in range(USUAL_MOVES // USUAL_SIMULATIONS[0]):
            if machine.status(state) not in ("choice", "chance"):
                break
            machine.advance_at_random(state, rng)
            moves += 1
    return min(USUAL_MOVES * games // max(1, moves), USUAL_SIMULATIONS[-1])


def with_masked_policies(graph: Graph) -> Graph:
    """The same game, in which no policy can read what its seat does not know."""
    return mask_policy_inputs(Secrets(graph)) if graph.program.policies else graph


def features(graph: Graph, *, searching: bool = True, policies: bool = True) -> Features:
    """What an engine needs for bots. A lost game is the better for each thing that it reached."""
    reached = f.combined("+", list(graph.reached.values()))
    progress = f.binary("/", f.binary("*", reached, e.Const(1000)), e.Const(len(graph.reached)))
    return Features(
        policies=policies,
        searching=searching,
        progress=progress,
        contest=not is_cooperative(graph),
        standings=standings(graph),
    )


def search_plan(graph: Graph) -> dict[str, object]:
    """What `ismcts.js` needs, ready for JSON."""
    constants = {
        "simulations": _usual_simulations(graph),
        "worlds": WORLDS,
        "exploration": EXPLORATION,
        "nearest": NEAREST,
        "widest_range": WIDEST_RANGE,
        "seed": str(sampled_positions.SEED),
        "games": sampled_positions.GAMES,
        "most_moves": sampled_positions.MOST_MOVES,
        "most_slots": sampled_positions.MOST_SLOTS,
    }
    return {**asdict(information_layout(Secrets(graph))), "constants": constants}


def make_searcher(graph: Graph, *, policies: bool, practice: int = 0) -> Searcher:
    """With `practice`, it first plays so many moves against itself, to form habits."""
    secrets, wanted = Secrets(graph), features(graph, policies=policies)
    if not practice:
        return Searcher(secrets, Engine(mask_policy_inputs(secrets) if policies else graph, wanted))
    engine = SelfPlayEngine(graph, wanted, book_of(secrets, {}))
    engine.weights = best_habits(engine, practice)
    return Searcher(secrets, engine)


def _practice(graph: Graph, config: BotConfig) -> int:
    """In a long game the tree comes nowhere near the end, and random play says too little."""
    fewest = USUAL_SIMULATIONS[0]
    is_long = config.simulations >= PRACTISED and _usual_simulations(graph) <= fewest
    return PRACTICE if is_long and config.policy == RANDOM else 0


def make_bot(graph: Graph, name: str) -> Bot:
    """It serves any seat, and the group, which knows what any of its seats knows."""
    return bot_of(graph, parse_bot(graph, name))


def bot_of(graph: Graph, config: BotConfig) -> Bot:
    if config.group:
        return Group(graph.plain or graph, is_new=config.group == "newcomer")
    if config.simulations:
        policies, practice = config.policy != RANDOM, _practice(graph, config)
        searcher = make_searcher(graph, policies=policies, practice=practice)
        return partial(searcher.choose, simulations=config.simulations, rollouts=config.policy)
    machine = Machine(graph if config.policy == RANDOM else with_masked_policies(graph))

    def choose(state: State, rng: Rng, moves: Sequence[int]) -> int:
        is_random = config.policy == RANDOM
        tied = machine.offered(state) if is_random else favourites(machine, state, config.policy)
        return tied[rng.below(len(tied))]

    return choose
