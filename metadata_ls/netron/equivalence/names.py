"""Splits operator names into parts, and normalises their case, separators and suffixes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature_name import before_arguments, is_signature
from metadata_ls.text.patterns import lazy_pattern

# torch-mlir writes `aten::add.Tensor` as `torch.aten.add.Tensor`.
_TORCH_MLIR = lazy_pattern(
    r"(?s)(torch\.(?:aten|prims?|quantized|quantized_decomposed|torchao|torchvision))"
    r"\.([^.]*)\.?(.*)"
)
# Matches a namespace that has no `.` or `::` after it, as in `VSI_NN_OP_ADD` and `StablehloAdd`.
_GLUED_NAMESPACE = re.compile(r"VSI_NN_OP_(?=.)|Stablehlo(?=[A-Z])")
_SEPARATORS = r"[\W_]+"
_LONGEST_SUFFIX = len("fusion")
_ABBREVIATIONS = {
    "convolutional": "conv",
    "convolution": "conv",
    "transposed": "transpose",
    "pooling": "pool",
    "average": "avg",
    "normalization": "norm",
    "normalisation": "norm",
    "padding": "pad",
    "upsampling": "upsample",
}
_LONG_WORD = re.compile("|".join(_ABBREVIATIONS))


class NameParts(NamedTuple):
    namespace: str
    short: str
    overload: str


def split_name(name: str) -> NameParts:
    """Splits a name such as `aten::add.Tensor` into namespace, short name and overload."""
    path = without_signature(name)
    if ":" in path:
        namespace, _, rest = path.rpartition(":")
        if namespace.endswith(":"):
            short, _, overload = rest.partition(".")
            return NameParts(namespace[:-1], short, overload)
        return NameParts(namespace, rest.rpartition(".")[2], "")
    if "." in path:
        if path.startswith("torch.") and (torch_mlir := _TORCH_MLIR.match(path)):
            return NameParts(*torch_mlir.groups())
        namespace, _, short = path.rpartition(".")
        return NameParts(namespace, short, "")
    if glued := _GLUED_NAMESPACE.match(path):
        return NameParts(glued[0], path[glued.end() :], "")
    return NameParts("", path, "")


def short_name(name: str) -> str:
    """Returns the name without its namespace, signature and overload, in its original case."""
    return split_name(name).short


def torchscript_name(name: str) -> NameParts | None:
    """Splits a TorchScript operator's name, or returns None for any other name.

    `aten::add.int(int a, int b) -> int` and torch-mlir's `torch.aten.add.int` give the same parts.
    """
    if ":" not in name and "torch." not in name:
        return None  # This quick test spares most names the slower parsing below.
    if not is_signature(name) and not _TORCH_MLIR.match(name):
        return None
    namespace, short, overload = split_name(name)
    return NameParts(namespace.removeprefix("torch."), short, overload)


def without_signature(name: str) -> str:
    return before_arguments(name).strip()


def fold(short: str) -> str:
    """Drops case and separators, so `MAX_POOL2D` and `MaxPool2d` both give `maxpool2d`."""
    letters = short.replace("_", "")
    return (letters if letters.isalnum() else re.sub(_SEPARATORS, "", letters)).lower()


def spelling_key(short: str) -> str:
    """Drops case and separators and shortens long words, so `AveragePooling` equals `AvgPool`."""
    folded = fold(short)
    # Do not shorten `normalization` when it is the whole name: `norm` is a different operator.
    if folded in ("normalization", "normalisation"):
        return "normalization"
    return _LONG_WORD.sub(_abbreviate, folded)


def _abbreviate(word: re.Match[str]) -> str:
    return _ABBREVIATIONS[word[0]]


def stems(short: str) -> Iterator[str]:
    """Yields the name, then strips up to two suffixes in turn: `PadLayerV2`, `PadLayer`, `Pad`."""
    yield short
    for _ in range(2):
        suffix = _suffix_pattern().search(short, max(1, len(short) - _LONGEST_SUFFIX))
        if suffix is None:
            return
        short = short[: suffix.start()].rstrip("_- ")
        if not fold(short):
            return
        yield short


@cache
def _suffix_pattern() -> re.Pattern[str]:
    """Matches suffixes such as `Layer`, `Op` and `V2`, but not the end of `Conv2` or `Loop`."""
    return re.compile(
        r"""(?: (?i:layer|fusion) | (?<=[a-z0-9])Op | _op | Ext\d | _v\d\d?
              | (?<!CON)(?<!DI)V\d\d? | (?<![Cc]on)(?<![Dd]i)(?<![Ii]n)v\d\d?
            )\Z""",
        re.VERBOSE,
    )


def shortest_stem(short: str) -> str:
    return min(stems(short), key=len)
