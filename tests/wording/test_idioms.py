"""Steps that a rulebook says in one breath, each beside a rule that only looks like them."""

from functools import cache

import pytest

from support.worded import entry, with_turns

TABLE = """
game "Quays" fr "Les Quais"
players 2
kind room is a cell "Room" fr "Salle":
    troops "Troops" fr "Troupes": 0 to 9, clamped
board house "The house" fr "La maison" of rooms: squares 2 by 2
kind fish is a card "Fish" fr "Poisson":
    cost "Cost" fr "Coût": 0 to 5
    shoal "Family" fr "Famille": shoal
kind shoal "Family" fr "Famille": one of flat "Flat" fr "Plat", deep "Deep" fr "Abyssal"
fish cod "Cod" fr "Cabillaud": copies 4
zone sea "The sea" fr "La mer": fishes, shuffled
    starts with fishes
zone hand "Hand" fr "Main" for each player: fishes, seen by owner
die cube "Die" fr "Dé": faces 1 to 6
track pot "Pot" fr "Pot": 0 to 99
extend player:
    coins "Coins" fr "Pièces": 0 to 50, clamped
    nets "Nets" fr "Filets": 0 to 3, clamped
    crew "Workers" fr "Ouvriers": 1 to 3 = 1
    at "Position" fr "Position": room = a1
    flag passed "passed" fr "passé"
play:
    player_1.crew += 1
    end in a draw
"""
ROLLS = "let hits = 0\nrepeat 3 times:\n    roll cube as n\n    if n {} 5: hits += 1\npot += hits"
PUSH = """let going = yes
repeat while going:
    pot += 1
    p chooses:
        option more "More" fr "Encore"
        option less "Enough" fr "Assez": going = no
{}p.coins += 1"""
FOLDED = "let toll = pot\nif p is passed: toll += 2\n{}p.coins += toll"
RANGES = "roll cube as n\nif n <= 3: pot += 1\n{} n <= 5: pot += 2\nelse: pot = 0"
SETS = "p.coins += 5 * {} of (number of (p.hand where shoal is f) for each f in shoals)"
MOST = """for each q in players:
    if every r in (players except q) has r.nets {} q.nets: q.coins += 2"""
THEFT = """p chooses q from players except p
let n = the lower of 2 and {}.coins
q.coins -= n
p.coins += n"""
MARCH = "p chooses r from rooms where troops > {}\nr.troops -= 2\np.at.troops += 2"

# The steps; their words in English and in French; and steps that must not have those words.
CASES = [
    (
        THEFT.format("q"),
        "ake 2 coins (or as many as possible) from that player.",
        "renez-lui 2 pièces (ou autant que possible).",
        THEFT.format("p"),
    ),
    (
        RANGES.format("else if"),
        "1 to 3: increase the pot by 1. 4 or 5: increase the pot by 2. 6: set the pot to 0.",
        "1 à 3 : augmentez le pot de 1. 4 ou 5 : augmentez le pot de 2. 6 : mettez le pot à 0.",
        RANGES.format("if"),
    ),
    (
        SETS.format("lowest"),
        "Gain 5 coins for each complete set (one fish of each family) in your hand.",
        "pour chaque série complète (un poisson de chaque famille) dans votre main.",
        SETS.format("highest"),
    ),
    (
        MOST.format("<"),
        "The player with the most nets gains 2 coins. In a tie, nobody does.",
        "Le joueur qui a le plus de filets gagne 2 pièces. En cas d'égalité, cela ne vaut pour",
        MOST.format("<="),
    ),
    (
        "draw p.nets from sea to p.hand",
        "For each net you have, draw a fish from the sea.",
        "Pour chaque filet que vous possédez, piochez un poisson dans la mer.",
        "draw p.rival.nets from sea to p.hand",
    ),
    (
        "if number of sea >= p.nets: pot = 0",
        "If there are at least as many fish in the sea as you have nets,",
        "S'il y a au moins autant de poissons dans la mer que vous avez de filets,",
        "if number of sea > p.nets: pot = 0",
    ),
    (
        "p.coins += p.nets / 2 + 3 * p.crew",
        "Gain 1 coin for every 2 nets you have, plus 3 for each worker you have.",
        "de 2 filets que vous possédez, plus 3 pour chaque ouvrier que vous possédez.",
        "p.coins += p.nets / 2 - 3 * p.crew",
    ),
    (
        "if p.coins >= p.crew - 1: p.coins -= p.crew - 1\nelse: pot = 0",
        "If you have enough, pay 1 coin for each worker you have beyond the first. Otherwise,",
        "Si vous le pouvez, payez 1 pièce pour chaque ouvrier que vous possédez au-delà",
        "if p.coins >= p.crew: p.coins -= p.crew - 1\nelse: pot = 0",
    ),
    (
        "p chooses f from p.hand\np.coins -= f.cost",
        "Pay its cost in coins, or as much as possible.",
        "Payez son coût en pièces, ou autant que possible.",
        "p chooses f from p.hand where cost <= p.coins\np.coins -= f.cost",
    ),
    (
        'p chooses:\n    option a if p.coins >= 3 "Buy" fr "Acheter":\n'
        '        p.coins -= 3\n        p.nets += 1\n    option b "Wait" fr "Attendre"',
        "Buy: pay 3 coins to gain 1 net. Wait: nothing happens.",
        "Acheter : payez 3 pièces pour gagner 1 filet. Attendre : rien ne se passe.",
        'p chooses:\n    option a "Buy":\n'
        '        p.coins -= 3\n        p.nets += 1\n    option b "Wait"',
    ),
    (
        "if p is not passed: p is now passed",
        "If you have not passed, take a “passed” marker.",
        "Si vous n'avez pas passé, prenez un marqueur « passé ».",
        "if p is not passed: p.rival is now passed",
    ),
    (
        "p may choose f from p.hand:\n    remove f\n    p.coins += 1",
        "You may take a fish from your hand and remove it from the game. If you do, gain 1 coin.",
        "Vous pouvez retirer du jeu un poisson de votre main. Dans ce cas, gagnez 1 pièce.",
        "p.rival may choose f from p.hand:\n    remove f\n    p.coins += 1",
    ),
    (
        ROLLS.format(">="),
        "Roll the die 3 times. Each result of 5 or more is a success.",
        "Lancez le dé 3 fois. Chaque résultat de 5 ou plus est une réussite.",
        ROLLS.format(">"),
    ),
    (
        PUSH.format(""),
        "More: start these steps again. Enough: go to step 2 of your turn.",
        "Encore : recommencez ces étapes. Assez : passez à l'étape 2 de votre tour.",
        PUSH.format("    pot += 2\n"),
    ),
    (
        FOLDED.format(""),
        "Gain coins equal to the pot, plus 2 if you have passed.",
        "Gagnez un nombre de pièces égal au pot, plus 2 si vous avez passé.",
        FOLDED.format("pot = 0\n"),
    ),
    (
        MARCH.format(1),
        "Move 2 troops from the room to your pawn's room.",
        "Déplacez 2 troupes de la salle vers la salle de votre pion.",
        MARCH.format(0),
    ),
    (
        "for each q in players:\n    if q.nets > 0: q.nets -= 1\n    else: q.coins -= 2",
        "Each player who has at least 1 net loses 1 net. Each of the others loses 2 coins.",
        "Chaque joueur qui a au moins 1 filet perd 1 filet. Chacun des autres perd 2 pièces.",
        "for each q in players:\n    if q.nets > 0: q.nets -= 1\n    else: p.coins -= 2",
    ),
    (
        "if player_1.coins > player_2.coins: player_1 wins\n"
        "if player_2.coins > player_1.coins: player_2 wins\nend in a draw",
        "The player with the most coins wins. In a tie, the game is a draw.",
        "Le joueur qui a le plus de pièces l'emporte. En cas d'égalité, la partie est nulle.",
        "if player_1.coins > player_2.coins: player_2 wins\n"
        "if player_2.coins > player_1.coins: player_1 wins\nend in a draw",
    ),
    (
        "p chooses r from rooms\np.at = r\nif p.at is p.rival.at: pot = 0",
        "move your pawn there. If your pawn is in the same room as your opponent's pawn,",
        "Si votre pion est dans la même salle que le pion de votre adversaire,",
        "p chooses r from rooms\np.at = r\nif p.at is not p.rival.at: pot = 0",
    ),
]


@cache
def game():
    return with_turns(TABLE, [steps for case in CASES for steps in (case[0], case[3])])


@pytest.mark.parametrize("number", range(len(CASES)), ids=lambda n: CASES[n][1][:40])
def test_an_idiom_is_used_only_for_the_steps_that_it_describes(number):
    for language, expected in zip(("en", "fr"), CASES[number][1:3], strict=True):
        assert expected in entry(game(), f"case{2 * number} ", language)
        assert expected not in entry(game(), f"case{2 * number + 1} ", language)
