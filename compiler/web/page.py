"""Puts the page together: its code, the game's WebAssembly and its words, in one file."""

import base64
import gzip
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.print.sheets.setups import kept_or_compiled
from rulewright.compiler.runtime.in_parallel import in_parallel
from rulewright.compiler.web import setups
from rulewright.compiler.web.faces import Faces
from rulewright.compiler.web.kept_faces import kept_or_drawn
from rulewright.compiler.web.modules import import_map, module_name
from rulewright.compiler.web.setup_data import (
    SetupData,
    compact,
    other_setup_data,
    printers_of,
    setup_data,
)
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.driver import Compiled

_STATIC = files("rulewright.compiler.web") / "static"
_ENTRY = "web/static/main.js"
_WORTH_A_WORKER = 200_000
"""How many characters of rules the other set-ups must come to, to repay starting a process."""


def play_page(
    game: Compiled,
    language: str | None = None,
    seed: int | None = None,
    warn: Callable[[Diagnostic], None] = lambda found: None,
    jobs: int = 1,
    remembers: bool = False,
) -> str:
    """It opens in `language`. With a `seed`, that is the one that a new game suggests.

    For each language in which the cards cannot be printed, `warn` is told why. The page does not
    depend on `jobs`, nor on whether it `remembers` its cards' faces in the user's cache.
    """
    with page_under_way(game, language, seed, warn, jobs, remembers) as finish:
        return finish(None)


def draft_page(game: Compiled, language: str | None) -> str:
    """A page for rules that are still being written. It has one set-up and one language, and goes
    on with the game that it keeps as far as today's rules allow."""
    first, faces = Localizer(game.program, language), Faces()
    ((code, printer),) = (printers := printers_of(game, [first.language.code])).items()
    made = setup_data(game, printers)
    faces.add(printer.drawings(faces.drawn))
    rules = {code: _rule_sheet(Sheets(game, code), None)}
    return _page(first, [made], faces, {"rules": rules, "seed": None, "draft": True})


@contextmanager
def page_under_way(
    game: Compiled,
    language: str | None = None,
    seed: int | None = None,
    warn: Callable[[Diagnostic], None] = lambda found: None,
    jobs: int = 1,
    remembers: bool = False,
) -> Iterator[Callable[[Sheets | None], str]]:
    """Sets workers to the other set-ups, and gives the function that finishes the page.

    That takes any `Sheets` of this game that the caller has, to save wording the rules again.
    """
    first = Localizer(game.program, language)
    codes = [first.language.code]
    codes += [code for code in ("en", "fr") if code != codes[0].partition("-")[0]]
    printers = printers_of(game, codes)
    known = [key for printer in printers.values() for key in printer.ratios]
    make_other = partial(other_setup_data, game.recompiler(), codes, known)
    make_here = partial(other_setup_data, partial(kept_or_compiled, game), codes, known)
    wanted, room = setups.other_setups(game.program), setups.MOST_SETUPS - 1
    # Workers take from the front, so those that the rule sheet compiles anyway are put last.
    queue = sorted(wanted[:room], key=lambda setup: setups.is_on_the_sheet(game.program, setup))
    size = len(queue) * sum(len(source.text) for source in game.sources.values())

    def finish(sheets: Sheets | None) -> str:
        made, faces = [setup_data(game, printers)], Faces()
        for printer in printers.values():
            faces.add(kept_or_drawn(game, printer) if remembers else printer.drawings(faces.drawn))
            if printer.warning:
                warn(printer.warning)
        # As in a box, one rule sheet serves for every number of players and every variant.
        rules = {code: _rule_sheet(Sheets(game, code), sheets) for code in codes}
        done = dict(zip(queue, others.results(here=make_here), strict=True))
        made += filter(None, map(done.get, wanted[:room]))
        for spare in wanted[room:]:
            made += filter(None, [make_here(spare)] if len(made) <= room else [])
        return _page(first, made, faces, {"rules": rules, "seed": seed})

    with in_parallel(make_other, queue, jobs if size > _WORTH_A_WORKER else 1) as others:
        yield finish


def _page(first: Localizer, made: list[SetupData], faces: Faces, more: dict[str, object]) -> str:
    # Which set-up has drawn a face depends on the workers, and its number must not.
    faces.add(sorted(drawn for one in made for drawn in one.drawings))
    packed = [_packed(one.as_json(faces)) for one in made]
    data = _packed(compact({"setups": [one.listing for one in made], **more, **faces.data()}))
    modules = json.dumps(import_map(_ENTRY), indent=0)
    template = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined).from_string(
        _read("play.html.j2")
    )
    return template.render(
        language=first.language.code,
        title=first.text(first.program.root),
        needs_script=first.say("web.needs_script"),
        style=_read("page.css") + _read("table.css"),
        modules=modules,
        entry=module_name(_ENTRY),
        # Only scripts that bear it may run. No text of the game's can hold the game's own digest.
        nonce=hashlib.sha256("".join([data, *packed, modules]).encode()).hexdigest(),
        data=data,
        setups=packed,
    )


def _rule_sheet(wanted: Sheets, worded: Sheets | None) -> str:
    if worded and (worded.localizer.code, worded.theme) == (wanted.localizer.code, wanted.theme):
        wanted = worded
    return wanted.rules_for_the_screen().decode()


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _read(name: str) -> str:
    return (_STATIC / name).read_text("utf-8")
