"""Asks the editor to show a place in a file, and to put its caret there."""

from lsprotocol import types

from metadata_ls.lsp.documents import to_range
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.file import MetadataFile
from metadata_ls.text.edits import Edit, in_order
from metadata_ls.text.positions import Span


def can_show(server: MetadataServer) -> bool:
    return server.client.can("window.showDocument.support")


def show_place(server: MetadataServer, uri: str, selection: Json) -> None:
    """Asks the editor to open a file and select a range in it.

    The reply is not awaited, since the editor may itself be waiting for a reply from the server.
    """
    if can_show(server):
        place = {"uri": uri, "takeFocus": True, "selection": selection}
        server.protocol.send_request(types.WINDOW_SHOW_DOCUMENT, place)


def range_after(server: MetadataServer, file: MetadataFile, edits: list[Edit], span: Span) -> Json:
    """Converts a span to a range in the text as it will be once the edits are made."""
    buffer = file.document.buffer.copy()
    for edit in reversed(in_order(edits)):
        buffer.apply(edit)
    return to_range(buffer, span, server.client.encoding)
