"""Completion."""

from typing import TYPE_CHECKING

from lsprotocol import types

from metadata_ls.ide.completion.insertion import leading_blanks, line_before
from metadata_ls.ide.completion.rendering import ItemKind
from metadata_ls.ide.embedded.caret import caret_in_string
from metadata_ls.lsp.client import Client, dig
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.text.display import printable

if TYPE_CHECKING:
    from metadata_ls.ide.completion.complete import Completions

_ITEM_KINDS = {
    ItemKind.KEY: types.CompletionItemKind.Property,
    ItemKind.VALUE: types.CompletionItemKind.Value,
    ItemKind.CATEGORY: types.CompletionItemKind.Enum,
    ItemKind.TYPE: types.CompletionItemKind.Class,
    ItemKind.ENUM_MEMBER: types.CompletionItemKind.Value,
    ItemKind.OPERATOR: types.CompletionItemKind.Function,
    ItemKind.MEMBER: types.CompletionItemKind.Field,
    ItemKind.SKELETON: types.CompletionItemKind.Snippet,
}
_TRIGGERS_IN_STRINGS = ("$", "(", "<", "=")
_ITEM = "textDocument.completion.completionItem"


def register(server: MetadataServer) -> None:
    options = types.CompletionOptions(trigger_characters=['"', "[", "{", *_TRIGGERS_IN_STRINGS])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, options)(_completion)


async def _completion(ls: MetadataServer, params: types.CompletionParams) -> Json | None:
    from metadata_ls.ide.completion import complete as completion

    document = ls.documents.get(params.text_document.uri)
    if not document or document.oversize:
        return None
    cursor = completion.completion_cursor(document.file, document.offset(params.position))
    trigger = params.context.trigger_character if params.context else None
    if not cursor or (trigger == '"' and completion.has_just_closed_a_string(cursor)):
        return None
    if trigger in _TRIGGERS_IN_STRINGS and not caret_in_string(cursor):
        return None
    others = await ls.others(document) if completion.needs_other_files(cursor) else []
    config = ls.disk.config(document.file.path)
    catalogue = ls.catalogues.of(document)
    result = await document.run(completion.complete(cursor, others, catalogue, config))
    if result is None:
        return None
    items = _items(ls.client, document, cursor.offset, result)
    return {"isIncomplete": result.depends_on_typing, "items": items}


def _items(
    client: Client, document: OpenDocument, offset: int, result: "Completions"
) -> list[Json]:
    insertion, buffer = result.insertion, document.file.document.buffer
    range_ = document.range(insertion.span)
    shared: Json = {}
    if insertion.comma:
        shared["additionalTextEdits"] = document.text_edits([insertion.comma])
    if replaced := buffer.slice(offset, insertion.span.end):
        # For Neovim, which ignores the end of the range.
        shared["data"] = {"replacedAfterCursor": replaced}
    added_indent = leading_blanks(line_before(buffer, insertion.span.start))
    if types.InsertTextMode.AsIs in client.choices(f"{_ITEM}.insertTextModeSupport.valueSet"):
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
