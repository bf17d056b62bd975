"""Works on a PDF that has one face a page: marks its boxes for a print shop, or rasterises it."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import md5
from threading import RLock

import pypdfium2
from PIL import Image

from rulewright.compiler.print.lengths import INCH

_ONE_AT_A_TIME = RLock()
"""PDFium must not be called from two threads at once."""
_POINTS = 72 / INCH
_IDS = re.compile(rb"(?<=/ID\[<)[0-9A-F]{32}><[0-9A-F]{32}(?=>\])")


def with_boxes(parts: Sequence[bytes], order: Sequence[int], bleed: float) -> bytes:
    """The pages of `parts`, by their numbers in `order`, each with its TrimBox and BleedBox."""
    with (
        _ONE_AT_A_TIME,
        closing(pypdfium2.PdfDocument.new()) as faces,
        closing(pypdfium2.PdfDocument.new()) as book,
    ):
        for part in parts:
            with closing(pypdfium2.PdfDocument(part)) as some:
                faces.import_pages(some)
        book.import_pages(faces, list(order))
        for page in book:
            (width, height), inset = page.get_size(), bleed * _POINTS
            page.set_bleedbox(0, 0, width, height)
            page.set_trimbox(inset, inset, width - inset, height - inset)
        file = io.BytesIO()
        book.save(file)
    return _repeatable(file.getvalue(), md5(b"".join(parts), usedforsecurity=False).hexdigest())


def _repeatable(pdf: bytes, digest: str) -> bytes:
    """PDFium writes the time and a random name. Each is replaced by as many bytes."""
    pdf = re.sub(rb"/CreationDate\(D:[^)]*\)", lambda found: b" " * len(found[0]), pdf, count=1)
    return _IDS.sub(f"{digest}><{digest}".upper().encode(), pdf)


def rasters(pdf: bytes, dots: float) -> Iterator[Image.Image]:
    """Each page in RGB, stretched by less than a pixel so that it fills whole ones."""
    with _ONE_AT_A_TIME:
        document = pypdfium2.PdfDocument(pdf)
        count = len(document)
    try:
        yield from (_raster(document, number, dots) for number in range(count))
    finally:
        with _ONE_AT_A_TIME:
            document.close()


def _raster(document: pypdfium2.PdfDocument, number: int, dots: float) -> Image.Image:
    raw = pypdfium2.raw
    with _ONE_AT_A_TIME, closing(document[number]) as page:
        width, height = (max(1, round(side * dots / 72)) for side in page.get_size())
        new = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
        with closing(new) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
            flags = raw.FPDF_REVERSE_BYTE_ORDER | raw.FPDF_RENDER_LIMITEDIMAGECACHE
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
            picture: Image.Image = bitmap.to_pil()
    return picture
