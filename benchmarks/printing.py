"""Measures the time and memory that a deck takes to print, from the command's start to its end.

    python benchmarks/printing.py

Each deck is a generated T.I.M.E Stories scenario whose location cards are all different, with a
panorama across their backs. Its receptacles, endings, plan cards and tokens come on top.
The deck of photographs has one of its own on each card: a JPEG of 12 million pixels, generated
with enough grain to be as large as a camera's.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from scenario import scenario

SMALL, LARGE = 120, 1_200
MOST_SECONDS, MOST_TIMES, MOST_MEGABYTES = 5, 12, 1_000
PHOTOGRAPH, MOST_SECONDS_WITH_PHOTOGRAPHS = (4000, 3000), 10


def photographs(folder: Path) -> str:
    """Writes the pictures, and gives the rules of their deck."""
    chance = np.random.default_rng(1)

    def noise(width: int, height: int) -> Image.Image:
        pixels = chance.integers(0, 256, (height, width, 3), dtype=np.uint8)
        return Image.fromarray(pixels).resize(PHOTOGRAPH, Image.Resampling.BICUBIC)

    scene = Image.blend(Image.blend(noise(16, 12), noise(200, 150), 0.25), noise(2000, 1500), 0.06)
    lines = [
        'game "Album"',
        "play: end in a draw",
        'kind view is a card "View":',
        "    story: text",
    ]
    for n in range(SMALL):
        scene.paste((n, 255 - n, 2 * n), (1500, 1000, 2500, 1100))
        scene.save(folder / f"{n}.jpg", quality=90)
        lines += [f'view v{n} "View {n}":', f'    picture "{n}.jpg"']
        lines += [f'    story "Seen on day {n}, from the top of the hill, a little before dusk."']
    print(f"each photograph has {(folder / '0.jpg').stat().st_size / 1e6:.1f} MB")
    return "\n".join(lines)


def printed(rules: str, what: str, out: Path) -> tuple[float, float]:
    """Seconds on the clock, and the most megabytes held at once."""
    game = out.with_name("deck.rules")
    game.write_text(rules, encoding="utf-8")
    command = [sys.executable, "-m", "rulewright.compiler.cli", "print", str(game), "cards"]
    start = time.perf_counter()
    run = subprocess.Popen([*command, "--out", str(out)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"the deck of {what} did not print")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    busy = usage.ru_utime + usage.ru_stime
    print(f"{what}: {seconds:.1f} s ({busy:.1f} s of processor time), {megabytes:.0f} MB")
    return seconds, megabytes


def main() -> None:
    with TemporaryDirectory() as folder:
        pdf = Path(folder, "cards.pdf")
        small, _ = printed(scenario(SMALL), f"{SMALL} cards", pdf)
        large, megabytes = printed(scenario(LARGE), f"{LARGE} cards", pdf)
        album = photographs(Path(folder))
        printed(album, f"{SMALL} photographs as PDF", pdf)
        printed(album, f"{SMALL} photographs as PNG", pdf.with_suffix(".png"))
    print(f"photographs: target: under {MOST_SECONDS_WITH_PHOTOGRAPHS} s and {MOST_MEGABYTES} MB")
    print(f"{SMALL} cards: {small:.1f} s; target: under {MOST_SECONDS} s")
    print(f"{LARGE} cards: {large / small:.1f} times that; target: at most {MOST_TIMES}")
    print(f"{LARGE} cards: {megabytes:.0f} MB; target: under {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    main()
