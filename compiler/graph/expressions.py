"""Expressions of the graph. Each gives one 32-bit integer, changes nothing and cannot fail."""

from __future__ import annotations

from typing import Literal

from rulewright.compiler.graph.layout import Table, Variable
from rulewright.dsl.value_classes import frozen

Operator = Literal[
    "+", "-", "*", "/", "mod", "min", "max", "==", "!=", "<", "<=", ">", ">=", "and", "or", "&", "|"
]  # fmt: skip


Search = Literal["shortest", "reached", "longest", "tries"]
"""The folds that search a network."""
REACHED_AT_ONCE = 30


@frozen
class Const:
    """A fixed number."""

    value: int


@frozen
class Bound:
    """A function's parameter, or a name that a clause or `Bind` gives. It is no part of a state.

    A number is unique in its graph, though one expression may stand in several places.
    """

    number: int


@frozen
class Load:
    """Reads a variable of the state. 0 if an index is off its axis."""

    variable: Variable
    indices: tuple[Expression, ...] = ()


@frozen
class Lookup:
    """Reads a table of values that never change. 0 if an index is off its axis."""

    table: Table
    indices: tuple[Expression, ...]


@frozen
class Binary:
    """An operator on two values.

    See `dsl.program.arithmetic`. `and` and `or` take and give 0 or 1.
    """

    operator: Operator
    left: Expression
    right: Expression


@frozen
class Select:
    """`then` if `condition` is not 0, else `otherwise`."""

    condition: Expression
    then: Expression
    otherwise: Expression


@frozen
class Narrow:
    """`value` if it lies from `low` to `high`, else 0."""

    value: Expression
    low: int
    high: int


@frozen
class Bind:
    """`body`, in which `name` stands for `value`."""

    name: Bound
    value: Expression
    body: Expression


@frozen
class Apply:
    """The body of a function, with `arguments` for its parameters."""

    function: Function
    arguments: tuple[Expression, ...]


@frozen
class Fold:
    """One value from a collection; from an empty one, 0.

    `any` is 1 if an item is not 0. `first` passes over `skip` items, and is 0 if that is negative.

    A `Search` reads its items in threes. The first three are the number of places, and `a` and `b`.
    Each later three is a link (two places and a weight) or a place (itself, 0 and a weight); there
    are at most `skip` of those, and no more places than that. See `dsl.program.networks`.

    | Operator | Gives |
    |---|---|
    | `shortest` | The length of the shortest way from `a` to `b`, or -1 |
    | `reached` | A mask of the `REACHED_AT_ONCE` places from `b`: those joined to `a` |
    | `longest` | The length of the longest way, which may cross itself if `a` is 1 |
    | `tries` | How many links `longest` tries. It only serves to count work |
    """

    operator: Literal["sum", "any", "min", "max", "first", "last"] | Search
    collection: Collection
    skip: Expression = Const(0)


Expression = Const | Bound | Load | Lookup | Binary | Select | Narrow | Bind | Apply | Fold


@frozen(eq=False)
class Function:
    """An expression with parameters, shared by all its uses.

    No function applies itself, however indirectly.
    """

    name: str
    parameters: tuple[Bound, ...]
    body: Expression


@frozen
class For:
    """Runs the clauses after it with `name` from `start` up to, but not including, `stop`."""

    name: Bound
    start: Expression
    stop: Expression


@frozen
class Let:
    """Runs the clauses after it with `name` standing for `value`."""

    name: Bound
    value: Expression


@frozen
class When:
    """Runs the clauses after it only if `condition` is not 0."""

    condition: Expression


@frozen
class While:
    """As `When`, but a failure also ends the nearest `For` before it."""

    condition: Expression


Clause = For | Let | When | While


@frozen
class Comprehension:
    """A list: it gives `item` for each way through its clauses, which loop, name and test."""

    clauses: tuple[Clause, ...]
    item: Expression


Collection = tuple[Comprehension, ...]
