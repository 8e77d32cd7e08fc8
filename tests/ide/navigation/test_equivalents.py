"""Definition and references on Netron's own files. The expected answers are model-labelled."""

from collections import Counter

import pytest

from metadata_ls.ide.navigation import navigation
from metadata_ls.text.steps import finish
from metadata_ls.workspace.matches import equivalents
from tests.ide.shipped import cursor_on, others, shipped
from tests.support import cursor, parse


def labels(sites):
    return [
        f"{file.title}/{file.document.buffer.slice(*span).strip(chr(34)).partition('(')[0]}"
        for file, span in sites
    ]


def definition(framework, name, member=""):
    return labels(navigation.definitions(cursor_on(framework, name, member), others(framework)))


def references(framework, name, member=""):
    at = cursor_on(framework, name, member)
    return labels(finish(navigation.references(at, others(framework), False)))


def test_definition_gives_one_place_for_each_framework_and_main_dialect():
    found = definition("onnx", "Conv")
    counts = Counter(label.partition("/")[0] for label in found)
    assert {title: count for title, count in counts.items() if count > 1} == {
        "pytorch": 2,
        "mlir": 7,
    }
    assert {"pytorch/aten::convolution", "pytorch/torch.nn.modules.conv.Conv2d"} <= set(found)
    assert 40 < len(found) <= 55


def test_references_keep_what_definition_leaves_out():
    found, everything = definition("onnx", "Add"), references("onnx", "Add")
    rest = {"pytorch/aten::add_.Tensor", "mlir/arith.addf", "ncnn/Eltwise", "tnn/BinaryOp"}
    assert rest.isdisjoint(found)
    assert {*found, *rest} <= set(everything)


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("Add", ["mnn/BinaryOp", "ncnn/BinaryOp", "caffe/Eltwise"]),
        ("Sqrt", ["mnn/UnaryOp", "ncnn/UnaryOp"]),
        ("ReduceMean", ["mnn/Reduction", "ncnn/Reduction"]),
        ("Sigmoid", ["armnn/ActivationLayer"]),
        ("MaxPool", ["caffe/Pooling", "ncnn/Pooling"]),
    ],
)
def test_a_catch_all_comes_last_and_lends_nothing(name, last):
    at, found = cursor_on("onnx", name), definition("onnx", name)
    lenders = {
        f"{match.file.title}/{match.name}"
        for match in equivalents(at.file, at.operator, others("onnx"))
    }
    count = len(lenders.intersection(found))
    assert set(last) <= set(found[count:])
    assert lenders.isdisjoint(found[count:])


@pytest.mark.parametrize(
    ("source", "namesake"),
    [
        ("onnx Pow", "ncnn/Power"),
        ("ncnn Normalize", "tflite/Normalize"),
        ("onnx Scan", "mlir/tm_tensor.scan"),
        ("caffe Scale", "paddle/scale"),
    ],
)
def test_a_namesake_is_not_even_a_reference(source, namesake):
    framework, _, name = namesake.partition("/")
    assert name in shipped()[framework].by("name")
    assert namesake not in references(*source.split())


@pytest.mark.parametrize(
    ("source", "neighbour"),
    [
        ("onnx Slice", "tnn/StridedSlice"),
        ("keras Cropping2D", "onnx/Slice"),
        ("pytorch aten::embedding", "onnx/Gather"),
        ("onnx Identity", "caffe2/Copy"),
    ],
)
def test_what_converters_use_instead_is_a_reference_and_no_definition(source, neighbour):
    assert neighbour in references(*source.split())
    assert neighbour not in definition(*source.split())


def test_a_signature_and_its_counterpart_in_mlir_lead_to_each_other():
    assert "mlir/torch.aten.add.Scalar" in definition("pytorch", "aten::add.Scalar")
    assert "pytorch/aten::add.Scalar" in definition("mlir", "torch.aten.add.Scalar")


@pytest.mark.parametrize(
    ("source", "expected", "unexpected"),
    [
        ("onnx BatchNormalization epsilon", "ncnn/eps mxnet/eps", ""),
        ("onnx BatchNormalization scale", "keras/gamma", "keras/scale"),
        ("mxnet Convolution num_filter", "caffe/num_output keras/filters", "tflite/filter"),
        ("onnx Conv strides", "tflite/stride_w tflite/stride_h caffe/stride", ""),
        ("tflite Conv2D stride_h", "onnx/strides armnn/strideY", "ncnn/stride_w armnn/strideX"),
        ("tflite Conv2D padding", "onnx/auto_pad mslite/pad_mode", "onnx/pads"),
        ("onnx Conv W", "tflite/filter keras/kernel", "keras/filters mxnet/kernel"),
        ("onnx Conv B", "tflite/bias", ""),
        ("onnx Conv Y", "tflite/output", ""),
        ("onnx Gemm B", "tflite/weights", "tflite/bias"),
        ("onnx Add B", "tf/y tosa/input2 nnabla/x1 om/x2", "om/x1 tf/x"),
        ("onnx Where X", "tf/t tosa/input2", "tosa/input1"),
        ("onnx Split input", "tf/value", "tf/split_dim"),
        ("onnx MaxPool kernel_shape", "ncnn/kernel_w tflite/filter_width", "caffe/pool"),
        ("tf Transpose perm", "onnx/perm caffe2/axes", ""),
        ("onnx Transpose perm", "tf/perm pytorch/dims", ""),
        ("onnx Softmax axis", "pytorch/dim", ""),
        ("onnx Gemm C", "pytorch/bias", "pytorch/weight"),
        ("tf ClipByValue T", "", "onnx/input"),
    ],
)
def test_a_member_is_found_under_its_other_names(source, expected, unexpected):
    found = definition(*source.split())
    assert set(expected.split()) - set(found) == set()
    assert set(unexpected.split()) & set(found) == set()


def test_an_argument_in_a_signature_is_a_member():
    at = cursor('[{"name": "aten::softmax.int(Tensor self, int d$0im) -> Tensor"}]', "pytorch")
    assert {"onnx/axis", "mlir/dim"} <= set(labels(navigation.definitions(at, others("pytorch"))))
    assert labels(finish(navigation.references(at, [], True))) == ["pytorch/dim"]


def test_a_member_has_at_most_55_places_and_references_have_the_rest():
    sides = [{"name": f"pad_{side}"} for side in ("left", "right", "top")]
    files = [parse([{"name": "Conv", "attributes": sides}], f"fw{n}") for n in range(30)]
    at = cursor('[{"name": "Conv", "attributes": [{"name": "$0pads"}]}]')
    found = navigation.definitions(at, files)
    assert len(found) == 55 and {site.file for site in found} == set(files)
    assert len(finish(navigation.references(at, files, False))) == 90
