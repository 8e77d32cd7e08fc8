"""Models in JSON, which Netron also reads in place of most FlatBuffers formats."""

import json

from tests.conformance.models.model import Model


def _model(framework, file_name, content, *probe, **details):
    return Model(framework, file_name, json.dumps(content), *probe, **details)


ACUITY = _model(
    "acuity",
    "net.json",
    {
        "MetaData": {"Name": "net", "AcuityVersion": "6", "Platform": "tensorflow"},
        "Layers": {
            "a": {"op": "input", "parameters": {}, "inputs": [], "outputs": ["out0", "out1"]},
            "pool": {
                "op": "pooling",
                "parameters": {"ksize_h": 4, "pad": [3, 3], "type": "MAX"},
                "inputs": ["@a:out0", "@a:out1"],
                "outputs": ["out0", "out1"],
            },
        },
    },
    {"name": "pooling"},
    {"ksize_h": 4, "pad": [3, 3], "type": "MAX"},
)


def _armnn_base(index, inputs):
    info = {"dimensions": [1], "dataType": "Float32"}
    return {
        "index": index,
        "layerName": f"layer{index}",
        "inputSlots": [
            {"index": slot, "connection": {"sourceLayerIndex": 0, "outputSlotIndex": slot}}
            for slot in range(inputs)
        ],
        "outputSlots": [{"index": slot, "tensorInfo": info} for slot in range(2)],
    }


ARMNN = _model(
    "armnn",
    "net.json",
    {
        "layers": [
            {"layer_type": "InputLayer", "layer": {"base": {"base": _armnn_base(0, 0)}}},
            {
                "layer_type": "SpaceToDepthLayer",
                "layer": {
                    "base": _armnn_base(1, 2),
                    "descriptor": {"blockSize": 4, "dataLayout": "NCHW"},
                },
            },
        ],
        "inputIds": [0],
        "outputIds": [1],
    },
    {"name": "SpaceToDepthLayer"},
    {"blockSize": 4},
    enum=("dataLayout", "DataLayout", 1, "NCHW"),
)

DL4J = _model(
    "dl4j",
    "configuration.json",
    {"confs": [{"layer": {"convolution": {"layerName": "c", "nout": 4, "stride": [3, 3]}}}]},
    {"name": "Convolution"},
    {"nout": 4, "stride": [3, 3]},
)

ESPRESSO = _model(
    "espresso",
    "net.espresso.net",
    {
        "format_version": 200,
        "layers": [
            {"type": "pool", "name": "p", "bottom": "a,b", "top": "c,d", "size": 4, "pads": [3, 3]}
        ],
    },
    {"name": "pool"},
    {"size": 4, "pads": [3, 3]},
)

HAILO = _model(
    "hailo",
    "net.hn",
    {
        "name": "net",
        "net_params": {},
        "layers": {
            "conv": {
                "type": "conv",
                "input": ["a"],
                "output": ["c"],
                "params": {"groups": 4, "strides": [3, 3]},
            }
        },
    },
    {"name": "conv"},
    {"groups": 4, "strides": [3, 3]},
)


def _keras_layer(kind, name, sources, **config):
    inbound = [[[source, 0, 0, {}] for source in sources]] if sources else []
    config = {"name": name, **config}
    return {"class_name": kind, "name": name, "config": config, "inbound_nodes": inbound}


KERAS = _model(
    "keras",
    "net.json",
    {
        "modelTopology": {
            "class_name": "Model",
            "config": {
                "name": "net",
                "layers": [
                    _keras_layer("InputLayer", "a", []),
                    _keras_layer("Conv2D", "c", "a", filters=4, strides=[3, 3], padding="same"),
                    _keras_layer("MaxPooling2D", "e", "c", pool_size=[2, 2], padding="valid"),
                    _keras_layer("Concatenate", "f", "ce", axis=-1),
                ],
                "input_layers": [["a", 0, 0]],
                "output_layers": [["f", 0, 0]],
            },
        },
        "weightsManifest": [
            {"paths": [], "weights": [{"name": "c/kernel", "shape": [2], "dtype": "float32"}]}
        ],
    },
    {"name": "Conv2D"},
    {"filters": 4, "strides": [3, 3], "padding": "same"},
)

MNN = _model(
    "mnn",
    "net.mnn",
    {
        "sourceType": "CAFFE",
        "tensorName": ["a", "b", "c"],
        "oplists": [
            {
                "type": "Pooling",
                "name": "pool",
                "inputIndexes": [0, 1],
                "outputIndexes": [2],
                "main_type": "Pool",
                "main": {
                    "kernelX": 4,
                    "pads": [3, 3],
                    "type": "AVEPOOL",
                    "padType": "SAME",
                    "dataType": "DT_FLOAT",
                    "countType": "DEFAULT",
                },
            }
        ],
    },
    {"name": "Pooling"},
    {"kernelX": 4, "pads": [3, 3]},
    enum=("type", "PoolType", 1, "AVEPOOL"),
)

MXNET = _model(
    "mxnet",
    "net-symbol.json",
    {
        "nodes": [
            {"op": "null", "name": "a", "inputs": []},
            {"op": "null", "name": "conv_weight", "inputs": []},
            {
                "op": "Convolution",
                "name": "conv",
                "attrs": {"num_filter": "4", "kernel": "(3, 3)", "no_bias": "True"},
                "inputs": [[0, 0, 0], [1, 0, 0]],
            },
            {"op": "Concat", "name": "join", "attrs": {"dim": "1"}, "inputs": [[2, 0], [2, 1]]},
        ],
        "arg_nodes": [0, 1],
        "heads": [[3, 0, 0]],
    },
    {"name": "Convolution"},
    {"num_filter": 4, "kernel": [3, 3], "no_bias": True},
)

_ONEDNN_TENSORS = [{"id": number, "dtype": "f32", "shape": [1]} for number in range(4)]

ONEDNN = _model(
    "onednn",
    "net.json",
    {
        "version": "3.0.0",
        "engine_kind": "cpu",
        "fpmath_mode": "strict",
        "graph": [
            {
                "id": 1,
                "name": "conv",
                "kind": "Convolution",
                "attrs": {"groups": {"type": "s64", "value": 4}},
                "inputs": _ONEDNN_TENSORS[:2],
                "outputs": _ONEDNN_TENSORS[2:3],
            }
        ],
    },
    {"name": "Convolution"},
    {"groups": 4},
)


def _lite_model(framework, **extra):
    def operator(index, inputs, outputs, table, **options):
        slots = {"opcode_index": index, "inputs": inputs, "outputs": outputs}
        # Netron's JSON reader gives an enum that is left out no value at all.
        options |= {"fused_activation_function": "NONE", "quantized_bias_type": "FLOAT32"}
        return {**slots, "builtin_options_type": table, "builtin_options": options}

    tensors = [{"name": name, "shape": [2], "type": "UINT8", "buffer": 0} for name in "abcdef"]
    tensors[1]["buffer"] = 1
    operators = [
        operator(0, [0, 1], [2, 3], "Conv2DOptions", padding="VALID", stride_w=4, stride_h=1),
        operator(1, [2], [4], "ReshapeOptions", new_shape=[3, 3]),
        operator(2, [3, 4], [5], "ConcatenationOptions", axis=1),
    ]
    codes = ("CONV_2D", "RESHAPE", "CONCATENATION")
    content = {
        "version": 3,
        "operator_codes": [{"builtin_code": code} for code in codes],
        "subgraphs": [
            {"tensors": tensors, "inputs": [0], "outputs": [5], "operators": operators, **extra}
        ],
        "buffers": [{}, {"data": [1, 2]}],
    }
    enum = ("padding", "Padding", 1, "VALID")
    name = "net.json" if framework == "tflite" else "net.circle"
    return _model(framework, name, content, {"name": "Conv2D"}, {"stride_w": 4}, enum=enum)


TFLITE = _lite_model("tflite")
CIRCLE = _lite_model("circle")

TOSA = _model(
    "tosa",
    "net.json",
    {
        "version": {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False},
        "regions": [
            {
                "name": "main",
                "blocks": [
                    {
                        "name": "main",
                        "tensors": [{"name": one, "shape": [1], "type": "FP32"} for one in "abcd"],
                        "operators": [
                            {
                                "op": "CONCAT",
                                "attribute_type": "ConcatAttribute",
                                "attribute": {"axis": 4},
                                "inputs": ["a", "b"],
                                "outputs": ["c", "d"],
                            }
                        ],
                        "inputs": ["a", "b"],
                        "outputs": ["c"],
                    }
                ],
            }
        ],
    },
    {"name": "CONCAT", "version": "1.0"},
    {"axis": 4},
)
