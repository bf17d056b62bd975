"""People type their answers, and may guess. Bots need the clues."""

import json

import pytest

from rulewright.compiler import WrongCall, load
from rulewright.compiler.play.save_file import from_json
from rulewright.compiler.play.session import playable, replay
from rulewright.compiler.web.page import play_page
from rulewright.dsl.driver import compile_game
from support.messages import refused
from support.pages import Tab, chromium, log_in_python, printing_little
from support.programs import SAMPLES
from support.tables import rulewright, written
from support.vault import VAULT


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return written(tmp_path_factory.mktemp("vault"), VAULT, "vault")


def options_in(saved):
    return [move["option"] for move in json.loads(saved.read_text("utf-8"))["moves"]]


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("read\n427\nLog-Book\nb b\n", ["read", "solve", "solve", "solve"]),
        ("hurry\n4 2 7\ncoeur d'ete\ngold, cube\n", ["hurry", "guess", "guess", "guess"]),
        ("read\n428\nlogbooks\nBA\n", ["read", "fail", "fail", "fail"]),
        ("hurry\npass\nhelp\npass\n", ["hurry", "fail", "guess", "fail"]),
        ("hurry\n\nfour\ntable\n1\nundo\n427\nx\nZZ\nB\ngold, egg\n", ["hurry", "guess", "fail"]),
    ],
)
def test_answers_are_typed_in_the_terminal_and_a_slip_is_no_answer(vault, tmp_path, typed, options):
    saved = tmp_path / "save.json"
    played = rulewright("play", vault, "--save", saved, typed=typed)
    assert (played.exit_code, options_in(saved)) == (0, options)
    again = rulewright("play", vault, "--replay", saved)
    assert again.exit_code == 0
    assert ("Victory" in again.stdout) == ("fail" not in options)


def test_the_question_does_not_tell_whether_the_clues_are_found(vault):
    read, hurried = (
        rulewright("play", vault, typed=f"{first}\n").stdout.rpartition("Choose together")[2]
        for first in ("read", "hurry")
    )
    assert read == hurried
    assert "The dial" in read
    assert "427" not in read


def test_a_program_may_guess_but_is_offered_the_answer_only_with_the_clue(vault):
    match = load(vault).play()
    with refused(WrongCall, "puzzles.none-waiting"):
        match.answer("427")
    match.choose("Hurry")
    assert match.choices == ("A wrong answer",)
    with refused(WrongCall, "puzzles.not-an-answer"):
        match.answer("many")
    for answer in ("427", "help", "BB"):
        match.answer(answer)
    assert match.ending == "won"


@pytest.mark.parametrize(("preferred", "ending"), [("read", "won"), ("hurry", "drawn")])
def test_a_policy_gives_the_answer_just_if_it_has_read_the_clue(tmp_path, preferred, ending):
    game = load(written(tmp_path, f"{VAULT}\npolicy bent:\n    prefer {preferred}\n"))
    assert {game.play(seed=seed, bots={1: "bent"}).ending for seed in range(4)} == {ending}


def test_the_page_takes_typed_answers_and_saves_a_guess(vault, tmp_path):
    game, file = compile_game(vault), tmp_path / "play.html"
    with printing_little():
        file.write_text(play_page(game, "fr", seed=1), encoding="utf-8")
    with chromium() as browser:
        tab = Tab(browser).open(file).start()
        tab.page.click(".offer:has-text('Se hâter')")
        for typed in ("quatre", "427", "Cœur d’été"):
            assert tab.offers() == []
            tab.page.fill(".puzzle input", typed)
            tab.page.press(".puzzle input", "Enter")
        for place, label in enumerate(("Or", "Anneau")):
            tab.page.locator(".puzzle select").nth(place).select_option(label=label)
        tab.page.click(".puzzle .primary")
        record, log = tab.kept(), tab.log()
        tab.page.reload()
        tab.page.wait_for_selector(".outcome")
        assert (tab.log(), tab.troubles) == (log, [])
    assert [move["option"] for move in record["moves"]] == ["hurry", "guess", "guess", "fail"]
    graph = playable(game.program)
    assert replay(graph, from_json(record)).status == "ended"
    assert log == log_in_python(graph, record, 1, "fr")


@pytest.mark.long
@pytest.mark.parametrize(
    ("hour", "ending"), [("one_o_clock", "endless_tide"), ("nine_o_clock", None)]
)
def test_a_save_of_version_2_with_the_observatorys_earlier_rings_replays(tmp_path, hour, ending):
    saved = json.loads((SAMPLES / "saved" / "drowned_observatory-2.json").read_text("utf-8"))
    place = next(n for n, move in enumerate(saved["moves"]) if move.get("option") == "hour")
    if ending is None:
        saved |= {"moves": saved["moves"][: place + 1], "state": None}
    saved["moves"][place]["picks"] = [hour]
    (file := tmp_path / "save.json").write_text(json.dumps(saved), "utf-8")
    match = load("drowned_observatory").replay(file)
    assert match.ending == ending
    assert any("kicks" in line for line in match.log()) == (ending is None)
