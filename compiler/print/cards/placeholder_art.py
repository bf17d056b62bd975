"""Draws what stands in for art: a landscape for a place, and hatching for a missing file."""

import math
from functools import lru_cache
from itertools import pairwise
from random import Random

from rulewright.compiler.print.sheets.theme import mixed

HATCHING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
    '<path d="M0 0H100V100H0Z" fill="#e9e7e2"/><path stroke="#d3d0c8" stroke-width="2" d="'
    + "".join(f"M{across} -5l-110 110" for across in range(0, 220, 8))
    + '"/></svg>'
)

_RIDGES = 5
_STEP = 6


@lru_cache(maxsize=256)
def landscape(name: str, width: float, height: float, colour: str) -> str:
    """Ridges at dusk, as SVG. The same name always has the same ones."""
    chance = Random(name).random
    glow, night = mixed(colour, "#fbe3b0", 0.12), mixed(colour, "#0c1018", 0.45)
    sun = width * (0.15 + 0.7 * chance()), height * (0.3 + 0.08 * chance())
    shapes = [
        f'<linearGradient id="sky" x2="0" y2="1"><stop stop-color="{mixed(colour, glow, 0.8)}"/>'
        f'<stop offset=".5" stop-color="{glow}"/></linearGradient>',
        f'<rect width="{width:g}" height="{height:g}" fill="url(#sky)"/>',
        f'<circle cx="{sun[0]:.1f}" cy="{sun[1]:.1f}" r="{height / 11:.1f}" fill="#fffaf0"/>',
    ]
    for ridge in range(_RIDGES):
        near = ridge / (_RIDGES - 1)
        waves = [(height * (0.1 + 0.3 * chance()) / n, chance() * math.tau) for n in (1, 2, 3)]
        level = height * (0.45 + 0.36 * near)
        points = [
            (x, level + sum(math.sin(x / long + shift) * long / 7 for long, shift in waves))
            for x in range(-_STEP, math.ceil(width) + 3 * _STEP, _STEP)
        ]
        curve = "".join(
            f"Q{x} {y:.1f} {x + _STEP / 2:g} {(y + after) / 2:.1f}"
            for (x, y), (_, after) in pairwise(points)
        )
        fill = mixed(night, mixed(colour, glow, 0.3 + 0.7 * near), near**2)
        outline = f"M-{_STEP} {height:g}V{points[0][1]:.1f}{curve}V{height:g}Z"
        shapes.append(f'<path d="{outline}" fill="{fill}"/>')
    box = f'viewBox="0 0 {width:g} {height:g}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(shapes)}</svg>'
