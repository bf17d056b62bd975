"""Measures the time and memory of a full `check` of a 120-card scenario.

The memory is the sum of each process's peak, which is more than they ever hold at once.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from cost import cost_of
from scenario import scenario

PIG = Path(__file__).parents[1] / "examples" / "pig.rules"
JOBS = 2
MOST_SECONDS = 20
MOST_MEGABYTES = 1000


def measure(title: str, game: str, scratch: Path) -> bool:
    cost = cost_of(["check", game, "--json", "--jobs", str(JOBS)], scratch)
    seconds, processor, megabytes = cost.seconds, cost.processor, JOBS * cost.megabytes
    report = json.loads(cost.output)
    proved = sum(claim["verdict"] == "proved" for claim in report["claims"])
    print(
        f"{title}: {seconds:.1f} s ({processor:.1f} s of processor), at most {megabytes:.0f} MB;"
        f" {report['setups']} set-ups, {report['games']:,} games, {report['states']:,} states;"
        f" {len(report['findings'])} findings, {proved} of {len(report['claims'])} claims proved"
    )
    return seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES


def main() -> None:
    with TemporaryDirectory() as folder:
        generated = Path(folder) / "large.rules"
        generated.write_text(scenario(120), "utf-8")
        cost_of(["check", str(PIG)], Path(folder))  # To compile the modules.
        met = [
            measure("120 generated cards", str(generated), Path(folder)),
            measure("drowned_observatory", "drowned_observatory", Path(folder)),
        ]
    verdict = "met" if all(met) else "missed"
    print(f"Target: under {MOST_SECONDS} s and {MOST_MEGABYTES} MB on {JOBS} cores: {verdict}")


if __name__ == "__main__":
    main()
