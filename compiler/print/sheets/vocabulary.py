"""A ruleset's vocabulary: all that a scenario built on it may write. It is for its authors."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from rulewright.compiler.print.sheets import entries, rulebook
from rulewright.compiler.print.sheets.chapters import written_order
from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Entry,
    Paragraph,
    Section,
    Table,
)
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.wording import noun_phrases
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import sentence, stopped
from rulewright.compiler.wording.rich_text import Icon, Runs, Styled, merged, plain
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program import types as t
from rulewright.dsl.program.entities import Entity, Field, Kind, Setting
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.syntax import strings
from rulewright.dsl.value_classes import evolve

_ROLES = ("effect", "condition", "value", "event", "phase")
_MOST_THINGS = 16


def vocabulary(game: Compiled, writer: Writer) -> Document:
    program = game.program
    sections: dict[str, list[Block]] = {
        "settings": _table(
            writer,
            "setting",
            [_stored(game, writer, s) for s in program.settings if _is_own(program, s)],
        ),
        "kinds": [entry for kind in program.kinds if (entry := _kind(game, writer, kind))],
        "tracks": _table(
            writer,
            "track",
            [_stored(game, writer, f) for f in program.tracks if _is_own(program, f)],
        ),
        **{f"{role}s": list(_phrases(writer, role)) for role in _ROLES},
        "variants": _table(
            writer,
            "variant",
            [
                _variant(writer, v)
                for v in program.variants
                if _is_own(program, v) and v.is_playable
            ],
        ),
    }
    use = () if program.root.name == STANDARD else _code(f"use {program.root.name}")
    opening = [*entries.prose(writer, program.root), Paragraph(words(writer, "vocabulary.about"))]
    return evolve(
        rulebook.titled(
            writer, merged((*words(writer, "vocabulary.title"), *((": ", *use) if use else ())))
        ),
        opening=tuple(opening),
        sections=tuple(
            Section(words(writer, f"vocabulary.{key}"), key, tuple(blocks))
            for key, blocks in sections.items()
            if blocks
        ),
    )


def _is_own(program: Program, entity: Entity) -> bool:
    return entity.home.module == program.root.name


def _code(text: str) -> Runs:
    return (Styled(text, "code"),)


def _table(writer: Writer, key: str, rows: list[tuple[Runs, Runs]]) -> list[Block]:
    head = (words(writer, f"vocabulary.{key}"), words(writer, "vocabulary.meaning"))
    return [Table(head, tuple(rows))] if rows else []


def _about(writer: Writer, entity: Entity, *, titled: bool = True) -> Runs:
    said = [writer.localizer.runs(entity)] if entity.title and titled else []
    said += [b.runs for b in entries.prose(writer, entity)[:1] if isinstance(b, Paragraph)]
    return (" ".join(plain(sentence(writer.localizer, runs)) for runs in said),)


def _variant(writer: Writer, variant: Entity) -> tuple[Runs, Runs]:
    return _code(variant.name), _about(writer, variant)


def _stored(game: Compiled, writer: Writer, entity: Field | Setting) -> tuple[Runs, Runs]:
    """As it is declared, with the value that it has unless a scenario says otherwise."""
    line = _bare(game.sources[entity.span.file].line(entity.span.line))
    if line.startswith("written "):
        line = f"{entity.name}: {t.spelling(entity.type)}"
    return _code(re.sub("^(setting|track) ", "", line)), _about(writer, entity)


def _bare(line: str) -> str:
    """Without its texts and its comment."""
    return (
        re.sub(rf" *(?:\b{strings.LANGUAGE} +)?(?:{strings.STRING})", "", line)
        .partition("#")[0]
        .strip()
    )


def _forms(game: Compiled, kind: Kind) -> list[str]:
    """The `written` lines in the block of its declaration."""
    own, *following = game.sources[kind.span.file].text.split("\n")[kind.span.line - 1 :]
    margin = len(own) - len(own.lstrip()) + 1
    inside = takewhile(lambda line: not line[:margin].strip()[:1].isalpha(), following)
    block = (line.strip() for line in inside)
    return [_bare(line.removeprefix("written ")) for line in block if line.startswith("written ")]


def _kind(game: Compiled, writer: Writer, kind: Kind) -> Entry | None:
    program = game.program
    fields = [field for field in kind.fields if _is_own(program, field)]
    things = [
        thing.name
        for thing in kind.things
        if thing.kind is kind and _is_own(program, thing) and not thing.parent
    ]
    if kind.holding and not kind.fields and len(kind.things) and not kind.title:
        return None
    if not (_is_own(program, kind) or fields or things):
        return None
    blocks = entries.prose(writer, kind)
    if _is_own(program, kind) and kind.title:
        blocks.insert(
            0, Paragraph(words(writer, "vocabulary.called", x=writer.localizer.text(kind)))
        )
    if kind.parent and kind.parent is not program.standard["thing"]:
        blocks.append(_fact(writer, "is_a", [kind.parent.name]))
    blocks += [_fact(writer, "written", forms)] if (forms := _forms(game, kind)) else []
    lists = (f for f in fields if f.derived and isinstance(f.type, t.ListType))
    parts = [field.name for field in lists if not field.title]
    blocks += [_fact(writer, "contains", parts)] if parts else []
    for event in program.phrases:
        subject, heading = event.subject, event.heading
        if heading and heading.words and subject and subject.type == t.ThingType(kind):
            under = _fact(writer, "headings", [" ".join(heading.words) + ":"])
            holes = _fact(writer, "holes", [hole.name for hole in event.parameters])
            blocks.append(Paragraph((*under.runs, " ", *holes.runs)))
    if things:
        blocks.append(
            _fact(writer, "things", things[:_MOST_THINGS] + ["…"] * (len(things) > _MOST_THINGS))
        )
    declared = [field for field in fields if field.title or not field.derived]
    blocks += _table(writer, "field", [_stored(game, writer, field) for field in declared])
    return Entry(_code(kind.name), "", tuple(blocks), "section") if blocks else None


def _fact(writer: Writer, key: str, names: list[str]) -> Paragraph:
    said = listed(writer.localizer.language, [_code(name) for name in names], "comma")
    return Paragraph(words(writer, f"vocabulary.{key}", x=fixed(said)))


def _phrases(writer: Writer, role: str) -> Iterator[Block]:
    program = writer.program
    phrases = [
        p
        for p in writer.anchors
        if p.role == role and _is_own(program, p) and p is not program.play
    ]
    phrases.sort(key=lambda phrase: written_order(program, phrase.home, phrase.span))
    for chapter, same in groupby(
        phrases, lambda p: p.home.chapter and writer.localizer.runs(p.home.chapter)
    ):
        table = _table(writer, "phrase", [_phrase(writer, phrase) for phrase in same])
        yield from (
            [Entry(chapter, "", tuple(table), "section")] if isinstance(chapter, tuple) else table
        )


def _phrase(writer: Writer, phrase: Phrase) -> tuple[Runs, Runs]:
    pattern = " ".join(
        part if isinstance(part, str) else f"{{{part.name}: {t.spelling(part.type)}}}"
        for part in phrase.pattern
    )
    scope = writer.scope()
    for hole in phrase.parameters:
        name = fixed((Styled(hole.name, "emphasis"),), numeric=isinstance(hole.type, t.NumberType))
        scope = scope.naming(hole, evolve(name, form=int(name.numeric), many=name.one))
    about = _about(writer, phrase, titled=phrase.role == "phase")
    if phrase.wording is None or (phrase.title and phrase.role == "phase"):
        return _code(pattern), about
    said = _as_text(writer, noun_phrases.worded(scope, phrase.wording))
    return _code(pattern), merged((*said, " " if plain(about) else "", *about))


def _as_text(writer: Writer, runs: Runs) -> Runs:
    """A hole's name keeps its small letter, and an icon is named."""
    named = merged(plain((run,)) if isinstance(run, Icon) else run for run in runs)
    return writer.localizer.language.spaced(stopped(writer.localizer, named))
