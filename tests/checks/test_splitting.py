"""Goals that need more luck than any one random game has are met by playing on from the nearest."""

from rulewright.compiler.checks.played.fuzz import fuzz
from rulewright.compiler.checks.played.splitting import climb
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.search.goals import goals_of
from rulewright.compiler.search.harness import Harness
from support.programs import compiled

# A game lasts 60 rolls, and has 26 sixes or more about once in a million.
GAME = """game "Sixes"
track sixes "Sixes": 0 to 99 = 0
die cube "Die":
    faces 1, 2, 3, 4, 5, 6
ending done "Done": victory
play:
    repeat 60 times:
        roll cube as face
        if face is 6: sixes += 1
        player_1 chooses:
            option go_on "Go on": say "On."
            option hum "Hum": say "Hm."
    end with done
always "Few": sixes < 26
challenge lucky "Lucky": sixes >= 26
possible "Too many": sixes > 60
"""


def test_a_run_of_luck_that_random_play_misses_is_found_and_replays(monkeypatch):
    monkeypatch.setattr("rulewright.compiler.checks.played.splitting.MOVES_FOR_ALL", 1_500_000)
    graph = lower((game := compiled(GAME)).program)
    harness = Harness(Story(bodies_of(game.program), graph), goals_of(graph, things=False))
    few, lucky, too_many = stated = harness.goals[-3:]
    fuzz(harness, 0, 150_000)
    assert game.ok and harness.witnesses.keys().isdisjoint(stated)
    climb(harness, stated, 0, 1)
    assert too_many not in harness.witnesses
    for goal, status in ((few, "choice"), (lucky, "ended")):
        machine = Machine(graph)
        state = machine.start()
        for move in harness.witnesses[goal]:
            machine.make_move(state, move)
        assert harness.witnesses[goal].count(6) >= 26 and machine.status(state) == status
