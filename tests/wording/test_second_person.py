"""A designer's wording in the third person, said to the player who carries it out."""

import shutil

import pytest

from rulewright.compiler.wording.language import load
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.second_person import YOU, NeedsThirdPerson, as_order, resolved
from rulewright.compiler.wording.voice import scope_of
from support.programs import ROOT, program
from support.worded import entry, outline

FRENCH = """
    achète achetez, acquiert acquérez, annonce annoncez, appelle appelez, atteint atteignez,
    bat battez, boit buvez, cède cédez, choisit choisissez, combat combattez, complète complétez,
    construit construisez, court courez, cueille cueillez, découvre découvrez, défait défaites,
    défend défendez, déploie déployez, détruit détruisez, dit dites, écrit écrivez, élève élevez,
    envoie envoyez, fuit fuyez, gèle gelez, guérit guérissez, inflige infligez, jette jetez,
    joue jouez, lit lisez, mène menez, met mettez, obtient obtenez, paie payez, perd perdez,
    perçoit percevez, poursuit poursuivez, prend prenez, produit produisez, protège protégez,
    reçoit recevez, récupère récupérez, règle réglez, rejoint rejoignez, reprend reprenez,
    résout résolvez, révèle révélez, sacrifie sacrifiez, sert servez, sort sortez,
    subit subissez, survit survivez, va allez, vainc vainquez, vend vendez, voit voyez
"""
ENGLISH = (
    "buys buy, carries carry, does do, draws draw, goes go, passes pass, pushes push, ties tie"
)


@pytest.mark.parametrize(("code", "verbs"), [("fr", FRENCH), ("en", ENGLISH)], ids=["fr", "en"])
def test_verbs_become_orders(code, verbs):
    language = load(code)
    for third, order in map(str.split, verbs.split(",")):
        said = as_order(language, resolved(language, (f"{YOU} {third} 2",)))
        assert plain(said) == f"{order} 2"


@pytest.mark.parametrize(
    ("code", "third", "second"),
    [
        ("fr", "@ se défait de la clé", "défaites-vous de la clé"),
        ("fr", "@ s'empare du pot", "emparez-vous du pot"),
        ("fr", "@ n'a pas de clé", "vous n'avez pas de clé"),
        ("fr", "@ peut rejouer", "vous pouvez rejouer"),
        ("fr", "le total de la main de @", "le total de votre main"),
        ("fr", "ajoutez 1 aux points de @", "ajoutez 1 à vos points"),
        ("fr", "les cartes que @ doit jouer", "les cartes que vous devez jouer"),
        ("en", "the player to the left of @", "the player to your left"),
        ("en", "the bank gives @ coins", "the bank gives you coins"),
        ("en", "@ wins", "you win"),
    ],
)
def test_the_words_around_you_agree(code, third, second):
    language = load(code)
    assert plain(as_order(language, resolved(language, (third.replace("@", YOU),)))) == second


def test_a_french_object_is_not_left_after_its_verb():
    with pytest.raises(NeedsThirdPerson):
        resolved(load("fr"), (f"un piège retient {YOU}",))


GAME = """
game "Well"
players 2
zone hand "Hand" fr "Main" for each player: cards
extend player:
    coins "Coins" fr "Pièces": 0 to 9
effect {{p: player}} acts:
    "{english}" fr "{french}"
    print obvious
    p.coins += 1
phase turn of {{p: player}} "A turn" fr "Un tour":
    p acts
    p.coins -= 1
play:
    repeat 3 times:
        for each player:
            turn of player
    end in a draw
"""


@pytest.mark.parametrize(
    ("english", "french", "in_english", "in_french"),
    [
        (
            "{p} adds a card to their hand",
            "{p} ajoute une carte à sa main",
            "Add a card to your hand. Pay 1 coin.",
            "Ajoutez une carte à votre main. Payez 1 pièce.",
        ),
        (
            "{p} draws a card and discards it",
            "{p} pioche une carte puis la défausse",
            "The player draws a card and discards it. They lose 1 coin.",
            "Le joueur pioche une carte puis la défausse. Il perd 1 pièce.",
        ),
        (
            "{p} sorts the cards by their worth",
            "{p} vend une carte à son prix",
            "The player sorts the cards by their worth. They lose 1 coin.",
            "Le joueur vend une carte à son prix. Il perd 1 pièce.",
        ),
    ],
)
def test_a_rule_has_one_voice_and_takes_no_risk(english, french, in_english, in_french):
    game = program(GAME.format(english=english, french=french))
    assert entry(game, "turn") == f"A turn {in_english}"
    assert entry(game, "turn", "fr") == f"Un tour {in_french}"


def test_a_file_of_words_of_the_first_release_gives_no_english(tmp_path):
    """It lacks the newer turns of phrase, so each of its own sentences stands in for them."""
    folder = tmp_path / "languages"
    folder.mkdir()
    shutil.copy(ROOT / "tests/release/stored/formats/languages/es.toml", folder)
    game = program(GAME.format(english="{p} acts", french="{p} agit"))
    writer = Writer(Localizer(game, "es", folder))
    asked = []
    words = writer.localizer.language.words
    writer.localizer.language.words = Recording(words, asked)
    for phrase in (game.play, next(each for each in game.phrases if each.role == "phase")):
        assert outline(writer, scope_of(writer, phrase), phrase)
    assert "rules.stock.subtract" in asked
    assert not {"rules.your", "rules.turns.counted", "rules.turns.each"} & set(asked)


class Recording(dict):
    def __init__(self, words, asked):
        super().__init__(words)
        self.asked = asked

    def __getitem__(self, key):
        self.asked.append(key)
        return super().__getitem__(key)
