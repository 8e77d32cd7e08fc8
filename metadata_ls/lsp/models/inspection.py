"""Lists what Netron draws badly in a model, and where in the metadata each cause lies."""

import json
from pathlib import Path

from metadata_ls.drafting.account import new_parts
from metadata_ls.ide.inspection.mending import MendedFile, Mending
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.ide.inspection.report import GapLocator, PlacedGap, site_to_mend
from metadata_ls.lsp.documents import OpenDocument, to_range
from metadata_ls.lsp.models.arguments import ModelArguments
from metadata_ls.lsp.models.running import absolute_path, how_to_run, with_netron
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.add_entries import entry_for, insertion_offsets
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.gaps import Gap
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.survey import survey
from metadata_ls.text.positions import Span


def document_at(server: MetadataServer, path: Path) -> OpenDocument | None:
    return next((document for document in server.documents if document.file.path == path), None)


def uri_of(server: MetadataServer, path: Path) -> str:
    document = document_at(server, path)
    return document.uri if document else path.as_uri()


async def present_file(server: MetadataServer, path: Path) -> MetadataFile:
    """Returns the file as it is open in the editor, or else reads it. Raises OSError."""
    document = document_at(server, path)
    return document.file if document else await drive(server.disk.load_or_start(path))


def _advice(metadata: Metadata, gap: Gap) -> str | None:
    """Tells the user what to do if an operator lacks an entry and no file can take one."""
    if not gap.is_missing or metadata.destination(gap.file):
        return None
    unused = metadata.obstacle(gap.file)
    return f"Nothing is added, as {unused} was not used. Open it, and inspect again."


async def inspect(server: MetadataServer, arguments: ModelArguments) -> Json:
    """Opens a model in Netron, and lists what the metadata lacks, with entries that supply it."""
    encoding = server.client.encoding
    mended_files: list[MendedFile] = []

    def problem_of(placed: PlacedGap, model: Path, mending: Mending, metadata: Metadata) -> Json:
        gap, path = placed.gap, placed.file.path
        assert path
        entry = mending.entry(gap)
        return {
            **placed.row(str(model), str(path)),
            "range": to_range(placed.file.document.buffer, placed.span, encoding),
            "anchor": {"entry": gap.entry, "member": gap.member},
            "entry": json.dumps(entry.fields) if entry else None,
            "sources": new_parts(entry) if entry else None,
            "advice": _advice(metadata, gap),
        }

    def work(driver: Driver, model: Path, metadata: Metadata) -> Json:
        surveyed, questions = survey(driver, model, metadata), Questions(metadata)
        gaps = GapLocator(questions).placed(surveyed.gaps)
        mending = Mending(driver, questions, {model: surveyed})
        notes = metadata.netron_notes(surveyed.metadata_files, how_to_run)
        notes += surveyed.notes + mending.notes
        problems = [problem_of(placed, model, mending, metadata) for placed in gaps]
        notes += [
            f"{mended.original.name} cannot be mended further: {mended.refusal}."
            for mended in mending.files.values()
            if mended.refusal
        ]
        mended_files.extend(mending.files.values())
        advice = dict.fromkeys(problem["advice"] for problem in problems if problem["advice"])
        return {"problems": problems, "notes": [*notes, *advice], "nodes": surveyed.node_count}

    result = await with_netron(server, arguments, work)
    for problem in result["problems"]:
        problem["uri"] = uri_of(server, Path(problem["path"]))
    result["mends"] = []
    for mended in mended_files:
        path = mended.original.path
        assert path
        drafts = list(mended.entries.values())
        base = mended.original.base
        server.offers.replace(path, drafts, base.path if base else None)
        if drafts:
            entries = [json.dumps(draft.fields) for draft in drafts]
            result["mends"].append({"uri": uri_of(server, path), "entries": entries})
    return result


async def locate_problem(server: MetadataServer, uri: str, anchor: Json) -> Json | None:
    """Finds where a reported problem lies after the user's edits, or where its entry would go."""
    try:
        file = await present_file(server, absolute_path(uri))
    except OSError:
        return None
    fields, member = anchor.get("entry"), anchor.get("member")
    if not isinstance(fields, dict) or not fields:
        return None
    if operator := entry_for(file, fields):
        file_to_mend, span = site_to_mend(file, operator, member)
        if file_to_mend is not file:
            return None
    else:
        [offset] = insertion_offsets(file, [fields])
        span = Span(offset, offset)
    return to_range(file.document.buffer, span, server.client.encoding)
