"""Rules that most games have, as a rulebook puts them, and the like cases where that is wrong."""

from functools import cache

import pytest

from rulewright.compiler.play.reasons import unmet
from rulewright.compiler.wording.language import load
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.steps import Option
from rulewright.dsl.program.walk import walk
from support.programs import program
from support.worded import entry, with_turns

TABLE = """
game "Marches" fr "Les Marches"
players 2 to 3
kind region is a cell "Region" fr "Région":
    troops "Troops" fr "Troupes": 0 to 9, clamped
board realm "The realm" fr "Le royaume" of regions: squares 2 by 2
kind colour "Colour" fr "Couleur": one of red "Red" fr "Rouge", blue "Blue" fr "Bleu"
kind gem is a card "Gem" fr "Gemme":
    gender fr feminine
    cost "Cost" fr "Coût": 0 to 5
    flag cut "cut" fr "taillée"
kind pearl is a gem "Pearl" fr "Perle"
gem opal "Opal" fr "Opale": copies 4
pearl grey "Grey pearl" fr "Perle grise"
zone deck "The deck" fr "La pioche": gems, shuffled
    starts with gems
zone pile "The discard pile" fr "La défausse": gems, in order
zone hand "Hand" fr "Main" for each player: gems, seen by owner
zone bag "Bag" fr "Sac" for each player: gems
die cube "Die" fr "Dé": faces 1, 2
die spinner "Spinner" fr "Toupie": faces 1, 2, 3, 4
track trump "Trump colour" fr "Couleur d'atout": colour
track host "Host" fr "Hôte": player
track torches "Torches" fr "Torches": 0 to 9 = 5
extend player:
    coins "Coins" fr "Pièces": 0 to 50, clamped
    buys "Buys" fr "Achats": 0 to 9
    gold "Gold" fr "Or": 0 to 50
    tricks "Tricks" fr "Plis": 0 to 9
    place "Position" fr "Position": 0 to 50
    score "Score" fr "Score": number
    flag tired "tired" fr "fatigué"
condition {p: player} may sell {g: gem}:
    fr "{p} peut vendre {g}"
    g.cost > p.coins
phase auction "An auction" fr "Une enchère":
    torches -= 1
phase night "The wolves howl" fr "Les loups hurlent":
    torches -= 1
play:
    end in a draw
"""
CASES = {
    "p chooses:\n    option a for r in regions if r.owner is not p and r is not free:\n"
    "        r.troops = 1\n    option b": (
        "Choose a region that an opponent controls.",
        "Choisissez une région qu'un adversaire contrôle.",
    ),
    "roll spinner as n\nif n is 1:\n    p.coins += 1\nelse if n is 2:\n    p.coins += 2\n"
    "else:\n    p.gold += 1\np.score += 3": (
        "1: gain 1 coin. 2: gain 2 coins. 3 or 4: gain 1 gold. Score 3 points.",
        "3 ou 4 : gagnez 1 pièce d'or. Marquez 3 points.",
    ),
    "p may choose g from pile where cost <= p.coins:\n    p.coins -= g.cost": (
        "You may choose a gem from the discard pile. If you do, pay its cost in coins.",
        "Dans ce cas, payez son coût en pièces.",
    ),
    "(players where grey is not in bag) win": (
        "The players who do not have the Grey pearl in their bag win.",
        "Les joueurs qui n'ont pas la Perle grise dans leur sac",
    ),
    "let best = highest of players.score\np.coins += best\nif p.place is best:\n    p wins": (
        "the highest score among the players.",
        "le score le plus élevé parmi les joueurs.",
    ),
    "if p.coins > 3:\n    p wins\nelse if p.gold > 3:\n    host wins\nend in a draw": (
        "In any other case, the game ends in a draw.",
        "Dans tous les autres cas, la partie est nulle.",
    ),
    "let lucky = no\nroll cube as n\nif n is 1:\n    lucky = yes\nif lucky:\n    p wins": (
        "At first, condition X is not met.",
        "Si la condition X est remplie, vous gagnez la partie.",
    ),
    "p.coins -= 7 * p.tricks": (
        "Lose 7 coins for each trick you have.",
        "Perdez 7 pièces pour chaque pli que vous possédez.",
    ),
    "if p.coins >= 2:\n    p.coins -= 2\n    host.coins += 2": (
        "give the host 2 coins.",
        "donnez 2 pièces à l'hôte.",
    ),
    "if host.coins > 0:\n    host.coins -= 1\n    p.coins += 1": (
        "take 1 coin from the host.",
        "prenez 1 pièce à l'hôte.",
    ),
    # The host gains both coins even if you have only one to lose.
    "if p.coins >= 1:\n    p.coins -= 2\n    host.coins += 2": (
        "lose 2 coins, and the host gains 2 coins.",
        "perdez 2 pièces, et l'hôte gagne 2 pièces.",
    ),
    "if p.coins >= 2:\n    p.coins -= 1\n    auction\n    p.coins -= 1\n    host.coins += 1": (
        "Lose 1 coin. The host gains 1 coin.",
        "Perdez 1 pièce. L'hôte gagne 1 pièce.",
    ),
    "let mine = p.place\np.place = host.place\nhost.place = mine": (
        "Swap your position with the host's.",
        "Échangez votre position contre celle de l'hôte.",
    ),
    "p chooses:\n    option a if p.coins >= 2 and p.buys > 0:\n        p.coins -= 2\n"
    "        p.buys -= 1\n    option b: do nothing": (
        "Choose one: A: pay 2 coins, then spend 1 buy.",
        "payez 2 pièces, puis dépensez 1 achat.",
    ),
    "p.tricks = 0": ("Reset your tricks to 0.", "Remettez vos plis à zéro."),
    "p.gold = p.tricks": (
        "Reset your gold to the number of tricks you have.",
        "Repartez avec un nombre de pièces d'or égal à votre nombre de plis.",
    ),
    "p.coins += p.gold / 5": (
        "Gain 1 coin for every 5 gold you have.",
        "pour chaque lot complet de 5 pièces d'or",
    ),
    "p chooses r from regions where it is free\nr.owner = p": (
        "Choose a free region and take control of it.",
        "Choisissez une région libre et prenez-en le contrôle.",
    ),
    "if number of (regions where owner is p) >= 3:\n    p wins": (
        "If you control at least 3 regions, you win.",
        "Si vous contrôlez au moins 3 régions,",
    ),
    "p chooses r from regions where owner is not p and owner is not nothing\nr.troops -= 1": (
        "Choose a region that an opponent controls and remove 1 troop from it.",
        "Choisissez une région qu'un adversaire contrôle.",
    ),
    "(the players with the highest number of (regions where owner is player)) win": (
        "The player who controls the most regions wins.",
        "Le joueur qui contrôle le plus de régions l'emporte.",
    ),
    "(the players with the lowest number of bag) win": (
        "The player with the fewest gems in their bag wins.",
        "Le joueur qui a le moins de gemmes dans son sac",
    ),
    "(the q in players with the highest q.coins, then the lowest q.gold) wins": (
        "most coins wins. In a tie, the winner is the tied player with the least gold.",
        "En cas d'égalité, le vainqueur est celui des ex æquo qui a le moins de pièces d'or.",
    ),
    "host = the q in (players where tired) with the highest q.coins, then the first": (
        "The tired player with the most coins (in a tie, whoever comes first in turn order,",
        "(en cas d'égalité, celui qui vient en premier dans l'ordre du tour,",
    ),
    "roll cube as a\nroll cube as b\nif a is b:\n    p.place += a + b": (
        (
            "If both results are the same, move forward a number of spaces equal to the "
            "sum of the two results."
        ),
        "Si les deux résultats sont égaux, avancez d'un nombre de cases égal à la somme",
    ),
    "roll cube as a\np.place += a": ("move forward that many", "avancez d'autant de cases."),
    "let g = top of deck\nshow g\nif g is a pearl:\n    move g to p.bag\nelse:\n    remove g": (
        "Reveal the top gem of the deck. If it is a pearl, move it to your bag. "
        "Otherwise, remove it from the game.",
        "Si c'est une perle, placez-la dans votre sac. Sinon, retirez-la du jeu.",
    ),
    "p chooses g from p.hand where p may sell it\nremove g": (
        "Choose a gem in your hand that you may sell",
        "Choisissez dans votre main une gemme que vous pouvez vendre",
    ),
    "p chooses (number of p.hand - 7) extra from p.hand\nremove extra": (
        "Choose all but 7 of the gems in your hand and remove them from the game.",
        "Choisissez toutes les gemmes de votre main sauf 7 et retirez-les du jeu.",
    ),
    "move (pile except top of pile) to deck": (
        "Shuffle all but the top gem of the discard pile into the deck.",
        "Mélangez à la pioche toutes les gemmes de la défausse sauf celle du dessus.",
    ),
    "if number of p.hand < number of host.hand:\n    p wins": (
        "If you have fewer gems in hand than the host,",
        "Si vous avez moins de gemmes en main que l'hôte,",
    ),
    "if sum of (number of q.bag for each q in players) >= 3:\n    p wins": (
        "If there are at least 3 gems in all the players' bags together,",
        "S'il y a au moins 3 gemmes dans l'ensemble des sacs des joueurs,",
    ),
    "if number of p.bag > number of (pile where not cut):\n    p wins": (
        "that are not cut",
        "gemmes dans la défausse qui ne sont pas taillées",
    ),
    "if some q in players where q is not p and q.place is p.place:\n    p wins": (
        "If another player has the same position as you,",
        "Si un autre joueur a la même position que vous,",
    ),
    "if no q in players where q is not tired and q is not host:\n    p wins": (
        "If each player other than the host is tired,",
        "Si chaque joueur autre que l'hôte est fatigué,",
    ),
    "if p.coins is 0 and p.buys > 0:\n    p wins": (
        "If you have no coins and at least 1 buy,",
        "Si vous n'avez pas de pièces et que vous avez au moins 1 achat,",
    ),
    "if torches is 0:\n    stop\nauction\nnight\nauction\nauction": (
        (
            "If there are no torches left, your turn ends. Hold an auction. Resolve the "
            "phase “The wolves howl”."
        ),
        (
            "S'il n'y a plus de torches, votre tour prend fin. Procédez à une enchère. "
            "Résolvez la phase « Les loups hurlent »."
        ),
    ),
    "repeat until some player has place >= 9:\n    auction": (
        "Hold auctions until a player's position is 9 or more.",
        "Procédez à des enchères jusqu'à ce que la position d'un joueur soit de 9 ou plus.",
    ),
    "p chooses k from colours\ntrump = k": (
        "Choose a colour to be the trump colour.",
        "Choisissez une couleur, qui devient la couleur d'atout.",
    ),
    "let defence = torches + 3\nroll cube as n\nif n > defence:\n    p.place = defence": (
        "Calculate the defence, which is the number of torches plus 3.",
        "Calculez la défense, soit le nombre de torches plus 3.",
    ),
    "p.place = p.tricks + (3 if p is host else 0)": (
        "the number of tricks you have, plus 3 if you are the host.",
        "votre nombre de plis, plus 3 si vous êtes l'hôte.",
    ),
    'p chooses:\n    option a for q in players "Help {q}" fr "Aider {q}": q.coins += 1\n'
    '    option b for q in players except p "Rob {q}" fr "Voler {q}": q.gold = 0': (
        "Help a player: choose a player. That player gains 1 coin. Rob another player:",
        "Aider un joueur : choisissez un joueur. Ce joueur gagne 1 pièce. Voler un autre joueur",
    ),
    'p chooses:\n    option a for a in regions, b in a.neighbours "Go from {a} to {b}"'
    ' fr "Aller de {a} à {b}":\n        a.troops -= 1\n        b.troops += 1\n    option b': (
        "Go from a region to another region: choose a region and an adjacent region,",
        "Aller d'une région à une autre région",
    ),
}


@cache
def game():
    return with_turns(TABLE, CASES)


@pytest.mark.parametrize("steps", CASES)
def test_steps_read_as_a_rulebook_would_put_them(steps):
    name = f"case{list(CASES).index(steps)} "
    for language, expected in zip(("en", "fr"), CASES[steps], strict=True):
        assert expected in entry(game(), name, language)


def test_why_a_choice_is_not_offered_tells_two_players_apart():
    rule = "phase rob {p: player}:\n    p chooses:\n        option a for q in players if q is not p"
    own = program(f"{TABLE}{rule}\n")
    rob = next(phrase for phrase in own.phrases if phrase.name.startswith("rob"))
    (option,) = (part for part in walk(rob.body) if isinstance(part, Option))
    assert unmet(Writer(Localizer(own)), (option.condition,)) == "you are the chosen player"


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("cristal", "cristaux"),
        ("vitrail", "vitraux"),
        ("sou", "sous"),
        ("bijou", "bijoux"),
        ("carte magique", "cartes magiques"),
    ],
)
def test_a_french_noun_goes_to_the_plural_and_back(one, many):
    assert (load("fr").plural(one), load("fr").singular(many)) == (many, one)


def test_a_french_noun_in_apposition_takes_no_plural():
    assert load("fr").plural("carte trésor") == "cartes trésor"


def test_a_french_seat_takes_its_article_after_a_preposition():
    assert load("fr").join(["tour de "], ["Joueur 1"]) == ["tour du joueur ", "1"]


def test_a_kind_whose_plural_is_its_singular_keeps_it():
    pond = program('game "Pond"\nkind fish is a card "Fish"\nplay: end in a draw')
    fish = next(kind for kind in pond.kinds if kind.name == "fish")
    assert Localizer(pond).name(fish).many == ("fish",)
