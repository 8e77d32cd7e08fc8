"""Compares an ONNX operator's versions with the opset version that a model imports.

A model that imports opset 13 and uses an operator from opset 14 is itself at fault, so no entry
should be added for it.
"""

from collections.abc import Iterator
from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.definitions.lookup import Definitions
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.opened import ModelNode, OpenedModel

_ASSUMED_IMPORTS = ("ai.onnx v1", "ai.onnx.ml v1")
"""Netron's ONNX loader assumes these opsets for a model that imports none."""


def first_version(entries: list[dict[str, Any]], name: str, module: str | None) -> int | None:
    """Returns the first opset version that has an entry for the operator, or None if none has."""
    versions = (
        entry.get("version")
        for entry in entries
        if entry.get("name") == name and entry.get("module") == module
    )
    return min((version for version in versions if isinstance(version, int)), default=None)


def ahead_of_their_opset(
    opened: OpenedModel, file_name: str, home_module: str | None, own: list[dict[str, Any]]
) -> Iterator[Gap]:
    """Reports each operator that is newer than the opset which the model imports.

    ``own`` are the entries that Netron ships, which tell when each operator was introduced.
    """
    bare: dict[tuple[str, str | None], list[ModelNode]] = {}
    for node in opened.nodes:
        if not node.entry and not node.has_body:
            bare.setdefault((node.type_name, node.module or home_module), []).append(node)
    for (name, module), nodes in bare.items():
        first, opset = first_version(own, name, module), _imported_version(opened, module)
        if first is not None and first > opset:
            imported = f"opset {opset}" if opset else "no opset"
            detail = (
                f"The model imports {imported} of {module}, and Netron knows this operator from"
                f" opset {first} on. Export the model with opset {first} or newer."
            )
            entry = {"name": name, "module": module, "version": first}
            yield Gap(
                GapKind.NO_ENTRY, file_name, entry, tuple(nodes), detail, is_models_fault=True
            )


def with_defined_version(
    entry: Fields, opened: OpenedModel, file: MetadataFile, definitions: Definitions
) -> Fields:
    """Gives a new ONNX entry the version of the `--from-python` definition that the model uses.

    That is the newest definition that is not newer than the model's opset.
    """
    if not file.framework.has_modules or not entry["version"]:
        return entry
    imported = entry | {"version": _imported_version(opened, entry["module"])}
    definition = definitions.in_force(file, as_operator(file, imported))
    return definition.identity if definition else entry


def _imported_version(opened: OpenedModel, module: str | None) -> int:
    for text in opened.imports or _ASSUMED_IMPORTS:
        name, _, version = text.rpartition(" v")
        if name == module and version.isdecimal():
            return int(version)
    return 0
