"""Operators that an ONNX model uses before they exist. The fault is the model's, not an entry's."""

from collections.abc import Iterator
from typing import Any

from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.opened import ModelNode, OpenedModel

_ASSUMED_IMPORTS = ("ai.onnx v1", "ai.onnx.ml v1")
"""What Netron's loader takes a model to import if it imports nothing."""


def first_version(entries: list[dict[str, Any]], name: str, module: str | None) -> int | None:
    """The version of its module with which an operator begins, if the entries know it."""
    versions = (
        entry.get("version")
        for entry in entries
        if entry.get("name") == name and entry.get("module") == module
    )
    return min((version for version in versions if isinstance(version, int)), default=None)


def ahead_of_their_opset(
    opened: OpenedModel, file_name: str, home_module: str | None, own: list[dict[str, Any]]
) -> Iterator[Gap]:
    """``own`` are Netron's own entries, which tell when each operator begins."""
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
            yield Gap(GapKind.NO_ENTRY, file_name, entry, tuple(nodes), detail)


def _imported_version(opened: OpenedModel, module: str | None) -> int:
    for text in opened.imports or _ASSUMED_IMPORTS:
        name, _, version = text.rpartition(" v")
        if name == module and version.isdecimal():
            return int(version)
    return 0
