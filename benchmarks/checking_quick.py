"""Measures how long `rulewright check --quick` takes, start-up included, and how that grows.

    python benchmarks/checking_quick.py

Each figure is the median of several runs of the installed command, after one that is not counted
and that leaves Python's compiled modules behind, as installing does.
"""

import statistics
import tempfile
from pathlib import Path

from cost import Cost, cost_of
from scenario import scenario

RUNS = 11
SMALL, LARGE = 120, 1_200


def measure(game: str, scratch: Path) -> Cost:
    costs = [cost_of(["check", "--quick", game], scratch) for _ in range(RUNS + 1)][1:]
    if costs[0].status:
        raise SystemExit(costs[0].output)
    cost = costs[0]._replace(
        seconds=statistics.median(cost.seconds for cost in costs),
        processor=statistics.median(cost.processor for cost in costs),
    )
    print(f"{game:22}{cost.seconds:7.2f} s{cost.processor:9.2f} s{cost.megabytes:7.0f} MB")
    return cost


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        print(f"{'':22}{'clock':>9}{'processor':>11}{'memory':>10}")
        costs = []
        for cards in (SMALL, LARGE):
            (scratch / f"{cards}_cards.rules").write_text(scenario(cards), "utf-8")
            costs.append(measure(f"{cards}_cards.rules", scratch))
        measure("drowned_observatory", scratch)
    small, large = costs
    print(f"{SMALL} cards: {small.seconds:.2f} s (target: under 1 s)")
    print(f"{LARGE:,} cards: {large.seconds / small.seconds:.1f} times that (target: at most 12)")
    print(f"{LARGE:,} cards: {large.megabytes:.0f} MB (target: under 500 MB)")


if __name__ == "__main__":
    main()
