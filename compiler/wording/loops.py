"""Loops, as a rulebook puts them: "each player draws", "take turns", "do this twice"."""

from __future__ import annotations

import re

from rulewright.compiler.wording import (
    block_statements,
    choice_idioms,
    clauses,
    flags,
    list_phrases,
    noun_phrases,
    pronouns,
    rankings,
    relative_clauses,
    rounds,
    simple_statements,
    simultaneous,
    stocks,
    topic,
    turns,
    voice,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, as_one, is_order, led, under
from rulewright.compiler.wording.rich_text import Runs, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, plural, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

_QUERIES = x.Filter | x.Quantified | x.Best | x.Total | x.Item | x.IfElse | x.Arithmetic


def for_each(scope: Scope, step: s.ForEach) -> list[Line]:
    """A loop of one sentence has "each player" in that sentence. Any other leads its steps."""
    if s.sealed_choices(step):
        return simultaneous.at_the_same_time(scope, step)
    if line := stocks.each_resource(scope, step):
        return [line]
    if lines := turns.one_each(scope, step):
        return lines
    found = list_phrases.group(scope, step.source)
    in_turn = found.personal and block_statements.takes_time(step.body) and not found.among
    if not (found.start or in_turn) or not scope.can_say("turns.from"):
        return _for_each(scope, step, found, in_turn)
    # The order comes first, and not between the subject and its verb.
    lead = without_start(found.start, ", ") or scope.say("turns.from")
    lines = _for_each(scope, step, evolve(found, start=()), False)
    if not lines:
        return []
    runs = scope.say("led", lead=fixed(lead), x=fixed(lines[0].runs))
    return [evolve(lines[0], runs=runs, closed=True, follows_a_comma=False, subject=""), *lines[1:]]


def _for_each(
    scope: Scope, step: s.ForEach, found: list_phrases.Group, in_turn: bool
) -> list[Line]:
    inner = list_phrases.introducing(scope, step.local, found)
    body = block_statements.block(inner, step.body)
    if not body:
        return []
    each = list_phrases.determined(scope, found, "each")
    if in_turn:
        anyone = list_phrases.determined(scope, evolve(found, start=()), "each")
        key = "such_in_turn" if found.relatives and scope.can_say("such_in_turn") else "in_turn"
        each = fixed((*scope.say(key, x=anyone), *found.start), gender=each.gender)
    if found.personal and not in_turn and (line := _the_leader(inner, step)):
        return [line]
    if line := _in_one_sentence(inner, step, found, each, body):
        return [line]
    who = x.LocalValue(step.local, step.local.type)
    acts = found.personal and not scope.card and uses(step.local, step.body)
    if found.personal and (line := _case_by_case(inner, step, each)):
        return [line]
    if acts and (line := each_does(scope, step, each)):
        return [line]
    lead = scope.say("for_each", x=list_phrases.called(inner, each, step.local))
    if as_one(inner, body) and pronouns.only_player(inner, step.body) == who:
        return led(inner, lead, block_statements.block(inner.about(who), step.body))
    if topic.can_be_it(inner, step.local):
        body = block_statements.block(evolve(inner, topic=step.local), step.body)
    return led(inner, lead, block_statements.flowing(inner, step.body, body))


def _case_by_case(scope: Scope, step: s.ForEach, each: Name) -> Line | None:
    """ "For each player: if they have 5 coins, … Otherwise, …", where nobody has a thing to choose
    and no other player is spoken of."""
    who = x.LocalValue(step.local, step.local.type)
    match step.body:
        case (s.If(otherwise=(_, *_)) as cases,) if both := _some_and_others(scope, step, cases):
            return both
        case (s.If(otherwise=(_, *_)),) if not block_statements.takes_time(step.body):
            if pronouns.only_player(scope, step.body) == who and scope.can_say("you"):
                own = scope.naming(step.local, relative_clauses.that(scope, scope.sort(who.type)))
                lines = block_statements.block(own.about(who), step.body)
                if len(lines) == 1 and not lines[0].children:
                    return under(scope, scope.say("for_each", x=each), lines)
    return None


def _the_leader(scope: Scope, loop: s.ForEach) -> Line | None:
    """ "The player with the most coins gains 2", and what happens in a tie."""
    best = rankings.leader(scope, loop.source) if scope.can_say("all_tied") else None
    found = (best[0], False) if best and not best[1] else rankings.majority(scope, loop.source)
    read = {part.field for part in walk(loop.source) if isinstance(part, x.FieldValue)}
    changes = (getattr(getattr(step, "target", None), "field", None) for step in loop.body)
    # A test that is made as each player's turn comes must not be changed by an earlier player.
    if not found or (loop.tests_late and any(field is None or field in read for field in changes)):
        return None
    deed = _deed_of(scope, loop, loop.body, found[0])
    said = deed and scope.say("none_tied" if found[1] else "all_tied", x=fixed(deed))
    return Line(said, closed=True, follows_a_comma=True) if said else None


def _deed_of(scope: Scope, loop: s.ForEach, steps: s.Block, subject: Name) -> Runs:
    """`steps` as one clause with that `subject`, if they name the loop's item only as that."""
    marked = scope.naming(loop.local, fixed((pronouns.IT,), gender="masculine"))
    one = as_one(marked, block_statements.block(marked, steps))
    deed = one.predicate if one and one.subject == pronouns.IT else None
    return merged((*subject.plain, " ", *deed)) if deed and pronouns.IT not in plain(deed) else ()


def _some_and_others(scope: Scope, loop: s.ForEach, cases: s.If) -> Line | None:
    """ "Each player who has 2 food loses it. Each of the others…", where each player's steps change
    only what is their own, so that their order makes no difference."""
    who, found = x.LocalValue(loop.local, loop.local.type), list_phrases.group(scope, loop.source)
    steps = (*cases.then, *cases.otherwise)
    is_own = all(
        isinstance(one, s.Assign) and getattr(one.target, "owner", None) == who for one in steps
    )
    is_apart = pronouns.only_player(scope, cases) == who and not any(
        isinstance(p, x.Use) for p in walk(cases)
    )
    if not (
        is_own and is_apart and isinstance(found.source, x.AllOf) and scope.can_say("the_others")
    ):
        return None
    some = relative_clauses.narrowed(scope, found, loop.local, cases.condition)
    first = _deed_of(scope, loop, cases.then, list_phrases.determined(scope, some, "each"))
    second = _deed_of(scope, loop, cases.otherwise, fixed(scope.say("the_others")))
    if not (first and second and uses(loop.local, cases.condition)):
        return None
    return Line(scope.say("sentences", first=fixed(first), second=fixed(second)), closed=True)


def each_does(scope: Scope, step: s.ForEach, each: Name) -> Line | None:
    """ "Each player does this 3 times:", and then the orders that each of them follows."""
    steps, lead = step.body, scope.say("each_does", who=_as_subject(each))
    match steps:
        case (s.Repeat(times=times) as loop,) if times and not uses(step.local, times):
            steps = loop.body
            lead = scope.say("repeat.one", x=fixed(lead), lead=fixed(how_long(scope, loop)))
    orders = voice.speaking_to(scope, step.local, lambda you: block_statements.block(you, steps))
    if not (orders and scope.can_say("each_does")):
        return None
    is_one = len(orders) == 1 and steps is step.body
    if is_one and (deed := _deed(scope, step)):
        return Line(
            merged((*_as_subject(each).plain, " ", *deed)), orders[0].children, orders[0].options
        )
    if len(orders) > 1 and steps is step.body and scope.can_say("each_follows"):
        lead = scope.say("each_follows", who=_as_subject(each))
    return evolve(under(scope, lead, orders), follows_a_comma=len(orders) > 1)


def _deed(scope: Scope, step: s.ForEach) -> Runs | None:
    """ "Moves the card to their hand": what each player does, if that is one clause."""
    who = x.LocalValue(step.local, step.local.type)
    marked = scope.naming(step.local, fixed((pronouns.IT,), gender="masculine"))
    match step.body, block_statements.block(pronouns.about(marked, who, step.body), step.body):
        case (s.Do() | s.Choice(),), [Line(children=(_, *_), runs=runs)]:
            deed = without_start(runs, f"{pronouns.IT} ")
        case (s.MoveTo() | s.Assign() | s.Show() | s.Shuffle(),), [line] if not line.closed:
            verb = plain(line.runs).partition(" ")[0]
            third = scope.localizer.language.grammar["deeds"].get(verb)
            rest = third and without_start(line.runs, verb)
            deed = merged((third, *rest)) if rest else None
        case _:
            return None
    return deed if deed and pronouns.IT not in plain(deed) else None


def _as_subject(each: Name) -> Name:
    """An aside such as "starting with the host" is closed before the verb."""
    _, comma, last = plain(each.plain).rpartition(",")
    ends_a_list = re.fullmatch(r" \w+\d \w+ \w+\d", last)  # As "a1, c1 and c3" does.
    return fixed((*each.plain, ",")) if comma and not ends_a_list else each


def _in_one_sentence(
    scope: Scope, step: s.ForEach, found: list_phrases.Group, each: Name, body: list[Line]
) -> Line | None:
    name = plain(scope.names[step.local].plain)
    one = as_one(scope, body) or (body[0] if len(body) == 1 and not body[0].closed else None)
    if one is None:
        return None
    match step.body:
        case (
            s.Assign(target=x.FieldValue(flag, x.LocalValue(local), None), value=x.Literal(0)),
        ) if flag.flag and local is step.local:
            if flags.has_marker(scope, flag):
                piece = flags.marker(scope, flag)
                if isinstance(found.source, x.AllOf) and found.source.kind is flag.owner:
                    return Line(scope.say("marker.all", x=scope.localizer.name(flag)))
                return Line(scope.say("change.nobody", x=each, owned=piece))
            if flags.is_adjective(scope, flag) and scope.can_say("flag.nobody"):
                none = list_phrases.determined(scope, found, "no")
                return Line(scope.say("flag.nobody", x=none, flag=fixed(flags.title(scope, flag))))
        case (
            s.Assign(target=x.FieldValue(owner=x.LocalValue(local), index=None) as held) as change,
        ) if (
            local is step.local and isinstance(held.type, ThingType)
        ) and change.value == x.Literal(0, change.value.type):
            noun = noun_phrases.field_name(scope, held.field)
            if held.field.home.module != STANDARD and scope.can_say("change.nobody"):
                return Line(scope.say("change.nobody", x=each, owned=noun))
    if one.subject == name and (rest := one.predicate) and not one.children:
        if _times_named(scope, step) == 1:
            subject = _as_subject(each).plain
            return Line(merged((*subject, " ", *rest)))
        return None
    if one.children or len(step.body) > 1 or block_statements.takes_time(step.body):
        return None
    if not uses(step.local, step.body) and scope.can_say("per") and not found.start:
        return Line(scope.say("per", x=fixed(one.runs), each=each))
    # Inside a comparison or a sum, "each" would say something else.
    nested = any(uses(step.local, part) for part in walk(step.body) if isinstance(part, _QUERIES))
    if found.start or nested or isinstance(step.body[0], s.ForEach):
        return None
    shorter = block_statements.block(scope.naming(step.local, each), step.body)
    once = len(shorter) == 1 and plain(shorter[0].runs).count(plain(each.plain)) == 1
    if once and (not found.relatives or plain(shorter[0].runs).endswith(plain(each.plain))):
        return evolve(shorter[0], subject="")
    return None


def _times_named(scope: Scope, step: s.ForEach) -> int:
    """How often the one sentence for a loop's steps names its item."""
    marked = scope.naming(step.local, fixed((pronouns.IT,), gender=scope.names[step.local].gender))
    lines = block_statements.block(marked, step.body)
    return plain((as_one(marked, lines) or lines[0]).runs).count(pronouns.IT)


def repeat(scope: Scope, step: s.Repeat) -> list[Line]:
    main = rounds.of_the_game(scope) if scope.depth == 1 and not scope.phase else None
    if main and main.written is step and (lines := rounds.worded(scope, main)):
        return lines
    for idiom in (_dice_added, _phases, _refill, stocks.at_random):
        if line := idiom(scope, step):
            return [line]
    if lines := turns.round_and_round(scope, step) or choice_idioms.repeated(scope, step):
        return lines
    inner = evolve(scope, again=choice_idioms.going_on(step))
    lead, body = how_long(scope, step), block_statements.block(inner, step.body)
    body = block_statements.flowing(scope, step.body, body)
    one = as_one(scope, body)
    if len(body) > 1 and not (one and (one.subject or is_order(scope, body[-1]))):
        is_open = lead == scope.say("repeat.again") and scope.has_next_step
        return [
            Line(
                scope.say("repeat.open" if is_open else "repeat.steps", lead=fixed(lead)),
                tuple(body),
            )
        ]
    deed = len(step.body) == len(body) == 1 and isinstance(step.body[0], s.Do | s.Draw)
    if step.times and one and deed:
        runs = scope.say("repeat.one", x=fixed(one.runs), lead=fixed(lead))
        return [Line(runs, closed=True, follows_a_comma=True)]
    if len(body) == 1 and (n := _counted_rounds(scope, step)):
        runs = scope.say("repeat.rounds", n=n, x=fixed(body[0].runs))
        return [evolve(body[0], runs=runs, closed=True)]
    choice = len(body) == 1 and body[0].options and not body[0].closed
    is_a_roll = choice and isinstance(step.body[0], s.PickAtRandom)
    if is_a_roll and step.times and scope.can_say("repeat.results"):
        runs = scope.say("repeat.results", x=fixed(body[0].runs), lead=fixed(lead))
        return [evolve(body[0], runs=runs, closed=True)]
    choice = choice and not is_a_roll
    if choice and not step.until and is_order(scope, body[0]) and scope.can_say("repeat.choice"):
        key = "led" if step.times else "repeat.choice"
        said = (body[0].runs, lead) if step.times else (lead, body[0].runs)
        return [
            evolve(body[0], runs=scope.say(key, lead=fixed(said[0]), x=fixed(said[1])), closed=True)
        ]
    if body and (step.times or body[0].closed):
        return [under(scope, scope.say("repeat.this", lead=fixed(lead)), body)]
    return led(scope, lead, body)


def _counted_rounds(scope: Scope, step: s.Repeat) -> Name | None:
    """How many times a loop goes round the table, if it does nothing else."""
    match step.body:
        case (s.ForEach(local=local) as each,) if step.times and scope.can_say("repeat.rounds"):
            n = noun_phrases.term(scope, step.times)
            is_player = noun_phrases.is_player(scope, x.LocalValue(local, local.type))
            if is_player and noun_phrases.is_figure(n) and block_statements.takes_time(each.body):
                return n
    return None


def is_sum_of_dice(let: s.Step, following: s.Step) -> bool:
    """`roll 2 dice as total` is a count and a loop, which share one span."""
    return isinstance(let, s.Let) and isinstance(following, s.Repeat) and following.span == let.span


def _dice_added(scope: Scope, step: s.Repeat) -> Line | None:
    match step.body:
        case (s.PickAtRandom() as roll, s.Assign(target=total)) if roll.span == step.span:
            rolling, often = simple_statements.rolling(scope, roll), how_long(scope, step)
            name = noun_phrases.term(scope, total)
            key = "roll.total" if name.plain == scope.say("total") else "roll.sum"
            return Line(scope.say(key, x=fixed(rolling), lead=fixed(often), name=name), closed=True)
    return None


def _phases(scope: Scope, step: s.Repeat) -> Line | None:
    """ "Play 13 tricks", for a phase whose title is "A trick"."""
    match step.body:
        case (s.Do(phrase=phase, arguments=()) as call,) if phase.role == "phase":
            name = scope.localizer.name(phase)
            said = [plain(line.runs) for line in block_statements.block(scope, (call,))]
            verbs = (f"{verb}.all" for verb in ("phase", "step", "held", "taken"))
            key = next((k for k in verbs if said == [plain(scope.say(k, x=fixed(name.a)))]), None)
            if not (key and name.many) or (key != "phase.all" and not (step.times or step.until)):
                return None
            if step.until:
                some = scope.localizer.phrase(
                    "names.a.plural", noun=turns.link(scope, phase, name.many)
                )
                played = fixed(scope.say(key, x=fixed(some)))
                runs = scope.say("repeat.one", x=played, lead=fixed(how_long(scope, step)))
                return Line(runs, closed=True)
            if step.times is None:
                runs = scope.say("phase.until_the_end", x=turns.link(scope, phase, name.many))
                return Line(runs, closed=True) if scope.can_say("phase.until_the_end") else None
            match scope.resolved(step.times):
                case x.Total("count", x.AllOf(kind)) if kind is scope.writer.program.standard[
                    "player"
                ] and scope.can_say("phase.per_player"):
                    many = scope.say("phase.per_player", x=turns.link(scope, phase, name.many))
                    return Line(scope.say(key, x=fixed(many)))
            if noun_phrases.is_figure(n := noun_phrases.term(scope, step.times)):
                several = scope.say("amount", n=noun_phrases.as_number(n), noun=name)
                return Line(scope.say(key, x=turns.link(scope, phase, several)))
    return None


def _refill(scope: Scope, step: s.Repeat) -> Line | None:
    """A loop that draws until a zone holds so many, or the pile runs out."""
    if not (step.until and scope.can_say("refill")):
        return None
    going_on = map(clauses.plainly, clauses.conjuncts(scope, x.Not(step.until)))
    match (
        step.body,
        sorted(
            going_on, key=lambda test: not (isinstance(test, x.Compare) and test.operator == "<")
        ),
    ):
        case (
            (s.Draw(count=x.Literal(1), local=None) as draw,),
            [x.Compare("<", x.Total("count", x.Contents(zone) as held), size), lasts],
        ) if zone == draw.destination and not scope.writer.can_change(size, scope.known):
            source = noun_phrases.term(scope, draw.source)
            if clauses.clause(scope, lasts).plain == scope.say("isnt.empty", zone=source):
                count = noun_phrases.amount(scope, size, scope.sort(held.type))
                place = noun_phrases.term(scope, zone)
                return Line(
                    scope.say(
                        "refill",
                        zone=place,
                        x=count,
                        source=source,
                        noun=plural(scope.sort(held.type)),
                        n=noun_phrases.term(scope, size),
                    )
                )
    return None


def how_long(scope: Scope, step: s.Repeat) -> Runs:
    if step.times:
        times = noun_phrases.term(scope, step.times)
        if plain(times.plain) == "2" and scope.can_say("repeat.twice"):
            return scope.say("repeat.twice")
        if noun_phrases.is_figure(times):
            return scope.say("repeat.times", n=noun_phrases.as_number(times))
        if more := _once_more(scope, step.times):
            return more
        if each := _each_counted(scope, scope.resolved(step.times)):
            return scope.say("repeat.once_each", each=each)
        counted = scope.can_say("repeat.as_many") and without_start(
            times.plain, plain(scope.say("repeat.your_number", noun=""))
        )
        return (
            scope.say("repeat.as_many", noun=fixed(counted))
            if counted
            else scope.say("repeat.as_often", n=times)
        )
    if step.until:
        end = scope.resolved(step.until)
        match end:
            case x.Not(x.Quantified("some") as going) if scope.can_say("is.none_has"):
                end = evolve(going, quantifier="no")
        if isinstance(end, x.Not):
            going_on = clauses.joined(scope, clauses.conjuncts(scope, end.operand), "while")
            return scope.say("repeat.while", clause=going_on)
        denied = clauses.joined(scope, clauses.conjuncts(scope, x.Not(end)), "while")
        if isinstance(end, x.Use) and end.phrase.negative:
            return scope.say("repeat.while", clause=denied)
        if awaited := clauses.awaited(scope, end):
            return scope.say("repeat.awaited", clause=fixed(awaited))
        return scope.say("repeat.until", clause=clauses.clause(scope, end), denied=denied)
    stops = [part for part in walk(step.body) if isinstance(part, s.Stop | s.StopRepeating)]
    phases = {(stop.phase or scope.phase) if isinstance(stop, s.Stop) else None for stop in stops}
    if len(phases) == 1 and (phase := phases.pop()):
        return scope.say("repeat.phase", x=block_statements.under_way(scope, phase))
    return scope.say("repeat.again" if stops else "repeat.forever")


def _once_more(scope: Scope, times: x.Expression) -> Runs:
    """ "Twice, plus once for each of your ships", or "2 + X times"."""
    match scope.resolved(times):
        case x.Arithmetic("+", one, other) if scope.can_say("repeat.added"):
            names = [noun_phrases.term(scope, side) for side in (one, other)]
            if all(map(noun_phrases.is_figure, names)):
                return scope.say("repeat.added", left=names[0], right=names[1])
            base, more = (names[0], other) if names[0].numeric else (names[1], one)
            if base.numeric and (each := _each_counted(scope, scope.resolved(more))):
                once = plain(base.plain) == "1"
                often = scope.say("repeat.once" if once else "repeat.times", n=base)
                return scope.say("repeat.and_once", x=fixed(often), each=each)
    return ()


def _each_counted(scope: Scope, number: x.Expression) -> Name | None:
    """ "Each of your workers", if `number` is how many of them there are."""
    if not scope.can_say("repeat.once_each"):
        return None
    each = stocks.rate(scope, number)
    return each[1] if each and each[0].value == 1 else None
