"""Where each framework declares its types and operators, and how its metadata spells them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class Spelling(NamedTuple):
    """How a metadata file writes a field's type and default."""

    # "none" where the schema's defaults are of no use in the file.
    defaults: Literal["none", "enums by name", "enums by number"] = "none"
    # Types that the file spells differently; None where the schema's type says too little.
    types: Mapping[str, str | None] = {}
    # Integer types behind which an enum may hide, in a schema without text decoders.
    enum_storage: tuple[str, ...] = ()


class OperatorEnum(NamedTuple):
    """Operators are the members of an enum; each has its attributes in a table of a like name."""

    enum: str
    unions: tuple[str, ...]  # These list the tables.
    suffix: str  # What a table's name may add to its operator's.
    # The operators (separated by spaces) of tables with other names; "" for no certain table.
    shared_tables: Mapping[str, str] = {}
    version: str | None = None
    pascal_case: bool = False
    numbered: bool = False


class OperatorUnion(NamedTuple):
    """Operators are the tables of a union."""

    union: str
    descriptor: str | None = None  # The field whose table holds the attributes, if not its own.


class OperatorFields(NamedTuple):
    """Operators are the fields of a layer message that hold one message each."""

    message: str
    suffix: str  # Ends the name of each operator's message.
    named_by_field: bool
    shared_tables: Mapping[str, str] = {}  # As above, but these replace the derived name.


class Framework(NamedTuple):
    file_suffix: str  # Follows the framework's name in the file that holds the declarations.
    prefixes: tuple[str, ...]  # What the loader puts before a type, in the order it tries them.
    root_table: str = ""  # A generated file that lacks it has been cut off.
    dotted: bool = False
    resolves_types: bool = True
    operators: tuple[OperatorEnum | OperatorUnion | OperatorFields, ...] = ()
    operators_complete: bool = False
    spelling: Spelling = Spelling()
    flattens_tables: bool = False  # The fields of a nested table count as the operator's own.
    # Fields (by table, separated by spaces) and types that the loader takes for weights or skips.
    skipped_fields: Mapping[str, str] = {}
    skipped_types: tuple[str, ...] = ()


SCHEMA = "-schema.js"
PROTO = "-proto.js"
SCRIPT = ".js"


def _tflite_family(prefix: str, root_table: str) -> Framework:
    operators = OperatorEnum(
        f"{prefix}BuiltinOperator",
        (f"{prefix}BuiltinOptions", f"{prefix}BuiltinOptions2"),
        "Options",
        {
            "Conv3DOptions": "CONV_3D_TRANSPOSE",
            "L2NormOptions": "L2_NORMALIZATION",
            "MaximumMinimumOptions": "MAXIMUM MINIMUM",
            "Pool2DOptions": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
            "RandomOptions": "MULTINOMIAL RANDOM_STANDARD_NORMAL RANDOM_UNIFORM",
            "ReducerOptions": "MEAN REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD SUM",
            "SequenceRNNOptions": "UNIDIRECTIONAL_SEQUENCE_RNN",
        },
        pascal_case=True,
    )
    return Framework(
        SCHEMA,
        (prefix,),
        root_table=prefix + root_table,
        operators=(operators,),
        operators_complete=True,
        spelling=Spelling("enums by name"),
    )


_MNN_OPERATORS = OperatorEnum(
    "MNN.OpType",
    ("MNN.OpParameter",),
    "Param",
    {
        "": "Gather GatherV2 While",
        "ArgMax": "ArgMin",
        "Axis": "Concat Softmax",
        "Convolution2D": "Convolution ConvolutionDepthwise Deconvolution DeconvolutionDepthwise",
        "DepthSpaceParam": "DepthToSpace SpaceToDepth",
        "PadParam": "Padding",
        "Pool": "Pooling",
        "Pool3D": "Pooling3D",
        "TensorConvertInfo": "ConvertTensor",
    },
    numbered=True,
)

_TOSA_0_OPERATORS = OperatorEnum(
    "tosa.v0.Op",
    ("tosa.v0.Attribute",),
    "Attribute",
    {
        "AxisAttribute": "ARGMAX CONCAT DIM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN "
        "REDUCE_PRODUCT REDUCE_SUM REVERSE",
        "ConvAttribute": "CONV2D CONV3D DEPTHWISE_CONV2D",
        "FFTAttribute": "FFT2D",
        "PoolAttribute": "AVG_POOL2D MAX_POOL2D",
        "RFFTAttribute": "RFFT2D",
        "TransposeConvAttribute": "TRANSPOSE_CONV2D",
    },
    version="0.80",
)

_MEGENGINE = "mgb.serialization.fbs."

FRAMEWORKS: Mapping[str, Framework] = {
    "tflite": _tflite_family("tflite.", "ModelMetadata"),
    "circle": _tflite_family("circle.", "Model"),
    "armnn": Framework(
        SCHEMA,
        ("armnnSerializer.",),
        root_table="armnnSerializer.SerializedGraph",
        operators=(OperatorUnion("armnnSerializer.Layer", descriptor="descriptor"),),
        operators_complete=True,
    ),
    "mnn": Framework(
        SCHEMA,
        ("MNN.",),
        root_table="MNN.Net",
        operators=(_MNN_OPERATORS,),
        operators_complete=True,
        flattens_tables=True,
        skipped_fields={
            "BatchNorm": "slopeData meanData varData biasData",
            "Convolution2D": "weight bias quanParameter symmetricQuan",
            "InnerProduct": "weight bias quanParameter",
            "Normalize": "scale",
            "PRelu": "slopeCount",
            "Scale": "scaleData biasData",
        },
    ),
    "mslite": Framework(
        SCHEMA,
        ("mindspore.schema.",),
        root_table="mindspore.schema.MetaGraph",
        operators=(OperatorUnion("mindspore.schema.PrimitiveType"),),
        operators_complete=True,
        spelling=Spelling("enums by name", {"uint8[]": "ubyte[]"}),
    ),
    "megengine": Framework(
        SCHEMA,
        (f"{_MEGENGINE}param.", _MEGENGINE, f"{_MEGENGINE}v2."),
        root_table=f"{_MEGENGINE}v2.Model",
        operators=(OperatorUnion(f"{_MEGENGINE}v2.OperatorParam"),),
        spelling=Spelling("enums by name", {"boolean": "bool"}, ("uint32", "int8")),
    ),
    "tosa": Framework(
        SCHEMA,
        ("tosa.v1.", "tosa.v0."),
        root_table="tosa.v1.TosaGraph",
        resolves_types=False,
        operators=(
            _TOSA_0_OPERATORS,
            OperatorEnum("tosa.v1.Op", ("tosa.v1.Attribute",), "Attribute", version="1.0"),
        ),
        operators_complete=True,
        # The file has the specification's types (`in_t`, `graph`), which these do not determine.
        spelling=Spelling(
            types=dict.fromkeys(("DType", "int16[]", "int32", "int32[]", "string", "uint8[]"))
        ),
    ),
    "dlc": Framework(SCHEMA, ("dlc.v3.", "dlc.v4."), root_table="dlc.v4.Buffer"),
    "caffe": Framework(
        PROTO,
        ("caffe.",),
        root_table="caffe.NetParameter",
        dotted=True,
        operators=(
            OperatorFields(
                "caffe.LayerParameter",
                "Parameter",
                named_by_field=False,
                shared_tables={
                    "LossParameter": "",
                    "RecurrentParameter": "LSTM RNN",
                    "TransformationParameter": "",
                },
            ),
        ),
        spelling=Spelling("enums by number"),
    ),
    "coreml": Framework(
        PROTO,
        ("CoreML.Specification.",),
        root_table="CoreML.Specification.Model",
        dotted=True,
        operators=(OperatorFields("CoreML.Specification.NeuralNetworkLayer", "", True),),
        # No defaults: in proto3 a zero stands for "not set", whatever the layer then uses.
        skipped_types=("WeightParams", "LSTMWeightParams"),
    ),
    "mlnet": Framework(SCRIPT, ("mlnet.",), dotted=True),
    "cntk": Framework(SCRIPT, ("cntk.", "cntk.proto.")),
}
