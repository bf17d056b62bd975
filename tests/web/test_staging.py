"""The page says why, prices its choices, and shows what a move did."""

from rulewright.compiler.play.choice_labels import offers
from rulewright.compiler.play.explanations import reasons_for, ruled_out
from rulewright.compiler.play.foresight import Foresight
from rulewright.compiler.play.log import lines
from rulewright.compiler.play.save_file import from_json
from rulewright.compiler.play.session import replay
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from support.pages import NOUGHTS, log_in_python
from support.programs import ROOT
from support.tables import RAID, SHOP, written

TRICK = """
game "Trick"
players 2
card pawn "Pawn":
    copies 4
card clue "Clue"
die luck "Luck":
    faces 1, 2
zone pack: cards, in order
    starts with cards except clue
zone hand "Hand" for each player: cards, seen by owner
zone laid "Laid" for each player: cards
zone won "Won": cards, face down
zone desk "Desk": cards, face down
    starts with clue

play:
    for each player: draw 2 from pack to player.hand
    for each player:
        player chooses c from player.hand
        move c to player.laid
    for each player: move player.laid to won
    roll luck as n
    player_1 chooses c from player_1.hand
    show clue to player_1
    group chooses n from 1 to 2
    end in a draw
"""


def test_the_page_explains_as_the_terminal_does(opened, tmp_path):
    tab, graph = opened(written(tmp_path, RAID))
    page = tab.start().page
    for label in ("March", "Drop", "Drop", "Read", "Strike"):
        page.click(f".offer:has-text('{label}')")
    session, localizer = replay(graph, from_json(tab.kept())).explained(), Localizer(graph.program)
    writer, viewer = Writer(localizer), session.viewer(3)
    assert tab.log() == log_in_python(graph, tab.kept(), 3)
    offered, foresight = (
        offers(session.machine, viewer, localizer),
        Foresight(session, 3, localizer),
    )
    assert tab.offers() == [offer.label for offer in offered]
    assert tab.texts(".cost") == [cost for o in offered if (cost := foresight.cost(o.number))]
    assert tab.texts(".excluded p") == ruled_out(session.remarks, 3, viewer.sees, writer)
    page.evaluate("document.querySelectorAll('.why').forEach((button) => button.click())")
    told = (line for line in lines(session.entries, 3, localizer) if line.key != "phase")
    reasons = [one for line in told for one in reasons_for(line.message.cause, 3, writer)]
    assert [text.replace(" — ", ": ") for text in tab.texts(".reasons p")] == reasons != []
    assert tab.texts(".parts") == ["4 = 1 (Might) + 2 (Banner) + 1"]
    assert tab.texts(".card[aria-label='Wolf'] .mark, .piece .modified b, .running b") == [
        "4",
        "Target",
        "3",
    ]


def test_a_choice_says_which_things_it_gives_up(opened, tmp_path):
    tab, _ = opened(written(tmp_path, SHOP))
    assert tab.start().texts(".cost") == ["Oil −2", "Key −1"]


def test_reasons_and_chances_are_reached_by_the_keyboard(opened, tmp_path):
    tab, _ = opened(written(tmp_path, RAID))
    page = tab.start().page
    tab.press("?")
    assert tab.texts(".chance:has(span) b")[-3:] == ["50%", "25%", "25%"]
    for key in ("Escape", "1"):
        tab.press(key)
        page.wait_for_selector("dialog", state="detached")
    page.focus(".lines")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        tab.press(key)
    assert tab.texts(".reasons p") == ["The march — Roll the pace die, and lose that much time."]


def test_the_trick_and_the_dice_are_seen_and_a_card_is_read_again(opened, tmp_path):
    tab, _ = opened(written(tmp_path, TRICK))
    page = tab.start().page
    for _ in range(2):
        page.click(".curtain button")
        page.click(".offer")
    assert tab.texts(".curtain .gathered .badge") == ["1", "2"]
    assert page.locator(".curtain .die").count() == 1
    for button in (".curtain button", ".offer", ".done"):
        page.click(button)
    assert page.locator(".gathered, .card[aria-label='Clue']").count() == 0
    page.click(".rereaders >> text=Player 1")
    page.click(".curtain button")
    page.wait_for_selector(".card[aria-label='Clue']")
    page.click(".done")
    page.click("#bar .menu")
    page.uncheck("[name=curtains]")
    assert tab.texts("#asking h2") == ["Choose together"]
    assert page.locator(".card[aria-label='Clue']").count() == 1


def test_the_winning_line_shows(opened):
    page = opened(NOUGHTS)[0].start().page
    for square in ("a1", "a2", "c3", "a3", "b2"):
        page.click(f".cell[aria-label='{square}']")
    points = page.get_attribute(".winning", "d")[1:].split("L")
    assert sorted(points) == ["100,-100", "200,-200", "300,-300"]


def test_a_piece_is_dragged(opened):
    tab, _ = opened(ROOT / "examples" / "breakthrough.rules")
    page = tab.start().page
    for target in ("d5", "e3"):
        page.drag_and_drop(".cell[aria-label^='d2']", f".cell[aria-label='{target}']", steps=3)
    assert tab.texts("#log .chooses > span") == ["Player 1 chooses: d2 to e3."]
