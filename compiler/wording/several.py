"""A choice of several things, as in "the player chooses up to 4 cards in their hand"."""

from __future__ import annotations

from rulewright.compiler.wording import (
    block_statements,
    choices,
    list_phrases,
    noun_phrases,
    pronouns,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.scope import Scope, definite, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.value_classes import evolve


def choice(scope: Scope, step: s.Choice, several: s.Several) -> tuple[list[Line], Scope]:
    """Its lines, and the scope of the steps that follow it."""
    option = step.options[0]
    ((_, source),) = option.picks
    about, usual = pronouns.about(scope, step.chooser, source), _usual_name(scope, several)
    is_named = bool(scope.word(several.local)) or scope.is_taken(usual)
    after = scope.introducing(several.local) if is_named else scope.naming(several.local, usual)
    found = list_phrases.group(about, source)
    if several.manner == "split":
        among = list_phrases.whole(about, evolve(found, name=None) if found.zone else found)
        what = fixed(scope.say("several.shared", n=_amount(about, several), x=among))
        return [choices.chooses(scope, step.chooser, what, "must", step.secret, "split")], after
    what = _so_many(about, several, found, source)
    if is_named:
        what = fixed(scope.say("called", x=what, name=after.names[several.local]))
    takes_all = several.fewest == x.Total("count", source) and not is_named
    if several.manner == "sequence" and takes_all and scope.can_say("several.an_order"):
        ordered = fixed(scope.say("several.so_ordered", x=what), gender=usual.gender, form=1)
        if not scope.writer.can_change(source, scope.known):
            after = scope.naming(several.local, ordered)
        what = fixed(scope.say("several.an_order", x=what))
    elif several.manner == "sequence":
        what = fixed(scope.say("several.in_order", x=what))
    line = choices.chooses(scope, step.chooser, what, "may" if several.may else "must", step.secret)
    if not option.body:
        return [line], after
    if several.may:
        body = block_statements.block(after, option.body, several.local)
        return [choices.if_so(scope, line, body)], scope
    return block_statements.block(after, option.body, several.local, [line]), scope


def _usual_name(scope: Scope, several: s.Several) -> Name:
    """What later lines call them, as "the chosen cards"."""
    noun = scope.sort(several.local.type)
    if several.most == x.Literal(1, NUMBER):
        return definite(noun)
    key = "several.shares" if several.manner == "split" else "several.chosen"
    runs = scope.say(key, noun=plural(noun), x=fixed(noun.one, gender=noun.gender))
    return fixed(runs, gender=noun.gender, form=1)


def _amount(scope: Scope, several: s.Several) -> Name:
    count = noun_phrases.term(scope, several.fewest)
    if noun_phrases.is_figure(count):
        return fixed(scope.say("several.points", n=noun_phrases.as_number(count)))
    return fixed(scope.say("several.as_many_points", n=count))


def _so_many(
    scope: Scope, several: s.Several, found: list_phrases.Group, source: x.Expression
) -> Name:
    """What is chosen, with how many: "2 cards in their hand", "any number of the foes"."""
    if several.fewest == x.Total("count", source):
        return list_phrases.whole(scope, found)
    fewest = scope.resolved(several.fewest)
    match fewest:
        case x.Arithmetic("-", x.Total("count", held), kept) if held == source:
            n = noun_phrases.term(scope, kept)
            is_plain = several.most == several.fewest and noun_phrases.is_figure(n)
            if is_plain and scope.can_say("several.all_but"):
                all_ = list_phrases.whole(scope, found)
                return fixed(
                    scope.say("several.all_but", n=n, x=fixed(all_.plain, gender=found.noun.gender))
                )
    has_fewest = not (isinstance(fewest, x.Literal) and fewest.value <= 0)
    if several.most is None:
        key, limits = ("at_least", [fewest]) if has_fewest else ("any", [])
    elif several.most == several.fewest:
        key, limits = "exactly", [fewest]
    else:
        key, limits = (
            ("between", [fewest, several.most]) if has_fewest else ("up_to", [several.most])
        )
    counts = [noun_phrases.term(scope, limit) for limit in limits]
    last = scope.resolved(limits[-1]) if limits else None
    items = None if found.among else list_phrases.several(scope, found)
    if isinstance(last, x.Literal) and last.value == 1 and key != "between":
        return fixed(scope.say(f"several.one.{key}", x=list_phrases.determined(scope, found, "a")))
    if not (items or found.among) and found.relatives and scope.can_say("several.each_one"):
        # What narrows the list has no plural, so it is said of one item.
        wide = _so_many(scope, several, evolve(found, relatives=()), source)
        one = list_phrases.determined(
            scope, list_phrases.Group(found.noun, relatives=found.relatives), "a"
        )
        return fixed(scope.say("several.each_one", x=wide, one=one))
    form = "counted" if items else "among"
    if not all(map(noun_phrases.is_figure, counts)):
        form = "worked_out"
    values = {"low": counts[0], "n": counts[-1]} if counts else {}
    whole = list_phrases.whole(scope, found)
    noun = plural(found.noun)
    said = items if items and form == "counted" else whole
    return fixed(scope.say(f"several.{form}.{key}", x=said, noun=noun, **values))
