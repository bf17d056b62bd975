"""Where in the rules each node stands, and how to word that place as the reason for a change."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from rulewright.compiler.dataflow.call_graph import Routine, parameters_of
from rulewright.compiler.dataflow.effects import effects_of, steps_in
from rulewright.compiler.graph import remarks as r
from rulewright.compiler.graph.expressions import Const
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.graph.nodes import End, NodeId, Say
from rulewright.compiler.play.log_filter import tellings
from rulewright.compiler.wording import (
    block_statements,
    clauses,
    directives,
    list_phrases,
    noun_phrases,
    reactions,
    voice,
)
from rulewright.compiler.wording.lines import Line, finished
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Scope, Writer, anchor, substituted
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Answer, Modifier, Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve, frozen

_LONGEST_PROSE = 320

Path = tuple[s.Step, ...]
"""A step, after the steps that it lies inside."""


@frozen(eq=False)
class Site:
    """A place in a rule. Its `path` is empty where it is no step, as at a phrase's own wording.

    `deciders` are the remarks of the rule that settle whether it is reached. A site that
    `announces` is a heading of the log, by which all know that its phase is under way.
    """

    routine: Routine
    path: Path
    deciders: tuple[NodeId, ...]
    announces: bool = False


@frozen
class Reason:
    """A site in words: the `title` of its rule, the sentence, and the rule's `anchor` in the sheet.

    One that is `enough` needs no word of the rule that called it.
    """

    title: str
    text: str
    anchor: str
    enough: bool


def sites_of(graph: Graph) -> dict[NodeId, Site]:
    """For each call, each end, and each node that the log tells. A plain graph has none."""
    found: dict[NodeId, Site] = {}
    ends = (at for at, node in enumerate(graph.nodes) if isinstance(node, End))
    told = {*tellings(graph), *ends} if graph.plain else set()
    for rule in graph.rules if graph.plain else ():
        found |= _sites_in(graph, rule, [at for at in rule.nodes if at in told])
    return found


def _sites_in(graph: Graph, rule: Rule, told: list[NodeId]) -> dict[NodeId, Site]:
    if (routine := rule.source) is None:
        return {}
    paths = {id(path[-1]): path for path in _paths(routine.body, ())}
    remarks = {at: about for at in rule.nodes if (about := r.remark_at(graph.nodes[at]))}
    deciding = {at: one.subject for at, one in remarks.items() if isinstance(one, r.Deciding)}
    made: dict[int, Site] = {}

    def site(step: s.Step | None, callee: Routine | None = None) -> Site:
        if (key := id(step or callee)) not in made:
            path = paths.get(id(step), ())
            deciders = tuple(
                at for at, subject in deciding.items() if _decides(subject, path, callee, paths)
            )
            made[key] = Site(routine, path, deciders)
        return made[key]

    found = {at: site(graph.nodes[at].origin.step) for at in told}
    found |= {
        at: evolve(found[at], announces=True) for at in told if _announces(graph, routine, at)
    }
    calls = ((at, one) for at, one in remarks.items() if isinstance(one, r.Entering))
    return found | {at: site(one.step, one.routine) for at, one in calls}


def _announces(graph: Graph, routine: Routine, at: NodeId) -> bool:
    node = graph.nodes[at]
    if not (
        isinstance(routine, Phrase) and routine.role == "phase" and routine.title and routine.log
    ):
        return False
    if not isinstance(node, Say) or node.origin.step or node.audience != Const(graph.everyone):
        return False
    logs = [phrase.log.text.versions[0].written for phrase in graph.program.phrases if phrase.log]
    return logs.count(routine.log.text.versions[0].written) == 1


def _paths(block: s.Block, outer: Path) -> Iterator[Path]:
    for step in block:
        yield (*outer, step)
        for inner in effects_of(step).blocks:
            yield from _paths(inner.steps, (*outer, step))


def _decides(
    subject: s.Step | Reaction | Phrase, path: Path, callee: Routine | None, paths: dict[int, Path]
) -> bool:
    """Whether the way that `subject` goes settles if the step at `path`, or the `callee`, runs."""
    if isinstance(subject, Reaction):
        return subject is callee or subject.timing == "instead"
    if isinstance(subject, Phrase):
        return isinstance(callee, Answer)
    if any(subject is outer for outer in path[:-1]):
        return True
    leaves = {effects_of(step).leaves for step in steps_in((subject,))}
    around = paths.get(id(subject), ())[:-1]
    loops = [step for step in around if isinstance(step, s.Repeat | s.ForEach)]
    in_its_loop = bool(loops) and any(loops[-1] is outer for outer in path)
    return "rule" in leaves or ("loop" in leaves and in_its_loop)


def reason_at(writer: Writer, site: Site) -> Reason:
    routine, localizer = site.routine, writer.localizer
    if not site.path:
        return Reason("", "", "", enough=False)
    if isinstance(routine, Reaction):
        scope = evolve(writer.scope(), card=routine.owner).introducing(*routine.parameters)
        return Reason("", _in_a_row(writer, reactions.rule(scope, routine)), "", enough=True)
    text = _in_a_row(writer, _lines_at(writer, routine, site.path))
    if isinstance(routine, Answer):
        heading = routine.event.heading and routine.event.heading.wording
        title = plain(noun_phrases.worded(writer.scope(), heading)) if heading else ""
        return Reason(title, text, "", enough=True)
    if routine.title and routine is not writer.program.play:
        return Reason(localizer.text(routine.title), text, anchor(routine), enough=True)
    # A bare step of a rule with no title would only repeat the line that it explains.
    adds = routine is writer.program.play or any(
        isinstance(one, s.If | s.Described) for one in site.path
    )
    return Reason("", text if adds else "", "", enough=False)


def _lines_at(writer: Writer, routine: Phrase | Answer, path: Path) -> list[Line]:
    """As the rules print the step: by the sentence that stands for it, or under its conditions."""
    scope = writer.scope()
    is_phrase = isinstance(routine, Phrase)
    scope = scope.of_phrase(routine) if isinstance(routine, Phrase) else scope
    scope = scope if is_phrase else scope.introducing(*parameters_of(routine))
    lets = (step for step in steps_in(routine.body) if isinstance(step, s.Let))
    scope = scope.knowing(
        {let.local: let.value for let in lets if let.local not in writer.changing}
    )
    for step in path:
        if isinstance(step, s.Described | s.Quietly):
            return block_statements.block(scope, (step,))
    if isinstance(routine, Phrase) and directives.mark(routine, "text", "nothing"):
        prose = [Line(noun_phrases.worded(scope, said)) for said in routine.explanation]
        return prose if sum(len(plain(line.runs)) for line in prose) <= _LONGEST_PROSE else []
    step = path[-1]
    if isinstance(step, s.Do) and step.phrase.role != "phase" and (said := step.phrase.wording):
        # In a few words, and not spelt out.
        given = dict(zip(step.phrase.parameters, step.arguments, strict=True))
        values = tuple(substituted(value, given) for value in said.values)
        step = s.Described(step.span, x.Wording(said.text, values), ())
    for outer, inner in reversed(list(pairwise(path))):
        if not isinstance(outer, s.If):
            break
        holds = any(inner is one for one in outer.then)
        step = s.If(outer.span, outer.condition if holds else x.Not(outer.condition), (step,), ())
    return block_statements.block(scope, (step,))


def _in_a_row(writer: Writer, lines: list[Line]) -> str:
    def flat(line: Line) -> Iterator[str]:
        yield plain(line.runs)
        for child in line.children:
            yield from flat(child)

    return " ".join(text for line in finished(writer.localizer, lines) for text in flat(line))


def name_of_part(writer: Writer, part: r.Part) -> str:
    """What a term of a sum is called. A bare number has no name."""
    localizer, modifier = writer.localizer, part.modifier
    if modifier and modifier.owner:
        return localizer.text(modifier.owner)
    if modifier and (modifier.until or modifier.operation != "add"):
        return _rule_of(writer, modifier).rstrip(".")
    match part.expression:
        case x.FieldValue(field=field) if field.title:
            return localizer.text(field)
        case x.SettingValue(setting=setting) if setting.title:
            return localizer.text(setting)
        case x.LocalValue(local=local) if word := writer.scope().word(local):
            return plain(word.plain)
        case x.Total(operator="sum", source=x.Mapped(item=x.FieldValue() | x.Mapped()) as each):
            return name_of_part(writer, r.Part(each.source))
        case x.Literal() | x.SettingValue() | x.FieldValue() | x.LocalValue():
            wording = modifier and modifier.wording
            return (
                plain(noun_phrases.worded(writer.scope(), wording)).rstrip(".") if wording else ""
            )
        case expression:
            return plain(
                localizer.language.spaced(noun_phrases.term(writer.scope(), expression).plain)
            )


def _rule_of(writer: Writer, modifier: Modifier) -> str:
    """A modifier whose amount says too little of it goes by its sentence."""
    for phrase in writer.program.phrases if modifier.until else ():
        for step in steps_in(phrase.body):
            if isinstance(step, s.StartModifier) and step.modifier is modifier:
                return _in_a_row(writer, _lines_at(writer, phrase, (step,)))
    return _in_a_row(writer, reactions.rule(writer.scope(), modifier))


def unmet(writer: Writer, needs: tuple[x.Expression, ...]) -> str:
    """Says that one of these conditions does not hold."""
    if not needs:
        return ""
    first, *others = (part for need in needs for part in _required_by(need))
    denied: x.Expression = x.Not(first)
    for other in others:
        denied = x.Logic("or", denied, x.Not(other))
    return plain(writer.localizer.language.spaced(_told_apart(writer, denied)))


def _told_apart(writer: Writer, test: x.Expression) -> Runs:
    """`test` as a clause. Where it names two things of one sort, one is "the chosen player" and
    whoever chooses is "you"."""
    named = dict.fromkeys(part.local for part in walk(test) if isinstance(part, x.LocalValue))
    scope, chooser = writer.scope(), None
    if len({scope.sort(local.type) for local in named}) == len(named):
        return clauses.clause(scope, test).plain
    for choice in (part for part in writer.parts if isinstance(part, s.Choice)):
        for pick in (local for one in choice.options for local, _ in one.picks if local in named):
            scope = list_phrases.as_chosen(scope.introducing(pick, apart=False), pick)
            chooser = choice.chooser.local if isinstance(choice.chooser, x.LocalValue) else None

    def word(inner: Scope) -> Runs:
        free = (local for local in named if local not in inner.names and _is_free(local, test))
        return clauses.clause(inner.introducing(*free, apart=False), test).plain

    return voice.addressed(scope, chooser, word)


def _is_free(local: x.Local, test: x.Expression) -> bool:
    """Whether it is given outside `test`, and is not the item of a list there."""
    queries = (part for part in walk(test) if not isinstance(part, x.LocalValue))
    return not any(getattr(part, "local", None) is local for part in queries)


def _required_by(need: x.Expression) -> list[x.Expression]:
    """That an effect is allowed is said by its own requirements, if it has no others."""
    if not isinstance(need, x.Allowed) or need.phrase.reactions:
        return [need]
    body, given = need.phrase.body, dict(zip(need.phrase.parameters, need.arguments, strict=True))
    leading = list(takewhile(lambda step: isinstance(step, s.Require), body))
    if not leading or any(
        isinstance(step, s.Do | s.Require) for step in steps_in(body[len(leading) :])
    ):
        return [need]
    return [substituted(one, given) for step in leading for one in effects_of(step).requires]
