"""`rulewright fmt` changes the layout of a file and nothing else."""

import json
import os
import random
import re
import shutil
import unicodedata

import pytest

from rulewright.compiler.export.graph_json import fingerprint
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.driver import compile_game
from rulewright.dsl.syntax.formatter import Unformattable, formatted
from support.generated import program_text
from support.messages import shows
from support.programs import ROOT, program, sound
from support.tables import rulewright

PIG = (ROOT / "examples" / "pig.rules").read_text("utf-8")
UNTIDY = 'game  "Été"\nplay :\n  end in a draw # voilà\n'
TIDY = 'game "Été"\nplay:\n    end in a draw  # voilà\n'


def messed_up(text, chance):
    """The same rules with other indentation, spaces and quotes; and the comments put into them."""
    unit, comments, lines = chance.choice(["\t", " ", "  ", "       "]), [], []
    for line in text.split("\n"):
        depth, code = (len(line) - len(line.lstrip())) // 4, ""
        for piece in re.findall(r'"(?:[^"\\]|\\.)*"|#.*|[-+<>]?=|[\w.-]+|\S', line):
            if piece[0] == '"' and not re.search(r'[“”«»\\]|^" | "$', piece):
                piece = chance.choice(['"{}"', "“{}”", "« {} »"]).format(piece[1:-1])
            touches = piece in ",:()+=" or code[-1:] in ",:(+="
            code += " " * chance.choice([0 if touches else 1, 1, 3]) + piece
        if code and "#" not in code and chance.random() < 0.2:
            comments.append(f'# {len(comments)}:  "a «  (x')
            code += " " * chance.randrange(4) + comments[-1]
        lines.append(unit * depth + code.lstrip() + " " * chance.randrange(3))
        if chance.random() < 0.1:
            comments.append(f"#{len(comments)} é,🎲:")
            lines += [unit * chance.randrange(5) + comments[-1], *[" "] * chance.randrange(3)]
    return "\n".join(lines), comments


def without_comments(text):
    return [code for line in text.split("\n") if (code := re.sub(r"\s*#\s?\d+[: ].*", "", line))]


def laid_out_again(text, seed):
    messy, comments = messed_up(text, random.Random(seed))
    result = formatted(messy, "game.rules")
    assert re.findall(r"#\s?\d+[: ].*", result) == comments
    assert formatted(result, "game.rules") == result
    return messy, result


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a=b+1", "a = b + 1"),
        ("(a) -(b) by -1", "(a) - (b) by -1"),
        ("a = ( b-1 )*-2", "a = (b - 1) * -2"),
        ("x . dice [ wits ]+=1 ,2", "x.dice[wits] += 1, 2"),
        ("effect { who:player }wins :", "effect {who: player} wins:"),
        ('say   "a  b , {c+1}"fr-CA"d"', 'say "a  b , {c+1}" fr-CA "d"'),
        ('say “a "b"” fr « c »', 'say "a \\"b\\"" fr "c"'),
        ('say “{n: "a"|b}”', 'say “{n: "a"|b}”'),
        ("language  fr-CA", "language fr-CA"),
        ('say "# a"#b', 'say "# a"  #b'),
        ("\n\na\n\n\n\nb\n\n", "a\n\nb"),
        ("a:\n\tb:\n\t\tc\n\td", "a:\n    b:\n        c\n    d"),
        ("if a\n  or b:\n  c", "if a\n        or b:\n    c"),
        ("a = (b,\n  c\n     )", "a = (b,\n    c\n)"),
        (
            "a:\n# on b\n  b\n  # after b\n# on c\nc",
            "a:\n    # on b\n    b\n    # after b\n# on c\nc",
        ),
    ],
)
def test_the_layout(typed, expected):
    assert formatted(typed, "game.rules") == expected + "\n"


def test_a_line_that_would_join_the_next_is_refused():
    with pytest.raises(Unformattable) as refusal:
        formatted("a\n(b)and\n    c\n", "game.rules")
    assert refusal.value.diagnostics[0].span.line == 2


def test_the_bundled_files_are_in_order():
    result = rulewright("fmt", "--check", ROOT / "scenarios", ROOT / "examples")
    assert result.exit_code == 0, result.output


def test_a_bundled_file_that_is_messed_up_comes_back(long):
    files = sorted([*ROOT.glob("scenarios/**/*.rules"), *ROOT.glob("examples/**/*.rules")])
    for seed, file in enumerate(files * 5 if long else files[::6]):
        text = formatted(file.read_text("utf-8"), file.name)
        assert without_comments(laid_out_again(text, seed)[1]) == without_comments(text), file


def test_the_graph_of_a_generated_program_is_kept(long):
    for seed in range(200 if long else 6):
        text = program_text(seed)
        versions = (text, *laid_out_again(text, seed))
        assert len({fingerprint(lower(program(each))) for each in versions}) == 1, seed


def test_the_graph_of_a_game_of_several_files_is_kept(tmp_path):
    folder = shutil.copytree(ROOT / "scenarios" / "drowned_observatory", tmp_path / "game")
    for seed, file in enumerate(sorted(folder.rglob("*.rules"))):
        file.write_text(messed_up(file.read_text("utf-8"), random.Random(seed))[0], "utf-8")
    assert rulewright("fmt", folder).exit_code == 0
    games = ("drowned_observatory", folder / "drowned_observatory.rules")
    assert len({fingerprint(lower(sound(compile_game(game)))) for game in games}) == 1


def test_check_changes_nothing_and_names_the_files(tmp_path):
    (tmp_path / "a.rules").write_text(UNTIDY, "utf-8")
    (tmp_path / "b.rules").write_text(TIDY, "utf-8")
    result = rulewright("fmt", tmp_path, "--check", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["files"] == [str(tmp_path / "a.rules")]
    assert (tmp_path / "a.rules").read_text("utf-8") == UNTIDY


@pytest.mark.parametrize(
    ("encoding", "mark", "ending"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "", "\n"),
        ("cp1252", "", "\r\n"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding, mark, ending):
    file = tmp_path / "a.rules"
    file.write_bytes((mark + UNTIDY.replace("\n", ending)).encode(encoding))
    assert rulewright("fmt", file).exit_code == 0
    assert file.read_bytes() == (mark + TIDY.replace("\n", ending)).encode(encoding)
    assert rulewright("fmt", file, "--check").exit_code == 0


def test_accents_are_composed():
    assert formatted(unicodedata.normalize("NFD", UNTIDY), "a.rules") == TIDY


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b'game "Open\n', 1, "b.rules:1:6"),
        (b"a:\n    b\n  c\n", 1, "b.rules:3:1"),
        (b"PK\x03\x04", 2, "not plain text"),
    ],
)
def test_one_bad_file_leaves_all_as_they_were(tmp_path, data, status, cause):
    files = {tmp_path / "a.rules": UNTIDY.encode(), tmp_path / "b.rules": data}
    for file, content in files.items():
        file.write_bytes(content)
    result = rulewright("fmt", tmp_path)
    assert (result.exit_code, cause in result.stderr) == (status, True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files


def test_a_failed_write_leaves_all_as_they_were(tmp_path, monkeypatch):
    files = [tmp_path / name / "game.rules" for name in "ab"]
    for file in files:
        file.parent.mkdir()
        file.write_text(UNTIDY, "utf-8")
    replace = os.replace

    def full_disk(source, target):
        if target == files[1] and source.read_text("utf-8") == TIDY:
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    assert rulewright("fmt", *files).exit_code == 2
    assert [file.read_text("utf-8") for file in files] == [UNTIDY, UNTIDY]


def test_a_mistake_that_is_not_of_layout_does_not_stop_it():
    wrong = PIG.replace("p banks the pot", "p bnks the pot")
    assert formatted(wrong.replace("    ", "  "), "pig.rules") == wrong


def test_a_link_is_followed_only_if_it_is_named(tmp_path):
    real, link = tmp_path / "real.rules", tmp_path / "game" / "link.rules"
    real.write_text(UNTIDY, "utf-8")
    link.parent.mkdir()
    link.symlink_to(real)
    assert shows(rulewright("fmt", link.parent).stderr, "commands.no-rules-here")
    assert rulewright("fmt", link).exit_code == 0
    assert (link.is_symlink(), real.read_text("utf-8")) == (True, TIDY)
