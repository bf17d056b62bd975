"""Times each job in this checkout and in an earlier commit, in turn, and gives the share.

    python benchmarks/against_release.py [--commit 88f6fbe] [--runs N] [WORD ...]

With words, only the jobs whose names hold one of them are run. Each side plays its own copy of a
bundled game. A figure is the least of its runs, since other work on the machine can only add to it.
Every run has an empty cache, except in the jobs that are run again after an edit.
"""

import argparse
import io
import re
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cost import Cost, cost_of
from scenario import scenario

ROOT = Path(__file__).parents[1]
RELEASE = "88f6fbe"
PACKAGES = ("compiler", "dsl", "grammar", "scenarios")
OBSERVATORY = "drowned_observatory"


class Job(NamedTuple):
    """With an `edit`, the command is run once, and timed after each such change to `file`."""

    name: str
    command: str
    runs: int = 3
    file: str = ""
    edit: tuple[str, str] = ("", "")


PROSE = (r'story "', 'story "Well. ')
RULE = (r"(reader gains )\d( life)", r"\g<1>{run}\2")
JOBS = [
    Job("quick check, starter game", "check --quick starter", 9),
    Job("quick check, 120 cards, first run", "check --quick 120.rules", 9),
    Job("quick check, 120 cards, a rule edited", "check --quick 120.rules", 7, "120.rules", RULE),
    Job("quick check, 120 cards, prose edited", "check --quick 120.rules", 7, "120.rules", PROSE),
    Job("quick check, 1,200 cards", "check --quick 1200.rules"),
    Job("quick check, observatory", f"check --quick {OBSERVATORY}", 7),
    Job("full check, 120 cards", "check 120.rules"),
    Job("full check, observatory", f"check {OBSERVATORY}"),
    Job("full check, observatory, prose edited", "check mine", 3, "mine/depths.rules", PROSE),
    Job("build, observatory", f"build {OBSERVATORY}", 2),
    Job("build, observatory, prose edited", "build mine", 2, "mine/depths.rules", PROSE),
    Job("build --quick, observatory", f"build --quick {OBSERVATORY}", 2),
    Job("print, 120 cards", "print 120.rules cards --out cards.pdf"),
    Job("print, rules of the observatory", f"print {OBSERVATORY} rules --out rules.pdf"),
    Job("page, 120 cards", "play 120.rules --web page.html"),
    Job("page, 120 cards, a rule edited", "play 120.rules --web page.html", 3, "120.rules", RULE),
    Job("page, cluckthulhu", "play cluckthulhu --web page.html", 1),
    Job("random games, observatory", f"simulate {OBSERVATORY} --games 100000 --jobs 1"),
    Job("random games, hearts", "simulate examples/hearts.rules --games 200000 --jobs 1"),
    Job(
        "random games, night market",
        "simulate examples/night_market.rules --games 1000000 --jobs 1",
    ),
]


class Side:
    """One version of the product, with a folder of games to run it on."""

    def __init__(self, tree: Path, folder: Path) -> None:
        self.folder, self.source = folder, folder / "source"
        for package in PACKAGES:
            shutil.copytree(tree / package, self.source / "rulewright" / package)
        shutil.copytree(tree / "examples", folder / "examples")
        shutil.copytree(tree / "scenarios" / OBSERVATORY, folder / "mine")
        for file in (folder / "mine").glob(f"{OBSERVATORY}.*"):
            file.rename(file.with_stem("mine"))
        for cards in (120, 1_200):
            (folder / f"{cards}.rules").write_text(scenario(cards), "utf-8")
        # These leave Python's compiled modules behind, as installing does.
        self.run("new starter")
        self.run("build starter")

    def run(self, command: str, cache: Path | None = None) -> Cost:
        cost = cost_of(command.split(), self.folder, self.source, cache)
        if cost.status:
            raise SystemExit(f"{command} failed in {self.folder.name}:\n{cost.output}")
        return cost

    def timed(self, job: Job, run: int) -> Cost:
        if not job.file:
            return self.run(job.command)
        cache, file = self.folder / "cache", self.folder / job.file
        if run == 0:
            self.run(job.command, cache)
        text, (old, new) = file.read_text("utf-8"), job.edit
        file.write_text(re.sub(old, new.format(run=run + 2), text, count=1), "utf-8")
        assert file.read_text("utf-8") != text
        return self.run(job.command, cache)


def unpacked(commit: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def compare(job: Job, sides: list[Side], runs: int) -> str:
    rounds = [[side.timed(job, run) for side in sides] for run in range(runs)]
    then, now = zip(*rounds, strict=True)
    cells = [f"{job.name:40}"]
    for figure in ("processor", "seconds"):
        old, new = (min(getattr(cost, figure) for cost in costs) for costs in (then, now))
        cells.append(f"{old:7.2f}{new:7.2f}{new / old:7.2f}  ")
    return "".join(cells) + f"{then[-1].megabytes:6.0f}{now[-1].megabytes:6.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default=RELEASE)
    parser.add_argument("--runs", type=int, help="of each job, in place of its own number")
    parser.add_argument("words", nargs="*", default=[""])
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        earlier = unpacked(asked.commit, scratch / "commit")
        sides = [Side(earlier, scratch / "then"), Side(ROOT, scratch / "now")]
        print(f"{'':40}{'processor, s':^23}{'clock, s':^23}{'memory, MB':^12}")
        print(f"{'':40}{'   then    now  share  ' * 2}  then   now")
        for job in JOBS:
            if any(word in job.name for word in asked.words):
                print(compare(job, sides, asked.runs or job.runs), flush=True)


if __name__ == "__main__":
    main()
