"""Each rule is on something that the players get, or else it is a finding."""

import csv
import re
from functools import cache

import pytest

from rulewright.compiler import Press
from rulewright.compiler.building import print_output
from rulewright.compiler.checks.text.tier import run_text_checks
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.entries import open_events
from rulewright.compiler.print.sheets.html_markdown import page
from rulewright.compiler.print.sheets.rulebook import rulebook
from rulewright.compiler.print.sheets.theme import theme_of
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from support.programs import compiled, sound

SCENARIO = """\
scenario "Trial"
use time_stories
first_location = yard
receptacle ana "Ana"
receptacle bob "Bob"
track score "Score": 0 to 20
location yard "The yard":
    card A "The well"
location vault "The vault":
    hidden
    card A "The stair"
    card B "The way out":
        on reading:
            score += 7
            end with outside
"""
ENDING = 'ending outside "Outside": victory\n'
GAME = """\
game "Trial"
track purse "Purse": 0 to 99 = 5
extend card:
    cost "Cost": 0 to 9 = 2
zone deck "The deck": cards, shuffled
    starts with cards
zone hand "The hand": cards
card coin "Coin"
"""
PLAY = "play:\n    purse -= the toll\n    end in a draw\n"


@cache
def game(text):
    result = compiled(text)
    sound(result)
    return result


def cards(text):
    return {card.title: card for card in Deck(game(text)).cards}


def rules_on(face):
    def said(lines):
        return [text for line in lines for text in (plain(line.runs), *said(line.children))]

    return " ".join(said(face.rules)).replace("\u00a0", " ")


def writer(text):
    return Writer(Localizer(game(text).program))


def sheet(text):
    """Without the variants and other numbers of players, which take a compilation each."""
    theme = theme_of(game(text).program)
    document = rulebook(writer(text), theme)
    return page(document, "markdown", theme).replace("\u00a0", " ")


def findings(text):
    found = run_text_checks(Bodies(game(text).program)).findings
    lines = text.split("\n")
    return [
        (one.code, lines[one.span.line - 1].strip())
        for one in found
        if one.code in ("unprinted-rule", "frozen-value")
    ]


def test_a_secret_reaction_has_a_card_whose_back_says_when_to_read_it():
    text = SCENARIO + ENDING + "after group loses {n} time if time <= 20:\n    reveal vault\n"
    event, rules = cards(text)["Event 1"], sheet(text)
    assert "20" in rules_on(event.back) and "vault" not in rules_on(event.back)
    assert "20" in rules_on(event.front) and "the vault (Plan 2)" in rules_on(event.front)
    assert "event card" in rules and "vault" not in rules
    assert findings(text) == []


def test_event_cards_are_counted_listed_in_a_spreadsheet_and_shown_on_the_screen(tmp_path):
    rules = "after group loses {n} time if time <= 20:\n    reveal vault\n"
    rules += "modify the resistance of {who} by 3 while here is vault\n"
    text = SCENARIO + ENDING + rules
    assert re.search(r"\| 2 \|[ |]*Event cards", sheet(text))

    print_output(game(text), "cards", tmp_path / "deck.csv", None, Press())
    with (tmp_path / "deck.csv").open(encoding="utf-8-sig", newline="") as file:
        reaction, modifier = list(csv.DictReader(file))[-2:]
    assert (reaction["# event card"], modifier["# event card"]) == ("Event 1", "Event 2")
    assert "vault" in reaction["# its front"] and "vault" not in reaction["# its back"]

    first, second = (plain(entry.blocks[0].runs) for entry in open_events(writer(text)))
    assert "20" in first and "vault" not in first
    assert "3" in second and "vault" in second


@pytest.mark.long
def test_an_event_card_spells_out_the_scenarios_own_effects():
    text = SCENARIO + ENDING + "effect the floor gives way:\n    reveal vault\n    score += 13\n"
    text += "after group loses {n} time:\n    the floor gives way\n"
    assert "13" in rules_on(cards(text)["Event 1"].front)
    assert "vault" not in sheet(text)


def test_a_secret_modifier_is_read_before_play():
    text = SCENARIO + ENDING + "modify the resistance of {who} by 3 while here is vault\n"
    event = cards(text)["Event 1"]
    assert "Before play" in rules_on(event.back)
    assert "3" in rules_on(event.front)


@pytest.mark.long
def test_a_reaction_in_a_secret_token_has_an_event_card():
    token = 'token curse "Curse":\n    after group loses {n} time:\n        score += 13\n'
    assert "13" in rules_on(cards(SCENARIO + ENDING + token)["Event 1"].front)


@pytest.mark.long
def test_a_reaction_that_tells_no_secret_stays_on_the_sheet():
    text = SCENARIO + ENDING + "after group loses {n} time:\n    score += 13\n"
    assert "Event 1" not in cards(text)
    assert "13" in sheet(text)


def test_the_rules_of_a_cell_are_on_the_sheet():
    text = """\
game "Trial"
track purse "Purse": 0 to 99
event the pawn lands on {spot: cell}:
    heading on landing for spot
board road "The road":
    squares
    row ". m"
    key "m" mine "The mine":
        on landing: purse += 13
play:
    the pawn lands on mine
    end in a draw
"""
    assert "13" in sheet(text)
    assert findings(text) == []


def test_a_term_is_defined_unless_its_words_name_what_it_reads():
    play = "play:\n    player_1 chooses c from cards\n    purse -= the {} of c\n    end in a draw\n"
    price = sheet(GAME + "value the price of {c: card}: c.cost\n" + play.format("price"))
    assert "cost" in price.lower()
    cost = sheet(GAME + "value the full cost of {c: card}: c.cost\n" + play.format("full cost"))
    assert cost.lower().count("full cost") == 1


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ("value the toll:\n    print secret\n    3\n", "value the toll:"),
        ('value the toll: 3\ncard fog "Fog":\n    modify the toll by 1\n', "modify the toll by 1"),
        (
            "value the toll: 3\ntoken fog:\n    print nothing\n    modify the toll by 1\n",
            "modify the toll by 1",
        ),
        (
            "extend card:\n    weight: 0 to 9\ncard lead:\n    weight: 4\n"
            "value the toll: (top of deck).weight + 3\n",
            "weight: 0 to 9",
        ),
        ("value the toll:\n    print nothing\n    3\n", "value the toll:"),
        (
            "track wear: 0 to 9\nvalue the toll: wear + 3\nphase dawn:\n    quietly: wear += 1\n",
            "quietly: wear += 1",
        ),
    ],
    ids=["secret", "unread", "no page", "field left off", "never defined", "changed quietly"],
)
def test_a_rule_that_the_players_cannot_read_is_a_warning(rules, line):
    assert findings(GAME + rules + PLAY) == [("unprinted-rule", line)]


@pytest.mark.parametrize(
    "inside",
    ["modify the toll by 1 while this is in hand", "print table\n    modify the toll by 1"],
)
def test_a_cards_rule_is_read_in_time_if_it_waits_for_the_card_or_is_on_the_sheet(inside):
    assert findings(GAME + f'value the toll: 3\ncard fog "Fog":\n    {inside}\n' + PLAY) == []


def test_an_ending_has_a_blank_for_what_play_changes_and_a_figure_for_what_it_does_not():
    text = SCENARIO + ENDING.replace(" victory", "\n    victory")
    text += '    text "You score {score * 2} in {runs} runs."\n'
    (story,) = cards(text)["Outside"].front.story
    assert plain(story) == "You score ____ (twice the score) in 3 runs."
    assert findings(text) == []


def test_a_first_value_in_a_rule_is_a_warning_except_in_the_set_up():
    text = GAME + 'value the toll: 3\nrule "Tolls":\n    text "Pay {purse}."\n'
    assert findings(text + PLAY) == [("frozen-value", 'text "Pay {purse}."')]
    assert findings(text + "    print setup\n" + PLAY) == []


@pytest.mark.parametrize(
    ("back", "reference", "badge", "other"),
    [
        ('print card back "Item 17"', "item 17", ("17",), "Item 2"),
        ('back "Item 2"', "item 2", ("2",), "Item 3"),
        ('print card back "Cold iron"', "item “Cold iron”", (), "Item 2"),
    ],
)
def test_a_reference_names_a_back_that_one_card_has(back, reference, badge, other):
    text = SCENARIO.replace("score += 7", "reader takes key") + ENDING
    deck = cards(text + f'item key "Key":\n    {back}\nitem lamp "Lamp"\n')
    assert reference in rules_on(deck["The way out"].front)
    assert deck["Key"].front.badge == badge
    assert plain(deck["Lamp"].back.title).replace("\u00a0", " ") == other


def test_a_card_that_a_text_calls_by_its_number_shows_that_number():
    text = GAME + 'card map "Map":\n    text "Find card {reference coin}."\nvalue the toll: 3\n'
    deck = cards(text + PLAY)
    assert (deck["Coin"].front.badge, deck["Map"].front.badge) == (("1",), ())


def test_the_order_of_reactions_is_printed():
    text = GAME + "value the toll: 3\nphase dawn:\n    purse += 1\n"
    text += "after dawn:\n    order 1\n    purse = 7\nafter dawn:\n    purse += 2\n"
    lines = sheet(text + PLAY.replace("play:", "play:\n    dawn")).split("\n")
    assert ["7" in line for line in lines if "after any other" in line] == [True]


def test_the_condition_of_a_modifier_that_a_step_starts_is_printed():
    text = GAME + "value the toll: 3\nphase dawn:\n"
    text += "    modify the toll by 2 while purse is 13 until dawn ends\n    purse -= the toll\n"
    assert "13" in sheet(text + PLAY.replace("play:", "play:\n    dawn"))
