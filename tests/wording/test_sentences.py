"""Steps and conditions as sentences: one small rule, and how a rulebook would put it."""

from pathlib import Path
from textwrap import indent

import pytest

from rulewright.compiler.wording.rich_text import Icon, unbroken
from support.programs import program
from support.sheets import Page, rules, sheets, squeezed
from support.worded import entry

TABLE = """
game "Inn" fr "L'Auberge"
players 2
kind suit "Suit" fr "Couleur": one of cups "Cups" fr "Coupe", rods "Rods" fr "Bâton"
kind resource "Resource" fr "Ressource": one of wood "Wood" fr "Bois", stone "Stone" fr "Pierre"
kind tile is a card "Tile" fr "Tuile":
    suit "Suit" fr "Couleur": suit
    cost "Cost" fr "Coût": 0 to 3 for each resource
    flag cracked "cracked" fr "en morceaux"
    flag has moved "has moved" fr "a bougé"
tile plain_tile "Tile" fr "Tuile" for each suit: copies 3
tile joker "Joker" fr "Joker": copies 2
zone bag "The bag" fr "Le sac": tiles, shuffled
    starts with tiles
zone hand "Hand" fr "Main" for each player: tiles, seen by owner
track pot "Pot" fr "Pot": 0 to 50
track host "Host" fr "Hôte": player
    gender fr masculine
extend player:
    coins "Coins" fr "Pièces": 0 to 50
    stock "Stock" fr "Réserve": 0 to 9 for each resource
die cube "Die" fr "Dé": faces 1, 2, 3
effect {p: player} pays {n: number} coins:
    "{p} pays {n} {n: coin|coins}" fr "{p} paie {n} {n: pièce|pièces}"
    p.coins -= n
play:
    for each player:
        turn of player
    end in a draw
phase turn of {p: player} "A turn" fr "Un tour":
"""
CASES = {
    "repeat 3 times:\n    pick r at random from resources\n    p.stock[r] += 1": (
        "Gain 3 resources at random.",
        "Gagnez 3 ressources au hasard.",
    ),
    "roll cube as n\np.coins += n": (
        "Roll the die and gain that many coins.",
        "Lancez le dé et gagnez autant de pièces.",
    ),
    "p chooses t from bag\nif t.suit is cups or t.suit is rods:\n    pot = 1": (
        "If its suit is Cups or Rods, set the pot to 1.",
        "Si sa couleur est Coupe ou Bâton, mettez le pot à 1.",
    ),
    "if p.stock[wood] >= 2:\n    p.stock[stone] += 1": (
        "If you have at least 2 Wood, gain 1 Stone.",
        "Si vous avez au moins 2 Bois, gagnez 1 Pierre.",
    ),
    "p chooses t from bag\nrequires every s in resources has p.stock[s] >= t.cost[s]\n"
    "for each s in resources:\n    p.stock[s] -= t.cost[s]": (
        "Choose a tile from the bag. Pay its cost.",
        "Choisissez une tuile du sac. Payez son coût.",
    ),
    "pick q at random from players\nhost = q": (
        "A player picked at random becomes the host.",
        "Un joueur tiré au hasard devient l'hôte.",
    ),
    "if p.coins > 2:\n    p wins": (
        "If you have at least 3 coins, you win.",
        "Si vous avez au moins 3 pièces, vous gagnez la partie.",
    ),
    "if p.coins > 2:\n    p.rival pays 1 coins": (
        "If you have at least 3 coins, your opponent pays 1 coin.",
        "Si vous avez au moins 3 pièces, votre adversaire paie 1 pièce.",
    ),
    "if p.rival.coins > 2:\n    p.rival pays 1 coins": (
        "If your opponent has at least 3 coins, they pay 1 coin.",
        "Si votre adversaire a au moins 3 pièces, il paie 1 pièce.",
    ),
    "if p.coins > p.rival.coins:\n    p wins": (
        "If you have more coins than your opponent, you win.",
        "Si vous avez plus de pièces que votre adversaire, vous gagnez la partie.",
    ),
    "if pot < 3 and bag is empty:\n    pot = 0\nelse:\n    pot -= 1": (
        (
            "If the pot is less than 3 and the bag is empty, set the pot to 0. "
            "Otherwise, reduce the pot by 1."
        ),
        (
            "Si le pot est inférieur à 3 et que le sac est vide, mettez le pot à 0. "
            "Sinon, diminuez le pot de 1."
        ),
    ),
    "if not (pot is 3 or bag is empty):\n    pot += 1": (
        "If the pot is not 3 and the bag is not empty, increase the pot by 1.",
        "Si le pot n'est pas de 3 et que le sac n'est pas vide, augmentez le pot de 1.",
    ),
    "if host is nothing:\n    host = p": (
        "If there is no host, you become the host.",
        "S'il n'y a pas d'hôte, vous devenez l'hôte.",
    ),
    "host = host.left": (
        "The role of host passes to the other player.",
        "Le rôle d'hôte passe à l'autre joueur.",
    ),
    "repeat 2 times:\n    for each q in players:\n        q pays 1 coins": (
        "Do this twice: each player pays 1 coin.",
        "Faites ceci deux fois : chaque joueur paie 1 pièce.",
    ),
    "for each q in players:\n    if q.coins > 4:\n        q pays 1 coins": (
        "Each player who has at least 5 coins pays 1 coin.",
        "Chaque joueur qui a au moins 5 pièces paie 1 pièce.",
    ),
    "(players where coins is highest of players.coins) win": (
        "The player with the most coins wins. In a tie, the tied players share the victory.",
        (
            "Le joueur qui a le plus de pièces l'emporte. En cas d'égalité, la victoire "
            "est partagée."
        ),
    ),
    "p pays pot coins": (
        "Pay coins equal to the pot.",
        "Payez un nombre de pièces égal au pot.",
    ),
    "requires p.coins >= 2\np.coins -= 2": ("Pay 2 coins.", "Payez 2 pièces."),
    "p.coins += 2 * number of p.hand": (
        "Gain 2 coins for each tile in your hand.",
        "Gagnez 2 pièces pour chaque tuile de votre main.",
    ),
    "draw 2 from bag to p.hand": (
        "Draw 2 tiles from the bag.",
        "Piochez 2 tuiles dans le sac.",
    ),
    "draw 2 from bag to p.rival.hand": (
        "Your opponent draws 2 tiles from the bag.",
        "Votre adversaire pioche 2 tuiles dans le sac.",
    ),
    "move 1 joker from bag to p.hand": (
        "Add a Joker from the bag to your hand.",
        "Ajoutez un Joker du sac à votre main.",
    ),
    "if p.hand is not empty:\n    move p.hand to bag": (
        "A turn Shuffle your hand into the bag.",
        "Un tour Mélangez votre main au sac.",
    ),
    "show the first 3 of bag to p": (
        "Look at the top 3 tiles of the bag in secret.",
        "Regardez les 3 tuiles du dessus du sac en secret.",
    ),
    "repeat until pot is 0:\n    pot -= 1": (
        "Until the pot is at 0, reduce the pot by 1.",
        "Jusqu'à ce que le pot soit à 0, diminuez le pot de 1.",
    ),
    "repeat while pot < 9 and bag is not empty:\n    pot += 1": (
        "As long as the pot is less than 9 and the bag is not empty, increase the pot by 1.",
        ("Tant que le pot est inférieur à 9 et que le sac n'est pas vide, augmentez le pot de 1."),
    ),
    "p chooses q from players except p\nq pays 2 coins": (
        "Choose another player. That player pays 2 coins.",
        "Choisissez un autre joueur. Ce joueur paie 2 pièces.",
    ),
    "p chooses q from players\nhost pays 1 coins\nq pays 2 coins": (
        "Choose a player (player B). The host pays 1 coin. Player B pays 2 coins.",
        "Choisissez un joueur (le joueur B). L'hôte paie 1 pièce. Le joueur B paie 2 pièces.",
    ),
    "p chooses t from p.hand where cracked\nremove t": (
        "Choose a cracked tile from your hand and remove it from the game.",
        "Choisissez dans votre main une tuile qui est en morceaux, puis retirez-la du jeu.",
    ),
    "p chooses t from tiles where not has moved\nt is now has moved": (
        "Choose a tile that has not moved, then put a “has moved” marker on it.",
        ("Choisissez une tuile qui n'a pas bougé. Posez un marqueur « a bougé » sur cette tuile."),
    ),
    'p.rival chooses:\n    option "Yield" fr "Céder": p pays 1 coins\n    option "Wait"': (
        "Your opponent chooses one: Yield: you pay 1 coin.",
        "Votre adversaire choisit une option : Céder : vous payez 1 pièce.",
    ),
    "if every s in suits has (some t in p.hand has suit is s):\n    pot = 9": (
        "If you have a tile of each suit in hand,",
        "Si vous avez une tuile de chaque couleur en main,",
    ),
    "host = the q in players with the highest coins, then the first": (
        (
            "The player with the most coins (in a tie, whoever comes first in turn "
            "order, counting from the first player) becomes the host."
        ),
        (
            "Le joueur qui a le plus de pièces (en cas d'égalité, celui qui vient en "
            "premier dans l'ordre du tour, à partir du premier joueur) devient l'hôte."
        ),
    ),
    "roll cube as n\nif n is 1:\n    pot = 0\nelse if n is 3:\n    p pays 2 coins": (
        "Roll the die: 1: set the pot to 0. 3: pay 2 coins.",
        "Lancez le dé : 1 : mettez le pot à 0. 3 : payez 2 pièces.",
    ),
    "roll cube as n\nif n is 1:\n    pot = 0\nif n is 3:\n    pot += n": (
        "If the result is 3, add the result to the pot.",
        "Si le résultat est de 3, ajoutez le résultat au pot.",
    ),
    "roll 2 cube as n\npot += n": (
        "Roll the die twice and add up the results. Add the total to the pot.",
        "Lancez le dé deux fois et additionnez les résultats. Ajoutez le total au pot.",
    ),
    "if bag is empty:\n    stop turn\npot += 1": (
        "A turn If the bag is not empty, increase the pot by 1.",
        "Un tour Si le sac n'est pas vide, augmentez le pot de 1.",
    ),
    "if bag is empty:\n    pot = 0\n    stop\npot += 1": (
        "If the bag is empty, set the pot to 0. Otherwise, increase the pot by 1.",
        "Si le sac est vide, mettez le pot à 0. Sinon, augmentez le pot de 1.",
    ),
    "if suits is empty:\n    pot = 3\nelse:\n    pot = 4": (
        "A turn Set the pot to 4.",
        "Un tour Mettez le pot à 4.",
    ),
    'say "Time!" fr "Stop !"': ("Announce: “Time!”", "Annoncez : « Stop ! »"),
    'quietly:\n    pot = 7\nstep "stir the pot" fr "remuez le pot":\n    pot = 8': (
        "A turn Stir the pot.",
        "Un tour Remuez le pot.",
    ),
    'step "the player stirs the pot" fr "le joueur remue le pot":\n    pot = 8\np pays 1 coins': (
        "The player stirs the pot. The player pays 1 coin.",
        "Le joueur remue le pot. Le joueur paie 1 pièce.",
    ),
}


@pytest.mark.parametrize("steps", CASES)
def test_a_step_reads_as_a_rulebook_would_put_it(steps):
    game = program(TABLE + indent(steps, "    "))
    for language, expected in zip(("en", "fr"), CASES[steps], strict=True):
        assert expected in entry(game, "turn of", language)


def test_a_definition_is_one_sentence():
    text = (
        TABLE
        + """    if p is rich:
        pot = the tax of p
condition {p: player} is rich:
    fr "{p} est riche"
    p.coins >= 9
value the tax of {p: player}:
    fr "l'impôt de {p}"
    p.coins * 2
"""
    )
    english, french = squeezed(rules(text)), squeezed(rules(text, "fr"))
    assert "You are rich if you have at least 9 coins." in english
    assert "Your tax is twice the number of coins you have." in english
    assert "Vous êtes riche si vous avez au moins 9 pièces." in french
    assert "Votre impôt correspond au double de votre nombre de pièces." in french


def test_a_number_stays_on_the_line_of_its_unit():
    text = TABLE + "    p pays 2 coins\n"
    assert "Pay 2\u00a0coins" in Page(sheets(text).rules("html").decode()).text
    assert "Pay 2 coins" in sheets(text).rules("markdown").decode()
    assert unbroken(("perd 5 de majesté, et",)) == ("perd 5\u00a0de\u00a0majesté, et",)
    icon = Icon(Path("coin.svg"), "coins")
    assert unbroken(("lose 2 ", icon, " in 1881. Then")) == ("lose 2\u00a0", icon, " in 1881. Then")


@pytest.mark.parametrize(
    ("turn", "sentence"),
    [
        ("pot += 1", "Starting with the host, take turns until the game ends."),
        (
            "host = p",
            "Do this until the game ends: each player takes a turn, starting with the host.",
        ),
    ],
)
def test_players_just_take_turns_unless_a_turn_changes_who_starts(turn, sentence):
    rounds = "    host = player_2\n    repeat:\n        for each player in players from host:\n    "
    text = TABLE.replace("    for each player:\n", rounds) + f"    {turn}\n"
    assert sentence in entry(program(text), "play")
