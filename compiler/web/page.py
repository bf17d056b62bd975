"""Puts the page together: its code, the game's WebAssembly and its words, in one file."""

import base64
import gzip
import hashlib
import json
from collections.abc import Callable
from importlib.resources import files

from attrs import evolve
from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from rulewright.compiler.bots import bots
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wasm.module import binary
from rulewright.compiler.web.faces import Faces
from rulewright.compiler.web.game_data import game_data
from rulewright.compiler.web.lexicon import Json, Lexicon
from rulewright.compiler.web.modules import import_map, module_name
from rulewright.compiler.web.printed import printed
from rulewright.compiler.web.setups import setups_of
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.driver import Compiled

_STATIC = files("rulewright.compiler.web") / "static"
_ENTRY = "web/static/main.js"


def play_page(
    compiled: Compiled,
    language: str | None = None,
    seed: int | None = None,
    warn: Callable[[Diagnostic], None] = lambda found: None,
    sheets: Sheets | None = None,
) -> str:
    """It opens in `language`. With a `seed`, that is the one that a new game suggests.

    For each language in which the cards cannot be printed, `warn` is told why. `sheets`
    that the caller has for this game save wording the rules again in their language.
    """
    first = Localizer(compiled.program, language)
    codes = [first.language.code]
    codes += [code for code in ("en", "fr") if code != codes[0].partition("-")[0]]
    faces, index, setups = Faces(), list[Json](), list[str]()
    for game, graph in setups_of(compiled):
        localizers = {code: Localizer(game.program, code) for code in codes}
        setups.append(
            _packed(_setup_data(game, graph, localizers, faces, _quiet if setups else warn))
        )
        active = [variant for variant in game.program.variants if variant.active]
        titles = {code: " + ".join(map(one.text, active)) for code, one in localizers.items()}
        index.append(
            {"players": graph.seats, "variants": game.program.setup.variants, "titles": titles}
        )
    # As in a box, one rule sheet serves for every number of players and every variant.
    rules = {code: _rule_sheet(Sheets(compiled, code), sheets) for code in codes}
    data = _packed({"setups": index, "rules": rules, "seed": seed, **faces.data()})
    modules = json.dumps(import_map(_ENTRY), indent=0)
    template = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined).from_string(
        _read("play.html.j2")
    )
    return template.render(
        language=first.language.code,
        title=first.text(compiled.program.root),
        needs_script=first.say("web.needs_script"),
        style=_read("page.css") + _read("table.css"),
        modules=modules,
        entry=module_name(_ENTRY),
        # Only scripts that bear it may run. No text of the game's can hold the game's own digest.
        nonce=hashlib.sha256("".join([data, *setups, modules]).encode()).hexdigest(),
        data=data,
        setups=setups,
    )


def _rule_sheet(wanted: Sheets, worded: Sheets | None) -> str:
    if worded and (worded.localizer.code, worded.theme) == (wanted.localizer.code, wanted.theme):
        wanted = worded
    return wanted.rules("html").decode()


def _setup_data(
    game: Compiled,
    graph: Graph,
    localizers: dict[str, Localizer],
    faces: Faces,
    warn: Callable[[Diagnostic], None],
) -> Json:
    lexicon = Lexicon()
    in_print = {code: printed(game, one, faces, warn) for code, one in localizers.items()}
    data = game_data(graph, lexicon, next(iter(in_print.values()))["fronts"])
    module = binary(bots.with_masked_policies(graph), evolve(bots.features(graph), telling=True))
    data["words"] = {code: lexicon.in_language(localizer) for code, localizer in localizers.items()}
    return data | {
        "printed": in_print,
        "search": bots.search_plan(graph),
        "pictures": lexicon.pictures(),
        "wasm": base64.b64encode(module).decode(),
    }


def _packed(data: Json) -> str:
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _quiet(found: Diagnostic) -> None:
    """What is wrong with the cards is said once, for the first set-up."""


def _read(name: str) -> str:
    return (_STATIC / name).read_text("utf-8")
