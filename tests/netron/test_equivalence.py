"""Tests which operators of different frameworks are matched as equivalent.

The expected pairs are model-labelled, like `synonyms.toml`, the table that they check.
"""

import json
import tomllib
from importlib.resources import files
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metadata_ls.netron.equivalence.matching import concepts, relation
from metadata_ls.netron.equivalence.names import short_name, spelling_key, stems, without_signature

# All operators on a line must match each other. An indented line continues the line above.
SAME = """
tflite/Conv2D coreml/convolution tengine/Convolution armnn/Convolution2dLayer mindir/Conv2D
    onnx/Conv pytorch/aten::conv2d mlir/tosa.conv2d rknn/VSI_NN_OP_CONV2D darknet/convolutional
tflite/FullyConnected coreml/innerProduct keras/Dense armnn/FullyConnectedLayer
    pytorch/aten::linear mindir/Dense caffe2/FC nnabla/Affine onnx/Gemm
keras/Conv3D onnx/Conv pytorch/aten::conv3d ncnn/Convolution3D torch/nn.VolumetricConvolution
tflite/TransposeConv onnx/ConvTranspose caffe/Deconvolution keras/Conv2DTranspose
    pytorch/aten::conv_transpose2d.input armnn/TransposeConvolution2dLayer
tflite/DepthwiseConv2D tf/DepthwiseConv2dNative ncnn/ConvolutionDepthWise hailo/dw
tflite/BatchMatMul onnx/MatMul pytorch/aten::bmm tf/BatchMatMulV2
tflite/MaxPool2D onnx/MaxPool caffe/Pooling keras/MaxPooling2D armnn/Pooling2dLayer tf/MaxPool
tflite/AveragePool2D onnx/AveragePool coreml/pooling tosa/AVG_POOL2D dlc/PoolAvg2d
onnx/GlobalAveragePool keras/GlobalAveragePooling2D hailo/global_avg_pool
onnx/BatchNormalization coreml/batchnorm caffe2/SpatialBN tf/FusedBatchNormV3
    pytorch/torch.nn.modules.batchnorm.BatchNorm2d
onnx/LRN tflite/LocalResponseNormalization armnn/NormalizationLayer openvino/Norm
onnx/LayerNormalization pytorch/aten::layer_norm mslite/LayerNormFusion
tflite/Logistic onnx/Sigmoid mlir/stablehlo.logistic coreml/program:sigmoid
pytorch/aten::silu ncnn/Swish rknn/exSwish
tflite/HardSwish mindir/HSwish darknet/h_swish
onnx/Clip tosa/CLAMP tf/ClipByValue pytorch/aten::clamp
tflite/Add armnn/AdditionLayer tf/AddV2 cntk/Plus mlir/arith.addf pytorch/aten::add_.Tensor
    mlir/torch.aten.add.Tensor megengine/__add__ mlir/vhlo.add_v1
tflite/Mul coreml/multiply armnn/MultiplicationLayer
onnx/Max tflite/Maximum coreml/max pytorch/aten::max.other mlir/linalg.max
tf/Max onnx/ReduceMax pytorch/aten::max.dim pytorch/aten::amax mlir/tf.Max
tflite/Mean circle/Mean onnx/ReduceMean armnn/MeanLayer mlir/tfl.mean
onnx/Sum tf/AddN
onnx/GreaterOrEqual tf/GreaterEqual caffe2/GE pytorch/aten::ge.Tensor
onnx/And tf/LogicalAnd mlir/stablehlo.and
onnx/Where tf/SelectV2 tosa/SELECT pytorch/aten::where.self
tf/Where onnx/NonZero pytorch/aten::where
onnx/Gather tf/GatherV2 pytorch/aten::index_select
onnx/GatherElements pytorch/aten::gather mlir/torch.aten.gather
caffe/Eltwise ncnn/BinaryOp megengine/Elemwise
tf/Bitcast pytorch/aten::view.dtype
caffe/Crop keras/Cropping3D
tflite/Concatenation onnx/Concat pytorch/aten::cat keras/Concatenate darknet/route
tflite/Transpose caffe/Permute pytorch/aten::permute paddle/transpose2
tflite/ExpandDims onnx/Unsqueeze
tflite/Pack armnn/StackLayer pytorch/aten::stack
caffe/Slice onnx/Split armnn/SplitterLayer tflite/SplitV
tflite/Slice coreml/slice tengine/Slice mindir/Slice onnx/Slice
tflite/Pad coreml/padding keras/ZeroPadding2D
tflite/ResizeBilinear onnx/Resize tengine/BilinearResize ncnn/Interp
tflite/LSTM coreml/uniDirectionalLSTM armnn/LstmLayer pytorch/aten::lstm.input
keras/Embedding ncnn/Embed mslite/EmbeddingLookup
tflite/Quantize onnx/QuantizeLinear tf/QuantizeV2
onnx/NonMaxSuppression coreml/nonMaximumSuppression pytorch/torchvision::nms
ncnn/Power mnn/Power openvino/Power tnn/Pow
onnx/Pow mlir/stablehlo.power tnn/Pow
onnx/Scan mlir/onnx.Scan
onnx/LabelEncoder sklearn/sklearn.preprocessing.LabelEncoder
"""

# The first operator on each line must match none of the others on that line.
DIFFERENT = """
tflite/Softmax onnx/LogSoftmax pytorch/aten::log_softmax.int caffe/SoftmaxWithLoss mnn/SoftmaxGrad
tflite/Conv2D keras/Conv3D keras/Conv1D caffe/Deconvolution onnx/ConvTranspose
    keras/DepthwiseConv2D keras/SeparableConv2D tf/Conv2DBackpropInput tf/Conv2DBackpropFilter
    caffe2/ConvGradient
onnx/Conv caffe/Deconvolution caffe/ConvolutionDepthwise onnx/ConvInteger
keras/Conv3D ncnn/Convolution coreml/convolution tengine/Convolution
onnx/Relu tflite/Relu6 onnx/LeakyRelu onnx/PRelu tengine/Relu1 caffe2/ReluN keras/Activation
onnx/MaxPool tf/AvgPool onnx/AveragePool keras/AveragePooling2D onnx/GlobalMaxPool onnx/MaxUnpool
tflite/MaxPool2D keras/MaxPooling3D ncnn/Pooling3D pytorch/aten::adaptive_max_pool2d
onnx/Log tf/Log1p pytorch/aten::log2 pytorch/aten::log10 tflite/Logistic
onnx/Exp pytorch/aten::exp2 tf/Expm1 pytorch/aten::exponential_
onnx/Atan tf/Atan2 onnx/Atanh
onnx/Sigmoid onnx/HardSigmoid nnabla/LogSigmoid cntk/Logistic
onnx/Max tf/Max onnx/ReduceMax onnx/ArgMax mlir/tf.Max
onnx/Sum tf/Sum
onnx/Mean tflite/Mean circle/Mean
tf/Select pytorch/aten::select.int tf/Where mlir/llvm.select mlir/transform.select
onnx/Slice caffe/Slice ncnn/Slice
onnx/Split caffe/Split nnabla/Split mlir/transform.structured.split
keras/Dense darknet/linear dnn/linear onnx/Affine tflite/Densify
tflite/Pack onnx/Pack tf/Stack ncnn/Packing
onnx/Size pytorch/aten::size
onnx/Add mlir/llvm.add tf/AddN tf/QuantizedAdd caffe/Eltwise ncnn/BinaryOp
onnx/Tile mlir/omp.tile
onnx/RandomUniform megengine/__rand__
nnabla/Norm armnn/NormalizationLayer openvino/Norm hailo/normalization
keras/LSTM keras/LSTMCell coreml/biDirectionalLSTM keras/GRU
onnx/Reshape pytorch/aten::view.dtype
onnx/Gather tf/GatherNd pytorch/aten::gather mlir/torch.aten.gather
    megengine/megengine.distributed.functional.gather
onnx/Pow ncnn/Power mnn/Power om/Power
ncnn/Normalize tflite/Normalize circle/Normalize
onnx/Scan mlir/tm_tensor.scan mlir/iree_linalg_ext.scan
caffe/Scale paddle/scale caffe2/Scale onnx/Scale
ncnn/Threshold pytorch/aten::threshold
"""

# Each line starts with a general operator that an attribute sets to one of several jobs, such as
# `BinaryOp`. The operators after it are among those jobs, unless they have a minus sign.
CATCH_ALLS = """
ncnn/BinaryOp onnx/Add tf/RealDiv onnx/Pow -onnx/Equal -onnx/Abs -caffe/Eltwise -mnn/BinaryOp
mnn/BinaryOp onnx/Equal tf/SquaredDifference
caffe/Eltwise onnx/Add onnx/Sum onnx/Max -tf/Max -onnx/Div
ncnn/UnaryOp onnx/Sqrt pytorch/aten::neg -onnx/Relu
ncnn/Reduction tf/Max onnx/ReduceMean -onnx/Max -mnn/Reduction
mslite/Activation onnx/Relu tflite/Logistic pytorch/aten::silu -onnx/Softmax -keras/Activation
ncnn/Pooling onnx/MaxPool tflite/AveragePool2D onnx/GlobalAveragePool -keras/MaxPooling3D
    -caffe/Pooling -armnn/Pooling2dLayer
"""


def operator(label):
    framework, _, name = label.partition("/")
    return framework, name


def groups(table):
    return [line.split() for line in table.replace("\n    ", " ").strip().splitlines()]


def match(label, other_label):
    return not set(concepts(*operator(label))).isdisjoint(concepts(*operator(other_label)))


@pytest.fixture(scope="module")
def corpus(netron_dir):
    return {
        path.name.removesuffix("-metadata.json"): {
            without_signature(entry["name"]) for entry in json.loads(path.read_bytes())
        }
        for path in netron_dir.glob("*-metadata.json")
    }


@pytest.fixture(scope="module")
def synonyms():
    return tomllib.loads(
        files("metadata_ls.netron").joinpath("equivalence/synonyms.toml").read_text("utf-8")
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1.0) -> Tensor", "add"),
        ("aten::relu_(Tensor(a!) self) -> Tensor(a!)", "relu_"),
        ("stablehlo.add", "add"),
        ("torch.aten.add.Tensor", "add"),
        ("torch.nn.modules.conv.Conv2d", "Conv2d"),
        ("program:conv", "conv"),
        ("VSI_NN_OP_CONCAT", "CONCAT"),
        ("StablehloGather", "Gather"),
        ("Convolution2dLayer", "Convolution2dLayer"),
        ("", ""),
    ],
)
def test_short_name(name, expected):
    assert short_name(name) == expected


@pytest.mark.parametrize("group", groups(SAME), ids=lambda group: group[0])
def test_equivalents_match(group):
    assert [pair for pair in combinations(group, 2) if not match(*pair)] == []


@pytest.mark.parametrize("group", groups(DIFFERENT), ids=lambda group: group[0])
def test_near_names_and_false_friends_do_not_match(group):
    assert [other for other in group[1:] if match(group[0], other)] == []


def test_the_expected_pairs_are_real_operators(corpus):
    operators = [operator(label) for group in groups(SAME) + groups(DIFFERENT) for label in group]
    assert [
        (framework, name) for framework, name in operators if name not in corpus[framework]
    ] == []


@pytest.mark.parametrize(
    ("source", "forbidden"),
    [
        ("tflite/Conv2D", "1d 3d deconv transpose depthwise grad back separable quant"),
        ("tflite/Softmax", "log grad back loss entropy"),
        ("tflite/Relu", "6 leaky prelu grad back conv"),
        ("onnx/MaxPool", "avg average global adaptive unpool grad back"),
        ("onnx/Log", "1p log2 log10 soft sigmoid"),
        ("onnx/Exp", "exp2 m1 minus expand"),
    ],
)
def test_no_near_name_in_the_whole_corpus(corpus, source, forbidden):
    found = {
        short_name(name).lower()
        for framework, names in corpus.items()
        for name in names
        if match(source, f"{framework}/{name}")
    }
    assert len(found) > 1
    assert [name for name in found if any(word in name for word in forbidden.split())] == []


@pytest.mark.parametrize("framework", ["", "brandnew"])
@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("FROB_NICATE", "other/frobNicate"),
        ("acme.ops.FrobnicateLayerV2", "other/acme::frobnicate.out(Tensor x) -> Tensor"),
        ("SpectralAveragePooling", "other/spectral_avg_pool"),
        ("convolution-2d", "tflite/Conv2D"),
        ("torch.nn.modules.conv.Conv2d", "tflite/Conv2D"),
        ("layer.Conv2d", "tflite/Conv2D"),
        ("aten::size", "onnx/Shape"),
        ("linear", "keras/Dense"),
        ("Max", "onnx/Max"),
        ("Max", "tf/Max"),
    ],
)
def test_unseen_names_and_frameworks(framework, name, other):
    assert match(f"{framework}/{name}", other)


@pytest.mark.parametrize("label", ["darknet/shortcut", "hailo/shortcut", "mlir/llvm.intr.abs"])
def test_a_name_without_framework_finds_its_owner(label):
    assert match(f"/{operator(label)[1]}", label)


@pytest.mark.parametrize(
    "name", ["Conv2", "CONV2", "Div2", "Crop", "Loop", "Layer", "_layer", "V2"]
)
def test_what_only_looks_like_a_suffix_stays(name):
    assert list(stems(name)) == [name]


@pytest.mark.parametrize("name", ["", " ", "_", "::", ".", "aten::", "(Tensor x)"])
def test_no_name_has_no_concept(name):
    assert concepts("", name) == concepts("pytorch", name) == ()


def test_model_architectures_are_no_operators(corpus):
    assert not any(concepts("gguf", name) for name in corpus["gguf"])


@pytest.mark.parametrize(
    "ranking",
    groups("""
tflite/Conv2D mindir/Conv2D pytorch/aten::conv2d pytorch/torch.nn.modules.conv.Conv2d
    mlir/tosa.conv2d mlir/tfl.conv_2d tengine/Convolution onnx/Conv
    pytorch/aten::_convolution pytorch/quantized::conv2d
tflite/Conv2D pytorch/aten::conv2d pytorch/aten::conv2d.padding pytorch/aten::convolution
tflite/MaxPool2D keras/MaxPooling2D onnx/MaxPool onnx/NhwcMaxPool caffe/Pooling
onnx/Conv caffe2/Conv caffe/Convolution keras/Conv2D keras/Conv3D
tflite/Add mslite/AddFusion mslite/Add pytorch/aten::add.Tensor pytorch/aten::add.Scalar cntk/Plus
    pytorch/aten::add_.Tensor pytorch/aten::add.out mlir/arith.addf ncnn/BinaryOp ncnn/Eltwise
pytorch/aten::add.Scalar mlir/torch.aten.add.Scalar mlir/torch.aten.add.Tensor
onnx/Transpose pytorch/aten::permute pytorch/aten::transpose.int
onnx/Split pytorch/aten::split.Tensor pytorch/aten::chunk
"""),
    ids=lambda ranking: ranking[0],
)
def test_better_matches_come_first(ranking):
    source, *others = map(operator, ranking)
    distances = [relation(*source, *other)[:2] for other in others]
    assert distances == sorted(set(distances))


FRAMEWORKS = st.sampled_from(["", "mlir", "pytorch", "tflite"]) | st.text()
NAMES = st.text() | st.lists(st.sampled_from([*".:_( ", "aten", "torch", "V2", "Layer"])).map(
    "".join
)


@given(FRAMEWORKS, NAMES, FRAMEWORKS, NAMES)
def test_any_text_is_accepted(framework, name, other_framework, other_name):
    assert short_name(name) in name
    assert all(concepts(framework, name))
    shares = not set(concepts(framework, name)).isdisjoint(concepts(other_framework, other_name))
    found = relation(framework, name, other_framework, other_name)
    assert found is None or found.is_catch_all or shares


@pytest.mark.parametrize("unit", ["V1", "Layer", "_", "a.", "::", "torch.aten.", "convolutio", " "])
def test_a_very_long_name_is_its_own_equivalent_and_no_one_else_s(unit):
    name = "Q" + unit * 20_000 + "q"
    assert match(f"a/{name}", f"b/{name}")
    assert not match(f"a/{name}", f"b/{name}x")


def test_every_qualified_entry_names_an_existing_operator(corpus, synonyms):
    """A name such as `caffe,ncnn/Slice` in `synonyms.toml` must be in Netron's metadata for at
    least one of its frameworks. The others may have the operator although Netron has no entry.
    """
    labels = [label for spellings in synonyms["same"].values() for label in spellings.split()]
    labels += synonyms["particular"].split()
    for framework, names in synonyms["distinct"].items():
        labels += [f"{framework}/{name}" for name in names.split()]
    keys = {
        framework: {spelling_key(stem) for name in names for stem in stems(short_name(name))}
        for framework, names in corpus.items()
    }

    def exists(framework, name):
        is_short = short_name(name) == name
        return name in corpus[framework] or (is_short and spelling_key(name) in keys[framework])

    entries = [operator(label) for label in labels if "/" in label]
    assert [
        (frameworks, name)
        for frameworks, name in entries
        if not any(exists(framework, name) for framework in frameworks.split(","))
    ] == []


def test_every_catch_all_and_mode_is_some_framework_s_operator(corpus, synonyms):
    known = {
        concept
        for framework, names in corpus.items()
        for name in names
        for concept in concepts(framework, name)
    }
    names = [label.rpartition(",")[2] for label in synonyms["catch_alls"]]
    names += " ".join(synonyms["catch_alls"].values()).split()
    labels = [name if "/" in name else f"other/{name}" for name in names]
    assert {label for label in labels if known.isdisjoint(concepts(*operator(label)))} == set()


@pytest.mark.parametrize("group", groups(CATCH_ALLS), ids=lambda group: group[0])
def test_a_catch_all_covers_only_its_modes(group):
    wide, *labels = group
    found = {label: relation(*operator(label.lstrip("-")), *operator(wide)) for label in labels}
    covered = [label for label, kin in found.items() if kin and kin.is_catch_all]
    assert covered == [label for label in labels if not label.startswith("-")]


def test_no_synonym_is_also_a_concept_or_listed_twice(synonyms):
    """An operator name on two lines of `synonyms.toml` would make the operators of both lines match
    it by accident. A name that really has several meanings belongs in the [general] section.
    """
    owners = {
        spelling_key(concept): concept for concept in [*synonyms["same"], *synonyms["general"]]
    }
    clashes = [
        (spelling, concept)
        for concept, spellings in synonyms["same"].items()
        for spelling in spellings.split()
        if "/" not in spelling and owners.setdefault(spelling_key(spelling), concept) != concept
    ]
    assert clashes == []


def test_general_operators_cover_concepts_not_synonyms(synonyms):
    covered = [name for names in synonyms["general"].values() for name in names.split()]
    assert [name for name in covered if concepts("other", name)[0] != spelling_key(name)] == []


def test_every_listed_dialect_exists(corpus, synonyms):
    namespaces = {name.rpartition(".")[0] for name in corpus["mlir"]}
    dialects = namespaces | {namespace.partition(".")[0] for namespace in namespaces}
    mlir = synonyms["frameworks"]["mlir"]
    assert set(" ".join([*mlir["places"], mlir["unrelated"]]).split()) - dialects == set()
