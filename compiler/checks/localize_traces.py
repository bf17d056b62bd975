"""Tells a report's games in another language than the rules' own."""

from functools import cache

from attrs import evolve

from rulewright.compiler.checks.played.traces import story_of
from rulewright.compiler.checks.results import Report, with_each_game
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.save_file import Record
from rulewright.compiler.play.session import replay
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup


def localized(report: Report, game: Compiled, language: str) -> Report:
    @cache
    def graph(setup: Setup) -> Graph:
        return lower(game.again(setup).program)

    def retold(record: Record, story: tuple[str, ...]) -> tuple[Record, tuple[str, ...]]:
        return record, story and story_of(replay(graph(record.setup), record), language)

    findings, claims = with_each_game(report.findings, report.claims, retold)
    return evolve(report, findings=tuple(findings), claims=tuple(claims))
