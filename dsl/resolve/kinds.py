"""Kinds: their names, their parents, and what may be declared inside their things."""

from itertools import takewhile

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.patterns import HOLE, Pattern
from rulewright.dsl.program.entities import Kind
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration
from rulewright.dsl.resolve.context import PastLimit
from rulewright.dsl.resolve.metadata import set_title
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import Plural
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import (
    Hole,
    Quoted,
    Word,
    name_in,
    span_of,
)
from rulewright.dsl.value_classes import evolve


@define(eq=False)
class WrittenForm:
    kind: Kind
    shape: Pattern
    holes: tuple[Hole, ...]
    wording: Quoted | None
    scope: Scope

    @property
    def opening(self) -> str:
        """Its words before the first hole."""
        return " ".join(takewhile(bool, self.shape))


@define(eq=False)
class KindSheet:
    """`lines` has those of its declaration and of each `extend` that are still to be read.

    Those that stand under an `only with` which does not hold are `dropped`.
    """

    kind: Kind
    lines: list[tuple[Line, Scope]] = Factory(list)
    contains: list[tuple[Kind, Scope, Word]] = Factory(list)
    forms: list[WrittenForm] = Factory(list)
    dropped: list[tuple[Line, Scope]] = Factory(list)


Sheets = dict[Kind, KindSheet]


def plural_of(name: str) -> str:
    if name.endswith(("s", "x", "z", "ch", "sh", "hero")):
        return name + "es"
    if name.endswith(("elf", "olf", "half", "leaf", "dwarf", "thief", "knife")):
        return name.removesuffix("e")[:-1] + "ves"
    return name[:-1] + "ies" if name[-1] == "y" and name[-2:-1] not in "aeiou" else name + "s"


def new_kind(sheets: Sheets, name: str, plural: str, word: Word, scope: Scope) -> Kind:
    kind = Kind(name=name, plural_name=plural, span=word.span, home=scope.home)
    scope.context.program.kinds.append(kind)
    sheets[kind] = KindSheet(kind)
    return kind


def name_kind(kind: Kind, name: Word, plural: Word | None, scope: Scope) -> None:
    names = scope.context.names
    names.declare(name.key, kind, scope.layer, name.span)
    plural_name = plural.key if plural else plural_of(name.key)
    names.declare(plural_name, Plural(kind), scope.layer, (plural or name).span)


def adopt(parent: Kind, kind: Kind) -> None:
    kind.parent = parent
    parent.children.append(kind)


def declare_kinds(
    declarations: DeclarationIndex,
) -> tuple[Sheets, list[ScopedDeclaration[n.Extension]]]:
    """Also gives back each `extend` that is not of a kind."""
    context, declared = declarations.context, []
    sheets: Sheets = {}
    for placed in declarations.of(n.KindDeclaration):
        with context.attempt():
            name, plural = placed.declared.name, placed.declared.plural
            plural_name = plural.key if plural else plural_of(name.key)
            kind = new_kind(sheets, name.key, plural_name, name, placed.scope)
            declared.append((kind, placed))
            set_title(kind, placed.declared.title, placed.scope)
            if placed.scope.home.module == STANDARD:
                context.program.standard[name.key] = kind
            name_kind(kind, name, plural, placed.scope)
    for kind, placed in declared:
        _find_parent(kind, placed)
        sheets[kind].lines += [(line, placed.scope) for line in placed.line.body]
    for kind, _ in declared:
        if len(list(kind.lineage())) > limits.DEEPEST_KINDS:
            raise PastLimit(Message("things.kinds-too-deep", most=limits.DEEPEST_KINDS), kind.span)
    others = []
    for extension in declarations.of(n.Extension):
        called, scope = name_in(extension.declared.reference), extension.scope
        if called and (extended := context.names.kind(called.key, scope.layer)):
            context.refer(called.span, extended)
            sheets[extended].lines += [(line, scope) for line in extension.declared.body]
            _take(sheets[extended], n.AlsoCalled)
        else:
            others.append(extension)
    for rule in (n.AlsoCalled, n.Contains, n.Written):
        for sheet in sheets.values():
            _take(sheet, rule)
    return sheets, others


def _find_parent(kind: Kind, placed: ScopedDeclaration[n.KindDeclaration]) -> None:
    context, other = placed.scope.context, placed.declared.parent
    root = context.kind("thing")
    parent = None if kind is root else root
    with context.attempt():
        if other is not None:
            found = context.names.find(other.key, placed.scope.layer)
            wanted = next((k for k in found if isinstance(k, Kind) and k is not kind), None)
            wanted = wanted or placed.scope.kind(other)
            context.refer(other.span, wanted)
            if wanted.is_a(kind):
                ring = [each.name for each in [kind, *wanted.lineage()]]
                raise CompileError("cycle", Message("things.kind-cycle", names=ring), other.span)
            if wanted is context.kind("player"):
                hint = Message("things.extend-player", kind=kind.name)
                raise CompileError("syntax", Message("things.kind-of-player"), other.span, hint)
            parent = wanted
    if other is not None and parent is root and other.key != "thing":
        # What its things inherit is unknown, and so is what may be said of them.
        context.log.incomplete = True
    if parent is not None:
        adopt(parent, kind)


def _take(sheet: KindSheet, rule: type[n.Node]) -> None:
    """Reads the kind's lines of that rule, and takes them off its sheet."""
    taken = [(line, scope) for line, scope in sheet.lines if is_clause(line, rule)]
    sheet.lines = [entry for entry in sheet.lines if entry not in taken]
    for line, scope in taken:
        with scope.context.attempt(line):
            line.refuse_block()
            match line.parse(rule):
                case n.Written() as written:
                    sheet.forms.append(_written(sheet.kind, written, scope))
                case n.Contains(kinds=kinds):
                    sheet.contains += [(scope.kind(word), scope, word) for word in kinds]
                case n.AlsoCalled(names=[name, *plural]):
                    name_kind(sheet.kind, name, plural[0] if plural else None, scope)


def is_clause(line: Line, rule: type[n.Node]) -> bool:
    """Whether `line` begins with that rule's keyword, and is not a field of that name."""
    may_have_colon = rule in (n.Written, n.Lint)
    return line.begins(rule) and (line.inline is None or (may_have_colon and len(line.names) > 2))


def _written(kind: Kind, written: n.Written, scope: Scope) -> WrittenForm:
    run, wording = written.pattern, written.label
    if not run[0].key:
        raise CompileError("syntax", Message("things.written-form-start"), span_of(written.run))
    for item in run:
        if not isinstance(item, Word | Hole):
            raise CompileError("syntax", Message("things.written-form-parts"), span_of((item,)))
    holes = tuple(item for item in run if isinstance(item, Hole))
    shape = tuple(item.key or HOLE for item in run)
    return WrittenForm(kind, shape, holes, wording, evolve(scope))


def contained(sheets: Sheets, kind: Kind) -> list[Kind]:
    return [inner for upper in kind.lineage() for inner, _, _ in sheets[upper].contains]
