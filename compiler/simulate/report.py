"""Shows a simulation's figures as one web page, with no script and nothing to fetch."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from rulewright.compiler.simulate import plots, summary
from rulewright.compiler.simulate.comparisons import comparisons
from rulewright.compiler.simulate.headlines import headlines
from rulewright.compiler.simulate.observer import OBSERVED
from rulewright.compiler.simulate.results import Figures, Rate, Simulation
from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import evolve

FORMAT = 1

_WORDS = {
    "rate": Message("figures.rate"),
    "interval": Message("figures.interval"),
    "games_heading": Message("figures.games-heading"),
    "rule_fault": Message("figures.rule-fault"),
    "figures": Message("figures.figures"),
    "length": Message("figures.length"),
    "cards": Message("figures.cards"),
    "what_matters": Message("figures.what-matters"),
    "never_mattered": Message("figures.never-mattered"),
    "all_mattered": Message("figures.all-mattered"),
    "rules": Message("figures.rules"),
    "never_ran": Message("figures.never-ran"),
    "all_ran": Message("figures.all-ran"),
    "ran": Message("figures.ran"),
    "footnote": Message("figures.footnote"),
    "stopped": Message("figures.stopped"),
    "choices": Message("figures.choices"),
    "each_rule": Message("figures.each-rule"),
    "spread": Message("insights.spread"),
    "map": Message("insights.map"),
    "map_note": Message("insights.map-note"),
    "typical": Message("insights.typical"),
    "typical_note": Message("insights.typical-note"),
    "colon": Message("reports.after-label", text=""),
}


def as_page(simulation: Simulation, story_map: str | None = None) -> str:
    """`story_map` is a picture, as SVG."""
    runs = tuple(summary.side_by_side(simulation))
    played = tuple(run for run in simulation.runs if run.games) or simulation.runs
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "headlines": headlines,
        "percent": summary.percent,
        "interval": summary.interval,
        "histogram": plots.histogram,
        "in_words": summary.length_in_words,
        "counted": summary.counted,
        "labelled": summary.labelled,
        "setup": summary.setup_label,
        "why_stopped": summary.why_stopped,
        "fault_rate": _fault_rate,
        "cut_rate": _cut_rate,
        "plot_name": lambda caption: Message("figures.plot", caption=caption),
        "idle_lines": lambda lines: Message("figures.idle-lines", lines=list(lines)),
    }
    template = (files("rulewright.compiler.simulate") / "report.html.j2").read_text("utf-8")
    swept, values = _axis(runs)
    sections = [
        (section, swept and plots.curves(values, [(r.label, r.rates) for r in section.rows]))
        for section in summary.sections(runs)
    ]
    return environment.from_string(template).render(
        format=FORMAT,
        language=LANGUAGE.get(),
        words=_WORDS,
        simulation=simulation,
        how=summary.how_played(evolve(simulation, runs=played)),
        runs=runs,
        sections=sections,
        swept=swept,
        idle_cards=summary.idle_cards(runs),
        idle_rules=summary.idle_rules(runs, own=True) + summary.idle_rules(runs, own=False),
        comparisons=comparisons(runs),
        story_map=story_map and _embedded("image/svg+xml", story_map),
        typical=[
            (name, words, _embedded("application/json", text))
            for name, words, text in summary.typical_files(played)
        ],
        observed=[
            Message("insights.observed", n=run.insights.games)
            for run in played[:1]
            if run.games > OBSERVED
        ],
        frame=plots,
    )


def _embedded(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"


def _fault_rate(run: Figures, rate: Rate, found: Diagnostic) -> Message:
    share, place = summary.percent(rate.rate), f"{found.span.file}:{found.span.line}"
    return Message(
        "figures.fault-rate", share=share, setup=_aside(run), place=place, problem=found.problem
    )


def _cut_rate(run: Figures, most: int) -> Message:
    share = summary.percent(run.unfinished.rate)
    return Message("figures.cut-rate", share=share, setup=_aside(run), most=most)


def _aside(run: Figures) -> str:
    return f" ({summary.setup_label(run)})" if run.label else ""


def _axis(runs: tuple[Figures, ...]) -> tuple[str, list[int]]:
    """The one number by which the set-ups differ, if that is all, and its values."""
    named = [run.label.partition("=") for run in runs]
    if len(runs) < 2 or len({name for name, _, _ in named}) > 1:
        return "", []
    try:
        values = [int(value) for _, _, value in named]
    except ValueError:
        return "", []
    return (named[0][0], values) if len(set(values)) > 1 else ("", [])
