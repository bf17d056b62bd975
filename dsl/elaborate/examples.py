"""Checks examples: the set-up of each, and the lines of those that are for this set-up."""

from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.example_locals import kept_block
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.program import claims as t
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.steps import Do
from rulewright.dsl.program.types import ListType
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration
from rulewright.dsl.resolve.metadata import describe_by, set_title
from rulewright.dsl.resolve.prose import slug
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.syntax.tree import Quoted, Tokens, name_in, shown, split
from rulewright.dsl.value_classes import evolve


def read_example(
    declarations: DeclarationIndex, placed: ScopedDeclaration[n.Example], wanted: bool
) -> None:
    """`wanted` says that the lines of the root module's examples are to be checked."""
    context, declared = declarations.context, placed.declared
    example = t.Example(
        name=slug(declared), span=declared.span, home=placed.scope.home, setup=t.Setup()
    )
    context.program.examples.append(example)
    set_title(example, declared.title, placed.scope)
    if placed.scope.layer.variant:
        example.setup = t.Setup(variants=(placed.scope.layer.variant,))
    own, lines = placed.scope.layer.module is context.program.root, []
    for line in placed.line.body:
        if line.begins(n.SETUP):
            with context.attempt():
                line.refuse_block()
                _set_up(example, line, declarations if own and not declarations.props else None)
        elif line.begins(n.Printed):
            example.printed = True
            with context.attempt():
                line.refuse_block()
        else:
            lines.append(line)
    if wanted and own and example.setup == context.program.setup:
        _read_lines(example, lines, evolve(declarations.top, home=example.home))


def _set_up(example: t.Example, line: Line, declarations: DeclarationIndex | None) -> None:
    """With no `declarations`, the example may name variants that are not declared in this game."""
    setup = example.setup
    match line.parse(n.SETUP, Message("examples.bad-setup")):
        case n.WithVariants(variants=variants):
            for word in variants:
                if declarations and word.key not in declarations.variants:
                    hint = did_you_mean(word.key, declarations.variants)
                    raise CompileError(
                        "unknown-name", Message("examples.no-variant"), word.span, hint
                    )
                setup = evolve(setup, variants=(*setup.variants, word.key))
        case n.WithPlayers(seats=count):
            setup = evolve(setup, players=count)
        case n.WithSeed(seed=seed):
            example.seed = seed
        case n.WithSetting(name=name):
            value = line.written.text.partition("=")[2].strip()
            setup = evolve(setup, settings=(*setup.settings, (name.key, value)))
    example.setup = setup


def _read_lines(example: t.Example, lines: list[Line], scope: Scope) -> None:
    read: list[t.ExampleLine] = []
    for line in lines:
        with scope.context.attempt(line, scope.unknown):
            match said := line.parse(n.SCRIPT_LINE) if line.begins(n.SCRIPT_LINE) else None:
                case n.PlayBegins():
                    read.append(_play(line, scope))
                case n.Given():
                    run, scope = _run(example, line, said, scope)
                    read.append(run)
                case n.Then(expectation=None, body=[]):
                    raise CompileError("syntax", Message("syntax.stops-too-soon"), line.span)
                case n.Then(expectation=None):
                    read += [_expect(each, each.parse(n.Expectation), scope) for each in said.body]
                case n.Then(expectation=n.Expectation() as expected):
                    line.refuse_block()
                    read.append(_expect(line, expected, scope))
                case n.Choose():
                    line.refuse_block()
                    read.append(t.ChooseLine(line.span, _wanted(said.wanted, scope)))
                case n.Outcomes():
                    line.refuse_block()
                    read.append(_roll(line, said.value, scope))
                case None if not describe_by(example, line, scope):
                    rules = (n.SETUP, n.Printed, n.SCRIPT_LINE, n.Paragraph)
                    words = [word for rule in rules for word in sorted(first_words(rule))]
                    hint = did_you_mean(line.first, words) or Message(
                        "examples.first-words", names=words
                    )
                    raise CompileError("syntax", Message("examples.unknown-line"), line.span, hint)
    example.lines = tuple(read)


def _play(line: Line, scope: Scope) -> t.Run:
    if (play := scope.context.program.play) is None:
        raise CompileError("no-play", Message("examples.no-play"), line.span)
    return t.Run(line.span, "when", (Do(line.span, play, ()),))


def _run(example: t.Example, line: Line, said: n.Given, scope: Scope) -> tuple[t.Run, Scope]:
    if not (said.action or said.body):
        raise CompileError("syntax", Message("examples.step-missing", word=line.first), line.span)
    body, scope = kept_block(
        [line.after_first] if said.action else said.body, scope, example.tracks
    )
    return t.Run(line.span, "given" if line.first == "given" else "when", body), scope


def _roll(line: Line, run: Tokens, scope: Scope) -> t.Roll:
    outcomes: list[x.Expression] = []
    for value in _values(run, scope):
        items = value.items if isinstance(value, x.Listed) else (value,)
        outcomes += [value] if items and isinstance(items[0].type, ListType) else items
    return t.Roll(line.span, tuple(outcomes))


def _values(run: Tokens, scope: Scope) -> list[x.Expression]:
    values = []
    for part in split(run, ","):
        if not part:
            raise CompileError("syntax", Message("expressions.empty-item"), run[0].span)
        if len(part) > 1 and not scope.readings(part)[0]:
            singles = [scope.readings((item,))[0] for item in part]
            if all(singles):
                values += [found[0] for found in singles]
                continue
        found = scope.meanings(part)
        faces = [v for v in found if any(v.type == die.type for die in scope.context.program.dice)]
        values.append((faces if len(part) == 1 and faces else found)[0])
        scope.context.note(part, values[-1])
    return values


def _wanted(run: Tokens, scope: Scope) -> t.ChoicePattern:
    if isinstance(run[0], Quoted):
        return t.ChoicePattern(
            None, run[0].pieces[0].written, tuple(_values(run[1:], scope) if run[1:] else ())
        )
    name = name_in(run[:1])
    if name and name.key in scope.context.options.names:
        if len(run) == 1 and name.key not in scope.names and not _is_thing(run, scope):
            return t.ChoicePattern(name.key, None, ())
        try:
            if len(run) > 1:
                return t.ChoicePattern(name.key, None, tuple(_values(run[1:], scope)))
        except MatchFailure:
            if not scope.readings(split(run, ",")[0])[0]:
                raise
    if name and len(run) == 1 and not scope.readings(run)[0]:
        hint = did_you_mean(name.key, scope.context.options.names)
        if hint:
            raise CompileError(
                "unknown-name", Message("names.no-option", name=shown(run)), name.span, hint
            )
    return t.ChoicePattern(None, None, tuple(_values(run, scope)))


def _is_thing(run: Tokens, scope: Scope) -> bool:
    """An option's own name wins, unless it is only the name of what it picks."""
    labelled = scope.context.options.names[run[0].key]
    return not labelled and any(isinstance(v, x.Literal) for v in scope.readings(run)[0])


def _expect(line: Line, said: n.Expectation, scope: Scope) -> t.ExampleLine:
    if said.wanted:
        return t.ExpectOffer(line.span, _wanted(said.wanted, scope), not said.denied)
    if said.chooses:
        return t.ExpectChooser(line.span, scope.a("player", said.player) if said.player else None)
    return t.Expect(line.span, scope.condition(said.condition))
