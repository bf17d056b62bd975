"""Shows the figures of a simulation in the terminal."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from rulewright.compiler.cli import console
from rulewright.compiler.simulate import summary
from rulewright.compiler.simulate.comparisons import Comparison, comparisons
from rulewright.compiler.simulate.headlines import headlines
from rulewright.compiler.simulate.results import Figures, Rate, Simulation
from rulewright.dsl.diagnostics.message import Message

_LISTED = 8
_WIDEST_LABEL = 56
_MOST_COLUMNS = 3
"""With more set-ups than this, what happened within games is left to the report."""


def say_figures(found: Simulation) -> None:
    runs = summary.side_by_side(found)
    console.say(
        (" ".join(found.title.split()), "strong"),
        Message("reports.after-label", text=summary.how_played(found)),
    )
    for run in runs if len(runs) <= _MOST_COLUMNS else ():
        label = summary.setup_label(run)
        console.say(("\n" + label if label else "", "strong"))
        console.say("\n".join(map(str, headlines(run))))
    table: list[tuple[str, Rate | None]] = []
    for section in summary.sections(runs):
        if len(runs) == 1:
            table += [(section.heading, None), *((r.label, r.rates[0]) for r in section.rows)]
            continue
        for row in section.rows:
            table.append((summary.labelled(section.heading, row.label), None))
            table += [
                (summary.setup_label(run), rate)
                for run, rate in zip(runs, row.rates, strict=True)
                if rate
            ]
    width = min(_WIDEST_LABEL, max(cell_len(label) for label, rate in table if rate))
    for label, rate in table:
        if rate is None:
            console.say("\n", (label, "strong"))
            continue
        padded = set_cell_size(label, max(width, cell_len(label)))
        count = summary.counted(rate.count).rjust(
            len(summary.counted(max(run.games for run in runs)))
        )
        share = summary.percent(rate.rate).rjust(len(summary.percent(1)))
        console.say(f"  {padded}  {count}  {share}  ", (f"({summary.interval(rate)})", "faint"))
    console.say("\n", (Message("figures.length"), "strong"))
    for run in runs:
        label = summary.setup_label(run)
        label = f"{set_cell_size(label, max(width, cell_len(label)))}  " if label else ""
        console.say(f"  {label}{summary.length_in_words(run.length)}")
    for comparison in comparisons(runs) if len(runs) <= _MOST_COLUMNS else ():
        _say_comparison(comparison, runs)
    _say_list(Message("figures.idle-cards"), summary.idle_cards(runs))
    _say_list(Message("figures.idle-rules"), summary.idle_rules(runs, own=True))
    console.say("\n", (Message("figures.brackets"), "faint"))
    if all(set(run.bots) == {"random"} for run in found.runs):
        bot = "search" if any(run.is_contest for run in runs) else "newcomer"
        console.say(Message("figures.at-random", bot=bot))
    if any(run.unfinished.count for run in runs):
        console.say(Message("figures.most-moves", most=found.most_moves))


def _say_comparison(comparison: Comparison, runs: Sequence[Figures]) -> None:
    """A long list of cards' worth shows both its ends."""
    rows = list(comparison.rows[:_LISTED])
    if comparison.has_two_ends and len(comparison.rows) > _LISTED:
        rows[_LISTED // 2 :] = comparison.rows[-_LISTED // 2 :]
    lines = [
        [label, *(f"{cell.figure}  ({cell.detail})" if cell else "" for cell in cells)]
        for label, cells in rows
    ]
    lines[:0] = [["", *map(summary.setup_label, runs)]] if len(runs) > 1 else []
    widths = [min(_WIDEST_LABEL, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    console.say("\n", (comparison.heading, "strong"), "\n  ", (comparison.note, "faint"))
    for line in lines:
        padded = (set_cell_size(t, max(w, cell_len(t))) for t, w in zip(line, widths, strict=True))
        console.say(f"  {'  '.join(padded)}".rstrip())
    if more := len(comparison.rows) - len(rows):
        console.say("  ", (Message("figures.more", n=more), "faint"))


def _say_list(heading: Message, lines: Sequence[str]) -> None:
    if lines:
        console.say("\n", (heading, "strong"))
        console.say("\n".join(f"  {line}" for line in lines[:_LISTED]))
    if len(lines) > _LISTED:
        console.say("  ", (Message("figures.more", n=len(lines) - _LISTED), "faint"))
