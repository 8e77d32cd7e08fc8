"""Merges proposed values into an entry, without overwriting the values that it already has."""

from typing import Any

from metadata_ls.drafting.draft import WRITTEN, Claim, Disagreement, Draft
from metadata_ls.drafting.peers import slot_meaning
from metadata_ls.netron.behaviour.hiding import nearest_float32
from metadata_ls.netron.behaviour.types import unaliased
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import EnumDefault
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, SLOT_LISTS, is_list_of_members
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_number

_SLOT_LISTS = (*SLOT_LISTS, "operands", "results")


def fill_absent(file: MetadataFile, target: Draft, offer: Draft) -> None:
    """Adds to `target` the keys and list items that only `offer` has.

    Where both have a value, the target keeps its own. The one exception is an offered enum type,
    which replaces a plain type such as `int32` if its origin has `uncovers_enum` set.
    """
    merger = _Merger(file, target, offer)
    for key, value in offer.fields.items():
        if key in ALL_MEMBER_LISTS:
            merger.take_members(key, value)
        else:
            merger.take(target.fields, (key,), value, (key,))


def _lacks(fields: Fields, key: str) -> bool:
    """True if a key is absent or "", except that "" is a real value for `default`."""
    return key not in fields or (fields[key] == "" and key != "default")


class _Merger:
    def __init__(self, file: MetadataFile, target: Draft, offer: Draft) -> None:
        self._file, self._target, self._offer = file, target, offer

    def take(self, fields: Fields, path: JsonPath, value: Any, offered_at: JsonPath) -> None:
        """Sets a key that the entry or list item lacks. A conflicting value is only recorded."""
        key = str(path[-1])
        if key in fields and fields[key] == value:
            # A new PyTorch entry has its signature as its name from the start. The source that
            # offers the same signature is recorded anyway, so that the user is told where it came
            # from.
            is_signature = path == ("name",) and self._file.language.is_signature(value)
            if is_signature and self._target.origin != WRITTEN:
                self._target.origins.setdefault(path, self._offer.origin_of(offered_at))
            return
        if _lacks(fields, key):
            fields[key] = value
            self._target.origins[path] = self._offer.origin_of(offered_at)
        elif not self._says_the_same(key, fields[key], value):
            self._disagree(path, fields[key], value, offered_at)

    def _says_the_same(self, key: str, kept: Any, offered: Any) -> bool:
        """True if two values differ too little to be reported, like `int` and `int32`."""
        if key in ("description", "summary"):
            return True
        if isinstance(kept, float) and isinstance(offered, float):
            return nearest_float32(kept) == nearest_float32(offered)
        if not isinstance(kept, str) or not isinstance(offered, str):
            return False
        if key == "type":
            return unaliased(self._file.framework, kept) == unaliased(self._file.framework, offered)
        return key == "category" and kept.lower() == offered.lower()

    def _disagree(self, path: JsonPath, kept: Any, rejected: Any, offered_at: JsonPath) -> None:
        ours = Claim(kept, self._target.origin_of(path))
        theirs = Claim(rejected, self._offer.origin_of(offered_at))
        self._target.disagreements.append(Disagreement(path, ours, theirs))

    def take_members(self, list_name: str, offered: list[Fields]) -> None:
        members = self._target.fields.get(list_name, [])
        if not is_list_of_members(members) or not is_list_of_members(offered):
            return
        framework = self._file.framework
        is_guess = any(self._is_guess(list_name, position) for position in range(len(offered)))
        # Some loaders match attributes to a node's values by position. Guessed attributes are not
        # taken for those loaders, since the names could land on the wrong values.
        if is_guess and list_name == "attributes" and framework.has_fixed_members(list_name):
            return
        if framework.is_positional(list_name):
            self._take_by_position(list_name, members, offered)
        else:
            self._take_by_name(list_name, members, offered)
        if members:
            self._target.fields[list_name] = members

    def _is_guess(self, list_name: str, position: int) -> bool:
        return self._offer.origin_of((list_name, position, "name")).is_guess

    def _take_by_name(self, list_name: str, members: list[Fields], offered: list[Fields]) -> None:
        positions = {str(member.get("name")): index for index, member in enumerate(members)}
        for offered_at, member in enumerate(offered):
            # An offered item without a name, or one that the list has already, is skipped.
            name = member.get("name")
            if not isinstance(name, str) or member in members[: positions.get(name, 0)]:
                continue
            position = positions.setdefault(name, len(members))
            if position == len(members):
                members.append({})
            self._take_member(list_name, members, position, member, offered_at)

    def _take_by_position(
        self, list_name: str, members: list[Fields], offered: list[Fields]
    ) -> None:
        clashes = [
            position
            for position, member in enumerate(offered)
            if self._clashes(list_name, members, position, member)
        ]
        for position in clashes:
            if position < len(members) and not _lacks(members[position], "name"):
                path = (list_name, position, "name")
                self._disagree(path, members[position]["name"], offered[position]["name"], path)
        # If a guessed list of names conflicts with the entry's list at any position, the whole
        # guess is discarded.
        if any(self._is_guess(list_name, position) for position in clashes):
            return
        variadic = self._file.loader.variadic(list_name) if list_name in SLOT_LISTS else None
        for position, member in enumerate(offered):
            if position == len(members):
                # Nothing is added after a variadic input or output. It takes all remaining
                # connections, so a later item would never get one.
                if position in clashes or (variadic and members and variadic.is_on(members[-1])):
                    return
                members.append({})
            if position in clashes:
                continue
            taken = dict(member)
            if not _lacks(members[position], "name"):
                taken.pop("name", None)
            if variadic and variadic.is_on(taken) and position < len(members) - 1:
                del taken[variadic.key]
            self._take_member(list_name, members, position, taken, position)

    def _clashes(
        self, list_name: str, members: list[Fields], position: int, offered: Fields
    ) -> bool:
        """True if the list has another name at this position, or has the offered name elsewhere."""
        name = offered.get("name")
        if not name:
            return False
        if position < len(members) and not _lacks(members[position], "name"):
            return not self._mean_the_same(list_name, str(members[position]["name"]), name)
        return any(member.get("name") == name for member in members)

    def _mean_the_same(self, list_name: str, name: str, other_name: str) -> bool:
        if name == other_name or list_name not in _SLOT_LISTS:
            return name == other_name
        scope = (self._file.framework_name, str(self._target.fields.get("name")), list_name)
        return slot_meaning(*scope, name) == slot_meaning(*scope, other_name)

    def _take_member(
        self, list_name: str, members: list[Fields], position: int, offered: Fields, offered_at: int
    ) -> None:
        member = members[position]
        origin = self._offer.origin_of((list_name, offered_at, "type"))
        if origin.uncovers_enum and "type" in offered:
            self._uncover_enum(member, (list_name, position), Claim(offered["type"], origin))
        is_typed_alike = _lacks(member, "type") or offered.get("type") in (None, member["type"])
        for key, value in offered.items():
            # An offered default is taken only if both sides give the attribute the same type. An
            # enum's default such as "SAME" would be wrong for an `int32`.
            if key != "default" or is_typed_alike:
                self.take(member, (list_name, position, key), value, (list_name, offered_at, key))

    def _uncover_enum(self, attribute: Fields, path: JsonPath, enum: Claim) -> None:
        """Replaces an attribute's plain type with an enum, and a numeric default with its name."""
        if _lacks(attribute, "type"):
            return
        if attribute["type"] == enum.value:
            # An earlier source has proposed the same enum type. This source is recorded instead,
            # since only its `uncovers_enum` flag allows the enum to replace the type in the file
            # later.
            if self._target.origin_of((*path, "type")) != WRITTEN:
                self._target.origins[(*path, "type")] = enum.origin
            return
        self._replace(attribute, (*path, "type"), enum)
        default = attribute.get("default")
        if is_number(default) and self._file.framework.drawing.enum_default is EnumDefault.NAME:
            declared = (self._file.loader.types or {}).get(enum.value)
            members = (declared.members or ()) if declared else ()
            if name := next((member.name for member in members if member.value == default), None):
                self._replace(attribute, (*path, "default"), Claim(name, enum.origin))

    def _replace(self, attribute: Fields, path: JsonPath, claim: Claim) -> None:
        key = str(path[-1])
        if self._target.origin_of(path) == WRITTEN:
            self._target.replaced[path] = attribute[key]
        attribute[key] = claim.value
        self._target.origins[path] = claim.origin
