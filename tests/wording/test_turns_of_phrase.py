"""What a rulebook has its own words for, and the like cases in which those would be wrong."""

from functools import cache

import pytest

from support.programs import program
from support.worded import entry, with_turns

TABLE = """
game "Arena" fr "L'Arène"
players 2 to 3
kind beast is a card "Beast" fr "Bête":
    cost "Cost" fr "Coût": 0 to 5
    colour "Colour" fr "Couleur": 0 to 5
    wounds "Wounds" fr "Blessures": 0 to 5
    loaves "Loaves" fr "Pains": 0 to 5
    flag tame "tame" fr "apprivoisée"
beast rat "Rat" fr "Rat": copies 4
beast bear "Bear" fr "Ours"
beast wolf "Wolf" fr "Loup"
zone deck "The deck" fr "La pioche": beasts, shuffled
    starts with beasts
zone pile "The discard pile" fr "La défausse": beasts, in order
zone table "The table" fr "La table": beasts
zone hand "Hand" fr "Main" for each player: beasts, seen by owner
die cube "Die" fr "Dé": faces 1, 2
track pot "Pot" fr "Pot": 0 to 50
track week "Week" fr "Semaine": 0 to 9
extend player:
    gold "Gold" fr "Or": 0 to 50
    flour "Flour" fr "Farine": 0 to 50
    bread "Loaves" fr "Pains": 0 to 50
    step_count "Position" fr "Position": 0 to 50
    bid "Bid" fr "Mise": 0 to 5
    plan "Plan" fr "Plan": 0 to 5, secret
    flag fresh "on its first turn" fr "à son premier tour"
condition {b: beast} sleeps:
    fr "{b} dort"
    b.cost is 0
play:
    end in a draw
"""
CASES = {
    "p chooses b from p.hand\np.gold += b.cost\nmove b to table": (
        "Gain gold equal to its cost. Put it on the table.",
        "Gagnez un nombre de pièces d'or égal à son coût. Placez-la sur la table.",
    ),
    "p chooses b from p.hand\ndraw from deck to p.hand\nremove b": (
        "Draw a beast. Remove the beast from the game.",
        "Piochez une bête. Retirez la bête du jeu.",
    ),
    "p chooses b from p.hand\nif b.cost > (top of pile).cost:\n    remove b": (
        (
            "If the beast's cost is greater than the cost of the top beast of the "
            "discard pile, remove the beast from the game."
        ),
        "retirez la bête du jeu.",
    ),
    "p chooses b from p.hand\nb.wounds += 2": ("It takes 2 wounds.", "Elle subit 2 blessures."),
    "p chooses b from p.hand\nif not (b sleeps):\n    pot = 1": (
        "If it does not sleep,",
        "Si elle ne dort pas,",
    ),
    "p chooses b from p.hand\nif b.cost is bear.cost or b.colour is bear.colour:\n    pot = 1": (
        "has the same cost or the same colour as the Bear,",
        "a le même coût ou la même couleur que l'Ours,",
    ),
    "for each b in table where b is not bear and b is not wolf:\n    remove b": (
        "each beast on the table other than the Bear and the Wolf",
        "chaque bête sur la table autre que l'Ours et le Loup",
    ),
    "if deck is empty:\n    move pile to deck": (
        "If the deck is empty, shuffle the discard pile to form a new deck.",
        "Si la pioche est vide, mélangez la défausse pour la reconstituer.",
    ),
    "if table is empty:\n    move pile to deck": (
        "If the table is empty, shuffle the discard pile into the deck.",
        "Si la table est vide, mélangez la défausse à la pioche.",
    ),
    "if deck is not empty:\n    draw from deck to p.hand": (
        "Draw a beast, if possible.",
        "Piochez une bête, si possible.",
    ),
    "if p.step_count mod 5 is 0:\n    pot = 1": (
        "If your position is a multiple of 5,",
        "Si votre position est un multiple de 5,",
    ),
    "if p.step_count mod 2 is not 0:\n    pot = 1": (
        "If your position is odd,",
        "Si votre position est impaire,",
    ),
    "p is no longer fresh": (
        "You are no longer on your first turn.",
        "Vous n'êtes plus à votre premier tour.",
    ),
    "p secretly chooses n from 0 to 5\np.plan = n": (
        "Secretly choose your plan, from 0 to 5.",
        "Choisissez en secret votre plan, entre 0 et 5.",
    ),
    "p secretly chooses n from 0 to 5\np.bid = n": (
        "Secretly choose a number X from 0 to 5. Set your bid to X.",
        "Mettez votre mise à X.",
    ),
    'p chooses n from 0 to 5 "How far?" fr "Jusqu\'où ?"\npot += n': (
        "How far? Choose a number X from 0 to 5",
        "Jusqu'où ? Choisissez un nombre X de 0 à 5",
    ),
    """p chooses:
    option a if p.gold >= 2 "Bet" fr "Parier": p.gold -= 2
    option b if p.gold >= 3 "Bluff" fr "Bluffer": p.gold -= 2""": (
        "Bet: pay 2 gold. Bluff (only if you have at least 3 gold): pay 2 gold.",
        "Parier : payez 2 pièces d'or. Bluffer (seulement si vous avez au moins 3 pièces d'or)",
    ),
    """repeat:
    p chooses:
        option a "Dig" fr "Creuser": pot += 1
        option b "Mine" fr "Miner": p.gold += 1
        option c "Done" fr "Fini": stop repeating
pot += 2""": (
        (
            "Do any of these, in any order and as often as you like: Dig: increase the "
            "pot by 1. Mine: gain 1 gold. Increase"
        ),
        "Faites ces actions autant de fois que vous voulez, dans l'ordre de votre choix :",
    ),
    """repeat:
    p chooses:
        option a "Dig" fr "Creuser": pot += 1
        option b "Sell" fr "Vendre":
            p.gold += 1
            stop repeating
        option c "Done" fr "Fini": stop repeating
pot += 2""": (
        (
            "Do this as often as you like: Dig: increase the pot by 1. Then choose one: "
            "Sell: gain 1 gold. Done: nothing happens."
        ),
        ("Choisissez ensuite une option : Vendre : gagnez 1 pièce d'or. Fini : rien ne se passe."),
    ),
    "p.gold += 3 if p is fresh else 1": (
        "Gain 1 gold (3 if you are on your first turn).",
        "Gagnez 1 pièce d'or (3 si vous êtes à votre premier tour).",
    ),
    "p.gold += the lower of pot and 3": (
        "Gain gold equal to the pot (maximum 3).",
        "égal au pot (3 au maximum).",
    ),
    "pot = the higher of (p.bid - pot) and (pot - p.bid)": (
        "Set the pot to the difference between your bid and the pot.",
        "Mettez le pot à l'écart entre votre mise et le pot.",
    ),
    "roll cube as a\nroll cube as b\npot += a - b": (
        "Roll the die twice. Add the first result minus the second result to the pot.",
        "Lancez le dé deux fois. Ajoutez le premier résultat moins le second résultat au pot.",
    ),
    "draw from deck to pile": (
        "Discard the top beast of the deck.",
        "Défaussez la bête du dessus de la pioche.",
    ),
    "if no player has gold > 9:\n    pot = 1": (
        "If no player has at least 10 gold,",
        "Si aucun joueur n'a au moins 10 pièces d'or,",
    ),
    """p chooses:
    option a for b in table where cost > 1, c in table "Fight" fr "Combattre":
        c.wounds += b.cost
    option d "Rest" fr "Souffler\"""": (
        "whose cost is 2 or more, then a beast from the table. "
        "The second beast takes wounds equal to the first beast's cost.",
        "La deuxième bête subit un nombre de blessures égal au coût de la première bête.",
    ),
    """at the same time, for each player:
    player chooses v from players except player
    v.gold += 1""": (
        "For each choice, ",
        "Pour chaque choix, ",
    ),
    "p.step_count += 2\np.left.step_count -= pot": (
        (
            "Move forward 2 spaces. The player to your left moves back a number of "
            "spaces equal to the pot."
        ),
        "Avancez de 2 cases. Votre voisin de gauche recule d'un nombre de cases égal au pot.",
    ),
    "p chooses all seen from table in order\nmove seen to pile": (
        "Choose an order for the beasts on the table and discard them.",
        "Choisissez un ordre pour les bêtes sur la table et défaussez-les.",
    ),
    """repeat:
    pot += 1
    p chooses:
        option a "Again" fr "Encore"
        option b "Enough" fr "Assez": stop repeating
p.gold += pot""": (
        "Again: start these steps again. Enough: go to step 2 of your turn.",
        "Encore : recommencez ces étapes. Assez : passez à l'étape 2 de votre tour.",
    ),
    "if p.flour > 0:\n    p.flour -= 1\n    p.bid -= 1": (
        "If you have at least 1 flour, spend 1 flour, then reduce your bid by 1.",
        "Si vous avez au moins 1 unité de farine, dépensez 1 unité de farine, puis diminuez",
    ),
    "p.gold = p.gold / 2\npot = pot * 2": (
        "Halve your gold, rounding down. Double the pot.",
        "Divisez votre or par 2, en arrondissant à l'inférieur. Doublez le pot.",
    ),
    "p chooses b from table\np.bread += b.loaves\np.bread += 1": (
        "Gain the loaves shown on the beast. Gain 1 loaf.",
        "Gagnez les pains indiqués sur la bête. Gagnez 1 pain.",
    ),
    "pot += sum of table.loaves": (
        "Add the total of the loaves on the beasts on the table to the pot.",
        "Ajoutez le total des pains des bêtes sur la table au pot.",
    ),
    "if week > 6:\n    pot = 1": ("If week 6 is over,", "Si la semaine 6 est passée,"),
    "p.bread -= the lower of p.bread and 3": (
        "3 loaves, without going below 0.",
        "3 pains, sans descendre sous 0.",
    ),
    "if p.bid > pot:\n    p.gold += p.bid - pot": (
        "If your bid is greater than the pot, gain gold equal to the difference.",
        "gagnez un nombre de pièces d'or égal à la différence.",
    ),
    "if p.bid > pot:\n    p.gold += pot - p.bid": (
        "equal to the pot minus your bid.",
        "égal au pot moins votre mise.",
    ),
    "the players with the lowest number of hand win": (
        "The player with the fewest beasts in hand wins.",
        "Le joueur qui a le moins de bêtes en main l'emporte.",
    ),
}


@cache
def game():
    return with_turns(TABLE, CASES)


def test_a_lone_players_tracks_are_theirs_unless_they_count_time():
    alone = program("""
        game "Cave" fr "La Grotte"
        track gold "Gold" fr "Or": 0 to 9
        track days "Days" fr "Jours": 0 to 9
        play:
            gold += 2
            days += 2
            end in a draw
    """)
    assert "Gain 2 gold. Increase the number of days by 2." in entry(alone, "play")
    assert "Gagnez 2 pièces d'or. Augmentez de 2 le nombre de jours." in entry(alone, "play", "fr")


def test_a_kind_of_card_of_unknown_gender_is_a_card_of_that_name():
    odd = program("""
        game "Odd" fr "Bizarre"
        kind snark is a card "Snark" fr "Snarque"
        snark one "One" fr "Un": copies 2
        play:
            group chooses s from snarks
            remove s
            end in a draw
    """)
    assert "Choisissez une carte Snarque et retirez-la du jeu." in entry(odd, "play", "fr")


@pytest.mark.parametrize("steps", CASES)
def test_steps_read_as_a_rulebook_would_put_them(steps):
    name = f"case{list(CASES).index(steps)} "
    for language, expected in zip(("en", "fr"), CASES[steps], strict=True):
        assert expected in entry(game(), name, language)
