"""Choosing several, acting at the same time and networks, as a rulebook would put them."""

import pytest

from support.sheets import rules, squeezed

GAME = """
game "Fair" fr "La Foire"
players 2
card coin "Coin" fr "Pièce":
    copies 5
zone hand "Hand" fr "Main" for each player: cards, seen by owner
    gender fr feminine
board land "The land" fr "Le pays":
    squares 2 by 2
extend player:
    bid "Bid" fr "Mise": 0 to 9, secret
        gender fr feminine
play:
    for each player:
        turn of player
    end in a draw
phase turn of {p: player} "A turn" fr "Un tour":
    """
CASES = {
    "p may choose up to 4 junk from p.hand: remove junk": (
        "You may choose up to 4 cards in your hand. If you do, remove them from the game",
        "Vous pouvez choisir jusqu'à 4 cartes dans votre main. Dans ce cas, retirez-les",
    ),
    "p chooses 2 junk from p.hand in order": (
        "Choose 2 cards in your hand, in any order.",
        "Choisissez 2 cartes dans votre main, dans un ordre au choix.",
    ),
    "p splits 3 hits among players": (
        "Divide 3 points among the players",
        "Répartissez librement 3 points entre les joueurs",
    ),
    "at the same time, for each q in players:\n        q chooses c from q.hand\n        remove c": (
        "At the same time, each player secretly chooses a card from their hand.",
        "Simultanément, chaque joueur choisit en secret une carte de sa main.",
    ),
    "reveal p.bid": ("Reveal your bid.", "Révélez votre mise."),
    "if a1 is not joined to b2 through cells: p.bid = 1": (
        "If no way leads from a1 to b2 through the spaces",
        "Si aucun chemin ne relie a1 à b2 par les cases",
    ),
    """p may choose up to 2 gifts from cells where p.debt[it] > 0: p.debt[first of gifts] = 0
extend player:
    debt "Debt" fr "Dette": 0 to 9 for each cell""": (
        "up to 2 spaces, each time a space for which",
        "jusqu'à 2 cases, à chaque fois une case pour laquelle",
    ),
    """p waves a1
event {p: player} waves {c: cell}:
    fr "{p} salue {c}"
    heading when waved for c "When waved" fr "Au salut"
before {p} waves {c}: p.bid = 1""": (
        "Wave a1: resolve the “When waved” effect",
        "Saluez a1 : appliquez",
    ),
    """if a1 is joined to b2 along bridges: p.bid = 1
kind bridge "Bridge" fr "Pont":
    ends: list of cells
    toll "Toll" fr "Péage": 0 to 3 = 1
bridge old "Old" fr "Vieux": ends: a1, b2""": ("a1 and b2", "a1 et b2"),
    """p chooses c from (the spaces of p.rival) where column > 1
value the spaces of {p: player}:
    fr "les cases de {p}"
    print obvious
    cells where row is p.seat""": (
        "space of your opponent whose column",
        "case de votre adversaire dont la colonne",
    ),
}


@pytest.mark.parametrize("lines", CASES)
def test_it_reads_as_a_rulebook_would_put_it(lines):
    for language, expected in zip(("en", "fr"), CASES[lines], strict=True):
        assert expected in squeezed(rules(GAME + lines, language))
