"""Declares the argument and options that commands share, and loads the game that they name."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from rulewright.compiler.cli import console
from rulewright.compiler.errors import RulesError, without_error
from rulewright.compiler.graph.rng import LARGEST_SEED
from rulewright.compiler.reader_language import first_known, game_language
from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, compile_game
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import frozen

_ASKED = f"{__name__}.language"


@frozen
class GameArgument:
    """This is GAME as it was typed, with how it is to be set up."""

    game: str
    setup: Setup


def game_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Adds GAME, --variant, --players and --set, which reach the command as `named`."""

    @click.argument("game")
    @click.option(
        "--variant", "variants", multiple=True, metavar="NAME", help="A variant. Repeat to combine."
    )
    @click.option("--players", type=int, metavar="N", help="The number of players.")
    @click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change a setting."
    )
    @wraps(command)
    def run(
        game: str,
        variants: tuple[str, ...],
        players: int | None,
        settings: tuple[str, ...],
        **others: Any,
    ) -> int | None:
        setup = Setup(tuple(dict.fromkeys(variants)), players, tuple(map(_setting, settings)))
        try:
            return command(named=GameArgument(game, setup), **others)
        except CompileError as error:
            sources = click.get_current_context().meta.get(__name__, {})
            raise RulesError([error.diagnostic], sources) from error

    return run


def _setting(typed: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in typed.partition("="))
    if not name or not value:
        raise click.UsageError(str(Message("commands.form-of-set", typed=typed)))
    return name, value


def speak_as_asked(context: click.Context, option: click.Parameter, typed: Any) -> Any:
    """Words the command's messages in the first language of `--lang` that they are written in."""
    if language := first_known(*(typed if isinstance(typed, tuple) else (typed,))):
        context.meta[_ASKED] = language
        LANGUAGE.set(language)
    return typed


lang_option = click.option(
    "--lang",
    "language",
    metavar="CODE",
    is_eager=True,
    callback=speak_as_asked,
    help="The language, such as en or fr.",
)
messages_lang_option = click.option(
    "--lang",
    metavar="CODE",
    is_eager=True,
    expose_value=False,
    callback=speak_as_asked,
    help="The language of the messages, such as en or fr.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, LARGEST_SEED),
    metavar="N",
    help="The same seed gives the same dice.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Answer with one JSON object.")


def compiled_game(named: GameArgument, *, examples: bool = False) -> Compiled:
    """The game, whose language is that of the messages from here on unless `--lang` gave one."""
    begun: list[Program] = []
    try:
        return compile_game(
            named.game, named.setup, examples=examples, listen=lambda c: begun.append(c.program)
        )
    finally:
        # A set-up that the game refuses is refused in its language too.
        language = game_language(begun[0]) if begun else None
        if language and _ASKED not in click.get_current_context().meta:
            LANGUAGE.set(language)


def load(named: GameArgument, *, examples: bool = False, warnings: bool = True) -> Compiled:
    """The game, which has no error. Its warnings go to standard error."""
    compiled = without_error(compiled_game(named, examples=examples))
    click.get_current_context().meta[__name__] = compiled.sources
    if warnings:
        console.show(compiled.diagnostics, compiled.sources)
    return compiled
