"""Measures how many PyTorch and MLIR models open after `inspect --add`, with nothing to copy from.

Run `python -m benchmarks.opening FOLDER...`. A model that Netron cannot open is taken as it is.
For any other, up to three entries that it needs are drawn by lot and taken out, both of the edited
file and of the copy of Netron that is run. Its nodes are then compared with the ones it had.
"""

import argparse
import contextlib
import importlib.util
import io
import json
import random
import re
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from metadata_ls.cli.main import main as metadata_ls
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.opened import ModelNode, OpenedModel

FILES = ("pytorch-metadata.json", "mlir-metadata.json")
SUFFIXES = (".pt", ".pth", ".ptl", ".jit", ".dat", ".pt2", ".pte", ".mlir", ".mlirbc")
MOST_SECONDS = 60
"""A model for which `inspect --add` takes longer counts as one that does not open."""
_NUMBER = re.compile(r"%.*|(arg|operand)?\d+|operands")


def needed_entries(
    driver: Driver, model: Path, name: str, entries: list[Any], most: int
) -> list[int]:
    """Draws entries that have nodes in the model, and without any one of which it does not open."""
    used = sorted({node.entry.path[0] for node in driver.open(model, {}).nodes if node.entry})
    random.Random(model.name).shuffle(used)
    needed: list[int] = []
    for index in used:
        others = json.dumps(entries[:index] + entries[index + 1 :])
        if driver.open(model, {name: others}).error:
            needed.append(index)
        if len(needed) == most:
            break
    return needed


def wiring(opened: OpenedModel) -> list[object]:
    """Describes each node by what goes in and out of it, without the names of its slots."""

    def values(node: ModelNode) -> list[object]:
        slots = (*node.inputs, *node.outputs)
        # TorchScript numbers its values anew when a default is left out, so only names count.
        return [
            re.sub(r"^%?\d+$" if opened.loader == "pytorch" else "^$", "", name)
            for slot in slots
            for name in slot.connections or ()
            if name
        ]

    return [(node.identifier, values(node)) for node in opened.nodes]


def compare_names(before: OpenedModel, after: OpenedModel, taken: list[int]) -> Counter[str]:
    """Counts the inputs of the new entries by whether they have the name that Netron gave them."""
    verdicts = {}
    for old, new in zip(before.nodes, after.nodes, strict=True):
        if old.entry and old.entry.path[0] in taken:
            for position, (was, now) in enumerate(zip(old.inputs, new.inputs, strict=False)):
                other = "numbered" if _NUMBER.fullmatch(now.name or "0") else "another name"
                verdicts[old.identifier, position] = "same name" if was.name == now.name else other
    return Counter(f"inputs: {verdict}" for verdict in verdicts.values())


def measure(driver: Driver, model: Path, scratch: Path, most: int) -> Counter[str]:
    before = driver.open(model, {})
    name = next((name for name in before.metadata_files if name in FILES), None)
    if not name:
        return Counter()
    entries = json.loads((driver.folder / name).read_bytes())
    taken = [] if before.error else needed_entries(driver, model, name, entries, most)
    if not before.error and not taken:
        return Counter({"left out, as they need no entry": 1})
    kept = [entry for index, entry in enumerate(entries) if index not in taken]
    for path in (scratch / name, scratch / "netron" / name):
        path.write_text(json.dumps(kept, indent=2))
    options = ["--netron", scratch / "netron", "--metadata", scratch / name]
    options += ["--time-limit", MOST_SECONDS]
    start = time.monotonic()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        metadata_ls(["inspect", "--add", *map(str, options), str(model)])
    seconds = time.monotonic() - start
    after = driver.open(model, {name: (scratch / name).read_text("utf-8")})
    is_success = not after.error and seconds <= MOST_SECONDS
    counts = Counter({f"{name}: {'opens' if is_success else 'does not open in time'}": 1})
    outcome = after.error or "opens"
    if taken and not after.error:
        is_same = wiring(before) == wiring(after)
        outcome += f" with {'the same' if is_same else 'other'} connections"
        counts[outcome] += 1
        if is_same:
            counts += compare_names(before, after, taken)
    operators = [entries[index]["name"].partition("(")[0] for index in taken]
    print(f"{model.name} {operators}, {seconds:.0f} s: {outcome}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--take", type=int, default=3, help="how many entries to take out")
    arguments = parser.parse_args()
    spec = importlib.util.find_spec("netron")
    assert spec and spec.origin
    netron = Path(spec.origin).parent
    paths = sorted(path for folder in arguments.folders for path in folder.rglob("*"))
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, Driver(netron) as driver:
        shutil.copytree(netron, Path(scratch) / "netron")
        for model in (path for path in paths if path.suffix in SUFFIXES):
            counts += measure(driver, model, Path(scratch), arguments.take)
    for subject, count in sorted(counts.items()):
        print(f"{subject:45} {count:4}")


if __name__ == "__main__":
    main()
