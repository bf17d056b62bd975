"""A player's choice, and its options."""

from __future__ import annotations

import re
from functools import partial, reduce
from itertools import pairwise

from rulewright.compiler.wording import (
    block_statements,
    clauses,
    list_phrases,
    noun_phrases,
    pronouns,
    puzzles,
    relative_clauses,
    second_person,
    several,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.lines import Line, is_order, led, paragraph, with_subjects_shared
from rulewright.compiler.wording.rich_text import Runs, capitalised, plain, styled, without_start
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.text import Slot
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def choice(scope: Scope, step: s.Choice) -> tuple[list[Line], Scope]:
    """Its lines, and the scope of the steps that follow it."""
    if step.puzzle:
        return puzzles.attempt(scope, step, scope.writer.program.puzzles[step.puzzle]), scope
    if step.several:
        return several.choice(scope, step, step.several)
    scope = evolve(scope, tested=None) if scope.is_you(step.chooser) else scope
    options = [option for option in step.options if can_be_offered(scope, option)]
    passes = [o for o in options if not (o.label or o.picks or o.body)]
    real = [option for option in options if option not in passes]
    how = "may" if passes else "must"
    if len(real) != 1 or not real[0].picks:
        inner = evolve(
            scope, listening=bool(scope.you) and (scope.listening or not scope.is_you(step.chooser))
        )
        lines = tuple(option(inner, each, step.chooser, step.secret) for each in real)
        is_groups = step.chooser is None and scope.can_say("choose.one_together")
        one = scope.say("choose.one_together" if is_groups else "choose.one")
        lead = chooses(scope, step.chooser, fixed(one), how, step.secret)
        return [evolve(lead, children=lines, options=True)] if lines else [], scope
    only = stocks.paid_for(scope, real[0])
    picked, after = _picks(pronouns.about(scope, step.chooser, *_offer(only)), only)
    after, line = after.about(None), chooses(scope, step.chooser, picked, how, step.secret)
    if not passes:
        line = _asked(scope, step, line)
        lines_ = block_statements.block(after, only.body, _just_named(only), [line])
        return lines_, scope if only.body else after
    if direct := _may_do(scope, step, only):
        return [if_so(scope, direct, block_statements.block(scope, only.body[1:]))], scope
    body = block_statements.block(after, only.body, _just_named(only))
    return [if_so(scope, line, body)], scope if body else after


def _may_do(scope: Scope, step: s.Choice, only: s.Option) -> Line | None:
    """ "You may play a card from your hand", where only the first step speaks of what is chosen."""
    match only:
        case s.Option(
            picks=((local, source),),
            condition=None,
            body=(s.MoveTo() | s.Show() | s.Do() as deed, *_),
        ):
            named = deed.arguments if isinstance(deed, s.Do) else (deed.things,)
            is_direct = x.LocalValue(local, local.type) in named and uses(local, only.body) == 1
            found = list_phrases.group(scope, source)
            is_yours = scope.is_you(step.chooser) and not (scope.listening or step.secret)
            if (
                not (is_direct and is_yours and isinstance(local.type, ThingType))
                or found.relatives
            ):
                return None
            one = list_phrases.determined(scope, found, "a")
            lines = block_statements.block(evolve(scope.naming(local, one), topic=None), (deed,))
            if (
                len(lines) == 1
                and is_order(scope, lines[0])
                and not (lines[0].closed or lines[0].children)
            ):
                verb = second_person.as_infinitive(scope.localizer.language, lines[0].runs)
                return Line(scope.say("you_may", x=fixed(verb))) if verb else None
    return None


def _asked(scope: Scope, step: s.Choice, line: Line) -> Line:
    """A choice of a number, after the question that says what the number is for."""
    is_number = all(isinstance(local.type, NumberType) for local, _ in step.options[0].picks)
    if not (is_number and step.prompt and not step.prompt.values and is_order(scope, line)):
        return line
    question = noun_phrases.worded(scope, step.prompt)
    if not (plain(question).endswith("?") and scope.can_say("choose.asked")):
        return line
    runs = scope.say("choose.asked", question=fixed(question), x=fixed(line.runs))
    return Line(runs, closed=True)


def if_so(scope: Scope, offer: Line, body: list[Line]) -> Line:
    """An `offer` that may be declined, and then the `body` for whoever takes it."""
    if not body:
        return offer
    is_yours = scope.can_say("you_may") and without_start(
        offer.runs, plain(scope.say("you_may", x=""))
    )
    key = "choose.if_you_do" if is_yours else "choose.if_so"
    then = led(scope, scope.say(key), body)[0]
    both = scope.say("sentences", first=fixed(offer.runs), second=fixed(then.runs))
    return evolve(then, runs=both, closed=True, follows_a_comma=not then.children, subject="")


def _offer(option: s.Option) -> tuple[x.Expression | None, ...]:
    return (*(source for _, source in option.picks), option.condition)


def _just_named(option: s.Option) -> x.Local | None:
    return option.picks[0][0] if len(option.picks) == 1 else None


def chooses(
    scope: Scope,
    chooser: x.Expression | None,
    what: Name,
    how: str,
    secret: bool,
    verb: str = "choose",
) -> Line:
    """ "Choose a card", "the host may choose a card", or "the group chooses a card"."""
    secretly = fixed(scope.say("choose.secretly") if secret else ())
    if scope.writer.program.player_counts[-1] == 1 or (
        scope.is_you(chooser) and not scope.listening
    ):
        return Line(scope.say(f"{verb}.you.{how}", x=what, secretly=secretly))
    if chooser is None:
        return Line(scope.say(f"{verb}.group.{how}", x=what, secretly=secretly))
    who = noun_phrases.term(scope, chooser)
    runs = scope.say(f"{verb}.player.{how}", who=who, x=what, secretly=secretly)
    return Line(runs, subject=plain(who.plain))


def can_be_offered(scope: Scope, option: s.Option) -> bool:
    test = option.condition and scope.resolved(option.condition)
    return not isinstance(test, x.Literal) or bool(test.value)


def _picks(scope: Scope, option: s.Option) -> tuple[Name, Scope]:
    """What is chosen, as "a card in their hand". The condition narrows the last pick it names."""
    tests = clauses.conjuncts(scope, option.condition) if option.condition else []
    named, ordinals, is_long = [], _ordinals(scope, option), False
    for place, (local, source) in enumerate(option.picks):
        found = list_phrases.group(scope, source)
        later = [other for other, _ in option.picks[place + 1 :]]
        own = [t for t in tests if uses(local, t) and not any(uses(other, t) for other in later)]
        provisos = own if _needs_a_letter(scope, local, own) and not later else []
        if own and not provisos:
            all_ = reduce(partial(x.Logic, "and"), own)
            found = relative_clauses.narrowed(scope, found, local, all_)
        one = list_phrases.determined(scope, found, "a")
        if (
            found.zone
            and found.relatives
            and len(option.picks) == 1
            and scope.can_say("choose.within")
        ):
            # After "from the market", "that has…" would seem to describe the market.
            item = list_phrases.determined(scope, evolve(found, place=(), zone=None), "a")
            whole = list_phrases.determined(scope, evolve(found, zone=None), "a")
            within = fixed(list_phrases.inside(scope, found.zone))
            one = fixed(
                scope.say("choose.within", whole=whole, place=within, x=item),
                gender=item.gender,
            )
        scope = list_phrases.introducing(scope, local, found)
        scope = scope.naming(local, ordinals[local]) if ordinals else scope
        if scope.names[local].a == scope.say("another", noun=found.noun) and not found.apart:
            scope = scope.naming(local, evolve(scope.names[local], a=found.noun.a))
        if provisos or not _is_unnamed(scope, option, local):
            one = _with_letter(scope, found, local) or list_phrases.called(scope, one, local)
        if provisos:
            holds = clauses.joined(scope, provisos, "if")
            one = fixed(scope.say("choose.provided", x=one, clause=holds))
        is_long = is_long or bool(later and found.relatives)
        named.append(one.plain)
    if is_long:
        said = reduce(lambda a, b: scope.say("then", first=fixed(a), second=fixed(b)), named)
        return fixed(said), scope
    return fixed(listed(scope.localizer.language, named)), scope


def _needs_a_letter(scope: Scope, number: x.Local, tests: list[x.Expression]) -> bool:
    """Whether `tests` do sums with a chosen number, which no relative clause can put plainly."""
    sums = (part for part in walk(*tests) if isinstance(part, x.Arithmetic))
    is_number = isinstance(number.type, NumberType) and scope.can_say("choose.provided")
    return is_number and any(uses(number, part) for part in sums)


def _with_letter(scope: Scope, found: list_phrases.Group, local: x.Local) -> Name | None:
    """ "A number X from 0 to 4"."""
    name = scope.names[local]
    if not noun_phrases.is_figure(name) or found.members or found.among:
        return None
    noun = scope.localizer.phrase("names.lettered", kind=fixed(found.noun.one), letter=name)
    lettered = scope.localizer.noun(noun, found.noun.gender, common=True)
    return list_phrases.determined(scope, evolve(found, noun=lettered), "a")


def _ordinals(scope: Scope, option: s.Option) -> dict[x.Local, Name]:
    """ "The first region" and "the second region", for two picks of one kind and no more."""
    picks = [local for local, _ in option.picks]
    if len(picks) != 2 or any(map(scope.word, picks)):
        return {}
    sort, one = scope.sort(picks[0].type), x.LocalValue(picks[0], picks[0].type)
    if scope.sort(picks[1].type) != sort:
        return {}
    is_thing = isinstance(one.type, ThingType) and not noun_phrases.is_player(scope, one)
    is_alone = not any(
        scope.sort(other.type) == sort for other in scope.names if other not in picks
    )
    if not (is_thing and is_alone and scope.can_say("list.second_one")):
        return {}
    said = (scope.say(f"list.{n}_one", x=sort, noun=fixed(sort.one)) for n in ("first", "second"))
    names = (evolve(fixed(runs, gender=sort.gender), a=sort.a, one=sort.one) for runs in said)
    return dict(zip(picks, names, strict=True))


def _is_unnamed(scope: Scope, option: s.Option, local: x.Local) -> bool:
    """Whether no printed line will speak of this pick again."""
    if not option.body:
        return False
    later = tuple(source for _, source in option.picks)
    with scope.writer.rehearsal():
        block_statements.block(scope, option.body)
        return local not in scope.writer.spoken and not uses(local, later)


def option(scope: Scope, offered: s.Option, chooser: x.Expression | None, secret: bool) -> Line:
    """**Label** (only if…): what happens."""
    offered = stocks.paid_for(scope, offered)
    picks = [local for local, _ in offered.picks]
    tests = clauses.conjuncts(scope, offered.condition) if offered.condition else []
    tests = [
        t for t in tests if not isinstance(t, x.Literal) and not any(uses(p, t) for p in picks)
    ]
    inner, body = scope, offered.body
    who = pronouns.only_player(scope, chooser, offered)
    who = who if chooser and who == scope.resolved(chooser) else None
    first = []
    if picks:
        picked, inner = _picks(pronouns.about(scope, chooser, *_offer(offered)), offered)
        if chooser:
            first = [chooses(scope, chooser, picked, "must", secret)]
        else:
            first = [Line(scope.say("choose.you.must", x=picked, secretly=""))]
    while not picks and body and isinstance(body[0], s.Require) and not stocks.payment(scope, body):
        tests, body = [*tests, body[0].condition], body[1:]
    head = label(inner.about(None), offered)
    lines = block_statements.block(inner.about(who), body, _just_named(offered), first)
    alone = len(body) == 1 and isinstance(body[0], s.Do) and not body[0].phrase.reactions
    if head and alone and len(lines) > len(first) and lines[-1].children and not lines[-1].options:
        lines[-1:] = lines[-1].children  # The label has already said what this effect is.
    if head and not lines and is_idle(offered) and scope.can_say("option.idle"):
        is_again = scope.again and scope.again.span == offered.span
        lines = [Line(scope.say("repeat.anew" if is_again else "option.idle"))]
    name = scope.names[who.local] if who else None
    # Once "you" have been spoken of, "they" would no longer look back to the chooser.
    near = len(lines) if not scope.listening else 1
    lines[:near] = [pronouns.shortened(scope, name, line) for line in lines[:near]]
    if tests:
        said = clauses.joined(scope.about(who), tests, "if")
        said = fixed(pronouns.as_subject(scope, who, said.plain))
        head = scope.say("option.only_if" if head else "if", label=fixed(head), clause=said)
    return headed(inner, head, lines)


def is_idle(offered: s.Option) -> bool:
    return all(isinstance(step, s.Quietly) and not step.body for step in offered.body)


def headed(scope: Scope, head: Runs, lines: list[Line]) -> Line:
    """`head`, then `lines` as one paragraph if they are short, or else under it."""
    if not lines:
        return Line(head or scope.say("option.nothing"))
    said = paragraph(with_subjects_shared(scope, lines))
    if len(lines) == 1 and lines[0].children and head:
        runs = scope.say("option.headed", label=fixed(head), x=fixed(lines[0].runs))
        return evolve(lines[0], runs=runs, closed=True, subject="")
    if said is None:
        return Line(head, tuple(lines)) if head else _headless(lines)
    if not head:
        return Line(said, closed=True)
    return Line(scope.say("option.headed", label=fixed(head), x=fixed(said)), closed=True)


def _headless(lines: list[Line]) -> Line:
    first, *rest = lines
    return Line(first.runs, (*first.children, *rest), first.options and not rest, closed=True)


def label(scope: Scope, offered: s.Option) -> Runs:
    return styled(capitalised(_label(scope, offered)), "strong")


def _label(scope: Scope, offered: s.Option) -> Runs:
    """What a label works out from the picks is said in general: "Column X", "Take a card"."""
    if offered.label is None:
        return ()
    picks = [local for local, _ in offered.picks]
    parts = scope.localizer.version(offered.label.text).parts
    if picks and sum(len(re.findall(r"\w", part)) for part in parts if isinstance(part, str)) < 3:
        return ()
    values, scope = list(offered.label.values), scope.indefinite(*picks)
    slots = (values[part.value] for part in parts if isinstance(part, Slot))
    named = [e.local for e in slots if isinstance(e, x.LocalValue) and e.local in picks]
    for earlier, local in pairwise(dict.fromkeys(named)):
        sort = scope.sort(local.type)
        if scope.names[earlier].plain == scope.names[local].plain == sort.a:
            another = scope.say("another", noun=fixed(sort.one, gender=sort.gender))
            scope = scope.naming(local, fixed(another, gender=sort.gender))
    for place, value in enumerate(values):
        if not isinstance(value, x.LocalValue) and any(uses(pick, value) for pick in picks):
            general = x.Local("", value.type, offered.span)
            name = (
                fixed(("X",))
                if isinstance(value.type, NumberType)
                else fixed(scope.sort(value.type).a)
            )
            scope, values[place] = scope.naming(general, name), x.LocalValue(general, value.type)
    return noun_phrases.worded(scope, x.Wording(offered.label.text, tuple(values)))
