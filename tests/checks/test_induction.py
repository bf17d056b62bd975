"""Each idea of the proofs by induction: a claim that needs it, and a change that makes it false."""

import numpy as np
import pytest

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.checks.played.fuzz import sample_states
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.nodes import Set
from rulewright.compiler.induction import composition
from rulewright.compiler.induction.proofs import Induction
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.search.goals import goals_of
from rulewright.compiler.search.harness import Harness
from support.programs import SAMPLES, program

FERRY = (SAMPLES / "night_ferry.rules").read_text("utf-8")


@pytest.fixture(autouse=True)
def every_safe_rule_stands_for_its_calls(monkeypatch):
    monkeypatch.setattr(composition, "LARGE_RULE", 0)


def induction_of(text, samples=None):
    """With the graph, and the number of each claim by its title."""
    graph = lower(program(text))
    story, goals = Story(Bodies(graph.program), graph), goals_of(graph, things=False)
    breaches = [goal for goal in goals if goal.sort == "breach"]
    if samples is None:
        samples = [state for state, _ in sample_states(Harness(story, goals), 0, 8)]
    samples = np.array(samples, np.int32).reshape(-1, graph.layout.size)
    titles = [goal.subject.title.text.versions[0].written for goal in breaches]
    induction = Induction(story, reach_of(graph), samples, [g.condition for g in breaches], 1)
    return induction, graph, titles.index


def changed(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def test_every_claim_of_a_game_with_a_deck_and_pieces_is_proved():
    induction, graph, _ = induction_of(FERRY)
    assert [induction.never_by_rules(number, False) for number in range(7)] == [None] * 7
    assert induction.always_can_stop() is None
    assert induction.no_fault_by_rules(range(len(graph.nodes))) is None


@pytest.mark.parametrize(
    ("title", "old", "new", "blamed"),
    [
        (
            "There are 24 parcels",
            "            b docks",
            "            b docks\n            if p.fares > 60: remove p.hand",
            "remove p.hand",
        ),
        (
            "There are 24 parcels",
            "            move c to b",
            "            move c to b\n            if p.fares > 60: b.pilot = nothing",
            "b.pilot = nothing",
        ),
        ("The flagship never sinks", "b is not flagship", "p.fares < 60", "move b to wrecks"),
        (
            "A player sees the depot",
            "    p chooses:",
            "    if p.fares > 60: show depot to p\n    p chooses:",
            "show depot to p",
        ),
        (
            "A wreck has a pilot",
            "            b sinks",
            "            b sinks\n            if p.fares is 61: b.pilot = p.left",
            "b.pilot = p.left",
        ),
        (
            "A barge with no pilot has cargo",
            "for b in river, c in p.hand if b.pilot is p and",
            "for b in barges, c in p.hand if (b.pilot is p or p.fares > 60) and",
            "move c to b",
        ),
    ],
)
def test_a_claim_that_a_rare_step_breaks_is_doubted_at_that_step(title, old, new, blamed):
    text = changed(FERRY, old, new)
    induction, graph, number_of = induction_of(text)
    doubt = induction.never_by_rules(number_of(title), False)
    assert blamed in text.split("\n")[graph.nodes[doubt.at].origin.span.line - 1]


def test_a_lemma_about_a_piece_and_what_it_holds_is_guessed_from_sample_games():
    """A barge is launched only from the yard, where it is empty, and then gets its flag."""
    text = changed(FERRY, "    b.pilot = p\n", "    b.pilot = p\n    b.flies = p\n")
    text = changed(text, "b.pilot is p and number", "b.flies is player_1 and number")
    text = changed(text, "    holds 3 parcels\n", "    holds 3 parcels\n    flies: player\n")
    text = text.replace("    b.pilot = nothing\n", "    b.pilot = nothing\n    b.flies = nothing\n")
    text += 'never "Cargo":\n    some b in barges where b.flies is player_2 and b is not empty\n'
    for samples, is_proved in ((None, True), ([], False)):
        induction, _, number_of = induction_of(text, samples)
        assert (induction.never_by_rules(number_of("Cargo"), False) is None) == is_proved


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    warden = first\n", "    if first is player_1: warden = first\n"),
        ("    draw from depot to p.hand", "    if p.fares < 2: draw from depot to p.hand"),
        ('option rest "Wait"', 'option rest "Wait": move p.hand to depot'),
    ],
)
def test_a_game_is_not_proved_to_end_unless_each_round_uses_up_the_deck(old, new):
    assert induction_of(changed(FERRY, old, new), [])[0].always_can_stop() is not None


CELLAR = """\
game "The cellar"
track lit: yes or no
ending out "Out": victory
phase the way out:
    player_1 chooses:
        option leave {test} "Leave": end with out
        option stay "Stay"
play:
    repeat:
        the way out
        lit = not lit
always "Nobody leaves in the dark": the ending is not out or lit
"""


@pytest.mark.parametrize(("test", "is_true"), [("if lit", True), ("", False)])
def test_a_claim_about_the_ending_is_held_to_each_rule_that_ends_the_game(test, is_true):
    induction, _, _ = induction_of(CELLAR.format(test=test), [])
    assert (induction.never_by_rules(0, False) is None) == is_true


def test_a_step_that_is_safe_by_a_claim_is_not_safe_while_that_is_false_for_a_moment():
    text = """\
    game "The till"
    track coins: 0 to 9 = 1
    track change: 0 to 9
    effect change is given:
        change = coins - 1
    effect the till is emptied:
        coins = 0
        {between}
        coins = 1
    play:
        repeat:
            player_1 chooses amount from 1 to 9
            coins = amount
            change is given
            the till is emptied
    always "The till is never empty": coins > 0
    """
    for between, is_safe in (("do nothing", True), ("if change is 7: change is given", False)):
        induction, graph, _ = induction_of(text.format(between=between), [])
        assert induction.never_by_rules(0, False) is None
        assert (induction.no_fault_by_rules(range(len(graph.nodes))) is None) == is_safe


STONES = """\
game "Stones"
kind medal is a card:
    one of gold, silver, bronze
kind gem is a card:
    prize: medal
{gems}
zone deck: cards, shuffled
    starts with gems
zone hand: gems
zone spent: gems
zone shelf: cards
track tally: 0 to 2
play:
    draw 4 from deck to hand
    {steps}
    player_1 chooses amount from 1 to 2
    end in a draw
never "One of each": {claim}
"""
MEDALS = ("gold", "silver", "bronze")
ONE_OF_EACH = " and ".join(f"(some g in held has g.prize is {one})" for one in MEDALS)
ALL_WON = " and ".join(f"{one} is in shelf" for one in MEDALS)
TALLIED = "tally is 1 and hand is not empty"


def stones(steps, claim):
    """A hand of four may have a gem of each sort."""
    gems = "\n".join(f"gem {one}_gem:\n    prize: {one}\n    copies 7" for one in MEDALS)
    return induction_of(STONES.format(gems=gems, steps="\n    ".join(steps), claim=claim), [])


@pytest.mark.parametrize(
    ("steps", "claim"),
    [
        (["let held = the contents of hand", f"if {ONE_OF_EACH}: tally = 1"], TALLIED),
        (["player_1 chooses 3 held from hand", f"if {ONE_OF_EACH}: tally = 1"], TALLIED),
        (["move (g.prize for each g in hand) to shelf"], ALL_WON),
        (["let held = the contents of hand", "move held.prize to shelf"], ALL_WON),
        (["for each g in hand:", "    move g to spent", "    move g.prize to shelf"], ALL_WON),
    ],
    ids=["named", "chosen", "moved", "named and moved", "gone through"],
)
def test_one_card_does_not_stand_for_three_in_a_list_that_is_kept(steps, claim):
    induction, _, _ = stones(steps, claim)
    for closely in (False, True):
        assert induction.never_by_rules(0, closely) is not None
        assert induction.never(0, closely) is not None


def test_a_fault_that_needs_three_cards_of_a_list_is_not_ruled_out():
    steps = ["let held = the contents of hand", f"if {ONE_OF_EACH}: tally += 3"]
    induction, graph, _ = stones(steps, TALLIED)
    sets = [at for at, node in enumerate(graph.nodes) if isinstance(node, Set)]
    assert induction.no_fault_by_rules(sets) is not None


def test_a_total_may_count_a_zone_of_a_kind_that_has_no_things():
    text = changed(FERRY, "number of depot + ", "number of depot + number of cairn + ")
    induction, _, number_of = induction_of(text + "kind rune is a card\nzone cairn: runes\n")
    assert induction.never_by_rules(number_of("There are 24 parcels"), False) is None


@pytest.mark.parametrize(
    "test",
    [
        "key is in hand",
        "sum of deck.worth < 99 * number of hand",
        "inn is joined to gate through rooms where it is empty",
    ],
)
def test_a_condition_on_things_that_are_ignored_may_change_its_answer(test):
    text = """\
    game "The door"
    token key
    kind room is a cell:
        holds 1 token
    board map of rooms:
        room inn
        room market:
            starts with key
        room gate
        link inn, market, gate
    kind gem is a card:
        worth: 0 to 9 = 1
    gem stone:
        copies 20
    zone deck: gems
        starts with gems
    zone hand: tokens
    track opened: yes or no
    track fetched: yes or no
    effect the door is opened:
        requires {test}
        opened = yes
    play:
        if not (the door is opened) is allowed:
            move key to hand
            if (the door is opened) is allowed: fetched = yes
        player_1 chooses amount from 1 to 2
        end in a draw
    never "The key is fetched": fetched and deck is not empty
    """
    assert induction_of(text.format(test=test), [])[0].never_by_rules(0, True) is not None


def test_the_card_that_began_in_a_zone_for_one_does_not_hide_the_next():
    text = """\
    game "The altar"
    kind gem is a card:
        worth: 1 to 60
    gem stone for each n in 1 to 59:
        worth: n
    gem plain_stone:
        worth: 30
    gem last_stone:
        worth: 60
    zone altar: 1 gem
        starts with plain_stone
    zone deck: gems, shuffled
        starts with gems except plain_stone
    zone bin: gems
    token idol
    zone shrine: tokens
        starts with idol
    play:
        repeat until deck is empty:
            move (the contents of altar) to bin
            draw from deck to altar
            player_1 chooses amount from 1 to 2
        end in a draw
    never "The last is offered": idol is in shrine and last of altar.worth is 60
    """
    assert induction_of(text, [])[0].never_by_rules(0, False) is not None


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "most"), [("drowned_observatory", 3), ("duel", 4), ("cluckthulhu", 6)]
)
def test_few_claims_of_a_bundled_game_are_unknown(game, most):
    claims = check_game(game, quick=False).claims
    assert sum(claim.verdict == "unknown" for claim in claims) <= most
