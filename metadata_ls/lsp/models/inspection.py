"""Inspecting a model, and adding the entries that it lacks."""

import json
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.inspection.adding import harmless_additions
from metadata_ls.ide.inspection.report import Reporter
from metadata_ls.lsp.documents import OpenDocument, to_range
from metadata_ls.lsp.handlers.models import ModelArguments
from metadata_ls.lsp.models.running import absolute_path, refusal, with_netron
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.survey import survey
from metadata_ls.text.positions import Span


def document_at(server: MetadataServer, path: Path) -> OpenDocument | None:
    return next((one for one in server.documents if one.file.path == path), None)


def uri_of(server: MetadataServer, path: Path) -> str:
    document = document_at(server, path)
    return document.uri if document else path.as_uri()


async def present_file(server: MetadataServer, path: Path) -> MetadataFile:
    """As the editor has it, or else the disk. Raises OSError."""
    document = document_at(server, path)
    return document.file if document else await drive(server.disk.load(path))


async def inspect(server: MetadataServer, arguments: ModelArguments) -> Json:
    encoding = server.client.encoding

    def work(driver: Driver, model: Path, metadata: Metadata) -> Json:
        found, reporter = survey(driver, model, metadata), Reporter(metadata)
        problems = [
            {
                **placed.row(str(model), str(placed.file.path)),
                "range": to_range(placed.file.document.buffer, placed.span, encoding),
                "entry": (entry := reporter.new_entry(placed.gap)) and json.dumps(entry),
            }
            for placed in reporter.placed(found.gaps)
        ]
        return {"problems": problems, "notes": found.notes, "nodes": found.node_count}

    result = await with_netron(server, arguments, work)
    for problem in result["problems"]:
        problem["uri"] = uri_of(server, Path(problem["path"]))
    return result


def _entry(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        entry = json.loads(text)
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            return entry
    raise refusal("Each entry must be the JSON text of an object with a name.")


async def add_entries(server: MetadataServer, uri: str, texts: list[str]) -> Json:
    """Into the text as it is now, which may have changed since it was inspected."""
    path, entries = absolute_path(uri), list(map(_entry, texts))
    document, config = document_at(server, path), server.disk.config(path)
    try:
        file = await present_file(server, path)
        if document:
            edits = await document.run(harmless_additions(document.analysis, config, entries))
        else:
            edits = await drive(harmless_additions(Analysis(file, RULEBOOK), config, entries))
    except (OSError, RefusedError) as error:
        reason = getattr(error, "strerror", error)
        raise refusal(f"Nothing is added to {path.name}: {reason}.") from None
    if document:
        edit = server.workspace_edit(document, edits)
    else:
        buffer, encoding = file.document.buffer, server.client.encoding
        ranges = [to_range(buffer, Span(one.start, one.end), encoding) for one in edits]
        changes = [{"range": r, "newText": one.text} for r, one in zip(ranges, edits, strict=True)]
        edit = {"changes": {path.as_uri(): changes}}
    if not server.client.can("workspace.applyEdit"):
        return {"applied": False, "edit": edit}
    request = {"label": "Add entries", "edit": edit}
    if (
        edits
        and not (await server.protocol.send_request_async(types.WORKSPACE_APPLY_EDIT, request))[
            "applied"
        ]
    ):
        raise refusal(f"The editor did not change {path.name}. Try again.")
    return {"applied": True, "edit": edit}
