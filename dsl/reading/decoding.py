"""From the bytes that an editor saved to text."""

import codecs
import unicodedata


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return tidy(data.decode("utf-16", "replace"))
    try:
        return tidy(data.decode("utf-8"))
    except UnicodeDecodeError:
        return tidy(data.decode("cp1252", "replace"))


def tidy(text: str) -> str:
    """One kind of line ending, and one way to write each accent."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)
