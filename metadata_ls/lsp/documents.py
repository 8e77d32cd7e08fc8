"""Holds the open documents, and converts their offsets to and from the protocol's positions."""

import asyncio
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from metadata_ls.checker.policy import Policy, Report, judge
from metadata_ls.checker.runner import Analysis
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.uris import file_name, path_of, uri_key
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text import files
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit, in_order
from metadata_ls.text.positions import Encoding, Position, Span
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.workspace import Workspace

_T = TypeVar("_T")


class OutdatedError(JsonRpcException):
    def __init__(self) -> None:
        super().__init__("The document has changed.", types.LSPErrorCodes.ContentModified)


def to_position(buffer: TextBuffer, offset: int, encoding: Encoding) -> Json:
    line, character = buffer.position(offset, encoding)
    return {"line": line, "character": character}


def to_range(buffer: TextBuffer, span: Span, encoding: Encoding) -> Json:
    return {
        "start": to_position(buffer, span.start, encoding),
        "end": to_position(buffer, span.end, encoding),
    }


class OpenDocument:
    def __init__(
        self, uri: str, version: int, text: str, encoding: Encoding, workspace: Workspace
    ) -> None:
        self.uri = uri
        """The URI exactly as the editor sent it, which replies must repeat."""
        self.version = version
        self.encoding = encoding
        self.oversize = len(text) if len(text) > files.MAX_FILE_SIZE else 0
        """The text's length if it exceeds the size limit, and so is not kept. Otherwise 0."""
        self.file = workspace.parse("" if self.oversize else text, file_name(uri), path_of(uri))
        self.analysis = Analysis(self.file, RULEBOOK)
        self.focus = 0
        """The offset at which the user last typed or looked."""
        self._is_closed = False
        self._results: dict[Hashable, Any] = {}
        self._results_hold_for: object = None
        self._saved_version: files.Signature = None
        self.note_saved_form()

    def close(self) -> None:
        self._is_closed = True
        # The file and its analysis refer to each other. Breaking that cycle frees a large file's
        # memory at once, without waiting for the garbage collector.
        self.file.observers.clear()

    @property
    def is_served(self) -> bool:
        return not self.oversize and not self.file.is_unrelated

    def is_checked(self, policy: Policy) -> bool:
        return self.is_served and not policy.config.excludes(self.file.path)

    async def reports(self, policy: Policy, skips_waiting: bool = False) -> list[Report]:
        """Checks the document, and returns its findings.

        With `skips_waiting`, checks that need an unfinished analysis of the loader are left out.
        """
        self.file.loader.require_record()
        if not self.is_checked(policy):
            return []
        return (await self.run(judge(self.analysis, policy, skips_waiting))).reports

    def note_saved_form(self) -> None:
        """Looks on disk for a byte order mark or a wrong encoding, which editors hide from us."""
        file = self.file
        if file.path and (version := files.signature(file.path)) != self._saved_version:
            self._saved_version = version
            file.saved_with_bom, file.wrong_encoding = False, None
            with suppress(OSError):
                file.saved_with_bom, file.wrong_encoding = files.saved_form(file.path)

    def change(self, event: types.TextDocumentContentChangeEvent) -> None:
        buffer = self.file.document.buffer
        if not isinstance(event, types.TextDocumentContentChangePartial):
            edit = buffer.difference(event.text)
        elif self.oversize:
            return
        else:
            edit = Edit(*self.span(event.range), event.text)
        self.focus = edit.start
        length = len(buffer) + len(edit.text) - (edit.end - edit.start)
        self.oversize = length if length > files.MAX_FILE_SIZE else 0
        self.file.apply(Edit(0, len(buffer), "") if self.oversize else edit)

    async def run(self, steps: Steps[_T]) -> _T:
        """Runs long work on this document, pausing at its `yield`s to handle other messages.

        Raises OutdatedError if the document changes meanwhile.
        """
        revision = self.file.revision

        async def pause() -> None:
            await asyncio.sleep(0)
            self.require(revision)

        return await drive(steps, pause)

    async def run_once(self, question: Hashable, policy: Policy, steps: Steps[_T]) -> _T:
        """Runs long work as `run` does, and caches its result under the key `question`.

        The cache is emptied when the text or the settings change.
        """
        state = self.file.revision, self.circumstances(policy)
        if state != self._results_hold_for:
            self._results, self._results_hold_for = {}, state
        results = self._results
        if question not in results:
            results[question] = await self.run(steps)
        result: _T = results[question]
        return result

    def circumstances(self, policy: Policy) -> object:
        """Returns everything that the findings depend on, other than the text."""
        file = self.file
        base = file.base, file.base_revision
        return policy, file.loader, base, file.saved_with_bom, file.wrong_encoding

    def require(self, revision: int) -> None:
        if self._is_closed or self.file.revision != revision:
            raise OutdatedError

    def require_version(self, version: int) -> None:
        """Raises OutdatedError if the editor has changed or closed the document since `version`.

        Unlike `require`, this accepts a document whose text is the same but is read differently,
        as happens once its loader has been analysed.
        """
        if self._is_closed or self.version != version:
            raise OutdatedError

    def offset(self, position: types.Position) -> int:
        place = Position(position.line, position.character)
        return self.file.document.buffer.offset(place, self.encoding)

    def span(self, range_: types.Range) -> Span:
        start = self.offset(range_.start)
        end = start if range_.end == range_.start else self.offset(range_.end)
        return Span(min(start, end), max(start, end))

    def position(self, offset: int) -> Json:
        return to_position(self.file.document.buffer, offset, self.encoding)

    def range(self, span: Span) -> Json:
        return to_range(self.file.document.buffer, span, self.encoding)

    def text_edits(self, edits: Iterable[Edit]) -> list[Json]:
        return [
            {"range": self.range(Span(edit.start, edit.end)), "newText": edit.text}
            for edit in in_order(edits)
        ]


class Documents:
    """The open documents by URI, ignoring differences such as `%3A` for `:`."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, ...], OpenDocument] = {}

    def __iter__(self) -> Iterator[OpenDocument]:
        return iter(self._open.values())

    def add(self, document: OpenDocument) -> None:
        self._open[uri_key(document.uri)] = document

    def get(self, uri: str) -> OpenDocument | None:
        return self._open.get(uri_key(uri))

    def pop(self, uri: str) -> OpenDocument | None:
        return self._open.pop(uri_key(uri), None)

    def of(self, file: MetadataFile) -> OpenDocument | None:
        return next((document for document in self if document.file is file), None)

    def uri_of(self, file: MetadataFile) -> str:
        if document := self.of(file):
            return document.uri
        return file.path.as_uri() if file.path else file.name
