"""Reads the classes and enums that a script declares as in `tflite.Tensor = class {...}`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.frameworks.schema_shape import LOADER, PROTOBUF, SchemaShape
from metadata_ls.netron.loader.facts import (
    Attributes,
    DeclaredAttribute,
    DeclaredType,
    EnumMember,
    SourceRange,
)
from metadata_ls.netron.loader.reading.fields import Field, message_fields, table_fields
from metadata_ls.netron.loader.reading.script import (
    Script,
    dotted,
    field,
    find,
    kind,
    literal,
    parts,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

# Stop collecting the fields of nested FlatBuffers tables after this many. No real operator has so
# many, and tables that all nest one another would take very long.
_MAX_FLATTENED_FIELDS = 500


class Declarations:
    def __init__(self, shape: SchemaShape, script: Script) -> None:
        self.shape = shape
        self.script = script
        self._assignments = {
            dotted(field(node, "left")): node for node in _assignments(script, shape.file_suffix)
        }
        self._names = [name for name in self._assignments if self._is_type(name)]
        self.root = max(self._possible_roots(), key=lambda root: len(self._full_names(root)))
        """The prefix of the script's class and enum names, as ``tflite.`` or ``$root.tflite.``."""
        self._prefixes = [self.root + namespace for namespace in shape.namespaces]
        self.types = {
            name: self._declared(name, full_name)
            for name, full_name in self._full_names(self.root).items()
        }
        self._fields: dict[str, list[Field] | None] = {}
        self._attributes: dict[str, Attributes | None] = {}
        self._member_names: dict[str, dict[object, str]] = {}

    def value(self, full_name: str) -> Node | None:
        return field(self._assignments.get(full_name), "right")

    def _is_type(self, name: str) -> bool:
        if "." not in name or ".prototype." in name or name.startswith("this."):
            return False
        value = self.value(name)
        if value and value.type == "object":
            return bool(parts(value))  # `a.b = {}` declares a namespace, and not an enum.
        return kind(value) in ("class", "function_expression", "call_expression")

    def _possible_roots(self) -> Iterator[str]:
        for depth in (2, 1):
            starts = Counter(".".join(name.split(".")[:depth]) + "." for name in self._names)
            yield max(starts, key=starts.__getitem__, default="")

    def _full_names(self, root: str) -> dict[str, str]:
        """Maps each type's name in the metadata to its JavaScript name, as `Padding` to
        `tflite.Padding`. `root` is the prefix of the JavaScript names, such as `tflite.`.
        """
        reached: dict[str, str] = {}
        for namespace in self.shape.namespaces:
            for full_name in self._names:
                if self.shape.file_suffix == LOADER:
                    # In a hand-written loader, the class names need not all share one prefix.
                    root = full_name.partition(".")[0] + "."
                name = full_name.removeprefix(root + namespace)
                if name != full_name and (self.shape.dotted or "." not in name):
                    reached.setdefault(name, full_name)
        return reached

    def _declared(self, name: str, full_name: str) -> DeclaredType:
        is_enum = kind(self.value(full_name)) == "object"
        members = self.members(full_name) if is_enum else None
        return DeclaredType(name, self.source_of(full_name), is_enum, members)

    def source_of(self, full_name: str) -> SourceRange:
        return self.script.source_of(parts(self._assignments[full_name])[0])

    def members(self, enum: str) -> tuple[EnumMember, ...] | None:
        """Reads the members of a JavaScript enum such as ``{ RED: 0 }`` or ``{ 0: 'Red' }``.

        Returns None if a member has any other form, such as a computed value.
        """
        members: dict[str, EnumMember] = {}
        for pair in parts(self.value(enum)):
            key, value = field(pair, "key"), field(pair, "value")
            name, number = text(key).strip("'\""), literal(value)
            if isinstance(number, str) and re.fullmatch("-?[0-9]{1,20}", name):
                key, name, number = value, number, int(name)
            if not key or not isinstance(number, int | float):
                return None
            if name not in members:
                members[name] = EnumMember(name, self.script.source_of(key), int(number))
        return tuple(members.values())

    def fields(self, table: str) -> list[Field] | None:
        if table not in self._fields:
            self._fields[table] = self._read_fields(table)
        return self._fields[table]

    def _read_fields(self, table: str) -> list[Field] | None:
        if not (declaration := self.value(table)):
            return None
        if self.shape.file_suffix != PROTOBUF:
            return table_fields(declaration)
        fields = message_fields(declaration)
        return fields and [
            member._replace(default=literal(self.value(f"{table}.prototype.{member.name}")))
            for member in fields
        ]

    def attributes(self, table: str) -> Attributes | None:
        if table not in self._attributes:
            fields = self._shown_fields(table)
            self._attributes[table] = (
                None if fields is None else tuple(self._attribute(member) for member in fields)
            )
        return self._attributes[table]

    def _shown_fields(self, table: str) -> list[Field] | None:
        shape = self.shape
        shown: dict[str, Field] = {}
        tables = [table]
        count = 0
        for current in tables:
            fields = self.fields(current)
            count += len(fields or ())
            if fields is None or (current != table and count > _MAX_FLATTENED_FIELDS):
                return None
            skipped = shape.skipped_fields.get(last_part(current), "").split()
            for member in fields:
                reference = member.reference or ""
                if member.name in skipped or last_part(reference) in shape.skipped_types:
                    continue
                is_table = reference and not member.scalar and not member.repeated
                if not (is_table and shape.flattens_tables):
                    shown.setdefault(member.name, member)
                elif len(tables) > _MAX_FLATTENED_FIELDS:
                    return None
                elif reference not in tables:
                    tables.append(reference)
        return list(shown.values())

    def _attribute(self, member: Field) -> DeclaredAttribute:
        spelling = self.shape.spelling
        type_name, default = member.scalar, member.default
        if member.reference:
            declared = self._type_of(member.reference)
            type_name = declared.name if declared else None
            if spelling.defaults == "enums by name":
                default = self._member_name(declared, default) if declared else None
        elif type_name in spelling.enum_storage and self._may_be_enum(member.name):
            type_name = default = None
        if type_name:
            type_name += "[]" if member.repeated else ""
            type_name = spelling.types.get(type_name, type_name)
        if spelling.defaults == "none":
            default = None
        return DeclaredAttribute(member.name, type_name, default, default is not None)

    def _type_of(self, full_name: str) -> DeclaredType | None:
        for prefix in self._prefixes:
            if full_name.startswith(prefix) and full_name[len(prefix) :] in self.types:
                return self.types[full_name[len(prefix) :]]
        return None

    def _member_name(self, enum: DeclaredType, value: object) -> str | None:
        if value is None:
            return None
        if enum.name not in self._member_names:
            members = enum.members or ()
            self._member_names[enum.name] = {member.value: member.name for member in members}
        return self._member_names[enum.name].get(value)

    def _may_be_enum(self, field_name: str) -> bool:
        """Guesses from its name whether an integer field is really an enum. `pad_mode` may be one
        if the script has an enum whose name ends in the same word, such as `PoolMode`.
        """
        name = field_name.lower().rstrip("_")
        return any(name[start:] in self._enum_endings for start in range(-min(len(name), 30), 0))

    @cached_property
    def _enum_endings(self) -> set[str]:
        enums = (name for name, declared in self.types.items() if declared.is_enum)
        return {word.lower() for name in enums for word in re.findall("[A-Z][a-z]++$", name)}


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _assignments(script: Script, file_suffix: str) -> list[Node]:
    if file_suffix == LOADER:
        return find(script.root, "(assignment_expression right: [(class) (object)])")
    # A generated file has all its declarations at the top level, so the rest is not searched.
    found, waiting = [], parts(script.root)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type == "assignment_expression":
            found.append(node)
        elif node.type in ("expression_statement", "sequence_expression"):
            waiting += parts(node)[::-1]
    return found
