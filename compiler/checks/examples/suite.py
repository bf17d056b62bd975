"""Runs all the examples of a game and of the modules that it uses."""

from collections.abc import Callable

from rulewright.compiler.checks.examples.coverage import Coverage, coverage
from rulewright.compiler.checks.examples.runner import Result, run_all
from rulewright.compiler.errors import RulesError
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Example
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import frozen


@frozen
class Suite:
    """A suite has a result for each example that was run, module by module, in written order."""

    results: tuple[Result, ...]
    ran: frozenset[Span]
    sources: dict[str, Source]

    @property
    def failures(self) -> list[Diagnostic]:
        return [result.failure for result in self.results if result.failure]


def run_examples(game: Compiled, chosen: Callable[[Example], bool] = lambda example: True) -> Suite:
    """Each module is compiled alone for its examples, once for each set-up that they ask for.

    Raises `RulesError` with every mistake in their lines, if there is one.
    """
    program, sources = game.program, dict(game.sources)
    examples = [example for example in program.examples if chosen(example)]
    order = {example.span: place for place, example in enumerate(examples)}
    firsts = {(example.home.module, example.setup): example for example in reversed(examples)}
    results: list[Result] = []
    ran: set[Span] = set()
    errors: list[Diagnostic] = []
    for (module, setup), first in reversed(firsts.items()):
        path = program.modules[module].path
        try:
            alone = game.again(setup, examples=True, module=path)
            sources |= alone.sources
            errors += (found for found in alone.diagnostics if found.severity == "error")
            own = [e for e in alone.program.examples if e.lines is not None and e.span in order]
            if alone.ok:
                more, steps = run_all(alone.program, own)
                results, ran = results + more, ran | steps
        except WrongCall as wrong:
            errors.append(Diagnostic("example-setup", wrong.problem, first.span))
        except CompileError as error:
            errors.append(error.diagnostic)
    if errors:
        raise RulesError(dict.fromkeys(errors), sources)
    results.sort(key=lambda result: order[result.example.span])
    return Suite(tuple(results), frozenset(ran), sources)


def coverage_of(game: Compiled, suite: Suite) -> Coverage:
    """`game` is to be compiled with no examples, so that its props are not counted."""
    return coverage(game, set(suite.ran))
