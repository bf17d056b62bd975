"""The bundled campaign, which shows what a writer can do with the recipes alone."""

import re

import pytest

from rulewright.compiler import load
from rulewright.compiler.print.cards.printing import Deck
from rulewright.dsl.driver import compile_game
from support.programs import ROOT

DEPARTURE, LANDING = "balloon_post", "balloon_post/atterrissage"


def test_it_needs_no_programming():
    for file in (ROOT / "scenarios" / DEPARTURE).glob("*.rules"):
        assert not re.findall(r"^ *(extend|override|step|quietly)\b", file.read_text("utf-8"), re.M)


@pytest.mark.long
@pytest.mark.parametrize("episode", [DEPARTURE, LANDING])
def test_each_walkthrough_wins(episode):
    assert load(episode).test().failures == ()


@pytest.mark.long
@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_two_decks_print_each_of_61_cards_once(language):
    names = []
    for episode in (DEPARTURE, LANDING):
        game = compile_game(episode)
        deck, card = Deck(game, language), game.program.standard["card"]
        assert deck.pdf() and not deck.warnings
        names += [
            thing.name for each in deck.cards for thing in each.things if thing.id in card.ids
        ]
    assert len(names) == len(set(names)) == 61
