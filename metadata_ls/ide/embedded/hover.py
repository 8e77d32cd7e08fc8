"""Leads the hover to the features of the file's language."""

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.markup import Markup
from metadata_ls.text.positions import Span


def hover(cursor: Cursor, markup: Markup) -> tuple[str, Span] | None:
    if cursor.file.framework.has_graphs:
        return None
    return features_of(cursor.file).hover(cursor, markup)
