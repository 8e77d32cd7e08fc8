"""Models in their frameworks' own text formats."""

from tests.conformance.models.model import Model

CAFFE = Model(
    "caffe",
    "net.prototxt",
    """name: "net"
input: "a"
layer { name: "conv" type: "Convolution" bottom: "a" top: "c" top: "d"
  blobs { shape { dim: 2 } data: 1 data: 2 }
  convolution_param { num_output: 4 kernel_size: 3 kernel_size: 3 engine: CUDNN } }
layer { name: "pool" type: "Pooling" bottom: "c" top: "e" pooling_param { pool: AVE stride: 1 } }
layer { name: "join" type: "Concat" bottom: "d" bottom: "e" top: "f" concat_param { axis: 1 } }
""",
    {"name": "Convolution"},
    {"num_output": 4, "kernel_size": [3, 3]},
    enum=("engine", "ConvolutionParameter.Engine", 2, "CUDNN"),
)

CAFFE2 = Model(
    "caffe2",
    "net.pbtxt",
    """name: "net"
op { input: "a" input: "b" output: "c" output: "d" type: "Conv"
  arg { name: "group" i: 4 } arg { name: "kernels" ints: 3 ints: 3 } arg { name: "order" s: "NCHW" }
  arg { name: "pad" i: 0 } }
op { input: "c" output: "e" type: "Dropout" arg { name: "is_test" i: 1 } }
op { input: "d" input: "e" output: "f" type: "Sum" }
external_input: "a" external_input: "b" external_output: "f"
""",
    {"name": "Conv"},
    {"group": 4, "kernels": [3, 3], "order": "NCHW", "pad": 0},
)

COREML = Model(
    "coreml",
    "net.pbtxt",
    """specificationVersion: 4
description { input { name: "a" } input { name: "b" } output { name: "e" } }
neuralNetwork {
  layers { name: "top" input: "a" input: "b" output: "c" output: "d"
    reorganizeData { mode: DEPTH_TO_SPACE blockSize: 4 } }
  layers { name: "pool" input: "c" output: "e"
    pooling { type: AVERAGE kernelSize: 3 kernelSize: 3 stride: 1 stride: 1 } }
}
""",
    {"name": "reorganizeData"},
    {"blockSize": 4},
    enum=("mode", "ReorganizeDataLayerParams.ReorganizationType", 1, "DEPTH_TO_SPACE"),
)

DARKNET = Model(
    "darknet",
    "net.cfg",
    """[net]
width=8
height=8
channels=3

[convolutional]
filters=4
mask=3,3
size=1
stride=1
activation=leaky

[maxpool]
size=2
stride=2
""",
    {"name": "convolutional"},
    {"filters": 4, "mask": [3, 3], "size": 1, "stride": 1, "activation": "leaky"},
)

MLIR = Model(
    "mlir",
    "net.mlir",
    """module {
  func.func @main(%a: f32, %b: f32, %t: tensor<4xf32>) -> f32 {
    %c = arith.addf %a, %b : f32
    %d = "arith.cmpf"(%a, %c) {predicate = 4 : i64} : (f32, f32) -> i1
    %e = "torch.aten.add.Tensor"(%t, %t, %a) : (tensor<4xf32>, tensor<4xf32>, f32) -> tensor<4xf32>
    return %c : f32
  }
}
""",
    {"name": "arith.addf"},
)

NCNN = Model(
    "ncnn",
    "net.param",
    """7767517
5 6
Input a 0 1 a
Input b 0 1 b
Eltwise mix 2 2 a b c d 0=4 -23301=2,3,3 2=1
Convolution conv 1 1 c e 0=4 1=1 5=1 6=4
BinaryOp sum 2 1 d e f 0=2
""",
    {"name": "Eltwise"},
    {"count": 4, "coeffs": [3, 3]},
    enum=("op_type", "EltwiseType", 1, "Sum"),
)

# PNNX is opened by ncnn's loader, with names and categories from PyTorch's file.
PNNX = Model(
    "pytorch",
    "net.pnnx.param",
    """7767517
2 2
pnnx.Input a 0 1 a
nn.ReLU relu 1 1 a b
""",
    {"name": "torch.nn.modules.activation.ReLU"},
    variant="pnnx",
)

NNABLA = Model(
    "nnabla",
    "net.nntxt",
    """network { name: "net"
  function { name: "conv" type: "Convolution" input: "a" input: "b" output: "c" output: "d"
    convolution_param { group: 4 stride { dim: 3 dim: 3 } channel_last: true
      base_axis: 1 pad { dim: 1 } dilation { dim: 1 } } }
  function { name: "soft" type: "Softmax" input: "c" output: "e" softmax_param { axis: 1 } }
}
executor { name: "run" network_name: "net"
  data_variable { variable_name: "a" } output_variable { variable_name: "e" } }
parameter { variable_name: "b" shape { dim: 2 } data: 1 data: 2 }
""",
    {"name": "Convolution"},
    {
        "group": 4,
        "stride": [3, 3],
        "channel_last": True,
        "base_axis": 1,
        "pad": [1],
        "dilation": [1],
    },
)

_PORTS = '<port id="{}" precision="FP32"/><port id="{}" precision="FP32"/>'

OPENVINO = Model(
    "openvino",
    "net.xml",
    f"""<?xml version="1.0"?>
<net name="net" version="10"><layers>
<layer id="0" name="a" type="Split"><output>{_PORTS.format(0, 1)}</output></layer>
<layer id="1" name="conv" type="Convolution"><data group="4" strides="3,3" auto_pad="valid"/>
<input>{_PORTS.format(0, 1)}</input><output>{_PORTS.format(2, 3)}</output></layer>
</layers><edges>
<edge from-layer="0" from-port="0" to-layer="1" to-port="0"/>
<edge from-layer="0" from-port="1" to-layer="1" to-port="1"/>
</edges></net>
""",
    {"name": "Convolution"},
    {"group": 4, "strides": [3, 3], "auto_pad": "valid"},
)

PADDLE = Model(
    "paddle",
    "net.pbtxt",
    """blocks { idx: 0 parent_idx: -1
  ops { type: "conv2d"
    inputs { parameter: "Input" arguments: "a" } outputs { parameter: "Output" arguments: "c" }
    attrs { name: "groups" type: INT i: 4 } attrs { name: "strides" type: INTS ints: 3 ints: 3 } }
}
""",
    {"name": "conv2d"},
    {"groups": 4, "strides": [3, 3]},
)

TF = Model(
    "tf",
    "net.pbtxt",
    """node { name: "a" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "b" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
  attr { key: "value" value { tensor {
    dtype: DT_FLOAT tensor_shape { dim { size: 2 } } float_val: 1 float_val: 2 } } } }
node { name: "c" op: "Conv2D" input: "a" input: "b"
  attr { key: "groups" value { i: 2 } } attr { key: "strides" value { list { i: 3 i: 3 } } }
  attr { key: "padding" value { s: "SAME" } } attr { key: "T" value { type: DT_FLOAT } } }
node { name: "e" op: "AddN" input: "c" input: "c:1"
  attr { key: "N" value { i: 2 } } attr { key: "T" value { type: DT_FLOAT } } }
""",
    {"name": "Conv2D"},
    {"groups": 2, "strides": [3, 3], "padding": "SAME", "T": "float32"},
)

TNN = Model(
    "tnn",
    "net.tnnproto",
    """"1 5 1 4206624770 ,"
"a 1 3 8 8 : b 1 3 8 8 ,"
" a b c d e ,"
"e ,"
" 2 ,"
"Pooling pool 2 2 a b c d 2 3 3 ,"
"Concat join 2 1 c d e 1 ,"
""",
    {"name": "Pooling"},
    {"count": 2, "first": 3, "second": 3},
)


def _torch_string(text):
    return f"{len(text)}\n{text}\n"


# An object (4) whose fields are a table (3) from strings (2) to numbers (1).
TORCH = Model(
    "torch",
    "net.t7",
    f"4\n1\n{_torch_string('V 1')}{_torch_string('nn.SpatialConvolution')}3\n2\n2\n"
    f"2\n{_torch_string('groups')}1\n4\n2\n{_torch_string('nInputPlane')}1\n3\n",
    {"name": "nn.SpatialConvolution"},
    {"groups": 4, "nInputPlane": 3},
)

UFF = Model(
    "uff",
    "net.uff.txt",
    """version: 1 descriptor_core_version: 1 descriptors { id: "tensorflow_extension" version: 1 }
graphs { id: "main"
  nodes { id: "a" operation: "Input" } nodes { id: "b" operation: "Input" }
  nodes { id: "c" operation: "Conv" inputs: "a" inputs: "b"
    fields { key: "groups" value { i: 4 } } }
}
""",
    {"name": "Conv"},
    {"groups": 4},
)
