"""Flags: what is said of whoever has one, and the markers that show them at the table."""

from __future__ import annotations

import re
from functools import partial

from rulewright.compiler.wording import clauses, directives, noun_phrases
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.language import rewritten
from rulewright.compiler.wording.rich_text import Runs, edited, plain
from rulewright.compiler.wording.scope import Scope, Writer
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.types import ThingType, YesNoType

_FEW_COMPONENTS = 2


def title(scope: Scope, flag: Field) -> Runs:
    """Its title, with the verb that it needs: a player "has passed", and never "is passed"."""
    own = scope.localizer.name(flag).plain
    is_a_players = flag.owner and flag.owner.is_a(scope.writer.program.standard["player"])
    deed = is_a_players and rewritten(plain(own), scope.localizer.language.grammar["deed_flags"])
    return (deed,) if deed and scope.can_say("marker.named") else own


def said_of(scope: Scope, read: x.FieldValue) -> Runs:
    """Its title, with "your" for "its" if it is said of you: "on your first turn"."""
    if not scope.is_you(read.owner):
        return title(scope, read.field)
    yours = scope.localizer.language.grammar["possessives"]
    addressed = partial(re.sub, r"\w+", lambda word: yours.get(word[0], word[0]))
    return tuple(edited(run, addressed) for run in title(scope, read.field))


def agrees(scope: Scope, read: x.FieldValue) -> bool:
    """Whether its title can be said of this owner, whose gender may not be that of its kind."""
    thing, kind = scope.thing(read.owner), read.field.owner
    genders = {scope.localizer.name(each).gender for each in (thing, kind) if each} - {None}
    return read.field.flag and bool(read.owner) and len(genders) < 2


def is_adjective(scope: Scope, flag: Field) -> bool:
    """Whether it follows "is", and has no verb of its own as "has moved" does."""
    verb = scope.localizer.language.grammar["flag_verb"]
    return flag.flag and not re.match(verb, plain(title(scope, flag)))


def statement(scope: Scope, read: x.FieldValue, change: str | None) -> Runs:
    """The title of a track, if that is a sentence such as "the lamp is lit"; with its verb as the
    grammar's list of that name would `change` it."""
    if read.owner or read.index or read.field in scope.writer.program.campaign.received:
        return ()
    said, grammar = plain(scope.localizer.name(read.field).plain), scope.localizer.language.grammar
    if not (scope.can_say("marker.named") and rewritten(said, grammar["now"])):
        return ()
    scope.writer.read.add(read.field)
    return (rewritten(said, grammar[change]) or said if change else said,)


def lists_components(program: Program) -> bool:
    """Whether the designer says what the box holds, in more than a line or two."""
    return sum(passage.role == "component" for passage in program.passages) > _FEW_COMPONENTS


def is_introduced(writer: Writer, field: Field) -> bool:
    """Whether the sheet should say how to keep it: a generated sentence changes it, in a game that
    does not list its own components."""
    return field in writer.changed_in_print and not lists_components(writer.program)


def has_marker(scope: Scope, flag: Field) -> bool:
    """Whether the sheet lists markers for it. A game that lists its own components has none."""
    writer = scope.writer
    if not (isinstance(flag.type, YesNoType) and is_introduced(writer, flag)) or flag.derived:
        return False
    if (
        flag.default
        or any(flag.values.values())
        or flag.secret
        or flag.home.module == STANDARD
        or flag in writer.program.campaign.received
    ):
        return False
    is_hidden = directives.mark(flag, "nothing") or directives.is_secret(writer.program, flag)
    is_a_sentence = not flag.owner and rewritten(
        plain(scope.localizer.name(flag).plain), scope.localizer.language.grammar["now"]
    )
    words = set(scope.localizer.text(flag).split())
    is_personal = words & scope.localizer.language.grammar["possessives"].keys()
    return scope.can_say("marker.named") and not (is_hidden or is_a_sentence or is_personal)


def marker(scope: Scope, flag: Field) -> Name:
    """ "“Stuck” marker", as a noun."""
    scope.writer.read.add(flag)
    said = scope.say("marker.named", x=flag)
    return scope.localizer.noun(said, "masculine", common=True)


def set_aside(scope: Scope, flag: Field) -> Runs:
    """A step of the set-up, which says what the marker means."""
    if not (flag.owner and flag.flag):
        key = "marker.aside" if flag.owner or flag.axis else "marker.aside_one"
        return scope.say(key, x=scope.localizer.name(flag))
    bearer, kind = x.Local("", ThingType(flag.owner), flag.span), scope.localizer.name(flag.owner)
    is_a_player = flag.owner.is_a(scope.writer.program.standard["player"])
    one = fixed(
        scope.say(f"marker.{'holder' if is_a_player else 'bearer'}", x=kind), gender=kind.gender
    )
    read = x.FieldValue(flag, x.LocalValue(bearer, bearer.type), None, flag.type)
    meaning = clauses.clause(scope.naming(bearer, one), read)
    return scope.say("marker.aside_meaning", x=scope.localizer.name(flag), clause=meaning)


def marked(scope: Scope, read: x.FieldValue, table: str) -> Runs:
    """What `table` says of a flag's marker: that it is `put` or `removed`, `there` or `absent`."""
    piece = marker(scope, read.field)
    if not (spot := read.index or read.owner):
        return scope.say(f"marker.{table}.table", x=piece)
    place = noun_phrases.term(scope, spot)
    if read.index and read.owner:
        whose = fixed(noun_phrases.possessed(scope, piece, read.owner))
        return scope.say(f"marker.{table}.own", x=whose, place=place)
    key = "player" if noun_phrases.is_player(scope, spot) else "thing"
    own = fixed(noun_phrases.possessed(scope.about(spot), piece, spot))
    return scope.say(f"marker.{table}.{key}", x=piece, place=place, own=own)


def change(scope: Scope, target: x.FieldValue | x.LocalValue, value: x.Expression) -> Runs:
    """ "Take a “stuck” marker", or "you are now stuck" for a flag that has no markers."""

    def becoming(holds: bool) -> Name:
        if isinstance(target, x.FieldValue):
            if said := statement(scope, target, "now" if holds else "no_longer"):
                return fixed(said)
            scope.writer.read.add(target.field)
            if has_marker(scope, target.field):
                said = marked(scope, target, "put" if holds else "removed")
                is_sure = holds or scope.tested == target or not scope.is_you(target.owner)
                return fixed(said if is_sure else scope.say("marker.if_any", x=fixed(said)))
            if target.owner and is_adjective(scope, target.field) and not target.index:
                who, flag = noun_phrases.term(scope, target.owner), fixed(said_of(scope, target))
                return fixed(scope.say(f"flag.{'now' if holds else 'no_longer'}", x=who, flag=flag))
        return fixed(scope.say("flag.note", clause=clauses.clause(scope, target, not holds)))

    if isinstance(value, x.Literal):
        return becoming(bool(value.value)).plain
    test = clauses.clause(scope, value)
    return scope.say("either", then=becoming(True), clause=test, otherwise=becoming(False))
