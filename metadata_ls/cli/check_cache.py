"""Lets `check` remember each file's result from one run to the next.

A file that has not changed gets its stored result, and is not even parsed. In a file that has,
the entries that had no finding last time are not checked again. Both hold only as long as the
loader, an overlay's base, the configuration, the baseline and the command's options stay the same.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.check_results import CheckedFile, CheckOptions
from metadata_ls.cli.inputs import InputFile
from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.files import MAX_FILE_SIZE
from metadata_ls.workspace.baseline import Baseline
from metadata_ls.workspace.loading import read_regular_file
from metadata_ls.workspace.store import digest

_ENTRY_DIGEST_LENGTH = 16


class _Record(NamedTuple):
    framework_name: str
    """The framework is not in the cache key, since the file's text may choose it."""
    dependencies: dict[str, str]
    """Maps the path of each other file that the result depends on to that file's state."""
    text_digest: bytes
    result: CheckedFile
    clean_entries: bytes
    """These are the concatenated digests of the entries that had no finding."""


def _state_of(path: Path) -> str:
    """Returns the hash of a file's content, or an empty string if it cannot be read."""
    with suppress(OSError, MemoryError):
        if (content := read_regular_file(path, MAX_FILE_SIZE)) is not None:
            return digest(content).hex()
    return ""


class CheckCache:
    """Caches the result of checking one file.

    It does nothing with `--no-cache`, `--fix` or `--diff`.
    """

    def __init__(self, source: InputFile, baseline: Baseline | None, options: CheckOptions) -> None:
        self._source = source
        is_used = options.keeps_results and not (options.fix or options.diff)
        self._store = source.workspace.store if is_used else None
        settings = [
            sorted(value) if isinstance(value, frozenset) else value
            for value in vars(source.config).values()
        ]
        self._key = (
            "check",
            source.path,
            source.even_if_unrelated,
            source.workspace.forced_frameworks.get(source.path),
            settings,
            sorted(baseline.rows(source.path).items()) if baseline else None,
            sorted(source.inherited.items()) if source.inherited else None,
            options,
        )
        self._record = self._read_record()
        self._entry_digests: dict[Segment, bytes] = {}

    def _read_record(self) -> _Record | None:
        record: _Record | None = self._store.get(self._key, _Record) if self._store else None
        if record and record.dependencies == self._dependencies(record.framework_name):
            return record
        return None

    def _dependencies(self, framework_name: str) -> dict[str, str]:
        workspace, path = self._source.workspace, self._source.path
        names = workspace.loaders(path).paths_that_matter(framework_name)
        states = {name: workspace.fact_finder(path).state_of(name) for name in names}
        if base := workspace.bases.path_under(path):
            states[str(base)] = _state_of(base)
        return states

    def result(self) -> CheckedFile | None:
        """Returns the stored result if nothing has changed since it was made."""
        if self._record:
            with suppress(OSError, MemoryError):
                content = read_regular_file(self._source.path, MAX_FILE_SIZE)
                if content is not None and digest(content) == self._record.text_digest:
                    return self._record.result
        return None

    def clean_entries(self, file: MetadataFile) -> set[Segment]:
        """Returns the entries that need no check, since the same text had no finding last time."""
        if not self._record or self._record.framework_name != file.framework_name:
            return set()
        stored, size = self._record.clean_entries, _ENTRY_DIGEST_LENGTH
        clean = {stored[start : start + size] for start in range(0, len(stored), size)}
        digests = self._digests_of(file)
        # Entries with syntax errors are never skipped, since those may depend on the text after
        # them.
        sound = (entry for entry in file.document.entries if not entry.problems)
        return {entry for entry in sound if digests[entry] in clean}

    def keep(self, analysis: Analysis, result: CheckedFile) -> None:
        """Stores the result of a finished analysis."""
        file = analysis.file
        if not self._store or result.failure or file.wrong_encoding:
            return
        # If the loader was not fully understood, no entry is stored as clean: checking any one of
        # them may be what reveals that.
        clean = [] if file.loader.has_lost_trail else analysis.entries_without_findings()
        digests = self._digests_of(file)
        record = _Record(
            file.framework_name,
            self._dependencies(file.framework_name),
            digest(file.document.buffer.text.encode()),
            result,
            b"".join(digests[entry] for entry in clean),
        )
        self._store.put(self._key, record)

    def _digests_of(self, file: MetadataFile) -> dict[Segment, bytes]:
        if not self._entry_digests:
            text, start = file.document.buffer.text, 0
            for segment in file.document.segments:
                content = text[start : start + segment.length].encode()
                self._entry_digests[segment] = digest(content)[:_ENTRY_DIGEST_LENGTH]
                start += segment.length
        return self._entry_digests
