"""The graph and the plan of the table, as far as the page needs them, in JSON."""

from collections.abc import Iterable
from pathlib import PurePath

from attrs import asdict, astuple

from rulewright.compiler.dataflow.knowledge import knowledge_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.campaigns import record_slots
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.play.checksum import facts
from rulewright.compiler.play.choice_labels import MOST_TRIED
from rulewright.compiler.play.explanations import MOST_NAMED, MOST_REASONS
from rulewright.compiler.play.foresight import ROLLS_FOR_A_COST, ROLLS_FOR_THE_ODDS, belongings_of
from rulewright.compiler.play.laid_out_shuffles import laid_out_piles
from rulewright.compiler.play.log import GATHERED, LINES_BEFORE_NOTE
from rulewright.compiler.play.log_entries import change_lines, off_the_table
from rulewright.compiler.play.log_filter import Telling, is_announcement, is_sealed, tellings
from rulewright.compiler.play.move_names import names_of, option_names
from rulewright.compiler.play.resume import corrected_fault, is_look
from rulewright.compiler.play.save_file import (
    LONGEST_NOTE,
    MOST_BYTES,
    MOST_MOVES,
    as_json,
    record_of,
)
from rulewright.compiler.play.session import has_group_choices, is_heading
from rulewright.compiler.play.table_layout import Piece, TableLayout, table_layout
from rulewright.compiler.play.text_table import seat_symbol
from rulewright.compiler.web.board_layout import board_json
from rulewright.compiler.web.gauge_data import gauge_json, icon_of
from rulewright.compiler.web.lexicon import Json, Lexicon, type_name
from rulewright.compiler.web.map_layout import map_json
from rulewright.compiler.web.puzzle_data import puzzle_json
from rulewright.compiler.web.remark_data import explanations
from rulewright.compiler.wording.scope import bodies
from rulewright.dsl.program import steps
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.expressions import Use
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.maps import Pin, pin_of
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import walk


def game_data(graph: Graph, lexicon: Lexicon, on_cards: Iterable[int]) -> dict[str, Json]:
    """`on_cards` are the things that are printed as cards. In a zone they are drawn so too."""
    program, layout, plan, told = graph.program, graph.layout, table_layout(graph), tellings(graph)
    more = explanations(graph, lexicon)
    held = {id for ids in {zone.accepts for zone in layout.zones.values()} for id in ids}
    cards = {*held.intersection(on_cards), *program.standard["card"].ids}
    credits = [credit for module in program.modules.values() for credit in module.credits]
    return {
        "title": lexicon.spoken(program.root),
        "icon": lexicon.picture(program.root.icon),
        "blurb": lexicon.spoken(tuple(program.root.prose[:1])),
        "credits": lexicon.spoken(tuple(reversed(credits))),
        "variants": [lexicon.spoken(variant) for variant in program.variants if variant.active],
        "policies": [lexicon.spoken(policy) for policy in program.policies],
        "record": as_json(record_of(graph, ())),
        "saves": _saves(graph),
        "belongings": asdict(belongings_of(graph)),
        "campaign": _campaign(graph, lexicon),
        "limits": {
            "moves": MOST_MOVES,
            "bytes": MOST_BYTES,
            "note": LONGEST_NOTE,
            "beforeNote": LINES_BEFORE_NOTE,
            "reasons": MOST_REASONS,
            "named": MOST_NAMED,
            "priced": MOST_TRIED,
            "rollsForACost": ROLLS_FOR_A_COST,
            "rollsForTheOdds": ROLLS_FOR_THE_ODDS,
        },
        "facts": [astuple(fact) for fact in facts(graph)],
        "names": [thing and thing.name for thing in program.things],
        "plainEndings": [
            ending.id
            for ending in program.standard["ending"].things
            if ending.home.module == STANDARD
        ],
        "together": has_group_choices(graph),
        "open": not knowledge_of(program).has_secrets,
        "players": [player.id for player in program.players],
        "symbols": [seat_symbol(plan.pieces[p.id], s) for s, p in enumerate(program.players, 1)],
        "texts": lexicon.spoken(tuple(program.texts)),
        "place": _variable(layout.place),
        "seen": _variable(layout.seen),
        "depth": layout.depth and _variable(layout.depth),
        "zones": {
            id: {
                "count": zone.count,
                "start": zone.start,
                "ordered": zone.ordered,
                "shuffled": zone.shuffled,
            }
            for id, zone in layout.zones.items()
        },
        "explained": graph.plain is not None,
        "winsByLines": _asks_for_lines(graph),
        "nodes": [
            _node(node, told.get(at), lexicon) | more[at] | puzzle_json(graph, node, lexicon)
            for at, node in enumerate(graph.nodes)
        ],
        "rules": [
            {
                "link": rule.link,
                "file": PurePath(rule.span.file).name,
                "phase": lexicon.spoken(rule.source)
                if isinstance(rule.source, Phrase) and is_heading(graph, rule.source)
                else None,
            }
            for rule in graph.rules
        ],
        "log": _log(plan, lexicon) | {"offTheTable": sorted(off_the_table(graph, plan))},
        "plan": _plan(program, plan, lexicon, cards) | {"map": map_json(graph)},
    }


def _saves(graph: Graph) -> Json:
    """What the page needs to name moves, and to open a saved game of version 1."""
    names = names_of(graph)
    return {
        "things": names.things,
        "texts": names.texts,
        "places": dict(names.places),
        "earlier": {v.name: v.replays for v in graph.program.variants if v.replays},
        "migrated": bool(laid_out_piles(graph)),
        "corrected": corrected_fault(graph) is not None,
    }


def _campaign(graph: Graph, lexicon: Lexicon) -> Json:
    """What the page needs to save what a game hands on, and to begin with what it receives."""
    campaign = graph.program.campaign
    earlier = campaign.earlier
    return {
        "follows": earlier and {"name": earlier.name, "title": lexicon.spoken(earlier.title)},
        "asked": [track.name for track in campaign.asked],
        "handed": [
            {"name": line.name, "slot": slot, "blank": line.blank, "type": type_name(line.type)}
            for line, slot in record_slots(graph).items()
        ],
    }


def _asks_for_lines(graph: Graph) -> bool:
    """Whether the rules use the standard condition that a cell makes a line."""
    program = graph.program
    written = (*bodies(program), *(phrase.expression for phrase in program.phrases))
    used = (part.phrase for part in walk(*written) if isinstance(part, Use))
    return any(one.home.module == STANDARD and " makes a line of " in one.name for one in used)


def _variable(variable: Variable) -> Json:
    return {"offset": variable.offset, "axes": [[a.first, a.size] for a in variable.axes]}


def _node(node: n.Node, telling: Telling | None, lexicon: Lexicon) -> Json:
    data: dict[str, Json] = {"rule": node.origin.rule, "line": node.origin.span.line}
    if telling:
        data["telling"] = telling
    match node:
        case n.Say() if telling:
            data["message"] = lexicon.message(node.message)
            data["narrates"] = is_announcement(node)
        case n.Set() if node.variable.field:
            data["assigns"] = isinstance(node.origin.step, steps.Assign)
            data["variable"] = _variable(node.variable)
        case n.Chance():
            die = lexicon.spoken(node.die)
            data |= {"die": die, "secret": node.secret, "type": type_name(node.target.type)}
            data["look"] = is_look(node)
        case n.Choose():
            data["sealed"] = is_sealed(node)
            options = [
                {
                    "label": lexicon.message(option.label),
                    "picks": [type_name(variable.type) for variable, _ in option.picks],
                    "name": name,
                    "place": place,
                }
                for option, (name, place) in zip(node.options, option_names(node), strict=True)
            ]
            prompt = lexicon.message(node.prompt)
            data |= {"secret": node.secret, "prompt": prompt, "options": options}
    return data


def _log(plan: TableLayout, lexicon: Lexicon) -> Json:
    changes = {
        slot: {
            "keys": line.keys,
            "owner": line.owner.id if line.owner else 0,
            "field": lexicon.spoken(line.gauge.index or line.gauge.field),
            "type": type_name(line.gauge.field.type),
            "knowers": line.gauge.knowers,
            "public": line.public,
        }
        for slot, line in change_lines(plan).items()
    }
    return {"changes": changes, "gathered": GATHERED, "unshown": sorted(plan.unshown)}


def _plan(
    program: Program, plan: TableLayout, lexicon: Lexicon, cards: set[int]
) -> dict[str, Json]:
    return {
        "tracks": [gauge_json(gauge, lexicon) for gauge in plan.tracks],
        "spreads": [gauge_json(gauge, lexicon) for gauge in plan.spreads],
        "laidOut": plan.laid_out,
        "zones": plan.zones,
        "loose": plan.loose,
        "pawns": plan.pawns,
        "boards": [board_json(board) for board in plan.boards],
        "pieces": [None, *(_piece(program, plan, p, lexicon, cards) for p in plan.pieces.values())],
    }


def _piece(
    program: Program, plan: TableLayout, piece: Piece, lexicon: Lexicon, cards: set[int]
) -> Json:
    thing, look = piece.thing, piece.look
    made_for = plan.pieces[thing.parent.id].look if thing.parent else None
    holding = thing.kind.holding
    return {
        "kind": lexicon.entity(thing.kind),
        "original": (thing.original or thing).id,
        "card": thing.id in cards,
        "holdsCards": bool(holding and cards.issuperset(holding.kind.ids)),
        "passing": look.passing,
        "icon": lexicon.picture(icon_of(thing)),
        "colour": look.colour or (made_for and made_for.colour),
        "symbol": look.symbol,
        "shown": look.shown,
        "unless": look.unless,
        "pile": piece.pile,
        "gauges": [gauge_json(gauge, lexicon) for gauge in piece.gauges],
        "owner": gauge_json(piece.owner, lexicon),
        "stands": gauge_json(piece.stands, lexicon),
        "when": gauge_json(piece.when, lexicon),
        "zones": piece.zones,
        "parts": piece.parts,
        "back": piece.back,
        "named": piece.named,
        "whole": thing.parent.id if thing.parent else 0,
        "appears": piece.appears,
        "pin": _pin(pin_of(program, thing), lexicon),
    }


def _pin(pin: Pin | None, lexicon: Lexicon) -> Json:
    def layers(bearer: Thing) -> list[int]:
        return [lexicon.picture(layer.file) for layer in bearer.layers if layer.exists]

    return pin and {
        "map": pin.map.id,
        "across": pin.across,
        "down": pin.down,
        "layers": layers(pin.map),
        "patch": layers(pin.revealed) if pin.added and pin.revealed is not pin.map else [],
    }
