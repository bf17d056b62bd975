"""Steps of one line: the game's own effects, and then the built-in ones."""

from collections.abc import Callable
from itertools import groupby
from typing import Literal

from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import choices, match_errors, operators, several
from rulewright.dsl.elaborate.atoms import whole_field
from rulewright.dsl.elaborate.coercions import (
    as_list,
    held_by,
    is_any_copy,
    item_type,
    plain,
    read,
    related,
)
from rulewright.dsl.elaborate.interpolation import wording
from rulewright.dsl.elaborate.match_failure import MatchFailure, closer, miss
from rulewright.dsl.elaborate.overloads import STEP_ROLES, best_use
from rulewright.dsl.elaborate.patterns import fits
from rulewright.dsl.elaborate.phrase_references import phase_called
from rulewright.dsl.elaborate.suggestions import suggest_step, title_for_name
from rulewright.dsl.elaborate.turns import passing_over_the_eliminated
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.revealing import add_revealed_flag
from rulewright.dsl.program.text import Slot, Text, Version
from rulewright.dsl.program.types import (
    NUMBER,
    TEXT,
    YES_NO,
    ListType,
    NumberType,
    ThingType,
    describe,
)
from rulewright.dsl.resolve.context import AlreadyReported
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import rules
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import COMMON_LANGUAGES
from rulewright.dsl.syntax.tree import Quoted, Tokens, Word, keys, name_in, shown, span_of
from rulewright.dsl.value_classes import evolve

Built = s.Step | tuple[s.Block, Scope]
"""A step; or the steps that a line stands for, and the names known after them."""


def action(line: Line, run: Tokens, scope: Scope) -> tuple[s.Block, Scope]:
    nearest = None
    try:
        if use := best_use(scope, run, STEP_ROLES):
            step = s.Do(line.span, use.entry.phrase, use.arguments)
            step = passing_over_the_eliminated(step, scope)
            scope.context.note(run, step)
            return (step,), scope
    except MatchFailure as failure:
        nearest = failure
    for name, holes in fits("simple_step", run):
        try:
            if name:
                built = BUILDERS[name](scope, line.span, *holes)
                return built if isinstance(built, tuple) else ((built,), scope)
        except MatchFailure as failure:
            nearest = closer(nearest, failure)
    raise title_for_name(run, scope) or _no_step(line, run, scope, nearest)


def _no_step(line: Line, run: Tokens, scope: Scope, nearest: MatchFailure | None) -> CompileError:
    known = [*match_errors.phrases_for(scope, *STEP_ROLES), *_built_in()]
    if nearest is None:
        mistake = match_errors.no_phrase(scope, Message("steps.no-phrase"), run, known)
        if not _advise(mistake, run, scope) and not mistake.diagnostic.hint:
            mistake.diagnostic = evolve(mistake.diagnostic, hint=_out_of_place(line, run, scope))
        return mistake
    mistake = nearest.explain()
    _advise(mistake, run, scope)
    if not mistake.diagnostic.hint and mistake.diagnostic.code == "no-phrase":
        notes = list(mistake.diagnostic.notes) or match_errors.phrase_notes(
            match_errors.nearest_phrases(run, known)
        )
        mistake.diagnostic = evolve(mistake.diagnostic, notes=tuple(notes))
    return mistake


def _advise(mistake: CompileError, run: Tokens, scope: Scope) -> bool:
    """Gives it the step that was meant, if one is found. A fix rewrites all that is marked."""
    if hint := suggest_step(run, scope):
        span = span_of(run) if hint.fixes else mistake.diagnostic.span
        mistake.diagnostic = evolve(mistake.diagnostic, hint=hint, span=span)
    return hint is not None


def _built_in() -> list[str]:
    """The built-in steps as a message lists them: `move THING to ZONE`."""
    outlines = rules.outlines("simple_step")
    plainest = min((each for each in outlines if "chooses" in each), key=len)
    return [
        " ".join(part if isinstance(part, str) else part.name.upper() for part in outline)
        for outline in outlines
        if {"chooses", "choose", "splits"}.isdisjoint(outline) or outline == plainest
    ]


def _out_of_place(line: Line, run: Tokens, scope: Scope) -> Message | None:
    if line.begins(n.Option):
        return Message("steps.misplaced-option")
    if line.first in ("effect", "event", "phase", "condition", "value", "play") and line.has_block:
        return Message("steps.to-the-margin", word=line.first)
    if any(value.type == YES_NO for value in scope.readings(run)[0]):
        if line.has_block:
            return Message("steps.if-missing")
        return Message("steps.condition-as-step")
    if (
        line.first in COMMON_LANGUAGES
        and len(run) > 1
        and line.first not in scope.context.phrases.words
    ):
        return None if line.first in scope.names else Message("steps.quote-translation")
    return None


def _new_name(run: Tokens) -> Word:
    name = name_in(run)
    if name is None:
        raise miss("syntax", Message("steps.name-needed"), run, rank=len(run))
    return name


def _let(scope: Scope, span: Span, name: Tokens, value: Tokens) -> Built:
    word, found = _new_name(name), scope.meanings(value)[0]
    scope.context.note(value, found)
    local = x.Local(word.key, plain(found.type), word.span)
    inner = evolve(scope.with_locals(local), variables=scope.variables | {local})
    return (s.Let(span, local, found),), inner


def _place(scope: Scope, run: Tokens) -> x.FieldValue | x.LocalValue:
    found = scope.meanings(run)
    place = next((v for v in found if isinstance(v, x.FieldValue | x.LocalValue)), found[0])
    scope.context.note(run, place)
    why = Message("steps.only-fields-change")
    if isinstance(place.type, ListType):
        why = (
            Message("steps.lists-never-change")
            if whole_field(place) in (None, place)
            else Message("steps.say-for-which")
        )
    elif isinstance(place, x.FieldValue):
        if not (place.field.derived or place.field.deferred):
            return place
        is_received = place.field in scope.context.program.campaign.received
        why = Message("campaigns.read-only") if is_received else Message("steps.derived-field")
    elif isinstance(place, x.LocalValue) and place.local in scope.variables:
        return place
    elif scope.reaction and _local_in(place) in scope.reaction.parameters:
        if scope.reaction.timing != "before":
            why = Message("steps.change-it-before")
        elif isinstance(place, x.LocalValue):
            return place
        else:
            why = Message("steps.narrowed-hole")
    elif isinstance(place, x.SettingValue):
        why = Message("steps.fixed-setting")
    raise miss("not-changeable", Message("steps.not-changeable", typed=shown(run)), run, why)


def _local_in(value: x.Expression) -> x.Local | None:
    name = value.thing if isinstance(value, x.AsKind) else value
    return name.local if isinstance(name, x.LocalValue) else None


def _assign(operator: Literal["=", "+=", "-="]) -> Callable[..., Built]:
    def build(scope: Scope, span: Span, target: Tokens, value: Tokens) -> Built:
        place = _place(scope, target)
        if operator != "=" and not isinstance(place.type, NumberType):
            raise miss(
                "wrong-type",
                Message("steps.not-a-number", typed=shown(target), type=describe(place.type)),
                target,
            )
        return s.Assign(span, place, operator, scope.expect(value, place.type))

    return build


def _flag(value: int) -> Callable[..., Built]:
    def build(scope: Scope, span: Span, subject: Tokens, words: Tokens) -> Built:
        things = scope.meanings(subject)[0]
        if isinstance(things.type, ListType):
            local = x.Local("it", things.type.item, span)
            each = build(scope.with_locals(local), span, (Word("it", span_of(subject)),), words)
            assert not isinstance(each, tuple)
            return s.ForEach(span, local, things, (each,))
        try:
            flag = operators.flag(scope, subject, words)
        except MatchFailure:
            if value and isinstance(things, x.FieldValue) and scope.readings(words)[0]:
                return _assign("=")(scope, span, subject, words)
            raise
        if not isinstance(flag, x.FieldValue) or flag.field.deferred:
            raise miss("not-changeable", Message("steps.not-changeable", typed=shown(words)), words)
        scope.context.note(subject + words, flag)
        return s.Assign(span, flag, "=", x.Literal(value, YES_NO))

    return build


def _reset(scope: Scope, span: Span, run: Tokens) -> Built:
    found = scope.meanings(run)[0]
    scope.context.note(run, found)
    field = whole_field(found)
    if field and not field.field.derived and not isinstance(field.field.type, ListType):
        return s.ResetField(span, field)
    if isinstance(found, x.Mapped) and (each := whole_field(found.item)) and not each.field.derived:
        return s.ForEach(span, found.local, found.source, (s.ResetField(span, each),))
    return s.ResetThings(span, _things(scope, run, open_zones=False))


def _reset_everything(scope: Scope, span: Span, words: Tokens = ()) -> Built:
    """Gives a stand-in, which `resolve/resets.py` replaces once every rule is known."""
    thing = scope.context.kind("thing")
    flag = next((f for f in thing.fields if f.flag and f.name == " ".join(keys(words))), None)
    if words and flag is None:
        raise match_errors.no_field(scope, thing, words)
    scope.context.agenda.resets[span] = flag
    return s.ResetThings(span, x.AllOf(thing, ListType(ThingType(thing))))


def _things(scope: Scope, run: Tokens, open_zones: bool = True) -> x.Expression:
    """One thing or a list. A name with copies is all of them, and mere zones are what they hold."""
    found = [v for v in scope.meanings(run) if isinstance(item_type(v), ThingType) or as_list(v)]
    if not found:
        return scope.thing(run)
    value = found[0]
    one = x.Local("it", item_type(value), run[0].span)
    item = x.LocalValue(one, one.type) if isinstance(value.type, ListType) else value
    if open_zones and (contents := as_list(item)) and not _can_be_moved(scope, item):
        assert isinstance(contents.type, ListType)
        value = contents if item is value else x.Mapped(value, one, contents, contents.type)
    if not isinstance(item_type(value), ThingType):
        return scope.thing(run)
    scope.context.note(run, value)
    return value


def _moved(scope: Scope, run: Tokens) -> x.Expression:
    """A name with copies is one of them when it stands alone, but all of them in a list."""
    things = _things(scope, run)
    parts = (tuple(part) for _, part in groupby(run, lambda item: item.key in (",", "and")))
    names = [name for part in parts if (name := name_in(part)) and name.key != "and"]
    for name in (
        names if isinstance(things, x.Listed) and len(run) == 2 * len(names) - 1 > 1 else ()
    ):
        if is_any_copy(scope.meanings((name,))[0]):
            message = Message("copies.all-in-a-list", name=name.key)
            hint = Message("copies.move-each", name=name.key)
            scope.context.log.findings.append(
                Diagnostic("ambiguous", message, name.span, "warning", hint)
            )
    return things


def _can_be_moved(scope: Scope, value: x.Expression) -> bool:
    kind = value.type.kind if isinstance(value.type, ThingType) else None
    kinds = scope.context.program.kinds
    return kind is not None and (
        kind.face_down or any(k.holding and related(k.holding.kind, kind) for k in kinds)
    )


def _zone_for(scope: Scope, things: x.Expression, run: Tokens) -> x.Expression:
    zone, item = operators.zone(scope, run), item_type(things)
    held = held_by(zone.type)
    if held and isinstance(item, ThingType) and not related(held, item.kind):
        message = Message(
            "steps.wrong-zone",
            typed=shown(run),
            kinds=held.plural_name,
            others=item.kind.plural_name,
        )
        raise miss("wrong-type", message, run)
    return zone


def _move(under: bool) -> Callable[..., Built]:
    def build(scope: Scope, span: Span, what: Tokens, where: Tokens) -> Built:
        things = _moved(scope, what)
        step = s.MoveTo(span, things, _zone_for(scope, things, where), under)
        named = things.zone if isinstance(things, x.Contents) and name_in(what) else None
        if isinstance(named, x.LocalValue) and named.local in scope.variables:
            message = Message("steps.moves-zone-contents", typed=shown(what))
            hint = Message("steps.write-contents")
            warning = Diagnostic("ambiguous", message, span_of(what), "warning", hint)
            scope.context.log.findings.append(warning)
        return step

    return build


def _move_some(scope: Scope, span: Span, what: Tokens, source: Tokens, to: Tokens) -> Built:
    """`move 5 copper from supply to hand`: so many of those that are there, or all there are."""
    contents, name = as_list(operators.zone(scope, source)), name_in(what[-1:])
    if contents is None or name is None:
        raise miss("syntax", Message("steps.form-of-move"), what, rank=len(what))
    is_one = keys(what[:-1]) in ((), ("a",), ("an",))
    count = x.Literal(1, NUMBER) if is_one else scope.number(what[:-1])
    local = x.Local("it", item_type(contents), name.span)
    test: x.Expression
    if scope.context.names.kind(name.key, scope.layer):
        test = operators.is_kind(scope.with_locals(local), (Word("it", name.span),), (name,))
    else:
        test = operators.is_(scope.with_locals(local), (Word("it", name.span),), (name,))
    there = x.Filter(contents, local, test, False, ListType(local.type))
    things = x.Slice(there, count, True, there.type)
    return s.MoveTo(span, things, _zone_for(scope, things, to), False)


def _show(scope: Scope, span: Span, what: Tokens, who: Tokens = ()) -> Built:
    for value in scope.meanings(what):
        field = value.item if isinstance(value, x.Mapped) else value
        is_secret = isinstance(field, x.FieldValue) and field.field.secret
        if is_secret and not isinstance(field.type, ThingType):
            hint = Message("steps.write-reveal", typed=shown(what))
            raise miss("wrong-type", Message("steps.shows-value"), what, hint)
    return s.Show(span, _things(scope, what), _players(scope, who) if who else None)


def _reveal(scope: Scope, span: Span, run: Tokens) -> Built:
    """`reveal p.bid`, or `reveal players.bid` for each of a list."""

    def steps(value: x.Expression) -> s.Step | None:
        if isinstance(value, x.Mapped) and (each := steps(value.item)):
            return s.ForEach(span, value.local, value.source, (each,))
        if not (isinstance(value, x.FieldValue) and value.field.secret):
            return None
        if isinstance(value.type, ListType) or value.field.deferred:
            return None
        flag = add_revealed_flag(scope.context.program, value.field)
        return s.Show(span, value, None, x.FieldValue(flag, value.owner, value.index, YES_NO))

    for value in scope.meanings(run):
        if step := steps(value):
            scope.context.note(run, value)
            return step
    message = Message("steps.not-a-secret-field", typed=shown(run))
    raise miss("wrong-type", message, run, Message("steps.show-things"), rank=len(run))


def _draw(
    scope: Scope, span: Span, count: Tokens, source: Tokens, to: Tokens, name: Tokens = ()
) -> Built:
    zone = operators.zone(scope, source)
    contents = as_list(zone)
    assert contents is not None
    destination = _zone_for(scope, contents, to)
    noun = len(count) > 1 and scope.context.names.kind(count[-1].key, scope.layer)
    count = () if noun and count[0].key in ("a", "an") else count
    if count and noun and not scope.readings(count)[0]:
        count = count[:-1]
    times = scope.number(count) if count else x.Literal(1, NUMBER)
    if not name:
        return s.Draw(span, times, zone, destination, None)
    local = x.Local(_new_name(name).key, item_type(contents), name[0].span)
    return (s.Draw(span, times, zone, destination, local),), scope.with_locals(local)


def _one_roll(scope: Scope, span: Span, run: Tokens, word: Word, secret: bool) -> s.PickAtRandom:
    thing, dice = scope.a("die", run), scope.context.program.dice
    die = next((d for d in dice if thing == x.Literal(d.thing.id, thing.type)), None)
    if die is None and isinstance(thing, x.Literal) and scope.context.log.has_errors:
        raise AlreadyReported
    if die is None:
        raise miss("not-constant", Message("steps.roll-by-name"), run)
    faces = x.Listed(tuple(x.Literal(f, die.type) for f in die.faces), ListType(die.type))
    return s.PickAtRandom(span, x.Local(word.key, die.type, word.span), faces, die.thing, secret)


def _roll(secret: bool) -> Callable[..., Built]:
    def build(scope: Scope, span: Span, run: Tokens, name: Tokens) -> Built:
        roll = _one_roll(scope, span, run, _new_name(name), secret)
        return (roll,), scope.with_locals(roll.local)

    return build


def _roll_several(secret: bool) -> Callable[..., Built]:
    """`roll 2 wind as total`: a count that begins at 0, and a loop that adds each roll to it."""

    def build(scope: Scope, span: Span, count: Tokens, run: Tokens, name: Tokens) -> Built:
        word, times = _new_name(name), scope.number(count)
        roll = _one_roll(scope, span, run, Word("result", span), secret)
        if not isinstance(roll.local.type, NumberType):
            message = Message("steps.faces-have-no-sum", typed=shown(run))
            hint = Message("steps.roll-each", count=shown(count))
            raise CompileError("wrong-type", message, span_of(run), hint)
        total = x.Local(word.key, NUMBER, word.span)
        adding = s.Assign(span, read(total), "+=", read(roll.local))
        start = s.Let(span, total, x.Literal(0, NUMBER))
        return (start, s.Repeat(span, times, None, (roll, adding))), scope.with_locals(total)

    return build


def _pick(secret: bool) -> Callable[..., Built]:
    def build(scope: Scope, span: Span, name: Tokens, run: Tokens) -> Built:
        local, items = scope.each(_new_name(name), run)
        return (s.PickAtRandom(span, local, items, None, secret),), scope.with_locals(local)

    return build


def _players(scope: Scope, run: Tokens) -> x.Expression:
    try:
        return scope.a("player", run)
    except MatchFailure:
        return scope.expect(run, ListType(ThingType(scope.context.kind("player"))))


def _said(scope: Scope, run: Tokens) -> x.Wording:
    if len(run) == 1 and isinstance(run[0], Quoted):
        return wording(run[0].pieces, scope)
    version = Version(scope.layer.module.language, (Slot(0),), f"{{{shown(run)}}}", span_of(run))
    return x.Wording(Text((version,)), (scope.expect(run, TEXT),))


def _stop_repeating(scope: Scope, span: Span) -> Built:
    if not scope.in_loop:
        raise CompileError("syntax", Message("steps.nothing-to-stop"), span)
    return s.StopRepeating(span)


def _cancel(scope: Scope, span: Span) -> Built:
    timing = scope.reaction and scope.reaction.timing
    if timing == "instead":
        hint = Message("steps.cancel-before")
        raise CompileError("syntax", Message("steps.cancel-in-replacement"), span, hint)
    return s.Cancel(span, timing == "before")


def _as_usual(scope: Scope, span: Span) -> Built:
    if scope.reaction and scope.reaction.timing == "instead":
        return s.AsUsual(span, scope.reaction)
    if scope.rule is None or scope.rule.replaces is None:
        raise CompileError("syntax", Message("steps.misplaced-as-usual"), span)
    return s.Do(span, scope.rule.replaces, tuple(map(read, scope.rule.parameters)))


def _standard_ending(scope: Scope, name: str) -> x.Expression:
    endings: list[Thing] = scope.context.kind("ending").things
    thing = next(ending for ending in endings if ending.letter == name)
    return x.Literal(thing.id, ThingType(thing.kind))


def _wins(scope: Scope, span: Span, who: Tokens, ending: Tokens = ()) -> Built:
    reached = scope.a("ending", ending) if ending else _standard_ending(scope, "won")
    return s.Finish(span, reached, _players(scope, who))


BUILDERS: dict[str, Callable[..., Built]] = {
    "let": _let,
    "assign": _assign("="),
    "add": _assign("+="),
    "subtract": _assign("-="),
    "set_flag": _flag(1),
    "clear_flag": _flag(0),
    "require": lambda scope, span, run: s.Require(span, scope.condition(run)),
    "choose": choices.from_list,
    "choose_several": several.of_one_line("chooses"),
    "may_choose_several": several.of_one_line("may choose"),
    "may_secretly_choose_several": several.of_one_line("may secretly choose"),
    "split": several.of_one_line("splits"),
    "reset": _reset,
    "reset_everything": _reset_everything,
    "roll": _roll(False),
    "secret_roll": _roll(True),
    "roll_several": _roll_several(False),
    "secret_roll_several": _roll_several(True),
    "pick_at_random": _pick(False),
    "secret_pick_at_random": _pick(True),
    "draw_one": lambda scope, span, *rest: _draw(scope, span, (), *rest),
    "draw": _draw,
    "move": _move(False),
    "move_some": _move_some,
    "move_under": _move(True),
    "remove": lambda scope, span, run: s.MoveTo(span, _moved(scope, run), None, False),
    "shuffle": lambda scope, span, run: s.Shuffle(span, operators.zone(scope, run)),
    "show": _show,
    "hide": lambda scope, span, run: s.Hide(span, _things(scope, run)),
    "reveal": _reveal,
    "say": lambda scope, span, run: s.Say(span, _said(scope, run), None),
    "tell": lambda scope, span, who, run: s.Say(span, _said(scope, run), _players(scope, who)),
    "stop": lambda scope, span: s.Stop(span, None),
    "stop_repeating": _stop_repeating,
    "stop_phase": lambda scope, span, run: s.Stop(span, phase_called(run, scope)),
    "do_nothing": lambda scope, span: s.Quietly(span, ()),
    "dead_end": lambda scope, span: s.DeadEnd(span),
    "as_usual": _as_usual,
    "cancel": _cancel,
    "end_won": lambda scope, span, ending, who: _wins(scope, span, who, ending),
    "end": lambda scope, span, run: s.Finish(span, scope.a("ending", run), None),
    "end_drawn": lambda scope, span: s.Finish(span, _standard_ending(scope, "drawn"), None),
    "win": _wins,
}
"""What builds each form of the grammar's `simple_step` from the runs in its holes."""
