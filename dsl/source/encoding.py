"""From the bytes that an editor or a spreadsheet saved to text, or to the reason why not."""

import codecs
import re
import unicodedata
from contextlib import suppress
from typing import TYPE_CHECKING

from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message, Refusal
from rulewright.dsl.source.spans import Span

if TYPE_CHECKING:  # Nearly every file is UTF-8, and should not wait for the code pages to load.
    from rulewright.dsl.source.code_pages import Guess

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = {
    b"PK\x03\x04": Message("files.zipped-document"),
    b"\xd0\xcf\x11\xe0": Message("files.old-office-file"),
    b"{\\rtf": Message("files.rich-text"),
    b"%PDF": Message("files.pdf"),
}
_UTF8_LETTER = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x87][\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}|^\xef\xbb\xbf"
)
# What other one-byte encodings look like when they are read as Windows-1252: Mac and DOS accents
# become signs in the middle of a word, and Cyrillic or Greek becomes a run of accented letters.
_NOT_WINDOWS = re.compile(r"[a-zA-Z][Ž‚ƒˆ‰‡†˜™][a-z]|[a-z][ŽŠ‚]|[À-ÿ]{5}|\ufffd")
_DECLARED = re.compile(rb'^"Content-Type: text/plain; *charset=([\w-]+)', re.MULTILINE)
_QUOTED = 50
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_SAVE = Message("files.save-as-text")


class Unreadable(Refusal):
    """Says why, in words that can follow the file's name."""

    def of(self, file: object) -> Message:
        """The whole sentence, about that file."""
        return Message("files.unreadable", name=str(file), reason=self.problem)


def decode(data: bytes, save: Message = _SAVE) -> str:
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise Unreadable(Message("files.not-plain-text", what=what, advice=save))
    encoding = _unicode_form(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise Unreadable(
                Message("files.damaged", encoding=encoding.upper(), advice=_SAVE)
            ) from None
        text = _one_byte_each(data, error.start)
    if "\0" in text:
        raise Unreadable(Message("files.binary", line=_line_of(text, text.index(chr(0)))))
    return tidy(text)


def guessed_encoding(data: bytes, file: str) -> list[Diagnostic]:
    """A warning that quotes a line as `decode` reads it, if it may have misread the file."""
    with suppress(UnicodeDecodeError):
        data.decode("utf-8")
        return []
    if _unicode_form(data) != "utf-8" or (guessed := _code_page(data)).doubt is None:
        return []
    from rulewright.dsl.source.code_pages import NAMES

    text = data.decode(guessed.code_page, "replace")
    line = _line_of(text, guessed.doubt)
    start = max(text.rfind(end, 0, guessed.doubt) for end in "\r\n") + 1
    quoted = text[max(start, guessed.doubt - _QUOTED) : guessed.doubt + _QUOTED].splitlines()[0]
    column = guessed.doubt - start + 1
    problem = Message(
        "encoding.guessed", encoding=NAMES[guessed.code_page], line=line, text=quoted.strip()
    )
    span, hint = Span(file, line, column, column + 1), Message("encoding.save-as-utf8")
    return [Diagnostic("guessed-encoding", problem, span, "warning", hint)]


def tidy(text: str) -> str:
    """One kind of line ending, and one way to write each accent."""
    text = _LINE_END.sub("\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    return unicodedata.normalize("NFC", text)


def _unicode_form(data: bytes) -> str:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    return marked or _unmarked_utf16(data) or "utf-8"


def _code_page(data: bytes) -> "Guess":
    """A gettext catalogue names its own in its header."""
    from rulewright.dsl.source.code_pages import Guess, guess

    declared = _DECLARED.search(data, 0, 4_000)
    with suppress(LookupError, UnicodeError):
        if declared and (name := codecs.lookup(declared[1].decode()).name) != "utf-8":
            data.decode(name)
            # Editors write Windows' quotation marks into files that say they are Latin-1.
            return guess(data) if name == "iso8859-1" else Guess(name)
    return guess(data)


def _unmarked_utf16(data: bytes) -> str | None:
    start = data[:400]
    for encoding, half in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if half.count(0) > len(half) * 0.6:
            return encoding
    return None


def _one_byte_each(data: bytes, first_bad: int) -> str:
    text = data.decode("cp1252", "replace")
    if len(_UTF8_LETTER.findall(data)) > len(
        re.findall(rb"[\xc0-\xdf][\xa0\x85\x92\x94\xbb]", data)
    ):
        line = _line_of(text, first_bad)
        raise Unreadable(Message("files.mixed-encodings", line=line))
    guessed = _code_page(data)
    if guessed.is_garbled and (odd := _NOT_WINDOWS.search(text)):
        line = _line_of(text, odd.start())
        raise Unreadable(Message("files.unknown-encoding", line=line, advice=_SAVE))
    return data.decode(guessed.code_page, "replace")


def _line_of(text: str, offset: int) -> int:
    return len(re.findall("\r\n|\r|\n", text[:offset])) + 1
