"""Generates games that look into shuffled piles, each with a twin that really shuffles them.

The twin keeps every zone as a tuple, bottom first, and goes through every permutation at each
shuffle. Both note what they see in `score`, so that any difference shows in how the game ends.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations
from random import Random
from textwrap import indent
from typing import NamedTuple

CARDS = "abcde"
RED = "ace"
HOMES = {"deck": "abc", "stack": "de", "row": "", "hand": ""}
PRIME = 1009

HEADING = f"""\
game "Piles"
extend card:
    worth: 0 to 9
    flag red
card a "A":
    worth: 1
    red
card b "B":
    worth: 2
card c "C":
    worth: 3
    red
card d "D":
    worth: 4
card e "E":
    worth: 5
    red
zone deck: cards, shuffled
    starts with a, b, c
zone stack: cards, shuffled, in order
    starts with d, e
zone row: cards, in order
zone hand: cards
track tally: 0 to 99
track score: 0 to {PRIME}

effect note {{n: number}}:
    score = (score * 7 + n + 1) mod {PRIME}
effect compare {{some: list of cards}} against {{others: list of cards}}:
    note (first of some).worth
    note (last of others).worth
effect inspect {{pile: zone of cards}}:
    note (top of pile).worth
value the reds of {{some: list of cards}}:
    some where red
value the bonus: 0
modify the bonus by 1 while (top of deck) is red
effect knock: do nothing
after knock if (bottom of stack) is red:
    note 9

play:
"""


class World(NamedTuple):
    deck: tuple = ()
    stack: tuple = ()
    row: tuple = ()
    hand: tuple = ()
    score: int = 0

    def listed(self, zone):
        return list(getattr(self, zone))[:: -1 if zone == "deck" else 1]

    def noting(self, *numbers):
        score = self.score
        for number in numbers:
            score = (score * 7 + number + 1) % PRIME
        return self._replace(score=score)

    def without(self, card):
        return World(*(tuple(c for c in zone if c != card) for zone in self[:4]), self.score)


def worth(card):
    return CARDS.index(card) + 1 if card else 0


def item(cards, place):
    return cards[place] if -len(cards) <= place < len(cards) else None


def sure(world):
    return {world: Fraction(1)}


def evenly(outcomes):
    found = defaultdict(Fraction)
    for outcome in outcomes:
        for world, chance in outcome.items():
            found[world] += chance / len(outcomes)
    return found


def then(worlds, step):
    found = defaultdict(Fraction)
    for world, chance in worlds.items():
        for after, share in step(world).items():
            found[after] += chance * share
    return found


def shuffled(world, zone):
    return evenly([sure(world._replace(**{zone: p})) for p in permutations(getattr(world, zone))])


def moved(world, cards, zone, under=False):
    for card in cards:
        world = world.without(card)
        if zone:
            held = (card, *getattr(world, zone)) if under else (*getattr(world, zone), card)
            world = world._replace(**{zone: tuple(sorted(held)) if zone == "hand" else held})
    return shuffled(world, zone) if cards and zone == "deck" and not under else sure(world)


def a_zone(dice):
    return dice.choice(["deck", "deck", "deck", "stack", "stack", "row"])


def a_list(dice, depth=2):
    """Its text, and the function that gives it in a world."""
    if not depth or dice.random() < 0.3:
        zone = a_zone(dice)
        return f"(the contents of {zone})", lambda w: w.listed(zone)
    (text, of), n = a_list(dice, depth - 1), dice.randint(1, 2)

    def low(w):
        return of(w)[: next((i for i, c in enumerate(of(w)) if worth(c) > n + 2), None)]

    return dice.choice(
        [
            (f"({text} where red)", lambda w: [c for c in of(w) if c in RED]),
            (f"(the reds of {text})", lambda w: [c for c in of(w) if c in RED]),
            (f"(the first {n} of {text})", lambda w: of(w)[:n]),
            (f"({text} after the first {n})", lambda w: of(w)[n:]),
            (f"({text} while worth <= {n + 2})", low),
        ]
    )


def a_card(dice):
    (text, of), zone, named = a_list(dice), a_zone(dice), dice.choice(CARDS)
    return dice.choice(
        [
            (f"(top of {zone})", lambda w: item(getattr(w, zone), -1)),
            (f"(bottom of {zone})", lambda w: item(getattr(w, zone), 0)),
            (f"(item 2 of {zone})", lambda w: item(w.listed(zone), 1)),
            (
                f"(top of ({zone} where red))",
                lambda w: item([c for c in getattr(w, zone) if c in RED], -1),
            ),
            (f"(first of {text})", lambda w: item(of(w), 0)),
            (f"(last of {text})", lambda w: item(of(w), -1)),
            (f"(item 2 of {text})", lambda w: item(of(w), 1)),
            (
                f"(the k in {text} with the lowest k.worth mod 2, then the first)",
                lambda w: min(of(w), key=lambda c: worth(c) % 2, default=None),
            ),
            (named, lambda w: named),
        ]
    )


def a_step(dice, number, stacked):
    """Its lines, and the function that gives the chance of each world after it."""
    (card, card_of), (cards, cards_of), (more, more_of) = a_card(dice), a_list(dice), a_list(dice)
    zone, other = dice.sample(["deck", "stack", "row"], 2)
    to, under = dice.choice([*HOMES]), dice.random() < 0.4
    where, name, named = f"{'under' if under else 'to'} {to}", f"x{number}", dice.choice(CARDS)

    def move_card(w):
        return moved(w, [card_of(w)] if card_of(w) else [], to, under)

    def draw(w):
        top = getattr(w, zone)[-1:]
        return moved(w.noting(*map(worth, top)), top, to)

    def swap(w):
        held = w.listed(zone)
        emptied = w._replace(**{zone: ()})
        return then(moved(emptied, w.listed(other), zone), lambda v: moved(v, held, other))

    def reset(w):
        home = next(home for home, held in HOMES.items() if named in held)
        if stacked and home == "stack":
            return sure(w) if named in w.stack else moved(w, [named], home)
        return then(moved(w, [named], home), lambda v: shuffled(v, home))

    def until_red(w):
        held = w.listed(zone)
        turned = held[: next((i + 1 for i, c in enumerate(held) if c in RED), None)]
        return moved(w.noting(*map(worth, turned)), turned, "hand")

    def kept(w):
        return then(shuffled(w, zone), lambda v: sure(v.noting(worth(item(cards_of(w), -1)))))

    def choose(w):
        offered = [worth(c) for c in cards_of(w)] + [7] * (worth(card_of(w)) > 2) + [8]
        return evenly([sure(w.noting(n)) for n in offered])

    def noting(*numbers):
        return lambda w: sure(w.noting(*(number(w) for number in numbers)))

    return dice.choice(
        [
            (f"note {card}.worth", noting(lambda w: worth(card_of(w)))),
            (f"note {card}.worth", noting(lambda w: worth(card_of(w)))),
            (f"note number of {cards}", noting(lambda w: len(cards_of(w)))),
            (f"note sum of {cards}.worth", noting(lambda w: sum(map(worth, cards_of(w))))),
            (f"note (1 if {named} is in {cards} else 0)", noting(lambda w: named in cards_of(w))),
            (f"inspect {zone}", noting(lambda w: worth(item(getattr(w, zone), -1)))),
            ("note the bonus", noting(lambda w: worth(item(w.deck, -1)) % 2)),
            ("knock", lambda w: sure(w.noting(*[9] * (worth(item(w.stack, 0)) % 2)))),
            (
                f"compare {cards} against {more}",
                noting(
                    lambda w: worth(item(cards_of(w), 0)), lambda w: worth(item(more_of(w), -1))
                ),
            ),
            (f'say "{{{card}}}"', sure),
            (f"show {cards}", sure),
            (f"if {card} is not nothing: move {card} {where}", move_card),
            (f"if {card} is not nothing: move {card} {where}", move_card),
            (f"move {named} {where}", lambda w: moved(w, [named], to, under)),
            (f"move {cards} {where}", lambda w: moved(w, cards_of(w), to, under)),
            (f"move 2 cards from {zone} to {to}", lambda w: moved(w, w.listed(zone)[:2], to)),
            (f"remove {named}", lambda w: moved(w, [named], None)),
            *[
                (
                    f"if {zone} is not empty:\n"
                    f"    draw from {zone} to {to} as {name}\n"
                    f"    note {name}.worth",
                    draw,
                )
            ]
            * 2,
            (f"shuffle {zone}", lambda w: shuffled(w, zone)),
            (f"swap {zone} with {other}", swap),
            (f"reset {named}", reset),
            (
                f"for each {name} in {cards}: note {name}.worth",
                lambda w: sure(w.noting(*map(worth, cards_of(w)))),
            ),
            (
                f"for each {name} in {zone}:\n"
                f"    note {name}.worth\n"
                f"    move {name} to hand\n"
                f"    if {name} is red: stop repeating",
                until_red,
            ),
            (
                f"tally = 0\nfor each {name} in {cards}: tally += {name}.worth\nnote tally",
                noting(lambda w: sum(map(worth, cards_of(w)))),
            ),
            (
                f"tally = 0\nfor each {name} in {cards}: tally = {name}.worth\nnote tally",
                noting(lambda w: worth(item(cards_of(w), -1))),
            ),
            (
                f"for each {name} in {cards}: move {name} {where}",
                lambda w: moved(w, cards_of(w), to, under),
            ),
            (f"let {name} = {cards}\nshuffle {zone}\nnote (last of {name}).worth", kept),
            (
                f'player_1 chooses "{{first of {more}}}?":\n'
                f'    option take for {name} in {cards} "Take": note {name}.worth\n'
                f'    option dare if {card}.worth > 2 "Dare": note 7\n'
                '    option wait "Wait": note 8',
                choose,
            ),
        ]
    )


def pile_game(seed, steps=6, stacked=False):
    """The rules, and the chance of each last score when all choices are made at random.

    If `stacked`, the stack is only `in order`, and one of the first steps shuffles it.
    """
    dice, lines, heading = Random(seed), [], HEADING
    worlds = shuffled(World(*map(tuple, HOMES.values())), "deck")
    made = [a_step(dice, number, stacked) for number in range(steps)]
    if stacked:
        heading = heading.replace("shuffled, in order", "face down, in order")
        made.insert(dice.randrange(3), ("shuffle stack", lambda w: shuffled(w, "stack")))
    else:
        worlds = then(worlds, lambda world: shuffled(world, "stack"))
    for text, step in made:
        lines.append(text)
        worlds = then(worlds, step)
    for zone in ("deck", "stack", "row"):
        lines.append(f"repeat while {zone} is not empty:")
        lines.append(f"    draw from {zone} to hand as drawn\n    note drawn.worth")
    lines.append("if score mod 2 is 0: player_1 wins\nend in a draw")
    scores = defaultdict(Fraction)
    for world, chance in worlds.items():
        drawn = [card for zone in world[:3] for card in reversed(zone)]
        scores[world.noting(*map(worth, drawn)).score] += chance
    claim = f'possible "Seen": {a_card(dice)[0]} is red\n' if dice.random() < 0.3 else ""
    return heading + indent("\n".join(lines), "    ") + "\n" + claim, dict(scores)
