"""Each first value that a rule reads is on a page, and each count has something to be kept with."""

import random
from itertools import product

import pytest

from rulewright.compiler.checks.text.unprinted import unprinted_rules
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import thing_text
from support.programs import compiled, sound
from support.sheets import read

GAME = """
game "Orchard"
players 2
kind fruit "Fruit": one of fig "Fig", plum "Plum"
kind leaf is a card "Leaf"
leaf oak "Oak"
leaf elm "Elm"
kind chip is a token "Chip"
chip tin "Tin"
chip zinc "Zinc"
kind tool "Tool": one of saw "Saw", axe "Axe"
kind plot is a cell "Plot"
board field "The field" of plots: squares 2 by 1
kind crate "Crate": holds leaves
crate small "Small crate"
crate large "Large crate"
extend leaf: contains veins
kind vein "Vein"
extend oak:
    vein rib "Rib"
    vein tip "Tip"
track pot "Pot": 0 to 99
{declaration}
play:
    for each p in players:
        {chooser}
        if {test}:
            pot += 1
        {change}
    end in a draw
"""
OWNERS = {
    "track": None,
    "player": ("players", "player_2"),
    "leaf": ("leaves", "elm"),
    "chip": ("chips", "zinc"),
    "tool": ("tools", "axe"),
    "plot": ("plots", "b1"),
    "crate": ("crates", "large"),
    "vein": ("veins", "oak.tip"),
}
TYPES = {
    "0 to 9": ("{} > pot", ("0", "3", "4")),
    "yes or no": ("{}", ("no", "yes")),
    "fruit": ("{} is fig", ("nothing", "fig", "plum")),
    "player": ("{} is p", ("nothing", "player_1", "player_2")),
    "list of fruits": ("fig is in {}", ("fig", "plum")),
    "0 to 9 for each fruit": (
        "some f in fruits has {}[f] > pot",
        ("1 fig", "2 fig", "1 fig, 1 plum"),
    ),
}
CASES = [
    (owner, type_, is_titled, is_own, changes)
    for owner, type_, is_titled, is_own, changes in product(OWNERS, TYPES, *[(False, True)] * 3)
    if not (is_own and owner == "track") and not (changes and type_.startswith("list"))
]
QUICK = random.Random(0).sample(CASES, 8)


def game(owner, type_, is_titled, is_own, changes, value):
    """With a field that begins at `value`: for one thing if that `is_own`, or else for all."""
    line = "glow" + ' "Glow"' * is_titled + f": {type_}" + f" = {value}" * (not is_own)
    declaration, chooser, place = f"track {line}", "do nothing", "glow"
    if OWNERS[owner]:
        things, one = OWNERS[owner]
        declaration = (
            f"extend {owner}:\n    {line}" + f"\nextend {one}:\n    glow: {value}" * is_own
        )
        chooser, place = f"p chooses one from {things}", "one.glow"
    test, values = TYPES[type_]
    change = f"{place}[fig] = 5" if "each" in type_ else f"{place} = {values[1]}"
    made = compiled(
        GAME.format(
            declaration=declaration,
            chooser=chooser,
            test=test.format(place),
            change=change if changes else "do nothing",
        )
    )
    sound(made)
    return made


def pages(made):
    """The sheet with its pictures of boards, and the cards; or none if the check warns of a gap."""
    writer = Writer(Localizer(made.program))
    if unprinted_rules(writer.placement):
        return None
    cards = made.program.standard["card"].things
    texts = tuple(line for card in cards for line in thing_text(writer, card).text_lines())
    sheet = Sheets(made, "en").rules("markdown")
    return read(sheet, "markdown"), texts


@pytest.mark.parametrize(
    "case",
    [case if case in QUICK else pytest.param(case, marks=pytest.mark.long) for case in CASES],
    ids=str,
)
def test_games_that_begin_differently_never_have_the_same_pages(case):
    found = [each for value in TYPES[case[1]][1] if (each := pages(game(*case, value)))]
    assert len(set(found)) == len(found)
    for sheet, _ in found if case[-1] else ():
        assert "glow" in sheet.rpartition("Components")[2].partition("Setting up")[0].lower()
