"""One layout for rules files. Only spaces, blank lines and kinds of quotation mark change."""

import re
from collections.abc import Iterable, Iterator

from rulewright.dsl.diagnostics import Diagnostic, Mistake
from rulewright.dsl.reading.decoding import tidy
from rulewright.dsl.syntax import quotes
from rulewright.dsl.syntax.lines import Line, code_of, layout

INDENT = "    "

_TOKEN = re.compile(
    rf"(\s*)((?:{quotes.STRING})|{quotes.LANGUAGE}(?=\s*[{quotes.OPENING}])"
    r"|[0-9]+\.[0-9]+|\w+|[-+<>=!]=|\S)"
)
# In these lines a hyphen is part of a name: `language fr-CA`, `error no-dice if …`.
_HYPHENATED = re.compile(r"\s*(?:language|error|warning)\s+\w+(?:-\w+)+")


class Unformattable(Exception):
    """Where a file's layout cannot be read, a new one could change what it means."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)


def formatted(text: str, file: str) -> str:
    text = tidy(text)
    lines, mistakes = layout(file, text)
    found = [*mistakes, *_syntax_errors(lines)]
    if found:
        raise Unformattable(found)
    depths = dict(_depths(lines, 0))
    result: list[str] = []
    physical = text.split("\n")
    depth_after = [0] * (len(physical) + 2)
    for number in range(len(physical), 0, -1):
        depth_after[number] = depths.get(number, depth_after[number + 1])
    for number, line in enumerate(physical, 1):
        code = code_of(line)
        comment = line[len(code) :].strip()
        if code or comment:
            parts = filter(None, (_spaced(code), comment))
            result.append(INDENT * depth_after[number] + "  ".join(parts))
        elif result and result[-1]:
            result.append("")
    return "\n".join(result).rstrip("\n") + "\n" if result else ""


def written_out(lines: Iterable[Line], depth: int = 0) -> str:
    """Lines as they would stand in a file, without their comments."""
    result = []
    for line in lines:
        first, *rest = [_spaced(part) for part in line.written.text.split("\n") if part.strip()]
        own = "\n".join([INDENT * depth + first, *(INDENT * (depth + 1) + part for part in rest)])
        result.append(own + ":" * line.opens)
        result += [written_out(line.children, depth + 1)] if line.children else []
    return "\n".join(result)


def _syntax_errors(lines: Iterable[Line]) -> Iterator[Diagnostic]:
    for line in lines:
        try:
            assert line.run
        except Mistake as mistake:
            yield mistake.diagnostic
        yield from _syntax_errors(line.children)


def _depths(lines: Iterable[Line], depth: int) -> Iterator[tuple[int, int]]:
    for line in lines:
        for offset, part in enumerate(line.written.text.split("\n")):
            goes_on = offset > 0 and part.lstrip()[:1] not in ")]"
            if part.strip():
                yield line.written.number + offset, depth + goes_on
        yield from _depths(line.children, depth + 1)


def _spaced(code: str) -> str:
    named = _HYPHENATED.match(code)
    result = " ".join(named.group().split()) if named else ""
    before, negates = result[-1:], False
    tokens = _TOKEN.findall(code[named.end() if named else 0 :])
    for place, (gap, token) in enumerate(tokens):
        joined = token in (",", ":", ")", "]", "}", ".", "[") or before in ("", "(", "[", "{", ".")
        result += ("" if joined or negates else " ") + _straight(token)
        touches_next = place + 1 < len(tokens) and not tokens[place + 1][0]
        after_value = before[-1:].isalnum() or before in (")", "]")
        negates = token == "-" and touches_next and (bool(gap) or not after_value)
        before = token
    return result


def _straight(token: str) -> str:
    if len(token) < 2 or token[0] not in quotes.OPENING or token[0] == '"':
        return token
    inside = token[1:-1].strip() if token[0] == "«" else token[1:-1]
    return '"' + re.sub(r'(\\.)|"', lambda match: match[1] or '\\"', inside) + '"'
