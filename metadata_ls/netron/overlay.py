"""Defines overlays: files that hold only one's own entries, and lie on top of one of Netron's.

`overlay-NAME-metadata.json` lies on a `NAME-metadata.json`, which is called its base. An entry with
a new key is added to the base. An entry with a key that the base has is an *override*: it sets the
keys that it names, each as a whole, and inherits the rest.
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
    # An overlay may be a `.json5` file, but Netron's own never is.
    return rest.removesuffix("5")


def overlay_name(file_name: str) -> str:
    return OVERLAY_PREFIX + file_name


def identity_keys(framework: Framework) -> list[str]:
    """Lists the keys, such as `name`, by which an overlay's entry says which entry it overrides."""
    keys = ["name"]
    if framework.has_modules:
        keys.append("module")
    if framework.is_versioned:
        keys.append("version")
    return keys


def identity_of(framework: Framework, fields: dict[str, Any]) -> dict[str, Any]:
    """Returns the name, module and version that an overlay must repeat to override this entry."""
    return {key: fields[key] for key in identity_keys(framework) if key in fields}


def keys_set(framework: Framework, override: dict[str, Any]) -> dict[str, Any]:
    """Returns the keys of an overlay's entry that replace those of the entry that it overrides.

    A PyTorch name without its argument list only says which entry is meant, so the base's signature
    stays.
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
