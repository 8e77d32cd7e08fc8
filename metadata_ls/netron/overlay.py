"""Defines overlays: files in which users keep their own entries apart from Netron's metadata.

`overlay-onnx-metadata.json` extends `onnx-metadata.json`, which is called its base. An entry for a
new operator is added to the base's entries. An entry for an operator that the base already has
*overrides* the base's entry: each key that it sets replaces that key's whole value, and it inherits
all the other keys.
"""

from typing import Any

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.syntax.values import same_value

OVERLAY_PREFIX = "overlay-"
EMPTY_OVERLAY = "[]\n"


def base_name(file_name: str) -> str | None:
    """Maps `overlay-onnx-metadata.json` to `onnx-metadata.json`, and a non-overlay to None."""
    rest = file_name[len(OVERLAY_PREFIX) :]
    if not file_name.lower().startswith(OVERLAY_PREFIX) or not is_metadata_name(rest):
        return None
    # Turn `.json5` into `.json`: users may write JSON5, but Netron's own files are always `.json`.
    return rest.removesuffix("5")


def overlay_name(file_name: str) -> str:
    return OVERLAY_PREFIX + file_name


def identity_keys(framework: Framework) -> list[str]:
    """Lists the keys that tell this framework's entries apart: `name`, and maybe `module` and
    `version`. An entry overrides one in Netron's file if they agree in these keys.
    """
    keys = ["name"]
    if framework.has_modules:
        keys.append("module")
    if framework.is_versioned:
        keys.append("version")
    return keys


def identity_of(framework: Framework, fields: dict[str, Any]) -> dict[str, Any]:
    """Returns an entry's name, module and version, which another must repeat to override it."""
    return {key: fields[key] for key in identity_keys(framework) if key in fields}


def keys_set(framework: Framework, override: dict[str, Any]) -> dict[str, Any]:
    """Returns the keys and values that an overriding entry changes in the entry it overrides.

    A plain name only says which entry is meant, and is left out. So `aten::add` does not replace
    the full PyTorch signature `aten::add(...)`, but a name with arguments does.
    """
    name = override.get("name")
    if isinstance(name, str) and name == framework.lookup_name(name):
        return {key: value for key, value in override.items() if key != "name"}
    return override


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Returns the keys of `new` that `old` lacks or has another value for."""
    return {
        key: value
        for key, value in new.items()
        if key not in old or not same_value(old[key], value)
    }
