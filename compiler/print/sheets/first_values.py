"""The value with which each count, flag and role begins, as steps of the set-up.

A card, a table of things or the board shows most values that belong to a thing. Any other that a
printed rule reads is stated here.
"""

from collections.abc import Iterable, Iterator
from math import prod

from rulewright.compiler.dataflow.effects import field_assignments_in
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.print.sheets.components import counted_fields, is_shown
from rulewright.compiler.wording import (
    assignments,
    clauses,
    comparisons,
    directives,
    flags,
    list_phrases,
    noun_phrases,
    rounds,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed, together
from rulewright.compiler.wording.placement import Page
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Scope, Writer, definite, plural
from rulewright.compiler.wording.second_person import YOU, resolved
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ListType, NumberType, ThingType, YesNoType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import evolve

First = int | tuple[int, ...]
Key = tuple[Thing | None, Thing | None]
Firsts = dict[Key, First]
"""A field's first value for each owner and each thing of its axis."""


def first_values(writer: Writer, told: set[Field]) -> list[Runs]:
    """The sentences for all fields but those that are `told` already."""
    scope, program = writer.scope(), writer.program
    main = rounds.of_the_game(scope)
    told = told | ({main.counter} if main and main.counter else set())
    fields = [*counted_fields(writer), *(f for f in _read_fields(writer) if not f.owner)]
    fields += (field for field in _read_fields(writer) if field.owner)
    figures: dict[int, list[Name]] = {}
    theirs: dict[int, list[Name]] = {}
    stock: list[tuple[int, Runs]] = []
    said: list[Runs] = []
    facts: list[Runs] = []
    aside: list[Runs] = []
    supplies: list[Runs] = []
    for field in (field for field in dict.fromkeys(fields) if field not in told):
        firsts = {} if directives.mark(field, "obvious") else _unshown(writer, field)
        values, read = set(firsts.values()), x.FieldValue(field, None, None, field.type)
        is_a_players = field.owner is program.standard["player"]
        is_a_count = isinstance(field.type, NumberType) and (is_a_players or not field.owner)
        if values == {0} and flags.has_marker(scope, field):
            aside.append(flags.set_aside(scope, field))
            continue
        # What begins empty goes without saying, but for a count or a sentence that may come true.
        is_told = is_a_count or (
            flags.is_introduced(writer, field) and flags.statement(scope, read, None)
        )
        if not firsts or (values == {0} and (not is_told or _is_set_before_use(writer, field))):
            continue
        numbers = {key: first for key, first in firsts.items() if isinstance(first, int)}
        is_one_figure = is_a_count and len(values) == 1 and not field.axis
        if numbers and (some := _stock(scope, field, numbers)):
            stock.append((max(numbers.values()), some))
        elif numbers and (own := _own_sentence(scope, field, numbers)):
            said.append(own)
        elif is_one_figure and is_a_players:
            theirs.setdefault(max(numbers.values()), []).append(writer.localizer.name(field))
        elif (
            is_one_figure
            and values != {0}
            and (supply := _supply(scope, field, max(numbers.values())))
        ):
            supplies.append(supply)
        elif is_one_figure:
            figures.setdefault(max(numbers.values()), []).append(noun_phrases.field(scope, read))
        else:
            facts += _facts(scope, field, firsts)
    localizer, player = writer.localizer, program.standard["player"]
    if supplies:
        said.append(
            localizer.phrase("sheet.start.supplies", x=fixed(listed(localizer.language, supplies)))
        )
    for first, names in figures.items():
        said.append(
            localizer.phrase("sheet.start.at", x=together(localizer.language, names), n=first)
        )
    if stock:
        who = fixed(
            localizer.phrase("sheet.start.who", who=player)
            if program.player_counts[-1] > 1
            else (YOU,)
        )
        owned, none = (
            [goods for first, goods in stock if bool(first) == has] for has in (True, False)
        )
        key = "with_both" if owned and none else "with_some" if owned else "with_none"
        lists = listed(localizer.language, owned), listed(localizer.language, none, "nor")
        runs = localizer.phrase(
            f"sheet.start.{key}", who=who, x=fixed(lists[0]), none=fixed(lists[1])
        )
        said.append(resolved(localizer.language, runs))
    for first, names in theirs.items():
        all_ = together(localizer.language, names)
        each = localizer.phrase("sheet.table.each", x=all_, who=player)
        whose = fixed(each, gender=all_.gender, form=all_.form)
        said.append(localizer.phrase("sheet.start.at", x=whose, n=first))
    if facts:
        all_facts = fixed(listed(localizer.language, facts))
        said.append(localizer.phrase("sheet.start.facts", x=all_facts))
    return [*said, *aside]


def _supply(scope: Scope, track: Field, first: int) -> Runs:
    """ "15 torches", for a track that counts things."""
    unit = (
        stocks.unit(scope, track) if scope.localizer.language.has("sheet.start.supplies") else None
    )
    return stocks.amount(scope, x.Literal(first, track.type), unit).plain if unit else ()


def _read_fields(writer: Writer) -> Iterator[Field]:
    """Those of the designer's that a generated sentence speaks of, in the order of the rules."""
    program = writer.program
    for field in (*program.tracks, *(field for kind in program.kinds for field in kind.fields)):
        is_own = field.home.module != STANDARD and not (field.derived or field.deferred)
        if is_own and field in writer.read and field not in program.campaign.received:
            yield from [field] * is_shown(program, field)


def _is_set_before_use(writer: Writer, field: Field) -> bool:
    """Whether a phase begins its use of the field by giving it a value, and only that phase and
    those that it plays change it. Nobody then needs telling that it is empty at first."""
    bodies = bodies_of(writer.program)

    def mentions(parts: Iterable[Part]) -> list[x.FieldValue]:
        return [part for part in parts if isinstance(part, x.FieldValue) and part.field is field]

    def changes(parts: Iterable[Part]) -> set[s.Assign]:
        return {step for changed, step in field_assignments_in(parts) if changed is field}

    for phase in (phrase for phrase in writer.anchors if phrase.role == "phase"):
        first = next((step for step in phase.body if mentions(walk(step))), None)
        steps = first.body if isinstance(first, s.ForEach) else (first,)
        first = next((step for step in steps if mentions(walk(step))), None)
        if (
            isinstance(first, s.Assign)
            and first.operator == "="
            and len(mentions(walk(first))) == 1
        ):
            is_own = changes(bodies.behind(tuple(walk(phase.body)))) == changes(writer.parts)
            if is_own and first in changes([first]):
                return True
    return False


def _unshown(writer: Writer, field: Field) -> Firsts:
    """Its first values that no card, table or board shows. All of them, if all are empty."""
    owners: list[Thing | None] = [*field.owner.things] if field.owner else [None]
    indexes: list[Thing | None] = [*field.axis.things] if field.axis else [None]
    firsts = {
        (owner, index): first
        for owner in owners
        for index in indexes
        if all(is_shown(writer.program, thing) for thing in (owner, index) if thing)
        if isinstance(
            first := field.initial(owner.id if owner else 0, index.id if index else 0), int | tuple
        )
    }
    if not isinstance(field.type, NumberType | ThingType | YesNoType | ListType):
        return {}
    if not any(firsts.values()):
        return firsts
    is_a_cards = field.owner and field.owner.is_a(writer.program.standard["card"])
    if len(set(firsts.values())) == 1 and flags.is_introduced(writer, field) and not is_a_cards:
        return firsts  # A table does not say that its figure is only the first.
    return {key: n for key, n in firsts.items() if not (key[0] and _shows(writer, key[0], field))}


def _shows(writer: Writer, thing: Thing, field: Field) -> bool:
    """Whether that field stands on the board, the card or the line of a table that `thing` has.
    If a card states a field and leaves it out, `unprinted-rule` says so."""
    placement, is_yes_no = writer.placement, isinstance(field.type, YesNoType)
    if thing.kind.is_a(writer.program.standard["cell"]):
        is_plain = field.flag if is_yes_no else not isinstance(field.type, ListType)
        return is_plain and not (field.axis or field.secret)
    page = placement.page_of(thing)
    if placement.bearer(thing) is not thing:
        is_there = thing.written or (is_yes_no and field.title and not field.axis)
        return bool(is_there) and page in (Page.CARD, Page.TABLE)
    is_on_cards = writer.is_for_players(field) or any(owner for owner, _ in field.spans)
    return page is Page.TABLE or (page is Page.CARD and is_on_cards)


def _stock(scope: Scope, field: Field, firsts: dict[Key, int]) -> Runs:
    """ "3 coins", "no medals" or "2 Wood and 1 Stone", if every player begins with just that."""
    localizer, player = scope.localizer, scope.writer.program.standard["player"]
    if not (field.owner is player or stocks.is_yours(scope, field)):
        return ()
    amounts = {index: first for (_, index), first in firsts.items()}
    is_equal = all(amounts[index] == first for (_, index), first in firsts.items())
    if not (
        is_equal
        and isinstance(field.type, NumberType)
        and localizer.language.has("sheet.start.with_none")
    ):
        return ()
    unit, held = stocks.unit(scope, field), _read(field, *next(iter(firsts)))
    if field.axis:
        if not stocks.is_by_sort(held, scope):
            return ()
        sorts = (
            stocks.of_one_sort(
                scope, _read(field, player.things[0], index), x.Literal(n, field.type)
            )
            for index, n in amounts.items()
            if n
        )
        if goods := [some.plain for some in sorts if some]:
            return listed(localizer.language, goods, "comma")
        unit = localizer.name(field.axis)
    if not unit:
        return ()
    if first := max(amounts.values()):
        return stocks.amount(scope, x.Literal(first, field.type), unit).plain
    return plural(unit).plain if field.axis else localizer.name(field).plain


def _own_sentence(scope: Scope, field: Field, firsts: dict[Key, int]) -> Runs:
    """For a date, a pawn, or a track with a figure for each thing of a kind."""
    localizer, read = scope.localizer, x.FieldValue(field, None, None, field.type)
    name, values = localizer.name(field), set(firsts.values())
    if field.axis and not field.owner and isinstance(field.type, NumberType):
        each = [scope.say("indexed", x=n, index=index) for (_, index), n in firsts.items()]
        if len(values) == 1 < len(each) == len(field.axis.things):
            every = scope.say("list.each", x=field.axis, noun=fixed(localizer.name(field.axis).one))
            each = [scope.say("indexed", x=min(values), index=fixed(every))]
        return localizer.phrase(
            "sheet.start.at", x=definite(name), n=fixed(listed(localizer.language, each))
        )
    if field.axis or len(values) > 1 or not (first := values.pop()):
        return ()
    value = noun_phrases.term(scope, x.Literal(first, field.type))
    if not field.owner and comparisons.date(scope, read):
        return localizer.phrase("sheet.start.date", x=name, noun=fixed(name.one), n=value)
    is_everyones = not field.owner or len(firsts) == len(field.owner.things)
    unit = stocks.unit(scope, field) if isinstance(field.type, NumberType) else None
    held = _read(field, *next(iter(firsts)))
    if (
        is_everyones
        and field.owner
        and unit
        and assignments.bears_pieces(scope, held)
        and scope.can_say("on_place.place")
    ):
        each_one = list_phrases.determined(
            scope, list_phrases.Group(localizer.name(field.owner)), "each"
        )
        return scope.say(
            "on_place.place",
            x=stocks.amount(scope, x.Literal(first, field.type), unit),
            who=each_one,
        )
    if (
        is_everyones
        and comparisons.is_marker(scope, read)
        and localizer.language.has("sheet.start.stands")
    ):
        own = field.owner and localizer.phrase(
            "sheet.table.each", x=noun_phrases.field_name(scope, field), who=field.owner
        )
        return localizer.phrase("sheet.start.stands", x=fixed(own or name.the), place=value)
    return ()


def _read(
    field: Field, owner: Thing | x.Local | None, index: Thing | x.Local | None
) -> x.FieldValue:
    def named(one: Thing | x.Local | None) -> x.Expression | None:
        if isinstance(one, x.Local):
            return x.LocalValue(one, one.type)
        return _literal(one) if one else None

    return x.FieldValue(field, named(owner), named(index), field.type)


def _facts(scope: Scope, field: Field, firsts: Firsts) -> list[Runs]:
    """Clauses that give each of `firsts`, or one for all if they are alike."""
    kinds = [kind for kind in (field.owner, field.axis) if kind]
    owner, index = (
        x.Local("", ThingType(kind), field.span) if kind else None
        for kind in (field.owner, field.axis)
    )
    read, values = _read(field, owner, index), set(firsts.values())
    locals_ = [local for local in (owner, index) if local]

    def said(first: First, names: Iterable[Name]) -> Runs:
        named = evolve(scope, names=dict(zip(locals_, names, strict=True)))
        return clauses.clause(named, _is(read, first)).plain

    if len(values) > 1 or len(firsts) != prod(len(kind.things) for kind in kinds):
        return [
            said(first, (noun_phrases.piece(scope, _literal(thing)) for thing in key if thing))
            for key, first in firsts.items()
            if first or not (field.flag or field.axis or isinstance(field.type, ListType))
        ]
    groups = (list_phrases.Group(scope.localizer.name(kind)) for kind in kinds)
    return [said(values.pop(), (list_phrases.determined(scope, group, "each") for group in groups))]


def _literal(thing: Thing) -> x.Literal:
    return x.Literal(thing.id, ThingType(thing.kind))


def _is(read: x.FieldValue, value: First) -> x.Expression:
    if isinstance(value, tuple):
        assert isinstance(read.type, ListType)
        items = tuple(x.Literal(item, read.type.item) for item in value)
        return x.Compare("==", read, x.Listed(items, read.type))
    if isinstance(read.type, YesNoType):
        return read if value else x.Not(read)
    return x.Compare("==", read, x.Literal(value, read.type))
