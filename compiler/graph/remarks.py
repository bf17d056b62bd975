"""Remarks: what an explained graph reports so that play can say why things happen.

A remark is the message of a `Say` that no seat hears, so both back ends report it as they report
any other. Its values are columns of numbers, and each class here says what its columns are.
Wherever there is a mask, it is of the seats that may be told. A remark changes nothing.
"""

from attrs import field

from rulewright.compiler.graph.nodes import Message, Node, RuleId, Say
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import Answer, Modifier, Phrase, Reaction
from rulewright.dsl.value_classes import frozen


@frozen(eq=False)
class Entering:
    """The rule `callee` is about to be called, by `step` or else as a reaction or an answer.

    Its columns are a mask, and the thing in which that rule is written, or 0.
    """

    callee: RuleId
    routine: Phrase | Answer | Reaction
    step: s.Step | None


@frozen(eq=False)
class Deciding:
    """A step, a reaction's condition or an event's answers may be about to read a secret.

    Its columns are the mask of those who know what it reads, and of those who knew it beforehand.
    """

    subject: s.Step | Reaction | Phrase


@frozen(eq=False)
class Resolved:
    """The steps that belong to the last choice are over. It has no columns."""


@frozen(eq=False)
class Part:
    """One term of a sum: an `expression`, which is the amount of a `modifier` if there is one."""

    expression: x.Expression
    modifier: Modifier | None = None


@frozen(eq=False)
class Sum:
    """The parts of a number. Its columns are their values and their masks.

    The number is in the next sentence that the `rule` says, or is the running total of a `phrase`.
    """

    parts: tuple[Part, ...]
    rule: RuleId | None = None
    phrase: Phrase | None = None


@frozen(eq=False)
class Figure:
    """What a `phrase` with one hole gives for things. Its columns are things, values and masks.

    With a `field`, it is that field as it counts, for the things on which it differs. Otherwise
    the phrase gives a list of things, and each of its items has a row.
    """

    phrase: Phrase
    field: Field | None


@frozen(eq=False)
class RuledOut:
    """The ways to take an option that are not offered.

    Its columns are a place in `needs`, a mask, and then each value of the `label` that only play
    can work out. At that place are conditions that do not all hold.
    """

    label: Message
    needs: tuple[tuple[x.Expression, ...], ...]


About = Entering | Deciding | Resolved | Sum | Figure | RuledOut


@frozen
class Remark(Message):
    """A message that has no words, and is `about` something that play may want to explain."""

    about: About = field(kw_only=True)


def remark_at(node: Node) -> About | None:
    if isinstance(node, Say) and isinstance(node.message, Remark):
        return node.message.about
    return None
