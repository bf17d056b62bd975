"""The thing that a rule is speaking of, which its next sentence may call "it".

A thing is the topic once a step has named it and nothing else that "it" could mean. It stays the
topic for as long as each further step does the same.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulewright.compiler.wording import directives
from rulewright.compiler.wording.interpolation import Name
from rulewright.compiler.wording.language import rewritten
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, definite, kind_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Kind
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import Part, children
from rulewright.dsl.value_classes import evolve

_OTHER_SUBJECTS = s.Draw | s.Choice | s.PickAtRandom | s.ForEach | s.Repeat | s.Described | s.Say


def can_be_it(scope: Scope, local: x.Local) -> bool:
    """Whether a pronoun can stand for it: it is no person, and its gender is known."""
    name = scope.names.get(local)
    if name is None or not isinstance(local.type, ThingType) or not scope.can_say("its"):
        return False
    is_person = _is_a_person(scope, local.type.kind)
    return scope.can_agree(name) and not (is_person or name.form or local in scope.writer.changing)


def _is_a_person(scope: Scope, kind: Kind) -> bool:
    return kind.is_a(scope.writer.program.standard["player"]) or bool(directives.mark(kind, "you"))


def sole_thing(scope: Scope, *parts: Part) -> x.Local | None:
    """The one thing that `parts` name, if they speak of no other that could be taken for it."""
    player = scope.writer.program.standard["player"]
    spoken_of = [(e, kind) for e in _expressions(scope, parts) if e and (kind := kind_of(e.type))]
    things = [e for e, kind in spoken_of if not (kind.is_a(player) or scope.is_you(e))]
    named = {e.local for e in things if isinstance(e, x.LocalValue)}
    only = named.pop() if len(named) == 1 else None
    if only is None or not can_be_it(scope, only) or None in _expressions(scope, parts):
        return None
    if any(_is_a_rival(scope, only, e) for e in things):
        return None
    # Where "its" and "their" are one word, a field that players have too would have two owners.
    if len(things) < len(spoken_of) and scope.localizer.language.grammar["genders"]:
        theirs = {scope.localizer.name(field).one for field in player.all_fields()}
        reads = (e for e in _expressions(scope, parts) if isinstance(e, x.FieldValue) and e.owner)
        own = (read.field for read in reads if read.field not in player.all_fields())
        return None if any(scope.localizer.name(field).one in theirs for field in own) else only
    return only


def _expressions(scope: Scope, parts: Iterable[Part]) -> Iterator[x.Expression | None]:
    """Those in `parts` as they will be worded, and none for a step with a subject of its own."""
    for part in parts:
        if isinstance(part, _OTHER_SUBJECTS):
            yield None
            continue
        if isinstance(part, x.Expression):
            part = scope.resolved(part)
            yield part
        yield from _expressions(scope, children(part))


def _is_a_rival(scope: Scope, thing: x.Local, other: x.Expression) -> bool:
    """Whether "it" could be taken for `other`. It is never a zone, or a name such as a suit."""
    kind, own, standard = kind_of(other.type), kind_of(thing.type), scope.writer.program.standard
    if isinstance(other, x.LocalValue) or not (kind and own):
        return False
    if kind.is_a(own) or own.is_a(kind):
        return True
    owner = other.owner if isinstance(other, x.FieldValue) else None
    is_its_own = owner is not None and scope.resolved(owner) == x.LocalValue(thing, thing.type)
    is_piece = any(kind.is_a(standard[sort]) for sort in ("card", "token", "cell"))
    return is_piece or not (kind.holding or isinstance(other, x.Literal) or is_its_own)


def is_named_outright(scope: Scope, thing: x.Local | None, step: s.Step) -> bool:
    """Whether `step` is about `thing`, and does not only use one of its figures."""
    match step:
        case s.Assign(target=x.FieldValue(owner=owner), value=value):
            named = [owner, value]
        case s.Do(arguments=arguments):
            named = list(arguments)
        case s.MoveTo(things=things) | s.Show(things=things) | s.Hide(things=things):
            named = [things]
        case _:
            return False
    found = (scope.resolved(e) for e in named if e)
    return any(isinstance(e, x.LocalValue) and e.local is thing for e in found)


def carried_into(scope: Scope, *parts: Part) -> Scope:
    """The scope for wording `parts`: it keeps its topic only if that is their sole thing."""
    if scope.topic is None or sole_thing(scope, *parts) is scope.topic:
        return scope
    return evolve(scope, topic=None)


def as_subject(scope: Scope, runs: Runs) -> Runs:
    """`runs`, with "it" if they begin with the name of the topic."""
    if scope.topic is None:
        return runs
    name = scope.names[scope.topic]
    rest = without_start(runs, plain(name.plain) + " ")
    if not rest:
        return runs
    first, *others = merged((*scope.say("subject", x=name), " ", *rest))
    idioms = scope.localizer.language.grammar["after_it"]
    return (edited(first, lambda text: rewritten(text, idioms) or text), *others)


def shortened(scope: Scope, line: Line) -> Line:
    """`line`, with "it" as its subject if that subject is the topic."""
    if scope.topic is None or line.subject != plain(scope.names[scope.topic].plain):
        return line
    it = plain(scope.say("subject", x=scope.names[scope.topic]))
    return evolve(line, runs=as_subject(scope, line.runs), subject=it)


def named_first(scope: Scope, test: x.Expression, said: Runs) -> Name | None:
    """The thing that is the subject of "if …", where a pronoun may then stand for it. It is the
    one that a track holds, or has a name of its own and a gender that the pronoun suits."""
    if not scope.can_say("subject"):
        return None
    parts = [e for e in _expressions(scope, [test]) if e and isinstance(e.type, ThingType)]
    names = [scope.localizer.name(thing) for e in parts if (thing := scope.thing(e))]
    genders = scope.localizer.language.grammar["genders"] or ["neuter"]
    name = names[0] if len(names) == 1 and names[0].gender in genders else None
    match parts if not isinstance(test, x.Logic) else ():
        case [x.FieldValue(track, None, None, ThingType(kind))] if not _is_a_person(scope, kind):
            role = definite(scope.localizer.name(track))
            name = role if scope.can_agree(role) and not role.form else None
    is_first = name and plain(said).startswith(plain(scope.say("if", clause=name)) + " ")
    return name if is_first else None


def with_pronoun(scope: Scope, name: Name | None, lines: list[Line]) -> list[Line]:
    """`lines`, with a pronoun for `name` if the first begins with it."""
    rest = name and lines and without_start(lines[0].runs, plain(name.plain) + " ")
    if not (name and rest) or lines[0].closed:
        return lines
    it = plain(scope.say("subject", x=name))
    runs = (edited(rest[0], lambda text: f"{it} {text}"), *rest[1:])
    return [evolve(lines[0], runs=runs, subject=it), *lines[1:]]
