"""Writes an RGB picture as PNG, in well under half of Pillow's time.

Pillow tries every filter on every row, which is most of what a deck of photographs costs. Here each
row is stored as its difference from the one above, and only runs of equal bytes are looked for.
"""

import struct
import zlib

import numpy as np
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _TRUE_COLOUR, _FILTER_UP, _IN_METRES = 8, 2, 2, 1


def png(picture: Image.Image, dots: float) -> bytes:
    """`dots` is its resolution, in dots an inch."""
    pixels = np.asarray(picture).reshape(picture.height, picture.width * 3)
    rows = np.empty((picture.height, 1 + pixels.shape[1]), np.uint8)
    rows[:, 0], rows[0, 1:] = _FILTER_UP, pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    deflate, per_metre = zlib.compressobj(1, memLevel=9, strategy=zlib.Z_RLE), round(dots / 0.0254)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", *picture.size, _BITS, _TRUE_COLOUR, 0, 0, 0),
        b"pHYs" + struct.pack(">2IB", per_metre, per_metre, _IN_METRES),
        b"IDAT" + deflate.compress(rows.data) + deflate.flush(),
        b"IEND",
    )
    return _SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
