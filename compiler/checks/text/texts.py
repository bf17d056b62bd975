"""Lists the texts that the designer wrote and that players will read."""

from collections.abc import Iterator

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Sentence
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import frozen


@frozen
class DesignerText:
    """This is one text, with the `values` that its slots count into. A `story` is no rule; nor is a
    game's title."""

    text: Text
    values: tuple[object, ...]
    story: bool = False


def texts_of(bodies: Bodies) -> list[DesignerText]:
    program = bodies.program
    files = {
        f for m in program.modules.values() if m is program.root or not m.bundled for f in m.files
    }
    found: dict[object, DesignerText] = {}
    titles = [module.title for module in program.modules.values()]
    stories = [(text, True) for text in (*program.texts, *titles)]
    for said, story in (*stories, *((text, False) for text in _said(bodies))):
        if said and (span := said.text.versions[0].span).file in files:
            found.setdefault(span, DesignerText(said.text, said.values, story))
    return list(found.values())


def _said(bodies: Bodies) -> Iterator[Sentence | x.Wording | None]:
    program = bodies.program
    entities: list[Entity] = [*program.modules.values(), *program.kinds, *bodies.things]
    entities += [*bodies.fields, *program.settings, *program.variants, *program.passages]
    entities += [claim for claim in program.claims if claim.role == "challenge"]
    entities += [example for example in program.examples if example.printed]
    for entity in entities:
        yield from (entity.title, entity.plural, entity.home.chapter, *entity.prose)
    yield from (thing.back for thing in bodies.things)
    yield from (said for kind in program.kinds for said in (kind.back, kind.written))
    yield from (credit for module in program.modules.values() for credit in module.credits)
    yield from program.words.values()
    printed = _printed_phrases(bodies)
    for body in bodies.all:
        source = body.source
        yield from (part for part in body.parts if isinstance(part, x.Wording))
        if not isinstance(source, Phrase):
            yield from body.wordings
            continue
        yield from (source.title, *source.prose, *source.explanation, source.log, source.negative)
        yield source.heading.wording if source.heading else None
        if source in printed and source.role != "phase":
            yield source.wording


def _printed_phrases(bodies: Bodies) -> set[Phrase]:
    """Those that some printed step uses. What only book-keeping uses is never worded."""
    printed: set[Phrase] = set()
    waiting = [
        b for b in bodies.all if not isinstance(b.source, Phrase) or b.source.role == "phase"
    ]
    while waiting:
        parts = waiting.pop().parts
        blocks = (part.body for part in parts if isinstance(part, s.Quietly | s.Described))
        unprinted = {id(part) for part in walk(tuple(step for b in blocks for step in b))}
        scores = (score for p in parts if isinstance(p, s.Option) for _, score in p.scores)
        unprinted.update(id(part) for part in walk(tuple(scores)))
        for part in parts:
            is_use = isinstance(part, s.Do | x.Use) and id(part) not in unprinted
            if is_use and isinstance(part, s.Do | x.Use) and part.phrase not in printed:
                printed.add(part.phrase)
                waiting += [bodies.of[part.phrase]] if part.phrase in bodies.of else []
    if bodies.program.root.role == "ruleset":
        printed |= {b.source for b in bodies.all if isinstance(b.source, Phrase) and b.source.log}
    return printed
