"""A player's choice, and its options."""

from __future__ import annotations

from rulewright.compiler.wording import clauses, groups, steps, terms
from rulewright.compiler.wording.filling import Name, fixed, listed
from rulewright.compiler.wording.lines import Line, led, run_together
from rulewright.compiler.wording.runs import Runs, capitalised, plain, styled
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.text import Slot

_LONGEST_OPTION = 220


def choice(scope: Scope, step: s.Choice) -> tuple[list[Line], Scope]:
    options = [option for option in step.options if _can_be_offered(scope, option)]
    passes = [o for o in options if not (o.label or o.picks or o.body)]
    real = [option for option in options if option not in passes]
    alone = scope.writer.program.player_counts[-1] == 1
    voice = "you" if alone else "player" if step.chooser else "group"
    who = terms.term(scope, step.chooser) if step.chooser and not alone else fixed(())

    def chooses(what: Name, how: str) -> Runs:
        secretly = scope.say("choose.secretly") if step.secret else ()
        return scope.say(f"choose.{voice}.{how}", who=who, x=what, secretly=fixed(secretly))

    if len(real) == 1 and real[0].picks:
        picked, after = _picks(scope.about(step.chooser), real[0])
        after = after.about(None)
        body = steps.block(after, real[0].body)
        if not passes:
            return [Line(chooses(picked, "must")), *body], scope if real[0].body else after
        offer = chooses(picked, "may")
        then = led(scope, scope.say("choose.if_so"), body)
        if not then:
            return [Line(offer)], after
        both = scope.say("sentences", first=fixed(offer), second=fixed(then[0].runs))
        return [Line(both, then[0].children, closed=True)], scope
    lines = tuple(option(scope, each, step.chooser) for each in real)
    lead = chooses(fixed(scope.say("choose.one")), "may" if passes else "must")
    return [Line(lead, lines, options=True)] if lines else [], scope


def _can_be_offered(scope: Scope, option: s.Option) -> bool:
    test = option.condition and scope.resolved(option.condition)
    return not isinstance(test, x.Literal) or bool(test.value)


def _picks(scope: Scope, option: s.Option) -> tuple[Name, Scope]:
    """What is chosen, as "a card in their hand". The condition narrows the last pick it names."""
    tests = clauses.conjuncts(scope, option.condition) if option.condition else []
    named = []
    for place, (local, source) in enumerate(option.picks):
        found = groups.group(scope, source)
        later = [other for other, _ in option.picks[place + 1 :]]
        for test in tests:
            if uses(local, test) and not any(uses(other, test) for other in later):
                found = groups.narrowed(scope, found, local, test)
        one = groups.determined(scope, found, "a")
        scope = scope.introducing(local)
        if scope.names[local].plain != found.noun.the and not _is_unnamed(scope, option, local):
            one = fixed(scope.say("called", x=one, name=scope.names[local]))
        named.append(one.plain)
    return fixed(listed(scope.speaker.language, named)), scope


def _is_unnamed(scope: Scope, option: s.Option, local: x.Local) -> bool:
    """Whether no printed line will speak of this pick again."""
    if not option.body:
        return False
    later = tuple(source for _, source in option.picks)
    scope.writer.spoken.discard(local)
    steps.block(scope, option.body)
    return local not in scope.writer.spoken and not uses(local, later)


def option(scope: Scope, offered: s.Option, chooser: x.Expression | None) -> Line:
    """**Label** (only if…): what happens."""
    picks = [local for local, _ in offered.picks]
    tests = clauses.conjuncts(scope, offered.condition) if offered.condition else []
    tests = [
        t for t in tests if not isinstance(t, x.Literal) and not any(uses(p, t) for p in picks)
    ]
    inner, body = scope, offered.body
    lines = []
    if picks:
        picked, inner = _picks(scope, offered)
        lines.append(Line(scope.say("choose.you.must", x=picked, secretly="")))
    while not picks and body and isinstance(body[0], s.Require):
        tests, body = [*tests, body[0].condition], body[1:]
    lines += steps.block(inner, body)
    head = styled(capitalised(_label(inner, offered)), "strong")
    if tests:
        said = listed(scope.speaker.language, [clauses.clause(scope, t).plain for t in tests])
        key = "option.only_if" if head else "if"
        head = scope.say(key, label=fixed(head), clause=fixed(said))
    return headed(scope, head, lines)


def headed(scope: Scope, head: Runs, lines: list[Line]) -> Line:
    """`head`, then `lines` as one paragraph if they are short, or else under it."""
    if not lines:
        return Line(head or scope.say("option.nothing"))
    if any(line.children for line in lines) or len(lines) > 3:
        said = None
    elif (said := run_together(scope, lines)) is None:
        said = lines[0].runs
        for line in lines[1:]:
            said = (*_stopped(said), " ", *capitalised(line.runs))
    if said is None or len(plain(said)) > _LONGEST_OPTION:
        return Line(head, tuple(lines)) if head else _headless(lines)
    if not head:
        return Line(said, closed=True)
    return Line(scope.say("option.headed", label=fixed(head), x=fixed(said)), closed=True)


def _stopped(runs: Runs) -> Runs:
    return runs if plain(runs).rstrip("”» \u00a0").endswith((".", "!", "?", "…")) else (*runs, ".")


def _headless(lines: list[Line]) -> Line:
    first, *rest = lines
    return Line(first.runs, (*first.children, *rest), first.options and not rest, closed=True)


def _label(scope: Scope, offered: s.Option) -> Runs:
    """A label that is worked out from the picks, such as "Column 4", names one case, not all."""
    if offered.label is None:
        return ()
    picks = [local for local, _ in offered.picks]
    parts = scope.speaker.version(offered.label.text).parts
    for part in parts:
        value = scope.resolved(offered.label.values[part.value]) if isinstance(part, Slot) else None
        if value and not isinstance(value, x.LocalValue) and any(uses(p, value) for p in picks):
            return ()
    if picks and not any(isinstance(part, str) and any(map(str.isalpha, part)) for part in parts):
        return ()
    return terms.worded(scope.indefinite(*picks), offered.label)
