"""Provides a small game with every sort of secret, and ways to sit down at a game."""

from textwrap import dedent

from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.compiler.play.choice_labels import offers
from rulewright.compiler.play.log import lines
from rulewright.compiler.play.session import Session, playable
from rulewright.compiler.play.text_table import TextTable
from rulewright.compiler.wording.localizer import Localizer
from support.programs import program

PARLOUR = """
game "Parlour" fr "Le Salon"
players 2

kind gem is a card "Gem" fr "Gemme":
    back "A pouch" fr "Une bourse"
    worth "Worth" fr "Valeur": 0 to 9

gem ruby "Ruby" fr "Rubis": worth: 1
gem opal "Opal" fr "Opale": worth: 2
gem jade "Jade" fr "Jade": worth: 3
gem onyx "Onyx" fr "Onyx": worth: 4

zone box: gems, face down
    starts with gems
zone hand "Hand" fr "Main" for each player: gems, seen by owner
zone tray "The tray" fr "Le plateau": gems, in order
track heat "Heat" fr "Chaleur": 0 to 9
track scratch: 0 to 99
die cube "Cube" fr "Cube":
    faces 1, 2, 3

extend player:
    bid "Bid" fr "Mise": 0 to 99, secret

effect {p: player} offers {g: gem}:
    fr "{p} offre {g}"
    move g to tray

effect {p: player} glimpses {g: gem}:
    fr "{p} entrevoit {g}"
    show g to p
    hide g

effect {p: player} bids {n: number}:
    silent
    p.bid = n
    say "{p} bids {p.bid}" fr "{p} mise {p.bid}"

phase turn of {p: player} "A turn" fr "Un tour":
    p chooses:
        option offer for g in p.hand "Offer {g}" fr "Offrir {g}":
            p offers g
        option peek for g in p.rival.hand "Peek at {g}" fr "Regarder {g}":
            p glimpses g
        option plot "Plot" fr "Comploter":
            p secretly chooses n from 41 to 43
            p bids n
        option gamble "Gamble" fr "Parier":
            roll cube as pips
            heat += pips
            scratch += 1
    if number of tray is 2:
        p wins

play:
    move ruby, opal to player_1.hand
    move jade, onyx to player_2.hand
    repeat:
        for each player:
            turn of player
"""

COUNCIL = """
game "Council"
players 2

play:
    player_1 chooses:
        option listen "Listen":
            tell player_1 "The butler did it."
            tell player_2 "The cook did it."
    group chooses n from 1 to 2
    end in a draw
"""

MARKET = """
game "Market"
players 3

kind ware is a card "Ware":
    flag worn
ware coin "Coin":
    copies 5
ware gem "Gem"
kind source "Source":
    water "Water": 0 to 9 = 3
source well "Well"
kind farm "Farm":
    contains sources
farm north "North farm":
    source A "Spring"
kind foe "Foe":
    life "Life": 0 to 9 = 3
foe wolf "Wolf"

zone bank: wares
    starts with wares
zone row "The row": wares, in order
zone hand "Hand" for each player: wares, seen by owner

phase turn of {p: player} "A turn":
    p chooses sold from p.hand
    sold is now worn
    p chooses bought from row
    p may choose n from 0 to 2:
        p chooses s from sources
        s.water -= n
    show player_2.hand to p

play:
    move the first 2 of bank to row
    move the first 1 of bank to player_2.hand
    move bank to player_1.hand
    repeat 2 times:
        for each player:
            turn of player
    wolf.life -= 1
    end in a draw
"""


class Seated:
    """This is a session, with what any seats would read of it."""

    def __init__(self, text=PARLOUR, seed=0, language=None):
        self.session = Session(playable(program(text)), seed)
        self.localizer = Localizer(self.session.graph.program, language)
        self.session.run()

    def offers(self):
        viewers = 1 << self.session.seat >> 1 or self.session.graph.everyone
        return offers(self.session.machine, self.session.viewer(viewers), self.localizer)

    def choose(self, *labels):
        for label in labels:
            self.session.move(next(o.number for o in self.offers() if o.label == label))
            self.session.run()
        return self

    def log(self, viewers):
        return [line.text for line in lines(self.session.entries, viewers, self.localizer)]

    def table(self, viewers):
        return TextTable(self.session.viewer(viewers), self.localizer).lines()


def written(folder, text=PARLOUR, name="parlour"):
    path = folder / f"{name}.rules"
    path.write_text(dedent(text), encoding="utf-8")
    return path


def rulewright(*arguments, typed=""):
    return CliRunner().invoke(main, list(map(str, arguments)), input=typed, prog_name="rulewright")


SHOP = """
game "Shop"
players 2
card oil "Oil": copies 3
extend token:
    flag held "held"
token key "Key": held
zone pack "Pack" for each player: cards
zone heap "Heap": cards
play:
    move 2 oil to player_1.pack
    move oil to player_2.pack
    player_1 chooses:
        option burn "Burn": move player_1.pack to heap
        option unlock "Unlock": key is no longer held
        option sell for c in player_1.pack "Sell {c}": remove c
        option rob "Rob": move player_2.pack to heap
    end in a draw
"""
RAID = """
game "Raid"
players 2
track time "Time": 0 to 9 = 6, clamped, clock
track target "Target": raider
    look mark
die pace "Pace":
    faces 1, 1, 2, 3
kind raider is a card "Raider":
    might "Might": 0 to 9 = 1
raider wolf "Wolf"
card banner "Banner":
    modify the power of {r} by 2
card omen "Omen"
zone camp "Camp": cards, in order
    starts with wolf, banner
zone deck "Deck": cards, in order, face down
    starts with omen
extend player:
    coins "Coins": 0 to 9 = 1, clamped

value the power of {r: raider}:
    r.might
value the assault:
    title "Assault"
    look shown
    the power of target + 1
effect the party loses {n: number} time:
    time -= n
effect {p: player} pays {n: number} coins:
    requires p.coins >= n
    p.coins -= n
effect {p: player} drops {n: number} coins:
    p.coins -= n
effect the wall is hit for {n: number} against {wall: number}:
    if n > wall: player_1 wins
effect the omen is read:
    silent
    show omen
condition the gate is open:
    not "the gate is shut"
    time < 2

phase the march "The march":
    step "Roll the pace die, and lose that much time.":
        roll pace as n
        the party loses n time
    if player_1.coins > 0: the party loses 1 time

play:
    repeat until time is 0:
        player_1 chooses:
            option march "March": the march
            option bribe "Bribe": player_1 pays 2 coins
            option leave if the gate is open "Leave": player_2 wins
            option strike "Strike":
                quietly: target = wolf
                the wall is hit for the power of wolf + 1 against 4
            option drop "Drop": player_1 drops 1 coins
            option read "Read": the omen is read
            option rest "Rest"
            option idle "Rest"
    end in a draw
"""
