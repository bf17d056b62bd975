"""Why things happen, what choices cost, and why some are not offered. None may tell a secret."""

import random
from fractions import Fraction

import pytest

from rulewright.compiler.play.choice_labels import offers
from rulewright.compiler.play.explanations import reasons_for, ruled_out, worked_out
from rulewright.compiler.play.foresight import Foresight
from rulewright.compiler.play.log import lines
from rulewright.compiler.play.session import Session, playable
from rulewright.compiler.play.text_table import TextTable
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.driver import compile_game
from support.programs import ROOT
from support.tables import COUNCIL, MARKET, PARLOUR, RAID, SHOP, rulewright, written

SPY = """
game "Spy"
players 2
track time "Time": 0 to 99 = 50
extend player:
    plan "Plan": 0 to 3, secret
kind trap is a card "Trap":
    harm "Harm": 0 to 9 = 1
trap pit "Pit"
trap snare "Snare":
    harm: 2
zone box "Box": traps, in order, face down
effect the party loses {n: number} time:
    time -= n
phase dawn "Dawn":
    if player_2.plan is 1: the party loses 1 time
    if player_2.plan is not 1: the party loses 1 time
phase the test of {n: number} "The test":
    silent
    STEPS

play:
    player_2 secretly chooses idea from 1 to 2
    player_2.plan = idea
    move (pit if idea is 1 else snare) to box
    dawn
    player_1 chooses:
        option wait "Wait"
        option first if player_2.plan is 1 and time > 70 "First"
        option go "Go": the test of idea
    end in a draw
"""
LETTER = """
game "Letter"
players 2
track time "Time": 0 to 9 = 5
kind clause "Clause"
kind note is a card "Note":
    face down
    contains clauses
event {c: clause} applies:
    silent
    heading for c
note letter "Letter":
    clause postscript "Postscript":
        if time > 3: time -= 1

play:
    show letter to player_1
    letter.postscript applies
    player_1 chooses n from 1 to 2
    end in a draw
"""


class Table:
    def __init__(self, game, seed=1):
        self.session = Session(playable(compile_game(game).program), seed).explained()
        self.localizer = Localizer(self.session.graph.program)
        self.writer = Writer(self.localizer)

    def offers(self, viewers=1):
        return offers(self.session.machine, self.session.viewer(viewers), self.localizer)

    def number(self, label):
        return next(offer.number for offer in self.offers() if offer.label == label)

    def log(self, viewers=1):
        return lines(self.session.entries, viewers, self.localizer)

    def reasons(self, viewers=1):
        return [reasons_for(one.message.cause, viewers, self.writer) for one in self.log(viewers)]

    def ruled_out(self, viewers=1):
        sees = self.session.viewer(viewers).sees
        return ruled_out(self.session.remarks, viewers, sees, self.writer)

    def foresight(self, viewers=1):
        return Foresight(self.session, viewers, self.localizer)


@pytest.fixture
def raid(tmp_path):
    return Table(written(tmp_path, RAID))


def test_two_lines_that_read_alike_have_their_own_reasons(raid):
    raid.session.move(raid.number("March"))
    raid.session.move(1)
    assert [line.text for line in raid.log()[-2:]] == ["The party loses 1 time."] * 2
    rolled, paid = raid.reasons()[-2:]
    assert rolled == ["The march: Roll the pace die, and lose that much time."]
    assert paid[0].startswith("The march: If ") and "coin" in paid[0]


def test_a_failed_blow_is_told_with_its_parts_and_the_table_counts_the_banner(raid):
    raid.session.move(raid.number("Strike"))
    line = raid.log()[-1]
    assert line.text == "The wall is hit for 4 against 4: no effect."
    assert [worked_out(one, 1, raid.writer) for one in line.message.sums] == [
        "4 = 1 (Might) + 2 (Banner) + 1"
    ]
    drawn = TextTable(raid.session.viewer(1), raid.localizer).lines()
    assert "Wolf (Might: 3)" in "".join(drawn)


def test_only_what_happens_is_logged(raid):
    for label in ("Drop", "Drop", "Read", "Read"):
        raid.session.move(raid.number(label))
    for _ in range(2):
        raid.session.move(raid.number("March"))
        raid.session.move(3)
    told = [line.text for line in raid.log() if line.key in ("said", "turned_up", "run_out")]
    lost = "The party loses 3 time."
    assert told == ["Player 1 drops 1 coins.", "Face up: Omen.", lost, lost, "Time: none left."]


def test_the_ending_says_why(raid):
    for _ in range(2):
        raid.session.move(raid.number("March"))
        raid.session.move(3)
    why = "If the outcome is still undecided, the game ends in a draw."
    assert (raid.log()[-1].key, raid.reasons()[-1]) == ("ending", [why])


def test_a_part_of_an_unseen_card_is_not_quoted(tmp_path):
    table = Table(written(tmp_path, LETTER))
    assert table.log(3)[-1].text == "Time: 5 → 4."
    assert table.reasons(2)[-1] == ["It depends on something that is hidden from you."]
    assert table.reasons(1)[-1][0].startswith("Postscript")


def test_costs_odds_and_what_is_ruled_out(raid):
    assert [offer.label for offer in raid.offers()] == ["March", "Strike", "Drop", "Read", "Rest"]
    costs = [raid.foresight().cost(offer.number) for offer in raid.offers()]
    assert costs == ["Time −2 to −4", "", "Coins −1", "", ""]
    odds = dict(raid.foresight().odds(raid.number("March")))
    assert [odds[f"Time −{n}"] * 4 for n in (2, 3, 4)] == [2, 1, 1]
    assert odds["The party loses 3 time"] == Fraction(1, 4)
    bribe, leave = raid.ruled_out()
    assert bribe.startswith("Bribe: ") and "2 coins" in bribe
    assert leave == "Leave: the gate is shut"


def test_a_cost_counts_the_cards_and_tokens_that_are_given_up(tmp_path):
    table = Table(written(tmp_path, SHOP))
    costs = {offer.label: table.foresight().cost(offer.number) for offer in table.offers()}
    assert costs == {"Burn": "Oil −2", "Unlock": "Key −1", "Sell Oil": "", "Rob": ""}


def test_the_terminal_explains(tmp_path):
    typed = "odds march\nstrike\nwhy\n"
    said = rulewright("play", written(tmp_path, RAID), "--seed", 1, typed=typed).stdout
    for text in ("March  [Time −2 to −4]", "Leave: the gate is shut", "50%  Time −2", "(Banner)"):
        assert text in said


@pytest.mark.parametrize(
    "steps",
    [
        "the party loses n time",
        "time -= n",
        "time -= player_2.plan",
        "if player_2.plan is 1: time -= 5",
        "if n is 1: stop\n    time -= 5",
        "repeat n times: time -= 1",
        "let c = top of box\n    time -= c.harm\n    show c",
        "show top of box\n    time -= (top of box).harm",
        "for each c in box where harm > 1: time -= 1",
    ],
)
def test_nothing_that_explains_depends_on_a_secret(tmp_path, steps):
    file, seen = written(tmp_path, SPY.replace("STEPS", steps)), []
    for idea in (0, 1):
        table = Table(file)
        assert table.session.graph.plain
        table.session.move(idea)
        go = table.number("Go")
        foresight = table.foresight()
        seen.append((table.reasons(), table.ruled_out(), foresight.cost(go), foresight.odds(go)))
    assert seen[0] == seen[1]
    assert table.reasons(1)[-1] == ["It depends on something that is hidden from you."]
    assert table.reasons(2)[-1][0].startswith("Dawn: If ")


@pytest.mark.parametrize(
    "game",
    [
        *(pytest.param(text, id=text.split('"')[1]) for text in (PARLOUR, MARKET, COUNCIL)),
        ROOT / "examples" / "kuhn_poker.rules",
        *(
            pytest.param(name, marks=pytest.mark.long)
            for name in ("cluckthulhu", "duel", "drowned_observatory")
        ),
    ],
)
def test_a_game_plays_the_same_whether_or_not_it_explains_itself(tmp_path, game):
    table = Table(written(tmp_path, game) if "\n" in str(game) else game)
    explained, rng = table.session, random.Random(1)
    plain = Session(explained.graph.plain, 1)
    for _ in range(150):
        for session in (explained, plain):
            session.run()
        if plain.status != "choice":
            break
        offered = table.offers(viewers := 1 << plain.seat >> 1 or plain.graph.everyone)
        assert offered == offers(plain.machine, plain.viewer(viewers), table.localizer)
        number = rng.choice(offered).number
        for session in (explained, plain):
            session.move(number)
    assert explained.record() == plain.record()
    for viewers in (1, plain.graph.everyone):
        assert table.log(viewers) == lines(plain.entries, viewers, table.localizer)


MODIFIED = """
game "Modified"
extend player:
    life "Life": 0 to 99 = 50
    might "Might": 0 to 9 = 3
effect {p: player} loses {n: number} life: p.life -= n
value the power of {p: player}: p.might
modify the power of {p} by 1
card rage "Rage":
    %s
phase round {n: number} "Round {n}":
    %s
    player_1 loses the power of player_1 life
    player_1.might = 0
play:
    round 1
    player_1 chooses x from 1 to 2
    end in a draw
"""


@pytest.mark.parametrize(
    ("standing", "step", "begins"),
    [
        ("modify the power of {p} times 2", "do nothing", "8 = 3 (Might) + 1 + 4 (Rage)"),
        ("modify the power of {p} to 7", "do nothing", "8 = 3 (Might) + 4 (Rage) + 1"),
        ("modify the power of {p} to at most 2", "do nothing", "2 = 3 (Might) + 1 − 2 (Rage)"),
        ("modify the power of {p} to at least 2", "do nothing", "4 = 3 (Might) + 1"),
        ("copies 1", "modify the power of {p} by 5 until round ends", "9 = 3 (Might) + 5 (Until"),
    ],
)
def test_the_parts_of_a_modified_number_add_up_to_it(tmp_path, standing, step, begins):
    table = Table(written(tmp_path, MODIFIED % (standing, step)))
    (line,) = (line for line in table.log() if "loses" in line.text)
    (said,) = (worked_out(one, 1, table.writer) for one in line.message.sums)
    assert said.startswith(begins) and "{" not in said
    assert line.text == f"Player 1 loses {begins[0]} life."
    assert table.reasons()[-1][0].startswith("Round X: ")


TOLL = """
game "Toll"
players 2
kind route "Route":
    owner "Owner": player
route pass_road "The pass"
extend player:
    life "Life": 0 to 9 = 9
effect {p: player} loses {n: number} life: p.life -= n
before {p} loses {n} life:
    p may choose r from routes:
        r.owner = p
        cancel
play:
    %s
    player_2 chooses x from 1 to 2
    end in a draw
"""


def test_whoever_answers_out_of_turn_is_told_to_what_and_an_owner_shows(tmp_path):
    table = Table(written(tmp_path, TOLL % "player_2 loses 3 life"))
    assert table.log(2)[-1].text == "About to happen: Player 2 loses 3 life."
    table.session.move(0)
    assert "The pass, owner: Player 2." in [line.text for line in table.log()]
    drawn = TextTable(table.session.viewer(1), table.localizer).lines()
    assert "The pass (Owner: Player 2)" in "".join(drawn)


def test_what_is_about_to_happen_keeps_its_secrets(tmp_path):
    steps = "player_1 secretly chooses n from 3 to 4\n    player_2 loses n life"
    table = Table(written(tmp_path, TOLL % steps))
    table.session.move(0)
    assert table.log(2)[-1].text == "About to happen: Player 2 loses something life."


def test_a_name_that_begins_like_a_possessive_keeps_its_capital(tmp_path):
    rules = 'game "G"\nkind relic is a card "Relic":\n    face down\n'
    rules += 'relic lady "Our Lady of the Sea"\nrelic hat "Your best hat"\n'
    table = Table(written(tmp_path, rules + "play:\n    show lady, hat\n    end in a draw\n"))
    assert table.log()[0].text == "Shown to all: Our Lady of the Sea and your best hat."
