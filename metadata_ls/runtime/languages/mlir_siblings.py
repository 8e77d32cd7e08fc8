"""Borrows the syntax of a new MLIR operator from the other operators of its dialect."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from metadata_ls.netron.languages.mlir import FORMAT_KEY, NAMED_LISTS
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.mlir_formats import numbered
from metadata_ls.runtime.languages.mlir_statements import Statement

_VARIABLE = re.compile(r"\$(\w+)")
_KEYWORD = re.compile(r"`(\w+|[(\[])`")
_OPTIONAL_GROUP = re.compile(r"(?<![\w>`])\((?:`[^`]*`|[^()`]|\([^()]*\))*\)\?|oilist\(.*\)")
_REPEATED = re.compile(r"Variadic|Optional")
_PARSED_TRAITS = ("SameOperandsAndResultType", "AllTypesMatch", "TypesMatchWith", "AttrSized")
"""Only these traits are copied from a similar operator, since Netron needs them for parsing."""
_FEWEST_VOTES = 3
_MOST_AGREED_NAMES = 2
"""Operand names are borrowed only for lists up to this long. Longer ones are specific to a kind of
operator, such as convolutions.
"""
_SHARE_FOR_NAMES = 2 / 3


def agreed_slots(
    siblings: Iterable[Fields], list_name: str, count: int, are_groups: bool = False
) -> list[Fields]:
    """Returns `count` operands or results, named as most operators of the dialect name them.

    Without a clear majority they are numbered. With ``are_groups``, each is variadic.
    """
    lists = (_members(sibling, list_name) for sibling in siblings)
    votes = Counter(
        tuple(member["name"] for member in members)
        for members in lists
        if len(members) == count <= _MOST_AGREED_NAMES
        and all(_is_repeated(member) == are_groups for member in members)
    )
    names = [slot["name"] for slot in numbered(list_name.removesuffix("s"), count)]
    for commonest, number in votes.most_common(1):
        if number >= max(_FEWEST_VOTES, _SHARE_FOR_NAMES * votes.total()):
            names = list(commonest)
    constraint = "Variadic<AnyType>" if are_groups else "AnyType"
    return [{"name": name, "type": constraint} for name in names]


class Siblings:
    """Offers those assembly formats of a dialect's operators that might parse a new operator's
    uses.
    """

    def __init__(self, entries: list[Fields], uses: list[Statement]) -> None:
        self._uses = uses
        by_format: dict[str, list[Fields]] = {}
        for entry in entries:
            if _format(entry) and self._could_read(entry):
                by_format.setdefault(_format(entry), []).append(entry)
        self._groups = sorted(by_format.values(), key=len, reverse=True)

    def shared_formats(self) -> Iterator[tuple[Fields, str]]:
        """Yields each format that several operators have, with the name of one of them."""
        for group in self._groups:
            if len(group) >= _FEWEST_VOTES:
                yield self._borrowed(group), group[0]["name"]

    def rare_formats(self) -> Iterator[tuple[Fields, str]]:
        """Yields each assembly format that few operators have, with operands renamed to `operand0`
        etc.
        """
        for group in self._groups:
            if len(group) < _FEWEST_VOTES:
                yield _with_numbers(self._borrowed(group)), group[0]["name"]

    def _could_read(self, entry: Fields) -> bool:
        """True if an entry's format has keywords and operands that match the model's text.

        This spares a slow run of Netron for each format that cannot fit.
        """
        keywords = set(_KEYWORD.findall(_OPTIONAL_GROUP.sub("", _format(entry))))
        operands = _members(entry, "operands")
        takes_any = any(map(_is_repeated, operands)) or not _mentioned(entry, "operands")
        return all(
            keywords <= use.words and (takes_any or use.operands == len(operands))
            for use in self._uses
        )

    def _borrowed(self, group: list[Fields]) -> Fields:
        """Copies a similar operator's assembly format, with only the keys that Netron
        needs for it.
        """
        sibling, fields = group[0], {}
        for list_name in NAMED_LISTS:
            fields[list_name] = _mentioned(sibling, list_name)
        if fields["operands"]:
            fields["operands"] = list(map(_of_any_type, _members(sibling, "operands")))
        else:
            fields["operands"] = self._slots(group, "operands")
        if fields["results"]:
            fields["results"] = list(map(_of_any_type, _members(sibling, "results")))
        elif re.search(r"\bresults\)", _format(sibling)):
            fields["results"] = self._slots(group, "results")
        else:
            # The results keep their type constraints, from which Netron infers a type that the text
            # omits.
            fields["results"] = _members(sibling, "results")
        traits = sibling.get("traits")
        fields["traits"] = [
            trait
            for trait in (traits if isinstance(traits, list) else ())
            if isinstance(trait, dict) and str(trait.get("type")).startswith(_PARSED_TRAITS)
        ]
        return {key: value for key, value in fields.items() if value} | {
            FORMAT_KEY: _format(sibling)
        }

    def _slots(self, group: list[Fields], list_name: str) -> list[Fields]:
        counts = {use.operands if list_name == "operands" else use.results for use in self._uses}
        if len(counts) == 1:
            return agreed_slots(group, list_name, counts.pop())
        return [{"name": list_name, "type": "Variadic<AnyType>"}]


def _format(entry: Fields) -> str:
    text = entry.get(FORMAT_KEY)
    return " ".join(text.split()) if isinstance(text, str) else ""


def _members(entry: Fields, list_name: str) -> list[Fields]:
    members: Any = entry.get(list_name)
    return [
        {key: member[key] for key in ("name", "type") if key in member}
        for member in (members if isinstance(members, list) else ())
        if isinstance(member, dict) and isinstance(member.get("name"), str)
    ]


def _mentioned(entry: Fields, list_name: str) -> list[Fields]:
    names = _VARIABLE.findall(_format(entry))
    return [member for member in _members(entry, list_name) if member["name"] in names]


def _is_repeated(member: Fields) -> bool:
    return bool(_REPEATED.match(str(member.get("type"))))


def _of_any_type(member: Fields) -> Fields:
    wrapper = _REPEATED.match(str(member.get("type")))
    return {"name": member["name"], "type": f"{wrapper[0]}<AnyType>" if wrapper else "AnyType"}


def _with_numbers(fields: Fields) -> Fields:
    """Renames operands, results and attributes to `operand0` etc., unless a keyword has
    their name.
    """
    keywords = _KEYWORD.findall(fields[FORMAT_KEY])
    new_names = {}
    for list_name in ("operands", "results", "attributes"):
        members = fields.get(list_name, [])
        for member, plain in zip(members, numbered(list_name[:-1], len(members)), strict=True):
            if member["name"] not in keywords:
                new_names[member["name"]] = member["name"] = plain["name"]

    def renamed(text: str) -> str:
        return re.sub(r"(?<=[$'\"])\w+", lambda name: new_names.get(name[0], name[0]), text)

    if "traits" in fields:
        fields["traits"] = [{"type": renamed(trait["type"])} for trait in fields["traits"]]
    return fields | {FORMAT_KEY: renamed(fields[FORMAT_KEY])}
