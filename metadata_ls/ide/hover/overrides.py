"""Writes the hover's line on how an entry of an overlay file changes its base file's entry.

An overlay is a metadata file that holds only additions and changes to another, its base.
"""

from typing import Any

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.sites import link_to, operator_site
from metadata_ls.netron.operator import entry_key
from metadata_ls.netron.overlay import changed_keys, keys_set
from metadata_ls.text.display import counted, shortened, shown

_KEYS_ROOM = 160
_LONGEST_VALUE = 40


def override_line(cursor: Cursor, markup: Markup) -> str:
    """Says how the entry differs from the base file's entry, as in `category (was "Layer")`.

    With the cursor on the entry's name, every changed key is listed. With the cursor on a key, only
    that key is. Returns "" if the entry overrides nothing.
    """
    file, operator = cursor.file, cursor.operator
    if not operator or not (overridden := file.overridden(operator)):
        return ""
    below = file.body(overridden)
    changed = changed_keys(
        below.fields, keys_set(file.framework, file.written_body(operator).fields)
    )
    if not cursor.on_operator_name:
        key = str(entry_key(cursor.path))
        is_on_pair = cursor.spot is not Spot.ITEM and cursor.path == cursor.body.path(key)
        if not is_on_pair or key not in changed or key not in below.fields:
            return ""
        changed = {key: changed[key]}
    site = operator_site(file, overridden)
    place = markup.link(markup.text(f"{site.file.name}:{site.line}"), link_to(site))
    keys = [_change(key, below.fields, markup) for key in changed]
    what = markup.listing(keys, _KEYS_ROOM) if keys else "changes nothing"
    return f"{markup.label('overrides')} {place}: {what}"


def _change(key: str, below: dict[str, Any], markup: Markup) -> str:
    if key not in below:
        was = "new"
    elif isinstance(below[key], list):
        was = f"had {counted(len(below[key]), 'item')}"
    else:
        was = f"was {markup.code(shown(below[key], _LONGEST_VALUE))}"
    return f"{markup.code(shortened(key, _LONGEST_VALUE))} ({was})"
