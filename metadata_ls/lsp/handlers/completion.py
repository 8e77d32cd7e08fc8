"""Answers the completion request."""

import asyncio

from lsprotocol import types

from metadata_ls.ide.completion import complete as completion
from metadata_ls.ide.completion.complete import Completions
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.proposals.insertion import leading_blanks, line_before
from metadata_ls.ide.proposals.rendering import ItemKind
from metadata_ls.lsp.client import Client, dig
from metadata_ls.lsp.documents import OpenDocument, OutdatedError, to_range
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.file import MetadataFile
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.display import printable
from metadata_ls.text.positions import Span

_ITEM_KINDS = {
    ItemKind.KEY: types.CompletionItemKind.Property,
    ItemKind.VALUE: types.CompletionItemKind.Value,
    ItemKind.CATEGORY: types.CompletionItemKind.Enum,
    ItemKind.TYPE: types.CompletionItemKind.Class,
    ItemKind.ENUM_MEMBER: types.CompletionItemKind.Value,
    # An operator is sent as a Class, since completion plugins put `()` after a Function.
    ItemKind.OPERATOR: types.CompletionItemKind.Class,
    ItemKind.MEMBER: types.CompletionItemKind.Field,
    ItemKind.SKELETON: types.CompletionItemKind.Snippet,
}
_TRIGGERS_IN_STRINGS = ("$", "(", "<", "=")
_ITEM = "textDocument.completion.completionItem"


def register(server: MetadataServer) -> None:
    options = types.CompletionOptions(trigger_characters=['"', "[", "{", *_TRIGGERS_IN_STRINGS])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, options)(_completion)


async def _completion(ls: MetadataServer, params: types.CompletionParams) -> Json | None:
    """Answers for the text as it was at the request, even if typing has gone on since.

    Editors filter the list by what was typed meanwhile. The protocol's ContentModified error is no
    alternative: after it, VS Code, Neovim and blink.cmp show nothing and do not ask again.
    """
    document = ls.documents.get(params.text_document.uri)
    if not document or document.oversize:
        return None
    offset = document.offset(params.position)
    trigger = params.context.trigger_character if params.context else None
    # This takes a cheap snapshot of the current text. The slow part of copying runs below, and only
    # if the user types on before the completion list is ready.
    copying = document.file.document.copy()
    try:
        return await ls.facts.retry(
            lambda: _answer(ls, document, document.file, offset, trigger), document
        )
    except OutdatedError:
        earlier_file = await drive(document.file.copy_with(await drive(copying)))
        if ls.documents.get(document.uri) is not document:
            raise
    return await ls.facts.retry(lambda: _answer(ls, document, earlier_file, offset, trigger))


async def _answer(
    server: MetadataServer,
    document: OpenDocument,
    file: MetadataFile,
    offset: int,
    trigger: str | None,
) -> Json | None:
    """Builds the completion list for `file`, which is the open document or an earlier copy.

    For the open document, it raises OutdatedError if the text changes meanwhile.
    """
    revision, catalogue = file.revision, server.catalogues.of(document)

    def require_same_text() -> None:
        if file is document.file:
            document.require(revision)

    async def pause() -> None:
        await asyncio.sleep(0)
        require_same_text()

    cursor = completion.completion_cursor(file, offset)
    if not cursor or (trigger == '"' and completion.has_just_closed_a_string(cursor)):
        return None
    if trigger in _TRIGGERS_IN_STRINGS and not caret_in_string(cursor):
        return None
    others = []
    if completion.needs_other_files(cursor):
        index = await server.indexer.ready(thorough=False)
        require_same_text()
        others = index.others(document.file)
    config = server.disk.config(file.path)
    result = await drive(completion.complete(cursor, others, catalogue, config), pause)
    if result is None:
        return None
    items = _items(server.client, file.document.buffer, offset, result)
    return {"isIncomplete": result.depends_on_typing, "items": items}


def _inserts_snippets_as_they_are(client: Client) -> bool:
    """True if the editor can be told not to indent the lines of a snippet that it inserts.

    Neovim's completion plugins say that they can, but indent the lines anyway.
    """
    modes = client.choices(f"{_ITEM}.insertTextModeSupport.valueSet")
    return types.InsertTextMode.AsIs in modes and not client.is_neovim


def _items(client: Client, buffer: TextBuffer, offset: int, result: Completions) -> list[Json]:
    insertion = result.insertion
    range_ = to_range(buffer, insertion.span, client.encoding)
    shared: Json = {}
    if comma := insertion.comma:
        comma_range = to_range(buffer, Span(comma.start, comma.end), client.encoding)
        shared["additionalTextEdits"] = [{"range": comma_range, "newText": comma.text}]
    if replaced := buffer.slice(offset, insertion.span.end):
        # Neovim does not replace text after the cursor, even if the edit's range covers it. So our
        # Neovim plugin is told which text to remove.
        shared["data"] = {"replacedAfterCursor": replaced}
    added_indent = leading_blanks(line_before(buffer, insertion.span.start))
    if _inserts_snippets_as_they_are(client):
        shared["insertTextMode"], added_indent = types.InsertTextMode.AsIs, ""
    takes_snippets = client.can(f"{_ITEM}.snippetSupport")
    suggest_command = dig(client.options, "suggestCommand")
    items = []
    for rank, proposal in enumerate(result.items):
        item = shared | {
            "label": printable(proposal.label),
            "kind": _ITEM_KINDS[proposal.kind],
            "sortText": f"{rank:05}",
            "filterText": insertion.filter_text(proposal),
        }
        if proposal.detail:
            item["detail"] = printable(proposal.detail)
        if proposal.documentation:
            item["documentation"] = proposal.documentation
        if takes_snippets and proposal.needs_snippet:
            item["insertTextFormat"] = types.InsertTextFormat.Snippet
            item["textEdit"] = {"range": range_, "newText": proposal.snippet(added_indent)}
            if proposal.leads_on and isinstance(suggest_command, str):
                item["command"] = {"title": "Suggest", "command": suggest_command}
        else:
            item["textEdit"] = {"range": range_, "newText": proposal.plain_text}
        items.append(item)
    return items
