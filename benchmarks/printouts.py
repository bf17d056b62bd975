"""Edits the rules of the bundled games and the examples, and sees whether the players would know.

    python benchmarks/printouts.py [--seed N] [--small N] [--large N] [--game PATTERN] [--verbose]

Each game is copied and accepted afresh. An edit changes play if seeded games, played with the same
dice before and after it, go differently. It must then change the words of the rule sheet or of a
card, or draw a finding about the print. An edit that keeps the meaning must draw none.
"""

import argparse
import gc
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import TypeVar

from attrs import Factory, define, fields, has
from printouts_edits import Edit, Editor, Rewrite

from rulewright.compiler.accept import lock_of
from rulewright.compiler.checks.text.tier import run_text_checks
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock_format.lock_file import as_text, lock_path
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.rulebook import rulebook
from rulewright.compiler.print.sheets.theme import theme_of
from rulewright.compiler.wasm.engine import Engine, seeded
from rulewright.compiler.wasm.features import RANDOM, Features
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.driver import Compiled, WrongCall, compile_game
from rulewright.dsl.program.claims import Setup

T = TypeVar("T", Edit, Rewrite)

ROOT = Path(__file__).parents[1]
SCENARIOS = ROOT / "scenarios"
SAMPLE = ROOT / "tests" / "samples" / "keepers_lamp.rules"
HAND_WRITTEN = SAMPLE.with_name("hand_written.rules")
SMALL = [HAND_WRITTEN, *sorted((ROOT / "examples").glob("*.rules"))]
LARGE = {
    **{name: f"{name}.rules" for name in ("drowned_observatory", "duel", "cluckthulhu")},
    "time_stories": SAMPLE.name,
    "chicken_island": "starter.rules",
    "playing_cards": "starter.rules",
}
"""Each bundled folder, with the file that is played. A ruleset is played through a game of it."""
GAMES = 100
MOMENTS = (3, 10, 40, 150, 3000)
"""The games are compared after so many moves."""
HARMLESS_SHARE = 0.25
ABOUT_PRINT = ("stale-wording", "unprinted-rule")
_UNSEEN = ("anchor", "target", "source", "things", "image", "file")
"""Attributes of a page that a reader does not see, and that may hold a line's number."""


class Version:
    """One text of a game: how it plays, what it prints and what the checker says of its print."""

    def __init__(self, game: Compiled) -> None:
        self.game = game

    @cached_property
    def play(self) -> list[object]:
        """How each game stands at each moment, under random play and under each of its bots."""
        graph = lower(self.game.program)
        engine, layout = Engine(graph, Features(policies=True)), graph.layout
        kept = [v for v in layout.variables if v.field and not v.field.derived]
        kept = [*sorted(kept, key=lambda variable: variable.name), layout.place, layout.seen]
        slots = [slot for v in kept for slot in range(v.offset, v.offset + v.size)]
        found: list[object] = []
        for bot in range(RANDOM, len(graph.program.policies)):
            for most in MOMENTS:
                bots, dice = [bot] * (graph.seats + 1), seeded(1, range(GAMES))
                games = engine.play(dice, bots=bots, most_moves=most, keep_states=True)
                told = (games.status, games.ending, games.winners, games.decisions)
                found += [array.tobytes() for array in (*told, games.states[:, slots])]
        return found

    @cached_property
    def pages(self) -> object:
        """The rule sheet without its worked examples, and the cards."""
        program = self.game.program
        sheet = rulebook(Writer(Localizer(program)), theme_of(program))
        return _seen((sheet, *Deck(self.game).cards))

    @cached_property
    def findings(self) -> Counter[str]:
        found = run_text_checks(Bodies(self.game.program)).findings
        return Counter(one.code for one in found if one.code in ABOUT_PRINT)


def _seen(page: object) -> object:
    if isinstance(page, tuple):
        return tuple(map(_seen, page))
    if has(type(page)):
        return tuple(
            _seen(getattr(page, a.name)) for a in fields(type(page)) if a.name not in _UNSEEN
        )
    return page


@define
class Tally:
    """`counts` has the edits by what came of them, and `told` a line for each failure."""

    counts: Counter[str] = Factory(Counter)
    operators: set[str] = Factory(set)
    told: list[str] = Factory(list)


def spread(edits: Iterable[T], random: Random) -> Iterator[T]:
    """In a seeded order in which the operators take turns, so that a short run has them all."""
    pools: dict[str, list[T]] = defaultdict(list)
    for edit in edits:
        pools[edit.operator].append(edit)
    while left := [pool for pool in pools.values() if pool]:
        for pool in random.sample(left, len(left)):
            yield pool.pop(random.randrange(len(pool)))


def measure(main: Path, most: int, seed: int, tally: Tally, verbose: bool = False) -> None:
    """Tries so many edits that compile. It writes a lock beside `main`, which must be a copy."""
    game, random = compile_game(main), Random(f"{seed} {main.name}")
    lock_path(game.program).write_text(as_text(lock_of(game)), encoding="utf-8")
    setups = {None: game} | {v.name: _with(game, v.name) for v in game.program.variants}
    editors = {name: Editor(one, name) for name, one in setups.items() if one}
    before = {editor: Version(editor.game) for editor in editors.values()}
    editor_of = {edit: editor for editor in editors.values() for edit in editor.edits()}
    tried = 0
    for edit in spread(editor_of, random):
        editor = editor_of[edit]
        rewrite = editor.applied(edit)
        if (after := _rewritten(main, editor.game, rewrite)) is None:
            continue
        outcome = _outcome(before[editor], after)
        tally.counts[outcome] += 1
        tally.operators |= {edit.operator} if outcome != "same play" else set()
        if verbose or outcome == "missed":
            tally.told.append(f"{outcome}: {main.stem}: {edit.operator}: {rewrite.what}")
        if (tried := tried + 1) == most:
            break
    tried, editor = 0, editors[None]
    for rewrite in spread(editor.harmless(), random):
        if (after := _rewritten(main, game, rewrite)) is None:
            continue
        outcome = "false alarm" if after.findings - before[editor].findings else "harmless"
        tally.counts[outcome] += 1
        if verbose or outcome == "false alarm":
            tally.told.append(f"{outcome}: {main.stem}: {rewrite.operator}: {rewrite.what}")
        if (tried := tried + 1) >= most * HARMLESS_SHARE:
            break


def _with(game: Compiled, variant: str) -> Compiled | None:
    try:
        other = game.again(Setup((variant,)))
    except WrongCall:
        return None
    return other if other.ok else None


def _rewritten(main: Path, game: Compiled, rewrite: Rewrite) -> Version | None:
    gc.collect(1)
    edited = compile_game(main, game.program.setup, unsaved=rewrite.texts)
    return Version(edited) if edited.ok else None


def _outcome(before: Version, after: Version) -> str:
    try:
        if after.play == before.play:
            return "same play"
    except CompileError:
        return "refused"
    if after.pages != before.pages:
        return "page"
    return "finding" if after.findings - before.findings else "missed"


def copied(game: Path | str, folder: Path) -> Path:
    """The main file of a copy of an example, or of one of `LARGE`."""
    if isinstance(game, Path):
        shutil.copytree(game.parent, folder / game.stem)
        return folder / game.stem / game.name
    shutil.copytree(SCENARIOS / game, folder / game)
    shutil.copy(SAMPLE, folder / game)
    return folder / game / LARGE[game]


def summary(counts: Counter[str]) -> str:
    known, harmless = counts["page"] + counts["finding"], counts["harmless"] + counts["false alarm"]
    return (
        f"{known} of {known + counts['missed']} that change play are told"
        f" ({counts['page']} on a page, {counts['finding']} by a finding);"
        f" {counts['same play']} change no game played;"
        f" {counts['false alarm']} of {harmless} harmless ones draw a finding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--small", type=int, default=100, help="edits to each example")
    parser.add_argument("--large", type=int, default=60, help="edits to each bundled game")
    parser.add_argument("--game", default="", help="only the games whose names match this pattern")
    parser.add_argument("--verbose", action="store_true", help="tell every edit, not only failures")
    asked, total = parser.parse_args(), Tally()
    gc.set_threshold(200_000, 20, 20)
    with TemporaryDirectory() as folder:
        for game in (*SMALL, *LARGE):
            if re.search(asked.game, name := Path(game).stem):
                most, tally = asked.large if game in LARGE else asked.small, Tally()
                measure(copied(game, Path(folder)), most, asked.seed, tally, asked.verbose)
                print(*tally.told, f"{name}: {summary(tally.counts)}", sep="\n", flush=True)
                total.counts += tally.counts
                total.operators |= tally.operators
    print(f"All games, {len(total.operators)} operators: {summary(total.counts)}")


if __name__ == "__main__":
    main()
