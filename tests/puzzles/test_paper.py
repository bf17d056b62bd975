"""On paper a puzzle accepts its answer and nothing else, and no page shows that answer."""

import re

import pytest

from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.document import entries
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from support.programs import compiled, program
from support.sheets import sheets, squeezed
from support.vault import VAULT
from support.worded import card

CELLAR = """
scenario "The cellar"
use time_stories
first_location = yard
receptacle ann "Ann"
receptacle bob "Bob"
clue graffiti "The graffiti"
puzzle safe "The safe":
    answer 427
    needs graffiti
    leads to plans by answer - 400
item rope "The rope"
item plans "The plans"
item lamp "The lamp":
    number 31
location yard "The yard":
    card A "The yard"
    card B "A wall":
        gives graffiti
    card C "The safe":
        option "Turn the dial":
            if reader solves safe:
                reader takes plans
            else:
                group loses 2 time
    card D "The door":
        option "Leave":
            reader gives up plans
            end with out
ending out "Out": victory
"""


def printed_tables(language):
    """Each look-up table as a player reads it: by row, the cell under each heading."""
    for entry in entries(sheets(VAULT, language).lookup_document.opening):
        (table,) = entry.blocks
        heads = [*map(plain, table.head[1:-1]), "verdict"]
        rows = (map(plain, row) for row in table.rows)
        yield {first: dict(zip(heads, cells, strict=True)) for first, *cells in rows}


def accepted(rows, yes):
    """Every answer that ends on a yes. Rows from which no yes can be reached are not followed."""
    hopeful = {number for number, row in rows.items() if row["verdict"] == yes}
    for _ in rows:
        hopeful |= {number for number, row in rows.items() if hopeful & set(row.values())}
    found, waiting = set(), [("", "1")]
    for answer, at in waiting:
        assert len(answer) < len(rows)
        found |= {answer} if rows[at]["verdict"] == yes else set()
        waiting += [(answer + sign, to) for sign, to in rows[at].items() if to in hopeful]
    return found


@pytest.mark.parametrize(("language", "yes"), [("en", "Yes"), ("fr", "Oui")])
def test_a_look_up_table_accepts_just_what_play_does(language, yes):
    tables = list(printed_tables(language))
    wanted = [{"427"}, {"LOGBOOK", "COEURDETE", "HELP"}, {"BB"}]
    assert [accepted(rows, yes) for rows in tables] == wanted
    for rows, answers in zip(tables, wanted, strict=True):
        assert sum(row["verdict"] == yes for row in rows.values()) >= len(answers) + 5
    assert all(row[digit] in tables[0] for row in tables[0].values() for digit in "0123456789")


def test_the_rules_say_which_table_to_use_and_not_the_answer():
    text = sheets(VAULT).rules("markdown").decode()
    assert re.findall(r"in look-up table (\d)", text) == ["1", "2", "3"]
    assert not re.search(r"427|log ?book|hint", text, re.I)


@pytest.mark.parametrize("language", ["en", pytest.param("fr", marks=pytest.mark.long)])
def test_only_the_card_that_an_answer_leads_to_has_its_number(language):
    game = program(CELLAR)
    for name in ("yard.C", "yard.D"):
        assert "plans" in card(game, name, language)
        assert "27" not in card(game, name, language)
    assert squeezed("The safe") in card(game, "plans", language)
    backs = {one.name: plain(one.back.title) for one in Deck(compiled(CELLAR), language).cards}
    assert [backs[name].split()[-1] for name in ("plans", "lamp")] == ["27", "31"]
    assert re.fullmatch(r"\w+ \d\d", backs["rope"])


@pytest.mark.parametrize(("answer", "number"), [(427, 27), (905, 505)])
def test_a_number_follows_the_answer(answer, number):
    game = program(CELLAR.replace("427", str(answer)))
    plans = next(thing for thing in game.things if thing and thing.name == "plans")
    assert Localizer(game).number(plans) == number


def test_the_guide_has_the_answer_and_its_walkthrough_reads_the_clue_first():
    text = Sheets(compiled(CELLAR)).guide("markdown").decode()
    way = text[text.index("### Out") :]
    assert way.index("card B for the clue “The graffiti”") < way.index("“The safe”: 427")
    assert re.search(
        r"The safe \| \*\*427\*\*<br>Item 27 \| The graffiti \(The yard, card B\)", text
    )
