"""Bold and italics in a designer's text, for the modules that ask for them with `print markup`."""

import re
from collections.abc import Iterator

from rulewright.compiler.wording.placeholders import Parts
from rulewright.compiler.wording.rich_text import Run, Runs, Style, Styled, merged
from rulewright.dsl.program.game import Program

# While a text is filled in, each mark is a character that Unicode keeps for a program's own use.
_BOLD, _ITALIC, _SLOT, _ASTERISK = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_SWITCH = re.compile(f"([{_BOLD}{_ITALIC}])")
_PAIRS = (
    (re.compile(r"(?<![\d*])\*\*\*(?=[^\s*])(.+?)(?<=[^\s*])\*\*\*"), _BOLD + _ITALIC),
    (re.compile(r"(?<![\d*])\*\*(?=\S)(.+?)(?<=\S)\*\*(?!\*)"), _BOLD),
    (re.compile(r"(?<![\d*])\*(?=[^\s*])(.+?)(?<=[^\s*])\*"), _ITALIC),
)
_STYLES: dict[frozenset[str], Style] = {
    frozenset(_BOLD): "strong",
    frozenset(_ITALIC): "emphasis",
    frozenset(_BOLD + _ITALIC): "strong-emphasis",
}


def marked_files(program: Program) -> set[str]:
    """The files in whose texts asterisks and bars are marks."""
    return {
        file
        for module in program.modules.values()
        if any((hint.topic, hint.words) == ("print", ("markup",)) for hint in module.hints)
        for file in module.files
    }


def with_switches(parts: Parts) -> Parts:
    """With each pair of marks as switches for `switched`. An asterisk with no partner stays."""
    slots = (part for part in parts if not isinstance(part, str))
    text = "".join(part.replace(_SLOT, "") if isinstance(part, str) else _SLOT for part in parts)
    text = text.replace("\\*", _ASTERISK)
    for pair, switch in _PAIRS:
        text = pair.sub(rf"{switch}\1{switch}", text)
    pieces = filter(None, re.split(f"({_SLOT})", text.replace(_ASTERISK, "*")))
    return tuple(next(slots) if piece == _SLOT else piece for piece in pieces)


def without_marks(parts: Parts) -> Parts:
    """For where text has no styles, as in the log."""
    bare = (_SWITCH.sub("", p) if isinstance(p, str) else p for p in with_switches(parts))
    return tuple(part for part in bare if part != "")


def switched(runs: Runs) -> Runs:
    """With what stands between two switches in their style."""
    return merged(_switched(runs))


def _switched(runs: Runs) -> Iterator[Run]:
    on = frozenset[str]()
    for run in runs:
        for piece in _SWITCH.split(run) if isinstance(run, str) else (run,):
            if piece in (_BOLD, _ITALIC):
                on ^= {str(piece)}
            else:
                yield (
                    Styled(piece, _STYLES[on]) if isinstance(piece, str) and piece and on else piece
                )
