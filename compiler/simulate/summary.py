"""Puts figures into words and rows, as the terminal and the report both show them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rulewright.compiler.simulate.results import Figures, Length, Outcome, Rate, Simulation
from rulewright.compiler.simulate.sweeps import UNCHANGED
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Row:
    """A row has a rate for each set-up, or none where it has no such seat, ending or challenge."""

    label: str
    rates: tuple[Rate | None, ...]


@frozen
class Section:
    heading: str
    rows: tuple[Row, ...]


def sections(runs: Sequence[Figures]) -> list[Section]:
    def row(label: Message, rate: Callable[[Figures], Rate]) -> list[Row]:
        found = tuple(map(rate, runs))
        return [Row(str(label), found)] if any(one.count for one in found) else []

    if any(run.is_contest for run in runs):
        wins = [*_seats(runs), *row(Message("figures.tied"), lambda run: run.tied)]
        wins += row(Message("figures.nobody"), lambda run: run.no_winner)
    else:
        wins = [Row(str(Message("figures.won")), tuple(run.wins[0] for run in runs))]
    found = [
        Section(str(Message("figures.wins")), tuple(wins)),
        Section(str(Message("figures.endings")), _outcomes([run.endings for run in runs])),
        Section(
            str(Message("figures.not-ended")),
            (
                *row(Message("figures.rule-fault"), lambda run: run.faulted),
                *row(Message("figures.cut-short"), lambda run: run.unfinished),
            ),
        ),
        Section(str(Message("figures.challenges")), _outcomes([run.challenges for run in runs])),
    ]
    return [section for section in found if section.rows]


def _seats(runs: Sequence[Figures]) -> list[Row]:
    bots = max((run.bots for run in runs), key=len)
    bots = ("",) * len(bots) if any(run.people for run in runs) else bots
    return [
        Row(
            str(Message("figures.seat", n=seat + 1)) + (f" ({bot})" if len(set(bots)) > 1 else ""),
            tuple(run.wins[seat] if seat < run.players else None for run in runs),
        )
        for seat, bot in enumerate(bots)
    ]


def _outcomes(runs: Sequence[Sequence[Outcome]]) -> tuple[Row, ...]:
    titles = {one.name: one.title for run in reversed(runs) for one in run}
    names = dict.fromkeys(one.name for run in runs for one in run)
    rates = [{one.name: one.rate for one in run} for run in runs]
    return tuple(Row(titles[name], tuple(run.get(name) for run in rates)) for name in names)


def percent(share: float) -> str:
    """It is 0% or 100% only if it is exactly so."""
    sign = ""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        share, sign = (0.001, "<") if share < 0.5 else (0.999, ">")
    return sign + str(Message("reports.percent", share=share))


def counted(number: int) -> str:
    return str(Message("reports.count", n=number))


def labelled(label: Message | str, text: str) -> str:
    """The label, and the text after a colon if there is any."""
    return str(Message("reports.labelled", label=label, text=text) if text else label)


def setup_label(run: Figures) -> str:
    """How this set-up differs from the others."""
    first, comma, rest = run.label.partition(", ")
    return f"{Message('figures.as-it-stands')}{comma}{rest}" if first == UNCHANGED else run.label


def side_by_side(simulation: Simulation) -> list[Figures]:
    """Each set-up that has games. Beside playtests, each label says who played."""
    runs = [run for run in simulation.runs if run.games]

    def told(run: Figures) -> Figures:
        who = Message("playtests.people") if run.people else Message("playtests.bots")
        return evolve(run, label=", ".join(filter(None, (str(who), setup_label(run)))))

    return list(map(told, (*runs, *simulation.playtests))) if simulation.playtests else runs


def why_stopped(simulation: Simulation) -> Message:
    """What follows the word "Stopped"."""
    reason = simulation.stopped
    reason = reason if isinstance(reason, Message) else Message("figures.interrupted")
    return Message("figures.so-far", reason=reason)


def typical_files(runs: Sequence[Figures]) -> Iterator[tuple[str, str, str]]:
    """A file's name, a description and the text of each typical game."""
    for number, run in enumerate(runs, 1):
        words = {"won": Message("insights.group-won"), "lost": Message("insights.group-lost")}
        if run.is_contest:
            words = {"won": Message("insights.won"), "lost": Message("insights.lost")}
        for outcome, text in run.typical.items():
            name = f"{outcome}-{number}.json" if len(runs) > 1 else f"{outcome}.json"
            yield name, labelled(words[outcome], setup_label(run)), text


def interval(rate: Rate) -> str:
    return str(Message("reports.range", low=percent(rate.low), high=percent(rate.high)))


def how_played(simulation: Simulation) -> str:
    runs = simulation.runs
    fewest, most = (pick(run.games for run in runs) for pick in (min, max))
    games = Message("figures.games", n=most)
    if fewest != most:
        games = Message("reports.range", low=counted(fewest), high=games)
    words: list[Message | str] = [
        Message("figures.each-setup", games=games, n=len(runs)) if len(runs) > 1 else games
    ]
    if len({run.players for run in runs}) == 1:
        words.append(Message("figures.players", n=runs[0].players))
    words += [
        Message("figures.variant", name=name)
        for name in runs[0].variants
        if all(name in r.variants for r in runs)
    ]
    words += [
        f"{name}={value}"
        for name, value in runs[0].settings.items()
        if all(run.settings.get(name) == value for run in runs)
    ]
    bots = list(dict.fromkeys(bot for run in runs for bot in run.bots))
    words += [
        Message("figures.played-by", bots=bots),
        Message("figures.seed", seed=simulation.seed),
    ]
    if games_of_people := sum(run.games for run in simulation.playtests):
        words.append(Message("playtests.counted", n=games_of_people))
    return ", ".join(map(str, words))


def length_in_words(length: Length | None) -> str:
    if length is None:
        return str(Message("figures.no-ending"))
    if length.shortest == length.longest:
        return str(Message("figures.always", n=length.median))
    least, most, (low, high) = length.shortest, length.longest, length.usual
    return str(
        Message("figures.lengths", mean=length.mean, least=least, most=most, low=low, high=high)
    )


def idle_cards(runs: Iterable[Figures]) -> list[str]:
    """The titles of those that mattered in no game of any set-up."""
    cards = [card for run in runs for card in run.cards]
    busy = {card.name for card in cards if card.mattered.count}
    idle = {card.name: card.title for card in cards if card.name not in busy}
    return [title if title == name else f"{title} ({name})" for name, title in idle.items()]


def idle_rules(runs: Iterable[Figures], own: bool) -> list[str]:
    """Of the game's own rules, or else of those of the modules that it uses."""
    chosen = [rule for run in runs for rule in run.rules if rule.own == own]
    rules = [(f"{rule.file}:{rule.line}  {rule.name}", rule.ran.count) for rule in chosen]
    busy = {rule for rule, games in rules if games}
    return list(dict.fromkeys(rule for rule, _ in rules if rule not in busy))
