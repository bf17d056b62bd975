"""The check tries each state that can be handed on, and one printed deck serves for them all."""

import pytest

from rulewright.compiler.checks import legacies
from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wording.rich_text import plain
from rulewright.dsl.driver import WrongCall, compile_game
from rulewright.dsl.program.claims import Setup
from support.messages import refused, says
from support.tables import written
from support.voyages import HOME, OUT, voyages


def findings(home, **options):
    return check_game(home, **options).diagnostics


def test_a_state_in_which_the_victory_is_lost_is_an_error_that_names_it(tmp_path):
    (found,) = findings(voyages(tmp_path, needed=5)[1])
    assert found.severity == "error"
    assert says(found, "checks.with-setup", options="--set rigged=no --set coins=3")
    assert says(found, "campaigns.can-be-handed-on", name="out")


def test_a_state_that_cannot_be_handed_on_is_only_a_doubt_until_the_search(tmp_path):
    _, home = voyages(tmp_path, home=HOME.replace("speed >= {needed}", "rigged or coins is 3"))
    assert {found.severity for found in findings(home, quick=True)} == {"warning"}
    report = check_game(home)
    assert report.diagnostics == ()
    tried = {tuple(dict(setup.settings).items()) for setup in report.also_played}
    assert tried == {(("rigged", "yes"), ("coins", "1")), (("rigged", "no"), ("coins", "3"))}


def test_a_branch_for_a_value_that_is_never_handed_on_is_unused(tmp_path):
    _, home = voyages(
        tmp_path, needed=1, out=OUT.replace("mast and the ending is won", "purse > 0")
    )
    lines = home.read_text().split("\n")
    assert "    if rigged: speed += 5" in [
        lines[f.span.line - 1] for f in findings(home, quick=True)
    ]


def test_a_thing_that_only_the_earlier_episode_has_is_an_error(tmp_path):
    home = HOME.replace("if rigged:", "if rigged and pal is ida:")
    _, file = voyages(tmp_path, out=OUT.replace("friend = jon", "friend = extra"), home=home)
    assert any(
        says(f, "campaigns.no-such-thing", thing="extra") for f in findings(file, quick=True)
    )


@pytest.mark.long
def test_a_check_that_leaves_states_out_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(legacies, "MOST_STATES", 3)
    found = findings(voyages(tmp_path, needed=1)[1])
    assert any(says(one, "campaigns.some-tried", n=3, count=4) for one in found)


def test_what_is_only_handed_on_counts_as_used(tmp_path):
    assert not [f for f in findings(voyages(tmp_path)[0], quick=True) if f.code == "never-used"]


def test_the_second_deck_has_only_its_own_cards_and_the_numbers_carry_on(tmp_path):
    home = f"{HOME}extend jon:\n    worth: 2\n"
    first, second = (Deck(compile_game(file)) for file in voyages(tmp_path, home=home))
    assert [card.name for card in second.cards] == ["kit", "jon", "gale"]
    assert [card.name for card in second.shared.reused] == ["ida", "breeze"]
    before, now = ({card.name: card.back for card in deck.shared.cards} for deck in (first, second))
    assert [plain(now[name].title) for name in ("kit", "ida", "jon")] == [
        "Mate 1",
        "Mate 2",
        "Mate 3",
    ]
    assert now["gale"] == before["breeze"]


def test_shared_cards_keep_their_numbers_wherever_the_new_ones_are_declared(tmp_path):
    home = HOME.replace('mate kit "Kit" fr "Kit"', "") + 'mate kit "Kit"\n'
    cards = Deck(compile_game(voyages(tmp_path, home=home)[1])).shared.cards
    backs = {card.name: plain(card.back.title) for card in cards}
    assert [backs[name] for name in ("ida", "jon")] == ["Mate 2", "Mate 3"]
    assert backs["kit"] not in ("Mate 2", "Mate 3")


@pytest.mark.parametrize(
    ("language", "title", "other"),
    [("en", "The mast stands", "otherwise"), ("fr", "Le mât tient", "sinon")],
)
def test_the_rules_have_both_branches_whatever_is_set(tmp_path, language, title, other):
    game = compile_game(voyages(tmp_path)[1])
    setup = Setup(settings=(("rigged", "yes"), ("coins", "1")))
    text, fixed = (Sheets(one, language).rules("markdown") for one in (game, game.again(setup)))
    (line,) = (line for line in text.decode().split("\n") if title in line)
    assert other in line.lower()
    assert line in fixed.decode()


def test_the_campaign_sheet_has_a_line_for_each_value_and_how_to_find_it(tmp_path):
    out, home = (compile_game(file) for file in voyages(tmp_path))
    text = Sheets(out).campaign("markdown").decode()
    rows = [line.split(" | ")[:2] for line in text.split("\n") if line.startswith("| **")]
    assert [row[0][4:-2] for row in rows] == ["The mast stands", "Coins left", "Your friend"]
    assert all(word in row[1] for word, row in zip(("mast", "purse", "friend"), rows, strict=True))
    assert Sheets(home).campaign("markdown").decode() == text
    alone = compile_game(written(tmp_path, 'game "G"\nplay: end with won\n'))
    with refused(WrongCall, "campaigns.no-sheet"):
        Sheets(alone).campaign()
