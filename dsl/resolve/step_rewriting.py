"""Replaces steps throughout a program, once all its rules have been read."""

from collections.abc import Callable, Container, Iterable

from attrs import fields

from rulewright.dsl.program import claims as t
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.walk import Part, rebuilt, walk
from rulewright.dsl.resolve.copies import every_phrase
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.value_classes import evolve


def rewrite_steps(
    program: Program,
    is_wanted: Callable[[Part], bool],
    replace: Callable[[s.Step], Iterable[s.Step]],
    spared: Container[Reaction] = (),
) -> None:
    """Puts what `replace` gives in the place of each step that `is_wanted`, however deep."""

    @with_room
    def block(steps: s.Block) -> s.Block:
        found: list[s.Step] = []
        for step in steps:
            if is_wanted(step):
                found += replace(step)
            elif any(map(is_wanted, walk(step))):
                found.append(within(step))  # type: ignore[arg-type]
            else:
                found.append(step)
        return tuple(found)

    def within(part: Part) -> Part:
        blocks = {
            slot.name: block(value)
            for slot in fields(type(part))
            if isinstance(value := getattr(part, slot.name), tuple)
            and any(isinstance(item, s.Step) for item in value)
        }
        part = evolve(part, **blocks)  # type: ignore[arg-type]
        return rebuilt(part, lambda one: within(one) if isinstance(one, s.Option) else one)

    phrases = every_phrase(program)
    rules: list[Phrase | Reaction | Answer | t.Question] = [*phrases, *program.questions]
    rules += (one for phrase in phrases for one in phrase.reactions if one not in spared)
    rules += {answer for thing in program.things if thing for answer in thing.answers}
    for rule in rules:
        rule.body = block(rule.body)
    for example in program.examples:
        example.lines = example.lines and tuple(
            evolve(line, body=block(line.body)) if isinstance(line, t.Run) else line
            for line in example.lines
        )
