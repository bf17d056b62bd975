"""Quick fixes: the changes that findings advise, as edits of the document."""

import re
from difflib import SequenceMatcher
from typing import assert_never

from rulewright.compiler.lsp.diagnostics import Finding, Place
from rulewright.compiler.lsp.documents import Edit
from rulewright.compiler.lsp.words import NAME
from rulewright.dsl.diagnostics.fixes import (
    Delete,
    Fix,
    Insert,
    Reindent,
    Replace,
    Rewrite,
    UsePhrase,
)
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen


@frozen
class QuickFix:
    title: Message
    edit: Edit


def fixes(finding: Finding) -> list[QuickFix]:
    place = finding.place
    if finding.diagnostic.problem.key == "editor.in-cell":
        return []
    found = (_quick_fix(fix, place) for fix in finding.diagnostic.fixes)
    return list(dict.fromkeys(filter(None, found)))


def _quick_fix(fix: Fix, place: Place) -> QuickFix | None:
    start, stop = place.start, place.stop
    typed = place.document.text[start:stop]
    match fix:
        case Insert(text=text):
            title = Message("editor.add-colon") if text == ":" else Message("editor.add", text=text)
            return QuickFix(title, Edit(start, start, text))
        case Delete():
            return QuickFix(Message("editor.delete"), Edit(start, stop, ""))
        case Reindent(spaces=spaces) if spaces > 0:
            return QuickFix(Message("editor.add-space"), Edit(stop, stop, " " * spaces))
        case Reindent(spaces=spaces):
            return QuickFix(Message("editor.remove-space"), Edit(stop + spaces, stop, ""))
        case Replace(text=text):
            edit = _replacing(typed, text)
        case Rewrite(text=text):
            edit = Edit(0, len(typed), text)
        case UsePhrase(phrase=phrase):
            edit = _respelling(typed, phrase)
        case _:
            assert_never(fix)
    if edit is None:
        return None
    title = Message("editor.change", typed=typed[edit.start : edit.stop], text=edit.text)
    return QuickFix(title, Edit(start + edit.start, start + edit.stop, edit.text))


def _replacing(typed: str, suggestion: str) -> Edit | None:
    """A finding may mark a whole line for a few words of it: those most like the suggestion."""
    words = list(re.finditer(NAME, typed))[:40]
    if not re.search(r"\w", suggestion):
        return Edit(0, len(typed), suggestion) if len(typed) == 1 else None
    runs = [(a.start(), b.end()) for n, a in enumerate(words) for b in words[n : n + 5]]
    best = max(runs, key=lambda run: _likeness(typed[run[0] : run[1]], suggestion), default=None)
    return Edit(*best, suggestion) if best and typed[best[0] : best[1]] != suggestion else None


def _respelling(typed: str, phrase: str) -> Edit | None:
    """Where one word of the line is a slip for the one word of the phrase that it lacks."""
    words = list(re.finditer(NAME, typed))
    own = [word for word in phrase.split() if word[0] != "{" and not word.isupper()]
    lacking = [word for word in own if word not in [each.group() for each in words]]
    others = [word for word in words if word.group() not in own]
    if len(lacking) != 1 or not others:
        return None
    slip = max(others, key=lambda word: _likeness(word.group(), lacking[0]))
    return Edit(*slip.span(), lacking[0]) if _likeness(slip.group(), lacking[0]) >= 0.7 else None


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()
