"""A gettext catalogue: a game's texts in a language that its rules files do not have."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.catalog import Message as Entry
from babel.messages.pofile import PoFileError, read_po

from rulewright.compiler.wording.placeholders import hole
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.text import Slot, Text, Version
from rulewright.dsl.source.encoding import Unreadable, decode
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import strings

_GENDERS = ("masculine", "feminine", "neuter")


class Catalogue:
    """A text is looked up by its English, or else by its first version, as it is written.

    A title is first looked for with its `sense`, since one word may stand for two things.
    """

    def __init__(self, file: Path, language: str, program: Program) -> None:
        self.file, self.language = file, language
        titled = (entity for entity in with_senses(program) if entity.title)
        self._titles = {e.title.text.best("en").span: e for e in titled if e.title}
        self._messages = {
            (message.context, message.id): message
            for message in read(file)
            if message.id and message.string and not message.fuzzy
        }
        self._versions: dict[tuple[str, Version], Version] = {}

    def _entry(self, entity: Entity | None, source: str, context: str | None) -> Entry | None:
        own = self._messages.get((in_sense(entity, context), source)) if entity else None
        return own or self._messages.get((context, source))

    def about(self, entity: Entity, source: str, context: str | None) -> str | None:
        message = self._entry(entity, source, context)
        said = str(message.string).strip() if message else None
        if message and context == "gender" and said not in _GENDERS:
            raise WrongCall(
                Message(
                    "translating.bad-gender",
                    file=self.file,
                    line=message.lineno or 0,
                    typed=str(said),
                )
            )
        return said

    def version(self, text: Text) -> Version | None:
        source = text.best("en")
        message = self._entry(self._titles.get(source.span), source.written, None)
        if message is None:
            return None
        key = (str(message.string), source)
        if key not in self._versions:
            parts = tuple(self._parts(source, message))
            self._versions[key] = Version(self.language, parts, str(message.string), source.span)
        return self._versions[key]

    def _parts(self, source: Version, message: Entry) -> Iterator[str | Slot]:
        """A translation may give a hole another form, such as `{the x}` for `{x}`."""
        gaps = [
            part.written
            for part in _split(source.written, source.span)
            if isinstance(part, strings.Gap)
        ]
        slots = [part for part in source.parts if isinstance(part, Slot)]
        exact = dict(zip(gaps, slots, strict=False))
        values: dict[str | None, int | None] = {None: None}
        for gap, slot in sorted(exact.items(), key=lambda pair: pair[1].form != "icon"):
            subject, _, unit, _ = hole(gap)
            values |= {subject: slot.value, unit: slot.unit}
        where = f"{self.file}:{message.lineno}"
        try:
            translated = _split(str(message.string), source.span)
        except CompileError as mistake:
            raise WrongCall(
                Message("translating.at", place=where, problem=mistake.diagnostic.problem)
            ) from mistake
        for part in translated:
            if isinstance(part, str) or part.written in exact:
                yield part if isinstance(part, str) else exact[part.written]
                continue
            subject, form, unit, endings = hole(part.written)
            if (value := values.get(subject)) is None or unit not in values:
                known = [f"{{{gap}}}" for gap in exact] or Message("translating.none")
                raise WrongCall(
                    Message("translating.no-such-hole", place=where, hole=part.written, holes=known)
                )
            yield Slot(value, form, values[unit], endings)


def with_senses(program: Program) -> Iterator[Thing | Field]:
    """Those whose titles may be one word with several meanings."""
    yield from (thing for thing in program.things if thing and thing.original in (None, thing))
    yield from (*program.tracks, *(field for kind in program.kinds for field in kind.fields))


def in_sense(entity: Entity, context: str | None) -> str:
    """The context of an entry that is only for things of one kind, or only for fields."""
    sense = (
        f"kind {entity.kind.name}" if isinstance(entity, Thing) else type(entity).__name__.lower()
    )
    return f"{context}, {sense}" if context else sense


def _split(written: str, span: Span) -> list[str | strings.Gap]:
    return list(strings.parts(strings.Piece(None, written, span, span.column)))


def read(file: Path) -> Catalog:
    try:
        return read_po(io.StringIO(decode(read_bytes(file))), abort_invalid=True)
    except Unreadable as error:
        raise WrongCall(
            Message("translating.unreadable", file=file, reason=error.problem)
        ) from error
    except (PoFileError, ValueError, LookupError) as error:
        raise WrongCall(Message("translating.not-gettext", file=file, reason=str(error))) from error
