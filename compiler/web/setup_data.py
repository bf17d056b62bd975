"""One set-up's part of the page: its WebAssembly, its words and its cards."""

import base64
import gc
import json
from collections.abc import Callable, Sequence

from rulewright.compiler.bots import bots
from rulewright.compiler.lowering.game import with_remarks
from rulewright.compiler.play.session import playable
from rulewright.compiler.wasm.module import binary
from rulewright.compiler.web.faces import Faces
from rulewright.compiler.web.game_data import game_data
from rulewright.compiler.web.lexicon import Json, Lexicon
from rulewright.compiler.web.printed import Printed, Printer
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class SetupData:
    """It holds nothing of the program, so that a worker can send it.

    `listing` is its entry in the page's menu, and `played` is JSON. `drawings` has the faces that
    the page did not have yet.
    """

    listing: Json
    played: str
    printed: dict[str, Printed]
    drawings: list[tuple[str, str, float]]

    def as_json(self, faces: Faces) -> str:
        printed = {code: one.data(faces) for code, one in self.printed.items()}
        return f'{{"printed":{compact(printed)},{self.played[1:]}'


def printers_of(game: Compiled, codes: Sequence[str]) -> dict[str, Printer]:
    return {code: Printer(game, Localizer(game.program, code)) for code in codes}


def setup_data(game: Compiled, printers: dict[str, Printer]) -> SetupData:
    """The first language is the page's own. It draws no faces."""
    graph, lexicon = with_remarks(playable(game.program)), Lexicon()
    localizers = {code: one.localizer for code, one in printers.items()}
    printed = {code: one.printed for code, one in printers.items()}
    data = game_data(graph, lexicon, next(iter(printed.values())).cards)
    module = binary(bots.with_masked_policies(graph), evolve(bots.features(graph), telling=True))
    data["words"] = {code: lexicon.in_language(one) for code, one in localizers.items()}
    data["search"], data["pictures"] = bots.search_plan(graph), lexicon.pictures()
    data["wasm"] = base64.b64encode(module).decode()
    active = [variant for variant in game.program.variants if variant.active]
    titles = {code: " + ".join(map(one.text, active)) for code, one in localizers.items()}
    listing = {"players": graph.seats, "variants": game.program.setup.variants, "titles": titles}
    return SetupData(listing, compact(data), printed, [])


def other_setup_data(
    compile_in: Callable[[Setup], Compiled], codes: Sequence[str], known: list[str], setup: Setup
) -> SetupData | None:
    """It is none if the rules do not compile so. It draws the faces whose keys are not `known`, and
    adds their keys."""
    if gc.get_count()[1]:
        # A large set-up outlives a collection, and its cycles would then be kept for several more.
        gc.collect(1)
    try:
        if not (game := compile_in(setup)).ok:
            return None
        data = setup_data(game, printers := printers_of(game, codes))
    except (WrongCall, CompileError):
        return None
    drawings = [drawn for one in printers.values() for drawn in one.drawings(set(known))]
    known += [key for key, _, _ in drawings]
    return evolve(data, drawings=drawings)


def compact(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"))
