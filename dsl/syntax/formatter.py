"""One layout for rules files. Only spaces, blank lines and kinds of quotation mark change."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source import code_pages
from rulewright.dsl.source.encoding import decode, tidy
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line, code_of, layout

INDENT = "    "

_TOKEN = re.compile(
    rf"(\s*)((?:{strings.STRING})|{strings.LANGUAGE}(?=\s*[{strings.OPENING}])"
    rf"|[0-9]+\.[0-9]+|{strings.WORD}|\w+|[-+<>=!]=|\S)"
)
# In these lines a hyphen is part of a name: `language fr-CA`, `error no-dice if …`.
_HYPHENATED = re.compile(r"\s*(?:language|gender|error|warning)\s+\w+(?:-\w+)+")
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", *code_pages.NAMES)


class Unformattable(Exception):
    """Where a file's layout cannot be read, a new one could change what it means."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)


def formatted(text: str, file: str) -> str:
    """Lines end as the first one does, and a byte order mark stays."""
    source = tidy(text)
    lines, mistakes = layout(file, source)
    if found := [*mistakes, *_syntax_errors(lines)]:
        raise Unformattable(found)
    result = "".join(f"{line}\n" for line in _laid_out(source.split("\n"), lines))
    anew = _outline(layout(file, result)[0])
    for line, said in _outline(lines):
        if next(anew, (line, None))[1] != said:
            message = Message("syntax.unformattable")
            raise Unformattable(
                [Diagnostic("syntax", message, line.span, hint=Message("syntax.simplify"))]
            )
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    return "\ufeff" * text.startswith("\ufeff") + result.replace("\n", ending)


def formatted_file(data: bytes, file: str) -> bytes:
    """In the encoding that it has. Were that guessed wrongly, no other would keep its letters."""
    text = decode(data)
    for encoding in _ENCODINGS:
        with suppress(UnicodeError):
            if tidy(saved := data.decode(encoding)) == text:
                return formatted(saved, file).encode(encoding)
    return formatted(text, file).encode()


def written_out(lines: Iterable[Line], depth: int = 0) -> str:
    """Lines as they would stand in a file, without their comments."""
    return "\n".join(INDENT * deep + _spaced(code) for _, deep, code in _physical(lines, depth))


def _laid_out(physical: list[str], lines: Iterable[Line]) -> list[str]:
    depths = {number: depth for number, depth, _ in _physical(lines, 0)}
    result: list[str] = []
    following = sorted(depths, reverse=True)
    around: list[tuple[int, int]] = []
    for line in physical:
        code, width = code_of(line), _margin(line)
        comment = line[len(code) :].strip()
        if code:
            depth = depths[following.pop()]
            around = [*(outer for outer in around if outer[1] < depth), (width, depth)]
        elif comment:
            # It goes with the next line, unless it is indented to close the block above.
            depth = depths[following[-1]] if following else 0
            if width > (_margin(physical[following[-1] - 1]) if following else 0):
                depth = max([depth, *(deep for wide, deep in around if wide <= width)])
        else:
            result += [""] if result and result[-1] else []
            continue
        result.append(INDENT * depth + "  ".join(filter(None, (_spaced(code), comment))))
    return result[:-1] if result[-1:] == [""] else result


def _margin(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _physical(lines: Iterable[Line], depth: int) -> Iterator[tuple[int, int, str]]:
    """Each line of the file that has code, with its number and depth.

    The rest of a line that has a block goes deeper than the block, to stand apart from it.
    """
    for line in lines:
        for offset, part in enumerate((line.written.text + ":" * line.opens).split("\n")):
            goes_on = offset > 0 and part.lstrip()[:1] not in ")]"
            if part.strip():
                yield line.written.number + offset, depth + goes_on * (1 + line.opens), part
        yield from _physical(line.children, depth + 1)


def _syntax_errors(lines: Iterable[Line]) -> Iterator[Diagnostic]:
    for line in lines:
        try:
            _ = line.run
        except CompileError as error:
            yield error.diagnostic
        yield from _syntax_errors(line.children)


def _outline(lines: Iterable[Line], depth: int = 0) -> Iterator[tuple[Line, object]]:
    """All that each line says, and nothing of its layout."""
    for line in lines:
        tokens = [_straight(token) for _, token in _TOKEN.findall(line.written.text)]
        yield line, (depth, line.opens, "".join(tokens))
        yield from _outline(line.children, depth + 1)


def _spaced(code: str) -> str:
    named = _HYPHENATED.match(code)
    result = " ".join(named.group().split()) if named else ""
    before, negates = result[-1:], False
    tokens = _TOKEN.findall(code[named.end() if named else 0 :])
    for place, (gap, token) in enumerate(tokens):
        joined = token in (",", ":", ")", "]", "}", ".", "[") or before in ("", "(", "[", "{", ".")
        result += ("" if joined or negates else " ") + _straight(token)
        touches_next = place + 1 < len(tokens) and not tokens[place + 1][0]
        is_sign = touches_next and tokens[place + 1][1] != "("
        # After a word, only the spaces tell `by -1` from `life - 1`.
        subtracts = before in (")", "]") or (before[-1:].isalnum() and not (gap and is_sign))
        negates = token == "-" and (touches_next if before else is_sign) and not subtracts
        before = token
    return result


def _straight(token: str) -> str:
    """Other marks stay where straight ones cannot say the same: a hole knows no backslash."""
    if len(token) < 2 or token[0] not in strings.OPENING or token[0] == '"':
        return token
    inside = token[1:-1].strip() if token[0] == "«" else token[1:-1]
    if ('"' in inside and "{" in inside) or inside.endswith("\\"):
        return token
    return '"' + re.sub(r'(\\.)|"', lambda match: match[1] or '\\"', inside) + '"'
