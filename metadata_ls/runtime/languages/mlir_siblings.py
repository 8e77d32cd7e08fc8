"""Borrows the syntax of a new MLIR operator from the other operators of its dialect."""

import re
from collections.abc import Iterator

from metadata_ls.netron.languages.mlir import FORMAT_KEY, NAMED_LISTS
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.mlir_names import (
    FEWEST_VOTES,
    agreed_slots,
    is_repeated,
    named_members,
    numbered,
)
from metadata_ls.runtime.languages.mlir_statements import Statement

_VARIABLE = re.compile(r"\$(\w+)")
_KEYWORD = re.compile(r"`(\w+|[(\[])`")
_OPTIONAL_GROUP = re.compile(r"(?<![\w>`])\((?:`[^`]*`|[^()`]|\([^()]*\))*\)\?|oilist\(.*\)")
_PARSED_TRAITS = ("SameOperandsAndResultType", "AllTypesMatch", "TypesMatchWith", "AttrSized")
"""Only these traits are copied from a similar operator, since Netron needs them for parsing."""


class Siblings:
    """Picks the `assemblyFormat`s in a dialect that might also parse a new operator's text."""

    def __init__(self, entries: list[Fields], uses: list[Statement]) -> None:
        self._uses = uses
        by_format: dict[str, list[Fields]] = {}
        for entry in entries:
            if _format(entry) and self._could_read(entry):
                by_format.setdefault(_format(entry), []).append(entry)
        self._groups = sorted(by_format.values(), key=len, reverse=True)

    def shared_formats(self) -> Iterator[tuple[Fields, str]]:
        """Yields each `assemblyFormat` that several operators share, with the first one's name."""
        for group in self._groups:
            if len(group) >= FEWEST_VOTES:
                yield self._borrowed(group), group[0]["name"]

    def rare_formats(self) -> Iterator[tuple[Fields, str]]:
        """Yields each `assemblyFormat` that few operators have, and one such operator's name.

        Its operands are renamed to `operand0` and so on, since their names are unlikely to suit the
        new operator.
        """
        for group in self._groups:
            if len(group) < FEWEST_VOTES:
                yield _with_numbers(self._borrowed(group)), group[0]["name"]

    def _could_read(self, entry: Fields) -> bool:
        """True if an entry's format has keywords and operands that match the model's text.

        This spares a slow run of Netron for each format that cannot fit.
        """
        keywords = set(_KEYWORD.findall(_OPTIONAL_GROUP.sub("", _format(entry))))
        operands = named_members(entry, "operands")
        takes_any = any(map(is_repeated, operands)) or not _mentioned(entry, "operands")
        return all(
            keywords <= use.words and (takes_any or use.operands == len(operands))
            for use in self._uses
        )

    def _borrowed(self, group: list[Fields]) -> Fields:
        """Copies a similar operator's `assemblyFormat`, and the keys that parsing needs."""
        sibling, fields = group[0], {}
        for list_name in NAMED_LISTS:
            fields[list_name] = _mentioned(sibling, list_name)
        if fields["operands"]:
            fields["operands"] = list(map(_of_any_type, named_members(sibling, "operands")))
        else:
            fields["operands"] = self._slots(group, "operands")
        if fields["results"]:
            fields["results"] = list(map(_of_any_type, named_members(sibling, "results")))
        elif re.search(r"\bresults\)", _format(sibling)):
            fields["results"] = self._slots(group, "results")
        else:
            # The results keep their type constraints, from which Netron infers a type that the text
            # omits.
            fields["results"] = named_members(sibling, "results")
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


def _mentioned(entry: Fields, list_name: str) -> list[Fields]:
    names = _VARIABLE.findall(_format(entry))
    return [member for member in named_members(entry, list_name) if member["name"] in names]


def _of_any_type(member: Fields) -> Fields:
    wrapper = re.match("Variadic|Optional", str(member.get("type")))
    return {"name": member["name"], "type": f"{wrapper[0]}<AnyType>" if wrapper else "AnyType"}


def _with_numbers(fields: Fields) -> Fields:
    """Renames an entry's operands, results and attributes to placeholders such as `operand0`.

    A name stays if the syntax also has it as a keyword, as in `axis = $axis`.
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
