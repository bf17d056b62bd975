"""Holes that print the first value of something that play changes."""

from collections.abc import Iterator

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.wording import directives
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field, Sentence, Unseen
from rulewright.dsl.resolve.live_holes import reads_of
from rulewright.dsl.source.spans import Span


def frozen_values(bodies: Bodies) -> Iterator[Diagnostic]:
    """The set-up and the list of components do speak of how things begin."""
    program = bodies.program
    passages = [
        passage
        for passage in program.passages
        if passage.role != "component" and not directives.mark(passage, "setup", "nothing")
    ]
    entities = (*bodies.things, *program.kinds, *passages, *program.modules.values())
    texts = (text for entity in entities for text in (entity.title, *entity.prose))
    files = {f for m in program.modules.values() if bodies.is_own(m.home) for f in m.files}
    told: set[Span] = set()
    for text in (text for text in (*texts, *program.texts) if text and text.sources):
        span = text.text.versions[0].span
        if span.file in files and span not in told and (field := _frozen(bodies, text)):
            told.add(span)
            problem = Message("unprinted.frozen", name=field.name)
            hint = Message("unprinted.thaw", name=field.name)
            yield Diagnostic("frozen-value", problem, span, "warning", hint)


def _frozen(bodies: Bodies, text: Sentence) -> Field | None:
    pairs = zip(text.sources, text.values, strict=True)
    reads = (
        r for source, value in pairs if not isinstance(value, Unseen) for r in reads_of(source)
    )
    fields = (read.field for read in reads if isinstance(read, x.FieldValue))
    changing = {*bodies.assigned, *bodies.program.campaign.received}
    return next((field for field in fields if field in changing), None)
