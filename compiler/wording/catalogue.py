"""A gettext catalogue: a game's texts in a language that its rules files do not have."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import fields, has
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po, write_po

from rulewright.compiler.wording.filling import hole
from rulewright.dsl.compiling import WrongCall
from rulewright.dsl.diagnostics import Mistake
from rulewright.dsl.program.entities import Entity, Hint
from rulewright.dsl.program.game import Program
from rulewright.dsl.reading.decoding import Unreadable, decode
from rulewright.dsl.reading.files import read_bytes
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import quotes
from rulewright.dsl.text import Slot, Text, Version

_NOUN_NOTES = {
    "gender": "Optional: masculine, feminine or neuter.",
    "plural": "Optional: the plural of this title.",
}


class Catalogue:
    """A text is looked up by its English, or else by its first version, as it is written."""

    def __init__(self, file: Path, language: str) -> None:
        self.file, self.language = file, language
        self._messages = {
            (message.context, message.id): message
            for message in read(file)
            if message.id and message.string and not message.fuzzy
        }
        self._versions: dict[tuple[str, tuple[str | Slot, ...]], Version] = {}

    def about(self, title: Text, context: str) -> str | None:
        """The `gender` or the `plural` that the translator gave a title."""
        message = self._messages.get((context, title.best("en").written))
        return str(message.string).strip() if message else None

    def version(self, text: Text) -> Version | None:
        source = text.best("en")
        message = self._messages.get((None, source.written))
        if message is None:
            return None
        key = (source.written, source.parts)
        if key not in self._versions:
            parts = tuple(self._parts(source, message))
            self._versions[key] = Version(self.language, parts, str(message.string), source.span)
        return self._versions[key]

    def _parts(self, source: Version, message: Message) -> Iterator[str | Slot]:
        """A translation may give a hole another form, such as `{the x}` for `{x}`."""
        gaps = [
            part.written
            for part in _split(source.written, source.span)
            if isinstance(part, quotes.Gap)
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
        except Mistake as mistake:
            raise WrongCall(f"{where}: {mistake}") from mistake
        for part in translated:
            if isinstance(part, str) or part.written in exact:
                yield part if isinstance(part, str) else exact[part.written]
                continue
            subject, form, unit, endings = hole(part.written)
            if (value := values.get(subject)) is None or unit not in values:
                known = ", ".join(f"{{{gap}}}" for gap in exact) or "none"
                raise WrongCall(
                    f"{where}: the original has no hole {{{part.written}}}; it has {known}"
                )
            yield Slot(value, form, values[unit], endings)


def _split(written: str, span: Span) -> list[str | quotes.Gap]:
    return list(quotes.parts(quotes.Piece(None, written, span, span.column)))


def read(file: Path) -> Catalog:
    try:
        return read_po(io.StringIO(decode(read_bytes(file))), abort_invalid=True)
    except Unreadable as error:
        raise WrongCall(f"{file} {error}") from error
    except (PoFileError, ValueError, LookupError) as error:
        raise WrongCall(f"{file} is not a gettext catalogue: {error}") from error


def extracted(programs: Sequence[Program], language: str, earlier: Path | None = None) -> bytes:
    """Every text of these set-ups of a game, with the translations that `earlier` already has."""
    catalogue = Catalog(fuzzy=False)
    before = read(earlier) if earlier else Catalog()
    kept = {(m.context, str(m.id)): m for m in (*before.obsolete.values(), *before) if m.id}
    found = {text.best("en").span: text for program in programs for text in _texts(program)}
    nouns = {
        entity.title.text.best("en").span
        for program in programs
        for entity in _nouns(program)
        if entity.title and not entity.title.values
    }
    for span, text in sorted(found.items(), key=lambda pair: pair[0]):
        source = text.best("en")
        words = "".join(part for part in source.parts if isinstance(part, str))
        if text.find(language) or not any(map(str.isalpha, words)):
            continue
        others = [f"{v.language}: {v.written}" for v in text.versions if v is not source]
        contexts: dict[str | None, list[str]] = {None: others}
        contexts |= {key: [note] for key, note in _NOUN_NOTES.items() if span in nouns}
        for context, notes in contexts.items():
            old = kept.pop((context, source.written), None)
            message = catalogue.add(
                source.written,
                old.string if old else "",
                [(Path(span.file).name, span.line)],
                auto_comments=notes,
                user_comments=old.user_comments if old else (),
                context=context,
            )
            # Babel takes holes for Python's, which would make a translator's tool refuse `{the x}`.
            message.flags = (message.flags | (old.flags if old else set())) & {"fuzzy"}
    catalogue.obsolete.update({(id_, c or ""): m for (c, id_), m in kept.items() if m.string})
    body = io.BytesIO()
    write_po(body, catalogue, omit_header=True, width=100)
    return _header(language).encode() + body.getvalue()


def _header(language: str) -> str:
    """Babel's own has the time of day in it."""
    lines = [
        f"Language: {language.replace('-', '_')}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
        "X-Rulewright-Format: 1",
    ]
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{line}\\n"\n' for line in lines) + "\n"


def _nouns(program: Program) -> Iterator[Entity]:
    yield from (*program.kinds, *program.tracks)
    yield from (field for kind in program.kinds for field in kind.fields if not field.flag)
    yield from (thing for thing in program.things if thing and not thing.parent)


def _texts(program: Program) -> Iterator[Text]:
    """Whatever players may read: not the titles of tests, questions and bots."""
    waiting: list[object] = [
        *(program.modules, program.kinds, program.things, program.texts, program.tracks),
        *(program.phrases, program.play, program.variants, program.passages, program.words),
        [claim for claim in program.claims if claim.role == "challenge"],
        [(example.title, example.prose) for example in program.examples if example.printed],
    ]
    seen: set[int] = set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, Text):
            yield part
        elif isinstance(part, list | tuple | dict):
            waiting += part.values() if isinstance(part, dict) else part
        elif isinstance(part, Hint):
            # Only a card's hints have texts that are printed: others name files, fonts and colours.
            printed = part.topic == "print" and part.words[:1] == ("card",)
            waiting += (w for w in part.words if printed and isinstance(w, Text) and w.versions[1:])
        elif has(kind := type(part)) and kind is not Span and id(part) not in seen:
            seen.add(id(part))
            waiting += (getattr(part, attribute.name) for attribute in fields(kind))
