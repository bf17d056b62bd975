"""Settings, and the lines that change them."""

from functools import partial

from rulewright.dsl.diagnostics.diagnostic import CompileError, Related, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.elaborate.coercions import plain
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.entities import Change, Field, Setting
from rulewright.dsl.program.types import NUMBER, NumberType
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration
from rulewright.dsl.resolve.context import Lazy
from rulewright.dsl.resolve.initial_values import first_value, must_fit
from rulewright.dsl.resolve.metadata import describe, set_title
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.typenames import looks_like_type, type_named
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.tokenizer import SourceFragment, parse_run
from rulewright.dsl.syntax.tree import Tokens, Word, span_of
from rulewright.dsl.value_classes import frozen


@frozen
class Amendment:
    operator: str
    value: Tokens
    span: Span
    scope: Scope


def declare_settings(declarations: DeclarationIndex) -> None:
    context = declarations.context
    amendments: dict[Setting, list[Amendment]] = {}
    for placed in declarations.of(n.Setting):
        with context.attempt():
            name = placed.declared.name
            setting = Setting(name=name.key, span=name.span, home=placed.scope.home, type=NUMBER)
            context.names.declare(name.key, setting, placed.scope.layer, name.span)
            context.program.settings.append(setting)
            set_title(setting, placed.declared.title, placed.scope)
            describe(setting, placed.declared.body, placed.scope)
            amendments[setting] = []
            work = partial(_work_out, setting, placed, amendments[setting])
            context.agenda.settings[setting] = Lazy(context, name.key, name.span, work)
    for change in declarations.of(n.SettingChange):
        with context.attempt(change.line):
            said, setting = change.declared, _setting_called(change.declared.name, change.scope)
            change.line.refuse_block()
            amendment = Amendment(said.operator, said.value, change.line.span, change.scope)
            amendments[setting].append(amendment)
    received = {track.name for track in context.program.campaign.received}
    for name_typed, value in context.program.setup.settings:
        if name_typed not in received and not context.log.incomplete:
            setting, amendment = _from_call(declarations.top, name_typed, value)
            amendments[setting].append(amendment)


def set_received(declarations: DeclarationIndex) -> None:
    """Takes from the set-up what an earlier episode hands on. Play asks for what it lacks."""
    top, program = declarations.top, declarations.context.program
    given = dict(program.setup.settings)
    for track in program.campaign.received:
        if track.name not in given:
            program.campaign.asked[track] = len(program.texts)
            program.texts.append(track.title)
            continue
        run = _typed_value(track.name, given[track.name])
        try:
            track.default = top.context.constant(top.expect(run, track.type), span_of(run))
            must_fit(track.name, track.default, track.type, span_of(run))
        except (CompileError, MatchFailure) as failure:
            raise _bad_value(track.name, failure) from None


def _bad_value(name: str, failure: CompileError | MatchFailure) -> WrongCall:
    reason = failure.explain() if isinstance(failure, MatchFailure) else failure
    return WrongCall(Message("setup.bad-value", name=name, reason=reason.diagnostic.problem))


def _setting_called(name: Word, scope: Scope) -> Setting:
    found = scope.context.names.find(name.key, scope.layer)
    for named in found:
        if isinstance(named, Setting):
            scope.context.refer(name.span, named)
            return named
    hint = did_you_mean(name.key, [setting.name for setting in scope.context.program.settings])
    hint = hint or Message("setup.declare-setting", name=name.key)
    if any(isinstance(named, Field) for named in found):
        hint = Message("setup.track-is-no-setting")
    raise CompileError("unknown-name", Message("names.no-setting", name=name.key), name.span, hint)


CALL = "--set"


def _from_call(top: Scope, name: str, value: str) -> tuple[Setting, Amendment]:
    settings = {setting.name: setting for setting in top.context.program.settings}
    if name not in settings:
        names = [*settings, *(track.name for track in top.context.program.campaign.received)]
        known = Message("setup.settings", names=names) if names else Message("setup.none")
        raise WrongCall(
            Message("setup.no-setting", name=name, hint=did_you_mean(name, names) or known)
        )
    run = _typed_value(name, value)
    return settings[name], Amendment("=", run, span_of(run), top)


def _typed_value(name: str, value: str) -> Tokens:
    try:
        return parse_run(SourceFragment(value, CALL, 1))
    except CompileError as error:
        raise WrongCall(
            Message(
                "setup.unreadable-value", name=name, value=value, reason=error.diagnostic.problem
            )
        ) from None


def _work_out(
    setting: Setting, placed: ScopedDeclaration[n.Setting], amendments: list[Amendment]
) -> None:
    scope, written, value = placed.scope, placed.declared.type, placed.declared.value
    if not value and not looks_like_type(written, scope):
        written, value = (), written
    setting.type = type_named(written, scope) if written else plain(scope.meanings(value)[0].type)
    setting.value = first_value(setting.type)
    if value:
        with scope.context.attempt(placed.line):
            setting.value = scope.context.constant(
                scope.expect(value, setting.type), span_of(value)
            )
            must_fit(setting.name, setting.value, setting.type, span_of(value))
    setting.changes.append(Change(setting.value, setting.span, scope.home))
    settled: Amendment | None = None
    # What sets a value comes before what adds to it, in whichever order variants are declared.
    for amendment in sorted(amendments, key=_turn):
        with scope.context.attempt():
            before = setting.value
            try:
                _amend(setting, amendment)
            except (CompileError, MatchFailure) as failure:
                if amendment.span.file != CALL:
                    raise
                raise _bad_value(setting.name, failure) from None
            if amendment.operator == "=":
                if settled and setting.value != before:
                    _must_build_on(setting, amendment, settled)
                settled = amendment


def _turn(amendment: Amendment) -> tuple[bool, bool, bool]:
    in_variant = amendment.scope.layer.variant is not None
    return amendment.span.file == CALL, in_variant, in_variant and amendment.operator != "="


def _amend(setting: Setting, amendment: Amendment) -> None:
    scope, span = amendment.scope, span_of(amendment.value)
    value = scope.context.constant(scope.expect(amendment.value, setting.type), span)
    if amendment.operator != "=":
        if not isinstance(setting.type, NumberType):
            raise CompileError(
                "wrong-type", Message("setup.not-a-number", name=setting.name), amendment.span
            )
        assert isinstance(value, int) and isinstance(setting.value, int)
        value = OPERATORS[amendment.operator[0]](setting.value, value)
    must_fit(setting.name, value, setting.type, span)
    setting.value = value
    setting.changes.append(Change(value, amendment.span, scope.home))


def _must_build_on(setting: Setting, later: Amendment, earlier: Amendment) -> None:
    upper, lower = later.scope.layer, earlier.scope.layer
    if upper.sees(lower) or (upper.variant and not lower.variant):
        return
    names = [layer.variant or layer.module.name for layer in (lower, upper)]
    raise CompileError(
        "override-clash",
        Message("setup.different-values", modules=names, name=setting.name),
        later.span,
        Message("setup.add-or-exclude"),
        related=[Related(earlier.span, Message("common.other-is-here"))],
    )
