"""Steps and conditions as sentences: one small rule, and how a rulebook would put it."""

from textwrap import indent

import pytest

from support.sheets import rules, squeezed

TABLE = """
game "Inn" fr "L'Auberge"
players 2
kind suit "Suit" fr "Couleur": one of cups "Cups" fr "Coupe", rods "Rods" fr "Bâton"
kind tile is a card "Tile" fr "Tuile":
    suit "Suit" fr "Couleur": suit
    flag cracked "cracked" fr "en morceaux"
    flag has moved "has moved" fr "a bougé"
tile plain_tile "Tile" fr "Tuile" for each suit: copies 3
zone bag "The bag" fr "Le sac": tiles, shuffled
    starts with tiles
zone hand "Hand" fr "Main" for each player: tiles, seen by owner
track pot "Pot" fr "Pot": 0 to 50
track host "Host" fr "Hôte": player
    gender fr masculine
extend player:
    coins "Coins" fr "Pièces": 0 to 50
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
    "if p.coins > 2:\n    p wins": (
        "If the player has at least 3 coins, they win.",
        "Si le joueur a au moins 3 pièces, il gagne la partie.",
    ),
    "if p.coins > 2:\n    p.rival pays 1 coins": (
        "If the player has at least 3 coins, the player's opponent pays 1 coin.",
        "Si le joueur a au moins 3 pièces, l'adversaire du joueur paie 1 pièce.",
    ),
    "if p.coins > p.rival.coins:\n    p wins": (
        "If the player has more coins than the player's opponent, the player wins.",
        "Si le joueur a plus de pièces que l'adversaire du joueur, le joueur gagne la partie.",
    ),
    "if pot < 3 and bag is empty:\n    pot = 0\nelse:\n    pot -= 1": (
        "If the pot is less than 3 and the bag is empty, set the pot to 0. "
        "Otherwise, lower the pot by 1.",
        "Si le pot vaut moins de 3 et si le sac est vide, mettez le pot à 0. "
        "Sinon, diminuez le pot de 1.",
    ),
    "if not (pot is 3 or bag is empty):\n    pot += 1": (
        "If the pot is not 3 and the bag is not empty, add 1 to the pot.",
        "Si le pot ne vaut pas 3 et le sac n'est pas vide, ajoutez 1 au pot.",
    ),
    "if host is nothing:\n    host = p": (
        "If there is no host, the player becomes the host.",
        "S'il n'y a pas d'hôte, le joueur devient l'hôte.",
    ),
    "repeat 2 times:\n    for each q in players:\n        q pays 1 coins": (
        "Do this 2 times: each player pays 1 coin.",
        "Faites ceci 2 fois : chaque joueur paie 1 pièce.",
    ),
    "(players where coins is highest of players.coins) win": (
        "The players whose coins are highest win.",
        "Les joueurs dont les pièces sont les plus élevées gagnent la partie.",
    ),
    "p pays pot coins": (
        "The player pays coins equal to the pot.",
        "Le joueur paie un nombre de pièces égal au pot.",
    ),
    "draw 2 from bag to p.hand": (
        "The player draws 2 tiles from the bag into their hand.",
        "Le joueur pioche 2 tuiles dans le sac et les place dans sa main.",
    ),
    "repeat until pot is 0:\n    pot -= 1": (
        "Until the pot is 0, lower the pot by 1.",
        "Tant que le pot n'est pas à 0, diminuez le pot de 1.",
    ),
    "repeat while pot < 9 and bag is not empty:\n    pot += 1": (
        "As long as the pot is less than 9 and the bag is not empty, add 1 to the pot.",
        "Tant que le pot vaut moins de 9 et que le sac n'est pas vide, ajoutez 1 au pot.",
    ),
    "p chooses q from players except p\nq pays 2 coins": (
        "The player chooses another player. The other player pays 2 coins.",
        "Le joueur choisit un autre joueur. L'autre joueur paie 2 pièces.",
    ),
    "p chooses t from p.hand where cracked\nremove t": (
        "The player chooses a cracked tile in their hand. Remove the tile from the game.",
        "Le joueur choisit une tuile dans sa main qui est en morceaux. Retirez la tuile du jeu.",
    ),
    "p chooses t from tiles where not has moved\nt is now has moved": (
        "chooses a tile that has not moved. From now on, the tile has moved.",
        "choisit une tuile qui n'a pas bougé. Désormais, la tuile a bougé.",
    ),
    "if every s in suits has (some t in p.hand has suit is s):\n    pot = 9": (
        "If for each suit, there is at least one tile in the player's hand "
        "whose suit is that suit,",
        "Si pour chaque couleur, il y a au moins une tuile dans la main du "
        "joueur dont la couleur est cette couleur,",
    ),
    "host = the q in players with the highest coins, then the first": (
        "The player with the most coins (in a tie, the earliest in seating "
        "order) becomes the host.",
        "Le joueur qui a le plus de pièces (en cas d'égalité, le premier dans "
        "l'ordre des places) devient l'hôte.",
    ),
    "roll cube as n\nif n is 1:\n    pot = 0\nelse if n is 3:\n    p pays 2 coins": (
        "Roll the die: 1: set the pot to 0. 3: the player pays 2 coins.",
        "Lancez le dé : 1 : mettez le pot à 0. 3 : le joueur paie 2 pièces.",
    ),
    "roll cube as n\nif n is 1:\n    pot = 0\nif n is 3:\n    pot += n": (
        "If the result is 3, add the result to the pot.",
        "Si le résultat vaut 3, ajoutez le résultat au pot.",
    ),
    "if bag is empty:\n    stop turn\npot += 1": (
        "If the bag is empty, the turn ends. Otherwise, add 1 to the pot.",
        "Si le sac est vide, le tour prend fin. Sinon, ajoutez 1 au pot.",
    ),
    'quietly:\n    pot = 7\nstep "stir the pot" fr "remuez le pot":\n    pot = 8': (
        "A turn Stir the pot.",
        "Un tour Remuez le pot.",
    ),
}


@pytest.mark.parametrize("steps", CASES)
def test_a_step_reads_as_a_rulebook_would_put_it(steps):
    for language, expected in zip(("en", "fr"), CASES[steps], strict=True):
        assert expected in squeezed(rules(TABLE + indent(steps, "    "), language))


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
    english, french = rules(text), rules(text, "fr")
    assert "A player is rich if they have at least 9 coins." in english
    assert "The tax of a player is twice the player's coins." in english
    assert "Un joueur est riche s'il a au moins 9 pièces." in french
    assert "L'impôt d'un joueur vaut le double des pièces du joueur." in french
