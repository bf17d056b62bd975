"""Saying "they", "their" and "it" for what has just been named, where nothing else can be meant."""

import re
from collections.abc import Callable
from functools import partial

from rulewright.compiler.wording import noun_phrases
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, kind_of, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import Part, children
from rulewright.dsl.value_classes import evolve

IT = "\ue002"
"""Stands for a thing while a sentence is worded, to find whether a pronoun can take its place."""

_MANY = "Ω"
"""The same for a number. It is a letter, so that it can count a noun as "X" does."""

Parts = Part | tuple[Part, ...] | None


def players_in(scope: Scope, *parts: Parts) -> set[x.Expression]:
    """Each player, or list of them, that `parts` speak of in the third person."""
    player = scope.writer.program.standard["player"]
    found: set[x.Expression] = set()
    waiting = [each for part in parts for each in (part if isinstance(part, tuple) else [part])]
    while waiting:
        part = waiting.pop()
        if isinstance(part, x.Expression):
            part = scope.resolved(part)
            kind, nobody = kind_of(part.type), isinstance(part, x.Literal) and not part.value
            if kind and kind.is_a(player) and not (nobody or scope.is_you(part)):
                found.add(part)
            elif (zone := scope.thing(part)) and zone.parent and zone.parent.kind.is_a(player):
                found.add(x.Literal(zone.parent.id, ThingType(zone.parent.kind)))
        waiting += children(part) if part is not None else []
    return found


def only_player(scope: Scope, *parts: Parts) -> x.LocalValue | None:
    """The one player that `parts` speak of, if that player has a name such as "the player"."""
    only = only_other(scope, *parts)
    return only if isinstance(only, x.LocalValue) and only.local in scope.names else None


def only_other(scope: Scope, *parts: Parts) -> x.Expression | None:
    """The one player, other than "you", that `parts` speak of."""
    found = players_in(scope, *parts)
    only = found.pop() if len(found) == 1 else None
    return only if only and isinstance(only.type, ThingType) else None


def about(scope: Scope, subject: x.Expression | None, *parts: Parts) -> Scope:
    """The scope for `parts` of a sentence: its subject's things are "their" things, if no other
    player is named in it."""
    if subject is None or scope.is_you(subject):
        return scope
    kind, cell = kind_of(subject.type), scope.writer.program.standard["cell"]
    alone = players_in(scope, *parts) <= {scope.resolved(subject)} and not (
        kind and kind.is_a(cell)
    )
    return scope.about(subject if alone else None)


def as_subject(scope: Scope, who: x.LocalValue | None, runs: Runs) -> Runs:
    """`runs` with a pronoun for `who` at their start, if the verb can be made to agree with it."""
    return _with_pronoun(scope, scope.names[who.local], runs) if who else runs


def it_as_subject(scope: Scope, thing: x.Local, runs: Runs) -> Runs:
    """`runs` with "it" for a thing at their start, just after a title that names only that."""
    name, kind = scope.names[thing], kind_of(thing.type)
    rest = without_start(runs, plain(name.plain) + " ")
    if not (rest and kind and scope.can_agree(name) and scope.can_say("subject")) or name.form:
        return runs
    is_person = kind.is_a(scope.writer.program.standard["player"])
    if is_person or not re.match(scope.localizer.language.grammar["flag_verb"], plain(rest)):
        return runs
    return merged((*scope.say("subject", x=name), " ", *rest))


def shortened(scope: Scope, name: Name | None, line: Line) -> Line:
    """`line` with a pronoun as its subject, if that subject is `name`."""
    if name is None or line.closed or line.subject != plain(name.plain):
        return line
    runs = _with_pronoun(scope, name, line.runs)
    they = plain(scope.say("they", x=name))
    return line if runs == line.runs else evolve(line, runs=runs, subject=they)


def _with_pronoun(scope: Scope, name: Name, runs: Runs) -> Runs:
    grammar = scope.localizer.language.grammar
    rest = without_start(runs, plain(name.plain) + " ")
    if not rest or (grammar["genders"] and not name.gender):
        return runs
    if re.search(grammar["second_verb"], plain(rest)):
        return runs
    verb = scope.localizer.language.after_pronoun(plain(rest[:1]))
    if verb is None:
        return runs
    said = f"{plain(scope.say('they', x=name))} {verb}"
    return merged((edited(rest[0], lambda _: said), *rest[1:]))


def with_it(scope: Scope, local: x.Local, word: Callable[[Scope], list[Line]]) -> Line | None:
    """The one line that `word` gives, with "it" for `local`, if the language has a place for it."""
    name, grammar = scope.names[local], scope.localizer.language.grammar
    kind, key = kind_of(local.type), "object" if isinstance(local.type, ThingType) else "objects"
    sort = scope.sort(local.type)
    # Any other name of a list, as "the cards in that order", says more than "them" would.
    if key == "objects" and name.plain != scope.say(
        "several.chosen", noun=plural(sort), x=fixed(sort.one, gender=sort.gender)
    ):
        return None
    if not kind or kind.is_a(scope.writer.program.standard["player"]):
        return None
    if not scope.can_say(key) or (grammar["genders"] and not name.gender):
        return None
    lines = word(evolve(scope.naming(local, fixed((IT,), gender=name.gender)), topic=None))
    if len(lines) != 1 or lines[0].children or (lines[0].closed and not lines[0].follows_a_comma):
        return None
    if plain(lines[0].runs).count(IT) != 1 or lines[0].subject == IT:
        return None
    replace = partial(re.sub, grammar["object_place"], r"\1" + plain(scope.say(key, x=name)))
    runs = tuple(edited(run, replace) for run in lines[0].runs)
    if lines[0].subject and key == "object" and scope.can_say("object_first"):
        runs = _before_its_verb(scope, name, lines[0].subject, runs)
    return None if IT in plain(runs) else evolve(lines[0], runs=runs)


def _before_its_verb(scope: Scope, name: Name, subject: str, runs: Runs) -> Runs:
    """ "Le joueur la vend", in a language where the pronoun for `IT` stands before the verb."""
    language, pronoun = scope.localizer.language, plain(scope.say("object_first", x=name))

    def moved(text: str) -> str:
        found = re.match(f"{re.escape(subject)} ({language.grammar['object_verb']}) {IT}", text)
        if found is None:
            return text
        verb = plain(language.join([f"{pronoun} "], [found[1]]))
        return f"{subject} {verb}{text[found.end() :]}"

    return (edited(runs[0], moved), *runs[1:])


def with_that_many(
    scope: Scope, local: x.Local, word: Callable[[Scope], list[Line]]
) -> Line | None:
    """The one line that `word` gives, as "gain that many coins", if `local` counts a noun in it."""
    if not scope.can_say("that_many") or noun_phrases.is_figure(scope.names[local]):
        return None
    lines = word(
        scope.naming(local, fixed((_MANY,), numeric=True, form=scope.localizer.language.form(9)))
    )
    if (
        len(lines) != 1
        or lines[0].children
        or lines[0].closed
        or plain(lines[0].runs).count(_MANY) != 1
    ):
        return None
    language, runs = scope.localizer.language, list(lines[0].runs)
    place = next(n for n, run in enumerate(runs) if _MANY in plain([run]))
    before, _, after = plain([runs[place]]).partition(_MANY)
    if not re.match(language.grammar["counted"], after) or not before.endswith(" "):
        return None
    noun = after[1:] or plain(runs[place + 1 :])  # It may be an icon's label.
    start = language.join([before], [plain(scope.say("that_many")) + " "])
    said = plain(language.join([plain(start)], [noun]))
    said = said if after[1:] else said.removesuffix(noun)
    runs[place] = edited(runs[place], lambda _: said)
    return evolve(lines[0], runs=tuple(runs))
