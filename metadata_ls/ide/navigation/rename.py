"""Renames an operator, attribute, input, output or type variable within one file."""

from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.languages.features import Renamable, RenameError, require_own_text
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.navigation.navigation import local_uses, versions
from metadata_ls.ide.sites import operator_site
from metadata_ls.netron.keys import list_name
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.tree import Kind
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.positions import Span


def prepare_rename(cursor: Cursor) -> Renamable | None:
    operator, token = cursor.operator, cursor.token
    if not operator or not token or token.kind is not Kind.STRING or cursor.spot is not Spot.VALUE:
        return None
    start, end = cursor.span.start + 1, cursor.span.end - 1
    if cursor.segment.broken:
        raise RenameError("This entry has a syntax error; repair it first.")
    used = cursor.file.document.tree(cursor.segment).find(cursor.path)
    if not used or used.span != token.span:
        raise RenameError("A repeated key replaces this value; remove one of them first.")
    if (features := features_of(cursor.file)).renames(cursor):
        return features.renamable(cursor)
    if cursor.on_operator_name and operator.name:
        name = operator.lookup_name(cursor.file.framework)
        # Only the name before a PyTorch signature's `(` is renamed.
        source = cursor.file.source_map(cursor.segment, cursor.path, cursor.origin)
        return Renamable(source.span(Span(0, len(name))), name)
    is_renamable = cursor.on_member_name or local_uses(cursor)
    return Renamable(Span(start, end), cursor.text) if is_renamable else None


def rename(cursor: Cursor, new_name: str) -> list[Edit]:
    """Returns the edits that rename the name at the cursor, or raises RenameError."""
    renamable, operator = prepare_rename(cursor), cursor.operator
    if not renamable or not operator:
        raise RenameError("Only operators, their members and type variables can be renamed.")
    if not new_name or new_name != cleaned(new_name):
        raise RenameError(
            f"{shown(new_name)} is empty or has stray whitespace, so it never matches."
        )
    if new_name == renamable.name:
        return []
    if (features := features_of(cursor.file)).renames(cursor):
        return features.rename(cursor, new_name)
    if cursor.on_operator_name:
        return _rename_operator(cursor, operator, new_name)
    paths = local_uses(cursor) or [cursor.path]
    siblings, key = list_name(paths[0]), str(paths[0][-1])
    if any(sibling.text(key) == new_name for sibling in cursor.body.members(siblings)):
        raise RenameError(f"This operator already has {shown(new_name)} in its {siblings}.")
    require_own_text(cursor.file, [operator_site(cursor.file, operator, path) for path in paths])
    editor = EntryEditor(cursor.file, operator.entry)
    return [edit for path in paths for edit in editor.set_value(path, new_name)]


def _rename_operator(cursor: Cursor, operator: Operator, new_name: str) -> list[Edit]:
    file, framework = cursor.file, cursor.file.framework
    old = operator.lookup_name(framework)
    if file.base and any(map(file.overridden, versions(file, operator))):
        raise RenameError(
            f"{shown(old)} overrides an entry of {file.base.name}, and under another name it would"
            " lose what it inherits."
        )
    if old != operator.name and new_name != before_arguments(new_name):
        raise RenameError("Give the name without an argument list; the entry keeps its own.")
    for other in file.by("name")[framework.lookup_name(new_name)]:
        if other is not operator and (not framework.has_modules or other.module == operator.module):
            site = operator_site(file, other)
            place = f"line {site.line}" + ("" if site.file is file else f" of {site.file.name}")
            raise RenameError(
                f"{shown(new_name)} already exists on {place}; one would replace the other."
            )
    if features_of(file).spoils_name(operator.name, new_name + operator.name[len(old) :]):
        raise RenameError(f"{shown(new_name)} would leave a signature that Netron cannot read.")
    # All versions of the operator are renamed together. But another entry with the same name and
    # version is left alone, since the user is probably renaming to tell the two apart.
    own_key = operator.key(framework)
    renamed = [
        version
        for version in versions(file, operator)
        if file.owns(version.entry) and (version is operator or version.key(framework) != own_key)
    ]
    return [
        edit
        for version in renamed
        for edit in EntryEditor(file, version.entry).set_value(
            file.body(version).path("name"), new_name + version.name[len(old) :]
        )
    ]
