"""The table of requests, which the modules that answer them fill."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from lsprotocol import types

from metadata_ls.ide.cursor import Cursor, cursor_at
from metadata_ls.lsp.decoding import decode
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.session import Session

_P = TypeVar("_P")
Handler = Callable[[Session, Any], Awaitable[Any]]
_OnDocument = Callable[[Session, OpenDocument, _P], Awaitable[Any]]
_AtCursor = Callable[[Session, OpenDocument, Cursor, _P], Awaitable[Any]]


class Requests(dict[str, Handler]):
    """A request about a document that is not open, or not ours, is answered with null."""

    def on_document(
        self, method: str, kind: type[_P]
    ) -> Callable[[_OnDocument[_P]], _OnDocument[_P]]:
        def register(answer: _OnDocument[_P]) -> _OnDocument[_P]:
            async def handler(session: Session, raw: Any) -> Any:
                params: Any = decode(raw, kind)
                document = session.served(params.text_document)
                return await answer(session, document, params) if document else None

            self[method] = handler
            return answer

        return register

    def at_cursor(self, method: str, kind: type[_P]) -> Callable[[_AtCursor[_P]], _AtCursor[_P]]:
        def register(answer: _AtCursor[_P]) -> _AtCursor[_P]:
            @self.on_document(method, kind)
            async def _(session: Session, document: OpenDocument, params: Any) -> Any:
                position: types.Position = params.position
                cursor = cursor_at(document.file, document.offset(position))
                return await answer(session, document, cursor, params) if cursor else None

            return answer

        return register
