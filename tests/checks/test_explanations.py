"""`explain` and the manual have every code that the product can give, and no other."""

import ast
import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from rulewright.compiler.checks.proved import tier, unreached, walkthroughs
from rulewright.compiler.cli import main
from rulewright.dsl.diagnostics.explanations import explanations
from support import manual
from support.messages import shows
from support.programs import ROOT

MAKERS = ("Diagnostic", "CompileError", "miss")
MENTION = re.compile(r"Diagnostic\(|CompileError\(|miss\(|code=")
RULESETS_OWN = re.compile(r"^ +(?:error|warning) (\w+) if ", re.M)


def codes_in(source):
    """Those given to a maker of findings, and to any keyword or default that is called `code`."""
    for node in ast.walk(ast.parse(source)):
        given = []
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            given = node.args[:1] if name in MAKERS else []
            given += [keyword.value for keyword in node.keywords if keyword.arg == "code"]
        elif isinstance(node, ast.arguments):
            defaults = zip(node.args[::-1], node.defaults[::-1], strict=False)
            given = [default for argument, default in defaults if argument.arg == "code"]
        for one in given:
            branches = (one.body, one.orelse) if isinstance(one, ast.IfExp) else (one,)
            yield from (b.value for b in branches if isinstance(b, ast.Constant) and b.value)


def test_every_code_is_explained():
    paths = [path for part in ("dsl", "compiler") for path in (ROOT / part).rglob("*.py")]
    sources = [text for path in paths if MENTION.search(text := path.read_text("utf-8"))]
    codes = {code for text in sources for code in codes_in(text)}
    for path in (ROOT / "scenarios").rglob("*.rules"):
        codes |= {name.replace("_", "-") for name in RULESETS_OWN.findall(path.read_text("utf-8"))}
    assert codes == explanations().keys()


@pytest.mark.parametrize("entry", explanations().values(), ids=lambda entry: entry.code)
def test_each_example_gets_its_code(entry, tmp_path, monkeypatch, few_games):
    monkeypatch.chdir(tmp_path)
    if entry.code == "unproved":
        for module, budget in (
            (tier, "STATES_FOR_A_VICTORY"),
            (tier, "STATES_FOR_THE_REST"),
            (walkthroughs, "STATES_TO_FIND"),
            (unreached, "STATES_TO_FIND"),
        ):
            monkeypatch.setattr(module, budget, 1000)
    for name, text in {"game.rules": entry.example, **entry.files}.items():
        Path(name).write_text(text, entry.saved_as)
    Image.new("RGB", (16, 16)).save("thumbnail.png")
    words = shlex.split(entry.command)
    if words[0] == "check":
        words += ["--jobs", "1"] if entry.part in ("played", "proved") else ["--quick"]
    result = CliRunner().invoke(main, words)
    assert f"[{entry.code}]" in result.output, result.output


def test_the_manual_is_up_to_date():
    assert manual.PAGE.read_text("utf-8") == manual.page(), manual.__doc__


def explain(*words):
    return CliRunner().invoke(main, ["explain", *words])


@pytest.mark.parametrize("typed", ["never-given", "error[never-given]:", "Never_Given"])
def test_a_code_is_explained_however_it_is_copied(typed):
    result = explain(typed)
    assert result.exit_code == 0
    assert "sealed until key" in result.output and shows(result.output, "commands.cure")


def test_the_codes_are_listed():
    assert set(explanations()) <= set(explain().output.split())
    assert json.loads(explain("--json").output)["codes"] == list(explanations())
    assert json.loads(explain("deadlock", "--json").output)["part"] == "static"


def test_a_misspelt_code_is_refused_with_the_nearest():
    result = explain("dedlock")
    assert result.exit_code == 2 and shows(
        result.output, "common.did-you-mean", names=("deadlock",)
    )
