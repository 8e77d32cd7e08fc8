"""A record for a framework that has none, from the JavaScript beside its file."""

from collections.abc import Callable
from dataclasses import replace

from metadata_ls.netron.frameworks.record import Framework, Identity
from metadata_ls.netron.frameworks.schema_shape import FLATBUFFERS, LOADER, PROTOBUF, SchemaShape
from metadata_ls.netron.frameworks.table import FRAMEWORKS, GENERIC
from metadata_ls.netron.loader.declarations import Declarations
from metadata_ls.netron.loader.facts import Evidence
from metadata_ls.netron.loader.operators import schema_operators
from metadata_ls.netron.loader.script import Script
from metadata_ls.netron.loader.tables import listed_enums, registered_operators
from metadata_ls.netron.loader.usage import Usage

Scripts = Callable[[str], Script | None]
"""A framework's files, by what follows its name."""


def original_of(script: Script | None) -> Framework | None:
    """The framework of whose loader this one is a copy, or a near relative."""
    signed = (one for one in FRAMEWORKS.values() if one.loader_signs)
    return next(
        (one for one in signed if script and all(map(script.mentions, one.loader_signs))), None
    )


def derived_framework(name: str, scripts: Scripts) -> Framework:
    """What the syntax shows; the rest stays unknown."""
    script = scripts(LOADER)
    if not script or b"-metadata.json" not in script.data or not script.is_sound:
        shape = _schema_shape(scripts, None)
        return replace(GENERIC, name=name, schema=shape) if shape else GENERIC
    usage = Usage(script)
    is_positional = usage.indexes_attributes()
    is_versioned = usage.reads(("version",)) is Evidence.READ
    identity = Identity.NAME_AND_VERSION if is_versioned else Identity.NAME
    return replace(
        GENERIC,
        name=name,
        identity=identity,
        positional_attributes=is_positional,
        attribute_names_are_labels=is_positional,
        schema=_schema_shape(scripts, usage),
        enum_lists=listed_enums(script) is not None,
        reader_types=registered_operators(script) is not None,
    )


def _schema_shape(scripts: Scripts, usage: Usage | None) -> SchemaShape | None:
    """That of a known framework if its operators are listed alike; else only its types count."""
    for suffix in (FLATBUFFERS, PROTOBUF):
        if not (script := scripts(suffix)) or not script.is_sound:
            continue
        for framework in FRAMEWORKS.values():
            shape = framework.schema
            if shape and shape.file_suffix == suffix and _lists_operators(shape, script):
                return shape._replace(root_table="")
        if usage and usage.looks_up_types():
            return SchemaShape(suffix, dotted=suffix == PROTOBUF)
    return None


def _lists_operators(shape: SchemaShape, script: Script) -> bool:
    names = [listing[0].rpartition(".")[2] for listing in shape.operators]
    if not all(map(script.mentions, names)):
        return False
    return schema_operators(Declarations(shape, script), lambda: None) is not None
