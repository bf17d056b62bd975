"""Collects the declarations that apply to this set-up, each parsed and with its scope."""

from itertools import pairwise
from typing import Generic, TypeVar

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.elaborate.interpolation import as_typed
from rulewright.dsl.program.entities import Home, Sentence
from rulewright.dsl.program.game import Module, Variant
from rulewright.dsl.resolve.context import CheckContext, too_many_things
from rulewright.dsl.resolve.metadata import describe, name_of, set_title
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import Layer
from rulewright.dsl.source.modules import Unit
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.syntax.rules import Rule
from rulewright.dsl.syntax.strings import language_code
from rulewright.dsl.syntax.tokenizer import parse_run
from rulewright.dsl.syntax.tree import Quoted, keys
from rulewright.dsl.value_classes import evolve, frozen

D = TypeVar("D", bound=n.Declaration, covariant=True)

INDENT_IT = Message("declarations.indent-it")
_VERSIONS_OF_SAVES = (1, 2)
_STANDARD_KINDS = ("thing", "card", "token", "shield", "die", "ending", "cell", "direction")


def declaring_words() -> list[str]:
    """The keywords that begin a declaration, and no line inside one."""
    inner: list[Rule] = [n.DESCRIPTION, n.BLOCK_STEP, n.Shield, n.Token, n.Card]
    words = first_words(n.DECLARATION).difference(*map(first_words, inner))
    return sorted(words - {"on"} | {"modify"})


@frozen
class ScopedDeclaration(Generic[D]):
    """A declaration, and the scope in which it stands.

    A line that `follows_block`, with no empty line between, may have lost its indentation.
    """

    line: Line
    declared: D
    scope: Scope
    follows_block: bool = False


@define
class Offered:
    variant: Variant
    layer: Layer
    lines: list[Line]
    prose: list[Line]
    scope: Scope


@define
class DeclarationIndex:
    """`placed` runs from the lowest layer to the highest. `top` sees every layer.

    `kind_words` has the names of the kinds that each module sees, apart from the standard ones.
    """

    context: CheckContext
    players: int
    top: Scope
    placed: list[ScopedDeclaration[n.Declaration]] = Factory(list)
    kind_words: dict[str, set[str]] = Factory(dict)
    variants: dict[str, Offered] = Factory(dict)
    props: list[Line] = Factory(list)
    things: int = 0

    def of(self, *classes: type[D]) -> list[ScopedDeclaration[D]]:
        return [each for each in self.placed if isinstance(each.declared, classes)]  # type: ignore[misc]


def module_of(unit: Unit) -> Module:
    word = unit.heading.first if unit.heading else "game"
    return Module(
        name=unit.name,
        span=unit.heading.span if unit.heading else Span(unit.source.file, 1, 1, 2),
        home=Home(unit.name),
        role="scenario" if word == "scenario" else "ruleset" if word == "ruleset" else "game",
        path=unit.path,
        bundled=unit.source.bundled,
        uses=[used.name for used in unit.uses],
        files=unit.files,
    )


def collect_declarations(
    context: CheckContext, units: list[Unit], with_props: bool
) -> DeclarationIndex:
    program = context.program
    scopes: dict[Unit, Scope] = {}
    for unit in units:
        module = program.root if unit is units[-1] else module_of(unit)
        program.modules[module.name] = module
        below = {
            low for used in unit.uses for low in (scopes[used].layer, *scopes[used].layer.below)
        }
        layer = Layer(module, None, len(scopes), below)
        scopes[unit] = Scope(context, layer, layer.home)
        _read_heading(unit, scopes[unit])
    root = scopes[units[-1]]
    declarations = DeclarationIndex(context, _count_players(context, units), root)
    for unit in units:
        own = _kind_words(unit.lines) - {"kind"} if unit is not units[0] else set()
        declarations.kind_words[unit.name] = own.union(
            *(declarations.kind_words[u.name] for u in unit.uses)
        )
    for unit in units:
        _place(declarations, unit.lines, scopes[unit])
    if with_props and declarations.props:
        props = Layer(program.root, None, len(scopes), {root.layer, *root.layer.below})
        root = Scope(context, props, props.home)
        _place(declarations, declarations.props, root)
    active = _place_variants(declarations, root.layer.rank + 1)
    everything = {root.layer, *root.layer.below, *active}
    top = Layer(program.root, None, max(layer.rank for layer in everything) + 1, everything)
    declarations.top = Scope(context, top, top.home)
    return declarations


def _read_heading(unit: Unit, scope: Scope) -> None:
    module, context = scope.layer.module, scope.context
    for line in unit.lines:
        if line.begins(n.Language):
            with context.attempt():
                code = "".join(keys(line.parse(n.Language).code))
                if not (2 <= len(code.replace("_", "-").partition("-")[0]) <= 3):
                    raise CompileError(
                        "syntax", Message("declarations.form-of-language"), line.span
                    )
                module.language = language_code(code)
    if unit.heading:
        with context.attempt():
            if len(unit.heading.names) <= 2 and unit.heading.match(n.Heading) is None:
                message = Message("declarations.form-of-heading", word=unit.heading.first)
                raise CompileError("heading", message, unit.heading.span)
            set_title(module, unit.heading.parse(n.Heading).title, scope)
            describe(module, unit.heading.body, scope)


def _kind_words(lines: list[Line]) -> set[str]:
    found = set()
    for line in lines:
        if line.begins(n.KindDeclaration):
            found.update(line.names[1:2])
        elif line.begins(n.VariantDeclaration, n.ForPlayers, n.OnlyWith, n.Props):
            found |= _kind_words(line.body)
    return found


def _count_players(context: CheckContext, units: list[Unit]) -> int:
    """The last of the range may need the game's things, and is checked once they are known."""
    lowest = 1
    said: dict[Unit, Line] = {}
    for unit, line in ((u, line) for u in units for line in u.lines if line.begins(n.Players)):
        with context.attempt():
            if (first := said.setdefault(unit, line)) is not line:
                related = [Related(first.span, Message("declarations.first-given"))]
                message = Message("declarations.players-twice")
                raise CompileError("duplicate-name", message, line.span, related=related)
            fewest = line.parse(n.Players).fewest
            if not 1 <= fewest <= limits.MOST_PLAYERS:
                message = Message("declarations.players-out-of-range", most=limits.MOST_PLAYERS)
                raise CompileError("limit", message, line.span)
            lowest = fewest
    context.program.player_counts = range(lowest, lowest + 1)
    asked = context.program.setup.players
    return asked if asked is not None and lowest <= asked <= limits.MOST_PLAYERS else lowest


def _place(declarations: DeclarationIndex, lines: list[Line], scope: Scope) -> None:
    context, base, file = declarations.context, scope, ""
    for above, line in pairwise([None, *lines]):
        assert line is not None
        if line.written.file != file:
            scope, file = base, line.written.file
        with context.attempt():
            follows_block = bool(
                above and above.has_block and line.written.number == above.last_number + 1
            )
            declared = _declared(line, declarations.kind_words[scope.home.module], follows_block)
            match declared:
                case n.Chapter(title=None):
                    raise CompileError("syntax", Message("declarations.form-of-chapter"), line.span)
                case n.Chapter(title=Quoted() as quoted):
                    title = Sentence(as_typed(quoted, scope.layer.module.language))
                    scope = evolve(scope, home=evolve(scope.home, chapter=title))
                    _place(declarations, declared.body, scope)
                case n.ForPlayers():
                    _place(
                        declarations,
                        declared.body if declared.takes_in(declarations.players) else [],
                        scope,
                    )
                case n.OnlyWith():
                    _place(declarations, declared.body, scope.under(declared.kinds))
                case n.ThingDeclaration() | n.Sheet() | n.Board() | n.VariantDeclaration() if (
                    scope.only_with
                ):
                    message, hint = Message("optional.not-a-rule"), Message("optional.move-out")
                    raise CompileError("syntax", message, declared.span, hint)
                case n.VariantDeclaration():
                    _offer(declarations, declared, scope)
                case n.Props():
                    declarations.props += (
                        declared.body if scope.layer.module is context.program.root else []
                    )
                case n.Use() | n.Format() | n.Heading() if not isinstance(declared, n.Follows):
                    message = Message("declarations.misplaced-heading", word=declared.keyword)
                    raise CompileError("heading", message, declared.first.span)
                case n.Language() | n.Players() | n.Credit() | n.WordDeclaration() if line.children:
                    line.refuse_block()
                case _:
                    declarations.things += isinstance(declared, n.ThingDeclaration)
                    if declarations.things > limits.MOST_THINGS:
                        raise too_many_things(declared.span)
                    declarations.placed.append(
                        ScopedDeclaration(line, declared, scope, follows_block)
                    )


def _declared(line: Line, kind_words: set[str], follows_block: bool) -> n.Declaration:
    """A game's own kind may be called `event` or `rule`: what can be such a thing is one."""
    if line.opens and line.inline:
        # Two colons are rare, and a lost brace that makes one of them is not.
        parse_run(line.written)
    try:
        is_own_kind = line.first in kind_words and line.names[1:2] != ["from"]
        thing = line.match(n.ThingDeclaration) if is_own_kind else None
        # A setting may be called `hand` or `follows`.
        change = line.match(n.SettingChange) if line.begins(n.HandOn, n.Follows) else None
        return thing or change or line.parse(n.DECLARATION)
    except CompileError as error:
        known = [*declaring_words(), "for", *_STANDARD_KINDS, *kind_words]
        is_known = line.first in known and (line.first != "hand" or line.names[1:2] == ["on"])
        if error.diagnostic.code != "syntax" or is_known or _is_change(line):
            raise
    hint = did_you_mean(line.first, known)
    if follows_block and not hint:
        hint = INDENT_IT
    elif "=" in line.written.text and len(name := _before_equals(line)) > 1:
        hint = Message("declarations.join-setting-name", name="_".join(name))
    span = evolve(line.span, end=line.span.column + len(line.first)) if line.first else line.span
    raise CompileError("syntax", Message("declarations.unknown"), span, hint)


def _is_change(line: Line) -> bool:
    return "=" in line.written.text and len(_before_equals(line)) == 1


def _before_equals(line: Line) -> list[str]:
    words = line.written.text.partition("=")[0].rstrip("+- ").split()
    return words if all(word.isidentifier() for word in words) else []


def _offer(declarations: DeclarationIndex, declared: n.VariantDeclaration, scope: Scope) -> None:
    name = name_of(declared)
    if scope.layer.variant:
        raise CompileError("syntax", Message("declarations.nested-variant"), name.span)
    if earlier := declarations.variants.get(name.key):
        related = [Related(earlier.variant.span, Message("declarations.first-declared"))]
        message = Message("declarations.variant-twice", name=name.key)
        raise CompileError("duplicate-name", message, name.span, related=related)
    variant = Variant(name=name.key, span=name.span, home=scope.home)
    set_title(variant, declared.title, scope)
    own = []
    prose = [line for line in declared.body if line.first in ("text", "") and not line.opens]
    rest = [line for line in declared.body if line not in prose]
    for line in describe(variant, rest, scope, strict=False):
        with declarations.context.attempt():
            if line.begins(n.VariantRelation):
                _relate(declarations, variant, line.parse(n.VariantRelation))
            elif (old := line.match(n.Replays)) and old.version.value in _VERSIONS_OF_SAVES:
                line.refuse_block()
                variant.replays = int(old.version.value)
            else:
                own.append(line)
    layer = Layer(scope.layer.module, name.key, 0, {scope.layer, *scope.layer.below})
    declarations.variants[name.key] = Offered(variant, layer, own, prose, scope)
    declarations.context.program.variants.append(variant)


def _relate(declarations: DeclarationIndex, variant: Variant, relation: n.VariantRelation) -> None:
    for other in relation.variants:
        if relation.keyword == "excludes":
            variant.excludes += (other.key,)
        elif other.key in declarations.variants:
            variant.includes += (other.key,)
        else:
            message = Message("declarations.undeclared-variant")
            hint = did_you_mean(other.key, declarations.variants)
            raise CompileError("unknown-name", message, other.span, hint)


def _place_variants(declarations: DeclarationIndex, rank: int) -> list[Layer]:
    offered, waiting = declarations.variants, list(declarations.context.program.setup.variants)
    while waiting:
        name = waiting.pop()
        if name not in offered:
            known = (
                Message("setup.variants", names=list(offered)) if offered else Message("setup.none")
            )
            raise WrongCall(Message("setup.no-variant", name=name, hint=known))
        if not offered[name].variant.active:
            offered[name].variant.active = True
            waiting += offered[name].variant.includes
    layers: list[Layer] = []
    for name, each in offered.items():
        for other in each.variant.excludes:
            if other not in offered:
                message = Message("declarations.excludes-no-variant", name=name, other=other)
                hint = did_you_mean(other, offered)
                declarations.context.log.report(
                    CompileError("unknown-name", message, each.variant.span, hint)
                )
            elif each.variant.active and offered[other].variant.active:
                raise WrongCall(Message("setup.variants-exclude", name=name, other=other))
        if each.variant.active:
            each.layer.rank = rank + len(layers)
            for included in each.variant.includes:
                each.layer.below |= {offered[included].layer, *offered[included].layer.below}
            layers.append(each.layer)
            home = evolve(each.scope.home, variant=name)
            scope = Scope(declarations.context, each.layer, home)
            describe(each.variant, each.prose, scope)
            _place(declarations, each.lines, scope)
        elif not any("{" in line.written.text for line in each.prose):
            describe(each.variant, each.prose, each.scope)
    return layers
