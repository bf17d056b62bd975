"""Completion: the rest of a phrase or a built-in form, or a name that fits the hole."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rulewright.compiler.lsp.context import UNREAD, context_of, phrases, step_templates
from rulewright.compiler.lsp.name_completion import Offer, Offers, whole
from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.templates import Slot, Template, built_in, of_phrase
from rulewright.compiler.lsp.words import NAME, lines_at
from rulewright.dsl.elaborate import queries
from rulewright.dsl.elaborate.coercions import item_type, read
from rulewright.dsl.elaborate.overloads import STEP_ROLES, VALUE_ROLES
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, NumberType, Type
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tokenizer import SourceFragment, parse_run
from rulewright.dsl.syntax.tree import Number, Quoted, Tokens, keys, name_in
from rulewright.dsl.value_classes import evolve, frozen

LONGEST_RUN = 40
"""Of a longer line, only so many items before the cursor are looked at."""

_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"
_OPEN_TEXT = re.compile(
    rf"(?:[^{strings.OPENING}]|{strings.STRING})*+[{strings.OPENING}](.*)", re.S
)
_OPEN_HOLE = re.compile(r"(?<![\\{])\{([^{}:]*)$")
_OPENS_STEPS = ("if", "else", "for", "repeat", "option", "on", "after", "before", "given", "when")
_AFTER: dict[str, Type | str] = {
    **dict.fromkeys(("and", "or", "not", "if", "where", "while", "has"), YES_NO),
    **dict.fromkeys(("+", "-", "*", "/", "mod", "<", "<=", ">", ">="), NUMBER),
    "else": "value",
}
_CHECKED = ("player", "winners", "thing", "things", "zone", "list", "number", "value", "field")


@frozen
class Completions:
    """Each offer takes the place of the last `typed` characters before the cursor."""

    typed: int
    offers: list[Offer]


def complete(reading: Snapshot, path: Path, text: str, number: int, column: int) -> Completions:
    """`text` is the file as it is now. `reading` may be of an earlier text."""
    file = reading.file_of(path) or reading.program.root.span.file
    physical = text.split("\n")
    before = physical[number - 1][: column - 1]
    marked = "\n".join([*physical[: number - 1], before + _MARK])
    lines = list(lines_at(file, marked, number))
    if not lines or not lines[-1].written.text.endswith(_MARK):
        return Completions(0, [])
    while (inline := lines[-1].inline) and (
        lines[-1].first in _OPENS_STEPS or _is_titled(lines[-1])
    ):
        lines.append(inline)
    if not reading.program.standard and lines[0].first not in ("use", "include"):
        # A file that it names is missing, so nothing is declared and no line can be read.
        return Completions(0, [])
    place = context_of(reading, file, lines)
    typed = lines[-1].written.text.removesuffix(_MARK)
    offers, templates = Offers(place.scope, path), place.templates
    if inside := _OPEN_TEXT.fullmatch(typed):
        if lines[-1].first in ("include", "use", "picture", "icon") or lines[-1].names[1:] == [
            "from"
        ]:
            return Completions(len(inside[1]), list(offers.files(lines[-1].first)))
        hole = _OPEN_HOLE.search(inside[1])
        if hole is None:
            return Completions(0, [])
        typed, templates = hole[1], built_in("text_hole")
    elif re.search(r"\{\s*\w+\s*:[^{}]*$", typed):
        typed, templates = typed.rpartition(":")[2], built_in("type")
    word = re.search(rf"(?:{NAME})?$", typed)
    assert word is not None
    found = _next(offers, templates, typed[: word.start()])
    best = {offer.label: offer for offer in sorted(found, key=lambda offer: -offer.rank)}
    return Completions(len(word.group()), sorted(best.values(), key=lambda o: (o.rank, o.label)))


def _is_new_name(part: str | Slot) -> bool:
    return isinstance(part, Slot) and part.takes == "name"


def _is_titled(line: Line) -> bool:
    """A thing with its one line after the colon. A field or a setting has its type there."""
    head = line.written.text.partition(":")[0]
    return (
        '"' in head
        and len(re.findall(NAME, head.partition('"')[0])) == 2
        and (line.first not in ("setting", "track", "zone", "flag"))
    )


def _next(offers: Offers, templates: list[Template], typed: str) -> Iterable[Offer]:
    bracket = _open_bracket(typed)
    flat = _run(re.sub(r"[()\[\]]|\.\s*$", " ", typed))
    offers = evolve(offers, scope=_with_items(offers.scope, flat))
    if bracket is not None:
        typed, templates = typed[bracket + 1 :], built_in("condition", "value")
    if typed.rstrip().endswith("."):
        return offers.members(_run(typed.rstrip()[:-1])[-1:])
    run = _run(typed)
    return _Matcher(offers).continuing(templates, run, 0) if run or not typed.strip() else ()


def _run(typed: str) -> Tokens:
    with suppress(*UNREAD):
        return parse_run(SourceFragment(typed, "", 1))[-LONGEST_RUN:] if typed.strip() else ()
    return ()


def _open_bracket(typed: str) -> int | None:
    opened: list[int] = []
    for mark in re.finditer(rf"{strings.STRING}|[(\[\])]", typed):
        if mark.group() in "([":
            opened.append(mark.start())
        elif mark.group() in ")]":
            del opened[-1:]
    return opened[-1] if opened else None


def _with_items(scope: Scope, run: Tokens) -> Scope:
    """With the names that the line itself has given: `x in LIST`, and the item of a `where`."""
    for stop, item in enumerate((*run, None)):
        if item and item.key not in ("where", "while", "has", "with", "if", ",", "is"):
            continue
        for start in range(stop) if item else ():
            with suppress(*UNREAD):
                scope.context.budget.readings = 0
                if (
                    keys(run[start + 1 : start + 2]) in (("in",), ("from",))
                    and run[start + 2 : stop]
                ):
                    local = (
                        scope.each(name, run[start + 2 : stop])[0]
                        if (name := name_in(run[start : start + 1]))
                        else None
                    )
                elif start and run[start - 1].key in ("each", "every", "some", "no"):
                    local = queries.binding(scope, run[start:stop])[0]
                elif item and item.key in ("where", "while"):
                    local = x.Local("it", item_type(scope.items(run[start:stop])), item.span)
                else:
                    local = None
                if local:
                    scope = scope.about(read(local), "it", local.name)
                    break
    return scope


@frozen
class _Matcher:
    """`depth` counts the holes that the cursor is in. It goes no deeper than a writer would."""

    offers: Offers

    def continuing(self, templates: list[Template], run: Tokens, depth: int) -> Iterator[Offer]:
        holes: dict[tuple[Type | str, Tokens, Tokens], None] = {}
        for template in templates:
            self.offers.scope.context.budget.readings = 0
            for at, inside, first in self._places(template.parts, run):
                part = template.parts[at]
                if isinstance(part, Slot) and not part.quoted:
                    holes[part.takes, inside, first if part.takes in ("same", "flag") else ()] = (
                        None
                    )
                rest = Template(template.parts[at:], template.about)
                if not inside and rest.words and (at == 0 or isinstance(part, str)):
                    yield whole(rest)
        begins = not run and not depth and any(isinstance(t.parts[0], str) for t in templates)
        for takes, inside, first in holes:
            for offer in self._in_hole(takes, inside, first, depth):
                yield evolve(offer, rank=offer.rank * 3) if begins else offer

    def _places(
        self, parts: tuple[str | Slot, ...], run: Tokens, at: int = 0, first: Tokens = ()
    ) -> Iterator[tuple[int, Tokens, Tokens]]:
        """Each part in which `run` may end, what of it is in that part, and what the first has."""
        if at == len(parts):
            return
        part = parts[at]
        if isinstance(part, str):
            if not run:
                yield at, (), first
            elif run[0].key == part or (at and run[0].key + "s" == part):
                yield from self._places(parts, run[1:], at + 1, first)
            elif at == 0 and part == "the" and not _is_new_name(parts[1]):
                yield from self._places(parts, run, 1)
            elif at == 0 and run[0].key == "the" and run[1:]:
                yield from self._places(parts, run[1:])
            return
        following, left = parts[at + 1] if parts[at + 1 :] else None, False
        for stop in range(1, len(run) + 1) if following else ():
            meets = stop < len(run) and run[stop].key == following
            if (meets or stop == len(run) or isinstance(following, Slot)) and self._fills(
                part, run[:stop]
            ):
                left |= meets
                yield from self._places(parts, run[stop:], at + 1, first or run[:stop])
        if part.quoted and run:
            yield from self._places(parts, run, at + 1, first)
        if not left:
            yield at, run, first

    def _fills(self, slot: Slot, run: Tokens) -> bool:
        if slot.takes in ("kind", "kinds"):
            scope = self.offers.scope
            return len(run) == 1 and scope.context.names.kind(run[0].key, scope.layer) is not None
        if slot.quoted or slot.one_item or slot.takes in ("count", "low"):
            return len(run) == 1 and isinstance(run[0], Quoted) == slot.quoted
        if isinstance(slot.takes, str) and slot.takes not in _CHECKED:
            return slot.takes != "condition" or self._fills(Slot("", YES_NO), run)
        with suppress(*UNREAD):
            return any(self.offers.suits(v, slot.takes) for v in self.offers.scope.readings(run)[0])
        return False

    def _in_hole(
        self, takes: Type | str, run: Tokens, first: Tokens, depth: int
    ) -> Iterator[Offer]:
        scope = self.offers.scope
        match takes:
            case "step":
                yield from self.continuing(step_templates(scope), run, depth)
            case "occasion" | "quantity" | "overridden" if not run:
                roles = {"occasion": STEP_ROLES, "quantity": ("value",)}.get(
                    takes, STEP_ROLES + VALUE_ROLES
                )
                yield from self.offers.headings(phrases(scope, roles), takes == "overridden")
            case "type":
                yield from self.offers.declared("kind") if not run else ()
                yield from self.continuing(built_in("type_form"), run, depth)
            case "flag" | "same" if not run:
                yield from self.offers.about(first, takes)
            case str() if takes not in (*_CHECKED, "condition", "die", "ending"):
                yield from self.offers.declared(takes) if not run else ()
            case _:
                yield from self._expression(YES_NO if takes == "condition" else takes, run, depth)

    def _expression(self, wanted: Type | str, run: Tokens, depth: int) -> Iterator[Offer]:
        """An expression may begin anew after each word or sign that joins two."""
        anything = wanted in (YES_NO, "value")
        for start in range(len(run) + 1):
            joiner = run[start - 1] if start else None
            counts = isinstance(joiner, Number) and (
                isinstance(wanted, ListType) or wanted == "list"
            )
            if (
                joiner is None
                or joiner.key == ","
                or (counts and keys(run[: start - 1])[-1:] in ((), (",",)))
            ):
                here = wanted
            elif joiner.key == "has" and not {"every", "some", "no"} & set(keys(run)):
                continue
            elif joiner.key in _AFTER and (wanted == YES_NO or self._is_value(run[: start - 1])):
                here = _AFTER[joiner.key]
            else:
                continue
            if start == len(run):
                yield from self.offers.names(here)
            if depth < 2 and (start < len(run) or depth == 0 or anything):
                offered = self.continuing(
                    self._giving(here), run[start:], depth + 1 + (start == len(run))
                )
                yield from (
                    evolve(o, rank=o.rank + 2) for o in offered if start < len(run) or o.template
                )

    def _is_value(self, run: Tokens) -> bool:
        return bool(run) and self._fills(Slot("", "value"), run)

    def _giving(self, wanted: Type | str) -> list[Template]:
        """The phrases and built-in forms that may give what is wanted."""
        offers = self.offers
        if wanted == YES_NO:
            own = built_in("comparison", "quantified", "total")
            return [*map(of_phrase, phrases(offers.scope, VALUE_ROLES)), *own]
        values = [
            p
            for p in phrases(offers.scope, ("value",))
            if p.result and offers.suits_type(p.result, wanted)
        ]
        levels = ["total"] * (isinstance(wanted, NumberType) or wanted in ("number", "value"))
        levels += ["selection"] * (wanted in ("thing", "list", "things", "value"))
        levels += ["query", "exclusion"] * (wanted in ("list", "things", "value"))
        own = [each for each in built_in(*levels) if not _is_new_name(each.parts[0])]
        return [*map(of_phrase, values), *own]
