"""Help and the refusals of a command line are French under a French locale or `--lang fr`."""

import inspect

import click
import pytest

from rulewright.compiler.cli import COMMANDS, main
from rulewright.compiler.cli.help import translations
from rulewright.dsl.diagnostics.catalogue import speaking
from rulewright.dsl.diagnostics.message import Message
from support.tables import rulewright

FRENCH = translations("fr")["texts"]


def texts_of(name):
    """The paragraphs of a command's help, or of the program's, and the help of each option."""
    context = click.Context(main, **main.context_settings)
    command = main.get_command(context, name) if name else main
    options = (getattr(each, "help", None) for each in command.get_params(context))
    texts = (*inspect.cleandoc(command.help).split("\n\n"), *filter(None, options))
    return [*(" ".join(text.split()) for text in texts), *(() if name else COMMANDS.values())]


def test_french_has_just_the_texts_that_the_commands_have():
    english = {text for name in ("", *COMMANDS) for text in texts_of(name)}
    assert english == FRENCH.keys(), "bring dsl/diagnostics/languages/fr/help.toml up to date"


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_each_text_of_a_help_is_printed_in_french(name):
    printed = "".join(rulewright(*name.split(), "--help", "--lang", "fr").stdout.split())
    assert all("".join(FRENCH[text].split()) in printed for text in texts_of(name))
    assert not any(word in printed for word in ("GAME", "FILE", "Options:Show", "required"))


def test_the_locale_decides_unless_a_language_is_asked_for(monkeypatch):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert "Usage\u00a0: rulewright check [OPTIONS] JEU" in rulewright("check", "-h").stdout
    assert "Usage: rulewright check [OPTIONS] GAME" in rulewright("check", "--lang=en", "-h").stdout


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ("check duel --zzz", Message("usage.no-option", name="--zzz")),
        ("check", Message("usage.missing", name="JEU", wanted=Message("usage.value"))),
        ("check duel more", Message("usage.extra", typed="more")),
        ("check duel --quick=1", Message("usage.takes-no-value", name="--quick")),
        ("check duel --seed", Message("usage.needs-value", name="--seed")),
        ("check duel --effort 0", Message("usage.in-range", low=1, high=1000)),
        ("check duel --players two", Message("usage.whole-number")),
        ("build duel --flip up", Message("usage.one-of", names=["long", "short"])),
    ],
)
def test_a_wrong_command_line_is_refused_in_french(typed, refusal):
    command, *rest = typed.split()
    result = rulewright(command, "--lang", "fr", *rest)
    with speaking("fr"):
        assert (result.exit_code, str(refusal) in result.stderr) == (2, True), result.stderr
