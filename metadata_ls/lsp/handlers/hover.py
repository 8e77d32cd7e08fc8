"""Answers the hover request."""

import asyncio
from functools import partial

from lsprotocol import types

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.hover.hover import Hover, hover, is_on_unknown_key, undecided_key_hover
from metadata_ls.ide.hover.other_frameworks import OtherFrameworks
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer

# Searching a loader's JavaScript for a key can take seconds, so after an edit a hover waits only
# this long for it. The search goes on, and the next hover has its result.
_PATIENCE_SECONDS = 0.05


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(at_cursor(partial(_hover, OtherFrameworks())))


async def _hover(
    other_frameworks: OtherFrameworks,
    server: MetadataServer,
    document: OpenDocument,
    cursor: Cursor,
    _: object,
) -> Json | None:
    is_on_name = cursor.on_operator_name or cursor.on_member_name
    others = await server.others(document) if is_on_name else []
    markup = server.client.hover_markup
    found: Hover | None
    if document.file.revision and await _is_key_undecided(server, document, cursor):
        found = undecided_key_hover(cursor, markup)
    elif not (found := hover(cursor, others, markup, other_frameworks)):
        return None
    contents = {
        "kind": "markdown" if markup.markdown else "plaintext",
        "value": found.text,
    }
    return {"contents": contents, "range": document.range(found.span)}


async def _is_key_undecided(server: MetadataServer, document: OpenDocument, cursor: Cursor) -> bool:
    """True if the cursor is on an unknown key, for which the loader is still being searched."""
    if not is_on_unknown_key(cursor):
        return False

    async def look_up() -> None:
        cursor.file.loader.reads(cursor.path)

    version = document.version
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await server.facts.retry(look_up, document)
    except TimeoutError:
        document.require_version(version)
        return True
    return False
