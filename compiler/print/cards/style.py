"""The colours of a card's face, chosen so that its text stays legible."""

import colorsys
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rulewright.compiler.print.sheets.theme import Theme, mixed
from rulewright.dsl.value_classes import frozen

SMALLEST_TYPE = 6.5
"""In points."""

_WHITE, _CREAM, _BLACK = "#ffffff", "#fbf7ec", "#1d1b19"


@frozen
class Palette:
    """A palette is the colours of one face. `band` is the ground of a title and `on_band` its
    letters; `strong` is `band` on `paper`."""

    paper: str
    ink: str
    band: str
    on_band: str
    strong: str
    tint: str
    trim: str


@lru_cache(maxsize=256)
def rotate_hue(colour: str, steps: int) -> str:
    """Another hue of the same depth, so that each pack of a deck is told at a glance."""
    hue, light, saturation = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(colour[1:])))
    wanted = _luminance(colour)
    shades = (
        _hex(colorsys.hls_to_rgb((hue + steps * 0.382) % 1, light * share / 20, saturation * 0.8))
        for share in range(12, 26)
        if light * share / 20 <= 1
    )
    return min(shades, key=lambda shade: abs(_luminance(shade) - wanted)) if steps else colour


def palette(colours: Mapping[str, str], theme: Theme, accent: str, save_ink: bool) -> Palette:
    band = colours.get("accent", accent)
    paper = colours.get("paper", _CREAM if theme.paper == _WHITE else theme.paper)
    paper = _WHITE if save_ink else paper
    ink = colours.get("ink") or _legible([theme.ink, _CREAM, _BLACK], paper)
    ink = _legible([ink, _BLACK], paper) if save_ink else ink
    strong = _legible([band, mixed(band, ink, 0.6), mixed(band, ink, 0.3), ink], paper)
    if save_ink:
        return Palette(paper, ink, paper, strong, strong, paper, strong)
    on_band = _legible([_CREAM, _BLACK, _WHITE], band)
    trim = colours.get("trim") or mixed("#e2b03c", band, 0.8)
    tint = colours.get("tint") or theme.tint or mixed(band, paper, 0.1)
    return Palette(paper, ink, band, on_band, strong, tint, trim)


def _legible(choices: list[str], ground: str) -> str:
    """The first that stands out from `ground` as body text must, or else the one that does most."""

    def contrast(colour: str) -> float:
        low, high = sorted((_luminance(colour), _luminance(ground)))
        return (high + 0.05) / (low + 0.05)

    return next((c for c in choices if contrast(c) >= 4.5), max(choices, key=contrast))


@lru_cache(maxsize=1024)
def _luminance(colour: str) -> float:
    channels = ((value / 255) ** 2.2 for value in bytes.fromhex(colour[1:]))
    return float(sum(c * w for c, w in zip(channels, (0.2126, 0.7152, 0.0722), strict=True)))


def _hex(channels: Iterable[float]) -> str:
    return "#" + bytes(round(channel * 255) for channel in channels).hex()
