"""A condition's *branch distance* is how far its numbers are from making it hold: `score >= 10` is
3 away at a score of 7. It gives a search something to climb."""

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f


def distance(condition: e.Expression, way: bool) -> e.Expression:
    """0 if the condition goes that way, and else at least 1."""
    match condition:
        case e.Binary("and" | "or" as operator, left, right):
            joined: e.Operator = "+" if (operator == "and") == way else "min"
            return f.binary(joined, distance(left, way), distance(right, way))
        case e.Binary(
            "==" | "!=" as operator, e.Fold("any") | e.Binary("and" | "or") as inner, e.Const(0)
        ):
            return distance(inner, way == (operator == "!="))
        case e.Binary("==" | "!=" | "<" | "<=" | ">" | ">=") if not way:
            return distance(f.negated(condition), True)
        case e.Binary("==", left, right):
            return f.binary("max", f.binary("-", left, right), f.binary("-", right, left))
        case e.Binary("<" | "<=" | ">" | ">=" as operator, left, right):
            over = f.binary("-", *((left, right) if "<" in operator else (right, left)))
            return f.binary("max", f.plus(over, int("=" not in operator)), f.ZERO)
        case e.Fold("any", collection) if not way:
            counted = (e.Comprehension(one.clauses, f.present(one.item)) for one in collection)
            return e.Fold("sum", tuple(counted))
        case e.Bind():
            return e.Bind(condition.name, condition.value, distance(condition.body, way))
        case e.Apply(function, arguments):
            body = distance(function.body, way)
            return e.Apply(e.Function(function.name, function.parameters, body), arguments)
        case _:
            return f.binary("==" if way else "!=", condition, f.ZERO)
