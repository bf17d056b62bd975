"""Turns a preview into what the page is told, and the files that it may then ask for.

A file's address comes of its content, so the page can tell what has changed.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator

from attrs import asdict

from rulewright.compiler.play.save_file import as_json
from rulewright.compiler.web.watch.previews import Preview
from rulewright.dsl.source.spans import Source, Span


def published(preview: Preview) -> tuple[dict[str, object], dict[str, bytes]]:
    made = {f"/faces/{key}.svg": face.encode() for key, face in preview.faces.items()}

    def address(name: str, content: bytes) -> str:
        made[found := f"/made/{_digest(content)}/{name}"] = content
        return found

    pages = {
        f"{name}.html": {
            "address": address(f"{name}.html", page.encode()),
            "fresh": not preview.stale and "sheets" not in preview.pending,
        }
        for name, page in preview.sheets.items()
    }
    for name, product in preview.products.items():
        pages[name] = {
            "address": address(name, product.content) if product.content else "",
            "fresh": product.save == preview.save,
            "none": product.none,
        }
    state = {
        "title": preview.title,
        "save": preview.save,
        "notices": list(_notices(preview)),
        "stale": preview.stale,
        "pending": preview.pending,
        "fullyChecked": preview.fully_checked,
        "cards": [
            asdict(c, filter=lambda field, _: field.name != "written") for c in preview.cards
        ],
        "changed": preview.changed,
        "products": pages,
        "starts": [{"title": one.title, "record": as_json(one.record)} for one in preview.starts],
        "paths": {file: str(path) for file, path in preview.paths.items()},
        "places": {name: _place(span) for name, span in preview.places.items()},
        "sources": {
            file: address("source.txt", _text(source).encode(errors="replace"))
            for file, source in preview.sources.items()
        },
    }
    return state, made


def _notices(preview: Preview) -> Iterator[dict[str, object]]:
    """A finding of the last save stays until its own check has run again, so that none blinks."""
    fresh, met = {one.gist for one in preview.notices}, Counter[str]()
    earlier = [] if preview.stale else [one for one in preview.earlier if one.gist not in fresh]
    for number, one in enumerate((*preview.notices, *earlier)):
        met[one.gist] += 1
        yield {
            "key": f"{one.gist} {met[one.gist]}",
            "severity": one.severity,
            "text": one.text,
            "place": one.span and _place(one.span),
            "trace": one.trace and as_json(one.trace),
            "table": one.table,
            "outdated": number >= len(preview.notices),
        }


def _place(span: Span) -> tuple[str, int]:
    return span.file, span.line


def _text(source: Source) -> str:
    """A spreadsheet has a line for each row."""
    if source.cells is None:
        return source.text
    rows: list[list[str]] = [[] for _ in range(max((row for row, _ in source.cells), default=0))]
    for (row, _), text in sorted(source.cells.items()):
        rows[row - 1].append(" ".join(text.split()))
    return "\n".join(map(" │ ".join, rows))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
