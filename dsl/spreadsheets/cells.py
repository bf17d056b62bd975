"""A cell, and reading it as the type of its field asks."""

import re
import unicodedata

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import Span, cell_name
from rulewright.dsl.value_classes import frozen

_MONTHS = "jan|feb|f[ée]v|mar|apr|avr|ma[yi]|jun|juin|jul|juil|aug|ao[uû]|sep|oct|nov|d[ée]c"
DATE = re.compile(
    rf"\d{{1,2}}[-/ ](?:{_MONTHS})[a-zé]{{0,2}}\.?(?:[-/ ]\d{{2,4}})?"
    rf"|(?:{_MONTHS})[a-z]?\.?-\d{{2}}"
    r"|(?:\d{1,2}[/.-]\d{1,2}[/.-]\d{4}|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d\d)(?:[ T]\d\d?:[\d:]+)?",
    re.IGNORECASE,
)
_FAILED = re.compile(r"#(?:REF!|NAME\?|NOM\?|VALUE!|VALEUR!|DIV/0!|N/A|NUM!|NULL!|SPILL!)|#{4,}")
_NUMBER = re.compile(
    r"([-+−–]?)([0-9]+|[0-9]{1,3}(?:[\s'’][0-9]{3})+)(?:[.,]([0-9]+))?(?:[eE]\+?([0-9]{1,2}))?"
)
_FORMULA = re.compile(r"[-=+@\t\r＝＋－＠﹦﹢﹣﹫]")
_INNER_FORMULA = r"""(?='*[ "\u00a0\u3000]*[-=+@＝＋－＠﹦﹢﹣﹫])"""
_INNER_CELL = r"(?<=[;\t\n])"
"""Where the list separator is a semicolon, a spreadsheet begins a new cell or row after these."""
_YES = ("yes", "y", "x", "true", "1", "oui", "o", "vrai", "✓", "✔", "☑")
_NO = ("no", "n", "false", "0", "non", "faux", "-", "–", "—", "☐", "✗")


@frozen
class Cell:
    """`trouble` says what a workbook holds here in place of a value.

    A workbook knows which cells are text. Of a CSV file's cells, any may once have been a date.
    `number` is the bare number of a cell that shows more, such as a currency. A cell `is_wide` if
    it is merged across columns, and `is_hidden` if its row is.
    """

    text: str
    span: Span
    trouble: Message | None = None
    is_text: bool = False
    number: str | None = None
    is_struck: bool = False
    is_wide: bool = False
    is_hidden: bool = False

    def mistake(self, what: Message, hint: Message | None = None) -> CompileError:
        return CompileError(
            "sheet-cell",
            Message("spreadsheets.cell", cell=cell_name(self.span), trouble=what),
            self.span,
            hint,
        )

    @property
    def value(self) -> str:
        """Without the apostrophe that only tells a spreadsheet to leave it alone."""
        if self.trouble:
            raise self.mistake(self.trouble, Message("spreadsheets.format-as-text"))
        if _FAILED.fullmatch(self.text) and not self.is_text:
            raise self.mistake(Message("spreadsheets.failed-formula", text=self.text))
        text = (
            self.text if self.is_text else re.sub(f"{_INNER_CELL}'{_INNER_FORMULA}", "", self.text)
        )
        return text[1:] if text[:1] == "'" and is_risky(text[1:]) else text

    @property
    def may_be_date(self) -> bool:
        return not (self.is_text or self.trouble) and bool(DATE.fullmatch(self.text))

    @property
    def is_unticked(self) -> bool:
        return self.text.casefold() in _NO

    @property
    def code(self) -> str:
        """As a piece of the rules, which no date is."""
        if self.may_be_date:
            hint = Message("spreadsheets.format-as-text")
            raise self.mistake(Message("spreadsheets.has-date", text=self.text), hint)
        return self.value

    def as_number(self) -> str:
        """Digits or, if it is no number, the expression that it is."""
        text = unicodedata.normalize("NFKC", self.number or self.code)
        text = (
            text.rstrip("0").rstrip(".")
            if self.number and "." in text and "e" not in text
            else text
        )
        if re.fullmatch(r"\d+\s*[-/–]\s*\d+", text):
            raise self.mistake(Message("spreadsheets.not-one-number", typed=text))
        if (found := _NUMBER.fullmatch(text[:100])) is None:
            return text
        sign, whole, fraction, exponent = (part or "" for part in found.groups())
        if len(fraction) == 3 and not exponent and whole != "0":
            hint = Message("spreadsheets.drop-separator")
            raise self.mistake(Message("spreadsheets.ambiguous-number", typed=text), hint)
        shift = int(exponent or 0)
        if fraction[shift:].strip("0"):
            raise self.mistake(Message("spreadsheets.fraction", typed=text))
        digits = re.sub(r"\D", "", whole) + fraction[:shift].ljust(shift, "0")
        return ("-" if sign not in ("", "+") else "") + (digits.lstrip("0") or "0")

    def as_yes_or_no(self) -> bool:
        said = (self.number or self.code).casefold()
        if said not in _YES + _NO:
            hint = Message("spreadsheets.form-of-flag")
            raise self.mistake(Message("spreadsheets.not-a-flag", typed=self.text), hint)
        return said in _YES


def is_risky(text: str) -> bool:
    """Whether a spreadsheet would run it or take it for a date, or we for a mistake."""
    bare = text.lstrip("'")
    return bool(
        _FORMULA.match(bare.lstrip(' "\n\u00a0\u3000'))
        or DATE.fullmatch(bare)
        or _FAILED.fullmatch(bare)
    )


def guarded(text: str) -> str:
    """`text` with an apostrophe wherever a spreadsheet might begin to run it, in a CSV file.

    `Cell.value` takes them away again.
    """
    return "'" * is_risky(text) + re.sub(_INNER_CELL + _INNER_FORMULA, "'", text)


def quoted(text: str) -> str:
    """As it is written in a rules file. In a cell, a backslash means something only before `{`."""
    escaped = re.sub(r"(\\+\{)|\\", lambda match: match[1] or "\\\\", text)
    return '"' + escaped.replace('"', '\\"').replace("\n", "\\n") + '"'


def unquoted(written: str) -> str:
    """Undoes `quoted`, on what stands between the quotes."""
    plain = {"n": "\n", "\\": "\\", "}": "}"} | {mark: mark for mark in '"“”«»'}
    return re.sub(r"(\\+\{)|\\(.)", lambda m: m[1] or plain.get(m[2], m[0]), written)
