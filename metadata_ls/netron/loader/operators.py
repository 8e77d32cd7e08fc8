"""The operators that a generated schema declares."""

import re
from functools import partial

from .declarations import enum_members
from .facts import Attributes, DeclaredOperator
from .frameworks import OperatorEnum, OperatorFields, OperatorUnion
from .schema import Schema, last_part
from .scripts import fused_activations, pascal_case_namer
from .source import Source

_UNION_CASE = re.compile(r"case [0-9]++: return ([\w.]+)\.decode\(")


def schema_operators(schema: Schema, script: Source | None) -> list[DeclaredOperator] | None:
    operators: list[DeclaredOperator] = []
    for listing in schema.framework.operators:
        if isinstance(listing, OperatorEnum):
            found = _from_enum(schema, listing, script)
        elif isinstance(listing, OperatorUnion):
            found = _from_union(schema, listing)
        else:
            found = _from_fields(schema, listing)
        if not found:
            return None
        operators += found
    return operators or None


def _from_enum(
    schema: Schema, listing: OperatorEnum, script: Source | None
) -> list[DeclaredOperator]:
    enum = schema.declarations.get(listing.enum)
    if enum is None or not enum.is_enum:
        return []
    tables = {
        _fold(last_part(table).removesuffix(listing.suffix)): table
        for union in listing.unions
        for table in _union_tables(schema, union)
    }
    namespace = listing.enum.rpartition(".")[0]
    for shared, names in listing.shared_tables.items():
        tables.update({_fold(name): f"{namespace}.{shared}" for name in names.split()})
    rename = pascal_case_namer(script) if listing.pascal_case else str
    operators = [
        DeclaredOperator(
            rename(member.name),
            member.span,
            partial(schema.attributes, tables.get(_fold(member.name), "")),
            listing.version,
            member.value if listing.numbered else None,
        )
        for member in enum_members(enum)
    ]
    if operators and listing.pascal_case and script:
        known = {operator.name for operator in operators}
        operators += [fused for fused in fused_activations(script) if fused.name not in known]
    return operators


def _from_union(schema: Schema, listing: OperatorUnion) -> list[DeclaredOperator]:
    operators: dict[str, DeclaredOperator] = {}
    for table in _union_tables(schema, listing.union):
        name = last_part(table)
        read = partial(_table_attributes, schema, table, listing.descriptor)
        # Tables of one name in two namespaces share an entry, so neither tells its attributes.
        operators[name] = DeclaredOperator(
            name, schema.declarations[table].span, None if name in operators else read
        )
    return list(operators.values())


def _from_fields(schema: Schema, listing: OperatorFields) -> list[DeclaredOperator]:
    operators = []
    for field in schema.fields(listing.message) or ():
        message = field.reference or ""
        declaration = schema.declarations.get(message)
        if declaration is None or declaration.is_enum or field.repeated:
            continue
        if not message.endswith(listing.suffix):
            continue
        table = last_part(message)
        derived = field.name if listing.named_by_field else table.removesuffix(listing.suffix)
        operators += [
            DeclaredOperator(name, declaration.span, partial(schema.attributes, message))
            for name in listing.shared_tables.get(table, derived).split()
        ]
    return operators


def _union_tables(schema: Schema, union: str) -> list[str]:
    """The full names of a union's tables: all of them, or none."""
    declaration = schema.declarations.get(union)
    binary = declaration.body.partition("static decodeText(")[0] if declaration else ""
    tables = _UNION_CASE.findall(binary)
    if len(tables) != binary.count("case ") or not schema.declarations.keys() >= set(tables):
        return []
    return list(dict.fromkeys(tables))


def _table_attributes(schema: Schema, table: str, descriptor: str | None) -> Attributes | None:
    if descriptor is None:
        return schema.attributes(table)
    fields = schema.fields(table)
    if fields is None:
        return None
    holder = next((field for field in fields if field.name == descriptor), None)
    return schema.attributes(holder.reference or "") if holder else ()


def _fold(name: str) -> str:
    return name.replace("_", "").lower()
