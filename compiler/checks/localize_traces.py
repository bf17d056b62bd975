"""Tells a report's games in another language than the rules' own."""

from functools import cache

from rulewright.compiler.checks.played.traces import story_of
from rulewright.compiler.checks.results import Finding, Judgement, Report
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.save_file import Record
from rulewright.compiler.play.session import replay
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import evolve


def localized(report: Report, game: Compiled, language: str) -> Report:
    @cache
    def graph(setup: Setup) -> Graph:
        return lower(game.again(setup).program)

    def retold(record: Record) -> tuple[str, ...]:
        return story_of(replay(graph(record.setup), record), language)

    def finding(found: Finding) -> Finding:
        if not (found.trace and found.trace.story):
            return found
        return evolve(found, trace=evolve(found.trace, story=retold(found.trace.record)))

    def claim(one: Judgement) -> Judgement:
        return evolve(one, story=retold(one.witness)) if one.witness and one.story else one

    findings, claims = map(finding, report.findings), map(claim, report.claims)
    return evolve(report, findings=tuple(findings), claims=tuple(claims))
