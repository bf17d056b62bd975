"""Works out what each column of a designer's sheet is for, and writes the lines that say so."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.program.types import LARGEST
from rulewright.dsl.spreadsheets.cells import Cell, quoted
from rulewright.dsl.spreadsheets.headings import Heading, Table, plain_words, usual_meaning
from rulewright.dsl.spreadsheets.import_cells import is_stand_in
from rulewright.dsl.spreadsheets.import_rows import slug

_READ_AS_THEY_ARE = ("name", "title", "copies", "text", "plural", "back")
_KEYWORDS = (
    "picture", "flag", "one", "contains", "written", "holds", "face", "supply", "also", "reached",
    "error", "warning", "print", "look", "check", "before", "after", "on", "instead", "modify",
    "starts", "faces", "card", "token", "shield", "die", "zone", "this", "not", "if", "option",
    "unless", "for", "footer", "marks", "stats",
)  # fmt: skip
"""A line of a kind or of a thing that begins with one of these means something else."""
_STORY = re.compile(r"story|flavou?r( text)?|lore|quote|(texte d')?ambiance|histoire|citation")
_RULES = re.compile(
    r"(card |main |rules? |effect |ability )text|effects?|effets?|abilit(y|ies)|description|body"
    r"|capacités?|pouvoir|(card )?rules"
)
_TYPE_LINE = re.compile(r"(card |sub ?)?type( line)?|category|catégorie|(card )?kind")
_BOOK_KEEPING = re.compile(
    r"(.* )?(id|uuid|url|link|file ?name|folder|template|layout)|skip|index|n°"
)
_NOT_FOR_PLAYERS = re.compile(r"#[0-9a-f]{6}([0-9a-f]{2})?|https?://\S+|\S+\.(png|jpe?g|svg)", re.I)
_PICTURE = re.compile(r"(?!\w+://|/|.*\.\.)[^\n:]+\.(svg|png|jpe?g|gif|webp)", re.I)
_WHOLE_NUMBER = re.compile(r"[-−]?(0|[1-9]\d*|[1-9]\d{0,2}(\s\d{3})+)([.,]0)?")


def cells_under(table: Table, heading: Heading) -> list[Cell]:
    return [cell for row in table.rows for above, cell in row if above is heading]


def are_pictures(cells: Sequence[Cell]) -> bool:
    """Whether each names a picture in the sheet's folder, which need not be drawn yet."""
    return bool(cells) and all(_PICTURE.fullmatch(cell.text) for cell in cells)


def kind_lines(table: Table) -> Iterator[str]:
    """A field for each column, and then the hints that put it in its place on a card."""
    known = {heading.words for heading in table.headings}
    names, hints = list[str](), list[str]()
    places: dict[str, list[str]] = {"kicker": [], "rules": [], "hide": []}
    for heading in table.headings:
        cells = cells_under(table, heading)
        is_translation = heading.translates is not None and heading.translates[0] in known
        if not cells or is_translation or _is_read_as_it_is(heading, known):
            continue
        if heading.words == "picture" and are_pictures(cells):
            continue
        names.append(name := _name(heading, names))
        line = _field(name, _label(heading), cells)
        yield line
        if _is_book_keeping(heading, cells, table, known):
            places["hide"].append(name)
        elif line.endswith(": text") and _RULES.fullmatch(heading.words):
            places["rules"].append(name)
        elif line.endswith(": text") and _TYPE_LINE.fullmatch(heading.words):
            places["kicker"].append(name)
        elif not line.startswith("flag") and 2 * sum(c.text == "0" for c in cells) > len(cells):
            hints.append(f"print card hide {name} unless {name}")
    yield from (f"print card {hint} {', '.join(some)}" for hint, some in places.items() if some)
    yield from hints


def _is_read_as_it_is(heading: Heading, known: set[str]) -> bool:
    """A heading such as `Card` or `Qty` stands in only for a column that the sheet lacks."""
    meant = usual_meaning(heading)
    rivals = {"name", "title"} if meant == "title" else {meant}
    return meant in _READ_AS_THEY_ARE and (meant == heading.words or not rivals & known)


def _name(heading: Heading, taken: list[str]) -> str:
    name = "story" if _STORY.fullmatch(heading.words) else slug(heading.cell.text.casefold())
    name = slug(heading.cell.text.casefold()) if name in taken else name
    while not name.isidentifier() or name in taken or name in _KEYWORDS:
        name = f"card_{name}"
    return name


def _label(heading: Heading) -> str:
    """`time_cost` is "Time cost". The heading still finds its field, since both read alike."""
    return quoted(" ".join(heading.cell.text.replace("_", " ").split()).replace("{", "\\{"))


def _field(name: str, title: str, cells: list[Cell]) -> str:
    """A number if most cells are, and the others are signs such as X; else a flag, or text."""
    counted = [cell for cell in cells if not is_stand_in(cell)]
    with suppress(CompileError, ValueError):
        numbers = [int(cell.as_number()) for cell in counted]
        is_plain = 2 * len(counted) >= len(cells)
        is_plain &= all(_WHOLE_NUMBER.fullmatch(cell.value) for cell in counted)
        if is_plain and max(map(abs, numbers)) < LARGEST // 10:
            return f"{name} {title}: {min(0, *numbers)} to {10 ** len(str(max(1, *numbers))) - 1}"
    with suppress(CompileError):
        for cell in cells:
            cell.as_yes_or_no()
        if not any(cell.text.isdigit() for cell in cells):
            return f"flag {name} {title}"
    return f"{name} {title}: text"


def _is_book_keeping(heading: Heading, cells: list[Cell], table: Table, known: set[str]) -> bool:
    """Such as an id, a colour's code, an address, another language, or the title once more."""
    language, _, original = heading.words.partition(" ")
    if _BOOK_KEEPING.fullmatch(heading.words) or heading.words == "picture":
        return True
    if language in ("en", "fr", "de", "es", "it") and plain_words(original) in known:
        return True
    titles = (h for h in table.headings if h is not heading and h.words in ("name", "title"))
    texts = [cell.text for cell in cells]
    is_repeated = any(texts == [cell.text for cell in cells_under(table, h)] for h in titles)
    return is_repeated or all(map(_NOT_FOR_PLAYERS.fullmatch, texts))
