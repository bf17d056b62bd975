"""Takes down what a game prints today, as a lock keeps it: its cards and its rules, in words."""

from collections.abc import Iterable, Iterator
from hashlib import blake2s
from pathlib import Path
from typing import assert_never

from attrs import fields, has

from rulewright.compiler.lock_format.edition import Edition, PrintedCard, PrintedRule
from rulewright.compiler.print.cards.faces import (
    Back,
    Card,
    Face,
    Front,
    MapPiece,
    PlayingCard,
    Tile,
    Token,
    lines_of,
)
from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Entry,
    Figure,
    Paragraph,
    Steps,
    Table,
)
from rulewright.compiler.wording.lines import indented
from rulewright.compiler.wording.rich_text import Runs, plain


def edition_of(cards: Iterable[Card], rules: Document, *further: Document) -> Edition:
    """The `further` sheets, such as the look-up tables, have no sections and go by subtitle."""
    texts: dict[str, list[str]] = {}
    parts = [(rules.title, rules.opening), *((part.title, part.blocks) for part in rules.sections)]
    parts += ((sheet.subtitle, sheet.opening) for sheet in further)
    for title, line in (pair for part in parts for pair in _lines(*part)):
        texts.setdefault(title, []).append(line)
    printed = (PrintedRule(title, tuple(lines)) for title, lines in texts.items())
    return Edition(tuple(printed_cards(cards)), tuple(printed))


def printed_cards(cards: Iterable[Card]) -> Iterator[PrintedCard]:
    """Blank cards are left out."""
    files: dict[Path, str] = {}
    for card in (card for card in cards if card.number):
        spelt = _spelt((card.front, card.back), files).encode()
        fingerprint = blake2s(spelt, digest_size=6).hexdigest()
        text = words_on(card)
        yield PrintedCard(card.name, card.title, card.number, card.copies, fingerprint, text)


def words_on(card: Card) -> tuple[str, ...]:
    """The lines of both its faces."""
    said = (_one_line(line) for face in (card.front, card.back) for line in _words(face))
    return tuple(dict.fromkeys(filter(str.strip, said)))


def _spelt(value: object, files: dict[Path, str]) -> str:
    """A picture counts by what is in its file, and not by where that lies."""
    if isinstance(value, Path):
        if value not in files:
            content = value.read_bytes()
            content = content.replace(b"\r\n", b"\n") if value.suffix == ".svg" else content
            files[value] = blake2s(content).hexdigest()
        return files[value]
    if isinstance(value, tuple):
        return f"[{','.join(_spelt(item, files) for item in value)}]"
    if not has(type(value)):
        return repr(value)
    own = ((a, getattr(value, a.name)) for a in fields(type(value)))  # type: ignore[arg-type]
    return f"({','.join(f'{a.name}={_spelt(v, files)}' for a, v in own if v != a.default)})"


def _words(face: Face) -> Iterator[str]:
    match face:
        case Front():
            yield " ".join(filter(None, map(plain, (face.badge, face.title))))
            yield ", ".join(plain(mark.label) for mark in face.marks)
            for group in face.stats:
                figures = (f"{plain(figure.label)} {figure.value}" for figure in group.figures)
                yield " ".join(filter(None, (plain(group.label), ", ".join(figures))))
            yield from lines_of((*face.facts, *face.story))
            for row in face.rows:
                icons = ", ".join(icon.label for icon in row.icons)
                yield f"{plain(row.label).rstrip()} {icons}".strip()
            yield from lines_of(face.rules)
        case PlayingCard():
            yield " ".join(map(plain, (face.index, *face.suits, face.caption))).strip()
        case Token():
            yield plain(face.title)
            shown = (*face.figures, *face.further, *(f for g in face.groups for f in g.figures))
            yield ", ".join(f"{plain(f.label)} {f.value}".strip() for f in shown)
        case MapPiece():
            yield ", ".join(
                filter(None, (*(plain(each.title) for each in face.labels), face.square))
            )
        case Tile():
            yield from (_one_line(plain(face.caption)), face.edges)
        case Back():
            said = (face.heading, face.badge, face.title, *(mark.label for mark in face.marks))
            yield f"[{', '.join(filter(None, map(plain, said)))}]"
        case _:
            assert_never(face)


def _lines(title: Runs, blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Each line, after the nearest title above it."""
    heading = _one_line(plain(title)).rstrip(".")
    for block in blocks:
        said: Iterable[str]
        match block:
            case Entry():
                yield from _lines(block.title or title, block.blocks)
                continue
            case Paragraph():
                said = [plain(block.runs)]
            case Steps():
                said = indented(block.lines)
            case Table():
                rows = (block.head, *block.rows)
                said = (" | ".join(filter(None, map(plain, row))) for row in rows)
            case Figure():
                said = [plain(block.caption)]
            case _:
                assert_never(block)
        yield from ((heading, _one_line(line)) for line in said if line.strip())


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())
