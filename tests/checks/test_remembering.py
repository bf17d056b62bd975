"""What `check` remembers changes no result, and is used only while all but prose is the same."""

import json
import os
import zlib

import pytest

from rulewright.compiler.checks import dynamic_tiers, graph_tiers
from rulewright.compiler.checks.prose import without_prose
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.runtime import cache
from rulewright.grammar import user_cache
from support.programs import compiled
from support.tables import rulewright

GAME = """game "Vault"
track heat "Heat": 0 to 3 = 0
kind door is a card "Door":
    legend: text
    motto: text
door red "Red door":    # The only one.
    text "It creaks, at heat {heat}."
        "Nobody oils it."
    legend "Old paint."
    motto "Knock."
ending out "Out": victory
play:
    say "It says: {red.motto}"
    if red.legend is not nothing: say red.legend
    repeat 3 times:
        player_1 chooses:
            option force "Force it": heat += 1
            option leave "Leave": end with out
    end in a draw
"""


def checked(folder, text):
    """All that the command gives: its status, its answer and its traces."""
    (folder / "vault.rules").write_text(text)
    result = rulewright("check", folder / "vault.rules", "--json", "--traces", folder / "traces")
    traces = {file.name: file.read_bytes() for file in (folder / "traces").iterdir()}
    return result.exit_code, result.output, traces


@pytest.fixture
def plays(monkeypatch, few_games):
    """It gains an item each time that a set-up is played."""
    calls, real = [], dynamic_tiers.play_and_prove
    monkeypatch.setattr(dynamic_tiers, "play_and_prove", lambda *a: calls.append(1) or real(*a))
    return calls


def entries():
    return list((user_cache.folder() / "results").iterdir())


def test_after_an_edit_of_prose_it_plays_nothing_and_gives_the_same_bytes(tmp_path, plays):
    edited = GAME.replace("Old paint", "New paint, still wet").replace("oils it", "minds")
    before = checked(tmp_path, GAME)
    remembered = checked(tmp_path, edited)
    assert len(plays) == 1 and "Old paint" in before[1] and "still wet" in remembered[1]
    os.remove(*entries())
    assert checked(tmp_path, edited) == remembered and len(plays) == 2


def test_a_quick_check_reads_the_graph_again_only_if_a_rule_changes(tmp_path, monkeypatch):
    calls, real = [], graph_tiers.analysed
    monkeypatch.setattr(graph_tiers, "analysed", lambda *a: calls.append(1) or real(*a))

    def codes(text):
        (tmp_path / "vault.rules").write_text(text)
        found = rulewright("check", tmp_path / "vault.rules", "--quick", "--json").output
        return [finding["code"] for finding in json.loads(found)["findings"]]

    shut = GAME.replace("end with out", "heat = 0")
    assert codes(shut) == codes(shut.replace("Old", "New")) != [] and len(calls) == 1
    assert codes(GAME) == [] and len(calls) == 2


def test_a_check_that_wrote_no_traces_can_give_them_without_playing_again(tmp_path, plays):
    fresh = checked(tmp_path, GAME)
    os.remove(*entries())
    assert rulewright("check", tmp_path / "vault.rules").exit_code == 0
    assert checked(tmp_path, GAME) == fresh and len(plays) == 2


def test_a_finding_with_a_trace_is_kept_only_for_the_same_words(tmp_path, plays):
    faulty = GAME.replace("0 to 3", "0 to 2")
    fresh = checked(tmp_path, faulty)
    assert (fresh[0], checked(tmp_path, faulty), len(plays)) == (1, fresh, 1)
    assert "Old paint" not in checked(tmp_path, faulty.replace("Old", "New"))[1]
    assert len(plays) == 2


def test_a_damaged_entry_is_passed_over(tmp_path, plays):
    fresh = checked(tmp_path, GAME)
    (entry,) = entries()
    of_another_class = zlib.compress(entry.name.encode() + b'\n["Popen","ls"]')
    for content in (entry.read_bytes()[:-9], of_another_class):
        entry.write_bytes(content)
        assert checked(tmp_path, GAME) == fresh
    assert len(plays) == 3


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, plays, monkeypatch):
    fresh = checked(tmp_path, GAME)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "vault.rules"))
    assert checked(tmp_path, GAME) == fresh and len(plays) == 2


def test_the_entries_that_were_used_longest_ago_make_room(monkeypatch):
    for age, key in enumerate("abc"):
        cache.keep(key, [1, 2, 3])
        os.utime(user_cache.folder() / "results" / key, (age, age))
    assert cache.fetch("a") == [1, 2, 3]
    monkeypatch.setattr(cache, "MOST_BYTES", sum(entry.stat().st_size for entry in entries()))
    cache.keep("d", [1, 2, 3])
    assert sorted(entry.name for entry in entries()) == ["a", "c", "d"]


@pytest.mark.parametrize(
    ("old", "new", "is_prose"),
    [
        ("It creaks", "It groans", True),
        ("Nobody oils", "All oil", True),
        ("Old paint", "Fresh paint", True),
        ("The only one", "One of many", True),
        ("at heat {heat}", "at heat {heat + 1}", False),
        ("Knock", "Ring", False),
        ("Red door", "Blue door", False),
        ("Force it", "Break it", False),
        ("It says", "It reads", False),
        ("0 to 3", "0 to 4", False),
        ("ending out", "\nending out", False),
    ],
)
def test_only_words_that_decide_nothing_are_prose(old, new, is_prose):
    first, second = (compiled(text) for text in (GAME, GAME.replace(old, new)))
    assert first.ok and second.ok and old in GAME
    rules = [without_prose(Bodies(game.program), game.sources) for game in (first, second)]
    assert (rules[0] == rules[1]) == is_prose
