"""Reactions that intervene, and modifiers, as a rulebook would put them."""

import pytest

from support.sheets import rules, squeezed

TABLE = """
game "Inn" fr "L'Auberge"
players 2
track pot "Pot" fr "Pot": 0 to 50
extend player:
    coins "Coins" fr "Pièces": 0 to 50
effect {p: player} pays {n: number} coins:
    "{p} pays {n} {n: coin|coins}" fr "{p} paie {n} {n: pièce|pièces}"
    p.coins -= n
value the toll of {p: player}:
    fr "le péage de {p}"
    pot + 2
condition {p: player} is exempt:
    fr "{p} est exempté"
    not "{p} is not exempt" fr "{p} n'est pas exempté"
    p.coins < 2
play:
    for each player:
        turn of player
    end in a draw
phase turn of {p: player} "A turn" fr "Un tour":
    if p is not exempt:
        p pays the toll of p coins
"""
CASES = {
    "before {p} pays {n} coins: n = n * 2": (
        "When you are about to pay X coins, double X.",
        "Quand vous vous apprêtez à payer X pièces, doublez X.",
    ),
    "before {p} pays {n} coins: n = 3 * n": ("multiply X by 3.", "multipliez X par 3."),
    "before {p} pays {n} coins if pot is 0: cancel": (
        "if the pot is at 0, you do not pay X coins.",
        "si le pot est à 0, vous ne payez pas X pièces.",
    ),
    "instead of {p} pays {n} coins:\n    if pot > 0: pot -= 1\n    else: as usual": (
        "Otherwise, the effect happens as usual.",
        "Sinon, tout se passe comme d'habitude.",
    ),
    "modify the toll of {p} by 1\nmodify the toll of {p} times 3": (
        "Multiply your toll by 3, after any bonus or reduction.",
        "Multipliez votre péage par 3, après tout bonus ou malus.",
    ),
    "modify the toll of {p} times 2\nmodify the toll of {p} by 1: order 1": (
        "Add 1 to your toll, after any multiplier.",
        "Ajoutez 1 à votre péage, après tout multiplicateur.",
    ),
    "modify the toll of {p} to at most 5": (
        "Your toll cannot be more than 5.",
        "Votre péage ne peut pas dépasser 5.",
    ),
    "modify the toll of {p} to 0 while pot > 9": (
        "Treat your toll as 0 if the pot is at 10 or more.",
        "Considérez que votre péage vaut 0 si le pot est à 10 ou plus.",
    ),
    "modify {p} is exempt to yes while pot is 0\nmodify {p} is exempt to no while pot > 9": (
        "You are not exempt if the pot is at 10 or more, whatever other rules say.",
        "Vous n'êtes pas exempté si le pot est à 10 ou plus, quoi qu'en disent les autres",
    ),
    "    modify the toll of {q} times 2 while pot > 0 until turn of p begins": (
        (
            "Until the start of your next turn, double the toll of any player if the pot "
            "is at 1 or more."
        ),
        "Jusqu'au début de votre prochain tour, doublez le péage de tout joueur si le pot",
    ),
    "    modify p.rival is exempt to yes until turn begins": (
        "Until the start of the next turn, your opponent is exempt.",
        "Jusqu'au début du prochain tour, votre adversaire est exempté.",
    ),
}


@pytest.mark.parametrize("lines", CASES)
def test_it_reads_as_a_rulebook_would_put_it(lines):
    for language, expected in zip(("en", "fr"), CASES[lines], strict=True):
        assert expected in squeezed(rules(TABLE + lines, language))
