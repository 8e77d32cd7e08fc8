"""The types that Netron knows in a PyTorch signature, and the defaults that it takes for them."""

from enum import Enum, auto
from typing import NamedTuple

from metadata_ls.text.spelling import nearest


class Sort(Enum):
    """A group of PyTorch types that Netron treats alike, such as `int`, `SymInt` and `Layout`.

    The group decides which defaults Netron accepts, and whether the type may be a `Dict`'s key.
    """

    INTEGER = auto()
    FLOAT = auto()
    COMPLEX = auto()
    BOOLEAN = auto()
    SCALAR = auto()
    TEXT = auto()
    OPTIONAL = auto()
    LIST = auto()
    KEY = auto()
    """A type that takes no default, but may be the key of a `Dict`."""
    OTHER = auto()
    UNKNOWN = auto()


class BaseType(NamedTuple):
    sort: Sort
    meaning: str


BASE_TYPES = {
    "Tensor": BaseType(Sort.KEY, "A tensor"),
    "int": BaseType(Sort.INTEGER, "A 64-bit integer"),
    "SymInt": BaseType(Sort.INTEGER, "An integer that may be symbolic, such as a size"),
    "float": BaseType(Sort.FLOAT, "A 64-bit floating-point number"),
    "bool": BaseType(Sort.BOOLEAN, "True or False"),
    "Scalar": BaseType(Sort.SCALAR, "An integer, a floating-point or a complex number"),
    "str": BaseType(Sort.TEXT, "A string"),
    "ScalarType": BaseType(Sort.INTEGER, "A tensor's data type, given by its number"),
    "Device": BaseType(Sort.KEY, "A device, such as the CPU"),
    "Layout": BaseType(Sort.INTEGER, "A tensor's layout, given by its number"),
    "MemoryFormat": BaseType(Sort.INTEGER, "The order of a tensor in memory, given by its number"),
    "Generator": BaseType(Sort.OTHER, "A source of random numbers"),
    "complex": BaseType(Sort.COMPLEX, "A complex number"),
    "Dimname": BaseType(Sort.TEXT, "The name of a dimension"),
    "QScheme": BaseType(Sort.OTHER, "A quantization scheme"),
    "Storage": BaseType(Sort.OTHER, "The memory behind a tensor"),
    "Stream": BaseType(Sort.OTHER, "A device's queue of work"),
    "Any": BaseType(Sort.KEY, "A value of any type"),
    "AnyEnumType": BaseType(Sort.OTHER, "A member of any enum"),
    "AnyClassType": BaseType(Sort.OTHER, "An instance of any class"),
    "NoneType": BaseType(Sort.OTHER, "Only None"),
    **dict.fromkeys(
        ("t", "t1", "t2", "tVal"),
        BaseType(Sort.OTHER, "A type variable: any type, but the same throughout the signature"),
    ),
}
CONTAINERS = {
    "Dict": "A dictionary: Dict(key type, value type)",
    "Future": "A value that is still being computed: Future(type)",
    "Await": "A value that is computed when first needed: Await(type)",
    "RRef": "A reference to a value on another worker: RRef(type)",
}
CLASS_PREFIX = "__torch__.torch.classes."
CLASSES = tuple(
    CLASS_PREFIX + name
    for name in (
        "_nnapi.Compilation",
        "quantized.Conv2dPackedParamsBase",
        "quantized.Conv3dPackedParamsBase",
        "quantized.EmbeddingPackedParamsBase",
        "quantized.LinearPackedParamsBase",
        "rnn.CellParamsBase",
        "tensorrt.Engine",
        "xnnpack.Conv2dOpContext",
        "xnnpack.LinearOpContext",
        "xnnpack.TransposeConv2dOpContext",
    )
)
"""The classes that Netron's PyTorch loader defines."""

OTHER_SPELLINGS = {
    **dict.fromkeys(("int8", "int16", "int32", "int64", "int64_t", "long", "integer"), "int"),
    **dict.fromkeys(("float16", "float32", "float64", "double", "SymFloat"), "float"),
    **dict.fromkeys(("boolean", "SymBool"), "bool"),
    **dict.fromkeys(("string", "String"), "str"),
    **dict.fromkeys(("number", "Number"), "Scalar"),
    "None": "NoneType",
    "dtype": "ScalarType",
    "TensorList": "Tensor[]",
    "IntArrayRef": "int[]",
}
"""Maps type names that people write by habit, such as `int64`, to PyTorch's, such as `int`."""

NAMED_NUMBERS = {
    "Mean": 1,
    "long": 4,
    "float": 6,
    "complex": 9,
    "strided": 0,
    "contiguous_format": 0,
}
"""Maps defaults that PyTorch's source code writes as words, as in `int reduction=Mean`, to the
numbers that Netron needs instead.
"""

KEY_SORTS = (Sort.KEY, Sort.INTEGER, Sort.FLOAT, Sort.COMPLEX, Sort.BOOLEAN, Sort.TEXT)
ITEM_SORTS = (Sort.INTEGER, Sort.FLOAT, Sort.COMPLEX, Sort.BOOLEAN)
"""Netron accepts a default for a list argument only if its items have one of these types."""
CONSTANT_SORTS = (*ITEM_SORTS, Sort.SCALAR, Sort.TEXT, Sort.OPTIONAL)
"""Netron accepts a single constant, such as `1` or `None`, as the default for these types."""
# Maps each kind of default value, such as "string", to the argument types that it suits. An integer
# does not suit `bool`: unlike PyTorch, Netron does not accept 1 for True.
_FITTING = {
    "True": (Sort.BOOLEAN, Sort.SCALAR),
    "False": (Sort.BOOLEAN, Sort.SCALAR),
    "None": (),
    "string": (Sort.TEXT, Sort.KEY),
    "integer": (Sort.INTEGER, Sort.FLOAT, Sort.COMPLEX, Sort.SCALAR),
    "fraction": (Sort.FLOAT, Sort.COMPLEX, Sort.SCALAR),
}


class Type(NamedTuple):
    sort: Sort
    inner: Sort = Sort.OTHER
    """The type inside a list or an optional type: INTEGER for `int[]` and for `int?`."""
    is_sized: bool = False
    """True for a list type with a size, such as `int[2]`. Its default may be `1` for `[1, 1]`."""

    def within(self, sort: Sort) -> "Type":
        return self if self.sort is Sort.UNKNOWN else Type(sort, self.sort)


def class_meant_by(name: str) -> str | None:
    """Returns the class in `CLASSES` that a misspelt class name most likely means, if any."""
    if name in CLASSES:
        return None
    namespace = name.rpartition(".")[0]
    neighbours = [known for known in CLASSES if known.rpartition(".")[0] == namespace]
    return nearest(name, neighbours, len(name)) if neighbours else nearest(name, CLASSES, 2)


def default_refusal(of: Type, is_list: bool, constants: list[str]) -> str | None:
    """Returns the reason why Netron throws on an argument's default, or None if it accepts it.

    The reason is a message in which the caller fills in `{type}` and `{default}`.
    """
    sort = of.inner if of.sort is Sort.LIST else of.sort
    if sort not in (ITEM_SORTS if of.sort is Sort.LIST else CONSTANT_SORTS):
        return "Netron takes no default for the type {type}"
    if of.sort is not Sort.LIST and is_list:
        return "Netron takes no list as a default for the type {type}"
    if of.sort is Sort.LIST and not is_list and not (of.is_sized and constants[0].islower()):
        return "The default of {type} must be a list, not {default}"
    if sort is Sort.COMPLEX and {"integer", "fraction"} & set(constants):
        return "Netron takes no number as a default for the type {type}"
    return None


def fits(of: Type, constant: str) -> bool:
    if of.sort is Sort.OPTIONAL and (constant == "None" or of.inner in (Sort.LIST, Sort.OTHER)):
        return True
    return (of.inner if of.sort in (Sort.LIST, Sort.OPTIONAL) else of.sort) in _FITTING[constant]
