"""Measures how much of tflite's and circle's files `fill` can write.

Run `python -m benchmarks.filling`. It works on a copy of the installed Netron.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.workspaces import copy_netron

Entries = list[dict[str, Any]]


def _filled(path: Path) -> Entries:
    command = [sys.executable, "-m", "metadata_ls", "fill", str(path)]
    subprocess.run(command, check=True, capture_output=True)
    entries: Entries = json.loads(path.read_text("utf-8"))
    return entries


def _attributes(entry: dict[str, Any]) -> set[tuple[str, str, str]]:
    """Lists each attribute's name, type and default. Only JSON's text tells false from 0."""
    return {
        (attribute["name"], attribute.get("type"), json.dumps(attribute.get("default")))
        for attribute in entry.get("attributes", ())
    }


def _print_named_inputs(path: Path) -> None:
    original = path.read_bytes()
    before, after = json.loads(original), _filled(path)
    counts = [sum("inputs" in entry for entry in entries) for entries in (before, after)]
    print(f"{path.name}: {counts[0]} entries had named inputs, and {counts[1]} have them after.")
    path.write_bytes(original)


def _print_restored_attributes(path: Path) -> None:
    """Takes out every entry at once, so that none was chosen and none can help another."""
    own = {entry["name"]: _attributes(entry) for entry in json.loads(path.read_bytes())}
    path.write_text("[]", "utf-8")
    refilled = {entry["name"]: _attributes(entry) for entry in _filled(path)}
    restored = {name: own[name] & refilled.get(name, set()) for name in own if own[name]}
    whole = sum(restored[name] == own[name] for name in restored)
    same, total = sum(map(len, restored.values())), sum(map(len, own.values()))
    print(
        f"{path.name}, filled from []: {same} of {total} attributes ({same / total:.0%}) have"
        f" Netron's name, type and default, and {whole} of {len(restored)} entries"
        f" ({whole / len(restored):.0%}) have all of theirs."
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_netron(Path(scratch, "netron"))
        for framework in ("tflite", "circle"):
            _print_named_inputs(folder / f"{framework}-metadata.json")
        # circle's file is nearly a copy of tflite's, and would give the answers away.
        (folder / "circle-metadata.json").unlink()
        _print_restored_attributes(folder / "tflite-metadata.json")


if __name__ == "__main__":
    main()
