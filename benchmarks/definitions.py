"""Measures `fill --from-python`, by taking Netron's `com.microsoft` entries out and filling again.

Run `python -m benchmarks.definitions PYTHON`, where PYTHON is an interpreter with onnxruntime.
"""

import importlib.util
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODULE = "com.microsoft"
FILE = "onnx-metadata.json"


def netron_entries() -> list[dict]:
    spec = importlib.util.find_spec("netron")
    assert spec and spec.origin
    return json.loads(Path(spec.origin).with_name(FILE).read_text("utf-8"))


def filled(entries: list[dict], python: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, FILE)
        path.write_text(json.dumps(entries, indent=2), "utf-8")
        flags = ["--from-python", "onnxruntime", "--python", python, "--only", f"{MODULE}::*"]
        command = [sys.executable, "-m", "metadata_ls", "fill", str(path), *flags]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            sys.exit(result.stderr)
        return json.loads(path.read_text("utf-8"))


def members(entries: list[dict]) -> dict[tuple, dict]:
    """Keys each member by its entry and its name, and an input or output by its position too."""
    found = {}
    for entry in entries:
        if entry["module"] != MODULE:
            continue
        for list_name in ("attributes", "inputs", "outputs"):
            for position, member in enumerate(entry.get(list_name, ())):
                place = None if list_name == "attributes" else position
                found[entry["name"], entry["version"], list_name, place, member["name"]] = member
    return found


def main() -> None:
    entries = netron_entries()
    others = [entry for entry in entries if entry["module"] != MODULE]
    netrons, ours = members(entries), members(filled(others, sys.argv[1]))
    same_name = netrons.keys() & ours.keys()
    for subject, count in (
        ("the same name", len(same_name)),
        ("the same in every key", sum(netrons[key] == ours[key] for key in same_name)),
    ):
        print(f"{count} of {len(netrons)} members ({count / len(netrons):.1%}) have {subject}")
    print(f"{len(ours.keys() - same_name)} members are written that Netron does not have")
    missed = Counter(key[0] for key in netrons.keys() - same_name)
    print("Missed:", ", ".join(f"{count} of {name}" for name, count in sorted(missed.items())))


if __name__ == "__main__":
    main()
