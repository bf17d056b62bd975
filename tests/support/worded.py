"""Reading the generated sentences of one rule or card, without printing a whole sheet."""

from textwrap import indent

from rulewright.compiler.wording import block_statements, voice
from rulewright.compiler.wording.lines import finished
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import thing_text
from support.programs import program
from support.sheets import squeezed


def outline(writer, scope, phrase):
    """A phrase's steps, one to a line, indented as they are nested."""

    def nested(lines, depth):
        for line in lines:
            yield "  " * depth + plain(line.runs)
            yield from nested(line.children, depth + 1)

    lines = block_statements.rule_body(scope, phrase.body, phrase)
    return "\n".join(nested(finished(writer.localizer, lines), 0))


def entry(game, start, language="en"):
    """The title and the steps of the phrase whose name begins so, with plain spaces."""
    writer = Writer(Localizer(game, language))
    phrase = next(each for each in (*game.phrases, game.play) if each.name.startswith(start))
    steps = outline(writer, voice.scope_of(writer, phrase), phrase)
    return squeezed(f"{writer.localizer.text(phrase)} {steps}")


def card(game, name, language="en"):
    thing = next(each for each in game.things if each and each.name.startswith(name))
    return squeezed(" ".join(thing_text(Writer(Localizer(game, language)), thing).text_lines()))


def with_turns(table, turns):
    """The game `table`, with a phase called `case0`, `case1`… for each text of steps."""
    phases = (
        f'phase case{number} of {{p: player}} "A turn" fr "Un tour":\n{indent(steps, "    ")}\n'
        for number, steps in enumerate(turns)
    )
    return program(table + "".join(phases))
