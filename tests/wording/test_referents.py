"""A sentence that names the wrong player or card is a wrong rule."""

import random
from collections import defaultdict

import pytest

from rulewright.compiler.wording import voice
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from support import generated_rules
from support.direct import Direct, Fault
from support.programs import program
from support.worded import card, entry, outline

POSITIONS = 40


def behaviour(game, phase):
    """What a phase asks and leaves, from the same random positions whatever the phase."""
    fields = {field.name: field for field in (*game.tracks, *game.standard["player"].fields)}
    found = []
    for seed in range(POSITIONS):
        dice, table = random.Random(seed), Direct(game)
        for tile in [tile for held in table.zones.values() for tile in held]:
            table.move(tile, dice.choice(list(table.zones)))
        for player in table.players:
            table.fields[fields["coins"], player, 0] = dice.randrange(5)
            table.fields[fields["tired"], player, 0] = dice.randrange(2)
        table.fields[fields["host"], 0, 0] = dice.choice(table.players)
        table.fields[fields["pot"], 0, 0] = dice.randrange(9)
        run, asked, way = table.do(phase, [dice.choice(table.players)]), [], None
        try:
            while True:
                *pause, ways = run.send(way)
                asked.append((*pause, len(ways)))
                way = dice.randrange(len(ways))
        except StopIteration:
            zones = {zone: sorted(held) for zone, held in table.zones.items()}
            found.append((asked, table.fields, zones, table.seen))
        except Fault:
            found.append(None)
    return found


def alike_in_print(game, phases):
    """Each text that several phases have, in either language and either voice, with those."""
    found = defaultdict(list)
    for language in ("en", "fr"):
        writer = Writer(Localizer(game, language))
        for phase in phases:
            for scope in (voice.scope_of(writer, phase), writer.scope().of_phrase(phase)):
                text = outline(writer, scope, phase)
                assert not any("\ue000" <= letter <= "\uf8ff" for letter in text), text
                found[language, scope.you is None, text].append(phase)
    return {key[-1]: set(alike) for key, alike in found.items() if len(set(alike)) > 1}


QUICK = (23, 71, 115, 142, 146, 167, 168, 281, 287)
LONG = [pytest.param(seed, marks=pytest.mark.long) for seed in range(300, 400)]


@pytest.mark.parametrize("seed", [*QUICK, *LONG])
def test_rules_that_play_differently_never_read_the_same(seed):
    rules = generated_rules.family(seed)
    game = program(generated_rules.game(rules))
    phases = {p: rules[int(p.name.split()[0][4:])] for p in game.phrases if p.name[:4] == "rule"}
    assert len(phases) == len(rules) > 10
    for text, alike in alike_in_print(game, phases).items():
        first, *others = alike
        for other in others:
            same = behaviour(game, first) == behaviour(game, other)
            assert same, "\n\n".join((text, phases[first], phases[other]))


def test_the_comparison_tells_two_players_apart():
    game = program(generated_rules.game(["p.left.coins += 1", "p.right.coins += 1"]))
    one, other = (phrase for phrase in game.phrases if phrase.name.startswith("rule"))
    assert behaviour(game, one) != behaviour(game, other)
    assert behaviour(game, one) == behaviour(game, one)


def steps(text, language="en"):
    return entry(program(generated_rules.game([text])), "rule0", language)


def test_a_named_list_is_not_called_by_a_seat():
    text = """let richest = the players with the highest coins
let poorest = the players with the lowest coins
for each q in poorest:
    q.coins += number of richest + number of poorest
richest win"""
    assert "Find the players with the fewest coins (the poorest). Each of the poorest" in steps(
        text
    )
    assert "joueur 2" not in steps(text, "fr")


def test_each_player_draws_from_their_own_pile_whoever_was_named_before():
    text = """let who = p
repeat 3 times:
    draw from bag to who.discards
    who = who.right
for each player:
    draw 2 from player.discards to player.hand"""
    assert "Each player draws 2 tiles from their discard pile." in steps(text)
    assert "Chaque joueur pioche 2 tuiles dans sa défausse." in steps(text, "fr")


def test_a_subject_is_shared_only_with_the_same_player():
    game = program(generated_rules.game(["if pot > 0:\n    p.coins += 1\n    p.left.coins -= 2"]))
    writer, phase = Writer(Localizer(game)), next(p for p in game.phrases if p.name[:4] == "rule")
    said = outline(writer, writer.scope().of_phrase(phase), phase)
    assert "The player to the left of the player loses 2 coins." in said


def test_a_copy_helps_the_other_copies():
    game = program("""
        game "Chiefs"
        extend card:
            power "Power": 0 to 9 = 2
        value the attack of {c: card}:
            c.power
        card chief "Chief":
            copies 2
            modify the attack of {c} by 1 while c is not this
        play: end in a draw
    """)
    assert "Add 1 to the attack of each other card." in card(game, "chief")


def test_whoever_attacks_a_card_is_not_its_you():
    game = program("""
        game "Thorns"
        players 2
        extend player:
            coins "Coins": 0 to 9
        event {p: player} attacks {c: card}:
            heading when attacked for c "When attacked"
        event {p: player} plays {c: card}:
            heading when played for c "When played"
        card hedge "Hedge":
            when attacked: p.coins -= 1
            when played: p.coins += 1
        play: end in a draw
    """)
    assert (
        card(game, "hedge") == "When attacked: the player loses 1 coin. When played: gain 1 coin."
    )


def test_a_reaction_to_an_order_says_who_gives_it():
    game = program("""
        scenario "Essai"
        language fr
        use time_stories
        first_location = cour
        receptacle ana "Ana"
        receptacle bob "Bob"
        track repaire "Le crocodile": location = cour
        location cour "La cour":
            card A "La cour":
                after group arrives at {lieu} if repaire is lieu:
                    repaire = rue
        location rue "La rue":
            card A "La rue"
    """)
    assert card(game, "cour.A", "fr") == (
        "Chaque fois que vous placez le marqueur blanc sur un lieu, "
        "si le crocodile est sur le lieu, placez le crocodile sur la rue."
    )
    assert card(game, "cour.A", "en").startswith("Whenever you move the white marker to a location")


def test_parts_of_one_kind_are_told_apart_and_a_word_keeps_to_its_kind():
    game = program("""
        game "Beings"
        kind being "Being": one of fool "Fool", knight "Knight"
        kind suit "Suit": one of cups "Cups", rods "Rods"
        kind organ "Organ":
            being: being
            damage "Damage": 0 to 9
        organ heart "The Heart of {the being}" for each being
        organ weapon "The Weapon of {the being}" for each being
        track trump "Trump": suit
        word s "the being"
        phase hurt {b: being} in {s: suit} "Hurting":
            b.heart.damage += 1
            b.weapon.damage += 2
            trump = s
        play: end in a draw
    """)
    assert entry(game, "hurt") == (
        "Hurting The Heart of the being takes 1 damage. "
        "The Weapon of the being takes 2 damage. The suit becomes the trump."
    )
