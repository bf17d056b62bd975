"""What one episode hands on reaches the next: from a save, a setting, a question or the page."""

import json

import pytest

from rulewright.compiler import WrongCall, load
from rulewright.compiler.play.save_file import from_json
from rulewright.compiler.play.session import playable, replay
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.web.page import play_page
from rulewright.dsl.driver import compile_game
from support.agreement import assert_agrees
from support.generated import program_text
from support.messages import refused, says, shows
from support.pages import Tab, chromium, printing_little
from support.tables import rulewright, written
from support.voyages import HOME, OUT, voyages


def after_choosing(game, *labels):
    match = game.play()
    for label in labels:
        match.choose(label)
    return match


@pytest.mark.parametrize(
    ("label", "handed", "speed"),
    [
        ("Mend", {"rigged": "yes", "coins": "1", "pal": "ida"}, 6),
        ("Sell", {"rigged": "no", "coins": "3", "pal": "jon"}, 4),
    ],
)
def test_a_saved_game_sets_up_the_next_episode(tmp_path, label, handed, speed):
    out, home = voyages(tmp_path)
    match = after_choosing(load(out), label)
    assert match.handed_on == handed
    assert f"Speed: {speed}" in load(home, settings=handed).play().table()
    match.save(tmp_path / "out.json")
    played = rulewright(
        "play", home, "--after", tmp_path / "out.json", "--save", tmp_path / "2.json"
    )
    assert f"Speed: {speed}" in played.stdout
    assert json.loads((tmp_path / "2.json").read_text())["settings"] == handed


def test_without_a_save_the_group_is_asked_for_what_is_not_set(tmp_path):
    match = load(voyages(tmp_path)[1], settings={"pal": "kit"}).play()
    assert match.choices == ("No", "Yes")
    match.choose("Yes")
    assert match.choices == ("0", "1", "2", "3")
    match.choose("2")
    assert "Speed: 7" in match.table()


@pytest.mark.parametrize(("labels", "key"), [((), "not-over"), (("Sink",), "lost")])
def test_an_unfinished_or_lost_game_hands_nothing_on(tmp_path, labels, key):
    out, home = voyages(tmp_path)
    after_choosing(load(out), *labels).save(saved := tmp_path / "out.json")
    played = rulewright("play", home, "--after", saved)
    assert (played.exit_code, shows(played.stderr, f"campaigns.{key}")) == (2, True)
    assert shows(rulewright("play", out, "--after", saved).stderr, "campaigns.follows-nothing")


def test_a_defeat_hands_on_if_the_episode_says_so(tmp_path):
    out, _ = voyages(tmp_path, out=f"{OUT}hand on after a defeat too\n")
    handed = after_choosing(load(out), "Sink").handed_on
    assert handed == {"rigged": "no", "coins": "3", "pal": "nothing"}


def test_a_third_episode_receives_from_both_and_the_later_line_prevails(tmp_path):
    _, home = voyages(tmp_path, home=f'{HOME}hand on coins "Coins": 0 to 9 = speed\n')
    second = load(home, settings={"rigged": True, "coins": 1, "pal": "ida"})
    handed = after_choosing(second, "Sail").handed_on
    assert handed == {"rigged": "yes", "coins": "6", "pal": "ida"}
    text = 'game "Third"\nfollows home\ninclude "ship.rules"\n'
    text += "play:\n    if coins is 6 and pal is ida: end with won\n    end with sunk\n"
    assert load(written(tmp_path, text, "third"), settings=handed).play().ending == "won"


def test_a_value_outside_its_line_is_refused(tmp_path):
    with refused(WrongCall, "setup.bad-value", name="coins"):
        load(voyages(tmp_path)[1], settings={"coins": 4})


@pytest.mark.parametrize(
    ("out", "home", "key"),
    [
        (OUT, f"{HOME}track start: 0 to 9 = coins\n", "campaigns.not-constant"),
        (OUT, f"{HOME}setting start = coins + 1\n", "campaigns.not-constant"),
        (OUT, HOME.replace("speed += coins", "coins += 1"), "campaigns.read-only"),
        (OUT, 'game "Home"\nfollows out\nplay: end with won\n', "campaigns.no-such-kind"),
        (OUT, f"{HOME}follows out\n", "campaigns.follows-twice"),
        (f"{OUT}follows home\n", HOME, "campaigns.circle"),
        (OUT.replace("hand on", "# "), HOME, "campaigns.hands-nothing-on"),
        (OUT.replace("0 to 3 =", "0 to purse ="), HOME, "campaigns.bad-type"),
        (OUT.replace("0 to 3 =", "0 to 1000 ="), HOME, "campaigns.range-too-wide"),
        (OUT.replace("Coins left", "{purse} left"), HOME, "campaigns.title-has-hole"),
        (f'{OUT}include "gone.rules"\n', HOME, "campaigns.mistakes"),
    ],
)
def test_each_mistake_is_one_error(tmp_path, out, home, key):
    (found,) = compile_game(voyages(tmp_path, out=out, home=home)[1]).diagnostics
    assert says(found, key)


def test_hand_and_follows_are_still_free_names(tmp_path):
    text = 'game "G"\nsetting hand = 1\nsetting follows = 1\nhand = 2\nfollows += 2\n'
    text += "play:\n    if hand + follows is 5: end with won\n    end in a draw\n"
    assert load(written(tmp_path, text)).play().ending == "won"


def test_both_back_ends_receive_and_hand_on_alike_in_generated_games(tmp_path, long):
    lines = 'hand on lit "Lit": yes\nhand on gold "Gold": 2 to 4 = 3'
    written(tmp_path, f'game "First"\n{lines}\nplay: end with won\n', "first")
    more = """
follows first
after round:
    if lit: score += gold
hand on after a defeat too
hand on warmth "Warmth": -2 to 5 = heat + score
hand on best "Best": gem = top of pile
hand on famed "Famed": the ending is glory or player_1 has won or bead is in tray
"""
    for seed in range(40 if long else 2):
        game = compile_game(written(tmp_path, program_text(seed) + more, "second"))
        assert game.ok
        assert_agrees(Engine(playable(game.program)), seed)


@pytest.mark.long
def test_the_page_saves_what_is_handed_on_and_the_next_page_opens_that(tmp_path):
    games = [compile_game(file) for file in voyages(tmp_path)]
    pages = [tmp_path / "out.html", tmp_path / "home.html"]
    for game, page in zip(games, pages, strict=True):
        with printing_little():
            page.write_text(play_page(game, None, seed=1), encoding="utf-8")
    with chromium() as browser:
        tab = Tab(browser).open(pages[0]).start()
        tab.page.click(".offer:has-text('Mend')")
        saved = tab.save(tmp_path / "out.json")
        tab.open(pages[1])
        with tab.page.expect_file_chooser() as chooser:
            tab.page.locator("dialog .buttons button").nth(1).click()
        chooser.value.set_files(saved)
        tab.page.wait_for_selector(".offer:has-text('Sail')")
        kept = tab.page.evaluate("Object.values(localStorage)")
        assert tab.troubles == []
    assert json.loads(saved.read_text())["handed_on"] == {"rigged": 1, "coins": 1, "pal": "ida"}
    (record,) = (r for one in kept if (r := json.loads(one)["record"])["game"] == "home")
    assert [move["picks"] for move in record["moves"]] == [[1], [1], ["ida"]]
    assert replay(playable(games[1].program), from_json(record)).status == "choice"
