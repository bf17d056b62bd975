"""Reading each declaration that makes things: players, zones, boards and all the rest."""

from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Holding, Kind
from rulewright.dsl.resolve.boards import Plan, lay_out
from rulewright.dsl.resolve.collect import (
    INDENT_IT,
    DeclarationIndex,
    ScopedDeclaration,
    declaring_words,
)
from rulewright.dsl.resolve.instances import InstanceBuilder, called, things_called
from rulewright.dsl.resolve.kinds import adopt, is_clause, name_kind, new_kind, plural_of
from rulewright.dsl.resolve.metadata import name_of, set_title
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import (
    keys,
    span_of,
)
from rulewright.dsl.value_classes import evolve, frozen

_WAYS = {
    "in order": {"order": "ordered"},
    "shuffled": {"order": "shuffled", "facing": "down", "shuffled": True},
    "face up": {"facing": "up"},
    "face down": {"facing": "down"},
    "seen by owner": {"facing": "owner"},
}


@frozen(eq=False)
class _Waiting:
    """A declaration whose things are still to be made. `order` is its place among the others."""

    order: int
    kind: Kind
    declared: n.ThingDeclaration | n.Sheet
    line: Line
    scope: Scope

    @property
    def dimensions(self) -> list[n.Dimension]:
        return [] if isinstance(self.declared, n.Sheet) else self.declared.dimensions


def declare_instances(
    declarations: DeclarationIndex,
    builder: InstanceBuilder,
    extensions: list[ScopedDeclaration[n.Extension]],
) -> list[Plan]:
    context = declarations.context
    _seat_players(declarations, builder)
    for sheet in list(builder.kinds.values()):
        for line, scope in list(sheet.lines):
            if is_clause(line, n.Instances) or is_clause(line, n.Holds):
                sheet.lines.remove((line, scope))
                with context.attempt(line):
                    line.refuse_block()
                    if line.begins(n.Holds):
                        sheet.kind.holding = _holding(line.parse(n.Holds).holding, scope)
                    else:
                        for each in line.parse(n.Instances).instances:
                            builder.declare(sheet.kind, called(each.name, each.label), [], scope)
    waiting: list[_Waiting] = []
    plans = []
    for order, placed in enumerate(declarations.of(n.ThingDeclaration, n.Sheet, n.Board)):
        builder.order = order + 1
        with context.attempt(placed.line):
            if isinstance(declared := placed.declared, n.Board):
                plans.append(lay_out(builder, declared, placed.scope, declarations.players))
            elif isinstance(declared, n.ThingDeclaration | n.Sheet):
                kind = _kind_of(builder, declared, placed)
                waiting.append(_Waiting(builder.order, kind, declared, placed.line, placed.scope))
    waiting.sort(key=lambda each: (bool(each.dimensions), isinstance(each.declared, n.Sheet)))
    while waiting:
        ready = next((each for each in waiting if not _waits(each, waiting)), waiting[0])
        waiting.remove(ready)
        builder.order = ready.order
        with context.attempt(ready.line):
            _make(builder, ready)
    for extension in extensions:
        builder.order += len(declarations.placed)
        with context.attempt(extension.line):
            for thing in things_called(extension.declared.reference, extension.scope):
                builder.fill(thing, extension.declared.body, extension.scope)
    for kind in sorted(builder.kinds, key=lambda kind: len(list(kind.lineage()))):
        kind.holding = kind.holding or (kind.parent.holding if kind.parent else None)
    return plans


def _seat_players(declarations: DeclarationIndex, builder: InstanceBuilder) -> None:
    context, player = declarations.context, declarations.context.kind("player")
    scope = declarations.placed[0].scope
    for seat in range(1, declarations.players + 1):
        thing = builder.make(player, f"player_{seat}", player.span, scope, None)
        context.names.declare(thing.name, thing, scope.layer, player.span)
        context.program.players.append(thing)
    # `number of players` may be needed before the other things are numbered.
    player.ids = range(1, declarations.players + 1)


def _holding(said: n.Holding, scope: Scope) -> Holding:
    capacity = scope.whole_number(said.capacity) if said.capacity else None
    if capacity is not None and capacity < 0:
        raise CompileError(
            "range", Message("things.bad-capacity", capacity=capacity), span_of(said.capacity)
        )
    holding = Holding(scope.kind(said.kinds), capacity=capacity)
    for way in sorted(said.arrangements, key=lambda way: keys(way) != ("shuffled",)):
        holding = evolve(holding, **_WAYS[" ".join(keys(way))])  # type: ignore[arg-type]
    return holding


def _kind_of(
    builder: InstanceBuilder,
    declared: n.ThingDeclaration | n.Sheet,
    placed: ScopedDeclaration[n.Declaration],
) -> Kind:
    scope, context = placed.scope, builder.context
    if isinstance(declared, n.ZoneDeclaration):
        name, holding = name_of(declared), _holding(declared.holding, scope)
        kind_name = name.key if declared.dimensions else "zone"
        kind = new_kind(builder.kinds, kind_name, plural_of(kind_name), name, scope)
        adopt(context.kind("thing"), kind)
        kind.holding = holding
        if declared.dimensions:
            name_kind(kind, name, None, scope)
            plain = declared.title and not any("{" in p.written for p in declared.title.pieces)
            set_title(kind, declared.title if plain else None, scope)
        return kind
    found = context.names.kind(declared.keyword, scope.layer)
    if found is None:
        kinds = [
            name for name, named in context.names.visible(scope.layer) if isinstance(named, Kind)
        ]
        near = did_you_mean(declared.keyword, [*kinds, *declaring_words()])
        near = near or (INDENT_IT if placed.follows_block else None)
        hint = near or Message("things.declare-kind", word=declared.keyword)
        message = Message("names.no-kind", name=declared.keyword)
        context.log.incomplete |= isinstance(declared, n.Sheet)
        raise CompileError("unknown-name", message, declared.first.span, hint)
    if found is context.kind("player"):
        raise CompileError(
            "syntax",
            Message("things.players-declared"),
            declared.first.span,
            Message("things.write-players"),
        )
    context.refer(declared.first.span, found)
    return found


def _waits(one: _Waiting, waiting: list[_Waiting]) -> bool:
    """Whether things that it is to be made for are still to be made themselves."""
    words = (item.key for each in one.dimensions for item in each.run)
    needed = [one.scope.context.names.kind(word, one.scope.layer) for word in words]
    return any(
        need and other.kind.is_a(need) and other is not one for need in needed for other in waiting
    )


def _make(builder: InstanceBuilder, ready: _Waiting) -> None:
    declared, scope = ready.declared, ready.scope
    if isinstance(declared, n.Sheet):
        from rulewright.dsl.spreadsheets.import_rows import read_sheet

        ready.line.refuse_block()
        read_sheet(builder, declared, scope)
    elif declared.override:
        for thing in things_called((name_of(declared),), scope):
            builder.sheets[thing].title = declared.title or builder.sheets[thing].title
            builder.fill(thing, declared.body, scope)
    else:
        builder.declare(ready.kind, declared, declared.body, scope)
