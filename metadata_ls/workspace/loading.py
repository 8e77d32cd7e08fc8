"""Reads metadata files, and tells early when a large file is not worth reading."""

from pathlib import Path

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import LoaderFolder
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.splitter import split
from metadata_ls.syntax.tree import MAX_NESTING, ProblemKind
from metadata_ls.text import files
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.known_entries import KnownEntries
from metadata_ls.workspace.store import Store

_SNIFFED_BYTES = 64 * 1024
# A file larger than this is refused unread if its first bytes nest brackets too deeply. A smaller
# file is quick to parse, so it also gets the findings for the text before the deep nesting.
_SLOW_TO_READ = 16 * 1024 * 1024


def load(path: Path, loaders: LoaderFolder, store: Store | None = None) -> Steps[MetadataFile]:
    """Reads and parses a metadata file. Raises OSError.

    If the user's cache is given as `store`, the entries that have not changed since the last run
    are decoded only when a check needs them.
    """
    if _SLOW_TO_READ < path.stat().st_size <= files.MAX_FILE_SIZE:
        _refuse_a_deep_start(path)
    buffer = TextBuffer(*files.read_pieces(path))
    yield
    known = KnownEntries(store, path) if store else None
    document = yield from Document.parse_in_steps(buffer, known.split if known else split)
    if known:
        known.keep(document)
    file = yield from MetadataFile.holding(document, path.name, path, loaders)
    file.loader.require_record()
    if file.loader.framework is not file.framework:
        # For a framework that we do not know, the analysis of its loader may have finished during
        # parsing. The entries are then indexed again, by the way that this loader looks them up.
        file.use_loaders(loaders)
    return file


def load_if_related(
    path: Path, loaders: LoaderFolder, store: Store | None = None
) -> Steps[MetadataFile | None]:
    """Loads a metadata file, or returns None once its start shows that it is another tool's."""
    if path.stat().st_size > _SNIFFED_BYTES and _starts_unrelated(path, loaders):
        return None
    try:
        file = yield from load(path, loaders, store)
    except files.NotUtf8Error:
        if _starts_unrelated(path, loaders):
            return None
        raise
    return None if file.is_unrelated else file


def _starts_unrelated(path: Path, loaders: LoaderFolder) -> bool:
    start = files.read_start(path, _SNIFFED_BYTES)
    is_array = start.lstrip(f"{files.BOM} \t\r\n").startswith("[")
    if is_array and loaders.loader(loaders.framework_name(path.name)).framework.is_known:
        return False
    file = MetadataFile.parse(start, path.name, path, loaders)
    file.loader.require_record()
    return file.is_unrelated


def _refuse_a_deep_start(path: Path) -> None:
    start = Document.parse(files.read_start(path, _SNIFFED_BYTES))
    for problem in start.tail.problems:
        if problem.kind is ProblemKind.NESTING:
            line = start.buffer.position(start.origin(start.tail) + problem.span.start).line + 1
            raise files.LimitError(
                f"The nesting is too deep on line {line}: the limit is {MAX_NESTING} levels"
            )
