"""The sheets of games that have no print hint and no sentence of their own."""

import re
from functools import cache
from pathlib import Path

import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.driver import compile_game
from support.sheets import read, rules, sheets

SAID = {
    ("guilds", "en"): [
        "The game ends after 5 rounds. The player with the highest score wins.",
        "The first player begins as the mayor.",
        "Play 5 rounds. Each round goes as follows: Refill",
        "until no player has any workers.",
        "each player secretly chooses their bid, from 0 to the number of coins they have.",
        (
            "counting from the mayor). That player must pay their bid in coins and "
            "becomes the mayor."
        ),
        "Spend 1 worker.",
        "You become its occupant. Gain its yield,",
        "choose a building from the display, then pay its cost. Move it to your town.",
        "Trade: pay 2 coins, then gain a resource of your choice.",
        "Remove the occupant from each site.",
        "Each player does the following: Reset your workers to 2.",
        "in your town, plus 1 for every 3 coins you have.",
    ],
    ("guilds", "fr"): [
        "Chaque joueur commence avec 3 pièces et 2 ouvriers, sans ressources.",
        "Jouez 5 manches. Chaque manche se déroule ainsi",
        "Procédez à l'entretien.",
        "chaque joueur choisit en secret sa mise, entre 0 et son nombre de pièces.",
        "puis payez son coût. Placez-le dans votre ville.",
        "payez 2 pièces, puis gagnez une ressource de votre choix.",
        "Retirez l'occupant de chaque lieu.",
    ],
    ("wildfire", "en"): [
        "If no plot has any flames, you all win (The forest is saved)",
        "If it is day 10, you all lose (Ashes).",
        "A pawn for each player",
        "Two plots are next to each other if they share a side: diagonals do not count.",
        "Put each player's pawn on b2.",
        "A plot can never have more than 3 flames.",
        "Nobody can have more than 5 energy: any excess is lost.",
        "Put 2 flames on each of the plots a1, c1, a3 and c3.",
        "Resolve the Night phase.",
        "Take 2 of these actions (you may take the same one again):",
        "choose a plot next to your pawn and move your pawn there.",
        "Your pawn's plot loses flames equal to the card's water. Discard the card.",
        "whose pawn is on the same plot as your pawn",
        "If the deck is empty, shuffle the discard pile to form a new deck.",
        "If you have at least 5 cards in hand,",
        "Roll the wind die: 5 or 6: the fire spreads twice.",
        "Pick a plot at random. If it has 3 flames, increase the damage by 1,",
    ],
    ("wildfire", "fr"): [
        "Si aucune parcelle n'a de flammes, vous avez tous gagné",
        "Chaque joueur commence avec 3 points d'énergie.",
        (
            "Deux parcelles sont adjacentes (l'une à côté de l'autre) si elles ont un "
            "côté commun : les diagonales ne comptent pas."
        ),
        "Effectuez 2 de ces actions (vous pouvez répéter la même) :",
        "Si la pioche est vide, mélangez la défausse pour la reconstituer.",
        "Tirez une carte de la pioche, si possible.",
        "Si vous avez au moins 5 cartes en main,",
        "S'il y a au moins 8 dégâts,",
    ],
}

game = cache(lambda name: compile_game(Path(__file__).with_name(f"{name}.rules")))


@pytest.mark.parametrize(("name", "language"), SAID)
def test_it_reads_as_a_rulebook(name, language):
    text = read(Sheets(game(name), language).rules("html"), "html")
    assert not [said for said in SAID[name, language] if said not in text]


def test_diagonal_neighbours_and_the_counts_on_cells_reach_the_sheet():
    text = Path(__file__).with_name("wildfire.rules").read_text("utf-8")
    text = text.replace("3 by 3", "3 by 3 with diagonals").replace("flames = 2", "flames = 3")
    printed = sheets(text)
    assert "share a side or a corner" in read(printed.rules("html"), "html")
    setup = next(part for part in printed.rules_document.sections if part.anchor == "setup")
    drawing = setup.blocks[-1].image
    assert len(re.findall(r">3</text>", drawing)) == 4


SHOP = """
    game "Shop"
    players 2
    kind ware is a card "Ware"
    kind tool is a ware "Tool"
    kind toy is a ware "Toy"
    kind coin is a ware "Coin"
    tool saw "Saw": copies 7
    toy top "Top": copies 2
    toy kite "Kite"
    coin penny "Penny": copies 4
    zone deck "The deck": wares, shuffled
        starts with {contents}
    extend player:
        gold "Gold": 0 to 99 = 3, clamped
        gems "Gems": 0 to 99 = 3, clamped
        points "Points": 0 to 99
    play:
        repeat 3 times:
            for each player:
                player chooses n from 1 to 2
                {steps}
        for each player:
            player.points += player.gold
        (the players with the highest points) win
"""


def shop(contents="wares", steps="player.gold += n"):
    return rules(SHOP.format(contents=contents, steps=steps))


def test_the_components_say_what_a_deck_is_made_of():
    assert "14 Ware cards: Saw ×7, Top ×2, Kite, Penny ×4" in " ".join(shop().split())


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        ("tools, toys", "Shuffle the 7 tools and the 3 toys and place them face down"),
        ("wares except kite", "Shuffle all the wares except the Kite and place them face down"),
    ],
)
def test_a_deck_of_some_of_the_cards_says_which(contents, said):
    assert said in shop(contents)


def test_the_steps_after_the_last_round_are_the_final_scoring():
    assert "Final scoring: Each player gains 1 point for each gold they have." in shop()


def test_floors_are_said_once_and_only_where_a_loss_can_meet_them():
    both = "player.gold -= 2\n                player.gems -= 2"
    assert "If you must lose more gold or gems than you have, you drop to 0." in shop(steps=both)
    assert "below 0" not in shop(steps="if player.gold >= 2: player.gold -= 2")
    assert "lose more gold than you have" in shop(steps="if player.gold >= 1: player.gold -= 2")


def test_a_phase_called_your_turn_is_a_turn_and_each_way_to_end_is_said_once():
    text = rules("""
        game "Duo"
        players 2
        extend player:
            coins "Coins": 0 to 99
        phase turn of {p: player} "Your turn":
            p chooses n from 1 to 2
            p.coins += n
        play:
            for each player:
                turn of player
            if player_1.coins > player_2.coins: player_1 wins
            else if player_2.coins > player_1.coins: player_2 wins
            end in a draw
    """)
    assert "Each player takes a turn, starting with Player 1." in text
    assert "At the end of the game, the player with the most coins wins." in text
    assert "In a tie, the game is a draw." in text


def test_a_map_of_linked_towns_says_what_each_town_has():
    text = rules("""
        game "Road"
        kind town is a cell "Town":
            toll "Toll": 0 to 3
        board road "The road" of towns:
            town arles "Arles"
            town lyon "Lyon": toll: 2
            link arles, lyon
    """)
    assert "Town Toll Lyon 2" in text


def test_a_figure_that_every_cell_has_is_printed_once():
    text = rules("""
        game "Road"
        kind town is a cell "Town":
            income "Income": 0 to 3 = 1
        board road "The road" of towns:
            town arles "Arles"
            town lyon "Lyon"
            link arles, lyon
    """)
    assert "Town Income Each town 1" in text


def test_the_starting_values_that_a_rule_reads_are_printed():
    text = rules("""
        game "Pits"
        players 2
        kind team "Team":
            one of red "Red", blue "Blue"
        extend player:
            side "Team": team = red if seat is 1 else blue
        kind pit "Pit":
            keeper "Keeper": player
            next: pit
        pit north "North": keeper: player_1
        pit south "South":
            keeper: player_2
            next: north
        play:
            player_1 chooses start from pits
            if start.next.keeper.side is red: player_1 wins
            end in a draw
    """)
    assert "Pit Keeper Next North Player 1 – South Player 2 North" in text
    assert "Player 1's team is Red and Player 2's team is Blue" in text
