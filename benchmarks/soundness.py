"""Compares each kind of proof, switched on alone, with a search of every position.

    python benchmarks/soundness.py [--games N] [--first SEED] [--generator NAME] [--method NAME]

It exits with 1 if any proof is contradicted.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rulewright.dsl.recursion_limit import deep_recursion
from support.proof_comparison import GENERATORS, METHODS, MOST_POSITIONS, Case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="of each generator")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--positions", type=int, default=MOST_POSITIONS, help="to search at most")
    parser.add_argument("--generator", action="append", choices=GENERATORS)
    parser.add_argument("--method", action="append", choices=METHODS)
    asked = parser.parse_args()
    games, proofs, wrong = Counter[str](), Counter[str](), 0
    for seed in range(asked.first, asked.first + asked.games):
        for generator in asked.generator or GENERATORS:
            case = Case(generator, seed, asked.positions)
            games.update([generator, *["searched whole"] * case.search.complete])
            for name in asked.method or METHODS:
                for is_proved, is_wrong in METHODS[name](case):
                    proofs[name] += is_proved
                    wrong += is_wrong
                    if is_wrong:
                        print(f"WRONG: {name}, {generator} {seed}", flush=True)
        if (seed - asked.first) % 10 == 9 or seed == asked.first + asked.games - 1:
            print(f"games: {dict(games)}; proofs: {dict(proofs)}; wrong: {wrong}", flush=True)
    return int(wrong > 0)


if __name__ == "__main__":
    with deep_recursion():
        sys.exit(main())
