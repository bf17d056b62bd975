"""The section "How to win": each way in which the game can end, with the victories first."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import takewhile

from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.dataflow.rule_index import Bodies, Body, Written, bodies_of
from rulewright.compiler.print.sheets import entries
from rulewright.compiler.print.sheets.components import is_shown
from rulewright.compiler.print.sheets.document import Block, Entry, Paragraph
from rulewright.compiler.print.sheets.locator import Locator
from rulewright.compiler.wording import (
    block_statements,
    directives,
    list_phrases,
    noun_phrases,
    pronouns,
    reactions,
    rounds,
    simple_statements,
    verdicts,
)
from rulewright.compiler.wording.interpolation import fixed, together
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.rewrites import only_decides
from rulewright.compiler.wording.rich_text import Runs, plain, styled
from rulewright.compiler.wording.scope import Scope, Writer, anchor, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import announces_the_end
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve, frozen

_LONGEST_SUMMARY = 400
"""In characters. A longer condition is left to its rule, and the section points there."""
_MOST_CARDS = 4
"""How many things that end the game are named one by one."""


@frozen
class Exit:
    """A step that ends the game, and the `conditions` under which its rule comes to it.

    They are not `complete` if a choice or an earlier `stop` decides it too. An exit that is
    tested only `once`, outside any loop, does not apply whenever they hold.
    """

    body: Body
    finish: s.Finish
    conditions: tuple[x.Expression, ...]
    complete: bool
    once: bool = False


def exits(bodies: Bodies) -> list[Exit]:
    """Those of the rules that play can reach."""
    play = bodies.program.play
    roots = [b for b in bodies.all if b.source is play or not isinstance(b.source, Phrase)]
    parts = bodies.behind(tuple(part for body in roots for part in body.parts), (s.Do,))
    called = {part.phrase for part in parts if isinstance(part, s.Do)}
    loops = (part for body in bodies.all for part in body.parts if isinstance(part, s.Repeat))
    others = (part for body in roots if body.source is not play for part in body.parts)
    parts = bodies.behind((*walk(*loops), *others), (s.Do,))
    recurring = {part.span for part in parts if isinstance(part, s.Finish)}
    return [
        evolve(found, once=found.once and found.finish.span not in recurring)
        for body in bodies.all
        if body.source in called or body in roots
        if any(isinstance(part, s.Finish) for part in body.parts)
        for found in _exits_in(body, body.steps, tuple(filter(None, [body.condition])), {}, True)
    ]


def _exits_in(
    body: Body,
    steps: s.Block,
    conditions: tuple[x.Expression, ...],
    lets: dict[x.Local, x.Expression],
    complete: bool,
) -> Iterator[Exit]:
    """`lets` has the names whose value can be said in their place, as nothing has run since."""
    after_loop: tuple[x.Expression, ...] = ()
    preempted = in_rounds = False
    for step in steps:
        if isinstance(step, s.Let):
            lets = lets | {step.local: substituted(step.value, lets)}
            continue
        if isinstance(step, s.Do) and announces_the_end(step.phrase):
            continue
        if isinstance(step, s.Finish):
            said = evolve(step, winners=step.winners and substituted(step.winners, lets))
            # Those who lead win "at the end of the game", whatever ends it.
            after_loop = () if isinstance(said.winners, x.Filter | x.Best) else after_loop
            is_all = complete and not preempted and not (after_loop and in_rounds)
            yield Exit(body, said, conditions + after_loop, is_all, not after_loop)
        for block in effects_of(step).blocks:
            own = block.condition and substituted(block.condition, lets)
            more = () if own is None else (own if block.holds else x.Not(own),)
            sure = complete and not isinstance(step, s.Choice)
            outer = tuple(test for test in conditions if not _follows_from(test, more))
            for found in _exits_in(body, block.steps, outer + more, lets, sure):
                # What an option asks is left to its rule, if a test of its own decides the game.
                if isinstance(step, s.Choice) and len(found.conditions) > len(outer + more):
                    found = evolve(found, conditions=outer + found.conditions[len(outer + more) :])
                yield found
        stops = any(isinstance(part, s.Stop | s.StopRepeating) for part in walk(step))
        is_loop = isinstance(step, s.Repeat)
        after_loop = (step.until,) if isinstance(step, s.Repeat) and step.until else ()
        # A loop's condition is tested only once its round is over, which its rule must say.
        in_rounds = any(isinstance(part, s.ForEach) for part in walk(step))
        after_loop, lets = () if stops else after_loop, lets if only_decides((step,)) else {}
        ends = isinstance(step, s.If) and any(isinstance(p, s.Finish) for p in walk(step))
        ends_the_rule = any(isinstance(part, s.Stop) for part in walk(step))
        complete = complete and (not stops or (is_loop and not ends_the_rule))
        preempted = preempted or ends


def _follows_from(test: x.Expression, others: tuple[x.Expression, ...]) -> bool:
    """Whether it only denies that A is more than B, where B is said to be more than A."""
    match test:
        case x.Not(x.Compare("<" | ">" as sign, one, other)):
            mirrored = x.Compare("<" if sign == ">" else ">", one, other)
            return x.Compare(sign, other, one) in others or mirrored in others
    return False


def aim(writer: Writer, locator: Locator) -> list[Block]:
    """An ending marked `print text` says itself when it is reached. Any other is worked out."""
    scope = writer.scope()
    found = sorted(exits(locator.bodies), key=lambda way: _rank(scope, way))
    on_cards = [way for way in found if way.body.owners]
    told: dict[Thing, Entry] = {}
    lines: list[Line] = []
    untold: list[Exit] = []
    play = writer.program.play.body if writer.program.play else ()
    last = next((play[n:] for n in range(len(play)) if verdicts.best_or_draw(scope, play[n:])), ())
    deciding = {part.span for part in walk(last) if isinstance(part, s.Finish)}
    for way in found:
        if way.finish.span in deciding:
            said = verdicts.best_or_draw(scope, last)
            lines.append(Line(_at_the_end(scope, evolve(way, conditions=()), said)))
            continue
        ending, source = scope.thing(way.finish.ending), way.body.source
        tests = [scope.resolved(test) for test in way.conditions]
        if any(isinstance(test, x.Literal) and not test.value for test in tests):
            continue
        if ending and is_told_by_its_text(writer, ending):
            told[ending] = ending_entry(writer, ending)
        elif _is_secret(writer, way) or (way.body.owners and len(on_cards) > _MOST_CARDS):
            untold.append(way)
        else:
            place = locator.anchor_of(source) or ""
            title = writer.localizer.runs(way.body.owners[0]) if way.body.owners else ()
            title = title or locator.titles.get(place) or _title_of(writer, source)
            pointer = styled(
                (plain(title).rstrip(".,:\u00a0"),), "title" if place else "emphasis", place
            )
            lines.append(Line(_told(writer, way, pointer)))
    wins = [way for way in found if _rank(scope, way) == 0]
    only_on_cards = wins and all(way in untold for way in wins)
    return [
        *([Paragraph(entries.words(writer, "aim_on_cards"))] if only_on_cards else []),
        *entries.listing(writer, list(dict.fromkeys(lines)), numbered=False),
        *told.values(),
        *[Paragraph(entries.words(writer, "more_endings"))] * bool(untold and not only_on_cards),
    ]


def _title_of(writer: Writer, rule: Written) -> Runs:
    """What to call a rule that has no entry on this page."""
    phrase = (
        rule
        if isinstance(rule, Phrase)
        else rule.event
        if isinstance(rule, Answer)
        else rule.phrase
    )
    is_play = phrase is writer.program.play
    return entries.words(writer, "title.play") if is_play else entries.phrase_title(writer, phrase)


def is_told_by_its_text(writer: Writer, ending: Thing) -> bool:
    marked = directives.mark(ending, "text") and ending.prose
    return bool(marked) and is_shown(writer.program, ending)


def ending_entry(writer: Writer, ending: Thing) -> Entry:
    """Its title, whether it is a victory or a defeat, and its text."""
    outcome = simple_statements.outcome(writer.scope(), ending.id)
    title = writer.localizer.runs(ending)
    if outcome != "other":
        title = entries.words(writer, f"ending.{outcome}", x=fixed(title))
    blocks = tuple(entries.prose(writer, ending))
    return Entry(sentence(writer.localizer, title), anchor(ending), blocks)


def _rank(scope: Scope, way: Exit) -> int:
    """0 for a victory, 2 for a defeat, and 1 for anything else."""
    ending = scope.thing(way.finish.ending)
    outcome = simple_statements.outcome(scope, ending.id) if ending else "other"
    return 0 if way.finish.winners or outcome == "victory" else 2 if outcome == "defeat" else 1


def is_defeat(scope: Scope, way: Exit) -> bool:
    return _rank(scope, way) == 2


def _is_secret(writer: Writer, way: Exit) -> bool:
    scope, source = writer.scope(), way.body.source
    parts = walk(way.finish.ending, *way.conditions)
    named = (scope.thing(part) for part in parts if isinstance(part, x.Literal))
    if any(directives.is_secret(writer.program, t) for t in (*named, *way.body.owners) if t):
        return True
    return isinstance(source, Phrase) and directives.is_secret(writer.program, source)


def _free_names(way: Exit) -> list[x.Local]:
    """The names that its conditions and its winners read, and do not give themselves."""
    parts = list(walk(*way.conditions, way.finish))
    given = {p.local for p in parts if hasattr(p, "local") and not isinstance(p, x.LocalValue)}
    read = (part.local for part in parts if isinstance(part, x.LocalValue))
    return [local for local in dict.fromkeys(read) if local not in given]


def _summary(writer: Writer, way: Exit) -> Runs:
    """The exit as one sentence; nothing if it cannot be understood apart from its rule."""
    source, names = way.body.source, _free_names(way)
    fields = (part.field for part in walk(*way.conditions) if isinstance(part, x.FieldValue))
    if any(directives.mark(field, "nothing") for field in fields):
        return ()
    if not all(isinstance(name.type, ThingType) for name in names):
        return ()
    lets = {part.local for part in way.body.parts if isinstance(part, s.Let)}
    if len(way.conditions) > 1 and lets & set(names):
        return ()  # One condition may have its value in place of its name, as if they were two.
    is_last_word = source is writer.program.play and way.once
    if not isinstance(source, Phrase | Answer) or not (
        way.complete or way.conditions or is_last_word
    ):
        return ()
    scope = writer.scope().of_phrase(source if isinstance(source, Phrase) else source.event)
    scope = scope.introducing(*(name for name in names if name not in scope.names))
    people = [
        name for name in names if noun_phrases.is_player(scope, x.LocalValue(name, name.type))
    ]
    stands_alone = not names or (
        len(names) == len(people) == 1 and uses(names[0], *way.conditions) == 1
    )
    if lets & set(people):
        return ()
    is_in_a_rule = isinstance(source, Phrase) and source is not writer.program.play
    has_moment = is_in_a_rule and (way.once or not (stands_alone and way.conditions))
    holes = source.parameters if isinstance(source, Phrase) else source.event.parameters
    for name in (name for name in names if name not in (*holes, *people)):
        if _is_chosen(way, name):
            scope = list_phrases.as_chosen(scope, name)
        elif uses(name, *way.conditions, way.finish) == 1:
            sort = scope.sort(name.type)
            scope = scope.naming(name, fixed(sort.a, gender=sort.gender))
    who = x.LocalValue(people[0], people[0].type) if len(people) == 1 else None
    if (
        who
        and who.local in holes
        and _closes_a_turn(scope, way)
        and (said := _exit(scope, way, who, True))
    ):
        return entries.words(writer, "aim_turn", x=fixed(said))
    is_known = has_moment and who is not None and who.local in holes
    if not (said := _exit(scope, way, who if is_known or stands_alone else None, is_known)):
        return ()
    if isinstance(source, Answer):
        titles = (fixed(writer.localizer.runs(owner)) for owner in way.body.owners)
        owners = [fixed(scope.say("quoted", x=title)) for title in titles]
        where = together(scope.localizer.language, owners, "or")
        key = "when.on_card" if scope.can_say("when.on_card") else "when.phase_instead"
        lead = scope.say(key, x=where, deed=where)
        said = scope.say("led", lead=fixed(lead), x=fixed(said))
    elif source is writer.program.play:
        is_won = way.finish.winners and writer.localizer.language.has("sheet.aim_winner")
        is_draw = said == scope.say("end.draw")
        if is_draw and not way.conditions and writer.localizer.language.has("sheet.aim_draw"):
            said = entries.words(writer, "aim_draw")
        elif way.once or not way.conditions:
            said = (
                _at_the_end(scope, way, said)
                if is_won
                else entries.words(writer, "aim", x=fixed(said))
            )
    elif _closes_play(writer, way):
        said = _at_the_end(scope, way, said)
    elif has_moment:
        said = scope.say("led", lead=fixed(_moment(scope, source)), x=fixed(said))
    return said if len(plain(said)) <= _LONGEST_SUMMARY else ()


def _at_the_end(scope: Scope, way: Exit, said: Runs) -> Runs:
    """Says when the game comes to its last step, if its rounds settle that, and then `said`."""
    writer, main = scope.writer, rounds.of_the_game(scope)
    play = writer.program.play.body if writer.program.play else ()
    after = play[play.index(main.written) + 1 :] if main else ()
    stops = main and any(isinstance(part, s.StopRepeating | s.Stop) for part in walk(main.written))
    last_parts = bodies_of(writer.program).behind(tuple(walk(after)))
    if not main or stops or way.conditions or any(isinstance(p, s.Choice) for p in last_parts):
        return entries.words(writer, "aim_winner", x=fixed(said))
    is_scored = way.body.source is not writer.program.play or not only_decides(after)
    said = writer.localizer.phrase(
        "sheet.aim_scored" if is_scored else "sheet.aim_then", x=fixed(said)
    )
    several, until = rounds.so_many(scope, main), main.told.until
    if not until or (main.told.times and not several):
        key = "aim_rounds" if several else "aim_winner"
        return entries.words(writer, key, n=several, x=fixed(said))
    ends, key = (
        block_statements.alternatives(scope, until),
        "aim_or_sooner" if several else "aim_until",
    )
    return entries.words(writer, key, n=several, clause=ends, noun=main.noun, x=fixed(said))


def _closes_a_turn(scope: Scope, way: Exit) -> bool:
    """Whether it is tested as the last thing in a player's turn, however that turn went."""
    turn = way.body.source
    if not (isinstance(turn, Phrase) and turn.role == "phase" and way.conditions):
        return False
    last = takewhile(lambda step: only_decides((step,)), reversed(turn.body))
    is_last = any(getattr(part, "span", None) == way.finish.span for part in walk(*last))
    is_worded = scope.localizer.language.has("sheet.aim_turn")
    return is_last and is_worded and block_statements.is_a_turn(scope, turn)


def _closes_play(writer: Writer, way: Exit) -> bool:
    """Whether it names the winners whatever has happened, in the rule with which `play` ends."""
    play = writer.program.play
    last = play.body[-1] if play and play.body else None
    is_last = isinstance(last, s.Do) and last.phrase is way.body.source and not last.arguments
    is_sure = way.once and way.finish.winners is not None and not way.conditions
    return is_last and is_sure and writer.localizer.language.has("sheet.aim_winner")


def _is_chosen(way: Exit, name: x.Local) -> bool:
    options = (part for part in way.body.parts if isinstance(part, s.Option))
    return any(local is name for option in options for local, _ in option.picks)


def _exit(scope: Scope, way: Exit, who: x.LocalValue | None, is_known: bool) -> Runs:
    """ "If a player has 10 coins, they win". Its one player, `who`, `is_known` if the words before
    these name that player."""
    step: s.Step = way.finish
    test = reduce(partial(x.Logic, "and"), way.conditions) if way.conditions else None
    if who is None:
        step = s.If(step.span, test, (step,), ()) if test else step
        lines = block_statements.block(scope, (step,))
        return lines[0].runs if len(lines) == 1 and not lines[0].children else ()
    own = scope.about(who)
    (end,) = block_statements.block(own, (step,))
    end = pronouns.shortened(scope, scope.names[who.local], end)
    if test is None:
        return end.runs
    said = block_statements.alternatives(own if is_known else scope.indefinite(who.local), test)
    lead = scope.say("if", clause=fixed(pronouns.as_subject(scope, who, said.plain)))
    return scope.say("led", lead=fixed(lead), x=fixed(end.runs))


def _moment(scope: Scope, phrase: Phrase) -> Runs:
    """ "During a player's turn", or "when a player takes the pot"."""
    holes = tuple(x.LocalValue(hole, hole.type) for hole in phrase.parameters)
    scope = scope.indefinite(*phrase.parameters)
    if phrase.role == "phase":
        key = "when.during" if scope.can_say("when.during") else "when.phase_instead"
        return scope.say(key, deed=reactions.phase_of(scope, phrase, holes))
    deed = noun_phrases.used(scope, phrase, holes)
    return scope.say("when.instead", deed=fixed(deed))


def _told(writer: Writer, way: Exit, place: Runs) -> Runs:
    """Its summary, with the title of its rule if that has more to say; or else only that title."""
    if said := _summary(writer, way):
        if said == entries.words(writer, "aim_draw"):
            return said
        main = rounds.of_the_game(writer.scope())
        if (
            main
            and way.conditions == (main.written.until,)
            and way.body.source is writer.program.play
        ):
            return entries.words(writer, "aim_round", noun=main.noun, x=fixed(said))
        if way.complete or not writer.localizer.language.has("sheet.aim_see.more"):
            return said if way.complete else (*said, " (", *place, ")")
        return entries.words(writer, "aim_see.more", x=fixed(said), place=fixed(place))
    outcome = ("win", "other", "lose")[_rank(writer.scope(), way)]
    return entries.words(writer, f"aim_see.{outcome}", x=fixed(place))
