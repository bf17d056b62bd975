"""With `--lang fr`, a French locale or a French game, a command answers in French."""

import json
import re

import pytest
from click.testing import CliRunner

from rulewright.compiler import RulesError, WrongCall, load
from rulewright.compiler.cli import main
from rulewright.compiler.reader_language import system_language
from rulewright.dsl.diagnostics.catalogue import speaking
from rulewright.dsl.diagnostics.message import Message

COIN = """game "Coin"
die coin: faces 1, 2
track tosses: 0 to 9
play:
    player_1 chooses:
        option toss: roll coin as side
        option wait
    player_1 wins
example "It ends":
    when play begins
    choose wait
    then player_1 has won
"""
SLIP = COIN.replace("player_1 wins", "toses = 1")
IN_FRENCH = "rien ici ne s'appelle `toses`"
IN_ENGLISH = "nothing here is called `toses`"


def french(rules):
    return rules.replace("\n", "\nlanguage fr\n", 1)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def said(rules, *words, **environment):
        (tmp_path / "coin.rules").write_text(rules, "utf-8")
        result = CliRunner().invoke(main, words, env=environment)
        return result.output.replace("\u00a0", " ")

    return said


FRENCH_LOCALE = {"LANGUAGE": None, "LC_ALL": "fr_FR.UTF-8"}


@pytest.mark.parametrize(
    ("rules", "flags", "environment", "expected"),
    [
        (SLIP, [], {}, IN_ENGLISH),
        (SLIP, ["--lang", "fr-CA"], {}, IN_FRENCH),
        (SLIP, [], FRENCH_LOCALE, IN_FRENCH),
        (french(SLIP), [], {}, IN_FRENCH),
        (french(SLIP), ["--lang", "en"], FRENCH_LOCALE, IN_ENGLISH),
    ],
)
def test_the_flag_comes_before_the_game_and_the_locale(run, rules, flags, environment, expected):
    for command in ("check", "test"):
        assert expected in run(rules, command, "coin.rules", *flags, **environment)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "fr"),
        ({"LANG": "fr_FR", "LC_MESSAGES": "en_GB"}, "en"),
        ({"LANG": "de_DE", "LANGUAGE": "de:fr:en"}, "fr"),
        ({"LC_ALL": "C.UTF-8", "LANGUAGE": "fr"}, "en"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_locale_is_read_as_gettext_reads_it(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("check coin.rules --quick", "à la lecture des règles."),
        ("test coin.rules", "1 exemple réussi."),
        ("odds coin.rules", "100,00 %"),
        ("solve coin.rules", "peut gagner à coup sûr"),
        ("simulate coin.rules --games 1000 --jobs 1", "1 000 parties, 1 joueur"),
        ("graph coin.rules", "ligne 5"),
        ("fmt coin.rules", "1 fichier est en ordre."),
        ("explain deadlock", "Le remède habituel :"),
        ("new verger", "Le jeu fonctionne tel quel."),
    ],
)
def test_each_command_reports_in_french(run, words, expected):
    assert expected in run(COIN, *words.split(), "--lang", "fr")


def test_what_programs_compare_is_the_same_in_french(run):
    english, other = (
        json.loads(run(SLIP, "check", "coin.rules", "--quick", "--json", "--lang", code))
        for code in ("en", "fr")
    )
    words = {"message": IN_FRENCH, "hint": "vouliez-vous dire `tosses`\u00a0?"}
    assert other == english | {"findings": [english["findings"][0] | words]}


@pytest.mark.parametrize(
    ("code", "own", "other"), [("fr", "La partie", "A game"), ("en", "A game", "La partie")]
)
def test_a_new_game_has_its_comments_in_one_language(run, tmp_path, code, own, other):
    run(COIN, "new", "new.rules", "--lang", code)
    comments = re.findall("#.*", (tmp_path / "new.rules").read_text("utf-8"))
    assert any(line.startswith(f"# {own}") for line in comments)
    assert not [line for line in comments if other in line or "fr:" in line]


def test_the_python_api_follows_its_language(tmp_path):
    (file := tmp_path / "coin.rules").write_text(SLIP)
    with pytest.raises(RulesError, match=r"^erreur\[unknown-name\]") as raised:
        load(file, language="fr")
    assert raised.value.diagnostics[0].message == IN_FRENCH
    file.write_text(COIN.replace("    player_1 wins", "    player_1 wins\n    tosses = 1"))
    with pytest.raises(WrongCall, match="ce jeu n'a pas de variante"):
        load(file, variants="other", language="fr")
    reports = [load(file, language=code).check(quick=True) for code in ("fr", None)]
    assert "la partie n'arrive jamais à cette étape" in [d.message for d in reports[0].diagnostics]
    assert "play never goes on to this step" in [d.message for d in reports[1].diagnostics]


def test_words_merge_at_the_edge_of_our_own_messages_but_not_of_a_designers_text():
    with speaking("fr"):
        group = Message("examples.the-group")
        assert "proposés au groupe" in str(Message("examples.nothing-on-offer", chooser=group))
        assert "à le Kid" in str(Message("examples.nothing-on-offer", chooser="le Kid"))


def test_a_claim_is_reported_by_its_french_title(run):
    rules = COIN + 'always "Few tosses" fr "Peu de lancers": tosses < 9\n'
    assert "Peu de lancers" in run(rules, "check", "coin.rules", "--all-claims", "--lang", "fr")


def test_a_scenario_with_no_victory_is_told_so_at_its_own_heading(run):
    rules = 'scenario "Yard"\nuse time_stories\nfirst_location = yard\nlocation yard:\n    card A\n'
    rules += "characteristic wits\nreceptacle ana: dice: 3 wits\nreceptacle bob: dice: 2 wits\n"
    said = run(rules, "check", "coin.rules", "--quick", "--lang", "fr")
    assert "personne ne peut gagner\n  coin.rules:1:1" in said
    assert "`ending sortie: victory`" in said


@pytest.mark.parametrize(
    "words", ["play --players 9", "check --set nothing=1", "print cards --out cards.doc"]
)
def test_a_french_game_refuses_a_wrong_call_in_french(tmp_path, words):
    (tmp_path / "jeu.rules").write_text('game "Jeu"\nlanguage fr\nplay: end in a draw\n')
    command, *rest = words.split()
    result = CliRunner().invoke(main, [command, str(tmp_path / "jeu.rules"), *rest])
    assert result.exit_code == 2 and result.output.startswith("erreur")


@pytest.mark.parametrize(
    ("language", "said"), [("fr", "`ana` est sans vie"), ("en", "is lifeless")]
)
def test_a_rulesets_own_check_speaks_the_readers_language(run, language, said):
    rules = COIN + "kind hero:\n    life: 0 to 9\n    warning lifeless if life is 0\n"
    rules += '        "{this} is lifeless" fr "{this} est sans vie"\nhero ana\n'
    assert said in run(rules, "check", "coin.rules", "--quick", "--lang", language)
