"""A whole rules graph."""

from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.layout import Layout, Variable
from rulewright.compiler.graph.nodes import Message, Node, NodeId, RuleId
from rulewright.dsl.program.claims import Claim, Question
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen


@frozen(eq=False)
class Rule:
    """One small flow graph, of the nodes in `nodes`. No rule calls itself, however indirectly.

    The slot `link` has the `Call` that it is to return to. `locals` includes its `parameters`.
    `source` is none for a question, a line of an example, and the compiler's own book-keeping.
    """

    name: str
    span: Span
    source: Phrase | Answer | Reaction | None
    entry: NodeId
    nodes: range
    link: int
    parameters: tuple[Variable, ...]
    locals: tuple[Variable, ...]


@frozen(eq=False)
class Asked:
    """A question as it is run: set `subjects` in the first state, run `rule`, read `measures`."""

    question: Question
    subjects: tuple[Variable, ...]
    rule: RuleId
    measures: tuple[Expression, ...]
    labels: tuple[Message | None, ...]


@frozen(eq=False, repr=False)
class Graph:
    """All the rules of one set-up of a game, in the form that the back ends run.

    `program` is what it was lowered from: the things that its values stand for, and the written
    steps that its nodes point to. A game is `initial` with the rule `play` run on it. `claims` has
    the condition of each claim that has one, and `reached` that of each thing whose kind says when
    it is reached. `unordered_reads` has each place in the rules that reads a zone with no order as
    if it had one.
    """

    program: Program
    layout: Layout
    initial: tuple[int, ...]
    nodes: tuple[Node, ...]
    rules: tuple[Rule, ...]
    play: RuleId
    claims: dict[Claim, Expression]
    reached: dict[int, Expression]
    questions: tuple[Asked, ...] = ()
    unordered_reads: tuple[Span, ...] = ()
    plain: "Graph | None" = None
    """In a graph that has remarks, the same game without them."""

    @property
    def seats(self) -> int:
        return len(self.program.players)

    @property
    def everyone(self) -> int:
        """The mask of all seats."""
        return (1 << self.seats) - 1
