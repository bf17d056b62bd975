"""Conversion of our answers into the types of the Language Server Protocol."""

import re
from pathlib import Path

from lsprotocol import types as lsp

from rulewright.compiler.lsp.diagnostics import Finding
from rulewright.compiler.lsp.documents import Document, Edit
from rulewright.compiler.lsp.hover import Hover
from rulewright.compiler.lsp.name_completion import Offer
from rulewright.compiler.lsp.outline import Item
from rulewright.compiler.reader_language import in_language
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Field, Kind, Setting, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen

_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
_OFFERS: dict[type, lsp.CompletionItemKind] = {
    Phrase: lsp.CompletionItemKind.Function,
    Kind: lsp.CompletionItemKind.Class,
    Thing: lsp.CompletionItemKind.Value,
    Field: lsp.CompletionItemKind.Field,
    Setting: lsp.CompletionItemKind.Property,
}
_SYMBOLS = {
    word: kind
    for kind, words in {
        lsp.SymbolKind.Module: "game scenario ruleset",
        lsp.SymbolKind.Namespace: "chapter variant for props",
        lsp.SymbolKind.Class: "kind extend",
        lsp.SymbolKind.Field: "field",
        lsp.SymbolKind.Variable: "track setting",
        lsp.SymbolKind.Function: "effect event phase condition value play",
        lsp.SymbolKind.Method: "before after on instead modify policy",
        lsp.SymbolKind.Boolean: "always never possible challenge example question",
        lsp.SymbolKind.String: "assumption ruling rule term component word",
    }.items()
    for word in words.split()
}


@frozen
class Messages:
    """For one editor: how it counts characters, and what it calls each file that it has open.

    Its `language` is that of the findings, unless their game has one of its own.
    """

    encoding: str
    uris: dict[Path, str]
    language: str

    def worded(self, message: Message, finding: Finding) -> str:
        """A message that goes with a finding, in that finding's language."""
        return str(message.in_language(finding.diagnostic.problem.language or self.language))

    def uri(self, path: Path) -> str:
        return self.uris.get(path) or path.as_uri()

    def offset(self, document: Document, position: lsp.Position) -> int:
        return document.offset_at(position.line, position.character, self.encoding)

    def range(self, document: Document, start: int, stop: int) -> lsp.Range:
        return lsp.Range(
            *(lsp.Position(*document.position(o, self.encoding)) for o in (start, stop))
        )

    def location(self, path: Path, document: Document, start: int, stop: int) -> lsp.Location:
        return lsp.Location(self.uri(path), self.range(document, start, stop))

    def edit(self, document: Document, edit: Edit) -> lsp.TextEdit:
        return lsp.TextEdit(self.range(document, edit.start, edit.stop), edit.text)

    def diagnostic(self, finding: Finding) -> lsp.Diagnostic:
        found, place = finding.diagnostic, finding.place
        found = in_language(found, found.problem.language or self.language)
        related = [
            lsp.DiagnosticRelatedInformation(
                self.location(at.path, at.document, at.start, at.stop), str(other.label)
            )
            for at, other in zip(finding.related, found.related, strict=True)
        ]
        return lsp.Diagnostic(
            range=self.range(place.document, place.start, place.stop),
            message="\n".join(found.lines),
            severity=_SEVERITIES[found.severity],
            code=found.code,
            source="rulewright",
            related_information=related or None,
        )

    def symbol(self, document: Document, item: Item) -> lsp.DocumentSymbol:
        start, stop = document.extent(item.span)
        end = max(stop, document.offset(item.last, len(document.text) + 1))
        return lsp.DocumentSymbol(
            name=item.name,
            detail=item.title or None,
            kind=_SYMBOLS.get(item.word, lsp.SymbolKind.Constant),
            range=self.range(document, start, end),
            selection_range=self.range(document, start, stop),
            children=[self.symbol(document, child) for child in item.children],
        )


def completion(offer: Offer, replaced: lsp.Range, snippets: bool) -> lsp.CompletionItem:
    template, about = offer.template, offer.about
    text = offer.label if template is None else template.snippet() if snippets else template.plain()
    usual = lsp.CompletionItemKind.Keyword if template else lsp.CompletionItemKind.Variable
    title = about.title.text.versions[0].written if about and about.title else None
    return lsp.CompletionItem(
        label=offer.label,
        kind=_OFFERS.get(type(about), usual),
        detail=offer.detail or None,
        documentation=title,
        sort_text=f"{offer.rank:02}{offer.label}",
        filter_text=template.words if template else None,
        insert_text_format=lsp.InsertTextFormat.Snippet if template and snippets else None,
        text_edit=lsp.TextEdit(replaced, text),
    )


def hover_text(hover: Hover, markdown: bool) -> lsp.MarkupContent:
    if not markdown:
        lines = [f"{code}: " + "\n".join(lines) for code, lines in hover.printed.items()]
        return lsp.MarkupContent(
            lsp.MarkupKind.PlainText, "\n\n".join([hover.declared, *lines]).strip()
        )
    blocks = [f"```rules\n{hover.declared}\n```"] if hover.declared else []
    for code, lines in hover.printed.items():
        blocks.append(f"**{_literally(code)}** " + "  \n".join(map(_literally, lines)))
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n".join(blocks))


def _literally(text: str) -> str:
    """A designer's text makes no link, picture, list or tag."""
    escaped = re.sub(
        r"[\\`*_\[\]<>&#|~$@]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)", r"\\\g<0>", text.replace("\n", " ")
    )
    return re.sub("^ +", lambda spaces: "\u00a0" * len(spaces.group()), escaped)
