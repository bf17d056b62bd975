"""Renders what the box holds beside the deck as one PDF, to be printed on one side."""

import collections
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rulewright.compiler.print.box import boards, parts, tiling
from rulewright.compiler.print.box.counters import counters
from rulewright.compiler.print.box.inventory import Inventory
from rulewright.compiler.print.box.panels import die_keys, panel
from rulewright.compiler.print.cards import pages
from rulewright.compiler.print.cards.player_counts import counts_label
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.cards.render import TEMPLATE, FaceBatch
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.rich_text import Runs, curled, plain
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, printable
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board
from rulewright.dsl.value_classes import evolve

MOST_PAGES = 100
"""Of one board."""

Loose = parts.Counter | parts.Cell


class Box:
    """A box is all that a game needs beside its deck, for each number of players of `deck`.

    Raises as `Deck` does.
    """

    def __init__(self, deck: Deck) -> None:
        self._deck, self._localizer = deck, deck.localizer
        inventories = {n: Inventory(context) for n, context in sorted(deck.contexts.items())}
        self._boxes = {n: b for n, b in inventories.items() if b.form(b.program.root) != "none"}
        self.warnings: list[Diagnostic] = []

    @cached_property
    def boards(self) -> list[tuple[str, parts.Board, list[tiling.Sheet]]]:
        """Each with its title. One that differs with the number of players is there for each."""
        versions: dict[tuple[str, parts.Board], dict[int, Board]] = {}
        for count, box in self._boxes.items():
            for board in _printed_boards(box):
                key = board.thing.name, boards.laid_out(box, board)
                versions.setdefault(key, {})[count] = board
        found = []
        for (_, drawn), alike in versions.items():
            thing = alike[min(alike)].thing
            title = self._for(self._boxes[min(alike)].localizer.runs(thing), list(alike))
            sheets = tiling.sheets(drawn.size, self._deck.paper, self._deck.press.orientation)
            if len(sheets) <= MOST_PAGES:
                found.append((printable(plain(title)), drawn, sheets))
            else:
                problem = Message(
                    "box.board-too-large", name=thing.name, pages=len(sheets), most=MOST_PAGES
                )
                hint = Message("box.shrink-board")
                self.warnings.append(Diagnostic("limit", problem, thing.span, "warning", hint))
        return found

    @cached_property
    def panels(self) -> list[parts.Panel]:
        """The shared tracks, and then each player's mat."""
        versions: dict[int, dict[int, parts.Panel]] = {}
        for count, box in self._boxes.items():
            for seat, player in enumerate((None, *box.program.players)):
                if own := panel(box, player)[0]:
                    versions.setdefault(seat, {})[count] = own
        return [self._joined(versions[seat]) for seat in sorted(versions)]

    def _joined(self, versions: dict[int, parts.Panel]) -> parts.Panel:
        """One panel for all numbers of players. A track or a start says if it is only for some."""
        starts: dict[parts.Track, dict[int | None, list[int]]] = {}
        for count, one in versions.items():
            for track in one.tracks:
                at = track.starts[0][0] if track.starts else None
                starts.setdefault(evolve(track, starts=()), {}).setdefault(at, []).append(count)
        tracks = []
        for track, places in starts.items():
            counts = sorted({count for some in places.values() for count in some})
            noted = (
                (at, counts_label(self._localizer, some) if len(places) > 1 else "")
                for at, some in places.items()
                if at is not None
            )
            label = track.label if len(counts) == len(versions) else self._for(track.label, counts)
            tracks.append(parts.Track(label, track.spaces, tuple(noted)))
        return evolve(versions[max(versions)], tracks=tuple(tracks))

    @cached_property
    def loose(self) -> collections.Counter[Loose]:
        """The counters and tiles, each as often as any number of players needs it."""
        most = collections.Counter[Loose]()
        for box in reversed(self._boxes.values()):
            own = collections.Counter[Loose]()
            for player in (None, *box.program.players):
                own.update(panel(box, player)[1])
            tiles = (pair for board in _printed_boards(box) for pair in boards.tiles(box, board))
            supply: list[tuple[Loose, int]] = [*counters(box), *tiles]
            for piece, count in supply:
                own[piece] += count
            most |= own
        return most

    @cached_property
    def dice(self) -> list[parts.DieKey]:
        return list(dict.fromkeys(key for box in self._boxes.values() for key in die_keys(box)))

    @property
    def is_empty(self) -> bool:
        return not (self.boards or self.panels or self.loose or self.dice)

    def pdf(self) -> bytes:
        deck, say = self._deck, self._localizer.say
        batch = FaceBatch(deck.game, deck.theme, self._localizer.code, deck.press.dpi)
        loose = sorted(self.loose.items(), key=lambda pair: _side(pair[0]))
        rest = {
            "type": "panels",
            "size": deck.paper,
            "note": say("box.one_sided"),
            "ruler": pages.ruler(self._localizer),
            "palette": batch.data(next(iter(deck.contexts.values())).plain_palette),
            "panels": batch.data(tuple(self.panels)),
            "dice": batch.data(tuple(self.dice)),
            "counters": [(batch.data(c), n) for c, n in loose if isinstance(c, parts.Counter)],
            "tiles": [(batch.data(c), n) for c, n in loose if isinstance(c, parts.Cell)],
            "headings": {"counters": say("box.markers"), "tiles": say("box.tiles")},
        }
        pictured = (board for _, board, _ in self.boards)
        widths = {file: b.size[0] for b in pictured if b.picture for file in b.picture.files}
        self.warnings += deck.picture_warnings(widths, [board for _, board, _ in self.boards])
        drawn = [self._board(batch, *board) for board in self.boards]
        given = [*drawn, rest] if self.panels or self.dice or loose else drawn
        with batch.typeset(given, deck.title, TEMPLATE.with_name("box.typ")) as job:
            return job.pdf()

    def _board(
        self, batch: FaceBatch, title: str, board: parts.Board, sheets: list[tiling.Sheet]
    ) -> dict[str, Any]:
        say, ends = self._localizer.say, {"first": sheets[0].name, "last": sheets[-1].name}
        for file in board.picture.files if board.picture else ():
            batch.give_room(file, board.size)

        def sheet(one: tiling.Sheet) -> dict[str, Any]:
            notes = [say("box.page", title=title, name=one.name, **ends), say("box.joins")]
            glue = [name and say("box.glue", name=name) for name in (one.right, one.below)]
            note = " · ".join(notes if len(sheets) > 1 else [title])
            return {**batch.data(one), "note": curled(note), "glue": glue}

        return {
            "type": "board",
            "board": batch.data(board),
            "sheets": [sheet(one) for one in sheets],
            "margin": tiling.MARGIN,
            "overlap": tiling.OVERLAP,
            "note": say("box.one_sided"),
            "ruler": pages.ruler(self._localizer),
        }

    def _for(self, title: Runs, counts: list[int]) -> Runs:
        """With the numbers of players that it is for, unless that is all of them."""
        is_for_all = len(counts) == len(self._boxes)
        return title if is_for_all else (*title, f" · {counts_label(self._localizer, counts)}")


def _printed_boards(box: Inventory) -> Iterator[Board]:
    for board in box.program.boards:
        is_shown = look_of(board.thing).shown is not False
        if board.cells and is_shown and not directives.mark(board.thing, "nothing"):
            yield from [board] if box.form(board.thing) != "none" else []


def _side(piece: Loose) -> float:
    return piece.side if isinstance(piece, parts.Counter) else max(piece.size)
