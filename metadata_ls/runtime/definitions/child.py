"""Imports the user's module, and saves the operators that onnx, onnxruntime and torch then know.

This script is run in the user's interpreter as `child.py MODULE ANSWER_FILE SECONDS`. That
interpreter has none of our packages and may be as old as Python 3.9, so only its standard library
is used.
"""

from __future__ import annotations

import faulthandler
import json
import os
import sys
import traceback
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

REGISTRIES = {
    "onnx": ("onnx.defs", "get_all_schemas_with_history"),
    "onnxruntime": ("onnxruntime.capi.onnxruntime_pybind11_state", "get_all_operator_schema"),
    "torch": ("torch._C", "_jit_get_all_schemas"),
}
"""Maps each package to the module and function that list its operator definitions."""


def registered(package: str) -> Iterator[tuple[object, Any]]:
    """Yields a key and the definition of each operator in a package, if that is imported."""
    module_name, function = REGISTRIES[package]
    for schema in getattr(sys.modules.get(module_name), function, list)():
        if package == "torch":
            yield (package, schema.name, schema.overload_name), schema
        else:
            yield (package, schema.domain, schema.name, schema.since_version), schema


class InstalledFrameworks:
    """An import hook that takes onnx, onnxruntime and torch from where they are installed.

    Netron keeps a file `onnx.py` beside its metadata. In that folder, `import onnx` would otherwise
    load that file.
    """

    def __init__(self) -> None:
        self._folders = list(sys.path)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, self._folders) if name in REGISTRIES else None
        return spec if spec and spec.origin else None


def import_noting_built_ins(name: str) -> set[object]:
    """Imports the user's module, and returns the keys of the frameworks' built-in operators.

    An operator counts as built in if it was registered while a framework's own code was being
    imported. Listing torch's operators once beforehand would miss some, since torch registers more
    whenever another of its submodules is imported.
    """
    built_ins: set[object] = set()
    execute = SourceFileLoader.exec_module
    loading: set[str] = set()

    def execute_and_note(self: SourceFileLoader, module: ModuleType) -> None:
        package = module.__name__.partition(".")[0]
        if package not in REGISTRIES or package in loading or module.__name__ == name:
            execute(self, module)
            return
        before = dict(registered(package))
        loading.add(package)
        try:
            execute(self, module)
        finally:
            loading.remove(package)
        built_ins.update(key for key, _ in registered(package) if key not in before)

    if name not in REGISTRIES:
        setattr(SourceFileLoader, "exec_module", execute_and_note)  # noqa: B010
    import_module(name)
    return built_ins


def onnx_schema(schema: Any) -> dict[str, Any]:
    """Copies an operator's `OpSchema` from onnx or onnxruntime into plain JSON values."""
    plain = ("name", "domain", "since_version", "doc")
    counts = ("min_input", "max_input", "min_output", "max_output")
    return {
        **{key: getattr(schema, key) for key in (*plain, *counts)},
        "support_level": schema.support_level.name,
        "attributes": [
            {
                "name": name,
                "type": int(attribute.type),
                "required": attribute.required,
                "default": attribute._default_value.hex(),
                "description": attribute.description,
            }
            for name, attribute in sorted(schema.attributes.items())
        ],
        "inputs": [onnx_slot(slot) for slot in schema.inputs],
        "outputs": [onnx_slot(slot) for slot in schema.outputs],
        "type_constraints": [
            {
                "description": constraint.description,
                "type_param_str": constraint.type_param_str,
                "allowed_type_strs": list(constraint.allowed_type_strs),
            }
            for constraint in schema.type_constraints
        ],
    }


def onnx_slot(slot: Any) -> dict[str, Any]:
    return {
        "name": slot.name,
        "type": slot.type_str if hasattr(slot, "type_str") else slot.typeStr,
        "option": slot.option.name,
        "description": slot.description,
    }


def read_registries(name: str) -> list[dict[str, Any]]:
    built_ins = import_noting_built_ins(name)
    return [
        {
            "package": package,
            "is_own": key not in built_ins,
            "schema": str(schema) if package == "torch" else onnx_schema(schema),
        }
        for package in REGISTRIES
        for key, schema in registered(package)
    ]


def failure(error: BaseException, name: str) -> dict[str, Any]:
    """Describes an exception, with the last line of the user's module that led to it."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return {"missing": error.name}
    frames = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == name.partition(".")[0]
    ]
    place = frames[-1] if frames else ""
    if isinstance(error, SystemExit):
        return {"exited": repr(error.code or 0), "place": place}
    return {"raised": f"{type(error).__name__}: {error}", "place": place}


def tie_descendants_to_this_process() -> None:
    """Makes Windows end the processes that the module starts, as soon as this one has ended."""
    if sys.platform == "win32":
        from ctypes import c_uint32, c_void_p, sizeof, windll

        kernel = windll.kernel32
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = c_void_p
        job = c_void_p(kernel.CreateJobObjectW(None, None))
        # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word holds the flags.
        limits = (c_uint32 * (36 if sizeof(c_void_p) == 8 else 28))()
        extended_limits, kill_on_close = 9, 0x2000
        limits[4] = kill_on_close
        kernel.SetInformationJobObject(job, extended_limits, limits, sizeof(limits))
        kernel.AssignProcessToJobObject(job, c_void_p(kernel.GetCurrentProcess()))


def main() -> None:
    name, answer_path, seconds = sys.argv[1:]
    # The parent process stops a hanging import. This timer does so even if the parent was killed.
    faulthandler.dump_traceback_later(float(seconds), exit=True)
    tie_descendants_to_this_process()
    folder = os.getcwd()
    if name.endswith(".py"):
        folder, name = os.path.split(os.path.abspath(name.removesuffix(".py")))
    # The user's module may parse `sys.argv` as it is imported, and must not see this script's
    # arguments.
    sys.argv = [name]
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    sys.meta_path.insert(0, InstalledFrameworks())
    sys.path.insert(0, folder)
    answer: dict[str, Any]
    try:
        answer = {"operators": read_registries(name)}
    except BaseException as error:
        answer = failure(error, name)
    with open(answer_path, "w", encoding="utf-8") as stream:
        stream.write(json.dumps(answer))
    # `os._exit` is used, since an ordinary exit would wait for threads that the module started.
    os._exit(0)


if __name__ == "__main__":
    main()
