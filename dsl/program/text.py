"""A designer's text in each language, with slots where values go."""

from typing import Literal

from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

Form = Literal["plain", "the", "a", "icon", "reference", "letter", "amount", "agreement"]


@frozen
class Slot:
    """Where a value goes. `value` counts into the values that accompany the text.

    `{amount n of r}` has `n` as its `value` and `r` as its `unit`.
    `{n: one|other}` is an agreement, and has those words as its `endings`.
    """

    value: int
    form: Form = "plain"
    unit: int | None = None
    endings: tuple[str, ...] = ()


@frozen
class Version:
    """A text in one language. `written` is what stands between its quotes, holes included."""

    language: str
    parts: tuple[str | Slot, ...]
    written: str
    span: Span


@frozen
class Text:
    """`versions` is never empty. The first is the one written first."""

    versions: tuple[Version, ...]

    def find(self, language: str) -> Version | None:
        """The version for `language`, where `fr-CA` makes do with `fr`."""
        for wanted in (language, language.partition("-")[0]):
            for version in self.versions:
                if version.language == wanted:
                    return version
        return None

    def best(self, language: str) -> Version:
        return self.find(language) or self.find("en") or self.versions[0]
