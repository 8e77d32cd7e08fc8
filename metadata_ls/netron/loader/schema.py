"""One framework's declarations, and the attributes that its tables stand for."""

import re
from collections.abc import Mapping
from functools import cached_property

from .declarations import Declaration, resolve_types, scan_declarations
from .facts import Attributes, DeclaredAttribute, DeclaredType
from .fields import Field, message_fields, table_fields
from .frameworks import PROTO, SCRIPT, Framework
from .scripts import inline_enums, is_cut_off, is_loader
from .source import Source

# Far above any real operator; keeps tables that all nest one another from taking quadratic time.
_MAX_FLATTENED_FIELDS = 500


class Schema:
    def __init__(self, framework: Framework, declarations: Mapping[str, Declaration]) -> None:
        self.framework = framework
        self.declarations = declarations
        self.types = resolve_types(declarations, framework.prefixes, framework.dotted)
        self._fields: dict[str, list[Field] | None] = {}
        self._attributes: dict[str, Attributes | None] = {}
        self._member_names: dict[str, dict[object, str]] = {}

    def fields(self, table: str) -> list[Field] | None:
        if table not in self._fields:
            read = message_fields if self.framework.file_suffix == PROTO else table_fields
            declaration = self.declarations.get(table)
            self._fields[table] = read(declaration) if declaration else None
        return self._fields[table]

    def attributes(self, table: str) -> Attributes | None:
        if table not in self._attributes:
            fields = self._shown_fields(table)
            self._attributes[table] = (
                None if fields is None else tuple(self._attribute(field) for field in fields)
            )
        return self._attributes[table]

    def _shown_fields(self, table: str) -> list[Field] | None:
        framework = self.framework
        shown: dict[str, Field] = {}
        tables = [table]
        count = 0
        for current in tables:
            fields = self.fields(current)
            count += len(fields or ())
            if fields is None or (current != table and count > _MAX_FLATTENED_FIELDS):
                return None
            skipped = framework.skipped_fields.get(last_part(current), "").split()
            for field in fields:
                reference = field.reference or ""
                if field.name in skipped or last_part(reference) in framework.skipped_types:
                    continue
                is_table = reference and not field.scalar and not field.repeated
                if not (is_table and framework.flattens_tables):
                    shown.setdefault(field.name, field)
                elif len(tables) > _MAX_FLATTENED_FIELDS:
                    return None
                elif reference not in tables:
                    tables.append(reference)
        return list(shown.values())

    def _attribute(self, field: Field) -> DeclaredAttribute:
        spelling = self.framework.spelling
        type_name, default = field.scalar, field.default
        if field.reference:
            declared = self._type_of(field.reference)
            type_name = declared.name if declared else None
            if spelling.defaults == "enums by name":
                default = self._member_name(declared, default) if declared else None
        elif type_name in spelling.enum_storage and self._may_be_enum(field.name):
            type_name = default = None
        if type_name:
            type_name += "[]" if field.repeated else ""
            type_name = spelling.types.get(type_name, type_name)
        if spelling.defaults == "none":
            default = None
        return DeclaredAttribute(field.name, type_name, default, default is not None)

    def _type_of(self, full_name: str) -> DeclaredType | None:
        for prefix in self.framework.prefixes:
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
        """Whether the field's name ends like some enum's, as `pad_mode` does like `PoolMode`."""
        name = field_name.lower().rstrip("_")
        return any(name[start:] in self._enum_endings for start in range(-min(len(name), 30), 0))

    @cached_property
    def _enum_endings(self) -> set[str]:
        enums = (name for name, declaration in self.declarations.items() if declaration.is_enum)
        return {word.lower() for name in enums for word in re.findall("[A-Z][a-z]++$", name)}


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def read_schema(framework: Framework, source: Source, script: Source | None) -> Schema | None:
    """The declarations in `source`, or None if some seem to be missing. `script` is the loader."""
    root = framework.prefixes[0].partition(".")[0]
    declarations = scan_declarations(source, root)
    if declarations is None:
        return None
    if framework.file_suffix == SCRIPT:
        inline = inline_enums(source, root)
        if inline is None or is_cut_off(source):
            return None
        return Schema(framework, declarations | inline)
    # A file cut between two declarations shows only by what is missing from it.
    needed = {framework.root_table} if script and is_loader(script) else set()
    if framework.file_suffix == PROTO:
        decoders = set(re.findall(rf"= ({root}\.[\w.]++)\(", source.code))
        needed.update(decoder.rpartition(".")[0] for decoder in decoders)
        needed.update(re.findall(r"reader\.enum\(([\w.]++)", source.code))
    return Schema(framework, declarations) if declarations.keys() >= needed else None
