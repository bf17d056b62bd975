"""Agreement, elision and spacing. What is expected is the grammar of each language."""

import tomllib

import pytest

from rulewright.compiler.wording.language import BUNDLED, load
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.driver import WrongCall
from support.messages import refused
from support.programs import program

NBSP, THIN = "\u00a0", "\u202f"
THINGS = """
ruleset "Noms"
language fr
kind piece "Pièce"
token coin "Coin" en "Coin": gender fr masculine
token cle "Clé"
token epee "Épée"
token hache "Hache"
token huile "Huile"
token heros "Héros"
token anneau "Anneau"
token port "Le port"
token ile "L'île"
token quais "Les quais"
token topazes "Les topazes"
token topaze "Topaze"
token relique "Relique": gender fr feminine
token oeil "Œil":
    gender fr masculine
    plural "Yeux"
token cheval "Cheval"
token sac "Sac de blé"
track points "Points" en "Points": 0 to 9
"""


def said(*texts, language="fr"):
    rules = THINGS + "".join(f'term "{text}"\n' for text in texts)
    localizer = Localizer(program(rules), language)
    return [localizer.text(term, capital=False) for term in localizer.program.passages]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "0 points, 1 point, 2 points"),
        ("en-GB", "0 points, 1 point, 2 points"),
        ("fr", "0 point, 1 point, 2 points"),
        ("fr-CA", "0 point, 1 point, 2 points"),
        ("fr_FR", "0 point, 1 point, 2 points"),
        ("FR_fr.UTF-8", "0 point, 1 point, 2 points"),
    ],
)
def test_zero_one_and_two(language, expected):
    text = ", ".join(f"{{{n}}} {{{n}: point|points}}" for n in (0, 1, 2))
    localizer = Localizer(program(f'ruleset "R"\nterm "{text}" fr "{text}"'), language)
    assert localizer.text(localizer.program.passages[0]) == expected


def test_articles_elision_and_contraction():
    cases = {
        "{the epee}": "l'Épée",
        "{the hache}": "la Hache",
        "{the huile}": "l'Huile",
        "{the heros}": "le Héros",
        "{a epee}, {a anneau}": "une épée, un anneau",
        "près de {port}": "près du port",
        "près de {ile}": "près de l'île",
        "près de {quais}": "près des quais",
        "va à {port}": "va au port",
        "va à {ile}": "va à l'île",
        "va à {quais}": "va aux quais",
        "va à {the cle}": "va à la Clé",
        "plus que {a epee}": "plus qu'une épée",
        "pas de {huile}": "pas d'Huile",
        "pas de {hache}": "pas de Hache",
        "De {port} à {ile}": "Du port à l'île",
    }
    assert said(*cases) == list(cases.values())


def test_plurals_and_agreement():
    cases = {
        "{amount 0 of cle}": "0 clé",
        "{amount 2 of cle}": "2 clés",
        "{amount 2 of anneau}": "2 anneaux",
        "{amount 2 of cheval}": "2 chevaux",
        "{amount 2 of oeil}": "2 yeux",
        "{amount 2 of sac}": "2 sacs de blé",
        "{relique: perdu|perdue}": "perdue",
        "{quais: perdu|perdue|perdus|perdues}": "perdus",
        "{topazes: perdu|perdue|perdus|perdues}": "perdu(e)s",
        "{(cle, epee): perdu|perdue|perdus|perdues}": "perdues",
        "{(cle, port): perdu|perdue|perdus|perdues}": "perdus",
        "{(port, ile, quais)}": "le port, l'île et les quais",
    }
    assert said(*cases) == list(cases.values())


def test_with_no_gender_the_wording_is_neutral_and_still_correct():
    assert said("prenez {the topaze}", "prenez {a topaze}", "{topaze: perdu|perdue}") == [
        f"prenez le jeton «{NBSP}Topaze{NBSP}»",
        "prenez un(e) topaze",
        "perdu(e)",
    ]


@pytest.mark.parametrize(("language", "thin"), [("fr", THIN), ("fr_FR", THIN), ("fr-CA", "")])
def test_spacing(language, thin):
    expected = f"Quoi{thin}? Ceci{NBSP}: «{NBSP}oui{NBSP}»{thin}; à 12:30{thin}!"
    typed = ("Quoi? Ceci: «oui»; à 12:30!", "Quoi ? Ceci : « oui » ; à 12:30 !")
    assert said(*typed, language=language) == [expected] * 2


def test_a_text_with_no_translation_keeps_its_own_spacing():
    localizer = Localizer(program('ruleset "R"\nterm "Why: so!"'), "fr")
    assert localizer.text(localizer.program.passages[0]) == "Why: so!"


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("coin", "coins"),
        ("box", "boxes"),
        ("ruby", "rubies"),
        ("key", "keys"),
        ("wolf", "wolves"),
        ("hero", "heroes"),
        ("die", "dice"),
        ("gold", "gold"),
        ("flask of oil", "flasks of oil"),
        ("cactus", None),
    ],
)
def test_english_plurals_are_right_or_not_guessed(one, many):
    assert load("en").plural(one) == many


@pytest.mark.parametrize(
    ("code", "why"), [("de", "translating.no-words"), ("français", "translating.bad-code")]
)
def test_a_language_that_cannot_be_printed(code, why):
    with refused(WrongCall, why):
        load(code)


def test_french_has_every_entry_and_every_rule_that_english_has():
    english, french = (
        tomllib.loads((BUNDLED / f"{c}.toml").read_text("utf-8")) for c in ("en", "fr")
    )

    def keys(table):
        return {k: keys(v) if isinstance(v, dict) else None for k, v in table.items()}

    assert english.pop("grammar").keys() == french.pop("grammar").keys()
    assert keys(english) == keys(french)
