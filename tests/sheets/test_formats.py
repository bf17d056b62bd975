"""What each format says when it is read back."""

import os
import re
import subprocess
import sys

import pytest

from rulewright.compiler.errors import RulesError
from rulewright.dsl.program.claims import Setup
from support.messages import refused
from support.sheets import FORMATS, Page, html_of, pages, read, sheets, sizes

RACE = """
game "Race" fr "La Course"
players 2
setting goal "Goal" fr "But": 1 to 99 = GOAL
extend player:
    points "Points" fr "Points": 0 to 200
die cube "Die" fr "Dé": faces 1, 2, 3
phase turn of {p: player} "A turn" fr "Un tour":
    p chooses:
        option run "Run" fr "Courir":
            roll cube as pips
            p.points += pips
        option rest "Rest" fr "Souffler"
    if p.points >= goal:
        p wins
play:
    repeat:
        for each player:
            turn of player
term "Finish" fr "Arrivée":
    text "It lies at {goal} points." fr "Elle est à {goal} points."
variant long "Long race" fr "Course longue":
    goal += 10
"""
TYPED = [
    "#let x = 1",
    "<script>alert(1)</script>",
    "{{ x }}",
    "{% if x %}",
    "*one* and **two**",
    "_a_ `b` ~~c~~ [d](e) $f$ @g",
    "&amp; | // h",
    "= i -- j --- k",
]


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_changed_number_changes_wherever_it_is_stated(language, format_):
    before, after = (sheets(RACE.replace("GOAL", goal), language) for goal in ("37", "58"))
    # How to win, the turn and the glossary; then the last two again in the variant.
    for printed, stated, longer in ((before, "37", "47"), (after, "58", "68")):
        figures = re.findall(r"\b\d\d\b", read(printed.rules(format_), format_))
        assert sorted(figures) == [stated] * 3 + [longer] * 2
        # The turn, and how to win.
        assert re.findall(r"\b\d\d\b", read(printed.reference(format_), format_)) == [stated] * 2


@pytest.mark.parametrize("setup", [Setup(variants=("long",)), Setup(settings=(("goal", "47"),))])
def test_a_chosen_variant_or_setting_changes_the_text(setup):
    printed = sheets(RACE.replace("GOAL", "37"), setup=setup)
    for pdf in (printed.rules(), printed.reference()):
        assert "at least 47 points" in read(pdf, "pdf")
        assert "37" not in read(pdf, "pdf")


@pytest.mark.parametrize("format_", FORMATS)
def test_text_prints_as_typed(format_):
    text = 'game "#let <b>*T*"\nkind relic "Relic":\n    print cards\n'
    for number, typed in enumerate(TYPED):
        quoted = '"' + typed.replace("{%", "\\{%") + '"'
        text += f"relic r{number} {quoted}:\n    text {quoted}\n"
    text += 'rule "Last":\n    text "2024. A year"\n    text "- a dash"\n    text "> more"\n'
    printed = sheets(text)
    for content in (printed.rules(format_), printed.reference(format_)):
        words = read(content, format_)
        assert "#let <b>*T*" in words
        for typed in TYPED:
            assert words.casefold().count(typed.casefold()) >= 2, typed
        if format_ != "pdf":
            assert not {"script", "b", "s", "code"} & {
                t for t, _ in Page(html_of(content, format_)).tags
            }
    words = read(printed.rules(format_), format_)
    assert "2024. A year - a dash > more" in words


@pytest.mark.parametrize(
    ("hint", "paper", "size"),
    [
        ("", None, (210, 297)),
        ("", "letter", (215.9, 279.4)),
        ("letter", None, (215.9, 279.4)),
        ("letter", "a4", (210, 297)),
    ],
)
def test_paper_sizes(hint, paper, size):
    heading = f'game "Race":\n    print paper {hint}' if hint else 'game "Race"'
    printed = sheets(
        RACE.replace("GOAL", "9").replace('game "Race" fr "La Course"', heading), paper=paper
    )
    for pdf in (printed.rules(), printed.reference(size="page")):
        assert sizes(pdf) == [pytest.approx(size, abs=0.2)]


def test_the_same_input_gives_the_same_bytes_in_another_process(request):
    script = (
        "import sys, hashlib\n"
        "from rulewright.compiler.print.sheets.printing import Sheets, translation\n"
        "from rulewright.dsl.driver import compile_game\n"
        "s = Sheets(compile_game(sys.argv[1]))\n"
        "made = [f(x) for f in (s.rules, s.reference) for x in ('pdf', 'html', 'markdown')]\n"
        "made.append(translation(s.game, 'es', None))\n"
        "print(*(hashlib.sha256(content).hexdigest() for content in made))"
    )
    game = str(request.path.with_name("market.rules"))
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, game],
            env=os.environ | {"PYTHONHASHSEED": seed, "TZ": zone},
        )
        for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo"))
    )
    assert first == second
    assert len(set(first.split())) == 7


def test_contents_and_cross_references_give_the_right_page():
    filler = "".join(f'rule "Rule {n}":\n    text "{"Some words. " * 30}"\n' for n in range(40))
    text = 'game "Long"\nplay:\n    ending up\n    end in a draw\nchapter "Filling"\n' + filler
    text += 'chapter "Far away"\nphase ending up "Ending up":\n'
    text += '    text "Sound the gong."\n    group chooses n from 1 to 2\n'
    printed = pages(sheets(text).rules())
    (page,) = (number for number, words in enumerate(printed, 1) if "Sound the gong" in words)
    assert page > 2
    assert f"Follow the steps for Ending up (p. {page})" in printed[0]
    assert re.search(rf"Far away[ .]+{page}\b", printed[0])


def test_a_long_word_and_many_lines_all_reach_the_page():
    word = "Donaudampfschifffahrtselektrizitaetenhauptbetriebswerkbauamt"
    lines = "".join(f'    text "Line {n} of it."\n' for n in range(120))
    words = read(sheets(f'game "{word}"\nrule "Long":\n    text "{word}"\n{lines}').rules(), "pdf")
    assert words.replace(" ", "").count(word) >= 2
    assert re.findall(r"Line (\d+) of it", words) == [str(n) for n in range(120)]


def test_a_printed_example_that_fails_stops_the_sheet():
    example = 'example "Wrong":\n    printed\n    then player_1.points is 5\n'
    with refused(RulesError, "examples.fails", title="Wrong"):
        sheets(RACE.replace("GOAL", "9") + example).rules("html")
