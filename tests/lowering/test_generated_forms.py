"""Generated games as examples and as spreadsheets, which are other ways to write the same play."""

import re
from random import Random

from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.dsl.driver import compile_game
from support.direct import Direct
from support.game_summary import game_summary, move_to_sheet
from support.generated import program_text
from support.programs import compiled, program

TRACKS = ("score", "heat", "loose")


def played_by_the_twin(text, dice):
    """The lines of an example, as far as it can name the moves, and the figures by then."""
    twin = Direct(rules := program(text))
    game, lines, last = twin.play(), ["when play begins"], None
    pause = next(game)
    while pause[0] in ("choice", "chance") and len(lines) < 30:
        if pause[0] == "chance":
            is_die = pause[1] == [1, 1, 2, 3]
            names = [str(one) if is_die else spelt(rules.things[one]) for one in pause[1]]
            lines.append(f"roll {(name := dice.choice(names))}")
        else:
            last = list(lines), figures(twin)
            heads = (text.splitlines()[span.line - 1] for span, _ in pause[2])
            names = [(re.findall(r'option (\w+) "', head) or [None])[0] for head in heads]
            if not any(names):
                break
            lines.append(f"choose {(name := dice.choice([name for name in names if name]))}")
        pause = game.send(names.index(name))
    return last


def figures(twin):
    tracks = (track for track in twin.program.tracks if track.name in TRACKS)
    zones = (twin.program.things[zone] for zone in twin.zones)
    found = {track.name: twin.fields.get((track, 0, 0), 0) for track in tracks}
    return found | {f"number of {zone.name}": len(twin.contents(zone.id)) for zone in zones}


def spelt(thing):
    """A name with copies is the first of them that can be drawn."""
    return (thing.original or thing).name


def test_an_example_holds_just_if_it_says_what_the_twin_found(long):
    tried = 0
    for seed in range(80 if long else 6):
        text = program_text(seed)
        if not (played := played_by_the_twin(text, Random(seed))):
            continue
        for error in (0, 1):
            asked = [f"then {track} is {value + error}" for track, value in played[1].items()]
            text += "\n    ".join([f'example "Off by {error}":', *played[0], *asked]) + "\n"
        right, wrong = run_examples(compiled(text)).results
        assert right.failure is None, text
        assert text.splitlines()[wrong.failure.span.line - 1].startswith("    then score"), text
        tried += 1
    assert tried >= 4


def test_a_game_is_the_same_with_its_cards_in_a_spreadsheet(long, tmp_path):
    for seed in range(60 if long else 2):
        (game := tmp_path / str(seed) / "game.rules").parent.mkdir()
        game.write_text(program_text(seed), "utf-8")
        before, suffix = game_summary(game), (".csv", ".xlsx")[seed % 2]
        move_to_sheet(game, suffix)
        assert any(name.endswith(suffix) for name in compile_game(game).sources)
        assert game_summary(game) == before, seed
