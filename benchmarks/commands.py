"""Times our command line against check-jsonschema and biome."""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.plan import Plan, in_turns, require, with_cache
from benchmarks.tables import Row
from benchmarks.workspaces import MLIR, SCHEMA, TFLITE, Subject, metadata_files

_OURS = ("metadata-ls", "check")
_CHECK_JSONSCHEMA = ("check-jsonschema", "--schemafile", str(SCHEMA))
_BIOME = ("biome", "lint", "--colors=off")


def _run(
    command: tuple[str, ...], workspace: Path, names: list[str], cache: str | None = None
) -> tuple[str, float]:
    """Returns the output and the seconds taken. Without ``cache``, the cache folder is empty."""
    with tempfile.TemporaryDirectory() as empty:
        environment = with_cache(cache or empty)
        started = time.perf_counter()
        result = subprocess.run(
            [*command, *names], cwd=workspace, env=environment, capture_output=True, text=True
        )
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
    """Makes sure that each checker finds a fault at the very end of the largest file."""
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


def _seconds_after_change(
    workspace: Path, names: list[str], cache: str, subject: Subject
) -> tuple[float]:
    """Gives one file a fault that the cache has never seen, and times the check that finds it."""
    path = workspace / subject.file_name
    original = path.read_text("utf-8")
    name, key = f'"name": "{subject.operator}"', f"key{time.monotonic_ns()}"
    path.write_text(original.replace(name, f'{name}, "{key}": 1', 1), "utf-8")
    output, seconds = _run(_OURS, workspace, names, cache)
    require(key in output, f"check did not report the change\n{output[-2000:]}")
    path.write_text(original, "utf-8")
    _run(_OURS, workspace, names, cache)
    return (seconds,)


def check_rows(workspace: Path, plan: Plan) -> list[Row]:
    # By default biome skips files over 1 MiB.
    (workspace / "biome.json").write_text(json.dumps({"files": {"maxSize": 2**28}}))
    _require_reading_to_the_end(workspace)
    names = [path.name for path in metadata_files(workspace)]
    commands = _OURS, _CHECK_JSONSCHEMA, _BIOME
    trials = [partial(_seconds, command, workspace, names) for command in commands]
    with tempfile.TemporaryDirectory() as cache:
        _run(_OURS, workspace, names, cache)
        trials += [
            partial(_seconds_after_change, workspace, names, cache, subject)
            for subject in (TFLITE, MLIR)
        ]
        [cold], [check_jsonschema], [biome], [after_tflite], [after_mlir] = in_turns(
            trials, plan.starts
        )
    label = f"`check` on all {len(names)} files"
    return [
        Row(f"{label}, empty cache, against `check-jsonschema`", cold, check_jsonschema, 0.4),
        Row(f"{label}, tflite changed, against `biome lint`", after_tflite, biome, 1.0),
        Row(f"{label}, mlir changed, against `biome lint`", after_mlir, biome, 1.0),
    ]


def rewrite_rows(workspace: Path, plan: Plan) -> list[Row]:
    """Times `check --fix` and `diff` on mlir against `check`, and `merge` against `diff`."""
    path, regenerated = workspace / MLIR.file_name, workspace / f"new-{MLIR.file_name}"
    forked = workspace / f"forked-{MLIR.file_name}"
    original = path.read_text("utf-8")
    faulty = original.replace('"category": "Layer"', '"category": "layer"', 1)
    # Imitate a file generated from a new MLIR release: reordered, and changed all over.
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

    def merge() -> tuple[float]:
        own_entry = '[\n  {\n    "name": "own.op"\n  },'
        forked.write_text(faulty.replace("[", own_entry, 1), "utf-8")
        names = [path.name, forked.name, regenerated.name, "--path", path.name]
        output, seconds = _run(("metadata-ls", "merge"), workspace, names)
        text = forked.read_text("utf-8")
        has_both = all(part in text for part in ('"own.op"', '"layer"', '"Changed."'))
        require(has_both and not output, f"merge lost a change\n{output[-2000:]}")
        forked.unlink()
        return (seconds,)

    check = partial(_seconds, _OURS, workspace, [path.name])
    diff = partial(_seconds, ("metadata-ls", "diff"), workspace, [path.name, regenerated.name])
    [fixing], [diffing], [merging], [checking] = in_turns([fix, diff, merge, check], plan.starts)
    regenerated.unlink()
    return [
        Row("`check --fix` with one fix in mlir, against `check`", fixing, checking, 1.5),
        Row("`diff` of a regenerated mlir, against `check`", diffing, checking, 3.0),
        Row("`merge` of a fork with a regenerated mlir, against `diff`", merging, diffing, 3.0),
    ]


def fill_row(workspace: Path, plan: Plan) -> Row:
    """Times `fill` on all files, as Netron ships them, against a `check` with an empty cache."""
    originals = {path: path.read_bytes() for path in metadata_files(workspace)}
    names = [path.name for path in originals]

    def fill() -> tuple[float]:
        output, seconds = _run(("metadata-ls", "fill"), workspace, names)
        changed = [path for path, content in originals.items() if path.read_bytes() != content]
        require(bool(changed), f"fill wrote nothing\n{output[-2000:]}")
        for path in changed:
            path.write_bytes(originals[path])
        return (seconds,)

    check = partial(_seconds, _OURS, workspace, names)
    [filling], [checking] = in_turns([fill, check], plan.starts)
    return Row(f"`fill` on all {len(names)} files, against `check`", filling, checking, 5.0)
