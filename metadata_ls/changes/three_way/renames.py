"""Decides whether one branch's edit still applies to something that the other branch renamed.

In the text, a rename looks just like a removal and an addition in the same place: the entries `Sin`
and `Cos` may differ in nothing but their names. So the edit is carried over only with further
evidence of a rename, such as an unchanged description.
"""

from typing import Any

from metadata_ls.changes.pairing import member_name
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Body

_IDENTIFYING_KEYS = ("description", "identifier")


def may_be_replaced(framework: Framework, versions: Three[Any]) -> bool:
    """True if one branch changed the name, and may have put a different operator or item there.

    It counts as a mere rename if only the case or the signature in the name changed, or if the
    description or identifier stayed the same.
    """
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
