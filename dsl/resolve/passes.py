"""The order in which a game is checked. Within a pass, declarations may stand in any order."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.elaborate import reactions
from rulewright.dsl.elaborate.examples import read_example
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.resolve import campaigns, claims, components, prose, puzzles, tiles
from rulewright.dsl.resolve.boards import compute_topology
from rulewright.dsl.resolve.card_numbers import fix_numbers
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration, collect_declarations
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.copies import resolve_copies
from rulewright.dsl.resolve.fields import declare_fields
from rulewright.dsl.resolve.game_end import announce_endings
from rulewright.dsl.resolve.icon_sets import deal_symbols
from rulewright.dsl.resolve.initial_values import force_initial_values
from rulewright.dsl.resolve.instance_declarations import declare_instances
from rulewright.dsl.resolve.instances import Declared, InstanceBuilder
from rulewright.dsl.resolve.kinds import declare_kinds
from rulewright.dsl.resolve.live_holes import blank_live_holes
from rulewright.dsl.resolve.members import DeferredMembers, read_bodies
from rulewright.dsl.resolve.metadata import hints
from rulewright.dsl.resolve.optional_rules import drop_unused
from rulewright.dsl.resolve.overloaded_forms import choose_forms
from rulewright.dsl.resolve.phrases import declare_phrases
from rulewright.dsl.resolve.pointless_options import withhold_pointless
from rulewright.dsl.resolve.recursion import check_cycles
from rulewright.dsl.resolve.resets import expand_resets
from rulewright.dsl.resolve.settings import declare_settings, set_received
from rulewright.dsl.source.modules import Unit
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.rules import keywords


def check(context: CheckContext, units: list[Unit], with_examples: bool) -> dict[Thing, Declared]:
    program = context.program
    context.phrases.words |= keywords("step", "given") | {"this", "it"}
    declarations = collect_declarations(context, units, with_examples)
    kinds, extensions = declare_kinds(declarations)
    tiles.declare_features(context, kinds)
    campaigns.declare_received(declarations)
    declare_settings(declarations)
    builder = InstanceBuilder(context, kinds)
    plans = declare_instances(declarations, builder, extensions)
    choose_forms(builder)
    with context.attempt():
        tiles.make_spaces(builder)
    builder.number()
    if context.log.incomplete:
        return {}
    drop_unused(declarations, builder)
    chains = declare_phrases(declarations)
    defaults = declare_fields(declarations, builder)
    components.seat_fields(context)
    compute_topology(context, plans)
    claims.declare_policies(declarations)
    set_received(declarations)
    puzzles.find_kinds(declarations)
    left = read_bodies(builder, defaults)
    tiles.fill_tables(builder)
    deal_symbols(program)
    components.read_dice(context, left)
    components.read_starts(context, left)
    puzzles.read_puzzles(context, left.puzzles)
    fix_numbers(context, left.numbers)

    program.phrases += [chain.entry.phrase for chain in chains]
    waiting: list[Callable[[], object]] = [*context.agenda.settings.values()]
    for finish in waiting + [chain.entry.finish for chain in chains]:
        with context.attempt():
            finish()
    _read_rules(declarations, left)
    campaigns.read_handed(declarations)
    for placed in declarations.of(n.Example):
        with context.attempt():
            read_example(declarations, placed, with_examples or not declarations.props)
    _check_players(declarations)
    _force_postponed(context)

    withhold_pointless(program)
    announce_endings(program)
    check_cycles(context)
    tiles.check_only_laid(context)
    claims.check_policies(context)
    components.check_supply(context)
    for kind, line, scope in left.lints:
        with context.attempt(line):
            components.read_lint(kind, line, scope)
    _force_postponed(context)
    expand_resets(context)
    resolve_copies(context)
    if not context.log.has_errors:
        blank_live_holes(program)
    if program.play is None and program.root.role != "ruleset" and not context.log.diagnostics:
        hint = Message("declarations.add-play")
        context.log.report(
            CompileError("no-play", Message("declarations.no-play"), program.root.span, hint)
        )
    return {
        thing: declared
        for thing in builder.in_order()
        if (declared := builder.sheets[thing].declared)
    }


def _read_rules(declarations: DeclarationIndex, left: DeferredMembers) -> None:
    context = declarations.context
    rules = list(left.rules)
    for placed in declarations.of(n.Reaction, n.Modifier):
        rules.append(
            (placed.line, placed.scope, partial(reactions.react, placed.line, placed.scope))
        )
    for line, _, read in sorted(rules, key=lambda rule: rule[1].layer.rank):
        with context.attempt(line):
            read()
    for phrase in context.program.phrases:
        phrase.reactions.sort(key=lambda reaction: reaction.order or 0)
    readers: dict[type[n.Declaration], Callable[[ScopedDeclaration[Any]], None]] = {
        n.Claim: claims.read_claim,
        n.Question: claims.read_question,
        n.Passage: prose.read_passage,
        n.Component: prose.read_passage,
        n.Credit: prose.read_word,
        n.WordDeclaration: prose.read_word,
        n.Hint: _read_hint,
    }
    for placed in declarations.of(*readers):
        with context.attempt(placed.line):
            readers[type(placed.declared)](placed)


def _read_hint(placed: ScopedDeclaration[n.Hint]) -> None:
    placed.scope.layer.module.hints += hints(placed.declared, placed.scope)


def _check_players(declarations: DeclarationIndex) -> None:
    program = declarations.context.program
    low = high = program.player_counts.start
    for placed in declarations.of(n.Players)[-1:]:
        with declarations.context.attempt(placed.line):
            if last := placed.declared.most:
                high = min(placed.scope.whole_number(last), limits.MOST_PLAYERS)
            if (
                high < low
                and program.root.role != "ruleset"
                and not declarations.context.log.has_errors
            ):
                message = Message("declarations.no-room-for-players", low=low, high=high)
                raise CompileError(
                    "range",
                    message,
                    program.root.span,
                    related=[Related(placed.line.span, Message("declarations.as-this-line-says"))],
                )
    program.player_counts = range(low, max(low, high) + 1)
    asked = program.setup.players
    if (
        asked is not None
        and asked not in program.player_counts
        and not declarations.context.log.diagnostics
    ):
        if high > low:
            raise WrongCall(Message("setup.players-range", low=low, high=high, asked=asked))
        raise WrongCall(Message("setup.players-fixed", n=low, asked=asked))


def _force_postponed(context: CheckContext) -> None:
    """Works out whatever was left until it should be needed."""
    program = context.program
    for field in [*program.tracks, *(field for kind in program.kinds for field in kind.fields)]:
        with context.attempt():
            force_initial_values(field)
    done, context.agenda.is_finishing = 0, True
    while done < len(context.agenda.postponed):
        with context.attempt():
            context.agenda.postponed[done]()
        done += 1
    context.agenda.postponed.clear()
