"""A block of steps, as the numbered and nested lines of a rulebook."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, dropwhile, pairwise

from rulewright.compiler.dataflow.effects import assignments_in, effects_in
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.wording import (
    assignments,
    calls,
    choice_idioms,
    choices,
    comparisons,
    control,
    directives,
    exchanges,
    interventions,
    list_phrases,
    loops,
    noun_phrases,
    piles,
    pronouns,
    relative_clauses,
    results,
    rewrites,
    second_person,
    simple_statements,
    stocks,
    topic,
    turns,
    verdicts,
)
from rulewright.compiler.wording.clauses import clause, conjuncts, joined, one_of, verb_denied
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, as_one, is_order, led, with_deeds_joined
from rulewright.compiler.wording.printed_parts import is_silent
from rulewright.compiler.wording.rich_text import (
    Runs,
    capitalised,
    edited,
    plain,
    styled,
)
from rulewright.compiler.wording.scope import LETTERS, Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Slot
from rulewright.dsl.program.types import NumberType, TextType, ThingType, YesNoType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import evolve

_NEXT = "\ue003"
"""Stands for the number of the step after a loop, until the steps are counted."""
_LONGEST_CASES = 200
"""An "if" and its "otherwise" are one line up to so many characters."""
_LONGEST_BEFORE_AND = 60
"""After a longer order, "and discard it" would seem to go on describing what is chosen."""


def rule_body(scope: Scope, steps: s.Block, phrase: Phrase | None = None) -> list[Line]:
    """All the steps of one rule: of `phrase`, or of a reaction or an answer."""
    is_stage = phrase is not None and phrase.role == "phase" and bool(as_noun(scope, phrase))
    scope = evolve(scope, phase=phrase if is_stage else None)
    steps = rewrites.without_jumps(steps, phrase)
    return _numbered(scope, flowing(scope, steps, block(scope, steps)))


def _numbered(scope: Scope, lines: list[Line]) -> list[Line]:
    """With the number of the step that follows each loop, where its own steps send you there."""
    if scope.phase is None:
        return lines

    def filled(line: Line, number: int) -> Line:
        runs = tuple(
            edited(run, lambda text: text.replace(_NEXT, str(number))) for run in line.runs
        )
        return evolve(line, runs=runs, children=tuple(filled(c, number) for c in line.children))

    numbers = accumulate(not line.continues for line in lines)
    return [filled(line, n + 1) for line, n in zip(lines, numbers, strict=True)]


def block(
    scope: Scope, steps: s.Block, fresh: x.Local | None = None, before: Sequence[Line] = ()
) -> list[Line]:
    """The lines `before`, then those of `steps`. `fresh` is a thing that has just been named, and
    that the first step may call "it"."""
    scope, waiting = evolve(scope, depth=scope.depth + 1), list(rewrites.with_otherwise(steps))
    lines = list(before)
    if before or fresh:
        scope = evolve(scope, topic=fresh if fresh and topic.can_be_it(scope, fresh) else None)
    meanings: list[tuple[int, Scope, s.Let, bool]] = []
    while waiting:
        step = waiting.pop(0)
        rest = tuple(waiting)
        if isinstance(step, s.Let) and scope.can_say("number.malus"):
            step, rest = rewrites.with_bonuses(step, rest)
            waiting = list(rest)
        if isinstance(step, s.If) and (verdict := verdicts.best_or_draw(scope, (step, *rest))):
            lines, waiting = [*lines, Line(verdict, closed=True, follows_a_comma=True)], []
        elif _is_last_resort(scope, step):
            lead = scope.say("end.by_then")
            lines += led(scope, lead, _step(scope, step)[0])
        elif (simpler := rewrites.simplified(scope, step)) != (step,):
            waiting[:0] = simpler
        elif swapped := exchanges.exchange(own := evolve(scope, topic=None), (step, *rest)):
            scope, lines, fresh = own, [*lines, _ordering(own, swapped[0])], None
            del waiting[: swapped[1] - 1]
        elif isinstance(step, s.Let) and (turned := _turned_up(scope, step, rest)):
            lines, scope, waiting, fresh = [*lines, turned[0]], turned[1], waiting[1:], step.local
        elif isinstance(step, s.Let) and (counted := results.successes(scope, step, rest)):
            lines, scope, waiting, fresh = [*lines, counted[0]], counted[1], waiting[1:], None
        elif isinstance(step, s.Let) and _can_inline(scope, step, rest):
            scope = scope.knowing({step.local: step.value})
        elif isinstance(step, s.Let) and (passed := turns.rotation(scope, step, rest)):
            lines, waiting, fresh = [*lines, *passed], waiting[1:], None
            scope = evolve(scope, topic=None)
        elif isinstance(step, s.Let):
            scope.writer.spoken.discard(step.local)
            scope, fresh = _naming(evolve(scope, topic=None), step, rest), None
            meanings.append((len(lines), scope, step, rewrites.is_changed(step.local, rest)))
        elif paid := stocks.payment(own := _paying(scope, step, rest), (step, *rest)):
            scope, lines, waiting, fresh = own, [*lines, _ordering(own, paid)], waiting[1:], None
        elif both := choice_idioms.with_its_use(own := evolve(scope, topic=None), step, rest):
            scope, lines, waiting, fresh = own, [*lines, _ordering(own, both)], waiting[1:], None
        elif rolled := simple_statements.two_rolls(scope, step, rest):
            lines, scope, waiting, fresh = [*lines, rolled[0]], rolled[1], waiting[1:], None
        elif drawn := _by_lot(scope, step, rest):
            scope, fresh = evolve(drawn, topic=None), None
        elif table := results.table(evolve(scope, topic=None), step, rest):
            lines, waiting, fresh = [*lines, table[0]], waiting[table[1] :], None
            scope = evolve(scope, topic=None)
        elif fresh and (line := _about_it(scope, step, fresh)):
            if lines and not uses(fresh, rest) and not scope.localizer.language.grammar["genders"]:
                lines[-1] = _without_name(scope, lines[-1], fresh)
            lines[-1:], fresh = _followed_by(scope, lines[-1:], line), None
            scope = topic.carried_into(scope, step)
        else:
            more, after = _on_topic(_pointed_at(scope, step, fresh), step)
            after = after.naming(fresh, scope.names[fresh]) if fresh else after
            lines += (_ordering(scope, line) for line in more)
            new = [local for local in after.names if local not in scope.names]
            scope, fresh = after, new[0] if len(new) == len(more) == 1 else None
            if fresh and topic.can_be_it(scope, fresh):
                scope = evolve(scope, topic=fresh)
    # A name is explained only if a printed line, or a later explanation, uses it.
    for at, then, let, changes in reversed(meanings):
        if let.local in scope.writer.spoken and not _is_described(let, steps):
            name = plain(then.names[let.local].plain)
            lines[at:] = [_meaning(then, let, changes), *with_deeds_joined(then, name, lines[at:])]
    return lines


def _is_last_resort(scope: Scope, step: s.Step) -> bool:
    """Whether it ends `play` with no winner, after a loop in which the game can end otherwise."""
    play = scope.writer.program.play
    match play.body[-2:] if play else ():
        case (s.Repeat() as loop, s.Finish(winners=None) as last) if last is step:
            parts = bodies_of(scope.writer.program).behind(tuple(walk(loop)))
            return scope.can_say("end.by_then") and any(isinstance(p, s.Finish) for p in parts)
    return False


def _turned_up(scope: Scope, let: s.Let, rest: s.Block) -> tuple[Line, Scope] | None:
    """ "Reveal the top card of the deck", for a name that is given to a card and then shown; and
    the scope in which that is "the card"."""
    match let.value, rest[:1]:
        case x.Item(source=x.Contents()), (s.Show(things=x.LocalValue(shown)) as show,):
            after = evolve(scope, topic=shown).introducing(shown, apart=False)
            is_plain = after.names[shown].plain == scope.sort(shown.type).the
            is_only_shown = shown is let.local and not uses(shown, show.audience)
            if is_only_shown and is_plain and topic.can_be_it(after, shown):
                scope, show = evolve(scope, topic=None), evolve(show, things=let.value)
                return _ordering(scope, simple_statements.change(scope, show)), after
    return None


def _paying(scope: Scope, step: s.Step, rest: s.Block) -> Scope:
    """The scope for a requirement and the step after it, which may be a loop over resources."""
    if not (isinstance(step, s.Require) and rest):
        return scope
    return topic.carried_into(scope, _as_worded(scope, rest[0]))


def _as_worded(scope: Scope, step: s.Step) -> Part:
    """A loop that adds or takes away a cost is worded as that cost, and names only its owner."""
    with scope.writer.rehearsal():
        changed = stocks.cost_changed(scope, step)
    cost = changed[1].value if changed else None
    return cost.owner if isinstance(cost, x.FieldValue) and cost.owner else step


def _pointed_at(scope: Scope, step: s.Step, fresh: x.Local | None) -> Scope:
    """With "that card" for a card that has just been named, where "it" has no place."""
    if not (fresh and topic.is_named_outright(scope, fresh, step)):
        return scope
    sort, name = scope.sort(fresh.type), scope.names[fresh]
    is_plain = name.plain == sort.the and isinstance(fresh.type, ThingType)
    if not is_plain or noun_phrases.is_player(scope, x.LocalValue(fresh, fresh.type)):
        return scope
    that = relative_clauses.that(scope, sort).plain
    return scope.naming(fresh, evolve(name, plain=that, the=that))


def _on_topic(scope: Scope, step: s.Step) -> tuple[list[Line], Scope]:
    """As `_step`, with "it" for the topic. The step's own thing is the topic of what follows."""
    whole = _as_worded(scope, step)
    own = topic.carried_into(scope, step.condition if isinstance(step, s.If) else whole)
    thing, spoken = topic.sole_thing(scope, whole), scope.writer.spoken
    if own.topic and not isinstance(step, s.If) and (line := _about_it(own, step, own.topic)):
        return [line], own
    earlier = spoken & {thing}
    spoken -= earlier
    lines, after = _step(own, step)
    is_named = thing in spoken and (own.topic or topic.is_named_outright(scope, thing, step))
    following = (
        scope.topic
        if not lines
        else thing
        if is_named and not _moves_a_gauge(scope, step)
        else None
    )
    spoken |= earlier
    return [topic.shortened(own, line) for line in lines], evolve(after, topic=following)


def _moves_a_gauge(scope: Scope, step: s.Step) -> bool:
    """Whether it changes a number that a later "it" could be taken for, as "the demand" is."""
    match step:
        case s.Assign(target=x.FieldValue(field, owner, _, NumberType())):
            is_own = owner and isinstance(scope.resolved(owner), x.LocalValue)
            return not (is_own or stocks.unit(scope, field))
    return False


def _ordering(scope: Scope, line: Line) -> Line:
    """A line whose subject is "you", as an order."""
    runs = (
        line.runs
        if scope.listening
        else second_person.as_order(scope.localizer.language, line.runs)
    )
    return line if runs == line.runs else evolve(line, runs=runs, subject="")


def _about_it(scope: Scope, step: s.Step, thing: x.Local) -> Line | None:
    """ "Discard it", for a step that acts on `thing` and says no more of it."""
    match step:
        case s.MoveTo(things=named) | s.Show(things=named) | s.Hide(things=named):
            direct = [named]
        case s.Assign(target=x.FieldValue() as marker, value=place) if (
            scope.resolved(place) == x.LocalValue(thing, thing.type)
            and not uses(thing, marker)
            and comparisons.is_marker(scope, marker)
        ) and scope.can_say("move.there"):
            return Line(scope.say("move.there", x=noun_phrases.field(scope, marker)))
        case s.Assign(target=x.FieldValue(field, cell), value=who) if (
            field is scope.writer.program.standard_field("cell", "owner")
            and relative_clauses.is_item(scope, thing, cell)
            and scope.is_you(who)
        ) and control.is_worded(scope):
            return None if scope.listening else Line(scope.say("control.it"))
        case s.Assign(target=x.FieldValue(owner=owner)) if owner and not isinstance(
            thing.type, NumberType
        ):
            direct = [owner]
        case s.Assign() | s.Draw() if isinstance(thing.type, NumberType):
            direct = [step.value if isinstance(step, s.Assign) else step.count]
        case s.Do(arguments=arguments) | s.Repeat(until=None, body=(s.Do(arguments=arguments),)):
            direct = list(arguments)
        case _:
            return None
    it = x.LocalValue(thing, thing.type)
    mentions = (scope.resolved(part) for part in walk(step) if isinstance(part, x.LocalValue))
    if sum(part == it for part in mentions) != 1 or it not in map(scope.resolved, direct):
        return None
    scope.writer.spoken.add(thing)
    replaced = pronouns.with_that_many if isinstance(thing.type, NumberType) else pronouns.with_it
    return replaced(
        scope, thing, lambda inner: [_ordering(scope, line) for line in _step(inner, step)[0]]
    )


def _by_lot(scope: Scope, pick: s.Step, rest: s.Block) -> Scope | None:
    """With a pick named "a player picked at random", if only the next step speaks of it, once."""
    if not isinstance(pick, s.PickAtRandom) or pick.die or pick.secret or not rest:
        return None
    picked = x.LocalValue(pick.local, pick.local.type)
    match rest[0]:
        case s.Assign(value=named) | s.MoveTo(things=named) if scope.resolved(named) == picked:
            found = list_phrases.group(scope, pick.source)
            once = uses(pick.local, rest) == 1 and not isinstance(picked.type, NumberType)
            if once and not found.relatives and scope.can_say("pick.lot"):
                one = list_phrases.determined(scope, found, "a")
                name = fixed(scope.say("pick.lot", x=one), gender=one.gender)
                if (
                    (found.zone or found.beside)
                    and not found.adjectives
                    and scope.can_say("pick.random")
                ):
                    random = plain(scope.say("pick.random", x=found.noun))
                    name = list_phrases.determined(scope, evolve(found, adjectives=(random,)), "a")
                return scope.naming(pick.local, name)
    return None


def _without_name(scope: Scope, line: Line, local: x.Local) -> Line:
    """`line`, less the name in brackets that it ends with, since no later line uses that name."""
    aside = plain(scope.say("called", x=fixed(()), name=scope.names[local]))
    return evolve(
        line, runs=(*line.runs[:-1], edited(line.runs[-1], lambda text: text.removesuffix(aside)))
    )


def _followed_by(scope: Scope, before: list[Line], line: Line) -> list[Line]:
    """ "Choose a card and discard it", where both are orders."""
    match before:
        case [first] if (
            is_order(scope, first) and is_order(scope, line) and not (first.closed or line.closed)
        ):
            simple = len(plain(first.runs)) <= _LONGEST_BEFORE_AND and not any(
                mark in plain(first.runs) for mark in (",", scope.localizer.say("rules.colon"))
            )
            both = (
                "and_it"
                if simple
                and scope.localizer.say("names.and") not in plain(first.runs)
                and not re.search(
                    scope.localizer.language.grammar["open_clause"], plain(first.runs)
                )
                else "then"
            )
            return [Line(scope.say(both, first=fixed(first.runs), second=fixed(line.runs)))]
    return [*before, line]


def _naming(scope: Scope, let: s.Let, rest: s.Block) -> Scope:
    if (
        isinstance(let.local.type, YesNoType)
        and let.local in scope.writer.changing
        and scope.can_say("let.condition")
    ):
        names = (fixed(scope.say("let.condition", n=letter)) for letter in LETTERS)
        if free := next((name for name in names if not scope.is_taken(name)), None):
            return scope.naming(let.local, free)
    if isinstance(let.local.type, NumberType) and (own := _own_name(scope, let, rest)):
        return scope.naming(let.local, own)
    is_total = isinstance(let.local.type, NumberType) and let.local in scope.writer.changing
    if is_total and scope.can_say("let.total") and not scope.word(let.local):
        total = scope.localizer.noun(scope.say("total"))
        # A sum of dice is called so too, and has the better claim.
        dice = any(loops.is_sum_of_dice(a, b) for a, b in pairwise(_steps_in(rest)))
        if not (scope.is_taken(total) or plain(total.plain) in scope.writer.reserved) and (
            not dice or (rest and loops.is_sum_of_dice(let, rest[0]))
        ):
            return scope.naming(let.local, total)
    last = max((n + 1 for n, step in enumerate(rest) if uses(let.local, step)), default=0)
    others = (*scope.names, *(getattr(part, "local", None) for part in walk(rest[:last])))
    alone = all(other in (None, let.local) or other.type != let.local.type for other in others)
    is_steady = let.local not in scope.writer.changing and not scope.word(let.local)
    usual, sort = scope.introducing(let.local, apart=False), scope.sort(let.local.type)
    if not (is_steady and noun_phrases.is_player(scope, let.value)):
        return usual
    if alone:
        return scope.naming(let.local, evolve(relative_clauses.that(scope, sort), one=sort.one))
    if usual.names[let.local].plain == sort.the and scope.can_say("let.designated"):
        said = scope.say("let.designated", x=sort, noun=fixed(sort.one))
        return scope.naming(let.local, evolve(fixed(said, gender=sort.gender), one=sort.one))
    return usual


def _own_name(scope: Scope, let: s.Let, rest: s.Block) -> Name | None:
    """ "The defence", for a number that the designer calls so, if nothing else has that name."""
    name = None if scope.word(let.local) else scope.spelt(let.local)
    if name is None or scope.is_taken(name) or plain(name.plain) in scope.writer.reserved:
        return None
    if not scope.can_say("let.named") or (rest and loops.is_sum_of_dice(let, rest[0])):
        return None
    taken = (scope.say(key) for key in ("total", "result"))
    if scope.is_such("participle", name):
        name = scope.localizer.noun(scope.say("let.amount", x=fixed(name.one)))
    fields = (part.field for part in walk(let, rest) if isinstance(part, x.FieldValue))
    alike = any(scope.localizer.name(field).the == name.the for field in fields)
    if alike or name.plain in taken:
        return None
    one = scope.localizer.language.singular(plain(name.plain))
    return stocks.tally(scope, (one,), name.one) if one else name


def _steps_in(steps: s.Block) -> list[s.Step]:
    return [part for part in walk(steps) if isinstance(part, s.Step)]


def _meaning(scope: Scope, let: s.Let, changes: bool) -> Line:
    """What a name stands for. It is an order, since the value is the one of that moment."""
    name, value = scope.names[let.local], noun_phrases.term(scope, let.value)
    is_number = isinstance(let.value.type, NumberType)
    is_a_condition = isinstance(let.value, x.Literal) and isinstance(let.value.type, YesNoType)
    if is_a_condition and scope.can_say("let.condition"):
        holds = clause(
            scope,
            x.LocalValue(let.local, let.local.type),
            let.value == x.Literal(0, let.value.type),
        )
        return Line(scope.say("let.at_first", clause=holds), closed=True)
    if changes:
        key = "let.starts" if not is_number and scope.can_say("let.starts") else "let.count"
        key = "let.total" if name.plain == scope.say("total") else key
    elif name.plain == scope.say(
        "let.designated", x=(sort := scope.sort(let.value.type)), noun=fixed(sort.one)
    ):
        key = "let.designate"
    elif scope.word(let.local) and _is_at_hand(let.value) and scope.can_say("let.is"):
        key = "let.is"
    elif is_number and scope.can_say("let.named"):
        key = "let.note" if isinstance(let.value, x.FieldValue) else "let.named"
        key = "let.letter" if noun_phrases.is_figure(name) else key
        if key == "let.named" and list_phrases.called(scope, value, let.local) == value:
            key = "let.work_out"
    elif scope.can_say("let.find") and not isinstance(let.value.type, YesNoType):
        key, value = (
            "let.work_out" if is_number else "let.find",
            list_phrases.called(scope, value, let.local),
        )
    else:
        key = "let.note" if scope.can_say("let.note") else "let.means"
    return Line(scope.say(key, name=name, x=value), closed=True)


def _is_at_hand(e: x.Expression) -> bool:
    """Whether it takes no looking for, as the player to one's left does not."""
    is_obvious = isinstance(e, x.Use) and directives.mark(e.phrase, "obvious")
    return bool(is_obvious or isinstance(e, x.FieldValue)) and isinstance(e.type, ThingType)


def _is_described(let: s.Let, steps: s.Block) -> bool:
    """Whether it is a count that only the designer's own sentences add to, and so explain."""

    def changes_in(body: s.Block) -> int:
        targets = (step.target for step in assignments_in(walk(body)))
        return sum(isinstance(t, x.LocalValue) and t.local is let.local for t in targets)

    # A roll of several dice is a count and a loop, on one line.
    described = tuple(st for st in steps if isinstance(st, s.Described) or st.span == let.span)
    from_nothing = isinstance(let.value, x.Literal) and not let.value.value
    return from_nothing and 0 < changes_in(described) == changes_in(steps)


def flowing(scope: Scope, steps: s.Block, lines: list[Line]) -> list[Line]:
    """`lines`, which word `steps`, with "they" where one has the subject of the one before."""
    if steps and isinstance(last := steps[-1], s.Assign) and assignments.passes_left(last):
        steps = steps[:-1]
    who = pronouns.only_other(scope, steps)
    if isinstance(who, x.LocalValue) and who.local in scope.names:
        name = scope.names[who.local]
    elif isinstance(who, x.FieldValue) and not turns.may_pass_on(scope, who, steps):
        name = noun_phrases.term(scope, who)
    else:
        return lines
    return lines[:1] + [
        pronouns.shortened(scope, name, line)
        if before.subject == plain(name.plain) and not before.children
        else line
        for before, line in pairwise(lines)
    ]


def _can_inline(scope: Scope, let: s.Let, rest: s.Block) -> bool:
    """Whether its value can be said in place of its name: it must still be the same there."""
    if rewrites.is_changed(let.local, rest):
        return False
    value = scope.resolved(let.value)
    steady = not scope.writer.can_change(value, scope.known)
    if steady and isinstance(value, x.Literal | x.LocalValue):
        return True
    if scope.word(let.local) and not isinstance(value.type, YesNoType):
        return False
    if steady and isinstance(value, x.FieldValue) and isinstance(value.owner, x.LocalValue):
        return True
    is_short = isinstance(value, x.Item) or (isinstance(value, x.Total) and value.operator != "sum")
    if is_short and _is_only_tested(let, rest):
        return True
    following = rest[0] if rest else None
    if isinstance(following, s.Let) and not uses(let.local, following):
        return _can_inline(scope, let, rest[1:])
    head = following.condition if isinstance(following, s.If) else following
    has_cases = isinstance(value, x.Arithmetic) and isinstance(value.right, x.IfElse)
    nested = isinstance(following, s.ForEach | s.Repeat | s.Choice) or (
        has_cases and head is not following
    )
    return not nested and uses(let.local, rest) == uses(let.local, head) == 1


def _is_only_tested(let: s.Let, rest: s.Block) -> bool:
    """Whether nothing is changed before its last use, as in the cases of one `if`."""
    if rewrites.only_decides(rest):
        return True
    later = tuple(
        dropwhile(lambda step: isinstance(step, s.Let) and not uses(let.local, step), rest)
    )
    tests, case = [], later[:1]
    while len(case) == 1 and isinstance(case[0], s.If):
        tests.append(case[0].condition)
        case = case[0].otherwise
    return uses(let.local, rest) == uses(let.local, *tests)


def _step(scope: Scope, step: s.Step) -> tuple[list[Line], Scope]:
    """Its lines, and the scope of the steps that follow it."""
    match step:
        case s.Choice():
            return choices.choice(scope, step)
        case s.PickAtRandom():
            return simple_statements.pick(scope, step)
        case s.Draw():
            return simple_statements.draw(scope, step)
        case s.If():
            return piles.guarded(scope, step) or _if(scope, step), scope
        case s.ForEach():
            return loops.for_each(evolve(scope, has_next_step=False), step), scope
        case s.Repeat():
            return loops.repeat(
                evolve(scope, has_next_step=_has_next_step(scope, step)), step
            ), scope
        case s.Do():
            return calls.call(scope, step), scope
        case s.Described():
            return [Line(noun_phrases.worded(scope, step.wording), closed=True)], scope
        case s.Say():
            return _say(scope, step), scope
        case s.Quietly() | s.DeadEnd() | s.Let():
            return [], scope
        case s.Stop() if phase := step.phase or scope.phase:
            return [Line(scope.say("stop.phase", x=under_way(scope, phase)))], scope
        case s.StopRepeating() if scope.has_next_step and scope.phase:
            return [Line(scope.say("stop.next", n=_NEXT, x=under_way(scope, scope.phase)))], scope
        case s.Stop() | s.StopRepeating():
            key = "stop.rule" if isinstance(step, s.Stop) else "stop.loop"
            return [Line(scope.say(key))], scope
        case s.Cancel(direct=True) if scope.pending and (
            undone := verb_denied(scope, scope.pending)
        ):
            return [Line(undone)], scope
        case s.AsUsual() | s.Cancel():
            return [Line(interventions.outcome(scope, step))], scope
        case s.Assign() if said := interventions.changed_hole(scope, step):
            return [Line(said)], scope
        case s.Require():
            needs = joined(scope, conjuncts(scope, step.condition), "if")
            return [Line(scope.say("requires", clause=needs), closed=True)], scope
        case _:
            line = simple_statements.change(scope, step)
            return [line] if line.runs else [], scope


def _has_next_step(scope: Scope, loop: s.Repeat) -> bool:
    """Whether a loop is a numbered step of a phase, and a printed step follows it."""
    body = scope.phase.body if scope.phase and scope.depth == 1 else ()
    spans = [step.span if isinstance(step, s.Repeat) else None for step in body]
    later = body[spans.index(loop.span) + 1 :] if loop.span in spans else ()
    acting = (step for step in later if not isinstance(step, s.Let | s.Stop | s.DeadEnd))
    is_followed = any(rewrites.simplified(scope, step) and not is_silent(step) for step in acting)
    return is_followed and scope.can_say("stop.next")


def _if(scope: Scope, step: s.If, lead: str = "if") -> list[Line]:
    test = scope.resolved(step.condition)
    if isinstance(test, x.Literal):
        return _otherwise(scope, step.then if test.value else step.otherwise)
    head, scope = topic.carried_into(scope, test), evolve(scope, topic=None)
    inner = evolve(scope, topic=topic.sole_thing(scope, test), gap=_gap(scope, test, step.then))
    inner = evolve(inner, tested=test)
    then = block(inner, step.then)
    if not then:
        otherwise = block(inner, step.otherwise)
        return led(scope, scope.say(lead, clause=alternatives(head, x.Not(test))), otherwise)
    said = scope.say(lead, clause=fixed(topic.as_subject(head, alternatives(head, test).plain)))
    if lead == "if" and stocks.is_afforded(scope, test, step.then) and scope.can_say("if_you_can"):
        said = scope.say("if_you_can")
    if last := _last_one_wins(scope, test, step.then):
        then = [last]
    who, person = pronouns.only_other(scope, test, step.then), None
    if who and who in pronouns.players_in(scope, test):
        # Only a name that the steps cannot give to somebody else is replaced in all of them.
        name, steady = noun_phrases.term(scope, who), not scope.writer.can_change(who, scope.known)
        if plain(name.one) in plain(said):
            if as_one(scope, then) and (steady or len(step.then) == 1):
                then = [
                    pronouns.shortened(scope, name, line)
                    for line in block(inner.about(who), step.then)
                ]
                person = name if steady else None
            else:
                then[0] = pronouns.shortened(scope, name, then[0])
    named = topic.named_first(scope, test, said)
    first = led(scope, said, topic.with_pronoun(scope, named, then))
    # What both the test and its steps speak of is still "it" after "otherwise".
    still = inner.topic if topic.sole_thing(scope, test, *step.then) is inner.topic else None
    after = evolve(scope, topic=still)
    if person and len(step.otherwise) <= 2 and pronouns.only_other(scope, step) == who:
        after = after.about(who)
    else:
        person = None
    rest = _otherwise(after, step.otherwise, named if len(then) == 1 else None, lead, person)
    short = sum(len(plain(line.runs)) for line in (*first, *rest)) <= _LONGEST_CASES
    if len(rest) == 1 and short and not (first[0].children or first[0].governs or rest[0].children):
        both = scope.say("sentences", first=fixed(first[0].runs), second=fixed(rest[0].runs))
        return [Line(both, closed=True, governs=rest[0].governs)]
    return [*first, *(evolve(line, continues=True) for line in rest)]


def _gap(scope: Scope, test: x.Expression, then: s.Block) -> x.Expression | None:
    """How much the greater exceeds the lesser, if `test` compares one pair of numbers and one
    change follows."""
    pairs = [
        t for t in conjuncts(scope, test) if isinstance(t, x.Compare) and t.operator in ("<", ">")
    ]
    if (
        len(pairs) != 1
        or list(map(type, then)) != [s.Assign]
        or not scope.can_say("number.the_gap")
    ):
        return None
    sides = (pairs[0].left, pairs[0].right)
    if any(isinstance(scope.resolved(side), x.Literal) for side in sides):
        return None
    more, less = sides if pairs[0].operator == ">" else sides[::-1]
    return x.Arithmetic("-", more, less)


def _last_one_wins(scope: Scope, test: x.Expression, then: s.Block) -> Line | None:
    """ "That player wins", where the winners are a list that has just been found to have one."""
    match test, then:
        case x.Compare("==", x.Total("count", items), x.Literal(1)), (s.Finish() as finish,):
            if finish.winners == items and scope.can_say("is.only_one"):
                sort = scope.sort(items.type)
                last = x.Local("", ThingType(scope.writer.program.standard["player"]), finish.span)
                named = scope.naming(last, relative_clauses.that(scope, sort))
                won = evolve(finish, winners=x.LocalValue(last, last.type))
                return simple_statements.change(named, won)
    return None


def alternatives(scope: Scope, test: x.Expression) -> Name:
    """Each alternative has an "if" of its own."""
    if alike := one_of(scope, test):
        return fixed(alike)
    first, *others = conjuncts(scope, test, "or")
    said, is_mixed = joined(scope, conjuncts(scope, first), "if"), len(conjuncts(scope, first)) > 1
    for other in others:
        is_mixed = is_mixed or len(conjuncts(scope, other)) > 1
        key = "or_else_if" if is_mixed and scope.can_say("or_else_if") else "or_if"
        said = fixed(
            scope.say(key, first=said, clause=joined(scope, conjuncts(scope, other), "if"))
        )
    return said


def _otherwise(
    scope: Scope,
    steps: s.Block,
    named: Name | None = None,
    after: str = "if",
    person: Name | None = None,
) -> list[Line]:
    """The case that comes `after` an "if" or an "else_if". A pronoun may stand for the thing that
    is `named` there, or for the `person`."""
    if len(steps) == 1 and isinstance(steps[0], s.If):
        return _if(scope, steps[0], "else_if")
    lines = [pronouns.shortened(scope, person, line) for line in block(scope, steps)]
    key = "last_case" if after == "else_if" and scope.can_say("last_case") else "else"
    return led(scope, scope.say(key), topic.with_pronoun(scope, named, lines))


def takes_time(body: s.Block) -> bool:
    return any(
        effects.waits_for == "choice" or any(call.phrase.role == "phase" for call in effects.calls)
        for effects in effects_in(walk(body))
    )


def as_noun(scope: Scope, phase: Phrase) -> Runs:
    """ "A turn" and "the trade phase" are played. "Changing places" is only a title."""
    name, language = scope.localizer.name(phase), scope.localizer.language
    if language.article(plain(name.plain)):
        return () if scope.localizer.is_a_sentence(phase) else name.plain
    if re.search(language.grammar["stage"], plain(name.plain), re.IGNORECASE):
        return scope.localizer.noun(name.plain, name.gender, common=True).the
    return ()


def reads_as_written(phrase: Phrase) -> bool:
    return phrase.wording is None or _is_its_name(phrase.wording.text.versions[0].written, phrase)


def _is_its_name(written: str, phrase: Phrase) -> bool:
    return written.replace("_", " ") == phrase.name.replace("_", " ")


def has_own_words(scope: Scope, phrase: Phrase) -> bool:
    """Whether a phase's wording was written as a sentence, and is not just its name."""
    if phrase.wording is None:
        return False
    said = scope.localizer.version(phrase.wording.text)
    if phrase.title is None:
        return not _is_its_name(said.written, phrase) or phrase.name.startswith("{")
    title = scope.localizer.version(phrase.title.text).written
    # A name that begins with its subject, and was worth translating, is a sentence.
    is_sentence = phrase.name.startswith("{") and len(phrase.wording.text.versions) > 1
    return said.written != title and (is_sentence or not _is_its_name(said.written, phrase))


def phase_name(scope: Scope, phase: Phrase) -> Name:
    """ "The turn", for a phase that is titled "A turn"."""
    name = scope.localizer.name(phase)
    if as_noun(scope, phase) and not name.form:
        return fixed(scope.localizer.noun(name.one, name.gender).the)
    return fixed(with_article(scope, phase) or scope.say("quoted", x=name))


def under_way(scope: Scope, phase: Phrase) -> Name:
    """As `phase_name`, but "your turn" in the rule for that turn."""
    if scope.you in phase.parameters and is_a_turn(scope, phase):
        turn = scope.localizer.noun(scope.say("turns.one"))
        return fixed(scope.say("your", x=turn, noun=fixed(turn.one)))
    return phase_name(scope, phase)


def is_a_turn(scope: Scope, phase: Phrase) -> bool:
    """Whether it is titled as the phase that players take in turn. "A keeper's turn" is, if no
    other phase is anybody's turn."""
    grammar = scope.localizer.language.grammar

    def matches(one: Phrase, *keys: str) -> bool:
        title = plain(scope.localizer.name(one).plain)
        return any(re.fullmatch(grammar[key], title, re.IGNORECASE) for key in keys)

    if not scope.can_say("turns.one") or matches(phase, "turn"):
        return scope.can_say("turns.one")
    others = (p for p in scope.writer.anchors if p.role == "phase" and p is not phase)
    return matches(phase, "anyones_turn") and not any(
        matches(p, "turn", "anyones_turn") for p in others
    )


def with_article(scope: Scope, phase: Phrase) -> Runs:
    """ "Le combat", for a title of one noun in a language where a noun cannot stand bare."""
    language, name = scope.localizer.language, scope.localizer.name(phase)
    is_one_noun = " " not in plain(name.plain) or scope.is_such("held", name)
    is_noun = name.gender and is_one_noun and language.grammar["genders"]
    if not is_noun or re.match(language.grammar["doing"], f"{plain(name.plain)} une ", re.I):
        return ()
    return scope.localizer.noun(name.plain, name.gender, common=True).the


def _say(scope: Scope, step: s.Say) -> list[Line]:
    """On a card, what is said to all is the card's own story. Elsewhere it is announced."""
    parts = scope.localizer.version(step.wording.text).parts
    only = (
        step.wording.values[parts[0].value]
        if len(parts) == 1 and isinstance(parts[0], Slot)
        else None
    )
    unknown = (
        only and isinstance(only.type, TextType) and not isinstance(scope.resolved(only), x.Literal)
    )
    words = noun_phrases.worded(scope, step.wording)
    if scope.card and not (step.audience or unknown):
        return [Line(styled(words, "emphasis"), closed=True)]
    verb = "read" if unknown else "announce"
    words = words if unknown else capitalised(words)
    if step.audience is None:
        return [Line(scope.say(f"{verb}.all", x=fixed(words)), closed=True)]
    key = f"{verb}.{'you' if scope.is_you(step.audience) else 'to'}"
    return [
        Line(
            scope.say(key, x=fixed(words), who=noun_phrases.term(scope, step.audience)), closed=True
        )
    ]
