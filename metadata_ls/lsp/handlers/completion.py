"""Completion."""

from lsprotocol import types

from metadata_ls.ide.completion import complete as completion
from metadata_ls.ide.completion.rendering import ItemKind, Proposal
from metadata_ls.ide.cursor import Cursor
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.text.display import printable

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
_ITEM = "textDocument.completion.completionItem"


def register(server: MetadataServer) -> None:
    options = types.CompletionOptions(trigger_characters=['"'])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, options)(_completion)


@at_cursor
async def _completion(
    server: MetadataServer, document: OpenDocument, cursor: Cursor, _: types.CompletionParams
) -> Json | None:
    others = await server.others(document) if completion.needs_other_files(cursor) else []
    config = server.disk.config(document.file.path)
    result = await document.run(completion.complete(cursor, others, server.catalogue, config))
    if result is None:
        return None
    insertion = result.insertion
    range_ = document.range(insertion.span)
    shared = (
        {"additionalTextEdits": document.text_edits([insertion.comma])} if insertion.comma else {}
    )
    items = [
        {
            "label": printable(item.label),
            "kind": _ITEM_KINDS[item.kind],
            "sortText": f"{rank:05}",
            "filterText": insertion.typed_lead + item.label,
            **({"detail": printable(item.detail)} if item.detail else {}),
            **({"documentation": item.documentation} if item.documentation else {}),
            **_edit(server, item, range_),
            **shared,
        }
        for rank, item in enumerate(result.items)
    ]
    return {"isIncomplete": result.depends_on_typing, "items": items}


def _edit(server: MetadataServer, item: Proposal, range_: Json) -> Json:
    as_is = types.InsertTextMode.AsIs
    keeps_indentation = as_is in server.client.choices(f"{_ITEM}.insertTextModeSupport.valueSet")
    text = item.snippet if server.client.can(f"{_ITEM}.snippetSupport") else None
    fields: Json = {"insertTextFormat": types.InsertTextFormat.Snippet} if text else {}
    if keeps_indentation:
        fields["insertTextMode"] = as_is
    elif text and "\n" in text:
        # The client indents a snippet's further lines like its first.
        last_line = text.rpartition("\n")[2]
        text = text.replace("\n" + last_line[: -len(last_line.lstrip())], "\n")
    return fields | {"textEdit": {"range": range_, "newText": text or item.plain_text}}
