"""Decides whether an edit may follow an entry or member that the other side has given a new name.

From the text alone, a rename looks just like a removal with an addition in the same place: `Sin`
and `Cos` may differ in nothing but their names. So an edit follows only if more than the place
shows that the two are one thing.
"""

from typing import Any

from metadata_ls.changes.pairing import member_name
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Body

_IDENTIFYING_KEYS = ("description", "identifier")


def may_be_replaced(framework: Framework, versions: Three[Any]) -> bool:
    """True if just one side has changed the name, and may have meant something else by it."""
    names = versions.each(member_name)
    if not names.base or names.ours == names.theirs or names.differ_all:
        return False
    if framework.lookup_name(names.base).lower() == framework.lookup_name(names.changed).lower():
        return False
    renamed = versions.theirs if names.ours == names.base else versions.ours
    old, new = (Body(framework, value).fields for value in (versions.base, renamed))
    return not any(
        old.get(key) not in (None, "") and old[key] == new.get(key) for key in _IDENTIFYING_KEYS
    )
