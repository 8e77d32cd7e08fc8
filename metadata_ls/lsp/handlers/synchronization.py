"""Follows the documents that the editor opens, changes, saves and closes."""

from lsprotocol import types

from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.scheduling import collector_paused
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.uris import path_of


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE, types.SaveOptions(include_text=False))(_did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)


def _did_open(ls: MetadataServer, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _close(ls, item.uri)
    ls.look_at_disk()
    ls.facts.start_reading(path_of(item.uri))
    with collector_paused():
        document = OpenDocument(item.uri, item.version, item.text, ls.client.encoding, ls.disk)
    ls.documents.add(document)
    ls.disk.index.open(document.file)
    _update_overlays(ls)
    ls.publisher.publish(document)
    ls.indexer.invalidate()
    ls.catalogues.note_work_in(document)


def _did_change(ls: MetadataServer, params: types.DidChangeTextDocumentParams) -> None:
    if not (document := ls.documents.get(params.text_document.uri)):
        return
    document.version = params.text_document.version
    try:
        for change in params.content_changes:
            document.change(change)
    except Exception:
        # After a failed change, the server's text may differ from the editor's. The document is
        # closed, since fixes worked out on the wrong text would damage the user's file.
        _close(ls, document.uri)
        ls.show(f"lost track of {document.file.name}; close it and open it again")
        raise
    ls.publisher.publish(document)
    _update_overlays(ls)
    ls.catalogues.note_work_in(document)


def _update_overlays(server: MetadataServer) -> None:
    """Checks again each document that extends a file which was just opened, edited or closed."""
    for document in server.documents:
        file, revision = document.file, document.file.revision
        file.lie_on(server.disk.bases.under(file))
        if file.revision != revision:
            server.publisher.publish(document)


def _did_save(ls: MetadataServer, _: object) -> None:
    ls.look_at_disk()


def _did_close(ls: MetadataServer, params: types.DidCloseTextDocumentParams) -> None:
    _close(ls, params.text_document.uri)


def _close(server: MetadataServer, uri: str) -> None:
    if document := server.documents.pop(uri):
        document.close()
        server.publisher.withdraw(document)
        server.disk.index.close(document.file)
        _update_overlays(server)
        server.indexer.invalidate()
        server.catalogues.forget(document)
