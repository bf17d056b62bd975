"""Colours, fonts, pictures and templates."""

import pypdfium2
import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message, verbatim
from support.fonts import font
from support.messages import assert_says, refused, refused_with, suggesting
from support.sheets import Page, read, saved, sheets

RULE = 'rule "Greeting":\n    text "Hello."\n'
DOT = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
<path d="M0 0h9v9H0z" fill="#00ff00"/></svg>"""


def game(*hints, rest=RULE):
    return 'game "Tea":\n' + "".join(f"    {hint}\n" for hint in hints) + rest


def picture(pdf, scale=1):
    """The first page's pixels, row by row, as `#rrggbb`."""
    bitmap = pypdfium2.PdfDocument(pdf)[0].render(scale=scale, rev_byteorder=True)
    data, step = bytes(bitmap.buffer), bitmap.n_channels
    rows = (data[y * bitmap.stride :][: bitmap.width * step] for y in range(bitmap.height))
    return [["#" + row[x : x + 3].hex() for x in range(0, len(row), step)] for row in rows]


def test_colours_reach_the_pdf_and_the_page():
    colours = {"accent": "#123456", "paper": "#fffae0", "tint": "#ddeeff"}
    printed = sheets(game(*(f'print colour {part} "{c}"' for part, c in colours.items())))
    assert set(colours.values()) <= {pixel for row in picture(printed.rules()) for pixel in row}
    for part, colour in colours.items():
        assert f"--{part}: {colour}" in printed.rules("html").decode()


@pytest.mark.parametrize(
    ("hint", "said"),
    [
        ('print colour accent "red"', Message("directives.bad-colour", typed="red")),
        ('print color accent "#112233"', suggesting("colour")),
        ("print paper a9", Message("directives.takes", word="paper")),
        ('print template typst "x.typ"', Message("directives.either", names=["html", "markdown"])),
        ('print template html "none.j2"', Message("files.no-file", name="none.j2")),
        ('print template html "../x.j2"', Message("files.outside-folder")),
        ('print fonts "fonts"', Message("printing.no-font-in-folder", name="fonts")),
        ('print font body "Libertinus Sarif"', suggesting("Libertinus Serif")),
    ],
)
def test_a_setting_that_cannot_be_followed_is_named_at_its_line(tmp_path, hint, said):
    with pytest.raises(CompileError) as raised:
        Sheets(saved(tmp_path, game(hint))).rules()
    found = raised.value.diagnostic
    assert_says(found, said)
    assert found.span.line == 2


def test_a_missing_glyph_is_named_at_its_line_until_a_font_brings_it(tmp_path):
    rest = 'rule "Greeting":\n    text "Drink 茶."\n'
    with refused(CompileError, "printing.missing-glyph", characters=("`茶` (U+8336)",)) as raised:
        Sheets(saved(tmp_path, game("print paper a4", rest=rest))).rules()
    assert raised.value.diagnostic.span.line == 4
    brought = saved(
        tmp_path, game('print fonts "fonts"', rest=rest), fonts__tea_ttf=font("Teahouse", "茶")
    )
    assert "茶" in read(Sheets(brought).rules(), "pdf")


def test_a_games_own_font_is_used_and_goes_into_the_page(tmp_path):
    text = game('print fonts "fonts"', 'print font heading "Squares"')
    printed = Sheets(saved(tmp_path, text, fonts__squares_ttf=font("Squares", "Tea")))
    assert b"+Squares" in printed.rules()
    assert '@font-face { font-family: "Squares"' in printed.rules("html").decode()


def test_a_damaged_font_or_picture_is_named(tmp_path):
    with refused(CompileError, "printing.unreadable-font", name="torn.ttf"):
        Sheets(saved(tmp_path, game('print fonts "fonts"'), fonts__torn_ttf=b"\0\1")).rules()
    torn = saved(tmp_path, game('picture "torn.png"'), torn_png=b"\x89PNG\r\n\x1a\n" + b"\0" * 30)
    with refused(CompileError, "printing.the-picture", name="torn.png"):
        Sheets(torn).rules()


@pytest.mark.parametrize("text", ["{icon dot}", "{icon dot} first", "Last {icon dot}"])
@pytest.mark.parametrize("field", ["text", "story"])
def test_an_icon_sits_on_the_line_like_a_letter(tmp_path, text, field):
    rest = f"""
token dot "Dot":
    icon "dot.svg"
    print nothing
    print secret
kind note "Note":
    story: text
note one "One":
    {field} "{text} HHH"
"""
    pdf = Sheets(saved(tmp_path, 'game "Tea"' + rest, dot_svg=DOT)).rules()
    page = pypdfium2.PdfDocument(pdf)[0]
    letters = page.get_textpage()
    _, bottom, _, top = letters.get_charbox(letters.search("HHH").get_next()[0])
    rows = [page.get_height() - y for y, row in enumerate(picture(pdf)) if "#00ff00" in row]
    assert (max(rows) + min(rows)) / 2 == pytest.approx((top + bottom) / 2, abs=1.5)
    assert max(rows) - min(rows) < 2 * (top - bottom)


def with_template(folder, source, format_="html"):
    text = game(f'print template {format_} "own.j2"', rest='rule "<b>":\n    text "*Hello*."\n')
    return Sheets(saved(folder, text, own_j2=source)).rules(format_).decode()


def test_a_template_may_fill_one_block_or_be_the_whole_page(tmp_path):
    extending = (
        '{% extends "sheet.html.j2" %}{% block footer %}Ours: {{ document.name }}{% endblock %}'
    )
    words = Page(with_template(tmp_path, extending)).text
    assert "Ours: Tea" in words and "*Hello*." in words
    title = "{{ document.sections[-1].blocks[0].title[0].text%s }}"
    assert with_template(tmp_path, title % "") == "&lt;b&gt;.\n"
    assert with_template(tmp_path, title % " | markdown", "markdown") == "\\<b\\>.\n"


def test_a_markdown_template_may_extend_ours(tmp_path):
    extending = '{% extends "sheet.md.j2" %}{% block contents %}\nOurs\n{% endblock %}'
    page = with_template(tmp_path, extending, "markdown")
    assert "Ours" in page and "Hello" in page and "Contents" not in page


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\n{% if %}", Message("printing.template-fails-at", line=2)),
        (
            "\n\n{{ document.nothing }}",
            [
                Message("printing.template-fails-at", line=3),
                verbatim("'dict object' has no attribute 'nothing'"),
            ],
        ),
        (
            "{{ document.__class__ }}",
            verbatim("access to attribute '__class__' of 'dict' object is unsafe."),
        ),
        (
            "{{ document.sections.clear() }}",
            verbatim("access to attribute 'clear' of 'list' object is unsafe."),
        ),
        (
            '{% include "game.rules" %}',
            Message("printing.template-includes", names=["sheet.html.j2", "sheet.md.j2"]),
        ),
        ("{{ 'a' * 999999 }}", Message("printing.template-too-large")),
        ("{{ 'a' | center(999999) }}", Message("printing.template-pads")),
        ("{{ 'a'.ljust(999999) }}", Message("printing.template-pads")),
        ("{{ '%999999s' % 'a' }}", Message("printing.template-pads")),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", Message("printing.template-endless")),
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
            Message("printing.template-too-slow"),
        ),
        (
            "{% set n = namespace(s='a') %}{% for a in range(27) %}"
            "{% set n.s = n.s ~ n.s %}{% endfor %}",
            Message("printing.template-too-long"),
        ),
    ],
)
def test_a_template_that_fails_is_named(tmp_path, source, said):
    with refused_with(CompileError, said) as raised:
        with_template(tmp_path, source)
    assert raised.value.diagnostic.subject == "own.j2"
