"""A small campaign of two episodes, which share a file."""

from support.tables import written

SHIP = """
kind mate is a card "Mate" fr "Matelot":
    back "Mate {reference this}" fr "Matelot {reference this}"
    worth "Worth" fr "Valeur": 0 to 9 = 1
kind gust is a card "Gust" fr "Rafale"
mate ida "Ida" fr "Ida"
mate jon "Jon" fr "Jon"
gust breeze "Breeze" fr "Brise":
    copies 2
ending sunk "Sunk" fr "Coulé":
    defeat
"""
OUT = """
game "Outward" fr "L'aller"
mate extra "Extra" fr "Extra"
include "ship.rules"
track purse: 0 to 9 = 7
track mast: yes or no = yes
track friend: mate
hand on rigged "The mast stands" fr "Le mât tient": mast and the ending is won
hand on coins "Coins left" fr "Pièces restantes": 0 to 3 = purse
hand on pal "Your friend" fr "Votre ami": mate = friend
play:
    group chooses:
        option mend "Mend" fr "Réparer":
            purse = 1
            friend = ida
        option sell "Sell" fr "Vendre":
            mast = no
            friend = jon
        option sink "Sink" fr "Couler": end with sunk
    end with won
"""
HOME = """
game "Homeward" fr "Le retour"
follows out
mate kit "Kit" fr "Kit"
include "ship.rules"
gust gale "Gale" fr "Tempête"
track speed "Speed" fr "Vitesse": 0 to 20
play:
    if rigged: speed += 5
    else: speed += 1
    speed += coins
    group chooses:
        option sail "Sail" fr "Naviguer"
    if speed >= {needed}: end with won
    end with sunk
"""


def voyages(folder, needed=4, out=OUT, home=HOME):
    """Their files. Outward hands on (yes, 1, ida), for a speed of 6, or (no, 3, jon), for 4."""
    written(folder, SHIP, "ship")
    return written(folder, out, "out"), written(
        folder, home.replace("{needed}", str(needed)), "home"
    )
