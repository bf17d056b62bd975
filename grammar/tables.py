"""The grammar, compiled: Lark's parsers, and the rules as plain lists of symbols.

Building the LALR tables takes longer than a quick check, so they are kept as JSON, which holds
nothing that runs. A copy that is stale or damaged is passed over, and none is ever needed.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import lark
from attrs import frozen
from lark import Lark, Token, Tree
from lark.grammar import Rule
from lark.lexer import TerminalDef
from lark.parse_tree_builder import ParseTreeBuilder
from lark.parsers.lalr_analysis import IntParseTable, Reduce, Shift
from lark.parsers.lalr_parser_state import ParseConf, ParserState

from rulewright.grammar import FOLDER, SUBJECTS, source, user_cache

Alternative = tuple[str, Sequence[str]]
"""Its alias, which may be empty, and its symbols: `"keyword"` in quotes, `TERMINAL` or `rule`."""


class LineParser:
    """Lark's LALR parser for lines. A state or a rule is unpacked when it is first reached, and
    most never are. `keywords` has the name of each keyword's terminal."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.keywords: dict[str, str] = saved["keywords"]
        self.table = cast(Any, IntParseTable)(_Unpacked(self._row), saved["starts"], saved["ends"])
        self._saved, self._rules = saved, _Unpacked(self._rule)
        self._callbacks: dict[Any, Any] = {}

    def parse(self, start: str, tokens: Iterable[Token]) -> Tree[Token]:
        state: Any = ParserState(ParseConf(self.table, self._callbacks, start), cast(Any, None))
        for token in tokens:
            state.feed_token(token)
        return cast("Tree[Token]", state.feed_token(Token("$END", ""), is_end=True))

    def _row(self, state: int) -> dict[str, Any]:
        return {
            symbol: (Shift, to) if to >= 0 else (Reduce, self._rules[~to])
            for symbol, to in json.loads(self._saved["rows"][state]).items()
        }

    def _rule(self, number: int) -> Rule:
        rule = Rule.deserialize(json.loads(self._saved["rules"][number]), {})
        builder = cast(Any, ParseTreeBuilder)([rule], Tree)
        self._callbacks.update(builder.create_callback())
        return rule


class _Unpacked(dict[int, Any]):
    def __init__(self, unpack: Callable[[int], object]) -> None:
        self._unpack = unpack

    def __missing__(self, number: int) -> object:
        return self.setdefault(number, self._unpack(number))


@frozen
class Tables:
    """`items` splits a line into items, and `lines` parses those. `rules` is the whole language."""

    items: Lark
    lines: LineParser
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
    data, memo = items.memo_serialize([TerminalDef, Rule])
    return {"items": {"data": data, "memo": memo}, "lines": _packed(lines), "rules": rules}


def _packed(parser: Lark) -> dict[str, Any]:
    """Each state's actions are JSON: a shift is its next state, and a reduction is below zero."""
    numbers = {rule: ~number for number, rule in enumerate(parser.rules)}
    interactive = parser.parse_interactive(start=parser.options.start[0])
    table: Any = interactive.parser_state.parse_conf.parse_table
    rows = (
        {symbol: to if action is Shift else numbers[to] for symbol, (action, to) in row.items()}
        for _, row in sorted(table.states.items())
    )
    return {
        "keywords": {t.pattern.value: t.name for t in parser.terminals if t.pattern.type == "str"},
        "starts": table.start_states,
        "ends": table.end_states,
        "rows": [json.dumps(row, separators=(",", ":")) for row in rows],
        "rules": [json.dumps(rule.serialize(), separators=(",", ":")) for rule in parser.rules],
    }


def _restored(saved: bytes) -> Tables:
    built = json.loads(saved)
    items, table = built["items"], built["items"]["data"]["parser"]["parser"]
    table["tokens"] = _with_number_keys(table["tokens"])
    states = _with_number_keys(table["states"])
    table["states"] = {state: _with_number_keys(row) for state, row in states.items()}
    items["memo"] = _with_number_keys(items["memo"])
    return Tables(Lark.load(items), LineParser(built["lines"]), built["rules"])


def _with_number_keys(table: dict[str, Any]) -> dict[int, Any]:
    """JSON has made strings of the numbers by which Lark finds its states and symbols."""
    return {int(key): value for key, value in table.items()}
