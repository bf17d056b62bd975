"""What a condition or a value means, as the words that follow its name."""

from __future__ import annotations

from rulewright.compiler.wording import (
    arithmetic,
    block_statements,
    clauses,
    list_phrases,
    noun_phrases,
    pronouns,
    relative_clauses,
    topic,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import merged, plain
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ListType, NumberType


def definition(scope: Scope, phrase: Phrase, subject: Name) -> Line:
    """ "If you have 9 coins" or "is twice your coins", perhaps with a list of cases under it."""
    assert phrase.expression is not None
    e = scope.resolved(phrase.expression)
    scope = topic.carried_into(scope, e)
    if phrase.role == "condition":
        return _condition(scope, phrase, e)
    several = isinstance(e.type, ListType) and not (phrase.title or phrase.explanation)
    several = several or (isinstance(e.type, NumberType) and scope.is_such("plural_start", subject))
    subject = fixed(subject.plain, gender="masculine", form=int(several))
    if len(parts := arithmetic.terms(scope, e)) > 2 and scope.can_say("define.sum"):
        each = (_part_of_a_sum(scope, sign, part) for sign, part in parts)
        return Line(scope.say("define.sum", x=subject), tuple(each), options=True)
    cases, last = [], e
    while isinstance(last, x.IfElse):
        test = clauses.joined(scope, clauses.conjuncts(scope, last.condition), "if")
        value = noun_phrases.term(scope, last.then)
        cases.append(Line(scope.say("define.case", clause=test, x=value)))
        last = scope.resolved(last.otherwise)
    if len(cases) < 2:
        key = "define.number" if isinstance(e.type, NumberType) else "define.value"
        value = noun_phrases.term(scope, e)
        if plain(value.plain)[:1].isdigit() and scope.can_say("define.figure"):
            key = "define.figure"
        return Line(scope.say(key, x=subject, value=value))
    otherwise = Line(scope.say("define.otherwise", x=noun_phrases.term(scope, last)))
    return Line(scope.say("define.cases", x=subject), (*cases, otherwise), options=True)


def _part_of_a_sum(scope: Scope, sign: str, part: x.Expression) -> Line:
    said = arithmetic.bonus(scope, part) or noun_phrases.term(scope, part).plain
    return Line(said if sign == "+" else scope.say("define.less", x=fixed(said)))


def _condition(scope: Scope, phrase: Phrase, e: x.Expression) -> Line:
    for operator in ("and", "or"):
        tests = clauses.conjuncts(scope, e, operator)
        if len(tests) > 2 and not clauses.one_of(scope, e):
            cases = (clauses.clause(scope, test).plain for test in tests)
            each = tuple(Line(topic.as_subject(scope, case)) for case in cases)
            return Line(scope.say(f"define.{operator}"), each, options=True)
    who = None if phrase.title else pronouns.only_player(scope, e)
    said = block_statements.alternatives(scope.about(who), e).plain
    said = pronouns.as_subject(scope, who, said)
    if len(phrase.parameters) == 1 and not phrase.title and uses(phrase.parameters[0], e):
        hole = phrase.parameters[0]
        alone = list_phrases.Group(scope.names[hole])
        if (
            topic.can_be_it(scope, hole)
            and not clauses.one_of(scope, e)
            and (shared := relative_clauses.predicate(scope, alone, hole, e))
        ):
            said = merged((*scope.names[hole].plain, " ", *shared))
        said = pronouns.it_as_subject(scope, hole, said)
    return Line(scope.say("define.condition", clause=fixed(said)))
