"""Sets the insights of several set-ups side by side, for the terminal and the report alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from rulewright.compiler.simulate.headlines import whole_percent
from rulewright.compiler.simulate.results import Figures, Influence, Length, Obstacle, Rate
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Cell:
    """A cell is a figure with a `detail` in small type. `share`, from 0 to 1, is for a bar."""

    figure: str
    detail: str = ""
    share: float | None = None


@frozen
class Comparison:
    """Each of the `rows` has a label, and a cell for each set-up that has such a thing.

    If it `has_two_ends`, the last rows are as much of note as the first.
    """

    heading: str
    note: str
    rows: tuple[tuple[str, tuple[Cell | None, ...]], ...]
    has_two_ends: bool = False


_Rows = Iterable[tuple[object, str, Cell]]
"""For one set-up: each row's key, label and cell."""


def comparisons(runs: Sequence[Figures]) -> list[Comparison]:
    def table(
        heading: Message, note: Message | str, rows: Callable[[Figures], _Rows]
    ) -> Comparison:
        found = [{key: (label, cell) for key, label, cell in rows(run)} for run in runs]
        labels = {key: label for one in found for key, (label, _) in one.items()}
        cells = {key: tuple(one[key][1] if key in one else None for one in found) for key in labels}
        return Comparison(str(heading), str(note), tuple((labels[k], cells[k]) for k in labels))

    clocks = {drain.name: drain.title for run in runs for drain in run.insights.drains}
    drained = Message("insights.drain-note")
    influences = table(
        Message("insights.influences"), Message("insights.influences-note"), _influences
    )
    tables = (
        table(Message("insights.won-in"), Message("insights.of-games-won"), _won_in),
        *(
            table(Message("insights.drain", clock=title), drained, partial(_drain, name))
            for name, title in clocks.items()
        ),
        table(Message("insights.obstacles"), Message("insights.obstacles-note"), _obstacles),
        table(Message("insights.read"), Message("insights.read-note"), _seldom_read(runs)),
        evolve(influences, has_two_ends=True),
        table(Message("insights.tracks"), Message("insights.tracks-note"), _tracks),
    )
    return [one for one in tables if one.rows]


def _share(rate: Rate, detail: Message | None = None) -> Cell:
    ends = Message("reports.range", low=whole_percent(rate.low), high=whole_percent(rate.high))
    return Cell(str(whole_percent(rate.rate)), str(detail or ends), rate.rate)


def _won_in(run: Figures) -> _Rows:
    for phase in run.insights.won_in:
        for times, games in phase.counts.items():
            label = f"{phase.words[:1].upper()}{phase.words[1:]} {times}"
            yield (phase.name, times), label, _share(Rate(games, sum(phase.counts.values())))


def _drain(clock: str, run: Figures) -> _Rows:
    for drain in (one for one in run.insights.drains if one.name == clock):
        for loss in drain.losses:
            share, label = loss.mean / drain.mean, loss.title or str(Message("insights.nowhere"))
            mean = str(Message("insights.mean", value=loss.mean))
            yield loss.name, label, Cell(mean, str(whole_percent(share)), share)


def _obstacles(run: Figures) -> _Rows:
    def detail(one: Obstacle) -> Message:
        return Message("insights.tried", share=whole_percent(one.tried.rate), n=one.attempts)

    return (
        (one.name, one.title, _share(one.stopped, detail(one))) for one in run.insights.obstacles
    )


def _seldom_read(runs: Sequence[Figures]) -> Callable[[Figures], _Rows]:
    """The cards that go unread in most games of some set-up."""
    cards = (card for run in runs if not run.is_contest for card in run.insights.read)
    seldom = {card.name for card in cards if card.rate.rate < 0.5}
    return lambda run: (
        (card.name, card.title, _share(card.rate))
        for card in run.insights.read
        if card.name in seldom
    )


def _influences(run: Figures) -> _Rows:
    def cell(card: Influence) -> Cell:
        change, low, high = (
            Message("insights.points", points=100 * one)
            for one in (card.change, card.low, card.high)
        )
        return Cell(str(change), str(Message("reports.range", low=low, high=high)))

    cards = run.insights.influences if run.is_contest else ()
    return ((card.name, card.title, cell(card)) for card in cards)


def _tracks(run: Figures) -> Iterator[tuple[object, str, Cell]]:
    def detail(values: Length) -> Message:
        if values.usual[0] == values.usual[1]:
            return Message("insights.usually", n=values.median)
        return Message("reports.range", low=values.usual[0], high=values.usual[1])

    for track in run.tracks:
        if (values := track.values).shortest < values.longest:
            mean = str(Message("insights.mean", value=values.mean))
            yield (track.name, track.score), track.title, Cell(mean, str(detail(values)))
