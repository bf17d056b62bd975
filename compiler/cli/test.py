"""`rulewright test` runs a game's examples."""

from itertools import groupby

import click

from rulewright.compiler.checks.examples.coverage import Coverage
from rulewright.compiler.checks.examples.suite import coverage_of, run_examples
from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    load,
    messages_lang_option,
)
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.claims import Example, Setup


@click.command()
@game_options
@click.option("--only", metavar="WORDS", help="Run the examples that have this in their title.")
@messages_lang_option
@json_option
def command(named: GameArgument, only: str | None, as_json: bool) -> int:
    """Run a game's examples, and those of the modules that it uses.

    Each example says how it is set up, so --variant, --players and --set pick out the examples
    that are set up that way.
    """
    game, setup = load(named), named.setup
    usual_players = game.program.player_counts[0]

    def chosen(example: Example) -> bool:
        versions = example.title.text.versions if example.title else ()
        titles = [version.written for version in versions] or [example.name]
        return (
            any((only or "").casefold() in title.casefold() for title in titles)
            and set(setup.variants) <= set(example.setup.variants)
            and set(setup.settings) <= set(example.setup.settings)
            and setup.players in (None, example.setup.players or usual_players)
        )

    suite = run_examples(game, chosen)
    picked_out = only is not None or setup != Setup()
    if only is not None and not suite.results:
        raise WrongCall(Message("commands.no-example", typed=only))
    failed = len(suite.failures)
    passed, covered = len(suite.results) - failed, coverage_of(game, suite)
    if as_json:
        missed = [{"file": s.file, "line": s.line, "rule": r} for s, r in covered.missed.items()]
        findings = [console.finding_json(failure) for failure in suite.failures]
        counts = {"passed": passed, "failed": failed, "coverage": covered.share}
        console.say_json({**counts, "findings": findings, "not_run": missed})
        return 1 if failed else 0

    console.show(suite.failures, suite.sources, err=False)
    if suite.results and not failed and not picked_out:
        _name_missed(covered)
    if not suite.results:
        console.say(Message("reports.no-examples"))
    elif failed:
        console.say(
            (Message("reports.failed", n=failed), "error"),
            Message("reports.and-passed", n=passed),
            end=" ",
        )
    else:
        console.say((Message("reports.passed", n=passed), "good"), end=" ")
    if suite.results:
        ran = covered.steps - len(covered.missed)
        # Rounded down, so that 100% means every step.
        percent = 100 * ran // covered.steps if covered.steps else 100
        console.say(Message("reports.coverage", percent=percent, ran=ran, steps=covered.steps))
    return 1 if failed else 0


def _name_missed(covered: Coverage) -> None:
    if not covered.missed:
        return
    console.say((Message("reports.steps-missed"), "strong"))
    for (file, rule), spans in groupby(covered.missed, lambda s: (s.file, covered.missed[s])):
        runs: list[list[int]] = []
        for line in dict.fromkeys(span.line for span in spans):
            if runs and runs[-1][-1] == line - 1:
                runs[-1].append(line)
            else:
                runs.append([line])
        lines = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        console.say(f"  {file}:{lines}  ", (rule, "faint"))
    console.say()
