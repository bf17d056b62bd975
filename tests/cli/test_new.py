"""`rulewright new` starts a game that works as it is."""

import json

import pytest

from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.scaffold.languages import only_in
from rulewright.dsl.driver import compile_game
from rulewright.dsl.source.project import BUNDLED, bundled_names
from support.messages import shows
from support.programs import sound
from support.tables import rulewright

RULESETS = [None, *(file.parent.name for file in sorted(BUNDLED.glob("*/starter.rules")))]
OWN = {
    "race.rules": 'ruleset "Race"\ninclude "parts/track.rules"\nplay:\n    end in a draw\n',
    "parts/track.rules": 'kind lap "Lap":\n    icon flag\n    picture "lap.svg"\n',
    "parts/lap.svg": "<svg/>",
    "icons/flag.svg": "<svg/>",
    "starter.rules": 'scenario "Monza":\n    text "Fast."\nuse race\nlap first_lap "First"\n',
    "diary.txt": "Not part of it.",
}


def new(path, ruleset=None, *more):
    result = rulewright("new", path, *(["--use", ruleset] if ruleset else []), *more, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["files"]


def tree(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


@pytest.fixture
def own(tmp_path):
    for name, text in OWN.items():
        (file := tmp_path / "race" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return tmp_path / "race"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_what_it_starts_checks_passes_its_examples_plays_and_builds(ruleset, tmp_path, long):
    game = tmp_path / "my game"
    new(game, ruleset, "--lang", "en", "--lang", "fr")
    quick = [] if long else ["--quick"]
    built = rulewright("build", game, "--out", tmp_path / "out", *quick, "--json")
    assert (built.exit_code, json.loads(built.stdout)["findings"]) == (0, []), built.output
    assert {"rules.pdf", "cards.pdf", "play.html"} <= set(tree(tmp_path / "out"))
    suite = run_examples(compile_game(game), lambda example: example.home.module == "my game")
    assert [result.failure for result in suite.results] == [None]
    played = rulewright("play", game, "--seed", 1, typed="1\n" * 4)
    assert played.exit_code == 0, played.output
    assert rulewright("fmt", "--check", game).exit_code == 0


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    "ruleset", [*RULESETS[:2], *(pytest.param(r, marks=pytest.mark.long) for r in RULESETS[2:])]
)
def test_in_one_language_it_has_no_finding_and_no_word_of_the_other(ruleset, language, tmp_path):
    (file,) = new(tmp_path / "game", ruleset, "--lang", language)
    assert json.loads(rulewright("check", file, "--quick", "--json").stdout)["findings"] == []
    program = sound(compile_game(file))
    own = [
        thing for thing in program.things if thing and thing.title and thing.home.module == "game"
    ]
    assert {version.language for thing in own for version in thing.title.text.versions} == {
        language
    }


def test_each_bundled_ruleset_has_a_starter():
    """But for those that only add words to a game."""
    roles = {
        name: (BUNDLED / name / f"{name}.rules").read_text("utf-8") for name in bundled_names()
    }
    rulesets = {name for name, text in roles.items() if text.startswith("ruleset")}
    assert rulesets - {"standard", "elimination", "puzzles", "tiles"} == set(RULESETS[1:])


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        (["en"], 'effect a:\n    say "b"\n        "c"  # "d" fr "e"\nrow "x"\n'),
        (
            ["fr"],
            'effect a:\n    "A"\n    gender fr feminine\n    say "B"  # "d" fr "e"\nrow "x"\n',
        ),
    ],
)
def test_keeping_one_language(languages, expected):
    text = (
        'effect a:\n    fr "A"\n    gender fr feminine\n'
        '    say "b"\n        "c"\n        fr "B"  # "d" fr "e"\nrow "x"\n'
    )
    assert only_in(languages, text, "en") == expected


@pytest.mark.parametrize(
    ("name", "more", "title"),
    [
        ("l'île_perdue", [], "L'île perdue"),
        ("a.rules", ["--title", 'A "{goal}" \\1\nb'], 'A "{goal}" \\1 b'),
    ],
)
def test_the_title_is_only_text(tmp_path, name, more, title):
    (file,) = new(tmp_path / name, None, *more)
    assert sound(compile_game(file)).root.title.text.versions[0].parts == (title,)


def test_a_ruleset_of_ones_own_is_copied_in_with_all_that_it_needs(own, tmp_path):
    new(tmp_path / "spa", own)
    made = tree(tmp_path / "spa")
    assert set(made) == {"spa.rules", *OWN} - {"starter.rules", "diary.txt"}
    assert made["spa.rules"].decode() == OWN["starter.rules"].replace("Monza", "Spa")
    sound(compile_game(tmp_path / "spa"))


def test_a_scenario_beside_its_ruleset_is_one_file(own):
    assert new(own / "spa.rules", own / "race.rules") == [str(own / "spa.rules")]


def test_a_game_with_no_starter_is_used_as_it_stands(own, tmp_path):
    (own / "starter.rules").unlink()
    new(tmp_path / "spa", own)
    assert (tmp_path / "spa" / "spa.rules").read_text() == 'scenario "Spa"\nuse race\n'


@pytest.mark.parametrize("there", ["spa.rules", "icons/flag.svg"])
def test_it_never_overwrites_and_then_writes_nothing(own, tmp_path, there):
    (file := tmp_path / "spa" / there).parent.mkdir(parents=True)
    file.write_text("Mine.")
    result = rulewright("new", tmp_path / "spa", "--use", own)
    assert result.exit_code == 2 and shows(result.stderr, "writing.already-there")
    assert tree(tmp_path / "spa") == {there: b"Mine."}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x", "--use", "time_storis"], "did you mean `time_stories`?"),
        (["x", "--use", "standard"], "starter.rules"),
        (["x", "--lang", "de"], "it has en, fr"),
        (["other/race", "--use", "race"], "choose another name"),
        (["race/diary.txt"], "not a folder"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(own, monkeypatch, arguments, cause):
    monkeypatch.chdir(own.parent)
    before = tree(own.parent)
    result = rulewright("new", *arguments)
    assert (result.exit_code, tree(own.parent)) == (2, before)
    assert cause in result.stderr
