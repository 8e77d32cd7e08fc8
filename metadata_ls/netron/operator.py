"""Reads the name, attributes, inputs and outputs of a metadata entry.

Old files nest an entry's keys in a `schema` object. The classes here hide that difference.
"""

from collections.abc import Hashable
from collections.abc import Set as AbstractSet
from typing import Any

from metadata_ls.netron.frameworks.choices import Identity
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_number

SLOT_LISTS = ("inputs", "outputs")
MEMBER_LISTS = ("attributes", *SLOT_LISTS, "constants", "operands", "results")
ALL_MEMBER_LISTS = (*MEMBER_LISTS, "regions", "successors")
ATTRIBUTE_REFERENCES = {"typeAttr": "type", "typeListAttr": "type[]", "numberAttr": "int64"}
"""A TensorFlow input or output can refer to an attribute, as in `"typeAttr": "T"`. This maps each
such key to the type that the attribute must have.
"""
_IDENTIFYING_KEYS = ("name", "module", "category", "version", "identifier", "operator")
_NO_KEYS: AbstractSet[str] = frozenset()


class Member:
    """One attribute, input or output of an operator.

    Its `name` and `type` are "" if they are missing or are not strings in the file.
    """

    __slots__ = ("fields", "list_name", "list_path", "name", "position", "type")

    def __init__(self, list_path: tuple[str, ...], position: int, fields: dict[str, Any]) -> None:
        self.list_path = list_path
        self.list_name = list_path[-1]
        self.position = position
        self.fields = fields
        name, type_name = fields.get("name"), fields.get("type")
        self.name = name if isinstance(name, str) else ""
        self.type = type_name if isinstance(type_name, str) else ""

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def path(self, *keys: str) -> JsonPath:
        return (*self.list_path, self.position, *keys)


class Body:
    """The keys and values of one entry, in the same form whether the file is old or new.

    Old files nest the keys inside a `schema` object and have other names for some, such as `domain`
    for `module`. `fields` always has the keys at the top level and under today's names.
    """

    __slots__ = ("_members", "_names", "_paths", "fields", "inherited", "wrapped")

    def __init__(self, framework: Framework, value: Any) -> None:
        self.fields: dict[str, Any] = value if isinstance(value, dict) else {}
        self._members: dict[str, list[Member]] | None = None
        self._names: dict[str, set[str]] = {}
        self._paths: dict[str, tuple[str, ...]] = {}
        self.inherited: AbstractSet[str] = _NO_KEYS
        """If this entry overrides one in another file, the keys that it takes from that entry
        because it does not set them itself.
        """
        self.wrapped = isinstance(self.fields.get(WRAPPER), dict)
        if self.wrapped:
            outer, renamed = self.fields, renamed_keys(framework)
            self.fields = {}
            for prefix, level in (((WRAPPER,), outer[WRAPPER]), ((), outer)):
                for key, content in level.items():
                    self.fields[renamed.get(key, key)] = content
                    self._paths[renamed.get(key, key)] = (*prefix, key)
            del self.fields[WRAPPER]

    def inherit(self, overridden: "Body", own: dict[str, Any]) -> None:
        """Adds the keys of the entry that this one overrides, except those that `own` sets."""
        self.inherited = overridden.fields.keys() - own.keys()
        # Both entries have a name. It counts as inherited only if they differ, as when this entry
        # says just `aten::add`, and the overridden one has the full signature `aten::add(...)`.
        if self.fields.get("name") == overridden.fields.get("name"):
            self.inherited -= {"name"}
        self.fields = overridden.fields | own

    def inherits(self, path: JsonPath) -> bool:
        """True if the value at this path comes from the entry that this one overrides."""
        return entry_key(path) in self.inherited

    def path(self, key: str) -> tuple[str, ...]:
        """Returns the path of the key in the entry, or where it would be written."""
        return self._paths.get(key) or ((WRAPPER, key) if self.wrapped else (key,))

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def members(self, *list_names: str) -> list[Member]:
        """Returns the items of the entry's lists with these keys, such as "inputs" and "outputs".

        Items that are not JSON objects are left out.
        """
        if self._members is None:
            self._members = self._read_members()
        by_list = self._members
        members: list[Member] = []
        for list_name in list_names:
            if list_name in by_list:
                members += by_list[list_name]
        return members

    def all_members(self) -> list[Member]:
        """Returns the items of all the entry's lists, whatever their keys, in the file's order."""
        if self._members is None:
            self._members = self._read_members()
        members: list[Member] = []
        for in_list in self._members.values():
            members += in_list
        return members

    def _read_members(self) -> dict[str, list[Member]]:
        by_list: dict[str, list[Member]] = {}
        for list_name, items in self.fields.items():
            if isinstance(items, list):
                members = by_list[list_name] = []
                path = self.path(list_name)
                for position, item in enumerate(items):
                    if isinstance(item, dict):
                        members.append(Member(path, position, item))
        return by_list

    def member_names(self, list_name: str) -> set[str]:
        if list_name not in self._names:
            self._names[list_name] = {member.name for member in self.members(list_name)}
        return self._names[list_name]

    def member_at(self, path: JsonPath) -> Member | None:
        """Returns the attribute, input or output that contains this path, if there is one."""
        steps = path[1:] if path[:1] == (WRAPPER,) else path
        if len(steps) < 2 or not isinstance(steps[0], str) or not isinstance(steps[1], int):
            return None
        members = self.members(steps[0])
        return next((member for member in members if member.position == steps[1]), None)


def is_list_of_members(value: Any) -> bool:
    """True if a value is a list of JSON objects, as a well-formed `inputs` or `attributes` is."""
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def entry_key(path: JsonPath) -> str | int | None:
    """Returns a path's top-level key: `inputs` for `("schema", "inputs", 0)`."""
    return next((step for step in path[:2] if step != WRAPPER), None)


class Operator:
    """The name, version, category and the like of one entry, without its attributes or inputs.

    That is enough to look entries up and to find duplicates, without decoding each entry again.
    """

    __slots__ = ("category", "entry", "flat", "identifier", "module", "name", "version", "wrapped")

    def __init__(self, entry: Segment, body: Body) -> None:
        fields = body.fields
        self.entry = entry
        self.name = body.text("name")
        self.module = body.text("module") if "module" in fields else ""
        self.category = body.text("category") if "category" in fields else ""
        version, identifier = (
            fields.get("version"),
            fields.get("identifier", fields.get("operator")),
        )
        self.version = None if version is None else _scalar(version)
        self.identifier = None if identifier is None else _scalar(identifier)
        self.wrapped = body.wrapped
        self.flat = not body.wrapped and not entry.broken and len(fields) > ("name" in fields)
        """True if the entry has keys besides `name`, and no old `schema` wrapper around them."""

    def lookup_name(self, framework: Framework) -> str:
        return framework.lookup_name(self.name)

    def key(self, framework: Framework) -> Hashable | None:
        """Returns what Netron looks this entry up by: its name, and in some frameworks also its
        module or version. Of several entries with the same key, Netron uses only one.

        Returns None if the entry has no name, or if a syntax error makes the key uncertain.
        """
        if not self.name:
            return None
        if not framework.is_versioned and not framework.has_modules:
            return self.lookup_name(framework)
        if self.entry.broken:
            return None
        if framework.lookup.identity is Identity.MODULE_AND_NAME:
            return self.name, self.module
        if framework.has_modules or framework.lookup.text_versions:
            return self.name, self.module if framework.has_modules else "", self.version
        return self.name, str(self.version or 0)

    def label(self, framework: Framework) -> str:
        """Returns a name for messages that tells an operator's versions apart, as in `Conv@11`."""
        module = f"{self.module}::" if framework.has_modules and self.module else ""
        version = f"@{self.version}" if framework.is_versioned and self.version is not None else ""
        return module + self.lookup_name(framework) + version

    @property
    def recency(self) -> float:
        """Returns the version as a number to sort by, or 0 if it is missing or no number."""
        try:
            return float(self.version or 0)
        except (ValueError, OverflowError):
            return 0


def identifying_fields(entry: dict[str, Any]) -> dict[str, Any]:
    """Returns a small copy of an entry for the cache, from which an `Operator` can still be built.

    It has the name, version and the like. All that matters of the other keys is whether there are
    any, so an empty `description` stands for them.
    """
    if WRAPPER in entry:
        return entry
    fields = {key: entry[key] for key in _IDENTIFYING_KEYS if key in entry}
    if len(fields) < len(entry):
        fields["description"] = None
    return fields


def _scalar(value: Any) -> int | float | str | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, str) or is_number(value) else None


def winner(framework: Framework, duplicates: list[Operator]) -> Operator:
    """Returns the entry that Netron uses among duplicates, which must be given in file order."""
    if framework.lookup.identity is Identity.MODULE_AND_NAME:
        return max(duplicates, key=lambda operator: operator.recency)
    return duplicates[0] if framework.lookup.first_duplicate_wins else duplicates[-1]
