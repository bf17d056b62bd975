"""Plants single faults in some games, and reports the share whose cause `check` names.

    python benchmarks/faults.py [--tuned] [--seed N] [--each N] [--kind PATTERN] [--jobs N]

The games are those that are kept aside: no check has been tuned on faults in them, and none may be.
With `--tuned` they are the others, which are the ones to work with.

For each kind of fault, a seeded generator picks a game that has a place for one, then the place.
An edit counts if it compiles and, as faults_judging.py decides with no help from the checker,
changes what can happen or what is printed; to ask for more than the box holds always counts.
It is caught if an error or a warning names its cause, as faults_naming.py decides.
"""

import argparse
import gc
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from operator import ne
from pathlib import Path
from random import Random

from faults_judging import Usual, change_in_play, printed, usual
from faults_naming import names_the_cause
from faults_planting import KINDS, Fault, Game

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.errors import RulesError
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.driver import Compiled, compile_game

ROOT = Path(__file__).parents[1]
BUNDLED = ("drowned_observatory", "duel", "cluckthulhu", "time_stories", "chicken_island")
ASIDE = ("caravan", "causeways", "herbarium", "smugglers")
KEPT_ASIDE = [
    *(ROOT / "examples" / f"{name}.rules" for name in ASIDE),
    ROOT / "benchmarks" / "games" / "night_train.rules",
]
TUNED = [
    ROOT / "tests" / "samples" / "keepers_lamp.rules",
    *(ROOT / "scenarios" / name / f"{name}.rules" for name in BUNDLED),
    *sorted(set((ROOT / "examples").glob("*.rules")) - set(KEPT_ASIDE)),
]
TARGET = 0.95
TRIES_FOR_EACH = 5
"""How many edits are tried for each fault that is wanted, since most change nothing."""


@cache
def game_at(path: Path) -> Game:
    return Game(compile_game(path))


@cache
def usual_play(path: Path) -> Usual:
    return usual(game_at(path).compiled)


@cache
def usual_print(path: Path) -> list[object]:
    return list(printed(game_at(path).compiled))


def faults(games: list[Path], kind: str, seed: int) -> Iterator[tuple[Path, Fault]]:
    """With no repeats, and with each game and each way to plant one as likely as any other."""
    random = Random(f"{seed} {kind}")
    pools = [
        (path, found)
        for path in games
        for planter in KINDS[kind]
        if (found := [f for f in dict.fromkeys(planter(game_at(path), random)) if _suits(f, path)])
    ]
    while pools := [pool for pool in pools if pool[1]]:
        path, found = random.choice(pools)
        yield path, found.pop(random.randrange(len(found)))


def _suits(fault: Fault, path: Path) -> bool:
    """A ruleset cannot be played alone."""
    return fault.shows == "print" or game_at(path).program.root.role != "ruleset"


def change(path: Path, fault: Fault, game: Compiled) -> object:
    """What the fault changes, if anything."""
    if fault.shows == "box":
        return "the box"
    try:
        if fault.shows == "print":
            return "print" if any(map(ne, printed(game), usual_print(path))) else None
        edited = {(span.file, span.line) for span, _ in fault.edits}
        return change_in_play(game, usual_play(path), edited)
    except (CompileError, RulesError):
        return None


def findings(path: Path, unsaved: dict[Path, str], quick: bool = False) -> list[Diagnostic]:
    report = check_game(path, quick=quick, unsaved=unsaved)
    return [found for found in report.diagnostics if found.severity != "note"]


def judged(path: Path, fault: Fault) -> tuple[list[str], list[str]]:
    """The codes of the findings that name the fault's cause, and those of all the findings.

    To save time, the game is searched only if reading it does not name the cause.
    """
    game = game_at(path)
    for quick in (True, False):
        found = findings(path, game.with_fault(fault), quick)
        if naming := [one.code for one in found if names_the_cause(game, fault, one)]:
            break
    return naming, [one.code for one in found]


def measure(
    kind: str, games: list[Path], seed: int, each: int, verbose: bool
) -> tuple[Counter[str], list[str]]:
    """The counts for one kind, and a line for each edit that is to be told."""
    count, told = Counter[str](), []
    for path, fault in faults(games, kind, seed):
        if count["count"] == each or count["tried"] == each * TRIES_FOR_EACH:
            break
        game = compile_game(path, unsaved=game_at(path).with_fault(fault))
        if not game.ok and fault.shows != "box":
            continue
        changed = change(path, fault, game)
        codes, every = judged(path, fault) if changed else ([], [])
        count.update(tried=1, count=bool(changed), caught=bool(codes), flagged=bool(every))
        if isinstance(changed, tuple) and changed[0] == "step":
            count.update(steps=1, steps_caught=bool(codes))
        if verbose or (changed and not codes):
            outcome = (
                f"changes {changed}: {codes or ['MISSED', *every]}" if changed else "no change"
            )
            told.append(f"    {game_at(path).told(fault)}: {outcome}")
        gc.collect()
    return count, told


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuned", action="store_true", help="not the games that are kept aside")
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--each", type=int, default=12, help="faults that count, of each kind")
    parser.add_argument("--kind", help="only the kinds whose names match this pattern")
    parser.add_argument("--jobs", type=int, default=2, help="kinds that are measured at once")
    parser.add_argument("--verbose", action="store_true", help="tell every edit, not only misses")
    asked = parser.parse_args()
    kinds = [kind for kind in KINDS if re.search(asked.kind or "", kind, re.I)]
    games = TUNED if asked.tuned else KEPT_ASIDE
    work = partial(measure, games=games, seed=asked.seed, each=asked.each, verbose=asked.verbose)
    total = Counter[str]()
    with ProcessPoolExecutor(asked.jobs, None, gc.set_threshold, (200_000, 20, 20)) as pool:
        measured = pool.map(work, kinds)
        unchanged = {path: pool.submit(findings, path, {}) for path in games if not asked.kind}
        for kind, (count, told) in zip(kinds, measured, strict=True):
            share = _share(count["caught"], count["count"])
            print(*told, f"{kind}: {share}, from {count['tried']} edits", sep="\n", flush=True)
            total += count
        print(f"All kinds: {_share(total['caught'], total['count'])}. Target: {TARGET:.0%}")
        print(f"With any error or warning, anywhere: {total['flagged']}")
        share = _share(total["steps_caught"], total["steps"])
        print(f"Of those, where all that changes is that a step never runs: {share}", flush=True)
        if unchanged:
            alarms = ", ".join(path.stem for path, codes in unchanged.items() if codes.result())
            print(f"Unchanged games with an error or a warning: {alarms or 'none'}. Target: none")


def _share(part: int, whole: int) -> str:
    return f"{part:d} of {whole:d} caught ({part / max(1, whole):.0%})"


if __name__ == "__main__":
    main()
