"""Changes to two players' counts that are one deed at the table: to give, to take, to swap."""

from __future__ import annotations

from rulewright.compiler.wording import (
    assignments,
    directives,
    noun_phrases,
    relative_clauses,
    stocks,
)
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.printed_parts import stems
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Scope, definite, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def exchange(scope: Scope, steps: s.Block) -> tuple[Line, int] | None:
    """The sentence for the first few of `steps`, and how many of them it words."""
    if not scope.can_say("exchange.gives"):
        return None
    match steps[:3]:
        case (
            s.Require(condition=x.Compare(">=", stock, price)),
            s.Assign(operator="-=") as loss,
            s.Assign(operator="+=") as gain,
        ) if (stock, price) == (loss.target, loss.value):
            line = _transfer(scope, loss, gain, is_required=True)
            return (line, 3) if line else None
        case (
            s.Let(local=n, value=x.Arithmetic("min", first, second)),
            s.Assign(operator="-=" | "+=", value=x.LocalValue(same)) as one,
            s.Assign(operator="-=" | "+=") as other,
        ) if same is n and one.operator != other.operator and one.value == other.value:
            loss, gain = (one, other) if one.operator == "-=" else (other, one)
            most = {first: second, second: first}.get(loss.target)
            if most is None or uses(n, steps[3:], loss.target, gain.target):
                return None
            line = _transfer(
                scope,
                evolve(loss, value=most),
                evolve(gain, value=most),
                is_required=False,
                or_fewer=True,
            )
            return (line, 3) if line else None
        case (s.Let() as kept, s.Assign(operator="=") as one, s.Assign(operator="=") as other):
            line = None if uses(kept.local, steps[3:]) else _swap(scope, kept, one, other)
            return (line, 3) if line else None
        case (s.Assign(operator="-=") as loss, s.Assign(operator="+=") as gain, *_) | (
            s.Assign(operator="+=") as gain,
            s.Assign(operator="-=") as loss,
            *_,
        ):
            line = _transfer(scope, loss, gain, is_required=False) or _carried(scope, loss, gain)
            return (line, 2) if line else None
        case (
            s.Assign(operator="+=", value=x.FieldValue() as source) as gain,
            s.Assign(operator="=", value=x.Literal(0)) as emptied,
            *_,
        ) if emptied.target == source:
            line = _all_moved(scope, source, gain.target)
            return (line, 2) if line else None
    return None


def _carried(scope: Scope, loss: s.Assign, gain: s.Assign) -> Line | None:
    """ "Move 1 troop from the first region to the second", "put 1 of your workers on the site" or
    "take 1 letter from the town": one sort of piece leaves one place and comes to another."""
    source, target, n = loss.target, gain.target, scope.resolved(loss.value)
    if not (
        isinstance(source, x.FieldValue)
        and isinstance(target, x.FieldValue)
        and source.owner
        and target.owner
    ):
        return None
    if (
        loss.value != gain.value
        or source.index
        or target.index
        or not scope.can_say("exchange.carried")
    ):
        return None
    ends = tuple(
        "piece"
        if assignments.bears_pieces(scope, read)
        else "you"
        if scope.is_you(read.owner)
        else ""
        for read in (source, target)
    )
    key = {
        ("piece", "piece"): "carried",
        ("you", "piece"): "placed",
        ("piece", "you"): "picked_up",
    }.get((ends[0], ends[1]))
    unit, is_short = (
        stocks.unit(scope, source.field),
        source.field.clamped and loss in scope.writer.shortfalls,
    )
    if (
        not (
            key
            and unit
            and target.field.owner
            and noun_phrases.is_figure(noun_phrases.term(scope, n))
        )
        or is_short
    ):
        return None
    own = stems(scope.localizer.text(source.field))
    alike = [
        f
        for f in target.field.owner.all_fields()
        if f in scope.writer.changing and own & stems(scope.localizer.text(f))
    ]
    if alike != [target.field] or any(
        directives.mark(read.field, "nothing") for read in (source, target)
    ):
        return None
    scope.writer.read.update([source.field, target.field])
    start, goal = (noun_phrases.piece(scope, owner) for owner in (source.owner, target.owner))
    return Line(
        scope.say(f"exchange.{key}", x=stocks.amount(scope, n, unit), source=start, place=goal)
    )


def _all_moved(scope: Scope, source: x.FieldValue, target: x.Expression) -> Line | None:
    """ "Transfer all your gems carried to your gems banked"."""
    if not isinstance(target, x.FieldValue) or source.index or target.index or source == target:
        return None
    names = [scope.localizer.name(read.field) for read in (source, target)]
    is_hidden = any(directives.mark(read.field, "nothing") for read in (source, target))
    are_stocks = all(stocks.unit(scope, read.field) for read in (source, target))
    is_one_sort = all(name.form for name in names) or stems(plain(names[0].one)) & stems(
        plain(names[1].one)
    )
    if is_hidden or not (are_stocks and is_one_sort and all(map(scope.can_agree, names))):
        return None
    if source.field is target.field and all(
        noun_phrases.is_player(scope, r.owner) for r in (source, target) if r.owner
    ):
        return None  # Both may be one player, who would then be left with none.
    scope.writer.read.update([source.field, target.field])
    things, place = (
        noun_phrases.field(scope, read) if read.owner else definite(name)
        for read, name in zip((source, target), names, strict=True)
    )
    return Line(scope.say("exchange.all", x=things, place=place))


def _holders(
    scope: Scope, one: s.Assign, other: s.Assign
) -> tuple[x.FieldValue, x.Expression, x.Expression] | None:
    """The count that the first step changes and both owners, if those are two players and the
    steps change the same count of each."""
    match one.target, other.target:
        case x.FieldValue(field, first, index, NumberType()) as count, x.FieldValue(
            same, second, same_index
        ) if first and second and (field, index) == (same, same_index):
            are_players = all(noun_phrases.is_player(scope, who) for who in (first, second))
            # The first step must not change whom or how much the second is about.
            decides = walk(first, second, index, one.value if one.operator != "=" else None)
            is_steady = not any(
                isinstance(part, x.Use) or getattr(part, "field", None) is field for part in decides
            )
            is_two = scope.resolved(first) != scope.resolved(second)
            if are_players and is_steady and is_two and not directives.mark(field, "nothing"):
                return count, first, second
    return None


def _transfer(
    scope: Scope, loss: s.Assign, gain: s.Assign, *, is_required: bool, or_fewer: bool = False
) -> Line | None:
    """ "Give that player 2 coins". If the giver may have fewer, the other still gains them all,
    so the two steps are worded apart."""
    found = _holders(scope, loss, gain) if loss.value == gain.value else None
    if found is None or (
        not is_required and found[0].field.clamped and loss in scope.writer.shortfalls
    ):
        return None
    count, giver, taker = found
    if any(isinstance(part, x.LocalValue) and part.local not in scope.names for part in walk(loss)):
        return None  # What a name stands for might read the count.
    unit = None if count.index else stocks.unit(scope, count.field)
    some = stocks.amount(scope, loss.value, unit) if unit else None
    some = some or stocks.of_one_sort(scope, count, loss.value)
    if some is None or (unit and scope.is_such("harm", unit)):
        return None
    if is_required and scope.is_you(taker):
        return None
    some = fixed(scope.say("exchange.or_fewer", x=some)) if or_fewer else some
    scope.writer.read.add(count.field)
    key = "pays" if is_required else "takes" if scope.is_you(taker) else "gives"
    who, other = (taker, giver) if key == "takes" else (giver, taker)
    that = relative_clauses.that(scope, scope.sort(other.type)).plain
    if scope.is_you(who) and noun_phrases.term(scope, other).plain == that and not scope.listening:
        return Line(scope.say(f"exchange.{key}_them", x=some))
    key += "" if isinstance(scope.resolved(loss.value), x.Literal) else "_long"
    subject = noun_phrases.term(scope, who)
    runs = scope.say(f"exchange.{key}", who=subject, other=noun_phrases.term(scope, other), x=some)
    return Line(runs, subject=plain(subject.plain))


def _swap(scope: Scope, kept: s.Let, one: s.Assign, other: s.Assign) -> Line | None:
    """ "Swap your position with that player's position"."""
    copy = x.LocalValue(kept.local, kept.local.type)
    if (kept.value, one.value, other.value) != (one.target, other.target, copy):
        return None
    if (found := _holders(scope, one, other)) is None:
        return None
    count, *owners = found
    if count.index or not isinstance(other.target, x.FieldValue):
        return None
    first, second = sorted(owners, key=lambda who: not scope.is_you(who))
    own = noun_phrases.field(scope, count if first is count.owner else other.target)
    name = noun_phrases.field_name(scope, count.field)
    if not scope.can_agree(name):
        return None
    theirs = fixed(noun_phrases.term(scope, second).plain)
    return Line(scope.say("exchange.swap", x=own, other=theirs))
