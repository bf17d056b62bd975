"""`rulewright odds` shows a game's chances and the answers to its questions."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import groupby

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.solve.estimate import Figure
from rulewright.compiler.solve.odds import GAMES, STATES, Answer, GameOdds, Odds, odds
from rulewright.compiler.solve.outcomes import MOST_MOVES
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message

LONGEST_FRACTION = 15
"""In characters. A longer one is only in the JSON."""


@click.command()
@game_options
@click.option(
    "--only", metavar="WORDS", help="Answer just the questions with this in their name or title."
)
@click.option(
    "--states",
    type=int,
    default=STATES,
    metavar="N",
    help=f"Sample whatever has more states than this ({STATES:,}).",
)
@click.option(
    "--games",
    type=click.IntRange(1),
    default=GAMES,
    metavar="N",
    help=f"How many games a sample has ({GAMES:,}).",
)
@lang_option
@seed_option
@json_option
def command(
    named: GameArgument,
    only: str | None,
    states: int,
    games: int,
    language: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Work out a game's chances under random choices, and answer its questions."""
    game = load(named)
    cases = sum(len(question.cases) for question in game.program.questions)
    with console.progress(Message("reports.working-out"), None if only else cases + 1) as progress:
        found = odds(
            game,
            only=only,
            states=states,
            games=games,
            seed=seed or 0,
            language=language,
            progress=progress,
        )
    console.show(found.warnings, game.sources)
    if as_json:
        console.say_json(_json(found))
        return
    if found.game:
        _say_game(found.game, Localizer(game.program, language), games)
    for _, answers in groupby(found.questions, lambda answer: answer.name):
        _say_question(list(answers), games)


def _json(found: Odds) -> dict[str, object]:
    game = found.game

    def figures(of: Callable[[Figure | None], object]) -> dict[str, object]:
        return {
            "wins": [of(figure) for figure in game.wins] if game else [],
            "endings": {name: of(figure) for name, figure in game.endings.items()} if game else {},
            "unfinished": of(game.unfinished) if game else None,
            "moves": of(game.moves) if game else None,
            "decisions": of(game.decisions) if game else None,
        }

    return {
        "method": game.method if game else None,
        **figures(_value),
        "intervals": figures(_interval) if game and game.method == "sampled" else None,
        "findings": list(map(console.finding_json, found.warnings)),
        "questions": [
            {
                "name": answer.name,
                "title": answer.title,
                "subjects": answer.subjects,
                "method": answer.method,
                "measures": {each.name: _value(each.figure) for each in answer.measures},
                "unfinished": _value(answer.unfinished),
                "intervals": {each.name: _interval(each.figure) for each in answer.measures}
                if answer.method == "sampled"
                else None,
            }
            for answer in found.questions
        ],
    }


def _value(figure: Figure | None) -> str | float | None:
    value = figure.value if figure else None
    return f"{value.numerator}/{value.denominator}" if isinstance(value, Fraction) else value


def _interval(figure: Figure | None) -> tuple[float, float] | None:
    return figure.interval if figure else None


def _say_game(game: GameOdds, localizer: Localizer, games: int) -> None:
    program = localizer.program
    endings = {ending.name: ending for ending in program.standard["ending"].things}
    seats = zip(program.players, game.wins, strict=True)
    rows = [
        (Message("reports.player-wins", player=localizer.text(player)), _chance(figure))
        for player, figure in seats
    ]
    rows += [
        (Message("reports.ending", title=localizer.text(endings[n])), _chance(f))
        for n, f in game.endings.items()
    ]
    if game.unfinished.value:
        rows.append((_unfinished(game), _chance(game.unfinished)))
    else:
        rows.append((Message("reports.choices"), _average(game.decisions)))
        rows.append((Message("reports.moves"), _average(game.moves)))
    console.say((Message("reports.whole-game"), "strong"))
    console.say_columns(rows)
    _say_methods([game], games)


def _say_question(answers: list[Answer], games: int) -> None:
    """One case is a list. Several are a table, with a column for each measure."""
    first, unfinished = answers[0], any(answer.unfinished.value for answer in answers)

    def cells(answer: Answer) -> list[str]:
        found = [
            _chance(each.figure) if each.role == "chance" else _average(each.figure)
            for each in answer.measures
        ]
        return found + [_chance(answer.unfinished)] * unfinished

    labels = [
        each.label if all(a.measures[i].label == each.label for a in answers) else each.name
        for i, each in enumerate(first.measures)
    ] + [str(_unfinished(first))] * unfinished
    if len(answers) == 1:
        console.say((first.title, "strong"))
        console.say_columns(list(zip(labels, cells(first), strict=True)))
    else:
        names = [each.name for each in first.measures] + [
            str(Message("reports.unfinished"))
        ] * unfinished
        console.say((Message("reports.question", name=first.name), "strong"))
        for name, label in zip(names, labels, strict=True):
            if label != name:
                console.say("  ", (Message("reports.labelled", label=name, text=label), "faint"))
        console.say_columns([("", *names), *((answer.title, *cells(answer)) for answer in answers)])
    _say_methods(answers, games)


def _unfinished(found: GameOdds | Answer) -> Message:
    is_sampled = found.method == "sampled"
    return (
        Message("reports.not-over", most=MOST_MOVES)
        if is_sampled
        else Message("reports.never-ends")
    )


def _say_methods(found: Iterable[GameOdds | Answer], games: int) -> None:
    for method, reason in dict.fromkeys((each.method, each.reason) for each in found):
        if method == "sampled":
            words = Message("reports.sampled", games=games, reason=reason or "")
            console.say((f"  {words}", "faint"))
        elif method == "rounded":
            console.say("  ", (Message("reports.rounded", reason=reason or ""), "faint"))
    console.say()


def _chance(figure: Figure | None) -> str:
    def percent(value: Fraction | float) -> str:
        """Only what is certain reads as 0% or 100%."""
        share, sign = float(value), ""
        if 0 < value < 0.0001 or 0.9999 < value < 1:
            share, sign = (0.0001, "<") if value < 0.5 else (0.9999, ">")
        return sign + str(Message("reports.fine-percent", share=share))

    return _worded(figure, percent)


def _average(figure: Figure | None) -> str:
    return _worded(figure, lambda value: str(Message("reports.average", value=float(value))))


def _worded(figure: Figure | None, number: Callable[[Fraction | float], str]) -> str:
    if figure is None:
        return str(Message("reports.none")).rjust(7)
    value, words = figure.value, number(figure.value).rjust(7)
    if figure.interval:
        low, high = map(number, figure.interval)
        return f"{words} ({Message('reports.range', low=low, high=high)})"
    short = isinstance(value, Fraction) and len(str(value)) <= LONGEST_FRACTION
    return f"{words} = {value}" if short and value != int(value) else words
