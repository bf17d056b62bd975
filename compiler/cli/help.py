"""The commands' help, and click's own refusals, in the reader's language.

Help is written in English beside each command. A language's `help.toml` has each of those texts,
as it reads on one line, with its translation. What that file lacks stays in English.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import click

from rulewright.dsl.diagnostics import catalogue
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message, verbatim

HELP_FLAGS = ("-h", "--help")
_ASIDE = re.compile(r"(?:^|  )\[[^][]*\]$")
"""What click adds after an option's help, such as `[required]`."""


@cache
def translations(language: str) -> dict[str, dict[str, str]]:
    """The `texts` and the `words` of one language. English has none."""
    import tomllib

    file = catalogue.FOLDER / language / "help.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {"texts": {}, "words": {}}


def _text(english: str) -> str:
    return translations(catalogue.LANGUAGE.get())["texts"].get(" ".join(english.split()), english)


def _words(english: str) -> str:
    """With the names of arguments, and the words of click's asides, translated."""
    words = translations(catalogue.LANGUAGE.get())["words"]
    return re.sub(r"(?<![\w-])\w+:?", lambda word: words.get(word[0], word[0]), english)


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, _words(args), _words("Usage: "))

    def write_heading(self, heading: str) -> None:
        self.write(f"{'':>{self.current_indent}}{_words(f'{heading}:')}\n")

    def write_text(self, text: str) -> None:
        super().write_text("\n\n".join(map(_text, text.split("\n\n"))))

    def write_dl(
        self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2
    ) -> None:
        def translated(said: str) -> str:
            aside = found[0] if (found := _ASIDE.search(said)) else ""
            return _text(said.removesuffix(aside)) + _words(aside)

        super().write_dl(
            [(_words(term), translated(said)) for term, said in rows], col_max, col_spacing
        )


class TranslatingContext(click.Context):
    formatter_class = _Formatter


def languages_in(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """What `--lang` gives, and the other arguments. Click reads it too late for its own words."""
    codes, others, waiting = list[str](), list[str](), iter(arguments)
    for argument in waiting:
        if argument == "--lang" or argument.startswith("--lang="):
            codes.append(argument.partition("=")[2] or next(waiting, ""))
        else:
            others.append(argument)
    return codes, others


def refusal(error: click.ClickException) -> Message:
    """Click has only English. In another language a refusal is worded from what it holds."""
    said = error.format_message().expandtabs(2)
    if catalogue.LANGUAGE.get() == catalogue.ENGLISH:
        return verbatim(said)
    match error:
        case click.NoSuchOption():
            problem = Message("usage.no-option", name=error.option_name)
            hint = did_you_mean(error.option_name, error.possibilities or ())
            return Message("common.with-hint", problem=problem, hint=hint) if hint else problem
        case click.MissingParameter(param=click.Parameter() as parameter):
            return Message("usage.missing", name=_name(parameter), wanted=_wanted(parameter))
        case click.BadParameter(param=click.Parameter() as parameter):
            return Message("usage.bad-value", name=_name(parameter), wanted=_wanted(parameter))
        case click.BadOptionUsage() if "does not take" in said:
            return Message("usage.takes-no-value", name=error.option_name)
        case click.BadOptionUsage():
            return Message("usage.needs-value", name=error.option_name)
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", said, re.DOTALL):
        return Message("usage.extra", typed=extra[1])
    return verbatim(said)


def _name(parameter: click.Parameter) -> str:
    is_option = isinstance(parameter, click.Option)
    return parameter.opts[-1] if is_option else _words(parameter.human_readable_name)


def _wanted(parameter: click.Parameter) -> Message:
    match parameter.type:
        case click.Choice(choices=choices):
            return Message("usage.one-of", names=list(choices))
        case click.IntRange(min=int(low), max=int(high)):
            return Message("usage.in-range", low=low, high=high)
        case click.IntRange(min=int(low)):
            return Message("usage.at-least", low=low)
        case click.types.IntParamType():
            return Message("usage.whole-number")
        case click.Path(file_okay=False):
            return Message("usage.folder")
        case click.Path():
            return Message("usage.path")
    return Message("usage.value")
