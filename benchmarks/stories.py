"""Checks generated scenarios of 50 to 150 cards, each of which has one known flaw or none.

    python benchmarks/stories.py [COUNT [FIRST_SEED [FLAW]]]

A flaw counts as found only if a finding has the right code, stands at the line that is to blame
and, for a shortage, gives the right price and the right sum. A sound scenario must get no finding.
"""

import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rulewright.compiler.checks.driver import check_compiled
from support.generated_stories import FLAWS, is_judged_rightly, scenario
from support.programs import compiled


def main(count: int = 10, first: int = 0, only: str = "") -> None:
    right, tried = Counter[str](), Counter[str]()
    for seed in range(first, first + count):
        for flaw in [only] if only else FLAWS:
            story, begun = scenario(seed, flaw), time.process_time()
            report = check_compiled(compiled(story.text), quick=False)
            is_right = is_judged_rightly(story, report.diagnostics)
            right[flaw] += is_right
            tried[flaw] += 1
            told = [f"{one.code}:{one.span.line} {one.problem}" for one in report.diagnostics]
            seconds = time.process_time() - begun
            print(
                seed,
                story.manner,
                "right" if is_right else "WRONG",
                f"{seconds:.1f} s",
                *told,
                flush=True,
            )
    for flaw in tried:
        print(f"{flaw}: {right[flaw]} of {tried[flaw]}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), *sys.argv[3:])  # type: ignore[arg-type]
