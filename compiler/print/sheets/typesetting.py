"""Running Typst. It is given our own templates and JSON, and never source made from a game."""

import json
import re
import shutil
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst

from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.runtime.interrupts import interruptible
from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.source.spans import Span

TEMPLATES = Path(__file__).parent / "templates"
MOST_MISSING_GLYPHS = 20

_KEPT_FOR = 10
_UNDRAWN = re.compile(r'the text `"(.+?)"` could not be displayed')
_IN_THE_USUAL_FONTS: set[str] = set()
"""The characters that Typst has drawn with its own fonts, and so need not be asked about again."""


class Job:
    """One template with its data. Laying it out again costs little."""

    def __init__(self, compiler: typst.Compiler, images: Mapping[str, Path | str], span: Span):
        self._compiler, self._images, self._span = compiler, images, span

    def pdf(self) -> bytes:
        with self._explained():
            result = interruptible(lambda: self._compiler.compile(format="pdf"))
        assert isinstance(result, bytes)
        return result

    def pages(self, format: Literal["png", "svg"], ppi: float = 300) -> list[bytes]:
        with self._explained():
            result = interruptible(lambda: self._compiler.compile(format=format, ppi=ppi))
        assert result is not None
        return [result] if isinstance(result, bytes) else result

    def report(self, label: str) -> list[Any]:
        """The value of each `metadata` that has this label."""
        with self._explained():
            found = interruptible(lambda: self._compiler.query(f"<{label}>", field="value"))
        return list(json.loads(found))

    def forget(self) -> None:
        """Frees what Typst has kept of every layout, which it does once that has gone unused for
        ten compilations. Without this, a large deck holds five batches in memory at once."""
        for _ in range(_KEPT_FOR + 1):
            self._compiler.compile(b"", format="svg")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:  # A query does not raise Typst's own subclass of this.
            said = str(error).removeprefix("failed to compile document: ").partition("\n")[0]
            if not re.search("image|SVG|PNG|JPEG", said):
                raise
            reason, hint = verbatim(said), Message("printing.save-again")
            if "linked image" in said:
                reason, hint = Message("printing.picture-links"), Message("printing.embed-link")
            message = Message(
                "printing.unprintable-picture", picture=self._broken_picture(), reason=reason
            )
            raise CompileError("bad-picture", message, self._span, hint) from error

    def _broken_picture(self) -> Message:
        """Typst does not say which, so each is tried alone."""
        for name, image in self._images.items():
            try:
                probe = f'#image("{name}")'.encode()
                self._compiler.compile(probe, format="pdf")
            except typst.TypstError:
                return (
                    Message("printing.the-picture", name=image.name)
                    if isinstance(image, Path)
                    else Message("printing.a-drawing")
                )
        return Message("printing.a-picture")


@contextmanager
def typesetting(
    template: Path,
    data: Mapping[str, Any],
    images: Mapping[str, Path | str],
    theme: Theme,
    span: Span,
) -> Iterator[Job]:
    """The template reads `json(bytes(sys.inputs.data))`, in which `theme` is added to `data`.

    It runs in a folder that holds only `images`, its own siblings and `common.typ`, so that a
    picture cannot name any other file. `span` takes the blame for a picture that is damaged.
    """
    with TemporaryDirectory(prefix="rulewright-") as temporary:
        folder = Path(temporary)
        for source in {TEMPLATES / "common.typ", *template.parent.glob("*.typ")}:
            shutil.copyfile(source, folder / source.name)
        for name, image in images.items():
            content = image.read_bytes() if isinstance(image, Path) else image.encode()
            (folder / name).write_bytes(content)
        compiler = typst.Compiler(
            folder / template.name,
            root=folder,
            font_paths=_fonts(theme, folder),
            ignore_system_fonts=True,
            sys_inputs={"data": json.dumps({**data, "theme": theme.data()})},
        )
        yield Job(compiler, images, span)


def _fonts(theme: Theme, folder: Path) -> typst.Fonts:
    """The theme's files are copied, since Typst would follow a link out of their own folder."""
    own = folder / "fonts"
    own.mkdir()
    for number, file in enumerate(theme.fonts):
        shutil.copyfile(file, own / f"{number}{file.suffix.lower()}")
    fonts = typst.Fonts(False, True, [own])
    read = {Path(face.path).stem for face in fonts.fonts() if face.path}
    for file in (file for number, file in enumerate(theme.fonts) if str(number) not in read):
        message, span = (
            Message("printing.unreadable-font", name=file.name),
            dict(theme.spans)[str(file)],
        )
        raise CompileError("unknown-font", message, span, Message("printing.fetch-font"))
    families = fonts.families()
    for part, family in (("body", theme.body), ("heading", theme.heading)):
        if family.lower() not in map(str.lower, families):
            hint = did_you_mean(family, families) or Message("printing.bring-font-files")
            notes = [Message("printing.fonts", names=list(families))]
            span = dict(theme.spans)[part]
            raise CompileError(
                "unknown-font", Message("printing.no-font", name=family), span, hint, notes
            )
    return fonts


def own_fonts(theme: Theme) -> list[tuple[Path, str, int, str]]:
    """Each file that the theme brings, with its family, weight and style."""
    with TemporaryDirectory(prefix="rulewright-") as folder:
        faces = _fonts(theme, Path(folder)).fonts()
    found = [(int(Path(face.path).stem), face) for face in faces if face.path]
    found.sort(key=lambda pair: pair[0])
    return [(theme.fonts[number], face.family, face.weight, face.style) for number, face in found]


def missing_glyphs(text: str, theme: Theme) -> list[str]:
    """The characters of `text` that no font has, which would print as empty boxes."""
    drawn = set[str]() if theme.fonts else _IN_THE_USUAL_FONTS
    left = sorted(
        c for c in set(text) - drawn if c > "~" and unicodedata.category(c)[0] not in "CZ"
    )
    missing: list[str] = []
    if not left:
        return missing
    with TemporaryDirectory(prefix="rulewright-") as folder:
        fonts = _fonts(theme, Path(folder))
        probe = typst.Compiler(TEMPLATES / "glyphs.typ", font_paths=fonts, ignore_system_fonts=True)
        while left and len(missing) < MOST_MISSING_GLYPHS:
            try:
                # Only under an archival standard does Typst refuse a character that it lacks.
                probe.compile(sys_inputs={"text": " ".join(left)}, pdf_standards=["a-2b"])
                drawn.update(left)
                break
            except typst.TypstError as error:
                found = [
                    c for named in _UNDRAWN.findall(error.diagnostic) for c in left if c in named
                ]
                if not found:
                    break
                missing += dict.fromkeys(found)
                left = [character for character in left if character not in found]
    return missing
