"""Steps that compare the players one by one, and that only say "the best wins; a tie is a draw"."""

from __future__ import annotations

from typing import cast

from rulewright.compiler.wording import list_phrases, rankings, rewrites
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.program.walk import Part, rebuilt

Case = tuple[x.Expression | None, s.Finish]


def best_or_draw(scope: Scope, steps: s.Block) -> Runs:
    """The sentence for all of `steps`, if that is what they say."""
    cases = _cases(steps) if rewrites.only_decides(steps) and scope.can_say("end.or_draw") else []
    if len(cases) < 2 or cases[-1][0] is not None:
        return ()
    winners = _among_two(scope, cases) or _unless_tied(scope, cases)
    leader = winners and rankings.leader(scope, winners)
    return scope.say("end.or_draw", who=leader[0]) if leader and not leader[1] else ()


def _cases(steps: s.Block) -> list[Case]:
    """Each way in which `steps` end the game, with its condition, if they do nothing else."""
    match steps:
        case (s.Finish() as last,):
            return [(None, last)]
        case (s.If(condition=test, then=(s.Finish() as end,), otherwise=otherwise), *rest):
            later = _cases((*otherwise, *rest))
            return [(test, end), *later] if later else []
    return []


def _is_a_draw(scope: Scope, end: s.Finish) -> bool:
    ending = scope.thing(end.ending)
    return end.winners is None and ending is not None and ending.home.module == STANDARD


def _leaders(scope: Scope, one: x.Expression, other: x.Expression, first: int) -> x.Filter | None:
    """The players for whom a number is highest, if `one` is that number for the seat `first` of
    two, and `other` for the other seat."""
    program = scope.writer.program
    player = ThingType(program.standard["player"])
    if program.player_counts[-1] != 2 or len(program.players) != 2:
        return None
    local = x.Local("", player, program.players[0].span)

    def for_any(part: Part, seat: int) -> Part:
        if isinstance(part, x.Literal) and (part.type, part.value) == (
            player,
            program.players[seat].id,
        ):
            return x.LocalValue(local, player)
        return rebuilt(part, lambda inner: for_any(inner, seat))

    key = cast(x.Expression, for_any(one, first))
    if key == one or key != for_any(other, 1 - first):
        return None
    all_ = x.AllOf(player.kind, ListType(player))
    best = x.Total("highest", x.Mapped(all_, local, key, ListType(key.type)))
    return x.Filter(all_, local, x.Compare("==", key, best), False, all_.type)


def _among_two(scope: Scope, cases: list[Case]) -> x.Expression | None:
    """For "if A's is higher, A wins; if B's is, B wins; otherwise it is a draw"."""
    match cases:
        case [(x.Compare(">", a, b), one), (x.Compare() as second, two), (None, last)]:
            seats = [scope.thing(end.winners) for end in (one, two)]
            is_mirrored = second in (x.Compare(">", b, a), x.Compare("<", a, b))
            is_plain = (ending := scope.thing(one.ending)) and ending.home.module == STANDARD
            if is_mirrored and is_plain and one.ending == two.ending and _is_a_draw(scope, last):
                players = scope.writer.program.players
                return _leaders(scope, a, b, 0) if seats == [*players] else None
    return None


def _unless_tied(scope: Scope, cases: list[Case]) -> x.Expression | None:
    """For "if the best are tied, it is a draw; otherwise the best wins"."""
    match cases:
        case [(test, tied), (None, s.Finish(winners=winners) as won)] if test and winners:
            is_plain = (ending := scope.thing(won.ending)) and ending.home.module == STANDARD
            if is_plain and _is_a_draw(scope, tied) and _is_a_tie(scope, test, winners):
                return winners
    return None


def _is_a_tie(scope: Scope, test: x.Expression, winners: x.Expression) -> bool:
    def said(items: x.Expression) -> Runs:
        with scope.writer.rehearsal():
            return list_phrases.determined(scope, list_phrases.group(scope, items), "each").plain

    match test:
        case x.Compare(">", x.Total("count", best), x.Literal(1)) | x.Compare(
            ">=", x.Total("count", best), x.Literal(2)
        ):
            return said(best) == said(winners)
        case x.Compare("==", one, other) if leaders := _leaders(scope, one, other, 0):
            return said(leaders) == said(winners)
    return False
