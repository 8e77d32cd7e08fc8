"""Remembers, in the user's cache, which entries of a file had no finding.

An entry's findings depend only on its own text, Netron's loader, the configuration and, if the file
extends another one (as an overlay), that other file. While all these stay the same, an entry that
was clean once needs no second check. The command line and the language server share this cache.
"""

from pathlib import Path

from metadata_ls.checker.runner import Analysis
from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.hashes import file_hash, text_hash
from metadata_ls.workspace.known_entries import digest_of
from metadata_ls.workspace.store import Store
from metadata_ls.workspace.workspace import Workspace


def settings_of(workspace: Workspace, path: Path) -> object:
    """Returns the settings under which a file is checked, in a form that can be a cache key."""
    configured = [
        sorted(value) if isinstance(value, frozenset) else value
        for value in vars(workspace.config(path)).values()
    ]
    return path, workspace.forced_frameworks.get(path), configured


def dependencies_of(
    workspace: Workspace, path: Path, framework_name: str, base: MetadataFile | None = None
) -> dict[str, str]:
    """Maps each other file on which a file's findings depend to the hash of its content.

    For an overlay that has been checked, `base` is the file that it extends. That is hashed as it
    was read then, since it may have changed on disk meanwhile.
    """
    names = workspace.loaders(path).paths_that_matter(framework_name)
    finder = workspace.fact_finder(path)
    hashes = {name: finder.state_of(name) for name in names}
    if base_path := workspace.bases.path_under(path):
        hashes[str(base_path)] = text_hash(base.document.buffer) if base else file_hash(base_path)
    return hashes


class CleanEntries:
    """Remembers which entries of one file had no finding, so that the next run can skip them.

    The file must not be edited between `recall` and `keep`.
    """

    def __init__(self, store: Store, workspace: Workspace, analysis: Analysis) -> None:
        file = analysis.file
        assert file.path
        self._store = store
        self._analysis = analysis
        self._config = workspace.config(file.path)
        self._key = (
            "clean entries",
            settings_of(workspace, file.path),
            file.framework_name,
            dependencies_of(workspace, file.path, file.framework_name, file.base),
        )
        self._digests: dict[Segment, bytes] = {}

    def recall(self) -> Steps[None]:
        """Tells the analysis to skip the entries that had no finding in the last run."""
        clean: set[bytes] | None = self._store.get(self._key, set[bytes])
        if not clean:
            return
        digests = yield from self._entry_digests()
        self._analysis.start(self._config, {entry for entry in digests if digests[entry] in clean})

    def keep(self) -> Steps[None]:
        """Stores the hashes of the entries in which the analysis has found nothing."""
        analysis = self._analysis
        # Nothing is cached if a check crashed, or could not understand the loader's JavaScript.
        # The user is told of both, and would not be if the next run skipped the entry at fault.
        if analysis.failed_checks or analysis.file.loader.has_lost_trail:
            return
        digests = yield from self._entry_digests()
        clean = [entry for entry in analysis.entries_without_findings() if entry in digests]
        self._store.put(self._key, {digests[entry] for entry in clean})

    def _entry_digests(self) -> Steps[dict[Segment, bytes]]:
        """Hashes the text of each entry, except those with a syntax error.

        Such an error may depend on the text after the entry, which the hash does not cover.
        """
        if not self._digests:
            document = self._analysis.file.document
            for entry in document.entries:
                if not entry.problems:
                    self._digests[entry] = digest_of(document, entry)
                yield
        return self._digests
