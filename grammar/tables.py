"""The grammar, compiled: Lark's parsers, and the rules as plain lists of symbols.

Building the LALR tables takes longer than a quick check, so they are kept as JSON, which holds
nothing that runs. A copy that is stale or damaged is passed over, and none is ever needed.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
from attrs import frozen
from lark import Lark
from lark.grammar import Rule
from lark.lexer import TerminalDef
from lark.parsers.lalr_analysis import Reduce, Shift

from rulewright.grammar import FOLDER, SUBJECTS, source, user_cache

Alternative = tuple[str, Sequence[str]]
"""Its alias, which may be empty, and its symbols: `"keyword"` in quotes, `TERMINAL` or `rule`."""


@frozen
class Tables:
    """`items` splits a line into items, and `lines` parses those. `rules` is the whole language."""

    items: Lark
    lines: Lark
    rules: dict[str, list[Alternative]]


def load(starts: Sequence[str]) -> Tables:
    """`starts` are the rules with which a line may be parsed."""
    made_from = (source(*SUBJECTS, "items", "spellings", "lines"), *starts, lark.__version__)
    stamp = zlib.crc32(" ".join(made_from).encode() + Path(__file__).read_bytes())
    for path in _cache_files():
        with suppress(OSError):
            check, _, saved = path.read_bytes().partition(b"\n")
            if check == b"%d" % zlib.crc32(saved, stamp):
                return _restored(saved)
    saved = json.dumps(_built(starts), separators=(",", ":")).encode()
    content = b"%d\n%s" % (zlib.crc32(saved, stamp), saved)
    any(user_cache.store(path, content) for path in _cache_files())
    return _restored(saved)


def _cache_files() -> Iterator[Path]:
    """Beside Python's own compiled files or, where that is read-only, in the user's cache."""
    yield FOLDER / "__pycache__" / "tables.json"
    if folder := user_cache.folder():
        yield folder / "tables.json"


def _built(starts: Sequence[str]) -> dict[str, Any]:
    items = Lark(source("words", "items"), parser="lalr", start="run", maybe_placeholders=False)
    lines = Lark(
        source(*SUBJECTS, "spellings", "lines"),
        parser="lalr",
        lexer="basic",
        start=list(starts),
        keep_all_tokens=True,
        maybe_placeholders=False,
    )
    whole = Lark(source(), parser=None, lexer="basic", start=["start", "text_hole", "amount"])
    words = {t.name: f'"{t.pattern.value}"' for t in whole.terminals if t.pattern.type == "str"}
    rules: dict[str, list[Alternative]] = {}
    for rule in whole.rules:
        symbols = [words.get(symbol.name, symbol.name) for symbol in rule.expansion]
        rules.setdefault(rule.origin.name, []).append((rule.alias or "", symbols))
    parsers = [parser.memo_serialize([TerminalDef, Rule]) for parser in (items, lines)]
    parsers[1][0]["parser"]["parser"]["states"] = {}
    saved = [{"data": data, "memo": memo} for data, memo in parsers]
    return {"parsers": saved, "rows": _packed_rows(lines), "rules": rules}


def _packed_rows(parser: Lark) -> list[str]:
    """Each state's actions as JSON. A shift is its next state, and a reduction is below zero."""
    numbers = {rule: ~number for number, rule in enumerate(parser.rules)}
    states = parse_table(parser).states
    rows = (
        {symbol: to if action is Shift else numbers[to] for symbol, (action, to) in row.items()}
        for _, row in sorted(states.items())
    )
    return [json.dumps(row, separators=(",", ":")) for row in rows]


class _States(dict[int, dict[str, Any]]):
    """The states of a parser, each unpacked when it is first reached. Most never are."""

    def __init__(self, rows: list[str], rules: Sequence[Rule]) -> None:
        self._rows, self._rules = rows, rules

    def __missing__(self, state: int) -> dict[str, Any]:
        row = self[state] = {
            symbol: (Shift, to) if to >= 0 else (Reduce, self._rules[~to])
            for symbol, to in json.loads(self._rows[state]).items()
        }
        return row


def parse_table(parser: Lark) -> Any:
    """The LALR table that a parser works from."""
    interactive = parser.parse_interactive(start=parser.options.start[0])
    return interactive.parser_state.parse_conf.parse_table


def _restored(saved: bytes) -> Tables:
    built = json.loads(saved)
    for parser in built["parsers"]:
        table = parser["data"]["parser"]["parser"]
        table["tokens"] = _with_number_keys(table["tokens"])
        states = _with_number_keys(table["states"])
        table["states"] = {state: _with_number_keys(row) for state, row in states.items()}
        parser["memo"] = _with_number_keys(parser["memo"])
    items, lines = map(Lark.load, built["parsers"])
    parse_table(lines).states = _States(built["rows"], lines.rules)
    return Tables(items, lines, built["rules"])


def _with_number_keys(table: dict[str, Any]) -> dict[int, Any]:
    """JSON has made strings of the numbers by which Lark finds its states and symbols."""
    return {int(key): value for key, value in table.items()}
