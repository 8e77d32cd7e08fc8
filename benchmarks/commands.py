"""The command-line checkers."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.plan import Plan, in_turns, require
from benchmarks.tables import Row
from benchmarks.workspaces import MLIR, SCHEMA, metadata_files

_OURS = ("metadata-ls", "check")
_CHECK_JSONSCHEMA = ("check-jsonschema", "--schemafile", str(SCHEMA))
_BIOME = ("biome", "lint", "--colors=off")


def _run(command: tuple[str, ...], workspace: Path, names: list[str]) -> tuple[str, float]:
    started = time.perf_counter()
    result = subprocess.run([*command, *names], cwd=workspace, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    output = result.stdout + result.stderr
    require(
        result.returncode in (0, 1) and "Traceback (most" not in output,
        f"{command[0]} failed\n{output[-2000:]}",
    )
    return output, seconds


def _seconds(command: tuple[str, ...], workspace: Path, names: list[str]) -> tuple[float]:
    return (_run(command, workspace, names)[1],)


def _require_reading_to_the_end(workspace: Path) -> None:
    """Each must find a fault at the very end of the largest file."""
    path = workspace / MLIR.file_name
    original = path.read_text("utf-8")
    entries = original.rstrip().removesuffix("\n]")
    path.write_text(entries + ',\n  { "summary": "a", "summary": "b" }\n]\n', "utf-8")
    line = entries.count("\n") + 2
    for command, evidence in (
        (_OURS, f"{path.name}:{line}:"),
        (_CHECK_JSONSCHEMA, "'name' is a required property"),
        (_BIOME, f"{path.name}:{line}:"),
    ):
        output, _ = _run(command, workspace, [path.name])
        require(evidence in output, f"{command[0]} did not report the fault\n{output[-2000:]}")
    path.write_text(original, "utf-8")


def check_rows(workspace: Path, plan: Plan) -> list[Row]:
    # By default biome skips files over 1 MiB.
    (workspace / "biome.json").write_text(json.dumps({"files": {"maxSize": 2**28}}))
    _require_reading_to_the_end(workspace)
    names = [path.name for path in metadata_files(workspace)]
    commands = _OURS, _CHECK_JSONSCHEMA, _BIOME
    trials = [partial(_seconds, command, workspace, names) for command in commands]
    [ours], [check_jsonschema], [biome] = in_turns(trials, plan.starts)
    label = f"`check` on all {len(names)} files, against"
    return [
        Row(f"{label} `check-jsonschema`", ours, check_jsonschema, 0.25),
        Row(f"{label} `biome lint`", ours, biome),
    ]


def rewrite_rows(workspace: Path, plan: Plan) -> list[Row]:
    """`check --fix` and `diff` on mlir, against a plain `check` of it."""
    path, regenerated = workspace / MLIR.file_name, workspace / f"new-{MLIR.file_name}"
    original = path.read_text("utf-8")
    faulty = original.replace('"category": "Layer"', '"category": "layer"', 1)
    # As after a new release of MLIR: another order, and changes all over the file.
    entries = json.loads(original)[::-1]
    for entry in entries[::10]:
        entry["summary"] = "Changed."
    regenerated.write_text(json.dumps(entries, indent=2), "utf-8")

    def fix() -> tuple[float]:
        path.write_text(faulty, "utf-8")
        output, seconds = _run((*_OURS, "--fix"), workspace, [path.name])
        require("Fixed 1." in output, f"--fix did not make the one fix\n{output[-2000:]}")
        require(path.read_text("utf-8") == original, "--fix did not restore the file")
        return (seconds,)

    check = partial(_seconds, _OURS, workspace, [path.name])
    diff = partial(_seconds, ("metadata-ls", "diff"), workspace, [path.name, regenerated.name])
    [fixing], [diffing], [checking] = in_turns([fix, diff, check], plan.starts)
    regenerated.unlink()
    return [
        Row("`check --fix` with one fix in mlir, against `check`", fixing, checking, 1.5),
        Row("`diff` of a regenerated mlir, against `check`", diffing, checking, 3.0),
    ]
