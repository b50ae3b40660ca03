"""The Language Server Protocol, on pygls. Open files are read from the editor, others from disk."""

import asyncio
import gc
import os
import re
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from ..api.program import text_of
from ..check.scope import key
from ..diagnostics.diagnostic import Diagnostic
from ..diagnostics.source import Source, Span
from . import meanings
from .analysis import Analysis
from .completion import completions
from .fixes import fixes
from .mending import readable
from .outline import outline
from .positions import Lines

_PAUSE = 0.005  # seconds; changes that have queued up behind a check are then checked as one


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls misplaces a partial change after a form feed or U+2028.
        super().__init__("worldsdsl", version("worldsdsl"), lsp.TextDocumentSyncKind.Full)
        self._analyses: dict[str, Analysis] = {}
        self._published: dict[str, tuple[Analysis, int | None]] = {}
        self._pending: asyncio.TimerHandle | None = None

    def serve(self) -> None:
        # Each check leaves cycles. Collecting them often, and not the imports, keeps pauses short.
        gc.freeze()
        gc.set_threshold(10_000, 1, 1)
        self.start_io()

    def lines(self, uri: str) -> Lines:
        return Lines(self.workspace.get_text_document(uri).source, self.workspace.position_codec)

    def analysis(self, uri: str) -> Analysis:
        source, kept = Source(_path_of(uri), self.lines(uri).plain), self._analyses.get(uri)
        if kept is None or kept.source != source or not kept.is_current():
            self._analyses[uri] = Analysis(source, self.read)
        return self._analyses[uri]

    def location(self, span: Span) -> lsp.Location:
        if uri := self._open_as(span.source.name):
            return lsp.Location(uri, self.lines(uri).range(span))
        lines = Lines(span.source.text, self.workspace.position_codec)
        return lsp.Location(
            from_fs_path(os.path.realpath(span.source.name)) or "", lines.range(span)
        )

    def publish_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_PAUSE, self._publish)

    def forget(self, uri: str) -> None:
        self._analyses.pop(uri, None)
        self._published.pop(uri, None)
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def diagnostic(self, analysis: Analysis, mistake: Diagnostic) -> lsp.Diagnostic:
        """A mistake in another file is shown at the import that leads to it."""
        span, related = mistake.span, None
        message = mistake.title + (f"\nhint: {mistake.hint}" if mistake.hint else "")
        if span.source != analysis.source:
            related = [lsp.DiagnosticRelatedInformation(self.location(span), mistake.title)]
            message = f"{Path(span.source.name).name}:{span.line}: {message}"
            span = analysis.read_at[span.source.name]
            span = span._replace(end=span.start + len(span.text.partition("\n")[0]))
        place, severity = self.location(span).range, lsp.DiagnosticSeverity.Error
        return lsp.Diagnostic(place, message, severity, source="dsl", related_information=related)

    def _publish(self) -> None:
        """For every open file, as one may import another."""
        for document in list(self.workspace.text_documents.values()):
            analysis = self.analysis(document.uri)
            if self._published.get(document.uri) != (analysis, document.version):
                self._published[document.uri] = analysis, document.version
                found = [self.diagnostic(analysis, each) for each in analysis.found]
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(document.uri, found, document.version)
                )

    def read(self, path: Path) -> str:
        uri = self._open_as(str(path))
        return self.lines(uri).plain if uri else key(text_of(path))

    def _open_as(self, path: str) -> str | None:
        real = None if "\0" in path else os.path.realpath(path)
        uris = (each.uri for each in self.workspace.text_documents.values())
        return next((uri for uri in uris if os.path.realpath(_path_of(uri)) == real), None)


def _path_of(uri: str) -> str:
    """A text that was never saved counts as being in the working folder."""
    return to_fs_path(uri) or re.sub(r"\W", "_", uri)


server = Server()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _changed(ls: Server, params: object) -> None:
    ls.publish_soon()


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.forget(params.text_document.uri)
    server.publish_soon()


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    text = "\n\n".join(each.text() for each in _meanings(params))
    return lsp.Hover(_as_code(text)) if text else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> list[lsp.Location]:
    return [server.location(each.origin) for each in _meanings(params) if each.origin]


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    uri = params.text_document.uri
    lines = server.lines(uri)
    row, column = lines.place(params.position)
    start, found = completions(Source(_path_of(uri), lines.plain), server.read, row, column)
    word = lsp.Range(lines.position(row, start), lines.position(row, column))
    return [
        lsp.CompletionItem(
            each.name,
            kind=lsp.CompletionItemKind[each.kind],
            detail=each.detail.lstrip(": ") or None,
            sort_text=f"{rank:05}",
            text_edit=lsp.TextEdit(word, each.name),
        )
        for rank, each in enumerate(found)
    ]


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def _quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    """For the mistakes on the lines that are asked about."""
    uri, rows = params.text_document.uri, range(params.range.start.line, params.range.end.line + 1)
    analysis, lines = server.analysis(uri), server.lines(uri)
    return [
        lsp.CodeAction(
            fix.title,
            lsp.CodeActionKind.QuickFix,
            [server.diagnostic(analysis, mistake)],
            edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(lines.range(fix.span), fix.text)]}),
        )
        for mistake in analysis.found
        if mistake.span.source == analysis.source and mistake.span.line - 1 in rows
        for fix in fixes(analysis, mistake)
    ]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    uri = params.text_document.uri
    analysis = server.analysis(uri)
    return outline(analysis.module or readable(analysis.source), server.lines(uri))


def _meanings(params: lsp.HoverParams | lsp.DefinitionParams) -> list[meanings.Meaning]:
    uri = params.text_document.uri
    row, column = server.lines(uri).place(params.position)
    analysis = server.analysis(uri).about(row)
    return meanings.at(analysis, analysis.offset(row, column))


def _as_code(text: str) -> lsp.MarkupContent:
    """The fence is longer than any in the text, so a comment is never read as Markdown."""
    fence = "```" + max(re.findall("`+", text), default="")
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{fence}worldsdsl\n{text}\n{fence}")
