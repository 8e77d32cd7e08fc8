"""An editor on top of pytest-lsp, which counts positions without the server's code."""

import asyncio
import re
from collections import defaultdict

import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from tests.client import TIMEOUT
from tests.protocol.samples import write

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
NO_SETTINGS = {"rules": {}, "referencePaths": [], "inlayHints": True}


def make_client():
    client = pytest_lsp.LanguageClient(converter_factory=default_converter)
    client.published = defaultdict(asyncio.Queue)
    features = {
        types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda p: client.published[p.uri].put_nowait(p),
        types.CLIENT_REGISTER_CAPABILITY: lambda params: None,
        types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
    }
    register_lsp_features(client, DEFAULT_CLIENT_FEATURES | features)
    return client


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.profile = client.profile
        self.folder = folder
        self._documents = []
        # With a neighbour, the installed package stays out of the answers.
        write(folder / "other-metadata.json", "Unmatched")

    def open(self, marked, framework="caffe"):
        """``$0`` marks the cursor."""
        document = Document(self.client, self.folder / f"{framework}-metadata.json", marked)
        self._documents.append(document)
        return document

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams({"metadata-ls": NO_SETTINGS | settings})
        self.client.workspace_did_change_configuration(params)

    def reset(self):
        for document in self._documents:
            document.close()
        self.configure()
        self.client.messages.clear()


class Document:
    def __init__(self, client, path, marked):
        self._client = client
        self.path, self.uri = path, path.as_uri()
        self.identifier = types.TextDocumentIdentifier(self.uri)
        self.text, self.version = marked.replace("$0", ""), 1
        self.cursor = self.position(max(marked.find("$0"), 0))
        item = types.TextDocumentItem(self.uri, "json", self.version, self.text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self):
        self._client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))

    def position(self, offset):
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        codec, size = _UNITS[self._client.encoding]
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)

    def offset(self, position):
        """Fails on a position that is not in the text."""
        offsets = (i for i in range(len(self.text) + 1) if self.text[i - 1 : i + 1] != "\r\n")
        return next(i for i in offsets if self.position(i) == position)

    def range_of(self, part):
        start = self.text.index(part)
        return types.Range(self.position(start), self.position(start + len(part)))

    def text_in(self, range_):
        return self.text[self.offset(range_.start) : self.offset(range_.end)]

    def replace(self, old, new):
        self.apply([types.TextEdit(self.range_of(old), new)])

    def apply(self, edits):
        """Takes text edits or a workspace edit, and tells the server. Returns the new text."""
        if isinstance(edits, types.WorkspaceEdit):
            edits = self._edits_in(edits)
        changes = []
        for edit in sorted(edits, key=lambda one: self.offset(one.range.start))[::-1]:
            start, end = self.offset(edit.range.start), self.offset(edit.range.end)
            self.text = self.text[:start] + edit.new_text + self.text[end:]
            changes.append(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        self.version += 1
        identifier = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self._client.text_document_did_change(
            types.DidChangeTextDocumentParams(identifier, changes)
        )
        return self.text

    def _edits_in(self, edit):
        if edit.changes:
            return edit.changes[self.uri]
        assert self._client.capabilities.workspace.workspace_edit.document_changes
        [change] = edit.document_changes
        assert (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
        return change.edits

    async def ask(self, method, **params):
        kind = types.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        request = self._client.protocol.send_request_async(
            f"textDocument/{method}", kind(text_document=self.identifier, **params)
        )
        return await asyncio.wait_for(request, TIMEOUT)

    async def at_cursor(self, method, **params):
        return await self.ask(method, position=self.cursor, **params)

    async def next_publication(self):
        return await asyncio.wait_for(self._client.published[self.uri].get(), TIMEOUT)

    async def diagnostics(self):
        """The next that are published for the present version."""
        while (published := await self.next_publication()).version != self.version:
            pass
        return list(published.diagnostics)

    async def findings(self):
        return [(one.code, self.text_in(one.range)) for one in await self.diagnostics()]
