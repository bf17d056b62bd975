"""A small game with a puzzle of each form."""

VAULT = """
game "The vault" fr "La chambre forte"
track alarms "Alarms" fr "Alarmes": 0 to 9, clamped
kind metal "Metal" fr "Métal":
    one of tin "Tin" fr "Étain", gold "Gold" fr "Or", lead "Lead" fr "Plomb"
kind shape "Shape" fr "Forme":
    one of ring "Ring" fr "Anneau", cube "Cube" fr "Cube"
kind paper is a card "Paper" fr "Papier":
    face down
paper memo "A memo" fr "Une note":
    gives hint
clue hint "The hint" fr "L'indication"
puzzle dial "The dial" fr "Le cadran":
    answer 427
    needs hint
puzzle voice "The voice" fr "La voix":
    answer "log book" fr "cœur d'été"
    answer "help"
    needs hint
puzzle keyhole "The keyhole" fr "La serrure":
    answer gold, cube
    needs hint
play:
    group chooses:
        option read "Read" fr "Lire": show memo
        option hurry "Hurry" fr "Se hâter"
    if group solves dial: say "Click." fr "Clic."
    else: alarms += 1
    if group solves voice: say "Hum." fr "Bourdon."
    else: alarms += 1
    if player_1 solves keyhole: say "Creak." fr "Grincement."
    else: alarms += 1
    if alarms is 0: end with won
    end in a draw
"""
