"""Findings as the page shows them. Whatever goes wrong while a preview is made becomes one."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from rulewright.compiler.errors import RulesError
from rulewright.compiler.play.save_file import Record
from rulewright.dsl.diagnostics.diagnostic import (
    CompileError,
    Diagnostic,
    Severity,
    printable,
    render,
)
from rulewright.dsl.diagnostics.message import Message, reason_of
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import frozen

Stage = Literal["text", "cards", "findings", "sheets", "full"]
"""What made a finding. `findings` is the quick check."""
TABLE = "table.html"


@frozen
class Notice:
    """A notice is a finding, laid out as the command line shows it, with any game that shows it.

    Its `gist` stays the same when lines are added above it. `table` names the page that can replay
    its `trace`, which may be of another set-up.
    """

    severity: Severity
    text: str
    gist: str
    stage: Stage = "text"
    span: Span | None = None
    trace: Record | None = None
    table: str = TABLE


def notice(found: Diagnostic, sources: Mapping[str, Source], stage: Stage) -> Notice:
    gist = f"{found.code} {found.span.file} {found.message}"
    return Notice(found.severity, render(found, sources), gist, stage, found.span)


def notices(
    found: Iterable[Diagnostic], sources: Mapping[str, Source], stage: Stage
) -> list[Notice]:
    return [notice(diagnostic, sources, stage) for diagnostic in found]


def joined(*groups: Iterable[Notice]) -> tuple[Notice, ...]:
    """Each once, though several stages may find it. The first stage has it."""
    found: dict[tuple[str, Span | None], Notice] = {}
    for one in (one for group in groups for one in group):
        found.setdefault((one.gist, one.span), one)
    return tuple(found.values())


@contextmanager
def noting(found: list[Notice], sources: Mapping[str, Source], stage: Stage) -> Iterator[None]:
    """Nothing that one save leads to may end the watch: the next may well mend it."""
    try:
        yield
    except CompileError as error:
        found += notices([error.diagnostic], sources, stage)
    except RulesError as error:
        found += notices(error.diagnostics, error.sources, stage)
    except (WrongCall, OSError) as error:
        found.append(refusal(reason_of(error), stage))
    except Exception as error:
        failure = Message("commands.watch-fault", type=type(error).__name__, reason=str(error))
        found.append(refusal(failure, stage))


def refusal(problem: Message, stage: Stage) -> Notice:
    text = printable(str(Message("common.refusal", problem=problem)))
    return Notice("error", text, text, stage)
