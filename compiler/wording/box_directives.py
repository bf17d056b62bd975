"""Reading `print box` lines, which say what the box holds beside the deck."""

from collections.abc import Iterator
from typing import Literal

from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Field, Hint, Kind, Thing
from rulewright.dsl.program.game import Module, Passage, Program
from rulewright.dsl.program.text import Text
from rulewright.dsl.value_classes import frozen

MOST_COUNTERS = 500
SMALLEST_SPACE, LARGEST_SPACE = 10, 200


@frozen
class Wish:
    """A wish is what one line asks for. `amount` is a count of counters, or millimetres."""

    form: Literal["none", "track", "counters", "markers", "space"]
    amount: float | None = None


Wishes = dict[Entity, list[Wish]]


def wishes(program: Program) -> Wishes:
    """By what they are about, in order. Raises `CompileError` for a faulty one."""
    found: Wishes = {}
    for entity, hint in _lines(program):
        for target, wish in _read(program, entity, hint):
            found.setdefault(target, []).append(wish)
    return found


def findings(program: Program) -> list[Diagnostic]:
    found = {}
    for entity, hint in _lines(program):
        try:
            _read(program, entity, hint)
        except CompileError as mistake:
            found[hint.span] = mistake.diagnostic
    return list(found.values())


def _lines(program: Program) -> Iterator[tuple[Entity, Hint]]:
    fields = (field for kind in program.kinds for field in kind.fields)
    others = (*program.passages, *program.settings, *program.phrases, *program.variants)
    things = filter(None, program.things)
    for entity in (
        *fields,
        *program.tracks,
        *others,
        *program.kinds,
        *things,
        *program.modules.values(),
    ):
        for hint in entity.hints:
            if hint.topic == "print" and hint.words[:1] == ("box",):
                yield entity, hint


def _read(program: Program, entity: Entity, hint: Hint) -> list[tuple[Entity, Wish]]:
    words, targets = list(hint.words[1:]), [entity]
    if "for" in words:
        at = words.index("for")
        typed = " ".join('"…"' if isinstance(w, Text) else str(w) for w in words[at + 1 :])
        names = (name.strip() for name in typed.split(","))
        words, targets = words[:at], [_field(program, entity, name, hint) for name in names]
    wish = _wish(words, hint)
    for target in targets:
        if not _suits(program, wish, target):
            problem = Message("box.misplaced", form=wish.form, name=target.name)
            raise CompileError("print-hint", problem, hint.span, Message("box.places"))
    return [(target, wish) for target in targets]


def _wish(words: list[str | int | float | Text], hint: Hint) -> Wish:
    match words:
        case ["none"]:
            return Wish("none")
        case ["track"]:
            return Wish("track")
        case ["markers"]:
            return Wish("markers")
        case ["counters"]:
            return Wish("counters")
        case ["counters", int(count)] if 0 <= count <= MOST_COUNTERS:
            return Wish("counters", count)
        case ["space", int() | float() as side] if SMALLEST_SPACE <= side <= LARGEST_SPACE:
            return Wish("space", side)
    forms = Message("box.forms", most=MOST_COUNTERS, least=SMALLEST_SPACE, widest=LARGEST_SPACE)
    raise CompileError("print-hint", Message("box.bad-line"), hint.span, forms)


def _field(program: Program, entity: Entity, name: str, hint: Hint) -> Field:
    """A field of that kind or thing, or at the top level a track."""
    kind = entity.kind if isinstance(entity, Thing) else entity
    fields = kind.all_fields() if isinstance(kind, Kind) else program.tracks
    known = {field.name: field for field in fields}
    if name not in known:
        problem = Message("directives.unknown", what=Message("directives.field"), name=name)
        raise CompileError("print-hint", problem, hint.span, did_you_mean(name, known))
    return known[name]


def _suits(program: Program, wish: Wish, target: Entity) -> bool:
    if wish.form == "track":
        return isinstance(target, Field) and target.owner in (None, program.standard["player"])
    if wish.form == "markers":
        return isinstance(target, Field) and target.owner is not None
    if wish.form == "space":
        return any(board.thing is target for board in program.boards)
    if isinstance(target, Passage):
        return target.role == "component"
    return isinstance(target, Field | Kind | Thing) or (
        isinstance(target, Module) and wish.form == "none"
    )
