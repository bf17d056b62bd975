"""What the bundled module `tiles` leaves to the compiler: its spaces, and each tile's edges.

The rules of laying are the module's own. So no later stage knows of tiles, except to draw them.
"""

from collections import Counter
from string import ascii_uppercase

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import below, literal
from rulewright.dsl.program.effects import effects_of
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.steps import Step
from rulewright.dsl.program.tiles import TILES, Shape, Tiling
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.boards import HEX_STEPS, SQUARE_STEPS
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.copies import every_root
from rulewright.dsl.resolve.instances import InstanceBuilder
from rulewright.dsl.resolve.kinds import Sheets
from rulewright.dsl.syntax.tree import Word
from rulewright.dsl.value_classes import evolve

_SHAPES: dict[object, Shape] = {4: "squares", 6: "hexes"}
_STEPS = {"squares": {way: by for way, by in SQUARE_STEPS.items() if 0 in by}, "hexes": HEX_STEPS}


def _kinds(program: Program) -> dict[str, Kind]:
    """The module's kinds by name. There are none if the game does not use it."""
    names = [m.name for m in program.modules.values() if m.bundled and m.path.stem == TILES]
    return {kind.name: kind for kind in program.kinds if kind.home.module in names}


def declare_features(context: CheckContext, sheets: Sheets) -> None:
    """Lets a tile have a line such as `road to north, east`, and a list such as `roads`."""
    if not (kinds := _kinds(context.program)):
        return
    form = sheets[kinds["feature"]].forms[0]
    for kind in below(kinds["feature"]):
        sheets[kind].forms.append(evolve(form, kind=kind, shape=(kind.name, *form.shape[1:])))
        sheets[kinds["tile"]].contains.append((kind, form.scope, Word(kind.name, kind.span)))


def make_spaces(builder: InstanceBuilder) -> None:
    """Makes a space for each tile, and for the most that a map of them can leave open around it.

    A straight line of tiles has the longest rim: two spaces for each, and those round its ends.
    There are ends for `MOST_ISLANDS` lines, and one more space since the first is never moved.
    """
    context = builder.context
    if not (kinds := _kinds(context.program)):
        return
    module = kinds["tile"].home.module
    tiles = [thing for thing in builder.in_order() if thing.kind.is_a(kinds["tile"])]
    zone = next(t for t in builder.sheets if t.home.module == module and t.kind.holding)
    scope = builder.sheets[zone].scope
    setting = next(one for one in context.program.settings if one.home.module == module)
    shape = _SHAPES.get(scope.whole_number((Word(setting.name, setting.span),)))
    if shape is None:
        context.log.incomplete = True
        raise CompileError("range", Message("tiles.four-or-six"), setting.changes[-1].span)
    if len(tiles) > limits.MOST_TILES:
        context.log.incomplete = True
        message = Message("tiles.too-many", most=limits.MOST_TILES)
        raise CompileError("limit", message, tiles[limits.MOST_TILES].span)
    steps = _STEPS[shape]
    count = 3 * len(tiles) + limits.MOST_ISLANDS * (len(steps) - 2) + 1
    for number in range(1, count + 1):
        builder.make(kinds["space"], str(number), kinds["space"].span, scope, zone)
    ways = {thing.letter: thing for thing in builder.sheets if thing.home.module == STANDARD}
    sides = tuple(ways[way] for way in steps)
    context.program.tiling = Tiling(
        shape, kinds["tile"], kinds["feature"], kinds["space"], zone, sides, (*steps.values(),)
    )


def fill_tables(builder: InstanceBuilder) -> None:
    """Gives the module's fields the values that follow from the tiles as they are written."""
    context, tiling = builder.context, builder.context.program.tiling
    if tiling is None:
        return
    for place, (side, (across, up)) in enumerate(zip(tiling.sides, tiling.steps, strict=True)):
        for name, value in (("clockwise", place), ("across", across), ("up", up)):
            tiling.field(context.kind("direction"), name).values[side.id, 0] = value
    for number, space in enumerate(tiling.space.things, 1):
        tiling.field(tiling.space, "number").values[space.id, 0] = number
    for feature in tiling.feature.things:
        sort = context.program.kinds.index(tiling.sort(feature.kind))
        tiling.field(tiling.feature, "sort").values[feature.id, 0] = sort
    for tile in tiling.tile.things:
        with context.attempt():
            _give_edges(tiling, tile)
        with context.attempt():
            tiling.field(tiling.tile, "angles").values[tile.id, 0] = _angles(builder, tiling, tile)
            _letter_features(builder, tiling, tile)


def _give_edges(tiling: Tiling, tile: Thing) -> None:
    taken: dict[Thing, Thing] = {}
    for feature in tiling.features(tile):
        reached = tiling.field(tiling.feature, "sides").initial(feature.id)
        if isinstance(reached, tuple) and len(set(reached)) > len(tiling.edges(feature)):
            sides = [side.name for side in tiling.sides]
            hint = Message("tiles.for-hexes") if tiling.shape == "squares" else None
            raise CompileError(
                "range", Message("tiles.no-such-side", sides=sides), feature.span, hint
            )
        for side in (tiling.sides[place] for place in tiling.edges(feature)):
            if side in taken:
                message = Message("tiles.edge-taken", name=side.name)
                first = Related(taken[side].span, Message("declarations.first-given"))
                raise CompileError("duplicate-name", message, feature.span, related=[first])
            taken[side] = feature
            tiling.field(tiling.tile, "edge").values[tile.id, side.id] = feature.id


def _angles(builder: InstanceBuilder, tiling: Tiling, tile: Thing) -> tuple[int, ...]:
    """A turn that changes nothing is left out. A feature with lines of its own is unique."""
    count, angles = len(tiling.sides), dict[frozenset[object], int]()
    for turns in range(count):
        lying = frozenset(
            (
                feature if builder.sheets[feature].lines else feature.kind,
                frozenset((place + turns) % count for place in tiling.edges(feature)),
            )
            for feature in tiling.features(tile)
        )
        angles.setdefault(lying, turns * 360 // count)
    return tuple(angles.values())


def _letter_features(builder: InstanceBuilder, tiling: Tiling, tile: Thing) -> None:
    """Where a tile has several features of a kind they are lettered, so that play can name one."""
    written = [part for part in tiling.features(tile) if builder.sheets[part].written]
    counts = Counter(part.kind for part in written)
    several = (part for part in written if counts[part.kind] > 1)
    for part, letter in zip(several, ascii_uppercase, strict=False):
        part.letter = letter


def check_only_laid(context: CheckContext) -> None:
    """Refuses to put a tile straight into the map's zone, where it would lie on no space."""
    if (tiling := context.program.tiling) is None:
        return
    zone = tiling.zone
    spans = [context.program.thing(id).span for id in zone.contents[:1]]
    for step in walk(*every_root(context.program)):
        if isinstance(step, Step) and step.span.file != zone.span.file:
            moves = effects_of(step).moves
            spans += (step.span for move in moves if move.destination == literal(zone))
    for span in dict.fromkeys(spans):
        problem, hint = Message("tiles.not-laid"), Message("tiles.lay-it")
        context.log.report(CompileError("wrong-type", problem, span, hint))
