"""Translating the regular expressions of a file of words, which are Python's, to JavaScript's.

The two differ in syntax (`(?i)`, `(?P<name>…)`, `\\g<0>`) and in meaning (`\\w`, `\\b` and `\\d`
know only ASCII in JavaScript). So a pattern is read by Python's own parser, and each part is
written out again in a form that means the same under JavaScript's flag `u`.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from itertools import count
from typing import Any

# `re` offers no public way to its syntax tree. The tests compare the result with `re` itself.
_PARSER: Any = import_module("re._parser")
_COMPILER: Any = import_module("re._compiler")

_CLASSES = {
    "WORD": r"\p{L}\p{N}_",
    "DIGIT": r"\p{Nd}",
    "SPACE": r"\p{White_Space}\x1c-\x1f",
}
_ASCII_CLASSES = {"WORD": r"\w", "DIGIT": r"\d", "SPACE": r"\t-\r "}
_FIRST_SURROGATE = 0xD800


@lru_cache(maxsize=1024)
def js_pattern(pattern: str, flags: int = 0) -> dict[str, str]:
    """The arguments of `new RegExp`. Python's group 1 is the group called `g1`, and so on."""
    tree = _PARSER.parse(pattern, flags)
    writer = _Writer(tree)
    source = writer.sequence(tree, tree.state.flags)
    return {"source": source, "flags": "iu" if writer.needs_flag_i else "u"}


def js_replacement(pattern: str, replacement: str) -> str:
    """What `String.replace` takes in place of `re.sub`'s `replacement`, beside `js_pattern`.

    Python expands it for a match in which each group holds a mark that no file's text can have.
    """
    compiled = re.compile(pattern)
    names = {number: f"?P<{name}>" for name, number in compiled.groupindex.items()}
    marks = [chr(_FIRST_SURROGATE + number) for number in range(compiled.groups + 1)]
    groups = "".join(f"({names.get(number, '')}.)" for number in range(1, len(marks)))
    match = re.match(f".(?={groups})", "".join(marks))
    assert match
    references = {
        ord(mark): f"$<g{number}>" if number else "$&" for number, mark in enumerate(marks)
    }
    return match.expand(replacement).translate({ord("$"): "$$", **references})


class _Writer:
    def __init__(self, tree: Any) -> None:
        self.needs_flag_i = False
        self._helpers = count(1)
        self._tested = set(_tested_groups(tree))

    def sequence(self, nodes: Any, flags: int) -> str:
        return "".join(self._node(node, flags) for node in nodes)

    def _node(self, node: Any, flags: int) -> str:
        match node[0].name, node[1]:
            case "LITERAL" | "NOT_LITERAL" | "IN", _:
                return self._character(node, flags)
            case "ANY", _:
                return "[^]" if flags & re.DOTALL else r"[^\n]"
            case "AT", place:
                return _anchor(place.name, flags)
            case "BRANCH", (_, options):
                return f"(?:{'|'.join(self.sequence(option, flags) for option in options)})"
            case "SUBPATTERN", (number, added, removed, body):
                inner = self.sequence(body, (flags | added) & ~removed)
                # JavaScript cannot ask whether a group took part, so it also notes the whole text.
                note = f"(?<=^(?=(?<t{number}>[^]*))[^]*)" if number in self._tested else ""
                return f"(?<g{number}>{inner}){note}" if number else f"(?:{inner})"
            case "GROUPREF", number:
                self.needs_flag_i |= bool(flags & re.IGNORECASE)
                return f"(?!{_took_no_part(number)})\\k<g{number}>"
            case "GROUPREF_EXISTS", (number, then, otherwise):
                unset = _took_no_part(number)
                yes, no = self.sequence(then, flags), self.sequence(otherwise or (), flags)
                return f"(?:(?!{unset}){yes}|(?={unset}){no})"
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT" as kind, (least, most, body):
                times = f"{least},{'' if most == _PARSER.MAXREPEAT else most}"
                repeat = f"(?:{self.sequence(body, flags)}){{{times}}}"
                if kind == "POSSESSIVE_REPEAT":
                    return self._atomic(repeat)
                return f"{repeat}?" if kind == "MIN_REPEAT" else repeat
            case "ATOMIC_GROUP", body:
                return self._atomic(self.sequence(body, flags))
            case "ASSERT" | "ASSERT_NOT" as kind, (direction, body):
                opening = "<" * (direction < 0) + ("=" if kind == "ASSERT" else "!")
                return f"(?{opening}{self.sequence(body, flags)})"
            case "FAILURE", _:
                return "(?!)"
        raise ValueError(f"no translation of {node[0].name}")

    def _atomic(self, source: str) -> str:
        """JavaScript never goes back into a lookahead."""
        name = f"a{next(self._helpers)}"
        return f"(?=(?<{name}>{source}))\\k<{name}>"

    def _character(self, node: Any, flags: int) -> str:
        """Case is spelt out, since Python can ignore it in just a part of a pattern."""
        source = _character_class(node, flags)
        if flags & re.IGNORECASE:
            exact, loose = (self._cased_matches(node, f) for f in (flags & ~re.IGNORECASE, flags))
            if dropped := exact - loose:
                source = f"(?!{_class_of(dropped)}){source}"
            if added := loose - exact:
                source = f"(?:{source}|{_class_of(added)})"
        return source

    def _cased_matches(self, node: Any, flags: int) -> set[str]:
        state = _PARSER.State()
        state.flags = flags & re.IGNORECASE | (re.ASCII if flags & re.ASCII else re.UNICODE)
        return set(_COMPILER.compile(_PARSER.SubPattern(state, [node])).findall(_cased_letters()))


def _tested_groups(part: Any) -> Iterator[int]:
    """The groups that a backreference or a condition names."""
    if isinstance(part, tuple) and getattr(part[0], "name", "").startswith("GROUPREF"):
        yield part[1] if isinstance(part[1], int) else part[1][0]
    if isinstance(part, tuple | list | _PARSER.SubPattern):
        for inner in part:
            yield from _tested_groups(inner)


def _took_no_part(number: int) -> str:
    """At the end of the text, only a note that was never made can still be matched."""
    return f"[^]*$\\k<t{number}>"


def _character_class(node: Any, flags: int) -> str:
    if node[0].name == "LITERAL":
        return _escaped(node[1])
    if node[0].name == "NOT_LITERAL":
        return f"[^{_escaped(node[1])}]"
    members, complements, is_negated = "", [], False
    for kind, value in node[1]:
        if kind.name == "NEGATE":
            is_negated = True
        elif kind.name == "LITERAL":
            members += _escaped(value)
        elif kind.name == "RANGE":
            members += "-".join(map(_escaped, value))
        elif "_NOT_" in value.name:
            complements.append(f"[^{_category(value.name, flags)}]")
        else:
            members += _category(value.name, flags)
    if not complements:
        return f"[{'^' * is_negated}{members}]"
    either = "|".join([f"[{members}]", *complements])
    return f"(?!{either})[^]" if is_negated else f"(?:{either})"


def _category(name: str, flags: int) -> str:
    return (_ASCII_CLASSES if flags & re.ASCII else _CLASSES)[name.rpartition("_")[2]]


def _anchor(name: str, flags: int) -> str:
    word, by_lines = f"[{_category('WORD', flags)}]", flags & re.MULTILINE
    boundary = f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"
    return {
        "AT_BEGINNING": r"(?<![^\n])" if by_lines else "^",
        "AT_END": r"(?![^\n])" if by_lines else r"(?=\n?$)",
        "AT_BEGINNING_STRING": "^",
        "AT_END_STRING": "$",
        "AT_BOUNDARY": boundary,
        "AT_NON_BOUNDARY": f"(?!{boundary})",
    }[name]


def _escaped(code: int) -> str:
    return chr(code) if chr(code).isalnum() else f"\\u{{{code:x}}}"


def _class_of(letters: set[str]) -> str:
    return f"[{''.join(_escaped(ord(letter)) for letter in sorted(letters))}]"


@cache
def _cased_letters() -> str:
    """Every character that has another case. All lie in Unicode's first two planes."""
    return "".join(c for c in map(chr, range(0x20000)) if c.lower() != c or c.upper() != c)
