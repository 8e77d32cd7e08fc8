"""Resolves git conflicts in a metadata file by merging entry by entry instead of line by line.

This needs three whole versions of the file: ours, theirs and their common ancestor. The text with
conflict markers is a poor source for them, since it often lacks the ancestor, and lines that git
merged cleanly may be indented differently from those in conflict. So the versions are read from
git's index, unless the user has edited the file since the merge.
"""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from metadata_ls.changes.three_way.markers import MarkerStyle, Unmarked, without_markers
from metadata_ls.changes.three_way.merge import Merged, merge
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, usual_newline
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.syntax.tree import ProblemKind
from metadata_ls.text import files
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps
from metadata_ls.workspace import git_merging
from metadata_ls.workspace.git import GitError

MERGE_ACTION = "Merge by Operator"
MERGE_WITHOUT_BASE_ACTION = "Merge by Operator, Keeping All That Either Side Has"


class Resolution(NamedTuple):
    edits: list[Edit]
    conflicts: int
    """The number of conflicts that remain for the user to resolve."""
    had_base: bool
    """False if the common ancestor was not found, so whatever only one side has was kept."""


def merge_title(file: MetadataFile) -> Steps[str | None]:
    """Returns the action's title, or None if the file has no conflict markers."""
    markers = Counter(
        problem.detail[0]
        for segment in file.document.segments
        for problem in segment.problems
        if problem.kind is ProblemKind.CONFLICT
    )
    if not markers:
        return None
    has_base_sections = markers["|"] >= markers["<"] > 0
    if has_base_sections:
        return MERGE_ACTION
    stages = (yield from git_merging.unmerged_stages(file.path)) if file.path else None
    return MERGE_ACTION if stages else MERGE_WITHOUT_BASE_ACTION


def merge_conflicts(file: MetadataFile) -> Steps[Resolution]:
    """Merges the two sides of the file's git conflicts, entry by entry.

    Raises RefusedError if the conflict markers are incomplete or a side is not valid JSON.
    """
    buffer = file.document.buffer
    sides = without_markers(buffer.text)
    if not sides:
        raise RefusedError("it has no complete conflict, or a marker is out of place")
    yield
    candidates = yield from _versions_from_git(file, sides)
    if sides.base is not None:
        candidates.append(Three(sides.base, sides.ours, sides.theirs))
    yield
    merged = None
    for texts in candidates:
        # If the common ancestor is not valid JSON, as can happen with git's zdiff3 conflict style,
        # the next candidate is tried.
        with suppress(RefusedError):
            merged = yield from _merged(file, texts)
            break
    had_base = merged is not None
    merged = merged or (yield from _merged(file, Three("", sides.ours, sides.theirs)))
    yield
    text, conflicts = merged.marked(MarkerStyle(shows_base=had_base and sides.base is not None))
    yield
    edits = [buffer.difference(text)] if text != buffer.text else []
    return Resolution(edits, conflicts, had_base)


def _merged(file: MetadataFile, texts: Three[str]) -> Steps[Merged]:
    def parse(text: str) -> Steps[MetadataFile]:
        return MetadataFile.parse_in_steps(text, file.name, file.path, file.loaders)

    return merge(texts, parse)


def _versions_from_git(file: MetadataFile, sides: Unmarked) -> Steps[list[Three[str]]]:
    """Returns the (ancestor, ours, theirs) texts to try merging, the most reliable set first.

    They are read from git's index. The list is empty if git has no conflict for this file.
    """
    if not file.path or not (stages := (yield from git_merging.unmerged_stages(file.path))):
        return []
    contents, texts = [], []
    try:
        for object_id in stages:
            content = (yield from git_merging.stored(file.path, object_id)) if object_id else b""
            contents.append(content)
            yield
            texts.append(_as_in_editor(content, sides.ours))
        is_unedited = yield from _is_as_git_left_it(file.path, Three(*contents), sides)
    except (GitError, OSError):
        return []
    staged = Three(*texts)
    from_markers = Three(staged.base, sides.ours, sides.theirs)
    return [staged, from_markers] if is_unedited else [from_markers]


def _is_as_git_left_it(path: Path, staged: Three[bytes], sides: Unmarked) -> Steps[bool]:
    """True if the user has not edited the conflicted file since git wrote it.

    Only then can the versions in git's index be merged without losing an edit.
    """

    def has_same_sides(content: bytes) -> Steps[bool]:
        text = _as_in_editor(content, sides.ours)
        yield
        original = without_markers(text)
        yield
        return original is not None and (original.ours, original.theirs) == sides[:2]

    recorded = yield from git_merging.as_merge_left_it(path)
    if recorded and (yield from has_same_sides(recorded)):
        return True
    # After commands such as `git checkout --merge`, git does not store the text that it wrote, so
    # the line merge is repeated to get it.
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        copies = Three(*(Path(folder, name) for name in Three._fields))
        for copy, content in zip(copies, staged, strict=True):
            copy.write_bytes(content)
        repeated = yield from git_merging.line_merge(path.parent, *copies)
    return (yield from has_same_sides(repeated.content))


def _as_in_editor(content: bytes, example: str) -> str:
    """Decodes a file from git, giving it the line ends and byte order mark of `example`."""
    text = files.decode(content).removeprefix(files.BOM)
    text = text.replace("\r\n", "\n")
    mark = files.BOM if text and example.startswith(files.BOM) else ""
    return mark + text.replace("\n", usual_newline(example[:THOROUGH_SAMPLE]))
