"""These Hypothesis strategies damage a file a little, as slips, bad merges and bad disks do."""

import re
from copy import deepcopy

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

PIECE = re.compile(r'"[^"\n]*"|\w+|\s+|.')
ODD = [
    *"()[]{}:,.=+-*/<>\"'#\\|;\n\t“”«»é\xa0\u200b\x1b",
    *("0", "-1", "1.5", "999999", "2147483647", "nothing", "this", "it", "usually", "the", "fr"),
    *('""', '"{"', '"{this}"', '"{n: a|b}"', "{x}", "{x: number}", "\n    ", ":\n", "+=", "()"),
]


def fuzzing(long, quick, slow):
    """The same inputs on each run, unless it is a long one. A slip is small, and is not shrunk."""
    return settings(
        max_examples=slow if long else quick,
        derandomize=not long,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def mutated(draw, text):
    """`text` with a few of its lines, words or signs dropped, doubled, moved or replaced."""
    random = draw(st.randoms(use_true_random=True))
    lines = text.split("\n")
    words = [piece for piece in PIECE.findall(text) if not piece.isspace()] or ODD
    for _ in range(draw(st.integers(1, 3))):
        at = random.choice([n for n, line in enumerate(lines) if line.strip()] or [0])
        line, other = lines[at], random.choice(lines)
        pieces = PIECE.findall(line) or [""]
        place = random.choice([n for n, piece in enumerate(pieces) if piece.strip()] or [0])
        before, own, after = "".join(pieces[:place]), pieces[place], "".join(pieces[place + 1 :])
        new = random.choice(random.choice([words, words, ODD]))
        indent = line[: len(line) - len(line.lstrip())]
        lines[at] = random.choice(
            [
                "",
                f"{line}\n{line}",
                f"{line}\n{indent}{other.strip()}",
                random.choice(["    " + line, line.removeprefix("    ")]),
                before.rstrip() + ":" * line.endswith(":"),
                before + after,
                before + new + after,
                before + new + after,
                f"{before}{new} {own}{after}",
                before + other.strip().partition(" ")[2],
            ]
        )
    return "\n".join(lines)


@st.composite
def damaged(draw, data):
    """`data` with a few bytes cut out, put in or cut off."""
    start = draw(st.integers(0, len(data)))
    length = draw(st.sampled_from([0, 1, 4, len(data)]))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + length :]


@st.composite
def with_a_value_replaced(draw, data, nulls=True):
    """Nested tables and lists, of which one part is dropped, or is another of any type."""
    random = draw(st.randoms(use_true_random=True))
    data = outer = deepcopy(data)
    keys = list(outer)
    while isinstance(inner := outer[key := random.choice(keys)], dict | list) and inner:
        if random.random() < 0.15:
            break
        outer, keys = inner, list(inner) if isinstance(inner, dict) else range(len(inner))
    odd = [0, -1, 1, 2**40, 0.5, True, "", "x", "{x}", [], [0], ["x"], [[]], {}, {"x": 0}]
    if random.random() < 0.2:
        del outer[key]
    else:
        outer[key] = random.choice([*odd, *[None] * nulls, *[outer[random.choice(keys)]] * 5])
    return data
