"""Builds the benchmark's workspaces from Netron's files, at their own size and ten times that."""

import importlib.util
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from benchmarks.plan import BenchmarkError, require

SCHEMA = Path(__file__).resolve().parent.parent / "schemas" / "metadata.schema.json"
FILE_COUNT = 45
GROWTH = 10


class Subject(NamedTuple):
    file_name: str
    operator: str
    """Names the operator in whose entry the benchmark types."""


# Most frameworks have a convolution, so a hover on one has to consult the whole index.
MLIR = Subject("mlir-metadata.json", "tosa.conv2d")
TFLITE = Subject("tflite-metadata.json", "Conv2D")
PYTORCH = Subject("pytorch-metadata.json", "torch.nn.modules.conv.Conv2d")
ONNX = Subject("onnx-metadata.json", "Conv")
TOP_OF_MLIR = Subject("mlir-metadata.json", "acc.atomic.read")


def metadata_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*-metadata.json"))


def copy_netron(folder: Path) -> Path:
    """Copies Netron's metadata files to a folder, with the loaders and styles that rules read."""
    package = importlib.util.find_spec("netron")
    if not package or not package.origin:
        raise BenchmarkError("netron is not installed; start the benchmark with benchmarks/run")
    folder.mkdir(parents=True)
    for pattern in ("*-metadata.json", "*.js", "*.css"):
        for path in Path(package.origin).parent.glob(pattern):
            shutil.copyfile(path, folder / path.name)
    require(len(metadata_files(folder)) == FILE_COUNT, f"netron has not {FILE_COUNT} files")
    return folder


def with_large_mlir(folder: Path) -> Path:
    """Builds a workspace whose mlir file has each entry ten times, nine under new names."""
    path = copy_netron(folder) / MLIR.file_name
    entries = path.read_text("utf-8").strip().removeprefix("[\n").removesuffix("\n]")
    name = re.compile(r'^    "name": "[^"]*', re.MULTILINE)
    copies = [name.sub(rf"\g<0>_copy{number}", entries) for number in range(1, GROWTH)]
    copies.insert(GROWTH // 2, entries)
    path.write_text("[\n" + ",\n".join(copies) + "\n]\n", "utf-8")
    return folder


def with_many_files(folder: Path) -> Path:
    """Builds a workspace with ten copies of Netron's files, nine of them in subfolders."""
    copy_netron(folder)
    for number in range(1, GROWTH):
        copy_netron(folder / f"copy{number}")
    return folder
