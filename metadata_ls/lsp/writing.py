"""Requests that end in an edit: completion, code actions, rename, format and migrate."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from metadata_ls.ide import actions, rename
from metadata_ls.ide.completion import complete as completion
from metadata_ls.ide.completion.rendering import ItemKind, Proposal
from metadata_ls.ide.cursor import Cursor
from metadata_ls.lsp.diagnostics import diagnostic
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.requests import Requests
from metadata_ls.lsp.session import Session
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.engine.fixing import fix_all
from metadata_ls.text.display import printable
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span

REQUESTS = Requests()
QUICK_FIX, REWRITE, FIX_ALL = "quickfix", "refactor.rewrite", "source.fixAll"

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
# Editors ask for actions at every cursor move, and fixing all means checking the file again.
_LARGEST_FIXED_UNASKED = 200_000


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams)
async def _completion(
    session: Session, document: OpenDocument, cursor: Cursor, _: types.CompletionParams
) -> Json | None:
    others = await session.others(document) if completion.needs_other_files(cursor) else []
    config = session.recent_config(document)
    result = await document.run(completion.complete(cursor, others, session.catalogue, config))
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
            **_edit(session, item, range_),
            **shared,
        }
        for rank, item in enumerate(result.items)
    ]
    return {"isIncomplete": result.depends_on_typing, "items": items}


def _edit(session: Session, item: Proposal, range_: Json) -> Json:
    as_is = types.InsertTextMode.AsIs
    keeps_indentation = as_is in session.client.choices(f"{_ITEM}.insertTextModeSupport.valueSet")
    text = item.snippet if session.client.can(f"{_ITEM}.snippetSupport") else None
    fields: Json = {"insertTextFormat": types.InsertTextFormat.Snippet} if text else {}
    if keeps_indentation:
        fields["insertTextMode"] = as_is
    elif text and "\n" in text:
        # The client indents a snippet's further lines like its first.
        last_line = text.rpartition("\n")[2]
        text = text.replace("\n" + last_line[: -len(last_line.lstrip())], "\n")
    return fields | {"textEdit": {"range": range_, "newText": text or item.plain_text}}


@REQUESTS.on_document(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionParams)
async def _code_actions(
    session: Session, document: OpenDocument, params: types.CodeActionParams
) -> list[Json]:
    file, span, only = document.file, document.span(params.range), params.context.only
    asked = [str(getattr(kind, "value", kind)) for kind in only or ()]

    def wanted(kind: str) -> bool:
        return not asked or any(f"{kind}.".startswith(f"{one}.") or not one for one in asked)

    found: list[tuple[str, actions.Action]] = []
    if wanted(QUICK_FIX):
        reports = await session.reports(document, session.policy(document))
        fixes = await document.run(actions.quick_fixes(file, reports, span))
        found += [(QUICK_FIX, fix) for fix in fixes]
    if wanted(REWRITE) and (operator := actions.operator_at(file, span.start)):
        others = await session.others(document) if actions.lacks_category(file, operator) else []
        offers = actions.category_action(file, operator, others)
        offers += actions.sort_action(file, operator)
        found += [(REWRITE, offer) for offer in offers]
    kind = f"{FIX_ALL}.metadata-ls" if f"{FIX_ALL}.metadata-ls" in asked else FIX_ALL
    is_worth_it = asked or (found and len(file.document.buffer) <= _LARGEST_FIXED_UNASKED)
    if wanted(kind) and is_worth_it and (edits := await _safe_fixes(session, document)):
        found.append((kind, actions.Action("Apply all safe fixes", edits)))
    return [
        {
            "title": action.title,
            "kind": kind,
            "edit": session.workspace_edit(document, action.edits),
            **({"diagnostics": [diagnostic(document, action.report)]} if action.report else {}),
            **({"isPreferred": True} if action.preferred else {}),
        }
        for kind, action in found
    ]


async def _safe_fixes(session: Session, document: OpenDocument) -> list[Edit]:
    policy = session.policy(document)
    if not session.is_checked(document, policy):
        return []
    return (await document.run(fix_all(document.analysis, policy))).edits


@REQUESTS.on_document("metadata-ls/fixAll", types.DocumentSymbolParams)
async def _fix_all(session: Session, document: OpenDocument, _: object) -> Json:
    return {"edits": document.text_edits(await _safe_fixes(session, document)), "notes": []}


@REQUESTS.on_document("metadata-ls/migrate", types.DocumentSymbolParams)
async def _migrate(_session: Session, document: OpenDocument, _: object) -> Json:
    try:
        migration = await document.run(migrate(document.file))
    except RefusedError as error:
        return {"edits": [], "notes": [f"Not migrated: {error}."]}
    notes = [f"Line {line}: {text}" for line, text in migration.notes]
    return {"edits": document.text_edits(migration.edits), "notes": notes}


@REQUESTS.on_document(types.TEXT_DOCUMENT_FORMATTING, types.DocumentFormattingParams)
async def _format(session: Session, document: OpenDocument, _: object) -> list[Json] | None:
    return await _formatted(session, document, None)


@REQUESTS.on_document(types.TEXT_DOCUMENT_RANGE_FORMATTING, types.DocumentRangeFormattingParams)
async def _format_range(
    session: Session, document: OpenDocument, params: types.DocumentRangeFormattingParams
) -> list[Json] | None:
    return await _formatted(session, document, document.span(params.range))


async def _formatted(
    session: Session, document: OpenDocument, within: Span | None
) -> list[Json] | None:
    if not session.is_checked(document, session.policy(document)):
        return None
    try:
        return document.text_edits(await document.run(format_edits(document.file, within)))
    except RefusedError as error:
        session.connection.show(f"{document.file.name} is not formatted: {error}.")
        return None


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams)
async def _prepare_rename(
    _session: Session, document: OpenDocument, cursor: Cursor, _: object
) -> Json | None:
    try:
        found = rename.prepare_rename(cursor)
    except rename.RenameError as error:
        raise _failed(error) from None
    return {"range": document.range(found.span), "placeholder": found.name} if found else None


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_RENAME, types.RenameParams)
async def _rename(
    session: Session, document: OpenDocument, cursor: Cursor, params: types.RenameParams
) -> Json:
    try:
        return session.workspace_edit(document, rename.rename(cursor, params.new_name))
    except rename.RenameError as error:
        raise _failed(error) from None


def _failed(error: Exception) -> JsonRpcException:
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed)
