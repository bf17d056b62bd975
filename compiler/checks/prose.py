"""A game's text without its prose: the words that are only printed or said, and decide nothing."""

import re
from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.dataflow.effects import effects_in
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import TEXT, ListType
from rulewright.dsl.source.spans import Source
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import code_of

_HOLE = re.compile(r"\{[^{}]*\}")
_PIECES = re.compile(rf"(?:{strings.LANGUAGE}\s*)?(?:{strings.TEXT})(?=$)", re.MULTILINE)


def without_prose(bodies: Bodies, sources: dict[str, Source]) -> list[object]:
    """Two games that give equal lists differ only in comments and in the words of their prose.

    Every line keeps its number, and all else its column. A text keeps its holes, and whether it
    reads the same as another.
    """
    lines = {file: list(map(code_of, one.text.split("\n"))) for file, one in sources.items()}
    cells = {file: dict(one.cells or {}) for file, one in sources.items()}
    alike: dict[tuple[str, ...], int] = {}
    stand_ins: list[object] = []
    for text in dict.fromkeys(_prose(bodies, sources)):
        written = tuple(version.written for version in text.versions)
        languages = [version.language for version in text.versions]
        holes = [(_HOLE.findall(words), bool(words.strip())) for words in written]
        stand_ins.append((alike.setdefault(written, len(alike)), languages, holes))
        for span in (version.span for version in text.versions):
            if (span.line, span.column) in cells.get(span.file, ()):
                cells[span.file][span.line, span.column] = ""
        if (span := text.versions[0].span).file in lines and not cells[span.file]:
            _blank(lines[span.file], span.line - 1, span.column - 1)
    return [lines, cells, stand_ins]


def _blank(lines: list[str], first: int, column: int) -> None:
    """Takes out the text that begins there, if nothing else follows it on its last line."""
    last = first + 1
    while last < len(lines) and _PIECES.fullmatch(lines[last].lstrip()):
        last += 1
    if first < len(lines) and _PIECES.fullmatch(lines[first][column:]):
        if _indent(lines[first]) < min(map(_indent, lines[first + 1 : last]), default=10**6):
            lines[first + 1 : last] = ["…"] * (last - first - 1)
        lines[first] = lines[first][:column] + "…"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _prose(bodies: Bodies, sources: dict[str, Source]) -> Iterator[Text]:
    """Paragraphs of `text`, and the texts in fields that are at most said, or compared by identity.

    A field that a hole or a `look` line names may be in a label, which tells choices apart.
    """
    program = bodies.program
    entities: list[Entity] = [*program.modules.values(), *program.kinds, *bodies.things]
    for entity in (*entities, *program.passages):
        yield from (paragraph.text for paragraph in entity.prose)
    parts = [part for body in bodies.all for part in body.parts]
    said = [value for e in effects_in(parts) for wording, _ in e.says for value in wording.values]
    said += (side for p in parts if isinstance(p, x.Compare) for side in (p.left, p.right))
    uses = Counter(part.field for part in parts if isinstance(part, x.FieldValue))
    read = uses - Counter(part.field for part in said if isinstance(part, x.FieldValue))
    typed = (t for one in sources.values() for t in (one.text, *(one.cells or {}).values()))
    named = set(re.findall(r"\w+", " ".join(hole for t in typed for hole in _HOLE.findall(t))))
    for entity in (*entities, *bodies.fields):
        named.update(str(w) for hint in entity.hints if hint.topic != "print" for w in hint.words)
    literals = (part for part in parts if isinstance(part, x.Literal))
    printed, played = set[object](), set[object](one.value for one in literals if one.type == TEXT)
    for field in bodies.fields:
        if field.type == TEXT and field.owner and not field.axis:
            is_played = field in read or field in bodies.assigned or field.name in named
            values = (field.initial(thing.id) for thing in field.owner.things)
            (played if is_played else printed).update(values)
        elif field.type in (TEXT, ListType(TEXT)):
            return  # Any text might be among its values.
    played.update(setting.value for setting in program.settings if setting.type == TEXT)
    for number, sentence in enumerate(program.texts):
        if sentence and number in printed and number not in played:
            yield sentence.text
