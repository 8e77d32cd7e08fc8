"""Lets `check` remember each file's result from one run to the next.

A file that has not changed gets its stored result, and is not even parsed. In a file that has,
the entries that had no finding last time are not checked again. Both hold only as long as the
loader, the configuration, the baseline of accepted findings, the command's options and any file
that this one extends stay the same.
"""

from typing import NamedTuple

from metadata_ls.checker.clean_entries import CleanEntries, dependencies_of, settings_of
from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.check_results import CheckedFile, CheckOptions
from metadata_ls.cli.inputs import InputFile
from metadata_ls.netron.file import MetadataFile
from metadata_ls.text.files import file_size
from metadata_ls.text.steps import finish
from metadata_ls.workspace.baseline import Baseline
from metadata_ls.workspace.hashes import file_hash, text_hash


class _Record(NamedTuple):
    framework_name: str
    """This cannot be in the cache key, which is made before the file is read: a line of text above
    the JSON may name the framework.
    """
    dependencies: dict[str, str]
    """Maps the path of each other file that the result depends on to the hash of its content."""
    size: int
    """The file's size in bytes. A file with another size has changed, and need not be hashed."""
    text_hash: str
    result: CheckedFile


class CheckCache:
    """Caches the result of checking one file.

    It does nothing with `--no-cache`, `--fix` or `--diff`.
    """

    def __init__(self, source: InputFile, baseline: Baseline | None, options: CheckOptions) -> None:
        self._source = source
        is_used = options.keeps_results and not (options.fix or options.diff)
        self._store = source.workspace.store if is_used else None
        self._key = (
            "check",
            settings_of(source.workspace, source.path),
            source.even_if_unrelated,
            sorted(baseline.rows(source.path).items()) if baseline else None,
            sorted(source.inherited.items()) if source.inherited else None,
            options,
        )
        self._clean_entries: CleanEntries | None = None

    def result(self) -> CheckedFile | None:
        """Returns the stored result if nothing has changed since it was made."""
        record: _Record | None = self._store.get(self._key, _Record) if self._store else None
        path = self._source.path
        if not record or record.size != file_size(path) or record.text_hash != file_hash(path):
            return None
        if record.dependencies != self._dependencies(record.framework_name):
            return None
        return record.result

    def skip_clean_entries(self, analysis: Analysis) -> None:
        """Makes the analysis skip the entries whose text had no finding last time."""
        if self._store:
            self._clean_entries = CleanEntries(self._store, self._source.workspace, analysis)
            finish(self._clean_entries.recall())

    def keep(self, file: MetadataFile, result: CheckedFile) -> None:
        """Stores the result of a finished check."""
        if not self._store or not self._clean_entries or result.failure or file.wrong_encoding:
            return
        finish(self._clean_entries.keep())
        dependencies = self._dependencies(file.framework_name, file.base)
        size, text = file_size(self._source.path), text_hash(file.document.buffer)
        record = _Record(file.framework_name, dependencies, size, text, result)
        self._store.put(self._key, record)

    def _dependencies(
        self, framework_name: str, base: MetadataFile | None = None
    ) -> dict[str, str]:
        return dependencies_of(self._source.workspace, self._source.path, framework_name, base)
