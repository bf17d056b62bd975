"""Reading `print card` lines. Each becomes a change to the style of some cards."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Field, Hint, Kind, Thing
from rulewright.dsl.program.game import Module, Program
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import frozen

CARD_SIZES = {
    "poker": (63.5, 88.9),
    "bridge": (57.15, 88.9),
    "tarot": (69.85, 120.65),
    "mini": (44.45, 63.5),
}
"""Width and height, in millimetres."""
SHORTEST_SIDE, LONGEST_SIDE = 15, 300
PARTS = ("title", "picture", "marks", "stats", "story", "rules")
LETTERED = ("title", "marks", "stats", "story", "rules", "footer")
"""The parts that may have a font and a colour of their own."""
COLOURS = ("accent", "paper", "ink", "back", "tint", "trim", *LETTERED)
LOOKS = ("classic", "modern", "framed", "poster")
SHAPES = ("square", "rounded", "round", "hexagon")
WIDEST_BLEED = 10
MOST_PIPS = 10

_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
_FORMS: dict[str, Message | str] = {
    "each": "each",
    "token": "token",
    "none": "none",
    "size": Message("directives.form-of-size"),
    "colour": 'colour accent "#1f4e5f"',
    "type": "type 10 to 6.5",
    "order": "order picture, title, rules",
    "hide": "hide story, picture",
    "align": "align story left",
    "place": "place title from 0, 80 to 100, 95",
    "back": Message("directives.form-of-back"),
    "look": "look framed",
    "frame": Message("card_looks.form-of-frame"),
    "font": 'font title "Family"',
    "focus": "focus 50, 20",
    "landscape": "landscape",
    "rules": "rules ability",
    "kicker": "kicker type, rarity",
    "shape": "shape round",
    "show": 'show cost as "X"',
    "table": "table rent, mortgage",
    "pack": "pack 2",
    "slice": "slice of FIELD",
    "suit": "suit FIELD",
    "rank": "rank FIELD",
    "index": 'index "K"',
    "pips": "pips 1",
}

Word = str | int | float | Text


@frozen
class Change:
    """Gives a style's `setting` this `value`, on those things only that have the flag `when`,
    or with `unless` on those that lack it.

    With a `key`, it changes one entry of the setting.
    """

    setting: str
    value: Any
    key: str | None = None
    when: Field | None = None
    unless: bool = False


def changes(program: Program, lenient: bool = False) -> dict[Entity, list[Change]]:
    """Raises `CompileError` for the first line that cannot be followed, unless it is `lenient`."""
    found: dict[Entity, list[Change]] = {}
    for line in _lines(program):
        with suppress(*[CompileError] * lenient):
            found.setdefault(line.entity, []).extend(line.changes())
    return found


def findings(program: Program) -> list[Diagnostic]:
    found = {}
    for line in _lines(program):
        try:
            list(line.changes())
        except CompileError as mistake:
            found[line.span] = mistake.diagnostic
    return list(found.values())


def is_card_size(size: tuple[float, float]) -> bool:
    return all(SHORTEST_SIDE <= side <= LONGEST_SIDE for side in size)


def _lines(program: Program) -> Iterator["_Line"]:
    for entity in _entities(program):
        for hint in entity.hints:
            if hint.topic == "print" and hint.words[:1] == ("card",):
                yield _Line(program, entity, hint)


def _entities(program: Program) -> Iterator[Entity]:
    yield from (*program.modules.values(), *program.kinds, *filter(None, program.things))
    yield from (field for kind in program.kinds for field in kind.fields)
    yield from (*program.tracks, *program.settings, *program.phrases)
    yield from (*program.passages, *program.variants)


class _Line:
    def __init__(self, program: Program, entity: Entity, hint: Hint) -> None:
        self.program, self.entity, self.span = program, entity, hint.span
        self.words: Sequence[Word] = hint.words[1:]

    def changes(self) -> Iterator[Change]:
        if not isinstance(self.entity, Module | Kind | Thing):
            self.refuse(Message("directives.misplaced-card-line"))
        words, when = list(self.words), None
        joint = next((word for word in ("if", "unless") if word in words), None)
        if joint:
            at = words.index(joint)
            words, when = words[:at], self.field(_name(words[at + 1 :]))
        for setting, value, *key in self.meaning(words):
            yield Change(setting, value, key[0] if key else None, when, joint == "unless")

    def meaning(self, words: list[Word]) -> list[tuple[Any, ...]]:
        match words:
            case ["each" | "token" | "none" as form]:
                if isinstance(self.entity, Module):
                    self.refuse(Message("directives.for-kind-or-thing", form=form))
                return [("form", form)]
            case ["size", str(name)]:
                return [
                    (
                        "size",
                        CARD_SIZES[self.among(name, list(CARD_SIZES), Message("directives.size"))],
                    )
                ]
            case ["size", int() | float() as width, "by", int() | float() as height]:
                if not is_card_size((width, height)):
                    self.refuse(
                        Message(
                            "printing.sides-out-of-range", least=SHORTEST_SIDE, most=LONGEST_SIDE
                        )
                    )
                return [("size", (float(width), float(height)))]
            case ["colour", str(part), Text() as colour]:
                return [
                    (
                        "colours",
                        self.colour(colour),
                        self.among(part, COLOURS, Message("directives.colour")),
                    )
                ]
            case ["type", int() | float() as largest, "to", int() | float() as smallest]:
                if not (min(largest, smallest) >= 4 and max(largest, smallest) <= 48):
                    self.refuse(Message("directives.type-out-of-range"))
                return [("type", (max(largest, smallest), min(largest, smallest)))]
            case ["order", _, *_]:
                parts = [
                    self.among(name, PARTS, Message("directives.part"))
                    for name in _names(words[1:])
                ]
                return [("order", tuple(dict.fromkeys([*parts, *PARTS])))]
            case ["hide", _, *_]:
                known = [*PARTS, "footer", *self.fields()]
                names = (
                    self.among(name, known, Message("directives.part-or-field"))
                    for name in _names(words[1:])
                )
                return [("hidden", True, name) for name in names]
            case ["align", str(part), str(side)]:
                side = self.among(side, ("left", "centre", "right"), Message("directives.side"))
                return [("aligned", side, self.among(part, PARTS, Message("directives.part")))]
            case ["place", str(part), "from", left, ",", top, "to", right, ",", bottom]:
                part = self.among(part, (*PARTS, "rest"), Message("directives.part"))
                return [("places", self.box(left, top, right, bottom), part)]
            case ["back", Text() as text]:
                return [("back_words", text)]
            case ["back", "picture", Text() as file]:
                return [("back_picture", self.picture(file.versions[0].written))]
            case ["back", "shows", _, *_]:
                known, what = [*self.fields(), *PARTS], Message("directives.field")
                return [("on_back", True, self.among(n, known, what)) for n in _names(words[2:])]
            case ["back", "face", str(name)]:
                return [("second_face", self.card_or_field(name))]
            case ["look", str(name)]:
                return [("look", self.among(name, LOOKS, Message("card_looks.look")))]
            case ["shape", str(name)]:
                return [("shape", self.among(name, SHAPES, Message("card_looks.shape")))]
            case ["frame", Text() as file]:
                return [("frame", (self.picture(file.versions[0].written), 0.0))]
            case ["frame", Text() as file, "bleed", int() | float() as bleed]:
                if not 0 <= bleed <= WIDEST_BLEED:
                    self.refuse(Message("printing.bad-bleed", most=WIDEST_BLEED, bleed=bleed))
                return [("frame", (self.picture(file.versions[0].written), float(bleed)))]
            case ["font", str(part), Text() as family]:
                part = self.among(part, (*LETTERED, "back"), Message("directives.part"))
                return [("fonts", (family.versions[0].written, self.span), part)]
            case ["rules", _, *_]:
                return [("as_rules", True, self.field(name).name) for name in _names(words[1:])]
            case ["kicker", _, *_]:
                return [("kicker", tuple(map(self.field, _names(words[1:]))))]
            case ["landscape"]:
                return [("landscape", True)]
            case ["show", str(name), "as", Text() as text]:
                return [("stand_ins", text, self.number_field(name).name)]
            case ["table", _, *_]:
                fields = tuple(map(self.field, _names(words[1:])))
                if len({field.axis for field in fields}) > 1:
                    self.refuse(Message("card_looks.mixed-table"))
                return [("tables", fields, fields[0].name)]
            case ["focus", int() | float() as across, ",", int() | float() as down]:
                if not (0 <= across <= 100 and 0 <= down <= 100):
                    self.refuse(Message("card_looks.focus-out-of-range"))
                return [("focus", (float(across), float(down)))]
            case ["pack", int(place)]:
                return [("pack", place)]
            case ["slice", "of", str(name)]:
                return [("slice_of", self.field(name))]
            case ["suit" | "rank" as role, str(name)]:
                return [(role, self.field(name))]
            case ["index", Text() as index]:
                return [("index", index)]
            case ["pips", int(count)]:
                if not 0 <= count <= MOST_PIPS:
                    self.refuse(Message("directives.pips-out-of-range", most=MOST_PIPS))
                return [("pips", count)]
            case [str(first), *_] if first in _FORMS:
                hint = Message("directives.write-as", form=_FORMS[first])
                self.refuse(Message("directives.bad-form", word=first), hint)
        first = _name(words[:1])
        hint = did_you_mean(first, _FORMS) or Message("directives.followed-by", names=list(_FORMS))
        self.refuse(
            Message("directives.means-nothing", typed=_name(("print", "card", *words[:1]))), hint
        )

    def refuse(
        self, message: Message, hint: Message | None = None, code: str = "print-hint"
    ) -> NoReturn:
        raise CompileError(code, message, self.span, hint)

    def among(self, name: str, known: Sequence[str], what: Message) -> str:
        if name not in known:
            hint = did_you_mean(name, known) or Message(
                "common.choose-from", names=list(known[:12])
            )
            self.refuse(Message("directives.unknown", what=what, name=name), hint)
        return name

    def fields(self) -> dict[str, Field]:
        """A line may speak of a field that only some of the things below it have."""
        kinds = self.program.kinds
        if isinstance(self.entity, Thing):
            kinds = [self.entity.kind]
        elif isinstance(self.entity, Kind):
            kinds = [*(kind for kind in kinds if kind.is_a(self.entity)), self.entity]
        return {field.name: field for kind in kinds for field in kind.all_fields()}

    def field(self, name: str) -> Field:
        fields = self.fields()
        return fields[self.among(name, list(fields), Message("directives.field"))]

    def number_field(self, name: str) -> Field:
        if not isinstance((field := self.field(name)).type, NumberType) or field.axis:
            self.refuse(Message("card_looks.no-number", name=name))
        return field

    def card_or_field(self, name: str) -> Thing | Field:
        """A thing, or a field that names one."""
        known: dict[str, Thing | Field] = {t.name: t for t in self.program.things if t}
        known |= {n: f for n, f in self.fields().items() if isinstance(f.type, ThingType)}
        if name not in known:
            problem = Message("directives.unknown", what=Message("card_looks.card"), name=name)
            self.refuse(problem, did_you_mean(name, known))
        return known[name]

    def colour(self, text: Text) -> str:
        written = text.versions[0].written
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", written):
            self.refuse(
                Message("directives.bad-colour", typed=written),
                Message("directives.form-of-colour"),
            )
        return written.lower()

    def box(self, *corners: Word) -> tuple[float, ...]:
        found = [float(c) for c in corners if isinstance(c, int | float) and 0 <= c <= 100]
        if len(found) < 4 or found[2] - found[0] < 5 or found[3] - found[1] < 3:
            hint = Message("directives.form-of-place")
            self.refuse(Message("directives.bad-place"), hint)
        return tuple(found)

    def picture(self, written: str) -> Path:
        """Named from the folder of the module in which the line stands."""
        modules = self.program.modules.values()
        module = next((m for m in modules if self.span.file in m.files), self.program.root)
        folder = module.path.parent.resolve()
        try:
            path = (folder / written.replace("\\", "/")).resolve()
            exists = path.is_file()
        except (OSError, ValueError, RuntimeError):
            self.refuse(Message("files.impossible-name"), code="missing-file")
        if not path.is_relative_to(folder):
            hint = Message("files.copy-it-in")
            self.refuse(Message("files.outside-folder", name=written), hint, "outside-folder")
        if not exists:
            self.refuse(Message("files.no-file", name=written), code="missing-file")
        if path.suffix.lower() not in _PICTURES:
            self.refuse(
                Message("declarations.picture-format", names=list(_PICTURES)), code="unreadable"
            )
        if path.stat().st_size > limits.LARGEST_PICTURE:
            most = limits.LARGEST_PICTURE // 1_000_000
            self.refuse(Message("declarations.picture-too-large", most=most), code="limit")
        return path


def _name(words: Sequence[Word]) -> str:
    return " ".join('"…"' if isinstance(word, Text) else str(word) for word in words)


def _names(words: Sequence[Word]) -> list[str]:
    return [name.strip() for name in _name(words).split(",")]
