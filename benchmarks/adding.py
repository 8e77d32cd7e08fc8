"""Measures what `inspect --add` leaves undone, or makes worse, on a folder of published models.

Run `python -m benchmarks.adding FOLDER`, where FOLDER has one folder of models for each format.
The command works on a copy of Netron, first as it is shipped, and then with the entries that the
models use taken out, so that there is nothing to copy them from. Nodes are compared here by code
of its own, since the product's trial cannot be the judge of itself. A model whose nodes are
regrouped, as by a new GGUF architecture, only has to open.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.installation import find_netron
from metadata_ls.runtime.opened import ModelNode, NodeArgument, OpenedModel

Row = dict[str, Any]
Opened = dict[Path, OpenedModel]

# Without their entries these models do not open, or have other nodes, so none could be compared.
_KEPT_FILES = ("pytorch-metadata.json", "mlir-metadata.json", "gguf-metadata.json")
_SIDES = {"inputs": "unnamed-input", "outputs": "unnamed-output"}


def open_all(netron: Path, models: list[Path]) -> Opened:
    with Driver(netron) as driver:
        return {model: driver.open(model, {}, pictures=True) for model in models}


def take_out_used_entries(netron: Path, opened: Opened) -> None:
    used: dict[str, set[int]] = {}
    for node in (node for model in opened.values() for node in model.nodes):
        if node.entry and node.entry.file not in _KEPT_FILES:
            used.setdefault(node.entry.file, set()).add(node.entry.path[0])
    for name, positions in used.items():
        entries = json.loads((netron / name).read_bytes())
        # Another version of the operator would be used in place of the one that is taken out.
        names = {entries[position]["name"] for position in positions}
        kept = [entry for entry in entries if entry["name"] not in names]
        (netron / name).write_text(json.dumps(kept, indent=2))


def inspect(netron: Path, models: list[Path], *flags: str) -> list[Row]:
    command = [sys.executable, "-P", "-m", "metadata_ls", "inspect", "--output-format", "json"]
    command += ["--netron", str(netron), "--metadata", str(netron), *flags, *map(str, models)]
    result = subprocess.run(command, capture_output=True, text=True, check=False, cwd=netron)
    if not result.stdout:
        sys.exit(f"inspect failed:\n{result.stderr}")
    return list(json.loads(result.stdout))


def metadata_texts(netron: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(netron.glob("*-metadata.json"))]


def has_known_remedy(row: Row) -> bool:
    """True if the problem's own message holds the value that would mend it."""
    return bool(row["problem"] == "raw-enum" or '; it is "' in row["detail"])


def is_bare(slot: NodeArgument) -> bool:
    return (not slot.name or slot.name.isdecimal()) and slot.connections != ()


def is_worse(old: ModelNode, new: ModelNode) -> bool:
    """True if a node has lost its picture, its colour, a row, a connection or a slot's name."""
    assert old.picture and new.picture

    def connections(node: ModelNode) -> Counter[str]:
        slots = (slot for slot in (*node.inputs, *node.outputs) if slot.visible)
        return Counter(name for slot in slots for name in slot.connections or () if name)

    def bare_count(node: ModelNode) -> int:
        return sum(map(is_bare, (*node.inputs, *node.outputs)))

    # TensorFlow's `N` is shown as the length of a variadic input, once that input has a name.
    old_rows, new_rows = (
        [row for row in picture.rows if row.name != "N"] for picture in (old.picture, new.picture)
    )
    return bool(
        (new.picture.error and not old.picture.error)
        or (old.category and not new.category)
        or len(new_rows) < len(old_rows)
        or connections(old) - connections(new)
        or bare_count(new) > bare_count(old)
    )


def worse_nodes(before: Opened, after: Opened) -> Iterator[str]:
    for model, old in before.items():
        if after[model].error:
            yield from (f"{model.name}: {node.type_name}" for node in old.nodes)
        elif len(after[model].nodes) == len(old.nodes):
            for old_node, new_node in zip(old.nodes, after[model].nodes, strict=True):
                if is_worse(old_node, new_node):
                    yield f"{model.name}: {new_node.type_name}"


def unreported_slots(
    netron: Path, after: Opened, first: list[Row], left: list[Row]
) -> Iterator[str]:
    """Yields the numbered slots of operators that were reported before, and are not any more."""

    def reported(rows: list[Row], problem: str) -> set[tuple[str, str]]:
        wanted = (row for row in rows if row["problem"] in (problem, "no-entry"))
        return {(Path(row["model"]).name, row["operator"]) for row in wanted}

    names = {node.entry.file for model in after.values() for node in model.nodes if node.entry}
    entries = {name: json.loads((netron / name).read_bytes()) for name in names}
    for side, problem in _SIDES.items():
        silenced = reported(first, problem) - reported(left, problem)
        for model, opened in after.items():
            for node in opened.nodes:
                entry = entries[node.entry.file][node.entry.path[0]] if node.entry else {}
                if (model.name, entry.get("name", node.type_name)) in silenced:
                    slots = filter(is_bare, getattr(node, side))
                    yield from (f"{model.name}: {node.type_name} {side}" for _ in slots)


def measure(netron: Path, models: list[Path], before: Opened) -> None:
    first = inspect(netron, models)
    left = inspect(netron, models, "--add")
    after, texts = open_all(netron, models), metadata_texts(netron)
    inspect(netron, models, "--add")
    faults = {
        "problems left whose remedy is known": [
            f"{row['operator']}: {row['detail']}" for row in left if has_known_remedy(row)
        ],
        "nodes made worse": list(worse_nodes(before, after)),
        "bare slots no longer reported": list(unreported_slots(netron, after, first, left)),
        "changes by a second run": ["some file"] if metadata_texts(netron) != texts else [],
    }
    for title, rows in (("problems before", first), ("problems left", left)):
        print(f"  {title}: {len(rows)} {dict(Counter(row['problem'] for row in rows))}")
    for title, instances in faults.items():
        print(f"  {title}: {len(instances)}")
        for instance, count in Counter(instances).items():
            print(f"    {count} x {instance}")


def main() -> None:
    models = sorted(Path(sys.argv[1]).resolve().glob("*/*"))
    print(f"{len(models)} models of {len({model.parent for model in models})} formats")
    shipped = open_all(find_netron(None), models)
    for takes_entries_out in (False, True):
        print("With the used entries taken out" if takes_entries_out else "As Netron ships")
        with tempfile.TemporaryDirectory() as folder:
            netron = Path(shutil.copytree(find_netron(None), Path(folder, "source")))
            if takes_entries_out:
                take_out_used_entries(netron, shipped)
            measure(netron, models, open_all(netron, models) if takes_entries_out else shipped)


if __name__ == "__main__":
    main()
