"""Three doors, one prize and one try: however the secret is held, every bot wins a third."""

import json
import shutil
import subprocess
from base64 import b64encode
from functools import cache
from importlib.resources import files
from textwrap import dedent

import pytest
from attrs import evolve

from rulewright.compiler.bots.bots import features, search_plan, with_masked_policies
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.simulate.simulation import simulate
from rulewright.compiler.wasm.module import binary
from support.programs import compiled, sound

CARDS = """
game "Doors"
kind door is a card "Door":
    back "A door"
    flag prize
door gold: prize
door goat
door sheep
zone opened: doors
policy cheat "Cheats":
    prefer d if d is prize
    prefer d if d is gold
"""
PLACES = """
game "Doors"
players 2
kind door "Door":
    one of red, green, blue
"""
OPENING = """
    player_1 chooses d from hall
    if d is prize: player_1 wins
    end in a draw
"""
GUESSING = """
    player_1 chooses d from doors
    if d is answer: player_1 wins
    end in a draw
policy cheat "Cheats":
    prefer d if d is answer
"""

DOORS = {
    "shuffled zone": CARDS + "zone hall: doors, shuffled\n    starts with doors\nplay:" + OPENING,
    "ordered zone": CARDS
    + "zone hall: doors, in order, face down\n    starts with doors\nplay:\n    shuffle hall"
    + OPENING,
    "place in an ordered zone": CARDS.replace("prefer d if d", "prefer n if (item n of hall)")
    + """
zone hall: doors, in order, face down
    starts with doors
play:
    show hall
    shuffle hall
    player_1 chooses n from 1 to 3
    if (item n of hall) is prize: player_1 wins
    end in a draw
""",
    "one zone each": CARDS.split("policy")[0]
    + """
zone pack: doors, shuffled
    starts with doors
kind room "Room":
    holds 1 door, face down
    one of attic, cellar, kitchen
play:
    for each room: draw from pack to room
    player_1 chooses r from rooms
    if gold is in r: player_1 wins
    end in a draw
policy cheat "Cheats":
    prefer r if gold is in r
    prefer r if place of gold is r
    prefer r if (first of r) is prize
""",
    "a rival's hand": CARDS.replace("kind", "players 2\nkind", 1).split("policy")[0]
    + """
zone pack: doors, shuffled
    starts with doors
zone hand for each player: doors, seen by owner
play:
    draw from pack to player_2.hand as answer
"""
    + GUESSING
    + "    prefer d if player_2 sees d\n    prefer d if d is in player_2.hand\n",
    "a number read off a face": """
game "Doors"
kind door is a card "Door":
    height: 1 to 3
door plain for each n in 1 to 3: height: n
zone pack: doors, shuffled
    starts with doors
zone aside: doors, face down
effect {p: player} guesses {answer: number}:
    p chooses d from 1 to 3
    if d is answer: p wins
play:
    draw from pack to aside as c
    player_1 guesses c.height
    end in a draw
policy cheat "Cheats":
    prefer d if d is answer
""",
    "cards with places and backs of their own": """
game "Doors"
kind door is a card "Door":
    face down
    flag prize
door red: back "A red door"
door green:
    back "A green door"
    prize
door blue: back "A blue door"
play:
    player_1 chooses d from doors
    if d is prize: player_1 wins
    end in a draw
policy cheat "Cheats":
    prefer d if d is prize
""",
    "cards that no zone holds": CARDS.replace("zone opened: doors", "").replace(
        "    flag prize", "    face down\n    flag prize"
    )
    + "play:"
    + OPENING.replace("hall", "doors"),
    "a flag put on a face-down card": """
game "Doors"
kind door is a card "Door":
    face down
    flag prize
    one of red, green, blue
play:
    pick lucky at random from doors
    lucky is now prize
    player_1 chooses n from 1 to 3
    if (item n of doors) is prize and (item n of doors) is lucky: player_1 wins
    end in a draw
policy cheat "Cheats":
    prefer n if (item n of doors) is prize
    prefer n if (item n of doors) is lucky
""",
    "secret track": PLACES
    + "track answer: door, secret\nplay:\n    secretly pick x at random from doors\n    answer = x"
    + GUESSING,
    "track that the table does not show": PLACES
    + "track answer: door\n    look hidden\nplay:\n    secretly pick x at random from doors\n"
    + "    answer = x"
    + GUESSING,
    "a rival's secret field": PLACES
    + "extend player:\n    hideout: door, secret\nplay:\n"
    + "    player_2 secretly chooses x from doors\n    player_2.hideout = x"
    + GUESSING.replace("answer", "me.rival.hideout").replace("me.", "player_1.", 1),
    "secret field of each door": PLACES
    + "    worth: 0 to 1, secret\nplay:\n    secretly pick x at random from doors\n    x.worth = 1"
    + GUESSING.replace("d is answer", "d.worth is 1"),
    "secret pick in a local": PLACES
    + "play:\n    secretly pick answer at random from doors"
    + GUESSING,
    "secret roll in a local": PLACES
    + "die lot:\n    faces 1, 2, 3\nplay:\n    secretly roll lot as n\n"
    + "    let answer = item n of doors"
    + GUESSING,
    "secret roll that steers the rules": PLACES
    + """die lot:
    faces 1, 2, 3
play:
    secretly roll lot as n
    let answer = red
    if n is 2: answer = green
    if n is 3: answer = blue"""
    + GUESSING,
    "another's secret choice": PLACES
    + "play:\n    player_2 secretly chooses answer from doors"
    + GUESSING,
    "another's secret option": PLACES
    + """effect the try at {answer: door}:
    silent
    player_1 chooses d from doors
    if d is answer: player_1 wins
play:
    player_2 secretly chooses:
        option a: the try at red
        option b: the try at green
        option c: the try at blue
    end in a draw
policy cheat "Cheats":
    prefer d if d is answer
""",
    "dice not yet rolled": PLACES
    + """play:
    player_1 chooses d from doors
    pick answer at random from doors
    if d is answer: player_1 wins
    end in a draw
policy cheat "Cheats":
    prefer d if d is red
""",
}

KNOWN = {
    "a card that was shown": DOORS["ordered zone"].replace(
        "shuffle hall", "shuffle hall\n    show hall to player_1"
    ),
    "a place that was shown": DOORS["place in an ordered zone"].replace(
        "shuffle hall", "shuffle hall\n    show gold to player_1"
    ),
    "an open pick": DOORS["secret pick in a local"].replace("secretly ", ""),
    "its own secret choice": DOORS["another's secret choice"].replace("player_2", "player_1"),
    "its own secret field": DOORS["a rival's secret field"]
    .replace("player_2.hideout", "player_1.hideout")
    .replace(".rival", ""),
    "a rival's card that was shown": DOORS["a rival's hand"].replace(
        "as answer", "as answer\n    show answer"
    ),
}

MONTY_HALL = (
    PLACES
    + """play:
    secretly pick answer at random from doors
    player_1 chooses first_try from doors
    pick goat at random from (doors where it is not answer and it is not first_try)
    player_1 chooses:
        option stay:
            if first_try is answer: player_1 wins
        option change for d in doors if d is not goat and d is not first_try:
            if d is answer: player_1 wins
    end in a draw
"""
)

SEARCH_WITH_POLICY = pytest.param("search:30:cheat", marks=pytest.mark.long)
GAMES = 150
THIRD = range(28, 73)
"""Four standard deviations on each side of 50."""


@cache
def game(text):
    found = compiled(dedent(text))
    sound(found)
    return found


def wins(text, bot, games=GAMES):
    (run,) = simulate(game(text), games=games, seats={1: bot}).runs
    assert not run.faults
    return run.wins[0].count


@pytest.mark.parametrize("bot", ["random", "cheat", "search:30", SEARCH_WITH_POLICY])
@pytest.mark.parametrize("secret", DOORS)
def test_each_bot_wins_a_third(secret, bot):
    assert wins(DOORS[secret], bot) in THIRD


@pytest.mark.parametrize("secret", [one for one in DOORS if one != "dice not yet rolled"])
def test_the_cheat_would_always_win_if_it_could_read_the_state(secret, monkeypatch):
    monkeypatch.setattr(
        "rulewright.compiler.simulate.batches.with_masked_policies", lambda graph: graph
    )
    assert wins(DOORS[secret], "cheat") == GAMES


@pytest.mark.parametrize("bot", ["cheat", "search:30"])
@pytest.mark.parametrize("known", KNOWN)
def test_a_bot_uses_what_it_knows(known, bot):
    assert wins(KNOWN[known], bot, 20) == 20


def test_search_changes_doors_for_monty_hall():
    assert wins(MONTY_HALL, "search:200", 200) in range(114, 156)


def test_the_group_knows_what_any_seat_knows():
    text = KNOWN["a place that was shown"].replace("kind", "players 2\nkind", 1)
    text = text.replace("to player_1", "to player_2").replace("player_1 chooses", "group chooses")
    assert wins(text, "cheat", 20) == wins(text, "search:30", 20) == 20


def test_a_sure_half_is_better_than_a_door():
    text = DOORS["shuffled zone"].replace(
        OPENING,
        """
    player_1 chooses:
        option open for d in hall:
            if d is prize: player_1 wins
        option toss:
            pick coin at random from 1 to 3
            if coin < 3: end with tossed
    end with lost
ending lost "Lost": defeat
ending tossed "Tossed": victory
""",
    )
    (run,) = simulate(game(text), games=30, bot="search:4000").runs
    assert "won" not in [ending.name for ending in run.endings]


IN_NODE = """
import { readFileSync } from "node:fs";
import { searchBot } from "./bots/ismcts.js";
import { loadEngine } from "./wasm/engine.js";

const games = JSON.parse(readFileSync(0, "utf8"));
(async () => {
  const wins = [];
  for (const { module, plan, count, simulations } of games) {
    const engine = await loadEngine(Buffer.from(module, "base64"));
    const choose = searchBot(engine, plan);
    let won = 0;
    for (let game = 0; game < count; game++) {
      const dice = engine.dice(0, game);
      let now = { state: engine.start().state };
      const bots = [-2, -2, -1].slice(0, 33 - Math.clz32(plan.everyone));
      while ((now = engine.play(now.state, dice, { bots })).status === 0) {
        now = engine.step(now.state, choose(now.state, dice, { simulations }));
        dice.below(1);
      }
      won += now.winners & 1;
    }
    wins.push(won);
  }
  console.log(JSON.stringify(wins));
})();
"""


@pytest.mark.skipif(not shutil.which("node"), reason="no node on PATH")
def test_the_search_of_the_web_page_is_as_fair_and_as_sharp(tmp_path):
    def entry(text, count, simulations):
        graph = lower(game(text).program)
        module = binary(with_masked_policies(graph), evolve(features(graph), telling=True))
        return {
            "module": b64encode(module).decode(),
            "plan": search_plan(graph),
            "count": count,
            "simulations": simulations,
        }

    asked = [entry(text, GAMES, 30) for text in (*DOORS.values(), *KNOWN.values())]
    asked.append(entry(MONTY_HALL, 200, 200))
    for module in ("wasm/engine.js", "bots/ismcts.js"):
        (tmp_path / module).parent.mkdir()
        (tmp_path / module).write_bytes((files("rulewright.compiler") / module).read_bytes())
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (script := tmp_path / "main.js").write_text(IN_NODE)
    done = subprocess.run(
        ["node", script], input=json.dumps(asked), capture_output=True, text=True, timeout=120
    )
    assert not done.stderr
    *found, monty = json.loads(done.stdout)
    assert [name for name, won in zip(DOORS, found, strict=False) if won not in THIRD] == []
    assert found[len(DOORS) :] == [GAMES] * len(KNOWN)
    assert monty in range(114, 156)
