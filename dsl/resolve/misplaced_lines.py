"""The message for a line that means nothing in the kind or the thing where it stands."""

from itertools import takewhile

from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import match_errors
from rulewright.dsl.elaborate.reactions import headings_of
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.types import ThingType, describe
from rulewright.dsl.resolve.collect import declaring_words
from rulewright.dsl.resolve.instances import InstanceBuilder
from rulewright.dsl.resolve.metadata import describing_words
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import rules, syntax_errors
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import COMMON_LANGUAGES
from rulewright.dsl.syntax.tree import Quoted, keys, span_of


def no_such_line(
    builder: InstanceBuilder, kind: Kind, line: Line, scope: Scope, thing: Thing | None
) -> CompileError:
    """With no `thing`, the line is in the kind's own declaration."""
    message, span = (
        Message("things.no-such-line", type=describe(ThingType(kind))),
        span_of(line.head),
    )
    own = _openings(builder, kind, scope)
    said = " ".join(word for word in keys(line.head) if word)
    if len(line.run) == 1 and any(field.name == said for field in kind.all_fields()):
        return CompileError(
            "syntax",
            Message("things.needs-value", name=said),
            span,
            Message("things.form-of-value", name=said),
        )
    for rule in (n.StartsIn, n.StartsWith) if thing else (n.ReachedWhen,):
        if said in _built_in_openings(rules.rule_name(rule)):
            return syntax_errors.misfit(line, rule, None)
    if hint := _is_optional(builder, kind, line) or _belongs_elsewhere(
        builder, line, scope, thing, own
    ):
        return CompileError("unknown-field", message, span, hint)
    known = [*own, *_built_in_openings("thing_line" if thing else "kind_line")]
    words = said.split()
    starts = [" ".join(words[:count]) for count in range(min(len(words), 3), 0, -1)]
    for vocabulary in (own, known):
        for start in (start for start in starts if start not in known):
            alike = [opening for opening in vocabulary if opening.count(" ") == start.count(" ")]
            if hint := did_you_mean(start, alike):
                return CompileError("unknown-field", message, span, hint)
    if thing is None and len(line.head) > 1 and line.inline is None:
        hint = Message("things.field-needs-colon", word=line.first)
        return CompileError("unknown-field", message, span, hint)
    shapes = [" ".join(word or "{…}" for word in form.shape) for form in builder.forms_in(kind)]
    notes = match_errors.phrase_notes(
        match_errors.nearest_phrases(line.run, [*shapes, *headings_of(scope, kind)])
    )
    own = [*own, "text"] if own and isinstance(line.head[-1], Quoted) else own
    notes = notes or [
        Message("things.lines-allowed", names=list(dict.fromkeys(own or describing_words())))
    ]
    return CompileError("unknown-field", message, span, notes=notes)


def _is_optional(builder: InstanceBuilder, kind: Kind, line: Line) -> Message | None:
    """What a game must declare to get the field that a line names."""
    for upper in kind.lineage():
        for dropped, scope in builder.kinds[upper].dropped:
            if dropped.first == line.first and dropped.match(n.FieldDeclaration) is not None:
                wanted = scope.kind(scope.only_with[-1][0])
                return Message("optional.declare-one", field=line.first, kind=wanted.name)
    return None


def _built_in_openings(rule: str) -> list[str]:
    """The keywords that each line of that rule begins with, such as `starts in`."""
    own = [each for each in rules.choices(rule) if each not in rules.choices("card_effect")]
    outlines = (outline for each in own for outline in rules.usual_outlines(each))
    starts = (takewhile(lambda part: str(part).isalpha(), outline) for outline in outlines)
    return [opening for start in starts if (opening := " ".join(map(str, start)))]


def _openings(builder: InstanceBuilder, kind: Kind, scope: Scope) -> list[str]:
    """The words that begin the lines that its things have, and others do not."""
    forms = builder.forms_in(kind)
    inner = [each for each in builder.kinds_in(kind) if not builder.kinds[each].forms]
    return [
        *(upper.name for each in inner for upper in each.lineage() if upper.parent),
        *(form.opening for form in forms),
        *headings_of(scope, kind),
        *(field.name for field in reversed(kind.all_fields()) if not field.derived),
    ]


def _belongs_elsewhere(
    builder: InstanceBuilder, line: Line, scope: Scope, thing: Thing | None, own: list[str]
) -> Message | None:
    def fits(openings: list[str]) -> bool:
        return any(line.names[: len(words)] == words for words in map(str.split, openings))

    if fits(own):
        return None
    if line.first in COMMON_LANGUAGES:
        return Message("things.indent-translation")
    if thing and thing.parent and fits(_openings(builder, thing.parent.kind, scope)):
        return Message("things.indented-too-far", type=describe(ThingType(thing.parent.kind)))
    for inner in builder.kinds_in(thing.kind) if thing else ():
        if fits(_openings(builder, inner, scope)):
            return Message("things.indent-under", type=describe(ThingType(inner)))
    is_kind = scope.context.names.kind(line.first, scope.layer) is not None
    if (is_kind and len(line.head) > 1 and thing) or line.first in declaring_words():
        return Message("declarations.to-the-margin")
    for lower in thing.kind.children if thing else ():
        if thing and fits(_openings(builder, lower, scope)):
            return Message(
                "things.indented-too-little", type=describe(ThingType(lower)), line=thing.span.line
            )
    return None
