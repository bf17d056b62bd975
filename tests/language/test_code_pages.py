"""Files that have one byte for each character are read rightly, or a warning quotes them."""

import pytest
from babel import Locale

from rulewright.compiler import load
from rulewright.dsl.driver import compile_game
from rulewright.dsl.source.encoding import decode, guessed_encoding
from rulewright.dsl.syntax.formatter import formatted_file

WESTERN = [
    *("It’s a “trap” – run…", "Épée brisée à côté du cœur, où est Noël ?", "Größe, schön"),
    *("¿Qué año? ¡Niño!", "Coração põe você", "Città più così però", "Blåbær", "5 € £3 ½ 2×3"),
    *(
        "It’s",
        "player’s",
        "très",
        "pièce",
        "Épée",
        "Pérou",
        "français",
        "cœur",
        "l’île",
        "Bär",
        "niño",
    ),
]
OTHERS = {
    "mac_roman": ["It’s", "“Go”", "café", "très", "Größe", "a — b", "Wait…", "niño", "été"],
    "cp1250": ["Kočka", "Zażółć gęślą jaźń", "Miecz żelazny", "Tűz és erő", "země", "Kuća"],
    "cp1251": ["Меч", "Привет, мир", "Їжак", "да"],
    "cp1254": ["Kılıç", "Ağaç", "İstanbul", "Altın anahtar", "Güneş"],
    "cp1252": ["Þórður á Ísland", "Škoda"],
}


def game(title):
    return f'game "Deck"\ncard one "{title}"\nplay: end in a draw\n'


@pytest.mark.parametrize("title", WESTERN)
def test_western_text_in_windows_1252_needs_no_warning(title):
    data = game(title).encode("cp1252")
    assert (decode(data), guessed_encoding(data, "a.rules")) == (game(title), [])


@pytest.mark.parametrize(
    ("page", "title"), [(p, t) for p, titles in OTHERS.items() for t in titles]
)
def test_a_guess_is_right_and_quotes_the_line(page, title):
    data = game(title).encode(page)
    (warning,) = guessed_encoding(data, "a.rules")
    assert decode(data) == game(title)
    assert dict(warning.problem.arguments)["text"] == f'card one "{title}"'
    assert formatted_file(data.replace(b"game ", b"game   "), "a.rules") == data


@pytest.mark.parametrize(
    ("page", "languages"),
    [("mac_roman", "fr de es pt it nl sv"), ("cp1250", "pl cs hu hr sl ro"), ("cp1254", "tr")],
)
def test_no_name_of_a_country_or_language_is_misread_in_silence_even_alone(page, languages):
    locales = map(Locale.parse, languages.split())
    names = [
        name for one in locales for name in (*one.territories.values(), *one.languages.values())
    ]
    words = {word for name in names for word in name.split() if not word.isascii()}
    # In Mac Roman, `’é` happens to be a letter of UTF-8.
    files = {word.encode(page, "replace") for word in words if "’é" not in word}
    assert len(files) > 100
    misread = [data for data in files if decode(data) != data.decode(page)]
    assert [data for data in misread if not guessed_encoding(data, "a.rules")] == []


def test_rules_sheets_and_catalogues_each_get_the_warning(tmp_path):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages/ru.po").write_bytes('msgid "A"\nmsgstr "Меч"\n'.encode("cp1251"))
    (tmp_path / "d.csv").write_bytes("name,title\na,A\nb,Kılıç\n".encode("cp1254"))
    (path := tmp_path / "a.rules").write_bytes(
        (game("It’s") + 'cards from "d.csv"\n').encode("mac_roman")
    )

    def places(diagnostics):
        guesses = (found.span for found in diagnostics if found.code == "guessed-encoding")
        return sorted((span.file.rpartition("/")[2], span.line) for span in guesses)

    compiled = [("a.rules", 2), ("d.csv", 3)]
    assert places(compile_game(path).diagnostics) == compiled
    assert places(load(path).check(quick=True).diagnostics) == [*compiled, ("ru.po", 2)]


def test_a_catalogue_is_read_in_the_encoding_that_it_names():
    text = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=KOI8-R\\n"\n# Меч\n'
    data = text.encode("koi8-r")
    assert (decode(data), guessed_encoding(data, "ru.po")) == (text, [])
