"""A game's texts, taken out as a gettext catalogue for a translator."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import fields, has
from babel.messages.catalog import Catalog
from babel.messages.pofile import escape, unescape, write_po

from rulewright.compiler.wording.gettext_catalogue import in_sense, read, with_senses
from rulewright.compiler.wording.localizer import Localizer, source_of
from rulewright.dsl.program.entities import Entity, Field, Hint, Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.source.encoding import decode
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.source.spans import Span

_Wanted = tuple[Span, str | None, str, tuple[str, ...]]
"""Where it is written, its context, its words, and the notes for the translator."""

_HEADER = re.compile(
    r'\A(?P<comments>(?:[ \t]*(?:#.*)?\n)*)msgid\s+""\s+msgstr'
    r'(?P<fields>(?:\s*"(?:[^"\\\n]|\\.)*")+)'
)
_CONTENT_TYPE = "Content-Type: text/plain; charset=UTF-8"
_GENDER = "Optional: masculine, feminine or neuter."
_PLURAL = "Optional: the plural of this title."


def extracted(programs: Sequence[Program], language: str, earlier: Path | None = None) -> bytes:
    """Every text of these set-ups of a game, with the translations that `earlier` already has."""
    catalogue, before = Catalog(fuzzy=False), read(earlier) if earlier else Catalog()
    kept = {(m.context, str(m.id)): m for m in (*before.obsolete.values(), *before) if m.id}
    wanted = dict.fromkeys(each for program in programs for each in _wanted(program, language))
    for span, context, words, notes in sorted(wanted, key=lambda w: (w[0], w[1] or "", w[2])):
        # An entry that is now one for each sense of a word starts from the one that they shared.
        shared = (context or "").rpartition(", ")[0] or None
        is_sense = context not in (None, "gender", "plural")
        old = kept.pop((context, words), None) or (before.get(words, shared) if is_sense else None)
        message = catalogue.add(
            words,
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
    return (
        _header(language, decode(read_bytes(earlier)) if earlier else "").encode() + body.getvalue()
    )


def untranslated(localizer: Localizer) -> list[Version]:
    """The texts that will be printed in another language than the localizer's, in order."""
    language = localizer.code.partition("-")[0]
    versions = {localizer.version(text) for text in _texts(localizer.program, unused=False)}
    others = (v for v in versions if v.language.partition("-")[0] != language and _has_words(v))
    return sorted(others, key=lambda version: version.span)


def _wanted(program: Program, language: str) -> Iterator[_Wanted]:
    """A title that things of two kinds share has an entry for each, which names the kind."""
    senses: dict[str, set[str]] = {}
    own = [entity for entity in with_senses(program) if entity.title]
    own = [entity for entity in own if entity.home.module != STANDARD]
    for entity in own:
        senses.setdefault(source_of(entity), set()).add(in_sense(entity, None))
    homonyms = {
        entity.title.text.best("en").span: entity
        for entity in own
        if entity.title and len(senses[source_of(entity)]) > 1
    }
    for span, context, words, notes in _texts_and_names(program, language):
        yield span, in_sense(homonyms[span], context) if span in homonyms else context, words, notes


def _texts_and_names(program: Program, language: str) -> Iterator[_Wanted]:
    for text in _texts(program):
        source = text.best("en")
        if _has_words(source) and not text.find(language):
            others = (f"{v.language}: {v.written}" for v in text.versions if v is not source)
            yield source.span, None, source.written, tuple(others)
    for entity in _named(program):
        title = entity.title
        if title and (title.values or title.text.find(language)):
            continue
        span, words = title.text.best("en").span if title else entity.span, source_of(entity)
        if not title:
            yield span, None, words, ()
        if isinstance(entity, Kind | Thing) or (isinstance(entity, Field) and not entity.flag):
            yield span, "gender", words, (_GENDER,)
            yield from [] if entity.plural else [(span, "plural", words, (_PLURAL,))]


def _has_words(version: Version) -> bool:
    return any(c.isalpha() for part in version.parts if isinstance(part, str) for c in part)


def _header(language: str, earlier: str) -> str:
    """The header of the `earlier` catalogue, comments and all, with what it lacks of ours.

    Babel's own has the time of day in it, and drops the fields that it does not know.
    """
    found = _HEADER.match(earlier)
    pieces = re.findall(r'"(?:[^"\\\n]|\\.)*"', found["fields"]) if found else []
    kept = "".join(map(unescape, pieces)).split("\n")
    lines = {line.partition(":")[0].strip().lower(): line for line in kept if line.strip()}
    if "content-type" in lines:
        lines["content-type"] = _CONTENT_TYPE
    ours = (
        f"Language: {language.replace('-', '_')}",
        "MIME-Version: 1.0",
        _CONTENT_TYPE,
        "Content-Transfer-Encoding: 8bit",
        "X-Rulewright-Format: 1",
    )
    for line in ours:
        lines.setdefault(line.partition(":")[0].lower(), line)
    written = "".join(escape(f"{line}\n") + "\n" for line in lines.values())
    return f'{found["comments"] if found else ""}msgid ""\nmsgstr ""\n{written}\n'


def _named(program: Program) -> Iterator[Entity]:
    """Whatever may be printed by its bare name, if it has no title."""
    yield from (*program.kinds, *program.tracks, *program.variants)
    yield from (line.record for line in program.campaign.handed)
    yield from (phrase for phrase in program.phrases if phrase.role == "phase")
    yield from (field for kind in program.kinds for field in kind.fields if not field.derived)
    things = (thing for thing in program.things if thing and thing not in program.players)
    yield from (thing for thing in things if not thing.parent and thing.original in (None, thing))


def _texts(program: Program, *, unused: bool = True) -> Iterator[Text]:
    """Whatever players may read: not the titles of tests, questions and bots.

    Without `unused`, a bare condition or value counts only if a rule leads to it.
    """
    phrases = [p for p in program.phrases if unused or not p.expression or p.title or p.explanation]
    waiting: list[object] = [
        *(program.modules, program.kinds, program.things, program.texts, program.tracks),
        *(phrases, program.play, program.variants, program.passages, program.words),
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
            # The texts of other hints name files, fonts and colours.
            printed = part.words[:2] in (("card", "index"), ("card", "back"), ("card", "show"))
            waiting += part.words[1:] if printed or part.words[:1] == ("count",) else ()
        elif has(kind := type(part)) and kind is not Span and id(part) not in seen:
            seen.add(id(part))
            # An option's scores are a bot's.
            names = (attribute.name for attribute in fields(kind))
            waiting += (getattr(part, name) for name in names if name != "scores")
