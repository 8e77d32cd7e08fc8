"""Works out from its JavaScript how a loader that Netron does not ship uses its metadata file."""

from collections.abc import Callable

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.schema_shape import FLATBUFFERS, LOADER, PROTOBUF, SchemaShape
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.loader.facts import Evidence, Inference
from metadata_ls.netron.loader.reading.declarations import Declarations
from metadata_ls.netron.loader.reading.operators import schema_operators
from metadata_ls.netron.loader.reading.script import Script
from metadata_ls.netron.loader.reading.tables import listed_enums, registered_operators
from metadata_ls.netron.loader.reading.usage import Usage

ScriptBySuffix = Callable[[str], Script | None]
"""A function that takes a suffix such as ``-schema.js``, and returns that script of a framework."""


def infer(scripts: ScriptBySuffix) -> Inference:
    script = scripts(LOADER)
    inference = Inference(opens_models=bool(script and script.mentions("ModelFactory")))
    if script and (original := original_of(script)):
        return inference._replace(copy_of=original.name)
    if not script or b"-metadata.json" not in script.data or not script.is_valid:
        return _with_schema(inference, scripts, None)
    usage = Usage(script)
    inference = inference._replace(
        is_understood=True,
        has_versions=usage.reads(("version",)) is Evidence.READ,
        has_positional_attributes=usage.indexes_attributes(),
        has_enum_lists=listed_enums(script) is not None,
        registers_operators=registered_operators(script) is not None,
    )
    return _with_schema(inference, scripts, usage)


def original_of(script: Script) -> Framework | None:
    """Tells which of Netron's own loaders this script is a renamed copy of, if any.

    A copy is recognised by a few words that occur together in no other loader.
    """
    for framework in FRAMEWORKS.values():
        words = framework.script.loader_signs
        if words and all(map(script.mentions, words)):
            return framework
    return None


def _with_schema(inference: Inference, scripts: ScriptBySuffix, usage: Usage | None) -> Inference:
    """Adds to `inference` what can be read from the framework's `-schema.js` or `-proto.js` script:
    a list of its operators, or only its enums and other types.
    """
    for suffix in (FLATBUFFERS, PROTOBUF):
        if not (script := scripts(suffix)) or not script.is_valid:
            continue
        for framework in FRAMEWORKS.values():
            shape = framework.script.schema
            if shape and shape.file_suffix == suffix and _lists_operators(shape, script):
                return inference._replace(schema_like=framework.name)
        if usage and usage.looks_up_types():
            return inference._replace(schema_suffix=suffix)
    return inference


def _lists_operators(shape: SchemaShape, script: Script) -> bool:
    names = [listing[0].rpartition(".")[2] for listing in shape.operators]
    if not all(map(script.mentions, names)):
        return False
    return schema_operators(Declarations(shape, script), None) is not None
