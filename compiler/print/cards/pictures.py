"""Checks a designer's pictures, and refuses those that cannot be printed before time is spent."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import typst
from PIL import Image

from rulewright.compiler.print.cards.faces import Face, Front, MapPiece, Picture
from rulewright.compiler.print.lengths import INCH, Size
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.typesetting import missing_glyphs
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import Span

MOST_PIXELS = 64_000_000
LARGEST_DRAWING = 5_000_000
"""In bytes, of an SVG file."""
COARSEST = 100
"""In dots an inch. A picture that prints with fewer gets a warning."""

_USUAL_BLEED = INCH / 8
_ABOVE_TEXT = 0.62
"""The share of a card's height that a picture takes if text follows it."""
_LEAST_CLEAR = 0.03
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".gif": "GIF", ".webp": "WEBP"}


def pixel_size(file: Path, span: Span) -> tuple[int, int] | None:
    """Its pixels, or none for a drawing. Raises `CompileError` if too large or no picture."""
    wanted = _FORMATS.get(file.suffix.lower())
    if wanted is None:
        if file.stat().st_size > LARGEST_DRAWING:
            message = Message(
                "printing.drawing-too-large", name=file.name, most=LARGEST_DRAWING // 10**6
            )
            raise CompileError("limit", message, span, Message("printing.save-as-png"))
        return None
    too_large = Message("printing.picture-too-large", name=file.name, most=MOST_PIXELS // 10**6)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as image:
            found, (width, height) = image.format, image.size
    except Image.DecompressionBombError:
        raise CompileError("limit", too_large, span, Message("printing.enough-dots")) from None
    except (OSError, ValueError):
        message = Message("printing.damaged-picture", name=file.name)
        raise CompileError("bad-picture", message, span, Message("printing.save-again")) from None
    if width * height > MOST_PIXELS:
        raise CompileError("limit", too_large, span, Message("printing.enough-dots"))
    if (found := "JPEG" if found == "MPO" else found) != wanted:
        message = Message(
            "printing.misnamed-picture", name=file.name, wanted=wanted, found=str(found)
        )
        raise CompileError("bad-picture", message, span, Message("printing.save-as", wanted=wanted))
    return width, height


def resolution_warning(file: Path, width: float, span: Span) -> Diagnostic | None:
    """A warning if it has too few pixels to be printed so many millimetres wide."""
    if not (pixels := pixel_size(file, span)):
        return None
    inches = width / INCH
    if pixels[0] / inches >= COARSEST:
        return None
    message = Message("printing.coarse-picture", name=file.name, dots=pixels[0] / inches)
    hint = Message("printing.sharp-width", pixels=round(inches * 300))
    return Diagnostic("coarse-picture", message, span, "warning", hint)


def lost_text_warning(file: Path, theme: Theme, span: Span) -> Diagnostic | None:
    """A warning if a drawing has text that Typst would leave out, or print as empty boxes."""
    if file.suffix.lower() != ".svg" or file.stat().st_size > LARGEST_DRAWING:
        return None
    drawing, hint = file.read_text("utf-8", "replace"), Message("as_typed.to-paths")
    if text := _text_in(drawing, "flowRoot|foreignObject"):
        problem = Message("as_typed.flowed", name=file.name, text=text[:40])
    elif missing := missing_glyphs(_text_in(drawing, "text"), theme):
        problem = Message("as_typed.glyph", name=file.name, characters=missing)
    else:
        return None
    return Diagnostic("lost-text", problem, span, "warning", hint)


def _text_in(drawing: str, elements: str) -> str:
    """The words inside these elements, but for those of a `switch`, which has a stand-in."""
    inside, switches, words = 0, 0, []
    for closes, name, rest, text in re.findall(
        r"<(/?)(?:\w+:)?([\w!?-]+)([^<>]*)>([^<]*)", drawing
    ):
        step = -1 if closes else 0 if rest.endswith("/") else 1
        inside += step * bool(re.fullmatch(elements, name))
        switches += step * (name == "switch" and elements != "text")
        words += unescape(text).split() if inside > 0 and not switches else []
    return " ".join(words)


def can_be_seen_through(file: Path) -> bool:
    """Whether a fair part of it is clear, and not only its corners. A damaged one counts as not."""
    with suppress(OSError, ValueError, RuntimeError, Image.DecompressionBombError):
        content = file.read_bytes()
        if file.suffix.lower() == ".svg":
            content = _thumbnail(content) if len(content) <= LARGEST_DRAWING else b""
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content)) as image:
            if image.has_transparency_data and image.width * image.height <= MOST_PIXELS:
                alpha = image.convert("RGBA").getchannel("A").resize((20, 20))
                return sum(alpha.histogram()[:128]) > 20 * 20 * _LEAST_CLEAR
    return False


def _thumbnail(drawing: bytes) -> bytes:
    source = b"""#set page(width: 40pt, height: 40pt, margin: 0pt, fill: none)
        #image(bytes(sys.inputs.svg), width: 100%, height: 100%, fit: "stretch")"""
    with TemporaryDirectory(prefix="rulewright-") as empty:
        given = {"svg": drawing.decode(errors="replace")}
        file = Path(empty, "thumbnail.typ")
        file.write_bytes(source)
        png = typst.compile(file, format="png", ppi=72, ignore_system_fonts=True, sys_inputs=given)
    assert isinstance(png, bytes)
    return png


def rooms(face: Face) -> Iterator[tuple[Path, Size]]:
    """Each picture of a face, with the most that it may have to cover, bleed included."""
    sides = face.extent if isinstance(face, MapPiece) else face.size
    width, height = (side + 2 * _USUAL_BLEED for side in sides)
    picture = getattr(face, "picture", None) or getattr(face, "figure", None)
    if isinstance(face, Front):
        width, height = (height, width) if face.turned else (width, height)
        yield from [(face.frame.image, (width, height))] if face.frame else ()
        if picture and picture.count == 1:
            across, down = _share_of_card(face)
            width, height = width * across, height * down
    if isinstance(picture, Picture):
        yield from ((file, (width * picture.count, height)) for file in picture.files)


def _share_of_card(face: Front) -> Size:
    layout = face.layout
    if box := dict(layout.places).get("picture"):
        return (box[2] - box[0]) / 100, (box[3] - box[1]) / 100
    said = {"stats": face.stats or face.facts, "story": face.story, "rules": face.rules}
    below = layout.order[layout.order.index("picture") :] if "picture" in layout.order else ()
    has_text = any(said.get(part) for part in below if part not in dict(layout.places))
    is_behind = layout.look == "poster" or face.frame
    return 1, _ABOVE_TEXT if has_text and not is_behind else 1
