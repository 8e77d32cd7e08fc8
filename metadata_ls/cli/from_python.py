"""Handles `--from-python` and `--python`, the only way in which a user's module is imported."""

from argparse import Namespace
from collections.abc import Iterable

from metadata_ls.cli.console import UsageError
from metadata_ls.netron.file import MetadataFile
from metadata_ls.runtime.definitions.importing import ImportFailedError, import_definitions
from metadata_ls.runtime.definitions.interpreter import NoInterpreterError, find_interpreter
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.text.display import listed


def requested_definitions(arguments: Namespace) -> Definitions:
    """Imports the `--from-python` module, and returns the operator definitions that it brings."""
    module = arguments.from_python
    if module is None:
        if arguments.python:
            raise UsageError("--python needs --from-python MODULE")
        return NO_DEFINITIONS
    try:
        python = find_interpreter(arguments.python)
        definitions = import_definitions(module, python, arguments.time_limit)
    except (NoInterpreterError, ImportFailedError) as error:
        raise UsageError(str(error)) from None
    if not definitions:
        raise UsageError(
            f"{module} imports none of onnx, onnxruntime and torch, so it brings no definitions"
        )
    return definitions


def definitions_to_fill(arguments: Namespace, files: list[MetadataFile]) -> Definitions:
    """Returns the operator definitions from the `--from-python` module that `fill` should write.

    Without `--only`, those are just the operators that the module itself registers, and not the
    thousands that are built into torch or onnx.
    """
    definitions, module = requested_definitions(arguments), arguments.from_python
    if not definitions:
        return definitions
    if not arguments.only and not (definitions := definitions.own()):
        raise UsageError(
            f"{module} registers no operator of its own; choose among the framework's with --only"
        )
    if unfit := unfitting_definitions(arguments, definitions, files):
        raise UsageError(f"{unfit}; name such a file, or start one with []")
    return definitions


def unfitting_definitions(
    arguments: Namespace, definitions: Definitions, files: Iterable[MetadataFile]
) -> str | None:
    """Returns a message if the imported operators belong in none of these files, or else None."""
    if not definitions or any(definitions.fitting(file) for file in files):
        return None
    names = listed([f"{framework}-metadata.json" for framework in definitions.frameworks()])
    return f"the definitions of {arguments.from_python} are for {names}"
