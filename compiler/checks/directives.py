"""Reads the `check` lines by which a ruleset asks for findings that suit a game played together."""

from collections.abc import Iterator

from rulewright.compiler.dataflow import balance_hints as balance
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock.sentences import NOTHING, Sentences, about
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Hint
from rulewright.dsl.program.game import Module
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen

NO_RETURN = "points of no return"
FREE_LOOPS = "free loops"
_KNOWN = (NO_RETURN, FREE_LOOPS, f"no {NO_RETURN}", f"no {FREE_LOOPS}")


@frozen
class OptionalChecks:
    """These are the optional checks that a game asks for. Victory counts as lost if it is lost
    until the end of the phase `within`."""

    no_return: bool
    within: Phrase | None
    free_loops: bool


def optional_checks(bodies: Bodies) -> OptionalChecks:
    lines = {_words(hint): entity for entity, hint in _hints(bodies) if _may_ask(entity)}
    phase = lines.get(NO_RETURN)
    return OptionalChecks(
        NO_RETURN in lines and f"no {NO_RETURN}" not in lines,
        phase if isinstance(phase, Phrase) else None,
        FREE_LOOPS in lines and f"no {FREE_LOOPS}" not in lines,
    )


def bad_hints(bodies: Bodies) -> Iterator[Diagnostic]:
    for hint in (hint for passage in bodies.program.passages for hint in passage.hints):
        meant = about(hint)
        if meant is not None and meant != NOTHING and not Sentences(bodies).named_by(meant):
            problem = Message("lock.about-nothing", words=" ".join(meant))
            yield Diagnostic(
                "unknown-check", problem, hint.span, "warning", Message("lock.about-form")
            )
    for entity, hint in _hints(bodies):
        if (words := _words(hint)) in balance.FORMS:
            if not balance.may_stand_on(entity, words):
                message = Message("checks.misplaced-balance-hint", typed=words)
                yield Diagnostic("unknown-check", message, hint.span)
        elif words not in _KNOWN:
            yield Diagnostic(
                "unknown-check",
                Message("checks.unknown-check", typed=words),
                hint.span,
                hint=did_you_mean(words, (*_KNOWN, *balance.FORMS)),
                notes=(Message("checks.known-checks", first=NO_RETURN, second=FREE_LOOPS),),
            )
        elif not _may_ask(entity):
            message = Message("checks.misplaced-check", typed=words)
            yield Diagnostic("unknown-check", message, hint.span)


def _hints(bodies: Bodies) -> Iterator[tuple[Entity, Hint]]:
    program = bodies.program
    entities: list[Entity] = [*program.modules.values(), *program.kinds, *program.variants]
    entities += [body.source for body in bodies.all if isinstance(body.source, Phrase)]
    for entity in (*entities, *bodies.things, *bodies.fields):
        yield from ((entity, hint) for hint in entity.hints if hint.topic == "check")


def _may_ask(entity: Entity) -> bool:
    return isinstance(entity, Module) or (isinstance(entity, Phrase) and entity.role == "phase")


def _words(hint: Hint) -> str:
    return " ".join(
        str(word) if isinstance(word, str | int | float) else '"…"' for word in hint.words
    )
