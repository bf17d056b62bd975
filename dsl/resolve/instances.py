"""Making the things that are declared, with their copies and parts, and numbering them."""

from itertools import product
from typing import TYPE_CHECKING

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import below
from rulewright.dsl.elaborate.patterns import splits
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.expressions import Literal
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.resolve.context import CheckContext, too_many_things
from rulewright.dsl.resolve.kinds import Sheets, WrittenForm, contained
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import InstanceGroup
from rulewright.dsl.source.modules import PUZZLES_FILE
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import (
    Member,
    Quoted,
    Tokens,
    Word,
    shown,
    span_of,
)
from rulewright.dsl.value_classes import evolve

if TYPE_CHECKING:
    from rulewright.dsl.spreadsheets.headings import Row

Binding = tuple[Word, Thing | int]


@define(eq=False)
class Declared:
    """A thing's own declaration, without what any `extend` adds.

    `whole` is the thing that it was declared in. `forms` has the first words of each line that
    is in a kind's `written` form.
    """

    declaration: n.ThingDeclaration
    body: list[Line]
    whole: Thing | None
    forms: dict[Line, str] = Factory(dict)


@define(eq=False)
class ThingSheet:
    """`lines` are those of its body that declare no part. `bindings` is what it is made for."""

    thing: Thing
    scope: Scope
    title: Quoted | None
    lines: list[tuple[Line, Scope]] = Factory(list)
    bindings: tuple[Binding, ...] = ()
    written: tuple[WrittenForm, tuple[Tokens, ...]] | None = None
    declared: Declared | None = None
    cells: "Row" = Factory(list)
    order: int = 0


@define
class InstanceBuilder:
    """`order` is the place of the declaration that is being read: things are numbered by it."""

    context: CheckContext
    kinds: Sheets
    sheets: dict[Thing, ThingSheet] = Factory(dict)
    order: int = 0
    _letters: dict[tuple[Thing | None, str], int] = Factory(dict)
    _standard: dict[str, Thing] = Factory(dict)

    def make(
        self, kind: Kind, letter: str, span: Span, scope: Scope, parent: Thing | None
    ) -> Thing:
        if len(self.sheets) >= limits.MOST_THINGS:
            raise too_many_things(span)
        count = self._letters[parent, letter] = self._letters.get((parent, letter), 0) + 1
        name = letter if count == 1 else f"{letter}_{count}"
        name = f"{parent.name}.{name}" if parent else name
        thing = Thing(
            name=name, letter=letter, kind=kind, span=span, home=scope.home, parent=parent
        )
        if parent:
            parent.parts.append(thing)
        elif scope.home.module == STANDARD:
            self._standard[letter] = thing
        elif hidden := self._standard.pop(letter, None):
            # The designer's own thing is the one that goes by the plain name.
            hidden.name, thing.name = thing.name, hidden.name
        self.sheets[thing] = ThingSheet(thing, scope, None, order=self.order)
        return thing

    def declare(
        self,
        kind: Kind,
        declared: n.ThingDeclaration,
        body: list[Line],
        scope: Scope,
        parent: Thing | None = None,
    ) -> list[Thing]:
        name, made = declared.name, []
        counted = next((line for line in body if line.begins(n.Copies)), None)
        rest = [line for line in body if line is not counted]
        if (
            name
            and parent
            and (twin := next((p for p in parent.parts if p.letter == name.key), None))
        ):
            raise _twice(name, twin)
        for bindings in self._combinations(declared.dimensions, scope):
            owners = [value for _, value in bindings if isinstance(value, Thing)]
            owner = owners[0] if len(bindings) == 1 and owners and parent is None else None
            letters = [
                value.letter if isinstance(value, Thing) else str(value) for _, value in bindings
            ]
            letter = name.key if name else kind.name
            if bindings and owner is None:
                letter = "_".join(letters if owners and not name else [letter, *letters])
            copies = [
                self.make(kind, letter, declared.span, scope, parent or owner)
                for _ in range(_copies(counted, scope, bindings) if counted else 1)
            ]
            for thing in copies:
                thing.original = copies[0] if len(copies) > 1 else None
                self.sheets[thing].title, self.sheets[thing].bindings = declared.title, bindings
                self.sheets[thing].declared = Declared(declared, list(body), parent)
                self.fill(thing, rest, scope)
            if len(copies) > 1:
                self.context.names.copies[copies[0]] = copies
            made += copies
        if name and not made:
            self.context.names.absent.add(name.key)
        elif name and parent:
            self.context.names.parts.setdefault(name.key, []).extend(made)
        elif name:
            named = made[0] if len(made) == 1 and not declared.dimensions else InstanceGroup(made)
            self.context.names.declare(name.key, named, scope.layer, name.span)
        return made

    def fill(self, thing: Thing, body: list[Line], scope: Scope) -> None:
        inner = contained(self.kinds, thing.kind)
        for line in body:
            with self.context.attempt(line):
                if line.begins(n.Copies):
                    message = Message("things.copies-twice")
                    raise CompileError("syntax", message, line.span, Message("things.vary-copies"))
                if not (inner and self._part(thing, inner, line, scope)):
                    self.sheets[thing].lines.append((line, scope))

    def kinds_in(self, whole: Kind) -> list[Kind]:
        return [kind for upper in contained(self.kinds, whole) for kind in (upper, *below(upper))]

    def forms_in(self, whole: Kind) -> list[WrittenForm]:
        """As they are written, but a module's own before those of a module that it uses."""
        forms = (form for kind in self.kinds_in(whole) for form in self.kinds[kind].forms)
        return sorted(forms, key=lambda form: -form.scope.layer.rank)

    def _is_hidden(self, inner: Kind, whole: Thing, line: Line) -> bool:
        """A field that a module adds hides the parts of a module that it uses, if they are
        declared with the same word."""
        sheet = self.kinds[inner]
        if line.first not in (inner.name, *(form.shape[0] for form in sheet.forms)):
            return False
        modules = list(self.context.program.modules)
        return any(
            modules.index(scope.home.module) > modules.index(inner.home.module)
            and (field.match(n.FlagDeclaration) or field.match(n.FieldDeclaration))
            and field.names[field.begins(n.FlagDeclaration)] == line.first
            for upper in whole.kind.lineage()
            for field, scope in self.kinds[upper].lines
        )

    def _part(self, whole: Thing, inner: list[Kind], line: Line, scope: Scope) -> bool:
        possible = [k for k in self.kinds_in(whole.kind) if not self._is_hidden(k, whole, line)]
        for form in self.forms_in(whole.kind):
            if form.shape[0] == line.first and form.kind in possible:
                run, title = line.run, None
                if len(run) > len(form.shape) and isinstance(last := run[-1], Quoted):
                    run, title = run[:-1], last
                if (holes := next(splits(form.shape, run), None)) is not None:
                    part = self.make(form.kind, form.kind.name, line.span, scope, whole)
                    self.sheets[part].written, self.sheets[part].title = (form, holes), title
                    if declared := self.sheets[whole].declared:
                        declared.forms[line] = form.opening
                    self.fill(part, line.children, scope)
                    return True
        said = self.context.names.kind(line.first, scope.layer)
        if said is None or said.plural_name == line.first != said.name:
            return False
        kinds = [said] if said in possible else [k for k in inner if k.is_a(said) and k in possible]
        if len(kinds) != 1 or (self.kinds[kinds[0]].forms and len(line.head) < len(line.run)):
            return False
        declaration = line.parse(n.ThingDeclaration)
        self.context.refer(declaration.first.span, kinds[0])
        self.declare(kinds[0], declaration, declaration.body, scope, whole)
        return True

    def _combinations(
        self, dimensions: list[n.Dimension], scope: Scope
    ) -> list[tuple[Binding, ...]]:
        axes: list[list[Binding]] = []
        for each in dimensions:
            if each.low:
                numbers = range(scope.whole_number(each.low), scope.whole_number(each.last) + 1)
                axes.append([(each.first, number) for number in numbers[: limits.MOST_THINGS + 1]])
            else:
                kind = scope.kind(each.first)
                axes.append([(each.first, t) for t in self.in_order() if t.kind.is_a(kind)])
        count = 1
        for axis in axes:
            count *= len(axis)
        if count > limits.MOST_THINGS:
            raise too_many_things(span_of(dimensions[0].run + dimensions[-1].run))
        return list(product(*axes))

    def in_order(self) -> list[Thing]:
        return sorted(self.sheets, key=lambda thing: self.sheets[thing].order)

    def number(self) -> None:
        """Each kind's things get ids in one range, the players first.

        Clues and puzzles come last, so that adding one changes no id in a saved game of version 1.
        """
        program = self.context.program
        own: dict[Kind, list[Thing]] = {}
        for thing in self.in_order():
            own.setdefault(thing.kind, []).append(thing)

        def rank(kind: Kind) -> tuple[bool, bool]:
            is_knowledge = program.modules[kind.home.module].path == PUZZLES_FILE
            return kind is not self.context.kind("player"), is_knowledge

        def visit(kind: Kind) -> None:
            first = len(program.things)
            children = sorted(kind.children, key=rank)
            for child in children if kind.parent is None else ():
                visit(child)
            for thing in own.get(kind, []):
                thing.id = len(program.things)
                program.things.append(thing)
            for child in children if kind.parent is not None else ():
                visit(child)
            kind.ids = range(first, len(program.things))
            kind.things = [program.thing(id) for id in kind.ids]

        visit(self.context.kind("thing"))
        self.context.names.numbered = True


def called(name: Word, title: Quoted | None) -> n.ThingDeclaration:
    """The declaration of a thing that has no line of its own."""
    return n.ThingDeclaration(first=name, name=name, title=title)


def _copies(line: Line, scope: Scope, bindings: tuple[Binding, ...]) -> int:
    with scope.context.attempt(line):
        line.refuse_block()
        count = line.parse(n.Copies).number
        copies = with_numbers(scope, bindings).whole_number(count)
        if not 0 <= copies <= limits.MOST_COPIES:
            message = Message("things.copies-out-of-range", most=limits.MOST_COPIES, copies=copies)
            raise CompileError("range", message, span_of(count))
        return copies
    return 1


def with_numbers(scope: Scope, bindings: tuple[Binding, ...]) -> Scope:
    numbers = {word.key: Literal(v, NUMBER) for word, v in bindings if isinstance(v, int)}
    return evolve(scope, names=scope.names | numbers) if numbers else scope


def _twice(name: Word, first: Thing) -> CompileError:
    related = [Related(first.span, Message("declarations.first-declared"))]
    return CompileError(
        "duplicate-name", Message("declarations.twice", name=first.name), name.span, related=related
    )


def things_called(run: Tokens, scope: Scope) -> list[Thing]:
    """`vase`, `crate vase` or `jetty.B`, while the things have no numbers yet."""
    kind = scope.kind(run[0]) if len(run) == 2 and isinstance(run[0], Word) else None
    item, found = run[-1], []
    if isinstance(item, Member) and isinstance(item.part, Word):
        wholes = things_called((item.base,), scope)
        found = [part for whole in wholes for part in whole.parts if part.letter == item.part.key]
    elif len(run) <= 2:
        for named in scope.context.names.find(item.key, scope.layer):
            things = [named] if isinstance(named, Thing) else []
            things = named.things if isinstance(named, InstanceGroup) else things
            found = found or [thing for thing in things if kind is None or thing.kind.is_a(kind)]
        parts = scope.context.names.parts.get(item.key, [])
        if not found and len({part.parent for part in parts}) == 1:
            found = [part for part in parts if kind is None or part.kind.is_a(kind)]
    if not found:
        known = [name for name, _ in scope.context.names.visible(scope.layer)]
        message = Message("names.no-kind-or-thing", typed=shown(run))
        raise CompileError("unknown-name", message, span_of(run), did_you_mean(item.key, known))
    scope.context.refer(item.span, found[0])
    return found
