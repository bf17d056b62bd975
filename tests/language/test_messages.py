"""The catalogue of messages, and the source that uses it."""

import ast
import pickle
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from rulewright.dsl.diagnostics import catalogue
from rulewright.dsl.diagnostics.fixes import Replace
from rulewright.dsl.diagnostics.message import Message
from support.programs import compiled

ROOT = Path(__file__).parents[2]


@cache
def uses():
    """Each `Message(...)` in the source: its place, its key, and its arguments by name."""
    found = []
    for file in [*ROOT.glob("dsl/**/*.py"), *ROOT.glob("compiler/**/*.py")]:
        text = file.read_text("utf-8")
        if "diagnostics.message import" not in text and file.name != "message.py":
            continue
        for call in ast.walk(ast.parse(text)):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Message":
                place = f"{file.relative_to(ROOT)}:{call.lineno}"
                names = {keyword.arg: keyword.value for keyword in call.keywords}
                found += [(place, key, names) for key in keys(call.args[0], place)]
    return found


def keys(node, place):
    if isinstance(node, ast.IfExp):
        return keys(node.body, place) + keys(node.orelse, place)
    assert isinstance(node, ast.Constant), f"{place}: write the key out, so that it can be found"
    return [node.value]


def holes(template):
    found = set()
    for _, name, form, _ in Formatter().parse(template):
        if name is not None:
            found |= {name} | holes(form)
    return found


def templates(language):
    return {
        f"{part}.{name}": template
        for part in catalogue.parts("messages")
        for name, template in catalogue.table(f"messages/{part}", language).items()
    }


def test_each_message_is_in_the_catalogue_with_the_same_arguments():
    known = {key: holes(template) for key, template in templates("en").items()}
    wrong = [(place, key) for place, key, given in uses() if known.get(key) != given.keys()]
    assert wrong == []


def test_no_argument_is_worded_in_python():
    def is_words(node):
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        return isinstance(node, ast.JoinedStr) or (is_text and re.search(r"\w \w", node.value))

    assert not [
        (place, name)
        for place, _, given in uses()
        for name, value in given.items()
        if any(map(is_words, ast.walk(value)))
    ]


def test_each_hole_has_a_form_that_the_catalogue_knows():
    form = re.compile(r"|a|[^|]*\|[^|]*|,|g|[+,]?\.\d[f%]|(`?)(and|or|some|chain|)\1")
    assert not [
        (key, written)
        for key, template in templates("en").items()
        for _, _, written, _ in Formatter().parse(template)
        if not form.fullmatch(written or "")
    ]


def test_a_finding_holds_its_subject_and_its_fix_and_is_worded_last(worded):
    rules = 'game "G"\ntrack brass: 0 to 9\nplay:\n    bras = 1\n    end in a draw\n'
    (found,) = compiled(rules).diagnostics
    assert (found.code, found.subject, found.fixes) == ("unknown-name", "bras", (Replace("brass"),))
    found = pickle.loads(pickle.dumps(found))
    (catalogue.FOLDER / "xx/messages/common.toml").write_text('did-you-mean = "{names:`or`} ?"')
    with catalogue.speaking("xx"):
        assert found.lines == ["nothing here is called `bras`", "`brass` ?"]
    assert found.lines == ["nothing here is called `bras`", "did you mean `brass`?"]


def test_no_words_are_read_until_one_is_needed():
    script = (
        "import rulewright.compiler.checks.driver, rulewright.compiler.cli;"
        "from rulewright.dsl.diagnostics.catalogue import table;"
        "raise SystemExit(table.cache_info().currsize)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_no_message_of_the_catalogue_is_unused():
    assert templates("en").keys() - {key for _, key, _ in uses()} == set()


@pytest.fixture
def worded(tmp_path, monkeypatch):
    """Words a template in a language of its own, which has French grammar and no other words."""
    shutil.copytree(catalogue.FOLDER / "en", tmp_path / "en")
    (tmp_path / "xx/messages").mkdir(parents=True)
    (tmp_path / "xx/grammar.toml").write_text(
        'locale = "fr"\narticles = [["", "un "]]\n[lists]\nand = " et "\nor = " ou "\n'
        'more = "{n} autres"\n[numbers]\n"," = " "\n"." = ","\n"%" = " %"\n'
    )
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)

    def word(language, template, **arguments):
        (tmp_path / "en/messages/test.toml").write_text('it = ""')
        (tmp_path / language / "messages/test.toml").write_text(f"it = '{template}'")
        catalogue.table.cache_clear()
        with catalogue.speaking(language):
            return str(Message("test.it", **arguments))

    yield word
    catalogue.table.cache_clear()


@pytest.mark.parametrize(
    ("template", "value", "english", "other"),
    [
        ("{x} {x:die|dice}", 0, "0 dice", "0 die"),
        ("{x:one die|{x} dice}", 1, "one die", "one die"),
        ("{x:one die|{x:,} dice}", 2000, "2,000 dice", "2 000 dice"),
        ("{x:.1%}", 0.125, "12.5%", "12,5 %"),
        ("{x:a}", "item", "an item", "un item"),
        ("{x}", ["a", "b"], "a, b", "a, b"),
        ("{x:`or`} {x:is|are}", ["a", "b", "c"], "`a`, `b` or `c` are", "`a`, `b` ou `c` are"),
        ("{x:and} {x:some} {x:chain}", ["a"], "a a a", "a a a"),
        ("{x:`chain`}", ["a", "b"], "`a` → `b`", "`a` → `b`"),
        (
            "{x:some}",
            list("abcdefghi"),
            "a, b, c, d, e, f, g and 2 more",
            "a, b, c, d, e, f, g et 2 autres",
        ),
        ("{{{x}}}", "{x:a|b}", "{{x:a|b}}", "{{x:a|b}}"),
        ("({x})", Message("common.verbatim", text="in"), "(in)", "(in)"),
    ],
)
def test_the_language_makes_plurals_lists_and_numbers(worded, template, value, english, other):
    assert worded("en", template, x=value) == english
    assert worded("xx", template, x=value) == other
