"""Keeps a game's drawn faces in the user's cache, so that only those that change are drawn."""

from contextlib import suppress

from rulewright.compiler.runtime import cache
from rulewright.compiler.web.faces import pieces_of
from rulewright.compiler.web.lexicon import Numbered
from rulewright.compiler.web.printed import Printer
from rulewright.dsl.driver import Compiled


def kept_or_drawn(game: Compiled, printer: Printer) -> list[tuple[str, str, float]]:
    """As `printer.drawings`. One entry has the last faces of one game in one language."""
    main_file = game.paths[game.program.root.span.file]
    entry = cache.key_of("faces", main_file, printer.localizer.code)
    faces = _fetched(entry)
    drawn = printer.drawings(faces) if printer.can_draw_some else ()
    new = {key: pieces_of(drawing) for key, drawing, _ in drawn}
    if not printer.can_draw_some:
        return list(printer.drawings(()))
    if new:
        faces = {key: pieces for key, pieces in (faces | new).items() if key in printer.ratios}
        number = Numbered[str]()
        numbered = {key: list(map(number, pieces)) for key, pieces in faces.items()}
        cache.keep(entry, [numbered, number.each(str)])
    ratios = printer.ratios.items()
    return [(key, "".join(faces[key]), ratio) for key, ratio in ratios if key in faces]


def _fetched(entry: str) -> dict[str, list[str]]:
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        numbered, pieces = cache.fetch(entry)
        return {key: [str(pieces[n]) for n in numbers] for key, numbers in numbered.items()}
    return {}
