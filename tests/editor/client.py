"""`dsl lsp` in a process of its own, driven by pygls's client as an editor would."""

import asyncio
import itertools
import re
import sys

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

CURSOR = "¦"
PATIENCE = 100  # seconds


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(before):
    *above, line = re.split("\r?\n", before)
    return lsp.Position(len(above), units(line))


def offset(text, at):
    return next(n for n in range(len(text) + 1) if position(text[:n]) == at)


def covered(text, span):
    return text[offset(text, span.start) : offset(text, span.end)]


class Editor:
    def __init__(self):
        self._loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")
        self._versions, self._counter = {}, itertools.count()
        self._news = asyncio.Queue()
        for method in (lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, lsp.WINDOW_SHOW_MESSAGE):
            self.client.feature(method)(lambda news: self._news.put_nowait(news))
        self.wait(self._start())

    async def _start(self):
        await self.client.start_io(sys.executable, "-m", "worldsdsl", "lsp", "--stdio")
        await self.client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
        self.client.initialized(lsp.InitializedParams())

    def wait(self, work):
        return self._loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def quit(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self._loop.close()

    def type(self, path, marked):
        """Makes this the file's unsaved text, with the cursor at the mark."""
        self.uri, self.text = path.as_uri(), marked.replace(CURSOR, "")
        self.cursor, version = position(marked.partition(CURSOR)[0]), next(self._counter)
        self.file = lsp.TextDocumentIdentifier(self.uri)
        if self.uri in self._versions:
            file = lsp.VersionedTextDocumentIdentifier(version, self.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(self.text)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(file, [change]))
        else:
            item = lsp.TextDocumentItem(self.uri, "worldsdsl", version, self.text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self._versions[self.uri] = version
        return self

    def close(self, path):
        del self._versions[path.as_uri()]
        file = lsp.TextDocumentIdentifier(path.as_uri())
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(file))

    def mistakes(self, path=None):
        """The next that are published for the file's current text."""
        uri = path.as_uri() if path else self.uri
        while True:
            news = self.wait(self._news.get())
            assert not isinstance(news, lsp.ShowMessageParams), news.message
            if (news.uri, news.version) == (uri, self._versions[uri]):
                return list(news.diagnostics)

    def hover(self):
        asked = lsp.HoverParams(self.file, self.cursor)
        found = self.wait(self.client.text_document_hover_async(asked))
        return found and found.contents.value

    def definitions(self):
        asked = lsp.DefinitionParams(self.file, self.cursor)
        return self.wait(self.client.text_document_definition_async(asked))

    def completions(self):
        asked = lsp.CompletionParams(self.file, self.cursor)
        return {it.label: it for it in self.wait(self.client.text_document_completion_async(asked))}

    def outline(self):
        asked = lsp.DocumentSymbolParams(self.file)
        return self.wait(self.client.text_document_document_symbol_async(asked))

    def fixes(self):
        here = lsp.Range(self.cursor, self.cursor)
        asked = lsp.CodeActionParams(self.file, here, lsp.CodeActionContext([]))
        actions = self.wait(self.client.text_document_code_action_async(asked))
        return [action.edit.changes[self.uri][0] for action in actions]

    def after(self, edit):
        start, end = (offset(self.text, at) for at in (edit.range.start, edit.range.end))
        return self.text[:start] + edit.new_text + self.text[end:]
