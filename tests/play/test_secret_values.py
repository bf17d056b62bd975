"""What the log tells each seat of a value that only some of them know."""

from support.tables import Seated

FIRST, SECOND = 1, 2

HEADING = """
game "Bids"
players 2
track pot "Pot": 0 to 99
extend player:
    bid "Sealed bid": 0 to 99, secret
    coins "Coins": 0 to 9
kind gem is a card "Gem":
    back "A pouch"
    worth "Worth": 0 to 9
gem ruby "Ruby": worth: 7
zone hand "Hand" for each player: gems, seen by owner
zone box "Box": gems, face down
zone tray "Tray": gems
effect {p: player} bids {n: number}:
    p.bid = n
effect {p: player} stakes {n: number}:
    if pot is 0: pot = n
    else: pot += n
effect {p: player} collects:
    p.coins += 1
effect {p: player} weighs {g: gem}:
    "{p} weighs {g} at {g.worth}"
    do nothing
effect {p: player} appraises {g: gem}:
    "{p} appraises {g} at {g.worth}"
    show g to p
effect {p: player} sells {g: gem}:
    "{p} sells {g} for {g.worth}"
    move g to tray
play:
"""


def played(*steps, choices=()):
    text = HEADING + "".join(f"    {step}\n" for step in (*steps, "end in a draw"))
    return Seated(text).choose(*choices)


def test_a_hole_keeps_the_secret_of_one_use_and_tells_another():
    game = played(
        "player_2 secretly chooses n from 40 to 49",
        "player_2 bids n",
        "player_2 bids 5",
        choices=["44"],
    )
    assert game.log(FIRST)[1:3] == ["Player 2 bids something.", "Player 2 bids 5."]
    assert game.log(SECOND)[1:3] == ["Player 2 bids 44.", "Player 2 bids 5."]


def test_an_effect_that_makes_a_value_public_tells_it():
    game = played("player_2 secretly chooses n from 40 to 49", "player_2 stakes n", choices=["44"])
    assert game.log(FIRST)[1] == "Player 2 stakes 44."


def test_an_effect_that_changes_a_public_field_of_a_player_names_them():
    game = played("secretly pick p at random from players except player_1", "p collects")
    assert game.log(FIRST)[0] == "Player 2 collects."


def test_say_reveals_a_secret_on_purpose():
    game = played("secretly pick n at random from 4 to 4", 'say "It was {n}"', "player_2 bids n")
    assert game.log(FIRST)[:2] == ["It was 4.", "Player 2 bids 4."]


def test_a_covert_effect_in_a_secret_option_is_told_to_its_chooser_alone():
    game = played(
        "player_2 secretly chooses:",
        '    option high "High": player_2 bids 9',
        '    option wait "Wait"',
        choices=["High"],
    )
    assert "Player 2 bids 9." in game.log(SECOND)
    assert not any("bids" in line for line in game.log(FIRST))


def test_a_wording_tells_a_face_to_the_player_whom_its_effect_shows_it():
    game = played("move ruby to box", "for each g in box: player_2 appraises g")
    assert game.log(SECOND)[1] == "Player 2 appraises Ruby at 7."
    assert game.log(FIRST)[1] == "Player 2 appraises a pouch at something."


def test_what_is_on_a_face_is_told_to_those_who_see_it_or_are_about_to():
    game = played(
        "move ruby to player_2.hand",
        "for each g in player_2.hand: player_2 weighs g",
        "player_2 chooses:",
        '    option sell for g in player_2.hand "Sell {g} for {g.worth}": player_2 sells g',
        choices=["Sell Ruby for 7"],
    )
    assert game.log(SECOND)[1] == "Player 2 weighs Ruby at 7."
    assert game.log(FIRST)[1:4] == [
        "Player 2 weighs a pouch at something.",
        "Player 2 chooses: Sell Ruby for 7.",
        "Player 2 sells Ruby for 7.",
    ]


def test_to_show_several_things_in_one_step_reveals_each():
    steps = ["move ruby to box", "draw from box to player_1.hand as one", "let other = one"]
    steps += ["show one, other", "hide one, other", "player_1 bids other.worth"]
    assert "Player 1 bids 7." in played(*steps).log(SECOND)
