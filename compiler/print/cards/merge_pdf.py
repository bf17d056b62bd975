"""Joins the batches of a large deck into one PDF."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.typesetting import typesetting
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

TEMPLATE = Path(__file__).parent / "templates" / "bound.typ"


@frozen
class PdfPart:
    pdf: bytes
    pages: int


def merge_pdfs(parts: Sequence[PdfPart], title: str, theme: Theme, span: Span) -> bytes:
    if len(parts) == 1:
        return parts[0].pdf
    with TemporaryDirectory(prefix="rulewright-") as folder:
        files = {f"{place}.pdf": Path(folder, f"{place}.pdf") for place in range(len(parts))}
        for file, part in zip(files.values(), parts, strict=True):
            file.write_bytes(part.pdf)
        counts = [(name, part.pages) for name, part in zip(files, parts, strict=True)]
        with typesetting(TEMPLATE, {"name": title, "files": counts}, files, theme, span) as job:
            return job.pdf()
