"""The code of the nodes at which play may pause: choices and chances.

While `$quick` is above 0, a move is made at random on the spot. Otherwise the runtime's `$ask`
looks at the rows and gives the number of one, or -1 to stop there.
"""

from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.dataflow.work_charges import charges_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import FaultKind
from rulewright.compiler.graph.rng import INCREMENT, MULTIPLIER
from rulewright.compiler.wasm import code as c
from rulewright.compiler.wasm import coverage, event_stream, symmetry
from rulewright.compiler.wasm.code import NO, YES, Code
from rulewright.compiler.wasm.comprehensions import indexable
from rulewright.compiler.wasm.materialize import Rows
from rulewright.compiler.wasm.node_context import NodeContext
from rulewright.compiler.wasm.results import Touch
from rulewright.compiler.wasm.scope import Scope

DICE = c.constant(-1)
"""The seat that `$ask` is given at a chance."""


def choose(node: n.Choose, site: NodeContext) -> str:
    """The code of a choice, which lists its ways as rows.

    A row has the option's number if there are several, then its picks, then perhaps a score.
    """
    scope, scratch = site.scope, site.scope.scratch
    text, seat = scratch.keep(scope.value(node.seat)) if node.seat else ("", NO)
    if node.seat:
        text += c.when(c.compare("==", seat, NO), site.fault(FaultKind.NOTHING_THERE))
    first_pick = int(len(node.options) != 1)
    keys = max(1, first_pick + max((len(option.picks) for option in node.options), default=0))
    features = scope.unit.features
    rows = Rows(scratch.take(), keys + features.policies)
    parts = []
    for number, option in enumerate(node.options):
        columns: dict[int, e.Expression] = {0: e.Const(number)}
        if features.searching or features.histories:
            columns |= {column: e.Const(0) for column in range(1, keys)}
        columns |= {first_pick + i: value for i, (_, value) in enumerate(option.picks)}
        if features.policies:
            columns[keys] = _score(option)
        parts.append((option.clauses, columns))
    ranges = rows.add(parts, _with_policy(scope))
    if features.policies:
        text += f"(global.set $policy (call $bot {seat}))"
    text += rows.listing + c.when(c.compare("==", rows.count, NO), site.fault(FaultKind.NO_OPTION))
    if features.telling:
        text += _described(node, site)
    row = scratch.take()
    if site.at in scope.unit.symmetry.picks:
        text += symmetry.merge(site, seat, rows, first_pick)
    text += _move(site, node, row, rows.count, "", seat, rows)
    offered = {number: found for number, found in enumerate(ranges) if found}
    arms = []
    for number, found in offered.items():
        arm, after = "", scope
        for column, (variable, _) in enumerate(node.options[number].picks, first_pick):
            loaded = c.computed(f"(i32.load {rows.address(c.local(row), column)})", found[column])
            setup, pick = scratch.keep(loaded)
            stored, after = site.assign(variable, pick, after)
            arm += setup + stored
            if coverage.is_counted(variable.type, scope):
                arm += coverage.touched(Touch.PICKED, pick, scope)
        target = node.options[number].next
        last = number == max(offered)
        arms.append(arm + (site.go(target, after) if last else site.jump(target, after)))
    taken = Code(f"(i32.load {rows.address(c.local(row), 0)})")
    return text + _cases(taken, list(offered), arms)


_POLICY = e.Bound(-1)


def _with_policy(scope: Scope) -> Scope:
    return scope.given(_POLICY, Code("(global.get $policy)", plain=True))


def _score(option: n.Option) -> e.Expression:
    score: e.Expression = e.Const(0)
    for number, scored in enumerate(option.scores):
        if scored != e.Const(0):
            score = e.Select(e.Binary("==", _POLICY, e.Const(number)), scored, score)
    return score


def _described(node: n.Choose, site: NodeContext) -> str:
    scope = site.scope
    choices = (
        event_stream.choice(site.at, i, option, scope) for i, option in enumerate(node.options)
    )
    details = event_stream.message(node.prompt, scope) + "".join(choices)
    return event_stream.report(event_stream.Report.PROMPT, site.at, details)


def _cases(taken: Code, numbers: list[int], arms: list[str]) -> str:
    """Runs the arm of the number that was taken. Only the last may run off its end."""
    if len(arms) <= 2:
        tests = (c.compare("==", taken, c.constant(number)) for number in numbers[:-1])
        return "".join(map(c.when, tests, arms)) + (arms[-1] if arms else "(unreachable)")
    depths = {number: depth for depth, number in enumerate(numbers)}
    table = " ".join(str(depths.get(number, 0)) for number in range(numbers[-1] + 1))
    return "(block " * len(arms) + f"(br_table {table} {taken})" + "".join(")" + a for a in arms)


def chance(node: n.Chance, site: NodeContext) -> str:
    scope, scratch = site.scope, site.scope.scratch
    rows, row = Rows(scratch.take(), 1), scratch.take()
    range_ = rows.collect(node.outcomes, scope)
    if range_ is None:
        return site.fault(FaultKind.EMPTY_DRAW)
    if plain := indexable(node.outcomes):
        head, item = plain
        text, start = scratch.keep(scope.value(head.start))
        setup, stop = scratch.keep(scope.value(head.stop))
        text += setup + c.when(c.compare(">=", start, stop), site.fault(FaultKind.EMPTY_DRAW))
        text += _move(
            site, node, row, c.operate("-", stop, start, scratch), rows.listing, DICE, rows
        )
        place = c.operate("+", start, c.local(row), scratch)
        setup, index = scratch.keep(
            c.computed(place.text, Interval(start.range.least, stop.range.most - 1))
        )
        outcome = c.after(setup, scope.given(head.name, index).value(item))
    else:
        none = c.when(c.compare("==", rows.count, NO), site.fault(FaultKind.EMPTY_DRAW))
        text = rows.listing + none + _move(site, node, row, rows.count, "", DICE, rows)
        outcome = c.computed(f"(i32.load {rows.address(c.local(row), 0)})", range_)
    stored, after = site.assign(node.target, outcome, scope)
    counted = f"(global.set $chances (i32.add (global.get $chances){YES}))"
    return text + counted + stored + site.go(node.next, after)


def _move(
    site: NodeContext,
    node: n.Choose | n.Chance,
    row: str,
    ways: Code,
    listing: str,
    seat: Code,
    rows: Rows,
) -> str:
    """Puts the number of the way that is taken in the local `row`."""
    is_merged = site.at in site.scope.unit.symmetry.picks
    offers = "(global.get $merged)" if is_merged else ways
    turned = f"(i64.mul (global.get $dice)(i64.const {MULTIPLIER}))"
    scaled = f"(i64.mul (i64.shr_u (global.get $dice)(i64.const 32))(i64.extend_i32_u {offers}))"
    quickly = (
        f"(global.set $quick (i32.sub (global.get $quick){YES}))"
        f"(global.set $dice (i64.add {turned}(i64.const {INCREMENT})))"
        f"(local.set {row} (i32.wrap_i64 (i64.shr_u {scaled}(i64.const 32))))"
    )
    if is_merged:
        place = f"(i32.shl (local.get {row})(i32.const 2))"
        offer = f"(local.set {row} (i32.load offset={{OFFERS}} {place}))"
        quickly += f"(if (i32.ge_s (global.get $merged_at){NO})(then {offer}))"
    asked = f"(call $ask (i32.const {site.at}){seat}{ways}(i32.const {rows.width}))"
    stops = c.when(c.compare("<", c.local(row), NO), site.suspend(node.live, site.at))
    slowly = f"{listing}(local.set {row} {asked}){stops}"
    afresh = f"(global.set $passes {NO})" if site.flow.calls.counts_passes else ""
    afresh += "(global.set $work (i64.const 0))" if charges_of(site.scope.unit.graph) else ""
    return f"(if (global.get $quick)(then {quickly})(else {slowly})){afresh}"
