"""What may be written at one place of a file, and which names are known there.

The file is as it stands now, and the game as it was last read. So that no new reading is waited
for, only the lines that lead down to the cursor are checked again, against a copy of its context.
"""

from collections.abc import Iterator
from contextlib import suppress

from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.templates import Slot, Template, built_in, of_phrase
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.elaborate import block_statements, queries, reactions
from rulewright.dsl.elaborate.coercions import any_value, below
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.elaborate.mixfix import elaborate
from rulewright.dsl.elaborate.overloads import STEP_ROLES, VALUE_ROLES
from rulewright.dsl.elaborate.phrase_bodies import read_let
from rulewright.dsl.elaborate.phrase_references import target
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Kind
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import TEXT, YES_NO, ListType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.collect import declaring_words
from rulewright.dsl.resolve.context import AlreadyReported, ErrorLog, OptionTable
from rulewright.dsl.resolve.scope import Readings, Scope
from rulewright.dsl.resolve.typenames import type_named
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import rules
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tokenizer import SourceFragment
from rulewright.dsl.syntax.tree import Hole, Tokens, Word, keys
from rulewright.dsl.value_classes import evolve, frozen

UNREAD = (CompileError, MatchFailure, AlreadyReported)
"""What the checker raises at a line that is still being typed."""

_PROBE = "__cursor__"
_NOT_OFFERED = (
    *("heading", "shield", "token", "card", "thing_declaration", "setting_change", "flag_value"),
)
"""Rules for which a game's own kinds, settings and flags make better offers."""
_IN_VARIANT = ("variant_relation", "paragraph")
_OVERRIDE = Template(("override", Slot("rule", "overridden"), ":"))
_GIVING = {"let", "as", "chooses", "pick"}


@frozen
class Context:
    scope: Scope
    templates: list[Template]


def context_of(reading: Snapshot, file: str, lines: list[Line]) -> Context:
    """The last of `lines` is the cursor's, and stands in the others."""
    program = evolve(reading.program, texts=list(reading.program.texts))
    context = evolve(
        reading.context,
        program=program,
        elaborate=elaborate,
        log=ErrorLog(),
        agenda=evolve(reading.context.agenda, postponed=[]),
        options=OptionTable(dict(reading.context.options.names)),
        budget=evolve(reading.context.budget),
    )
    layer = reading.layer(file)
    return _Walk(reading).declarations(Scope(context, layer, layer.home), lines)


def phrases(scope: Scope, roles: tuple[str, ...]) -> list[Phrase]:
    seen = (each.phrase for each in scope.context.phrases.entries if scope.layer.sees(each.layer))
    return [phrase for phrase in seen if phrase.role in roles and phrase.name != "play"]


def step_templates(scope: Scope) -> list[Template]:
    return [*map(of_phrase, phrases(scope, STEP_ROLES)), *built_in("step")]


@frozen
class _Walk:
    """Each method is given the lines from the one that it reads down to the cursor's."""

    reading: Snapshot

    def declarations(
        self, scope: Scope, lines: list[Line], own: tuple[str, ...] = ("heading",)
    ) -> Context:
        line, *inner = lines
        if not inner:
            return Context(scope, [*_makers(scope), _OVERRIDE, *built_in(*_declarations(), *own)])
        word, *names = line.names[line.first == "override" :] or [""]
        kind = scope.context.names.kind(word, scope.layer)
        if kind and (word not in declaring_words() or _is_a_thing(line)):
            return self.thing(_made_for(scope, line), kind, lines)
        match word:
            case "variant" | "for" | "props" | "chapter":
                return self.declarations(scope, inner, _IN_VARIANT * (word == "variant"))
            case "effect" | "event" | "phase" | "play":
                return _steps(_with_holes(scope, line), lines, ("log", "silent", "paragraph"))
            case "condition" | "value" | "always" | "never" | "possible" | "challenge":
                last = "case" if word == "value" else "condition"
                return Context(_with_lets(_with_holes(scope, line), lines), built_in(last, "let"))
            case "before" | "after" | "on" | "instead":
                return _steps(_reacting(scope, line), lines)
            case "example":
                return _example(scope, lines)
            case "question":
                return _steps(_made_for(scope, line), lines, ("measure",))
            case "policy":
                return Context(self.preferring(scope, inner[0]), built_in("preference"))
            case "zone":
                return Context(scope, built_in("starts_with", "description"))
            case "kind" | "extend" if names:
                if kind := scope.context.names.kind(names[0], scope.layer):
                    return self.kind(scope, kind, inner)
                with suppress(*UNREAD):
                    if isinstance(type_ := scope.thing(line.head[1:]).type, ThingType):
                        return self.thing(scope, type_.kind, lines)
                return Context(scope, _keyword_lines("kind_line", "field_declaration"))
        return Context(scope, built_in("description"))

    def kind(self, scope: Scope, kind: Kind, lines: list[Line]) -> Context:
        scope = scope.about(any_value(ThingType(kind)), "this")
        if len(lines) == 1:
            own = _keyword_lines("kind_line", "field_declaration")
            return Context(scope, [*_headings(scope, kind), *own])
        return _answering(scope, kind, lines) or Context(scope, built_in("description"))

    def thing(self, scope: Scope, kind: Kind, lines: list[Line]) -> Context:
        outer, inner = scope, lines[1:]
        names = lines[0].names[1:2]
        near = [t for t in kind.things if t.letter in names and outer.near in (None, t.parent)]
        scope = evolve(scope, subjects=(), near=next(iter(near), outer.near))
        scope = scope.about(any_value(ThingType(kind)), "this")
        parts = self.parts(scope, kind)
        if len(inner) > 1:
            if found := _answering(scope, kind, inner):
                return found
            for template, part in parts:
                if template.parts[0] == inner[0].first:
                    return self.thing(scope, part, inner)
            if inner[0].begins(n.Reaction):
                return _steps(_reacting(scope, inner[0]), inner)
        own = [*(template for template, _ in parts), *_fields(kind), *_headings(scope, kind)]
        own += built_in(*_in_thing(scope, kind))
        if event := reactions.event_headed(scope, kind, ()):
            found = _steps(scope.with_locals(*event.parameters), lines)
            return evolve(found, templates=found.templates + own * (len(inner) == 1))
        return Context(scope, own)

    def parts(self, scope: Scope, whole: Kind) -> list[tuple[Template, Kind]]:
        """How each thing that may stand inside one of this kind is written."""
        lines = [
            line for upper in whole.lineage() for line in self.reading.clauses(upper, n.Contains)
        ]
        named = (
            scope.context.names.kind(name, scope.layer) for line in lines for name in line.names[1:]
        )
        found: list[tuple[Template, Kind]] = []
        for inner in filter(None, named):
            for kind in (inner, *below(inner)):
                written = [_written(kind, line) for line in self.reading.clauses(kind, n.Written)]
                words = [upper.name for upper in kind.lineage() if upper.parent][
                    : 1 + (kind is inner)
                ]
                rest = (Slot("name", "name", one_item=True), Slot("Title", "title", True), ":")
                own = written or [Template((word, *rest), kind) for word in words]
                found += [(template, kind) for template in own if template.parts]
        return found

    def preferring(self, scope: Scope, line: Line) -> Scope:
        """A preference knows what is known at its option."""
        scope = scope.naming("me", any_value(ThingType(scope.context.kind("player"))))
        for phrase in self.reading.program.phrases:
            for option in walk(phrase.body):
                if isinstance(option, s.Option) and [option.name] == line.names[1:2]:
                    picks = (local for local, _ in option.picks)
                    scope = scope.with_locals(*phrase.parameters, *picks)
        return scope


def _is_a_thing(line: Line) -> bool:
    """A game's own kind may be called `event` or `rule`."""
    with suppress(*UNREAD):
        return bool(line.match(n.ThingDeclaration))
    return False


def _makers(scope: Scope) -> Iterator[Template]:
    """The declarations that a game adds: a thing of each kind, a value for each setting."""
    program = scope.context.program
    for name, named in scope.context.names.visible(scope.layer):
        if isinstance(named, Kind) and named.parent and name == named.name:
            fixed = named.home.module == STANDARD and name in (
                "player",
                "cell",
                "direction",
                "board",
            )
            if not fixed:
                yield Template(
                    (name, Slot("name", "name", one_item=True), Slot("Title", "title", True)), named
                )
    for setting in program.settings:
        yield Template((setting.name, "=", Slot("value", setting.type)), setting)


def _fields(kind: Kind) -> Iterator[Template]:
    for field in kind.all_fields():
        if field.flag:
            yield Template(tuple(field.name.split()), field)
        elif field.type == TEXT:
            yield Template((field.name, Slot("Text", "text", True)), field)
        elif not field.derived:
            yield Template((field.name, ":", _value_of(field)), field)


def _value_of(field: Field) -> Slot:
    if field.axis:
        return Slot(f"amounts of {field.axis.plural_name}", ListType(ThingType(field.axis)))
    return Slot(
        "condition" if field.deferred else "value", YES_NO if field.deferred else field.type
    )


def _written(kind: Kind, line: Line) -> Template:
    fields = {field.name: field for field in kind.all_fields()}
    parts: list[str | Slot] = []
    with suppress(*UNREAD):
        for item in line.parse(n.Written).pattern:
            field = fields.get(item.name.key) if isinstance(item, Hole) else None
            parts.append(Slot(field.name, field.type) if field else item.key)
    return Template(tuple(parts), kind)


def _headings(scope: Scope, kind: Kind) -> Iterator[Template]:
    for heading in reactions.headings_of(scope, kind):
        words = tuple(heading.split())
        yield Template((*words, ":"), reactions.event_headed(scope, kind, words))


def _declarations() -> list[str]:
    """The rules of the declarations that are written alike in every game."""
    return [rule for rule in rules.choices("declaration") if rule not in _NOT_OFFERED]


def _keyword_lines(rule: str, *others: str) -> list[Template]:
    """The lines of that rule that begin with a keyword, and those of the other rules."""
    lines = (each for each in rules.choices(rule) if each not in _NOT_OFFERED)
    own = [each for each in built_in(*lines) if isinstance(each.parts[0], str)]
    return [*own, *built_in(*others)]


def _in_thing(scope: Scope, kind: Kind) -> list[str]:
    """The rules of the built-in lines that a thing of this kind may have."""
    found = ["copies", "starts_in", "back", "description", "reaction", "modifier"]
    found += ["starts_with"] if kind.holding else []
    found += ["faces"] if kind.is_a(scope.context.kind("die")) else []
    return found + (
        ["grid", "row", "key", "link"] if kind.is_a(scope.context.kind("board")) else []
    )


def _answering(scope: Scope, kind: Kind, lines: list[Line]) -> Context | None:
    event = lines[0].names and reactions.event_headed(scope, kind, tuple(lines[0].names))
    return _steps(scope.with_locals(*event.parameters), lines) if event else None


def _with_holes(scope: Scope, line: Line) -> Scope:
    with suppress(*UNREAD):
        said = line.parse(n.DECLARATION)
        pattern = said.pattern if isinstance(said, n.PhraseDeclaration) else ()
        shape = tuple(key for key in keys(pattern) if key)
        usual = [
            p
            for p in phrases(scope, STEP_ROLES + VALUE_ROLES)
            if of_phrase(p).words == " ".join(shape)
        ]
        holes = [item for item in pattern if isinstance(item, Hole)]
        for place, hole in enumerate(holes):
            with suppress(*UNREAD, IndexError):
                inherits = line.first == "override" and not hole.type
                type_ = (
                    usual[-1].parameters[place].type
                    if inherits
                    else type_named(hole.type or (hole.name,), scope)
                )
                scope = scope.with_locals(x.Local(hole.name.key, type_, hole.span))
    return scope


def _reacting(scope: Scope, line: Line) -> Scope:
    with suppress(*UNREAD):
        return target(line.parse(n.Reaction).occasion, STEP_ROLES, scope).within(scope)
    return scope


def _made_for(scope: Scope, line: Line) -> Scope:
    """With the names that its `for each` gives."""
    with suppress(*UNREAD):
        said = line.match(n.Question) or line.parse(n.ThingDeclaration)
        for each in said.binders if isinstance(said, n.Question) else said.dimensions:
            scope = scope.with_locals(queries.binding(scope, each.run)[0])
    return scope


def _above(lines: list[Line]) -> list[Line]:
    """The lines of the first one's block that come before the second."""
    block = lines[0].children
    return block[: block.index(lines[1])] if lines[1] in block else []


def _with_lets(scope: Scope, lines: list[Line]) -> Scope:
    for line in _above(lines):
        with suppress(*UNREAD):
            scope = read_let(line, scope) if line.begins(n.Let) else scope
    return scope


def _example(scope: Scope, lines: list[Line]) -> Context:
    for line in _above(lines):
        if line.begins(n.Given):
            block = line.body if len(line.names) == 1 else [line.after_first]
            scope = block_statements.block_and_scope(_giving(block), scope)[1]
    if len(lines) == 2:
        return Context(scope, built_in("setup", "printed", "script_line"))
    if lines[1].first == "then":
        return Context(scope, built_in("condition"))
    if len(lines[1].names) == 1:
        return _steps(scope, lines[1:])
    return _steps(scope, [lines[0], lines[1].after_first, *lines[2:]])


def _giving(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.has_block and _GIVING.intersection(line.names)]


def _steps(scope: Scope, lines: list[Line], first: tuple[str, ...] = ()) -> Context:
    """Checks the steps that give names, with a probe in place of the cursor's, to see its scope."""
    choosing = len(lines) > 2 and lines[-2].names[-1:] == ["chooses"]
    probe = f"option if {_PROBE}" if choosing else f"requires {_PROBE}"
    block = [Line(SourceFragment(probe, "", 1))]
    for place in range(len(lines) - 2, 0, -1):
        line = lines[place]
        before = _giving(_above(lines[place:]))
        text = line.written.text if line.opens else _head_text(line)
        if line.first in ("if", "else", "otherwise", "repeat", "step"):
            text = "quietly"
        block = [Line(evolve(line.written, text=text), True, before + block)]
    seen: list[Scope] = []

    def probed(run: Tokens, at: Scope) -> Readings:
        if isinstance(run[0], Word) and run[0].key == _PROBE:
            seen.append(at)
        return elaborate(run, at)

    scope.context.elaborate = probed
    block_statements.block(_giving(_above(lines)) + block, scope)
    scope = seen[-1] if seen else scope
    if choosing:
        return Context(scope, built_in("option"))
    return Context(scope, [*step_templates(scope), *built_in(*first * (len(lines) == 2))])


def _head_text(line: Line) -> str:
    """Of a line whose block follows its colon, what stands before that."""
    text = line.written.text
    if line.inline is None:
        return text
    return text[: len(text) - len(line.inline.written.text.lstrip())].rstrip().removesuffix(":")
