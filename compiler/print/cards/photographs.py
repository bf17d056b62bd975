"""Brings a designer's raster pictures to RGB, and down to the resolution that they print at."""

import io
import math
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, ImageCms, ImageOps

from rulewright.compiler.print.lengths import INCH, Size
from rulewright.compiler.runtime.cores import cores

_MOST_AT_ONCE = 4
"""Each may take a quarter of a gigabyte while it is open."""
_TOLERANCE = 1.05
"""A picture that is no more than so many times too large is left as it is."""
_JPEG = {"quality": 92, "subsampling": 0}
_SAVED_AS: dict[str, dict[str, Any]] = {
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".png": {"compress_level": 1},
    ".webp": {"lossless": True, "method": 0},
    ".gif": {},
}
_ON_ITS_SIDE = (5, 6, 7, 8)
"""Of the orientations of Exif."""


def prepared(rooms: Mapping[Path, Size], dots: float, folder: Path) -> dict[Path, Path]:
    """For each file, one in `folder` that just covers its room, or itself if it needs no change.

    A damaged one stays too, so that Typst reports it.
    """

    def one(place: int, file: Path) -> Path:
        with suppress(OSError, ValueError, SyntaxError):
            return _prepared(file, rooms[file], dots, folder / str(place))
        return file

    with (
        warnings.catch_warnings(action="ignore"),
        ThreadPoolExecutor(min(cores(), _MOST_AT_ONCE)) as pool,
    ):
        return dict(zip(rooms, pool.map(one, range(len(rooms)), rooms), strict=True))


def _prepared(file: Path, room: Size, dots: float, folder: Path) -> Path:
    with Image.open(file) as image:
        turn = image.getexif().get(ExifTags.Base.Orientation, 1)
        wide, high = room[::-1] if turn in _ON_ITS_SIDE else room
        share = min(1.0, max(wide / image.width, high / image.height) * dots / INCH)
        profile = image.info.get("icc_profile")
        if share * _TOLERANCE > 1 and image.mode in ("RGB", "RGBA") and turn == 1 and not profile:
            return file
        size = math.ceil(image.width * share), math.ceil(image.height * share)
        # A JPEG can be read at a half, a quarter or an eighth of its size, which is far quicker.
        image.draft(None, size)
        small = _smooth(image)
        if small.width > size[0] * _TOLERANCE:
            small = small.resize(size, Image.Resampling.HAMMING, reducing_gap=2)
        small = _in_srgb(ImageOps.exif_transpose(small), profile)
    small.info.clear()
    folder.mkdir()
    small.save(folder / file.name, **_SAVED_AS[file.suffix.lower()])
    return folder / file.name


def _smooth(image: Image.Image) -> Image.Image:
    """In a mode that can be resampled, with eight bits a channel."""
    if image.mode.startswith("I"):
        return image.point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """By its own colour profile, if it has one that can be used."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    transform = _transform(profile, image.mode, mode) if profile else None
    return transform.apply(image) if transform else image.convert(mode)


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str, wanted: str) -> ImageCms.ImageCmsTransform | None:
    with suppress(OSError, ImageCms.PyCMSError):
        own, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
        # Without its cache, one transform can serve several threads.
        return ImageCms.buildTransform(own, srgb, mode, wanted, flags=ImageCms.Flags.NOCACHE)
    return None
