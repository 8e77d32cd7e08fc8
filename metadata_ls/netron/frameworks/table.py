"""One record per framework, read from the loaders of Netron 9.3.8."""

import re
from collections.abc import Container
from dataclasses import replace

from metadata_ls.netron.frameworks.record import (
    Defaults,
    EnumDefault,
    Framework,
    Generator,
    Identity,
    LanguageName,
    Looseness,
    Marker,
    Order,
    Style,
)
from metadata_ls.netron.frameworks.schema_shape import (
    FLATBUFFERS,
    LOADER,
    PROTOBUF,
    FieldSpelling,
    OperatorEnum,
    OperatorFields,
    OperatorUnion,
    SchemaShape,
)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LIST = (Marker.LIST, Marker.LIST)
_LIST_ON_INPUTS = (Marker.LIST, None)
_VARIADIC = (Marker.VARIADIC, Marker.VARIADIC)
_TENSORS = (Marker.TENSORS, Marker.TENSORS)
_OPTION = (Marker.OPTION, Marker.OPTION)
_ZERO_FOR_LIST = frozenset({Looseness.ZERO_FOR_LIST})
_TEXT_FOR_ANYTHING = frozenset({Looseness.TEXT_FOR_ANYTHING})

GENERIC = Framework(
    "",
    is_known=False,
    looks_up_identifier=True,
    slots_name_attributes=True,
    hides_attributes=True,
    defaults=Defaults.EQUAL,
)

_TFLITE_SCHEMA = SchemaShape(
    FLATBUFFERS,
    root_table="Model",
    operators=(
        OperatorEnum(
            "BuiltinOperator",
            ("BuiltinOptions", "BuiltinOptions2"),
            "Options",
            {
                "Conv3DOptions": "CONV_3D_TRANSPOSE",
                "L2NormOptions": "L2_NORMALIZATION",
                "MaximumMinimumOptions": "MAXIMUM MINIMUM",
                "Pool2DOptions": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
                "RandomOptions": "MULTINOMIAL RANDOM_STANDARD_NORMAL RANDOM_UNIFORM",
                "ReducerOptions": "MEAN REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD"
                " SUM",
                "SequenceRNNOptions": "UNIDIRECTIONAL_SEQUENCE_RNN",
            },
            pascal_case=True,
        ),
    ),
    operators_complete=True,
    spelling=FieldSpelling("enums by name"),
)

_TFLITE = Framework(
    "tflite",
    loader_signs=_set("custom_options opcode_index BuiltinOperator"),
    passes_over_custom_operators=True,
    variadic_markers=_LIST_ON_INPUTS,
    hides_attributes=True,
    hides_inputs=True,
    defaults=Defaults.IDENTICAL,
    loose_defaults=_ZERO_FOR_LIST,
    enum_default=EnumDefault.NAME,
    schema=_TFLITE_SCHEMA,
    generator=Generator(
        "tflite-script.js", _set("type default"), only_in="attributes", keeps_unknown=True
    ),
    hidden_attributes=_set("fused_activation_function"),
    float32_values=True,
    passes_types=True,
)

_RECORDS = (
    Framework(
        "acuity",
        loader_signs=_set("MetaData ksize_h Platform"),
        own_keys=_set("constants"),
        defaults=Defaults.IDENTICAL,
        unstyled_categories=_set("reduce"),
        walked_lists=_set("constants"),
        passes_types=True,
    ),
    Framework(
        "armnn",
        loader_signs=_set("tensorInfo outputSlots SerializedGraph"),
        variadic_markers=_LIST,
        retired_aliases=True,
        needs_attribute_list=True,
        schema=SchemaShape(
            FLATBUFFERS,
            root_table="SerializedGraph",
            operators=(OperatorUnion("Layer", descriptor="descriptor"),),
            operators_complete=True,
        ),
        walked_lists=_set("inputs outputs"),
        title_pattern="(.*)Layer",
        passes_types=True,
    ),
    Framework(
        "bigdl",
        loader_signs=_set("nameAttrListValue tensorValue moduleType"),
        labelled_lists=("inputs",),
    ),
    Framework(
        "caffe",
        loader_signs=_set("NetParameter input_param LayerParameter"),
        variadic_markers=_VARIADIC,
        optional_markers=(Marker.OPTION, None),
        hides_attributes=True,
        defaults=Defaults.EQUAL,
        enum_default=EnumDefault.NUMBER,
        schema=SchemaShape(
            PROTOBUF,
            root_table="NetParameter",
            dotted=True,
            operators=(
                OperatorFields(
                    "LayerParameter",
                    "Parameter",
                    named_by_field=False,
                    shared_tables={
                        "LossParameter": "",
                        "RecurrentParameter": "LSTM RNN",
                        "TransformationParameter": "",
                    },
                ),
            ),
            spelling=FieldSpelling("enums by number"),
        ),
        walked_lists=_set("inputs outputs"),
        passes_types=True,
    ),
    Framework(
        "caffe2",
        loader_signs=_set("init_net predict_net GivenTensorFill"),
        own_keys=_set("status"),
        variadic_markers=_VARIADIC,
        optional_markers=_OPTION,
        hides_attributes=True,
        defaults=Defaults.EQUAL_AS_TEXT,
        null_default_throws=True,
        integer_type="int64",
        style=Style.EXPANDED,
        walked_lists=_set("inputs outputs"),
        uncompared_types=("string", "float32"),
        ignores_zero_default=True,
        converting_types=("boolean",),
        passes_types=True,
        structured_types=("graph", "graph[]"),
    ),
    replace(
        _TFLITE,
        name="circle",
        loader_signs=frozenset(),
        generator=Generator(
            "circle-script.js", _set("type default"), only_in="attributes", keeps_unknown=True
        ),
    ),
    Framework(
        "cntk",
        loader_signs=_set("DictionaryValue sampleLayout LearnableParameter"),
        shows_identifier=False,
        own_keys=_set("identifier"),
        number_key="identifier",
        looks_up_identifier=True,
        variadic_markers=_TENSORS,
        optional_markers=(Marker.OPTION, Marker.OPTIONAL),
        hides_attributes=True,
        defaults=Defaults.REPEATING,
        enum_default=EnumDefault.NAME,
        schema=SchemaShape(LOADER, ("", "proto.")),
        walked_lists=_set("inputs outputs"),
        passes_types=True,
    ),
    Framework(
        "coreml",
        loader_signs=_set("shortDescription preprocessing neuralNetwork"),
        variadic_markers=_TENSORS,
        hides_attributes=True,
        hides_inputs=True,
        defaults=Defaults.EQUAL,
        enum_default=EnumDefault.NAME,
        # No defaults: in proto3 a zero stands for "not set", whatever the layer then uses.
        schema=SchemaShape(
            PROTOBUF,
            ("Specification.",),
            root_table="Specification.Model",
            dotted=True,
            operators=(
                OperatorFields("Specification.NeuralNetworkLayer", "", named_by_field=True),
            ),
            skipped_types=("WeightParams", "LSTMWeightParams"),
        ),
        title_pattern=".*:(.*)",
        float32_values=True,
        passes_types=True,
        structured_types=("graph",),
    ),
    Framework(
        "darknet",
        loader_signs=_set("batch_normalize convolutional make_connected_layer"),
        hides_attributes=True,
        defaults=Defaults.INVERTED,
        accepted_types=("string", "int32", "float32", "int32[]"),
        labelled_lists=(),
    ),
    Framework(
        "dl4j",
        loader_signs=_set("idropout activationFn vertices"),
        hides_attributes=True,
        labelled_lists=(),
    ),
    Framework(
        "dlc",
        loader_signs=_set("OutputDims int32_value float32_list"),
        schema=SchemaShape(FLATBUFFERS, ("v3.", "v4."), root_table="v4.Buffer"),
        passes_types=True,
    ),
    Framework(
        "dnn",
        loader_signs=_set("input_name quantized_data"),
        variadic_markers=(Marker.VARIADIC, None),
        optional_markers=(Marker.OPTION, None),
        labelled_lists=("inputs",),
        walked_lists=_set("inputs"),
    ),
    Framework(
        "espdl",
        loader_signs=_set("TensorDataType value_info_type attr_type"),
        own_keys=_set("module version"),
        identity=Identity.MODULE_AND_NAME,
        first_twin_wins=True,
        home_module="espdl",
        only_home_module=True,
        variadic_markers=_LIST,
    ),
    Framework(
        "espresso",
        loader_signs=_set("blob_biases blob_weights has_biases"),
        hides_attributes=True,
        defaults=Defaults.EQUAL,
        labelled_lists=(),
        title_pattern=".*:(.*)",
        passes_types=True,
    ),
    Framework("flux"),
    Framework(
        "gguf",
        language=LanguageName.GGUF,
        loader_signs=_set("QuantizationType n_tensors general.architecture"),
        shows_identifier=False,
        own_keys=_set("family graph"),
        absent_keys=_set("attributes inputs outputs category"),
        describes_operators=False,
        generator=Generator("gguf-script.js", _set("tensors")),
        style=Style.BRACELESS_INLINE,
        walked_lists=_set("input blocks output tensors"),
        lists_throwing_on_text=_set("input blocks output"),
    ),
    Framework(
        "hailo",
        loader_signs=_set("original_names sdk_version input_shapes"),
        own_keys=_set("label"),
        hides_attributes=True,
        integer_type="int64",
        style=Style.EXPANDED,
        labelled_lists=(),
        hidden_attributes=_set("original_names"),
        passes_types=True,
    ),
    Framework("kann", labelled_lists=()),
    Framework(
        "keras",
        loader_signs=_set("model_config weight_names inbound_nodes"),
        own_keys=_set("module examples references"),
        variadic_markers=_LIST_ON_INPUTS,
        hides_attributes=True,
        hides_inputs=True,
        defaults=Defaults.BROADCAST,
        generator=Generator("keras_script.py", _set("description examples references")),
        style=Style.EXPANDED,
        walked_lists=_set("inputs"),
        lists_throwing_on_text=_set("inputs"),
        hidden_attributes=_set("name trainable dtype batch_input_shape"),
        passes_types=True,
    ),
    Framework("lasagne", labelled_lists=()),
    Framework(
        "megengine",
        loader_signs=_set("extraInfo middle_tensors children_defs"),
        own_keys=_set("varargs"),
        positional_attributes=True,
        loose_defaults=_ZERO_FOR_LIST,
        own_types="bool",
        schema=SchemaShape(
            FLATBUFFERS,
            ("serialization.fbs.param.", "serialization.fbs.", "serialization.fbs.v2."),
            root_table="serialization.fbs.v2.Model",
            operators=(OperatorUnion("serialization.fbs.v2.OperatorParam"),),
            spelling=FieldSpelling("enums by name", {"boolean": "bool"}, ("uint32", "int8")),
        ),
        generator=Generator(
            "megengine-script.js", _set("type default"), only_in="attributes", keeps_unknown=True
        ),
        passes_types=True,
    ),
    Framework("mindir", labelled_lists=()),
    Framework(
        "mlir",
        language=LanguageName.MLIR,
        loader_signs=_set("assemblyFormat TokenType"),
        shows_identifier=False,
        own_keys=_set(
            "summary operands results regions successors traits"
            " assemblyFormat hasCustomAssemblyFormat hasParser defaultDialect"
        ),
        absent_keys=_set("inputs outputs"),
        input_list="operands",
        throws_without_name=True,
        unfinished_dialects=_set("cir mhlo test tfrt_test ttcore vifrt"),
        generator=Generator("mlir-script.js", keeps=_set("category"), keeps_unknown=True),
        style=Style.NAME_AND_TYPE_INLINE,
        lists_throwing_on_text=_set("operands"),
        title_pattern=r"torch\.(?:(?:aten|prims?|torchvision)\.|(?=constant\.))([^.]*).*",
    ),
    Framework(
        "mlnet",
        loader_signs=_set("ModelParametersBase modelVersionWritten"),
        schema=SchemaShape(LOADER, dotted=True),
        style=Style.EXPANDED,
        passes_types=True,
    ),
    Framework(
        "mnn",
        loader_signs=_set("outputIndexes tensorName NetSource"),
        own_keys=_set("operator"),
        typed_values_are_text=True,
        number_key="operator",
        schema=SchemaShape(
            FLATBUFFERS,
            root_table="Net",
            operators=(
                OperatorEnum(
                    "OpType",
                    ("OpParameter",),
                    "Param",
                    {
                        "": "Gather GatherV2 While",
                        "ArgMax": "ArgMin",
                        "Axis": "Concat Softmax",
                        "Convolution2D": "Convolution ConvolutionDepthwise Deconvolution"
                        " DeconvolutionDepthwise",
                        "DepthSpaceParam": "DepthToSpace SpaceToDepth",
                        "PadParam": "Padding",
                        "Pool": "Pooling",
                        "Pool3D": "Pooling3D",
                        "TensorConvertInfo": "ConvertTensor",
                    },
                ),
            ),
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
        labelled_lists=(),
        converting_types=("DataType",),
        passes_types=True,
        types_throwing_on_lists=("DataType",),
    ),
    Framework(
        "mslite",
        loader_signs=_set("quantParams allTensors nodeIndices"),
        loose_defaults=_ZERO_FOR_LIST,
        own_types="ubyte",
        schema=SchemaShape(
            FLATBUFFERS,
            ("schema.",),
            root_table="schema.MetaGraph",
            operators=(OperatorUnion("schema.PrimitiveType"),),
            operators_complete=True,
            spelling=FieldSpelling("enums by name", {"uint8[]": "ubyte[]"}),
        ),
        generator=Generator(
            "mslite-script.js", _set("type"), only_in="attributes", keeps_unknown=True
        ),
        walked_lists=_set("inputs outputs"),
        passes_types=True,
    ),
    Framework(
        "mxnet",
        loader_signs=_set("modelName publisher engineName"),
        variadic_markers=_TENSORS,
        optional_markers=(Marker.OPTIONAL, Marker.OPTIONAL),
        accepted_types=("boolean", "int32", "float32", "float64", "int32[]"),
        walked_lists=_set("inputs outputs"),
        types_throwing_on_lists=("boolean",),
    ),
    Framework(
        "ncnn",
        loader_signs=_set("BlobReader BinaryParamReader TextParamReader"),
        shows_identifier=False,
        own_keys=_set("identifier"),
        number_key="identifier",
        looks_up_identifier=True,
        positional_attributes=True,
        attribute_names_are_labels=True,
        variadic_markers=_TENSORS,
        optional_markers=(Marker.OPTIONAL, Marker.OPTION),
        omits_absent_inputs=True,
        hides_attributes=True,
        defaults=Defaults.EQUAL_AS_TEXT,
        raw_parameters=True,
        null_default_throws=True,
        enum_lists=True,
        nameless_attribute_throws=True,
        converting_types=("int32", "float32", "float32[]"),
        list_parameters=(
            ("(Dec|C)onvolution(DepthWise)?([13]D)?|DeformableConv2D|InnerProduct", (10,)),
            ("Yolo(v3)?DetectionOutput", (4, 5, 6)),
            ("CopyTo|Crop", (9, 10, 11)),
            ("Einsum|Flip", (0,)),
            ("Eltwise", (1,)),
            ("ExpandDims|Reduction|Squeeze", (3,)),
            ("PriorBox", (0, 1, 2)),
            ("Requantize", (4,)),
            ("Slice", (0, 2)),
            ("Tile", (2,)),
        ),
        passes_types=True,
    ),
    Framework(
        "nnabla",
        loader_signs=_set("data_variable network_name output_variable"),
        own_keys=_set("required"),
        variadic_markers=_LIST,
        defaults=Defaults.IDENTICAL,
        loose_defaults=_TEXT_FOR_ANYTHING,
        integer_type="int64",
        unstyled_categories=_set("logic"),
        generator=Generator("nnabla_script.py"),
        style=Style.EXPANDED,
        needs_every_attribute=True,
        uncompared_types=("int64",),
        converting_types=("shape",),
        passes_types=True,
        schema=SchemaShape(
            PROTOBUF,
            root_table="NNablaProtoBuf",
            operators=(OperatorFields("Function", "Parameter", named_by_field=False),),
        ),
    ),
    Framework(
        "om",
        loader_signs=_set("output_desc input_desc merged_offset"),
        own_keys=_set("enum"),
        variadic_markers=(Marker.TENSORS, None),
    ),
    Framework("onednn", needs_every_slot=True, lists_throwing_on_text=_set("inputs")),
    Framework(
        "onnx",
        loader_signs=_set("sparse_initializer opset_import data_location"),
        own_keys=_set(
            "module version status type_constraints examples required"
            " inputs_range outputs_range min_input max_input min_output max_output"
        ),
        identity=Identity.MODULE_NAME_AND_VERSION,
        first_twin_wins=True,
        home_module="ai.onnx",
        variadic_markers=_LIST,
        type_variables=True,
        defaults=Defaults.IDENTICAL,
        own_types="sparse_tensor|type_proto",
        integer_type="int64",
        generator=Generator(
            "onnx_script.py",
            keeps=_set("category"),
            keeps_unknown=True,
            modules=("ai.onnx", "com.microsoft", "com.ms."),
            stamp="min_input",
        ),
        style=Style.EXPANDED,
        order=Order.ONNX,
        known_modules=(
            *("ai.onnx", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training"),
            *("com.microsoft", "com.microsoft.nchwc", "com.ms.internal.nhwc"),
        ),
        float32_values=True,
        converting_types=("DataType",),
        types_throwing_on_lists=("DataType",),
    ),
    Framework(
        "openvino",
        loader_signs=_set("port_map back_edges internal_layer_id"),
        own_keys=_set("status required"),
        variadic_markers=_TENSORS,
        hides_attributes=True,
        defaults=Defaults.REPEATING,
        accepted_types=(
            *("string", "graph", "boolean", "int32", "int64"),
            *("float32", "float64", "int32[]", "float32[]"),
        ),
        style=Style.EXPANDED,
        null_type_throws=True,
        passes_types=True,
        types_throwing_on_lists=("boolean",),
    ),
    Framework(
        "paddle",
        loader_signs=_set("ProgramDesc FEED_MINIBATCH persistable"),
        defaults=Defaults.EQUAL,
        labelled_lists=(),
        hidden_attributes=_set(
            "use_mkldnn use_cudnn op_callstack op_role op_role_var op_namescope is_test"
        ),
        float32_values=True,
    ),
    Framework(
        "pytorch",
        language=LanguageName.PYTORCH,
        loader_signs=_set("serialized_model_tensor parameter_buffers"),
        shows_identifier=False,
        class_packages=("torch.nn.", "torch.ao.nn."),
        own_keys=_set("is_vararg"),
        identity=Identity.NAME_BEFORE_SIGNATURE,
        throws_without_name=True,
        inputs_by_name=True,
        hides_attributes=True,
        hides_inputs=True,
        defaults=Defaults.BROADCAST,
        integer_type="int64",
        order=Order.SIGNATURES_FIRST,
        labelled_lists=(),
        walked_lists=_set("inputs attributes"),
        title_pattern="[^(]*::([^.(]*).*",
        hidden_attributes=_set("training"),
        draws_weights_and_lists=True,
        passes_types=True,
    ),
    Framework("qnn"),
    Framework(
        "rknn", loader_signs=_set("right_node const_tensor norm_tensor"), variadic_markers=_LIST
    ),
    Framework(
        "sklearn",
        loader_signs=_set("hmmlearn scipy.list"),
        class_packages=("sklearn.", "lightgbm."),
        loose_defaults=_TEXT_FOR_ANYTHING,
        generator=Generator("sklearn_script.py", _set("description default")),
        style=Style.EXPANDED,
        labelled_lists=(),
    ),
    Framework(
        "tengine",
        loader_signs=_set("graphLayout quantparams Absval"),
        own_keys=_set("version"),
        identity=Identity.NAME_AND_VERSION,
        positional_attributes=True,
        attribute_names_are_labels=True,
        variadic_markers=_VARIADIC,
        optional_markers=_OPTION,
        hides_attributes=True,
        defaults=Defaults.EQUAL_AS_TEXT,
        null_default_throws=True,
        reader_types=True,
        nameless_attribute_throws=True,
        walked_lists=_set("inputs outputs"),
        lists_throwing_on_text=_set("attributes"),
        float32_values=True,
        passes_types=True,
    ),
    Framework(
        "tf",
        loader_signs=_set("graph_def meta_graphs MetaGraphDef"),
        own_keys=_set("summary typeAttr typeListAttr numberAttr minimum isRef"),
        numbered_slot_types=True,
        slots_name_attributes=True,
        hides_attributes=True,
        defaults=Defaults.EQUAL,
        loose_defaults=frozenset({Looseness.TAGGED_OBJECTS}),
        integer_type="int64",
        generator=Generator("tf-script.js"),
        style=Style.EXPANDED,
        order=Order.CODE_POINT,
        walked_lists=_set("inputs outputs attributes"),
        hidden_attributes=_set("_class _output_shapes"),
        float32_values=True,
        passes_types=True,
        passes_only_text=True,
        structured_types=("function", "function[]"),
    ),
    _TFLITE,
    Framework(
        "tnn",
        loader_signs=_set("LayerResourceReader BatchNormCxx HdrGuide"),
        shows_identifier=False,
        own_keys=_set("identifier size"),
        number_key="identifier",
        number_twin_prefix="Quantized",
        positional_attributes=True,
        attribute_names_are_labels=True,
        variadic_markers=(Marker.TENSORS, Marker.VARIADIC),
        optional_markers=_OPTION,
        hides_attributes=True,
        defaults=Defaults.EQUAL_AS_TEXT,
        raw_parameters=True,
        null_default_throws=True,
        accepted_types=("int32", "float32", "int32[]"),
        lists_need_size=True,
        walked_lists=_set("inputs outputs"),
    ),
    Framework(
        "torch",
        loader_signs=_set("nn.SpatialConvolution T7Reader"),
        hides_attributes=True,
        defaults=Defaults.ANY,
        labelled_lists=(),
        hidden_attributes=_set("train"),
    ),
    Framework(
        "tosa",
        loader_signs=_set("NanPropagationMode ResizeMode RoundingMode"),
        own_keys=_set("version type_constraints"),
        identity=Identity.NAME_AND_VERSION,
        text_versions=("0.80", "1.0"),
        constraints_are_profiles=True,
        hides_attributes=True,
        defaults=Defaults.IDENTICAL,
        own_types=r"\w+_t",
        schema=SchemaShape(
            FLATBUFFERS,
            ("v1.", "v0."),
            root_table="v1.TosaGraph",
            resolves_types=False,
            operators=(
                OperatorEnum(
                    "v0.Op",
                    ("v0.Attribute",),
                    "Attribute",
                    {
                        "AxisAttribute": "ARGMAX CONCAT DIM REDUCE_ALL REDUCE_ANY REDUCE_MAX"
                        " REDUCE_MIN REDUCE_PRODUCT REDUCE_SUM REVERSE",
                        "ConvAttribute": "CONV2D CONV3D DEPTHWISE_CONV2D",
                        "FFTAttribute": "FFT2D",
                        "PoolAttribute": "AVG_POOL2D MAX_POOL2D",
                        "RFFTAttribute": "RFFT2D",
                        "TransposeConvAttribute": "TRANSPOSE_CONV2D",
                    },
                    version="0.80",
                ),
                OperatorEnum("v1.Op", ("v1.Attribute",), "Attribute", version="1.0"),
            ),
            operators_complete=True,
            # The file has the specification's types (`in_t`), which these do not determine.
            spelling=FieldSpelling(
                types=dict.fromkeys(("DType", "int16[]", "int32", "int32[]", "string", "uint8[]"))
            ),
        ),
        generator=Generator("tosa-script.js"),
        walked_lists=_set("attributes"),
    ),
    Framework("tvm", labelled_lists=()),
    Framework(
        "uff",
        loader_signs=_set("dim_orders i_list descriptors"),
        variadic_markers=_LIST_ON_INPUTS,
        optional_markers=(Marker.OPTIONAL, None),
        labelled_lists=("inputs",),
        walked_lists=_set("inputs"),
    ),
)

FRAMEWORKS = {framework.name: framework for framework in _RECORDS}

_FILE_NAME = re.compile(r"([^\s/\\]*)-metadata\.json5?(?!\w)", re.IGNORECASE)


def is_metadata_name(file_name: str) -> bool:
    # Emacs's lock files and macOS's companion files add only these prefixes to the name.
    is_companion = file_name.startswith((".#", "._"))
    # On Windows and macOS, Netron finds its file whatever the case of the name.
    return file_name.lower().endswith(("-metadata.json", "-metadata.json5")) and not is_companion


def framework_name_in(file_name: str, title: str = "", configured: Container[str] = ()) -> str:
    """Finds the framework in the file's name or else its title line, or returns ""."""
    prefixes = [match[1] for text in (file_name, title) if (match := _FILE_NAME.search(text))]
    for prefix in prefixes:
        if prefix in configured:
            return prefix
        # Copies get names such as "old-tflite-metadata.json".
        if (last := re.split("[-_.]", prefix.lower())[-1]) in FRAMEWORKS:
            return last
    return prefixes[0] if prefixes else ""


def framework_named(name: str) -> Framework:
    return FRAMEWORKS.get(name, GENERIC)
