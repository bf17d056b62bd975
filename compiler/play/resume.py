"""Goes on with a saved game, which may come from other rules or from an earlier release."""

from contextlib import suppress

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.play.laid_out_shuffles import laid_out_piles, migrated
from rulewright.compiler.play.move_names import names_of
from rulewright.compiler.play.save_file import BadRecord, Record
from rulewright.compiler.play.session import NotOffered, Session, playable, replay
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Resumed:
    """This is a saved game under way again. Its `game` may have more variants than the save.

    `warning` says how it may differ from the game that was saved. Unless it is `whole`, the save
    has moves that were not made.
    """

    game: Compiled
    session: Session
    warning: Message | None = None
    whole: bool = True


def resume(game: Compiled, record: Record) -> Resumed:
    """`game` is compiled in the record's own set-up. Raises `BadRecord` if it cannot be opened."""
    if record.version == 1:
        game = _as_in_version(game, 1)
    graph = playable(game.program)
    if record.game == game.program.root.name:
        if record.version == 1 and (session := migrated(game, graph, record)):
            return Resumed(game, session)
        if record.version == 1 and (fault := corrected_fault(graph)):
            return _despite_correction(game, graph, record, fault)
        if record.edition not in (None, names_of(graph).edition):
            return _under_todays_or_earlier_rules(game, graph, record)
    return Resumed(game, replay(graph, record))


def _as_in_version(game: Compiled, version: int) -> Compiled:
    """The game with the variants that hold its earlier play."""
    if earlier := [v.name for v in game.program.variants if v.replays >= version and not v.active]:
        setup = game.program.setup
        with suppress(WrongCall):  # One of them may exclude a variant of the save.
            again = game.again(evolve(setup, variants=(*setup.variants, *earlier)))
            return again if again.ok else game
    return game


def _under_todays_or_earlier_rules(game: Compiled, graph: Graph, record: Record) -> Resumed:
    """The earlier play is only for a save that has a move which today's rules do not offer."""
    try:
        return _under_other_rules(game, graph, record)
    except BadRecord:
        if (earlier := _as_in_version(game, record.version)) is not game:
            with suppress(BadRecord):
                return _under_other_rules(earlier, playable(earlier.program), record)
        raise


def _under_other_rules(game: Compiled, graph: Graph, record: Record) -> Resumed:
    """Named moves mean the same under any rules, so the game opens if all can be made."""
    session = replay(graph, record, exactly=False)
    if session.has_reached(record):
        return Resumed(game, session)
    saved, edition = record.edition or "", names_of(graph).edition
    return Resumed(game, session, Message("saves.other-edition", saved=saved, edition=edition))


def corrected_fault(graph: Graph) -> Message | None:
    """What the first release got wrong in games such as this one, if anything."""
    used = (rule.source for rule in graph.rules if isinstance(rule.source, Phrase))
    faults = {
        Message("saves.corrected-piles"): graph.layout.depth or laid_out_piles(graph),
        Message("saves.corrected-copies"): any(t and t.original for t in graph.program.things),
        Message("saves.corrected-zones"): any(_opens_zones(one.origin.step) for one in graph.nodes),
        Message("saves.corrected-swap"): any(
            phrase.home.module == STANDARD and "swap" in phrase.pattern for phrase in used
        ),
    }
    found = [fault for fault, applies in faults.items() if applies]
    if len(found) > 1:
        return Message("saves.corrected-several", faults=found)
    return found[0] if found else None


def _opens_zones(step: s.Step | None) -> bool:
    """Whether it shows, hides or removes what lies in each of a list of zones."""
    if not isinstance(step, s.Show | s.Hide | s.MoveTo) or getattr(step, "zone", None):
        return False
    return isinstance(step.things, x.Mapped) and isinstance(step.things.item, x.Contents)


def is_look(node: n.Node) -> bool:
    """Whether it is the chance of a look into a shuffled pile, for which version 1 has no move."""
    return isinstance(node, n.Chance) and node.origin.step is None


def _despite_correction(game: Compiled, graph: Graph, record: Record, fault: Message) -> Resumed:
    """Replays, as far as it goes, a save that may rest on a wrong result of the first release."""
    session = Session(graph, record.seed)
    with suppress(NotOffered):
        for move in record.moves:
            if is_look(graph.nodes[session.state[AT]]) or not isinstance(move, int):
                break
            session.move(move)
    made, saved = len(session.moves), len(record.moves)
    if made < saved:
        warning = Message("saves.corrected-in-part", fault=fault, made=made, saved=saved)
        return Resumed(game, session, warning, whole=False)
    # A trace has no checksum, but it never stopped at a chance that the first release knew of.
    if (record.state is None and session.status == "chance") or not session.has_reached(record):
        return Resumed(game, session, Message("saves.corrected-elsewhere", fault=fault))
    return Resumed(game, session)
