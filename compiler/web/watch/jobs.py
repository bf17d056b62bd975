"""What other processes make for the preview. Each job reads the game for itself."""

from collections.abc import Callable, Iterator, Mapping

from attrs import Factory

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.checks.results import Report
from rulewright.compiler.errors import without_error
from rulewright.compiler.play.session import playable
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.web.watch.notices import TABLE, Notice, notice, notices, noting
from rulewright.compiler.web.watch.previews import Product, Start, Watched
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.driver import Compiled, compile_game
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.source.spans import Source
from rulewright.dsl.value_classes import evolve, frozen

BALANCE_GAMES = {"newcomer": 100, "random": 2_000}


@frozen
class Made:
    notices: tuple[Notice, ...] = ()
    sheets: Mapping[str, str] = Factory(dict)
    starts: tuple[Start, ...] = ()
    sources: Mapping[str, Source] = Factory(dict)


def quick_check(watched: Watched) -> Made:
    found: list[Notice] = []
    with noting(found, {}, "findings"):
        report = check_game(watched.game, watched.setup, quick=True)
        return Made(tuple(notices(report.diagnostics, report.sources, "findings")))
    return Made(tuple(found))


def sheets(watched: Watched) -> Made:
    found: list[Notice] = []
    made = {}
    with noting(found, {}, "sheets"):
        game = compile_game(watched.game, watched.setup)
        with noting(found, game.sources, "sheets"):
            if game.ok:
                printed = Sheets(game, watched.language)
                made["reference"] = printed.reference("html").decode()
                made["rules"] = printed.rules("html").decode()
    return Made(tuple(found), made)


def full_check(watched: Watched) -> Made:
    found: list[Notice] = []
    with noting(found, {}, "full"):
        game = compile_game(watched.game, watched.setup)
        report = check_game(game)
        found += _with_traces(game, report)
        starts = tuple(_starts(game, report, watched.language))
        return Made(tuple(found), starts=starts, sources=report.sources)
    return Made(tuple(found))


def _with_traces(game: Compiled, report: Report) -> Iterator[Notice]:
    tables = {evolve(game.program.setup, players=len(game.program.players)): TABLE}
    for finding in report.findings:
        told = notice(finding.diagnostic, report.sources, "full")
        if trace := finding.trace and finding.trace.record:
            table = tables.setdefault(trace.setup, f"table-{len(tables)}.html")
            told = evolve(told, trace=trace, table=table)
        yield told


def _starts(game: Compiled, report: Report, language: str | None) -> Iterator[Start]:
    """A place is what a track names, if its kind says when it is reached."""
    types = (track.type for track in game.program.tracks if isinstance(track.type, ThingType))
    places = {one.name: one for type_ in types if type_.kind.reached for one in type_.kind.things}
    localizer = Localizer(game.program, language)
    for claim in report.claims:
        if claim.topic == "thing" and claim.witness and claim.subject in places:
            yield Start(localizer.text(places[claim.subject]), claim.witness)


def product(name: str, watched: Watched, save: int) -> Product:
    found: list[Notice] = []
    with noting(found, {}, "text"):
        game = without_error(compile_game(watched.game, watched.setup))
        with noting(found, game.sources, "text"):
            content = PRODUCTS[name](game, watched.language)
            return Product(save, content.encode() if isinstance(content, str) else content)
    return Product(save, none="\n".join(one.text for one in found))


def _table(game: Compiled, language: str | None) -> str:
    from rulewright.compiler.web.page import draft_page

    return draft_page(game, language)


def _page(game: Compiled, language: str | None) -> str:
    from rulewright.compiler.web.page import play_page

    return play_page(game, language)


def _map(game: Compiled, language: str | None) -> str:
    from rulewright.compiler.checks.story_map import story_diagram
    from rulewright.compiler.export.svg import as_svg

    return as_svg(story_diagram(game, playable(game.program), False, language))


def _balance(game: Compiled, language: str | None) -> str:
    from rulewright.compiler.bots.bots import is_cooperative
    from rulewright.compiler.print.balance_map import balance_map
    from rulewright.compiler.simulate.report import as_page
    from rulewright.compiler.simulate.simulation import simulate

    graph = playable(game.program)
    bot = "newcomer" if is_cooperative(graph) else "random"
    found = simulate(game, games=BALANCE_GAMES[bot], bot=bot, language=language, typical=True)
    return as_page(found, balance_map(graph, found.runs[0], language))


def _cards(game: Compiled, language: str | None) -> bytes:
    from rulewright.compiler.print.cards.printing import Deck

    return Deck(game, language).pdf()


PRODUCTS: Mapping[str, Callable[[Compiled, str | None], str | bytes]] = {
    TABLE: _table,
    "map.svg": _map,
    "balance.html": _balance,
    "rules.pdf": lambda game, language: Sheets(game, language).rules("pdf"),
    "reference.pdf": lambda game, language: Sheets(game, language).reference("pdf"),
    "guide.pdf": lambda game, language: Sheets(game, language).guide("pdf"),
    "cards.pdf": _cards,
    "play.html": _page,
}
"""By the names of their files."""
