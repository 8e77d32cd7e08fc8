"""Reads the operators from a generated FlatBuffers or protobuf script, like tflite-schema.js."""

from metadata_ls.netron.frameworks.schema_shape import OperatorEnum, OperatorFields, OperatorUnion
from metadata_ls.netron.loader.facts import Attributes, DeclaredOperator
from metadata_ls.netron.loader.reading.declarations import Declarations, last_part
from metadata_ls.netron.loader.reading.fields import union_tables
from metadata_ls.netron.loader.reading.script import Script, kind
from metadata_ls.netron.loader.reading.tables import fused_activations, pascal_case_namer


def schema_operators(schema: Declarations, loader: Script | None) -> list[DeclaredOperator] | None:
    """Lists the operators in a script such as tflite-schema.js, or returns None if any of its lists
    of operators cannot be read.

    `loader`, such as tflite.js, is searched for how it turns `MAX_POOL_2D` into `MaxPool2D`.
    """
    operators: list[DeclaredOperator] = []
    for listing in schema.shape.operators:
        if isinstance(listing, OperatorEnum):
            found = _from_enum(schema, listing, loader)
        elif isinstance(listing, OperatorUnion):
            found = _from_union(schema, listing)
        else:
            found = _from_fields(schema, listing)
        if not found:
            return None
        operators += found
    return operators or None


def _from_enum(
    schema: Declarations, listing: OperatorEnum, loader: Script | None
) -> list[DeclaredOperator]:
    enum = schema.root + listing.enum
    tables = {
        _fold(last_part(table).removesuffix(listing.suffix)): table
        for union in listing.unions
        for table in _tables(schema, union)
    }
    namespace = enum.rpartition(".")[0]
    for shared, names in listing.shared_tables.items():
        # Some operators share a FlatBuffers table of attributes, such as `Pool2DOptions`. A fork's
        # script may lack that table, so check that it exists.
        if not shared or schema.value(f"{namespace}.{shared}"):
            tables.update({_fold(name): f"{namespace}.{shared}" for name in names.split()})
    rename = pascal_case_namer(loader) if listing.pascal_case else str
    operators = [
        DeclaredOperator(
            rename(member.name),
            member.source,
            schema.attributes(tables.get(_fold(member.name), "")),
            listing.version,
            member.value,
        )
        for member in schema.members(enum) or ()
    ]
    if operators and listing.pascal_case and loader:
        known = {operator.name for operator in operators}
        operators += [fused for fused in fused_activations(loader) if fused.name not in known]
    return operators


def _from_union(schema: Declarations, listing: OperatorUnion) -> list[DeclaredOperator]:
    operators: dict[str, DeclaredOperator] = {}
    for table in _tables(schema, listing.union):
        name = last_part(table)
        attributes = _table_attributes(schema, table, listing.descriptor)
        # If two namespaces have a FlatBuffers table of this name, we cannot tell which of them
        # holds the operator's attributes, so the attributes are recorded as unknown.
        operators[name] = DeclaredOperator(
            name, schema.source_of(table), None if name in operators else attributes
        )
    return list(operators.values())


def _from_fields(schema: Declarations, listing: OperatorFields) -> list[DeclaredOperator]:
    operators = []
    for field in schema.fields(schema.root + listing.message) or ():
        message = field.reference or ""
        if kind(schema.value(message)) != "class" or field.repeated:
            continue
        if not message.endswith(listing.suffix):
            continue
        table = last_part(message)
        derived = field.name if listing.named_by_field else table.removesuffix(listing.suffix)
        source, attributes = schema.source_of(message), schema.attributes(message)
        names = listing.shared_tables.get(table, derived).split()
        operators += [DeclaredOperator(name, source, attributes) for name in names]
    return operators


def _tables(schema: Declarations, union: str) -> list[str]:
    """Lists the tables in a FlatBuffers union, such as `tflite.Conv2DOptions`. The list is empty if
    the script lacks the class of any of them.
    """
    declaration = schema.value(schema.root + union)
    tables = union_tables(declaration) if declaration else []
    return tables if all(schema.value(table) for table in tables) else []


def _table_attributes(
    schema: Declarations, table: str, descriptor: str | None
) -> Attributes | None:
    if descriptor is None:
        return schema.attributes(table)
    fields = schema.fields(table)
    if fields is None:
        return None
    holder = next((field for field in fields if field.name == descriptor), None)
    return schema.attributes(holder.reference or "") if holder else ()


def _fold(name: str) -> str:
    return name.replace("_", "").lower()
