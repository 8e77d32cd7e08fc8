"""Names the operands and results of a new MLIR operator, since a model only shows their number."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from metadata_ls.rewrite.new_entry import Fields

FEWEST_VOTES = 3
"""Names or a syntax count as usual in a dialect only if this many of its operators have them."""
_MOST_AGREED_NAMES = 2
"""Names are copied from a dialect's other operators only for lists up to this length.

Longer lists are specific to one kind of operator, such as convolutions.
"""
_SHARE_FOR_NAMES = 2 / 3


def agreed_slots(
    siblings: Iterable[Fields], list_name: str, count: int, are_groups: bool = False
) -> list[Fields]:
    """Returns `count` operands or results, named as most operators of the dialect name them.

    Without a clear majority they get names like `operand0`. With ``are_groups``, each is variadic.
    """
    lists = (named_members(sibling, list_name) for sibling in siblings)
    votes = Counter(
        tuple(member["name"] for member in members)
        for members in lists
        if len(members) == count <= _MOST_AGREED_NAMES
        and all(is_repeated(member) == are_groups for member in members)
    )
    names = [slot["name"] for slot in numbered(list_name.removesuffix("s"), count)]
    for commonest, number in votes.most_common(1):
        if number >= max(FEWEST_VOTES, _SHARE_FOR_NAMES * votes.total()):
            names = list(commonest)
    constraint = "Variadic<AnyType>" if are_groups else "AnyType"
    return [{"name": name, "type": constraint} for name in names]


def numbered(stem: str, count: int) -> list[Fields]:
    """Makes operands or results with placeholder names, such as `operand0` and `operand1`."""
    if (stem, count) == ("result", 1):
        return [{"name": stem, "type": "AnyType"}]
    return [{"name": f"{stem}{number}", "type": "AnyType"} for number in range(count)]


def named_members(entry: Fields, list_name: str) -> list[Fields]:
    members: Any = entry.get(list_name)
    return [
        {key: member[key] for key in ("name", "type") if key in member}
        for member in (members if isinstance(members, list) else ())
        if isinstance(member, dict) and isinstance(member.get("name"), str)
    ]


def is_repeated(member: Fields) -> bool:
    """True if an operand or result need not be exactly one value."""
    return str(member.get("type")).startswith(("Variadic", "Optional"))
