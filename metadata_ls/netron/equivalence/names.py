"""How operator names are spelled: namespaces, overloads, case, separators and suffixes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature_name import before_arguments, is_signature

# torch-mlir writes `aten::add.Tensor` as `torch.aten.add.Tensor`.
_TORCH_MLIR = re.compile(
    r"(torch\.(?:aten|prims?|quantized|quantized_decomposed|torchao|torchvision))\.([^.]*)\.?(.*)",
    re.DOTALL,
)
# Namespaces without a separator of their own: rknn's and tflite's.
_GLUED_NAMESPACE = re.compile(r"VSI_NN_OP_(?=.)|Stablehlo(?=[A-Z])")
_SEPARATORS = re.compile(r"[\W_]+")
# The look-behinds keep `Conv2`, `Div2`, `Inv2`, `Crop` and `Loop` whole.
_SUFFIX = re.compile(
    r"""(?: (?i:layer|fusion) | (?<=[a-z0-9])Op | _op | Ext\d | _v\d\d?
          | (?<!CON)(?<!DI)V\d\d? | (?<![Cc]on)(?<![Dd]i)(?<![Ii]n)v\d\d?
        )\Z""",
    re.VERBOSE,
)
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
    path = without_signature(name)
    if ":" in path:
        namespace, _, rest = path.rpartition(":")
        if namespace.endswith(":"):
            short, _, overload = rest.partition(".")
            return NameParts(namespace[:-1], short, overload)
        return NameParts(namespace, rest.rpartition(".")[2], "")
    if "." in path:
        if torch_mlir := _TORCH_MLIR.match(path):
            return NameParts(*torch_mlir.groups())
        namespace, _, short = path.rpartition(".")
        return NameParts(namespace, short, "")
    if glued := _GLUED_NAMESPACE.match(path):
        return NameParts(glued[0], path[glued.end() :], "")
    return NameParts("", path, "")


def short_name(name: str) -> str:
    """The name without namespace, signature and overload, in its original case."""
    return split_name(name).short


def torchscript_name(name: str) -> NameParts | None:
    """The same for `aten::add.int(int a, int b) -> int` and torch-mlir's `torch.aten.add.int`."""
    if ":" not in name and "torch." not in name:
        return None  # This is asked of every entry, and few get further.
    if not is_signature(name) and not _TORCH_MLIR.match(name):
        return None
    parts = split_name(name)
    return parts._replace(namespace=parts.namespace.removeprefix("torch."))


def without_signature(name: str) -> str:
    return before_arguments(name).strip()


def fold(short: str) -> str:
    """`MAX_POOL2D` and `MaxPool2d` both give `maxpool2d`."""
    letters = short.replace("_", "")
    return (letters if letters.isalnum() else _SEPARATORS.sub("", letters)).lower()


def spelling_key(short: str) -> str:
    """Like `fold`, and `AveragePooling` also meets `AvgPool`."""
    folded = fold(short)
    # On their own these are other operators than their abbreviations: `Normalization`, `norm`.
    if folded in ("normalization", "normalisation"):
        return "normalization"
    return _LONG_WORD.sub(_abbreviate, folded)


def _abbreviate(word: re.Match[str]) -> str:
    return _ABBREVIATIONS[word[0]]


def stems(short: str) -> Iterator[str]:
    """The name, then without up to two suffixes: `PadLayerV2`, `PadLayer`, `Pad`."""
    yield short
    for _ in range(2):
        suffix = _SUFFIX.search(short, max(1, len(short) - _LONGEST_SUFFIX))
        if suffix is None:
            return
        short = short[: suffix.start()].rstrip("_- ")
        if not fold(short):
            return
        yield short


def shortest_stem(short: str) -> str:
    return min(stems(short), key=len)
