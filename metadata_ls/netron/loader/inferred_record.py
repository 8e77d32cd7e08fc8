"""Builds the description of how a framework's loader treats its metadata. It is either one of our
built-in descriptions or, for a framework that a fork has added, inferred from the JavaScript.
"""

from dataclasses import replace

from metadata_ls.netron.frameworks.choices import Identity
from metadata_ls.netron.frameworks.parts import Lookup, Script
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.schema_shape import PROTOBUF, SchemaShape
from metadata_ls.netron.frameworks.table import FRAMEWORKS, GENERIC
from metadata_ls.netron.loader.facts import Inference


def known_record(name: str, record_name: str) -> Framework:
    """Returns the built-in `Framework` called `record_name`, renamed to `name` if that differs."""
    framework = FRAMEWORKS[record_name]
    if name == record_name:
        return framework
    return replace(framework, name=name, writing=framework.writing._replace(generator=None))


def inferred_record(name: str, inference: Inference) -> Framework:
    """Describes a framework that Netron does not ship, using what its JavaScript reveals. Whatever
    the JavaScript does not reveal gets a generic default.
    """
    if inference.copy_of:
        return known_record(name, inference.copy_of)
    schema = _schema_shape(inference)
    if not inference.is_understood:
        return replace(GENERIC, name=name, script=Script(schema=schema)) if schema else GENERIC
    identity = Identity.NAME_AND_VERSION if inference.has_versions else Identity.NAME
    return replace(
        GENERIC,
        name=name,
        lookup=Lookup(identity=identity),
        members=GENERIC.members._replace(
            positional_attributes=inference.has_positional_attributes,
            attribute_names_are_labels=inference.has_positional_attributes,
        ),
        script=Script(
            schema=schema,
            enum_lists=inference.has_enum_lists,
            reader_types=inference.registers_operators,
        ),
    )


def _schema_shape(inference: Inference) -> SchemaShape | None:
    if inference.schema_like and (shape := FRAMEWORKS[inference.schema_like].script.schema):
        return shape._replace(root_table="")
    if inference.schema_suffix:
        return SchemaShape(inference.schema_suffix, dotted=inference.schema_suffix == PROTOBUF)
    return None
