"""Measures how soon, and in how much memory, input past each stated limit is refused.

    python benchmarks/limits.py [WORDS]

Each input is written to a temporary folder, and given to the command line in a process of its own.
With WORDS, only the inputs that have them in their name are.
"""

import io
import struct
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from multiprocessing import Process
from pathlib import Path
from typing import NamedTuple

from cost import cost_of

from rulewright.dsl.diagnostics.message import Message

SECONDS, MEGABYTES = 2, 500

HEAD = 'game "Large"\ntrack n: number\nkind gem is a card:\n    worth: 0 to 9\n'
PLAY = "play:\n    end in a draw\n"
CHECK = ("check", "--quick", "game.rules")
PRINT = ("print", "game.rules", "cards", "--out", "cards.pdf")

Files = dict[str, str | bytes]


class Oversized(NamedTuple):
    """This is input past a limit. The output must have the message `says`, in the catalogue's
    words."""

    files: Callable[[], Files]
    says: Message
    call: tuple[str, ...] = CHECK


def game(declarations: str = "", play: str = PLAY) -> Files:
    return {"game.rules": HEAD + declarations + "\n" + play}


def playing(*steps: str) -> str:
    return "play:\n" + "".join(f"    {step}\n" for step in (*steps, "end in a draw"))


def sheet(name: str, content: str | bytes) -> Files:
    return game(f'gems from "{name}"') | {name: content}


def workbook(rows: str, after: str = "") -> bytes:
    from openpyxl import Workbook

    blank, result = io.BytesIO(), io.BytesIO()
    Workbook().save(blank)
    heading = '<row r="1"><c r="A1" t="inlineStr"><is><t>name</t></is></c></row>'
    page = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f"<sheetData>{heading}{rows}</sheetData>{after}</worksheet>"
    )
    with zipfile.ZipFile(blank) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, page if name.endswith("sheet1.xml") else old.read(name))
    return result.getvalue()


def blank_png(side: int) -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((side // 8 + 1) * side), 1))
    return b"\x89PNG\r\n\x1a\n" + head + pixels + chunk(b"IEND", b"")


def pictured(name: str, content: str | bytes) -> Files:
    return game(f'gem ruby "Ruby":\n    picture "{name}"') | {name: content}


def chain(count: int, link: str) -> str:
    return "".join(link.format(n=n, next=n + 1) + "\n" for n in range(count))


def nested(depth: int) -> list[str]:
    return [" " * 4 * level + "if n > 0:" for level in range(depth)] + [" " * 4 * depth + "n = 1"]


OVERSIZED = {
    "a rules file": Oversized(
        lambda: game("# padding\n" * 500_000), Message("files.too-large", most=4)
    ),
    "all rules files": Oversized(
        lambda: (
            game(chain(5, 'include "{n}.rules"'))
            | {f"{n}.rules": f"#{'-' * 999}\n" * 3_000 for n in range(5)}
        ),
        Message("files.game-too-large", most=8),
    ),
    "lines": Oversized(
        lambda: game(chain(300_000, "gem g{n}")), Message("files.too-many-lines", most=50_000)
    ),
    "a line": Oversized(
        lambda: game(f'gem ruby "{"a" * 30_000}"'), Message("syntax.line-too-long", most=20_000)
    ),
    "blocks": Oversized(
        lambda: game(play=playing(*nested(200))), Message("syntax.blocks-too-deep", most=30)
    ),
    "brackets": Oversized(
        lambda: game(play=playing(f"n = {'(' * 5_000}1{')' * 5_000}")),
        Message("syntax.brackets-too-deep", most=20),
    ),
    "words in a line": Oversized(
        lambda: game(play=playing("n = 1" + " + n" * 4_000)),
        Message("syntax.too-many-words", most=2_000, between=200),
    ),
    "readings of a line": Oversized(
        lambda: game(play=playing("requires" + " some gem in gems where n > 0 and" * 20 + " 1")),
        Message("expressions.too-many-readings"),
    ),
    "rules that use rules": Oversized(
        lambda: game(chain(500, "effect e{n}:\n    e{next}") + "effect e500:\n    n = 1"),
        Message("declarations.calls-too-deep", most=60),
    ),
    "values that use values": Oversized(
        lambda: game(chain(500, "value v{n}:\n    v{next}") + "value v500:\n    1"),
        Message("declarations.calls-too-deep", most=60),
    ),
    "kinds of kinds": Oversized(
        lambda: game(chain(2_000, "kind k{next} is a k{n}") + "kind k0"),
        Message("things.kinds-too-deep", most=30),
    ),
    "files": Oversized(
        lambda: (
            game("use m0") | {f"m{n}.rules": f'ruleset "M"\nuse m{n + 1}\n' for n in range(150)}
        ),
        Message("files.too-many-files", most=100),
    ),
    "a cycle of files": Oversized(
        lambda: game("use other") | {"other.rules": 'ruleset "Other"\nuse game\n'},
        Message("files.cycle", names=["game.rules", "other.rules", "game.rules"]),
    ),
    "a cycle of effects": Oversized(
        lambda: game("effect ping:\n    pong\neffect pong:\n    ping"),
        Message("phrases.recursion", names=["ping", "pong", "ping"]),
    ),
    "things, in a sheet": Oversized(
        lambda: sheet("s.csv", "name,worth\n" + chain(19_000, "g{n},1")),
        Message("things.too-many", most=10_000),
    ),
    "things, one by one": Oversized(
        lambda: game(chain(49_000, "gem g{n}")), Message("things.too-many", most=10_000)
    ),
    "things, for each": Oversized(
        lambda: game("gem g for each a in 1 to 2000000000, b in 1 to 9999"),
        Message("things.too-many", most=10_000),
    ),
    "things, as copies": Oversized(
        lambda: game("gem g for each a in 1 to 1000:\n    copies 1000"),
        Message("things.too-many", most=10_000),
    ),
    "copies": Oversized(
        lambda: game("gem ruby:\n    copies 100234"),
        Message("things.copies-out-of-range", most=1_000, copies=100234),
    ),
    "cells of a board": Oversized(
        lambda: game("board b:\n    squares 9999 by 9999"),
        Message("boards.size-out-of-range", most=1_024),
    ),
    "players": Oversized(
        lambda: game("players 1000"), Message("declarations.players-out-of-range", most=16)
    ),
    "first values": Oversized(
        lambda: game(
            "extend gem:\n    bond: 0 to 9 for each gem = 1\ngem g for each a in 1 to 5000"
        ),
        Message("things.too-many-first-values", most=100_000),
    ),
    "work before play": Oversized(
        lambda: game("setting s = sum of (sum of 1 to 99999 for each a in 1 to 99999)"),
        Message("declarations.too-much-work", most=2_000_000),
    ),
    "mistakes": Oversized(
        lambda: game(chain(5_000, "gem g{n}: weight {n}")),
        Message("declarations.too-many-mistakes", most=300),
    ),
    "the state": Oversized(
        lambda: game(
            "extend gem:\n    bond: 0 to 9 for each gem\ngem g for each a in 1 to 2000",
            playing("for each a in gems:", "    for each b in gems:", "        a.bond[b] = 1"),
        ),
        Message("lowering.position-too-large", name="bond", most=200_000),
    ),
    "steps with no choice": Oversized(
        lambda: game(play=playing("repeat until n < 0:", "    n = 1")),
        Message("faults.endless-loop", most=100_000),
        ("play", "game.rules"),
    ),
    "rows of a CSV file": Oversized(
        lambda: sheet("s.csv", "name\n" + chain(300_000, "g{n}")),
        Message("spreadsheets.too-many-rows", most=20_000),
    ),
    "columns of a CSV file": Oversized(
        lambda: sheet("s.csv", "name" + ",a" * 1_500_000),
        Message("spreadsheets.too-many-columns", most=200),
    ),
    "cells of a CSV file": Oversized(
        lambda: sheet("s.csv", "name\n" + ("a," * 100 + "\n") * 19_000),
        Message("spreadsheets.too-many-cells", most=200_000),
    ),
    "an xlsx file, unpacked": Oversized(
        lambda: sheet("s.xlsx", workbook(" " * 60_000_000)),
        Message("spreadsheets.unpacks-too-large", most=20),
    ),
    "rows of an xlsx file": Oversized(
        lambda: sheet("s.xlsx", workbook('<row r="999999"><c r="A999999"><v>1</v></c></row>')),
        Message("spreadsheets.too-many-rows", most=20_000),
    ),
    "cells of an xlsx file": Oversized(
        lambda: sheet("s.xlsx", workbook(f"<row>{'<c><v>1</v></c>' * 100}</row>" * 10_000)),
        Message("spreadsheets.too-many-cells", most=200_000),
    ),
    "a picture's bytes": Oversized(
        lambda: pictured("p.png", bytes(51_000_000)),
        Message("declarations.picture-too-large", most=50),
    ),
    "a picture's pixels": Oversized(
        lambda: pictured("p.png", blank_png(20_000)),
        Message("printing.picture-too-large", name="p.png", most=64),
        PRINT,
    ),
    "an SVG file": Oversized(
        lambda: pictured("p.svg", f"<svg>{'<g/>' * 2_000_000}</svg>"),
        Message("printing.drawing-too-large", name="p.svg", most=5),
        PRINT,
    ),
    "printed cards": Oversized(
        lambda: game('gem g "Gem" for each a in 1 to 6:\n    copies 1000'),
        Message("printing.too-many-cards", count=6_000, most=5_000),
        PRINT,
    ),
}


def write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def write_input(name: str, folder: Path) -> None:
    write(OVERSIZED[name].files(), folder)


def main(words: str = "") -> None:
    print(f"{'':26}{'clock':>9}{'processor':>11}{'memory':>10}")
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write(game('gem ruby "Ruby"'), scratch)
        for call in {oversized.call for oversized in OVERSIZED.values()}:
            cost_of(list(call), scratch)
        for name, oversized in OVERSIZED.items():
            if words not in name:
                continue
            # A process starts with its parent's peak of memory, so the parent must stay small.
            writer = Process(target=write_input, args=(name, scratch))
            writer.start()
            writer.join()
            cost = cost_of(list(oversized.call), scratch)
            print(f"{name:26}{cost.seconds:7.2f} s{cost.processor:9.2f} s{cost.megabytes:7.0f} MB")
            if cost.status not in (1, 2) or str(oversized.says) not in cost.output:
                print(f"  not refused as stated: status {cost.status}, {cost.output[:300]!r}")
                missed.append(name)
            elif cost.seconds > SECONDS or cost.megabytes > MEGABYTES:
                missed.append(name)
    print(
        f"Target: each within {SECONDS} s and {MEGABYTES} MB. Missed: {', '.join(missed) or 'none'}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:2])
