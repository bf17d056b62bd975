"""Remarks in words, as far as some seats may be told them.

`web/static/model/explanations.js` is the page's twin.
"""

from collections.abc import Iterable

from rulewright.compiler.graph import remarks as r
from rulewright.compiler.graph.nodes import MessageArgument
from rulewright.compiler.play.reasons import name_of_part, reason_at, unmet
from rulewright.compiler.play.trail import Cause, Remarked
from rulewright.compiler.play.visibility import Sees, redacted
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Sentence

MOST_REASONS = 3
MOST_NAMED = 3
"""Of the choices that one reason rules out, so many are named."""


def reasons_for(cause: Cause | None, viewers: int, writer: Writer) -> list[str]:
    """From the nearest rule outwards. Every path that depends on a secret gets the same answer."""
    localizer, found = writer.localizer, list[str]()
    if cause and viewers & ~cause.known:
        return [localizer.say("play.secret_reason")]
    while cause:
        reason = reason_at(writer, cause.site)
        card = localizer.text(writer.program.thing(cause.card)) if cause.card else ""
        title, text = " · ".join(filter(None, [card, reason.title])), reason.text
        said = (
            localizer.say("play.valued", field=title, value=text)
            if title and text
            else title or text
        )
        if said and said not in found and (reason.enough or len(found) < MOST_REASONS - 1):
            found.append(said)
        cause = None if reason.enough else cause.outer
    return found


def worked_out(remark: Remarked, viewers: int, writer: Writer) -> str:
    """Such as `5 = 1 (Strength) + 4 (Sword)`; or nothing, if a part is secret or the only one."""
    assert isinstance(remark.about, r.Sum)
    values, masks = remark.columns
    terms = [(part, n) for part, n in zip(remark.about.parts, values, strict=True) if n]
    if any(viewers & ~mask for mask in masks) or len(terms) < 2:
        return ""
    said = f"{sum(values)} ="
    for place, (part, value) in enumerate(terms):
        name = name_of_part(writer, part)
        said += " −" if value < 0 else " +" if place else ""
        said += f" {abs(value)} ({name})" if name else f" {abs(value)}"
    return said


def ruled_out(standing: Iterable[Remarked], viewers: int, sees: Sees, writer: Writer) -> list[str]:
    """A line for each reason why some choices are not offered."""
    localizer, labels = writer.localizer, dict[str, set[str]]()
    for remark in standing:
        if not isinstance(about := remark.about, r.RuledOut):
            continue
        for failed, mask, *told in zip(*remark.columns, strict=True):
            if viewers & ~mask:
                continue
            values = tuple(
                spoken(writer.program, told.pop(0), one.type)
                if isinstance(one, MessageArgument)
                else one
                for one in about.label.values
            )
            label = localizer.text(redacted(localizer, Sentence(about.label.text, values), sees))
            labels.setdefault(unmet(writer, about.needs[failed]), set()).add(label)
    return [
        localizer.say("play.ruled_out", what=_some_of(sorted(named)), why=why)
        for why, named in labels.items()
    ]


def _some_of(labels: list[str]) -> str:
    return " / ".join([*labels[:MOST_NAMED], *["…"] * (len(labels) > MOST_NAMED)])
