"""Which set-ups a page holds, and that it is the same page however many processes make it."""

from rulewright.compiler.web import page
from rulewright.compiler.web.setups import other_setups
from support.programs import compiled

GAME = """
game "Toll"
players 1 to 2
setting toll = 1
card gate "Gate":
    text "Pay {toll}."
variant dear "Dear":
    toll = 2
variant cheap "Cheap":
    excludes dear
    toll = 0
variant grim "Grim":
    includes dear
play: end in a draw
"""


def test_variants_that_clash_or_come_to_the_same_take_no_room():
    found = [(one.variants, one.players) for one in other_setups(compiled(GAME).program)]
    alone = [((name,), count) for name in ("dear", "cheap", "grim") for count in (1, 2)]
    assert found == [((), 2), *alone]


def test_the_page_does_not_depend_on_the_number_of_jobs(monkeypatch):
    monkeypatch.setattr(page, "_WORTH_A_WORKER", 0)
    game = compiled(GAME.partition("variant cheap")[0] + "play: end in a draw\n")
    assert page.play_page(game, jobs=2) == page.play_page(game, jobs=1)
