"""Models in binary formats."""

import struct

from tests.conformance.models.encoding import (
    Call,
    Instance,
    Storage,
    archive,
    gguf,
    pickled,
    protobuf,
)
from tests.conformance.models.model import Model


def _onnx_attribute(name, value):
    if isinstance(value, list):
        return protobuf((1, name), *((8, item) for item in value), (20, 7))
    number, kind = {float: (2, 1), int: (3, 2), str: (4, 3)}[type(value)]
    return protobuf((1, name), (number, value), (20, kind))


def onnx_node(operator, inputs, outputs, domain="", **attributes):
    return protobuf(
        *((1, name) for name in inputs),
        *((2, name) for name in outputs),
        (4, operator),
        *((5, _onnx_attribute(*one)) for one in attributes.items()),
        (7, domain),
    )


def onnx_model(nodes, opsets=None):
    """``a`` is the graph's input, and ``b`` a weight. ``opsets`` gives a version by domain."""
    weight = protobuf((1, 2), (2, 1), (8, "b"), (9, bytes(8)))
    nodes = [(1, node) for node in nodes]
    graph = protobuf(*nodes, (2, "net"), (5, weight), (11, protobuf((1, "a"))))
    imports = [(8, protobuf((1, key), (2, value))) for key, value in (opsets or {"": 17}).items()]
    return protobuf((1, 8), (2, "tests"), (7, graph), *imports)


ONNX = Model(
    "onnx",
    "net.onnx",
    onnx_model(
        [
            onnx_node("Conv", "ab", "cd", group=4, strides=[3, 3], auto_pad="VALID"),
            onnx_node("LeakyRelu", "c", "e", alpha=0.01),
            onnx_node("Cast", "e", "f", to=1),
            onnx_node("Concat", "df", "g", axis=1),
        ]
    ),
    {"name": "Conv", "module": "ai.onnx", "version": 1},
    {"group": 4, "strides": [3, 3], "auto_pad": "VALID"},
)

_BLOCKS = "attn_norm attn_q attn_k attn_v attn_output ffn_norm ffn_gate ffn_up ffn_down"

GGUF = Model(
    "gguf",
    "net.gguf",
    gguf(
        "llama",
        [
            "token_embd.weight",
            *(f"blk.0.{name}.weight" for name in _BLOCKS.split()),
            "output_norm.weight",
            "output.weight",
        ],
        {"block_count": 1, "attention.head_count": 4},
    ),
    {"name": "llama"},
)


def _ordered(**items):
    return Call("collections.OrderedDict", (), items)


def _module(class_name, parameters=None, modules=None, **fields):
    parts = {"_parameters": _ordered(**parameters or {}), "_modules": _ordered(**modules or {})}
    return Instance(f"torch.nn.modules.{class_name}", {"training": False, **parts, **fields})


def pytorch_modules():
    """What ``torch.save`` writes for a small ``Sequential``."""
    layout = (Storage("0", 2), 0, (2,), (1,), False, _ordered())
    weight = Call("torch._utils._rebuild_tensor_v2", layout)
    fields = {"groups": 4, "stride": (3, 3), "padding_mode": "zeros"}
    layers = {
        "conv": _module("conv.Conv2d", {"weight": weight}, **fields),
        "relu": _module("activation.ReLU", inplace=False),
    }
    root = pickled(_module("container.Sequential", modules=layers))
    return archive({"net/data.pkl": root, "net/data/0": bytes(8), "net/version": "3\n"})


def torchscript(*statements):
    """What ``torch.jit.save`` writes for a ``forward(self, x)`` with this body."""
    code = [
        "class Net(Module):",
        "  __parameters__ = []",
        "  __buffers__ = []",
        "  training : bool",
        "  def forward(self: __torch__.Net, x: Tensor) -> Tensor:",
        *(f"    {statement}" for statement in statements),
    ]
    members = {
        "net/data.pkl": pickled(Instance("__torch__.Net", {"training": False})),
        "net/code/__torch__.py": "\n".join(code) + "\n",
        "net/constants.pkl": pickled(()),
        "net/version": "3\n",
    }
    return archive(members)


PYTORCH = Model(
    "pytorch",
    "net.pt",
    pytorch_modules(),
    {"name": "torch.nn.modules.conv.Conv2d"},
    {"groups": 4, "stride": [3, 3], "padding_mode": "zeros"},
)

TORCHSCRIPT = Model(
    "pytorch",
    "net.pt",
    torchscript("y = torch.relu(x)", "return torch.softmax(y, 1)"),
    {"name": "aten::relu(Tensor self) -> Tensor"},
    variant="script",
)

# The signature, the counts of layers and blobs, and then layer 10 with its blobs and parameter.
NCNN_BINARY = Model(
    "ncnn",
    "net.param.bin",
    struct.pack("<13i", 7767517, 1, 4, 10, 2, 2, 0, 1, 2, 3, 0, 4, -233),
    {"name": "Eltwise", "identifier": 10},
    {"count": 4},
    variant="binary",
)


class _Size(int):
    """CNTK's ``size_t``, which Netron reads as a BigInt."""


def _cntk_value(value):
    if isinstance(value, dict):
        return protobuf((2, 10), (12, _cntk_dictionary(value)))
    if isinstance(value, list):
        return protobuf((2, 9), (11, protobuf(*((1, _cntk_value(item)) for item in value))))
    kind, number = {int: (2, 4), _Size: (3, 5), str: (6, 8)}[type(value)]
    return protobuf((2, kind), (number, value))


def _cntk_dictionary(items):
    pairs = (protobuf((1, key), (2, _cntk_value(value))) for key, value in items.items())
    return protobuf((1, 1), *((2, pair) for pair in pairs))


# Netron looks up the attributes of user-defined functions only, and built-in ones by number.
CNTK = Model(
    "cntk",
    "net.cntk",
    _cntk_dictionary(
        {
            "inputs": [],
            "primitive_functions": [
                {
                    "uid": "c",
                    "type": "Pooling",
                    "inputs": ["a", "b"],
                    "user_defined_state": {"count": 4, "strides": [3, 3], "poolingType": 1},
                },
                {"uid": "e", "op": _Size(1), "inputs": ["c_Output_0"]},
            ],
        }
    ),
    {"name": "Pooling"},
    {"count": 4, "strides": [3, 3]},
    enum=("poolingType", "PoolingType", 1, "Average"),
)


def _tengine():
    """One Split node of version 1. Each part is appended, and referred to by its offset."""
    data = bytearray(12)

    def put(*numbers):
        data.extend(struct.pack(f"<{len(numbers)}i", *numbers))
        return len(data) - 4 * len(numbers)

    def vector(*numbers):
        return put(len(numbers), *numbers)

    def name(letter):
        return put(2, put(ord(letter)))

    tensors = [put(index, -1, 0, name(one), 0, 0, 1, 0) for index, one in enumerate("abcd")]
    operator = put(1, 29, put(4, 2, 0, vector(3, 3)))
    node = put(0, vector(0, 1), vector(2, 3), operator, name("s"), 0, 0)
    graph = put(0, 0, 0, 0, 0, vector(node), vector(*tensors), 0, 0)
    data[:12] = struct.pack("<4HI", 2, 0, 0, 0, put(1, 0, vector(graph)))
    return bytes(data)


TENGINE = Model(
    "tengine",
    "net.tmfile",
    _tengine(),
    {"name": "Split"},
    {"axis": 4, "split_dim": 2, "is_caffe": False, "is_onnx": False, "sizes": [3, 3]},
)

SKLEARN = Model(
    "sklearn",
    "net.pkl",
    pickled(Instance("sklearn.svm.classes.SVC", {"degree": 4, "kernel": "rbf"})),
    {"name": "sklearn.svm.classes.SVC"},
    {"degree": 4, "kernel": "rbf"},
)
