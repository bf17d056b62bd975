"""Cards that are alike are one outcome of a draw: against closed forms, and against every order."""

from fractions import Fraction
from math import comb
from random import Random
from textwrap import indent

import pytest

from rulewright.compiler.solve import odds as odds_module
from rulewright.compiler.solve.odds import odds
from support.programs import compiled

DECK = """\
ruleset "Deck"
kind item is a card:
    flag land
item forest:
    land
    copies 24
item spell:
    copies 36
zone deck: items, shuffled
    starts with items
zone hand: items
"""
NAMED = DECK.replace("    copies 24\n", "").replace("    copies 36\n", "") + "".join(
    f"item card_{n}" + ": land" * (n < 23) + "\n" for n in range(58)
)
PACK = 'ruleset "Pack"\nuse playing_cards\nzone deck: cards, shuffled\n    starts with cards\n'
PACK += "zone hand: cards\n"


def measures(things, lines, **options):
    text = things + 'question asked "Asked":\n' + indent(lines, "    ") + "\n"
    (answer,) = odds(compiled(text), **options).questions
    return answer.method, [measure.figure.value for measure in answer.measures]


@pytest.mark.parametrize("things", [DECK, NAMED], ids=["copies", "sixty names"])
@pytest.mark.parametrize(
    "deal",
    [
        "draw 7 from deck to hand",
        "move the first 7 of deck to hand",
        "repeat 7 times: draw from deck to hand as drawn",
    ],
)
def test_an_opening_hand_is_hypergeometric(things, deal):
    asked = f"{deal}\nchance three: number of (hand where land) is 3"
    expected = Fraction(comb(24, 3) * comb(36, 4), comb(60, 7))
    assert measures(things, asked, states=3_000) == ("exact", [expected])


def test_a_name_with_copies_is_drawn():
    asked = "draw 7 from deck to hand\nchance any: forest is in hand"
    assert measures(DECK, asked, states=500) == ("exact", [1 - Fraction(comb(36, 7), comb(60, 7))])


def test_the_wait_for_a_first_land_is_negative_hypergeometric():
    asked = "repeat until some c in hand has c is land: draw from deck to hand\n"
    asked += "average drawn: number of hand"
    assert measures(DECK, asked, states=500) == ("exact", [Fraction(61, 25)])


@pytest.mark.parametrize(
    ("condition", "hands"),
    [
        ("every c in hand has every d in hand has c.suit is d.suit", 4 * comb(13, 5)),
        ("no c in hand has some d in hand has c is not d and c.rank is d.rank", comb(13, 5) * 4**5),
    ],
    ids=["one suit", "no pair"],
)
def test_hands_of_poker(condition, hands):
    asked = f"draw 5 from deck to hand\nchance such: {condition}"
    assert measures(PACK, asked, states=20_000) == ("exact", [Fraction(hands, comb(52, 5))])


SMALL = """\
ruleset "Small"
kind item is a card:
    worth: 0 to 3 = 1
    wear: 0 to 9, clamped
    rival: item
item ant: copies 3
item bee
item cow:
    worth: 2
    rival: bee
item doe: worth: 2
zone deck: items, shuffled
    starts with items
zone hand: items
zone row: items, in order
track kept: item
track total: number
"""
STEPS = [
    *["if deck is not empty: draw from deck to {zone}"] * 6,
    "if deck is not empty:\n    draw from deck to {zone} as x{n}\n    kept = x{n}",
    "pick x{n} at random from items\nx{n}.wear += 1",
    "pick x{n} at random from items\nif x{n} is kept: total += 1",
    "if hand is not empty:\n    player_1 chooses x{n} from hand\n    total += x{n}.worth",
    "if {card} is not nothing: move {card} to {zone}",
    "move {zone} to {other}",
    "shuffle {zone}",
    "total = total * 2 + {number}",
    "for each x{n} in {zone}: total = total * 2 + x{n}.worth",
]
CARDS = ["kept", "bee", "(top of deck)", "(first of row)", "(first of hand)", "(first of ants)"]
NUMBERS = [
    *("number of ({zone} where worth is 2)", "sum of {zone}.wear", "{card}.worth", "{card}.wear"),
    *("(1 if {card} is in {zone} else 0)", "(1 if ant is in {zone} else 0)"),
    *("(1 if cow.rival is in {zone} else 0)", "(first of {zone}.worth)"),
]


def test_merging_changes_no_figure_of_a_generated_question(monkeypatch, long):
    found, merged = odds_module.interchangeable, 0
    for seed in range(300 if long else 12):
        dice = Random(seed)

        def filled(form, n, dice=dice):
            zone, other = dice.sample(["deck", "hand", "hand", "row"], 2)
            holes = {"zone": zone, "other": other, "card": dice.choice(CARDS), "n": n}
            return form.format(number=dice.choice(NUMBERS).format(**holes), **holes)

        lines = [filled(dice.choice(STEPS), n) for n in range(5)]
        lines += [filled("average asked: {number}", 0), "average so_far: total"]
        classes = []
        monkeypatch.setattr(
            odds_module, "interchangeable", lambda *given, c=classes: c.extend(found(*given)) or c
        )
        quick = measures(SMALL, "\n".join(lines))
        monkeypatch.setattr(odds_module, "interchangeable", lambda *given: [])
        if (slow := measures(SMALL, "\n".join(lines), states=20_000, games=1))[0] == "exact":
            assert quick == slow, "\n".join(lines)
            merged += bool(classes)
    assert merged >= 3
