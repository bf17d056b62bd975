"""Every sample in the docs is run. A page's samples run in order, in a folder of their own.

- A `rules` block with a heading begins a game; one without adds to the game before it. Each game
  must compile and pass its examples. A first line `# name.rules` says which file it is.
- A `diff` block changes the file that its fence names.
- A `csv`, `json`, `toml`, `po` or `jinja` block is written to the file that its fence names.
- A `python` block is run.
- Of an `sh` block, each line that begins with `rulewright` is run, and must succeed; or, if
  its fence says `fails`, must find an error.
- The lines of a `text` block must be, in order, in what the last command printed if its fence says
  `output`, or else in the file that it names, which may be a PDF. `…` stands for anything, and
  spaces and line breaks are all alike.
"""

import re
import shlex
import shutil
from pathlib import Path

import pypdfium2
import pytest
from click.testing import CliRunner

from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.cli import main
from rulewright.dsl.diagnostics.diagnostic import render
from rulewright.dsl.driver import compile_game
from support.programs import ROOT, sound

BLOCK = re.compile(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```$", re.M)
HEADING = re.compile(r"^(game|scenario|ruleset) ", re.M)
DATA = ("csv", "json", "toml", "po", "jinja")
LANGUAGES = ("rules", "diff", "python", "sh", "text", "lua", *DATA)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These wait for an editor, a browser or a cluster. Their own tests provide one.
NEVER_END = ("lsp", "watch", "--cluster")


def name_of(page):
    return str(page.relative_to(ROOT))


def change(file, diff):
    lines = [line.ljust(1) for line in diff.splitlines()]
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] != other) for other in "+-")
    text = file.read_text("utf-8")
    assert text.count(old) == 1, f"{file} does not have this once:\n{old}"
    file.write_text(text.replace(old, new), "utf-8")


def text_of(file):
    if file.suffix != ".pdf":
        return file.read_text("utf-8")
    with pypdfium2.PdfDocument(file) as pages:
        return "\n".join(page.get_textpage().get_text_range() for page in pages)


def find_in_order(shown, whole):
    rest = " ".join(whole.split())
    for line in shown.splitlines():
        for piece in " ".join(line.split()).split("…"):
            assert piece in rest, f"{line}\n\nis not in its place in:\n{whole[:5000]}"
            rest = rest.partition(piece)[2] if piece else rest


def hold(game):
    result = compile_game(game)
    sound(result)
    suite = run_examples(result, chosen=lambda example: example.home.module == game.stem)
    assert not [render(each.failure, suite.sources) for each in suite.results if each.failure]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_samples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    game, games, names, printed = None, {}, {}, ""
    for language, label, text in BLOCK.findall(page.read_text("utf-8")):
        assert language in LANGUAGES, text
        if language == "rules":
            named = re.match(r"# (\S+\.rules)\n", text)
            if HEADING.search(text):
                game = Path(named[1] if named else f"sample_{len(games)}.rules")
                game.parent.mkdir(parents=True, exist_ok=True)
                game.write_text("", "utf-8")
            game = Path(named[1]) if named else game
            assert game is not None, f"this sample belongs to no game:\n{text}"
            game.write_text(f"{game.read_text('utf-8')}\n{text}", "utf-8")
            games[game] = None
        elif language == "diff":
            change(Path(label), text)
        elif language == "text" and label:
            find_in_order(text, printed if label == "output" else text_of(Path(label)))
        elif language in DATA and label:
            Path(label).parent.mkdir(exist_ok=True)
            Path(label).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, name_of(page), "exec"), names)
        elif language == "sh":
            for line in text.splitlines():
                words = shlex.split(line, comments=True)
                if words[:1] == ["rulewright"] and not set(words) & set(NEVER_END):
                    result = CliRunner().invoke(main, words[1:], input="")
                    printed = result.output
                    assert result.exit_code == (label == "fails"), f"{line}\n{printed}"
    for game in games:
        hold(game)


def test_the_index_leads_to_every_page():
    reached = set()
    for index in ("README.md", "docs/language.md"):
        links = re.findall(r"\]\(([^)#:]+)", (ROOT / index).read_text("utf-8"))
        reached |= {(ROOT / index).parent / link for link in links}
    written = [page for page in PAGES[1:] if page.parent.name != "vocabulary"]
    assert [name_of(page) for page in written if page not in reached] == []


def test_a_shown_result_must_be_there_and_in_order():
    find_in_order("one … three\nfour", "one two\nthree, four")
    for shown in ("four\none", "one three"):
        with pytest.raises(AssertionError):
            find_in_order(shown, "one two\nthree, four")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
        linked = (page.parent / target) if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in anchors, f"{target}#{anchor}"
