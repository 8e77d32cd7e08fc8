"""Answers the requests for quick fixes, for actions on an entry, and for fixing all."""

import json

from lsprotocol import types

from metadata_ls.checker.fixing import Fixed, fix_all
from metadata_ls.checker.grouping import cause_of
from metadata_ls.ide.actions import actions
from metadata_ls.ide.actions.bulk_actions import fix_alike_actions
from metadata_ls.ide.actions.category_action import category_action, needs_other_files
from metadata_ls.ide.inspection.quick_fix import mending_fixes
from metadata_ls.lsp.diagnostics import diagnostic
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.handlers import filling, merging
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.handlers.rewriting import MIGRATE_COMMAND
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.showing import can_show, range_after, show_place
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.rewrite.migrate import MIGRATE_ACTION
from metadata_ls.text.advice import Advice
from metadata_ls.text.display import printable, shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps

QUICK_FIX, REWRITE = "quickfix", "refactor.rewrite"
FIX_ALL, MIGRATE, FILL = "source.fixAll", "source.migrate", "source.fill"
FIX_ALL_ACTION = "Apply all safe fixes"
_LITERALS = "textDocument.codeAction.codeActionLiteralSupport"
_APPLY_EDIT = "metadata-ls.applyEdit"
_SHOW_PLACE = "metadata-ls.showPlace"
# In a file with more characters, "Apply all safe fixes" is offered only if the editor asks for it
# by kind. Working it out takes long, and editors request code actions at every cursor move.
_LARGEST_FIXED_UNASKED = 200_000


def register(server: MetadataServer) -> None:
    options = None
    if server.client.can(_LITERALS):
        options = types.CodeActionOptions(
            code_action_kinds=[QUICK_FIX, REWRITE, FIX_ALL, MIGRATE, FILL]
        )
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_code_actions)
    server.custom_request("metadata-ls/fixAll", types.DocumentSymbolParams)(_fix_all)
    server.command(_APPLY_EDIT)(_apply_edit)
    server.command(_SHOW_PLACE)(_show_place)
    merging.register(server)


@on_document
async def _code_actions(
    server: MetadataServer, document: OpenDocument, params: types.CodeActionParams
) -> list[Json]:
    file, span, only = document.file, document.span(params.range), params.context.only
    asked = [str(getattr(kind, "value", kind)) for kind in only or ()]

    def wanted(kind: str) -> bool:
        return not asked or any(
            f"{kind}.".startswith(f"{prefix}.") or not prefix for prefix in asked
        )

    # An automatic request does not wait for the loader's JavaScript to be analysed, since the
    # editor asks again when new diagnostics arrive.
    skips_waiting = (
        not asked and params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    )
    found: list[tuple[str, actions.Action]] = []
    if wanted(QUICK_FIX):
        reports = await document.reports(policy := server.policy(document), skips_waiting)
        fixes = await document.run(actions.quick_fixes(file, reports, span, policy.config))
        causes = tuple(cause_of(fix.report) for fix in fixes if fix.report)
        for_all = fix_alike_actions(document.analysis, policy, reports, fixes)
        fixes += await document.run_once(causes, policy, for_all)
        offered_drafts = server.offers.for_file(file.path)
        if offered_drafts and (operator := actions.operator_at(file, span.start)):
            mending = mending_fixes(document.analysis, policy.config, operator, offered_drafts)
            fixes += await document.run(mending)
        found += [(QUICK_FIX, fix) for fix in fixes]
    fills: list[actions.Action] = []
    if wanted(REWRITE) and (operator := actions.operator_at(file, span.start)):
        others = await server.others(document) if needs_other_files(file, operator) else []
        offered = [action.edits for _, action in found]
        rewrites = [
            action
            for action in category_action(file, operator, others)
            if action.edits not in offered
        ]
        # The action that fills in an entry's missing keys needs the other frameworks' files. They
        # are only waited for if no quick fix would be delayed by that.
        may_wait = not skips_waiting and not found
        fills = await filling.entry_actions(server, document, operator, may_wait)
        rewrites += fills
        rewrites += actions.sort_action(file, operator, span.start)
        found += [(REWRITE, action) for action in rewrites]
    kind = f"{FIX_ALL}.metadata-ls" if f"{FIX_ALL}.metadata-ls" in asked else FIX_ALL
    is_worth_it = asked or (found and len(file.document.buffer) <= _LARGEST_FIXED_UNASKED)
    if wanted(kind) and is_worth_it and (edits := await _safe_fixes(server, document)):
        found.append((kind, actions.Action(FIX_ALL_ACTION, edits)))
    offers = [_offer(server, document, kind, action) for kind, action in found]
    if wanted(QUICK_FIX) and (mend := _mend_in_overlay(server, file, span.start)):
        offers.insert(0, _command_offer(server, QUICK_FIX, mend))
    if wanted(QUICK_FIX) and (merge := await merging.merge_command(server, document)):
        offers.insert(0, _command_offer(server, QUICK_FIX, merge))
    if wanted(MIGRATE) and await _may_need_migration(server, document, skips_waiting):
        # Migration is offered as a command, since it has notes to show and is slow to work out.
        command = {"title": MIGRATE_ACTION, "command": MIGRATE_COMMAND, "arguments": [document.uri]}
        offers.append(_command_offer(server, MIGRATE, command))
    # Finding out whether any entry lacks keys would be too slow. So the action that fills them in
    # for the whole file is offered on request, for an empty file, or if this entry lacks some.
    is_empty = file.document.is_array and not file.document.entries
    if wanted(FILL) and (FILL in asked or fills or is_empty):
        offers.append(_command_offer(server, FILL, filling.fill_command(document)))
    return offers


def _mend_in_overlay(server: MetadataServer, file: MetadataFile, caret: int) -> Json | None:
    """Offers to correct the entry at the caret in an overlay: a user's file that extends this one.

    The correction is one that inspecting a model has proposed. It is offered as a command and not
    as an edit, since the overlay file may have to be created first.
    """
    overlay = file.path and server.offers.destination(file.path)
    if not overlay or overlay == file.path or not (operator := actions.operator_at(file, caret)):
        return None
    offered = (draft.fields for draft in server.offers.for_file(overlay))
    entries = [json.dumps(fields) for fields in offered if entry_for(file, fields) is operator]
    if not entries:
        return None
    label = shown(operator.label(file.framework))
    return {
        "title": f"Mend {label} for the inspected model, in {printable(overlay.name)}",
        "command": "metadata-ls.addEntries",
        "arguments": [{"uri": overlay.as_uri(), "entries": entries}],
    }


def _command_offer(server: MetadataServer, kind: str, command: Json) -> Json:
    as_literal = {"title": command["title"], "kind": kind, "command": command}
    return as_literal if server.client.can(_LITERALS) else command


async def _may_need_migration(
    server: MetadataServer, document: OpenDocument, skips_waiting: bool
) -> bool:
    file, policy = document.file, server.policy(document)
    if not document.is_checked(policy):
        return False
    if file.is_json5 or (file.wrapped and not file.loader.needs_wrapper):
        return True
    reports = await document.reports(policy, skips_waiting)
    messages = (report.finding.message for report in reports)
    return any(isinstance(message, Advice) and message.command == "migrate" for message in messages)


def _offer(
    server: MetadataServer, document: OpenDocument, kind: str, action: actions.Action
) -> Json:
    title, edit = action.title, server.workspace_edit(document, action.edits)
    caret = None
    if action.caret and can_show(server):
        caret = range_after(server, document.file, action.edits, action.caret)
    if not server.client.can(_LITERALS):
        arguments = [document.uri, document.version, edit, caret]
        return {"title": title, "command": _APPLY_EDIT, "arguments": arguments}
    offer: Json = {"title": title, "kind": kind, "edit": edit}
    if caret:
        # The editor runs an action's command after it has made the action's edit.
        arguments = [document.uri, caret]
        offer["command"] = {"title": title, "command": _SHOW_PLACE, "arguments": arguments}
    if action.report:
        offer["diagnostics"] = [diagnostic(document, action.report)]
    if action.preferred:
        offer["isPreferred"] = True
    return offer


async def _apply_edit(
    ls: MetadataServer, uri: str, version: int, edit: Json, caret: Json | None
) -> None:
    """Applies an action's edit, for an editor that accepts code actions only as commands."""
    document = ls.documents.get(uri)
    if not document or document.version != version:
        raise OutdatedError
    await ls.apply_edit(edit, instead="check --fix")
    if caret:
        show_place(ls, uri, caret)


def _show_place(ls: MetadataServer, uri: str, caret: Json) -> None:
    show_place(ls, uri, caret)


async def _safe_fixes(server: MetadataServer, document: OpenDocument) -> list[Edit]:
    policy = server.policy(document)
    if not document.is_checked(policy):
        return []
    return await document.run_once(FIX_ALL, policy, _edits(fix_all(document.analysis, policy)))


def _edits(fixing: Steps[Fixed]) -> Steps[list[Edit]]:
    """Keeps only the edits, so that the fixed copy of the file can be freed."""
    return (yield from fixing).edits


@on_document
async def _fix_all(server: MetadataServer, document: OpenDocument, _: object) -> Json:
    return {"edits": document.text_edits(await _safe_fixes(server, document)), "notes": []}
