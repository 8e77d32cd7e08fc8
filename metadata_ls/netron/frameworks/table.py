"""Describes the loader of each framework, as read from the source of Netron 9.3.8."""

import re
from collections.abc import Container
from dataclasses import replace

from metadata_ls.netron.frameworks.choices import (
    Defaults,
    EnumDefault,
    Generator,
    Identity,
    LanguageName,
    Looseness,
    Marker,
    Order,
    Style,
)
from metadata_ls.netron.frameworks.parts import (
    Drawing,
    Faults,
    Keys,
    Lookup,
    Members,
    Script,
    Types,
    Writing,
)
from metadata_ls.netron.frameworks.record import Framework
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
    keys=Keys(looks_up_identifier=True),
    members=Members(slots_name_attributes=True),
    drawing=Drawing(hides_attributes=True, defaults=Defaults.EQUAL),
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
    lookup=Lookup(passes_over_custom_operators=True, adopted_dialects=("stablehlo",)),
    members=Members(variadic_markers=_LIST_ON_INPUTS),
    drawing=Drawing(
        hides_attributes=True,
        hides_inputs=True,
        defaults=Defaults.IDENTICAL,
        loose_defaults=_ZERO_FOR_LIST,
        enum_default=EnumDefault.NAME,
        hidden_attributes=_set("fused_activation_function"),
        float32_values=True,
    ),
    types=Types(passes_types=True),
    script=Script(
        loader_signs=_set("custom_options opcode_index BuiltinOperator"), schema=_TFLITE_SCHEMA
    ),
    writing=Writing(
        generator=Generator(
            "tflite-script.js", _set("type default"), only_in="attributes", keeps_unknown=True
        )
    ),
)

_RECORDS = (
    Framework(
        "acuity",
        keys=Keys(own_keys=_set("constants")),
        faults=Faults(walked_lists=_set("constants")),
        drawing=Drawing(defaults=Defaults.IDENTICAL),
        types=Types(passes_types=True),
        script=Script(loader_signs=_set("MetaData ksize_h Platform")),
        writing=Writing(unstyled_categories=_set("reduce")),
    ),
    Framework(
        "armnn",
        members=Members(variadic_markers=_LIST),
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(needs_attribute_list=True, title_pattern="(.*)Layer"),
        types=Types(retired_aliases=True, passes_types=True),
        script=Script(
            loader_signs=_set("tensorInfo outputSlots SerializedGraph"),
            schema=SchemaShape(
                FLATBUFFERS,
                root_table="SerializedGraph",
                operators=(OperatorUnion("Layer", descriptor="descriptor"),),
                operators_complete=True,
            ),
        ),
    ),
    Framework(
        "bigdl",
        members=Members(labelled_lists=("inputs",)),
        script=Script(loader_signs=_set("nameAttrListValue tensorValue moduleType")),
    ),
    Framework(
        "caffe",
        members=Members(variadic_markers=_VARIADIC, optional_markers=(Marker.OPTION, None)),
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(
            hides_attributes=True, defaults=Defaults.EQUAL, enum_default=EnumDefault.NUMBER
        ),
        types=Types(passes_types=True),
        script=Script(
            loader_signs=_set("NetParameter input_param LayerParameter"),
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
        ),
    ),
    Framework(
        "caffe2",
        keys=Keys(own_keys=_set("status")),
        members=Members(variadic_markers=_VARIADIC, optional_markers=_OPTION),
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(
            hides_attributes=True,
            defaults=Defaults.EQUAL_AS_TEXT,
            null_default_throws=True,
            uncompared_types=("string", "float32"),
            ignores_zero_default=True,
        ),
        types=Types(
            integer_type="int64",
            converting_types=("boolean",),
            passes_types=True,
            structured_types=("graph", "graph[]"),
        ),
        script=Script(loader_signs=_set("init_net predict_net GivenTensorFill")),
        writing=Writing(style=Style.EXPANDED),
    ),
    replace(
        _TFLITE,
        name="circle",
        script=_TFLITE.script._replace(loader_signs=frozenset()),
        writing=_TFLITE.writing._replace(
            generator=Generator(
                "circle-script.js", _set("type default"), only_in="attributes", keeps_unknown=True
            ),
        ),
    ),
    Framework(
        "cntk",
        keys=Keys(
            shows_identifier=False,
            own_keys=_set("identifier"),
            number_key="identifier",
            looks_up_identifier=True,
        ),
        members=Members(
            variadic_markers=_TENSORS, optional_markers=(Marker.OPTION, Marker.OPTIONAL)
        ),
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(
            hides_attributes=True, defaults=Defaults.REPEATING, enum_default=EnumDefault.NAME
        ),
        types=Types(passes_types=True),
        script=Script(
            loader_signs=_set("DictionaryValue sampleLayout LearnableParameter"),
            schema=SchemaShape(LOADER, ("", "proto.")),
        ),
    ),
    Framework(
        "coreml",
        members=Members(variadic_markers=_TENSORS),
        drawing=Drawing(
            hides_attributes=True,
            hides_inputs=True,
            defaults=Defaults.EQUAL,
            enum_default=EnumDefault.NAME,
            title_pattern=".*:(.*)",
            float32_values=True,
        ),
        types=Types(passes_types=True, structured_types=("graph",)),
        script=Script(
            loader_signs=_set("shortDescription preprocessing neuralNetwork"),
            schema=SchemaShape(
                PROTOBUF,
                ("Specification.",),
                root_table="Specification.Model",
                dotted=True,
                operators=(
                    OperatorFields("Specification.NeuralNetworkLayer", "", named_by_field=True),
                ),
                skipped_types=("WeightParams", "LSTMWeightParams"),
                # Suggest no `type` for an attribute that holds a nested network. Netron draws the
                # network as a subgraph only if the entry gives the attribute no other type.
                spelling=FieldSpelling(types={"NeuralNetwork": None}),
            ),
        ),
    ),
    Framework(
        "darknet",
        members=Members(labelled_lists=()),
        drawing=Drawing(hides_attributes=True, defaults=Defaults.INVERTED),
        types=Types(accepted_types=("string", "int32", "float32", "int32[]")),
        script=Script(loader_signs=_set("batch_normalize convolutional make_connected_layer")),
    ),
    Framework(
        "dl4j",
        members=Members(labelled_lists=()),
        drawing=Drawing(hides_attributes=True),
        script=Script(loader_signs=_set("idropout activationFn vertices")),
    ),
    Framework(
        "dlc",
        types=Types(passes_types=True),
        script=Script(
            loader_signs=_set("OutputDims int32_value float32_list"),
            schema=SchemaShape(FLATBUFFERS, ("v3.", "v4."), root_table="v4.Buffer"),
        ),
    ),
    Framework(
        "dnn",
        members=Members(
            variadic_markers=(Marker.VARIADIC, None),
            optional_markers=(Marker.OPTION, None),
            labelled_lists=("inputs",),
        ),
        faults=Faults(walked_lists=_set("inputs")),
        script=Script(loader_signs=_set("input_name quantized_data")),
    ),
    Framework(
        "espdl",
        keys=Keys(own_keys=_set("module version")),
        lookup=Lookup(
            identity=Identity.MODULE_AND_NAME,
            first_duplicate_wins=True,
            home_module="espdl",
            only_home_module=True,
        ),
        members=Members(variadic_markers=_LIST),
        script=Script(loader_signs=_set("TensorDataType value_info_type attr_type")),
    ),
    Framework(
        "espresso",
        members=Members(labelled_lists=()),
        drawing=Drawing(hides_attributes=True, defaults=Defaults.EQUAL, title_pattern=".*:(.*)"),
        types=Types(passes_types=True),
        script=Script(loader_signs=_set("blob_biases blob_weights has_biases")),
    ),
    Framework("flux"),
    Framework(
        "gguf",
        language=LanguageName.GGUF,
        keys=Keys(
            shows_identifier=False,
            own_keys=_set("family graph"),
            absent_keys=_set("attributes inputs outputs category"),
            describes_operators=False,
        ),
        faults=Faults(
            walked_lists=_set("input blocks output tensors"),
            lists_throwing_on_text=_set("input blocks output"),
        ),
        script=Script(loader_signs=_set("QuantizationType n_tensors general.architecture")),
        writing=Writing(
            generator=Generator("gguf-script.js", _set("tensors")), style=Style.BRACELESS_INLINE
        ),
    ),
    Framework(
        "hailo",
        keys=Keys(own_keys=_set("label")),
        members=Members(labelled_lists=()),
        drawing=Drawing(hides_attributes=True, hidden_attributes=_set("original_names")),
        types=Types(integer_type="int64", passes_types=True),
        script=Script(loader_signs=_set("original_names sdk_version input_shapes")),
        writing=Writing(style=Style.EXPANDED),
    ),
    Framework("kann", members=Members(labelled_lists=())),
    Framework(
        "keras",
        keys=Keys(own_keys=_set("module examples references")),
        members=Members(variadic_markers=_LIST_ON_INPUTS),
        faults=Faults(walked_lists=_set("inputs"), lists_throwing_on_text=_set("inputs")),
        drawing=Drawing(
            hides_attributes=True,
            hides_inputs=True,
            defaults=Defaults.BROADCAST,
            hidden_attributes=_set("name trainable dtype batch_input_shape"),
        ),
        types=Types(passes_types=True),
        script=Script(loader_signs=_set("model_config weight_names inbound_nodes")),
        writing=Writing(
            generator=Generator("keras_script.py", _set("description examples references")),
            style=Style.EXPANDED,
        ),
    ),
    Framework("lasagne", members=Members(labelled_lists=())),
    Framework(
        "megengine",
        keys=Keys(own_keys=_set("varargs")),
        members=Members(positional_attributes=True),
        drawing=Drawing(loose_defaults=_ZERO_FOR_LIST),
        types=Types(own_types="bool", passes_types=True),
        script=Script(
            loader_signs=_set("extraInfo middle_tensors children_defs"),
            schema=SchemaShape(
                FLATBUFFERS,
                ("serialization.fbs.param.", "serialization.fbs.", "serialization.fbs.v2."),
                root_table="serialization.fbs.v2.Model",
                operators=(OperatorUnion("serialization.fbs.v2.OperatorParam"),),
                spelling=FieldSpelling("enums by name", {"boolean": "bool"}, ("uint32", "int8")),
            ),
        ),
        writing=Writing(
            generator=Generator(
                "megengine-script.js",
                _set("type default"),
                only_in="attributes",
                keeps_unknown=True,
            )
        ),
    ),
    Framework("mindir", members=Members(labelled_lists=())),
    Framework(
        "mlir",
        language=LanguageName.MLIR,
        keys=Keys(
            shows_identifier=False,
            own_keys=_set(
                "summary operands results regions successors traits"
                " assemblyFormat hasCustomAssemblyFormat hasParser defaultDialect"
            ),
            absent_keys=_set("inputs outputs"),
            input_list="operands",
        ),
        lookup=Lookup(throws_without_name=True),
        faults=Faults(lists_throwing_on_text=_set("operands")),
        drawing=Drawing(
            title_pattern=r"torch\.(?:(?:aten|prims?|torchvision)\.|(?=constant\.))([^.]*).*"
        ),
        types=Types(unfinished_dialects=_set("cir mhlo test tfrt_test ttcore vifrt")),
        script=Script(loader_signs=_set("assemblyFormat TokenType")),
        writing=Writing(
            generator=Generator("mlir-script.js", keeps=_set("category"), keeps_unknown=True),
            style=Style.NAME_AND_TYPE_INLINE,
        ),
    ),
    Framework(
        "mlnet",
        types=Types(passes_types=True),
        script=Script(
            loader_signs=_set("ModelParametersBase modelVersionWritten"),
            schema=SchemaShape(LOADER, dotted=True),
        ),
        writing=Writing(style=Style.EXPANDED),
    ),
    Framework(
        "mnn",
        keys=Keys(own_keys=_set("operator"), number_key="operator"),
        members=Members(labelled_lists=()),
        types=Types(
            typed_values_are_text=True,
            converting_types=("DataType",),
            passes_types=True,
            types_throwing_on_lists=("DataType",),
        ),
        script=Script(
            loader_signs=_set("outputIndexes tensorName NetSource"),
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
        ),
    ),
    Framework(
        "mslite",
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(loose_defaults=_ZERO_FOR_LIST),
        types=Types(own_types="ubyte", passes_types=True),
        script=Script(
            loader_signs=_set("quantParams allTensors nodeIndices"),
            schema=SchemaShape(
                FLATBUFFERS,
                ("schema.",),
                root_table="schema.MetaGraph",
                operators=(OperatorUnion("schema.PrimitiveType"),),
                operators_complete=True,
                spelling=FieldSpelling("enums by name", {"uint8[]": "ubyte[]"}),
            ),
        ),
        writing=Writing(
            generator=Generator(
                "mslite-script.js", _set("type"), only_in="attributes", keeps_unknown=True
            )
        ),
    ),
    Framework(
        "mxnet",
        members=Members(
            variadic_markers=_TENSORS, optional_markers=(Marker.OPTIONAL, Marker.OPTIONAL)
        ),
        faults=Faults(walked_lists=_set("inputs outputs")),
        types=Types(
            accepted_types=("boolean", "int32", "float32", "float64", "int32[]"),
            types_throwing_on_lists=("boolean",),
        ),
        script=Script(loader_signs=_set("modelName publisher engineName")),
    ),
    Framework(
        "ncnn",
        keys=Keys(
            shows_identifier=False,
            own_keys=_set("identifier"),
            number_key="identifier",
            looks_up_identifier=True,
        ),
        members=Members(
            positional_attributes=True,
            attribute_names_are_labels=True,
            variadic_markers=_TENSORS,
            optional_markers=(Marker.OPTIONAL, Marker.OPTION),
            omits_absent_inputs=True,
        ),
        faults=Faults(nameless_attribute_throws=True),
        drawing=Drawing(
            hides_attributes=True, defaults=Defaults.EQUAL_AS_TEXT, null_default_throws=True
        ),
        types=Types(
            raw_parameters=True,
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
        script=Script(
            loader_signs=_set("BlobReader BinaryParamReader TextParamReader"), enum_lists=True
        ),
    ),
    Framework(
        "nnabla",
        keys=Keys(own_keys=_set("required")),
        members=Members(variadic_markers=_LIST),
        faults=Faults(needs_every_attribute=True),
        drawing=Drawing(
            defaults=Defaults.IDENTICAL,
            loose_defaults=_TEXT_FOR_ANYTHING,
            uncompared_types=("int64",),
        ),
        types=Types(integer_type="int64", converting_types=("shape",), passes_types=True),
        script=Script(
            loader_signs=_set("data_variable network_name output_variable"),
            schema=SchemaShape(
                PROTOBUF,
                root_table="NNablaProtoBuf",
                operators=(OperatorFields("Function", "Parameter", named_by_field=False),),
                spelling=FieldSpelling(types={"Shape": "shape"}),
            ),
        ),
        writing=Writing(
            unstyled_categories=_set("logic"),
            generator=Generator("nnabla_script.py"),
            style=Style.EXPANDED,
        ),
    ),
    Framework(
        "om",
        keys=Keys(own_keys=_set("enum")),
        members=Members(variadic_markers=(Marker.TENSORS, None)),
        script=Script(loader_signs=_set("output_desc input_desc merged_offset")),
    ),
    Framework(
        "onednn", faults=Faults(needs_every_slot=True, lists_throwing_on_text=_set("inputs"))
    ),
    Framework(
        "onnx",
        keys=Keys(
            own_keys=_set(
                "module version status type_constraints examples required"
                " inputs_range outputs_range min_input max_input min_output max_output"
            )
        ),
        lookup=Lookup(
            identity=Identity.MODULE_NAME_AND_VERSION,
            first_duplicate_wins=True,
            home_module="ai.onnx",
            known_modules=(
                *("ai.onnx", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training"),
                *("com.microsoft", "com.microsoft.nchwc", "com.ms.internal.nhwc"),
            ),
        ),
        members=Members(variadic_markers=_LIST, type_variables=True),
        drawing=Drawing(defaults=Defaults.IDENTICAL, float32_values=True),
        types=Types(
            own_types="sparse_tensor|type_proto",
            integer_type="int64",
            converting_types=("DataType",),
            types_throwing_on_lists=("DataType",),
        ),
        script=Script(loader_signs=_set("sparse_initializer opset_import data_location")),
        writing=Writing(
            generator=Generator(
                "onnx_script.py",
                keeps=_set("category"),
                keeps_unknown=True,
                modules=("ai.onnx", "com.microsoft", "com.ms."),
                always_writes="min_input",
            ),
            style=Style.EXPANDED,
            order=Order.ONNX,
        ),
    ),
    Framework(
        "openvino",
        keys=Keys(own_keys=_set("status required")),
        members=Members(variadic_markers=_TENSORS),
        drawing=Drawing(hides_attributes=True, defaults=Defaults.REPEATING),
        types=Types(
            accepted_types=(
                *("string", "graph", "boolean", "int32", "int64"),
                *("float32", "float64", "int32[]", "float32[]"),
            ),
            null_type_throws=True,
            passes_types=True,
            types_throwing_on_lists=("boolean",),
        ),
        script=Script(loader_signs=_set("port_map back_edges internal_layer_id")),
        writing=Writing(style=Style.EXPANDED),
    ),
    Framework(
        "paddle",
        members=Members(labelled_lists=()),
        drawing=Drawing(
            defaults=Defaults.EQUAL,
            hidden_attributes=_set(
                "use_mkldnn use_cudnn op_callstack op_role op_role_var op_namescope is_test"
            ),
            float32_values=True,
        ),
        script=Script(loader_signs=_set("ProgramDesc FEED_MINIBATCH persistable")),
    ),
    Framework(
        "pytorch",
        language=LanguageName.PYTORCH,
        keys=Keys(shows_identifier=False, own_keys=_set("is_vararg")),
        lookup=Lookup(
            class_packages=("torch.nn.", "torch.ao.nn."),
            identity=Identity.NAME_BEFORE_SIGNATURE,
            throws_without_name=True,
        ),
        members=Members(inputs_by_name=True, labelled_lists=()),
        faults=Faults(walked_lists=_set("inputs attributes")),
        drawing=Drawing(
            hides_attributes=True,
            hides_inputs=True,
            defaults=Defaults.BROADCAST,
            title_pattern="[^(]*::([^.(]*).*",
            hidden_attributes=_set("training"),
            draws_weights_and_lists=True,
        ),
        types=Types(integer_type="int64", passes_types=True),
        script=Script(loader_signs=_set("serialized_model_tensor parameter_buffers")),
        writing=Writing(order=Order.SIGNATURES_FIRST),
    ),
    Framework("qnn"),
    Framework(
        "rknn",
        members=Members(variadic_markers=_LIST),
        script=Script(loader_signs=_set("right_node const_tensor norm_tensor")),
    ),
    Framework(
        "sklearn",
        lookup=Lookup(class_packages=("sklearn.", "lightgbm.")),
        members=Members(labelled_lists=()),
        drawing=Drawing(loose_defaults=_TEXT_FOR_ANYTHING),
        script=Script(loader_signs=_set("hmmlearn scipy.list")),
        writing=Writing(
            generator=Generator("sklearn_script.py", _set("description default")),
            style=Style.EXPANDED,
        ),
    ),
    Framework(
        "tengine",
        keys=Keys(own_keys=_set("version")),
        lookup=Lookup(identity=Identity.NAME_AND_VERSION),
        members=Members(
            positional_attributes=True,
            attribute_names_are_labels=True,
            variadic_markers=_VARIADIC,
            optional_markers=_OPTION,
        ),
        faults=Faults(
            nameless_attribute_throws=True,
            walked_lists=_set("inputs outputs"),
            lists_throwing_on_text=_set("attributes"),
        ),
        drawing=Drawing(
            hides_attributes=True,
            defaults=Defaults.EQUAL_AS_TEXT,
            null_default_throws=True,
            float32_values=True,
        ),
        types=Types(passes_types=True),
        script=Script(loader_signs=_set("graphLayout quantparams Absval"), reader_types=True),
    ),
    Framework(
        "tf",
        keys=Keys(own_keys=_set("summary typeAttr typeListAttr numberAttr minimum isRef")),
        members=Members(numbered_slot_types=True, slots_name_attributes=True),
        faults=Faults(walked_lists=_set("inputs outputs attributes")),
        drawing=Drawing(
            hides_attributes=True,
            defaults=Defaults.EQUAL,
            loose_defaults=frozenset({Looseness.TAGGED_OBJECTS}),
            hidden_attributes=_set("_class _output_shapes"),
            float32_values=True,
        ),
        types=Types(
            integer_type="int64",
            passes_types=True,
            passes_only_text=True,
            structured_types=("function", "function[]"),
        ),
        script=Script(loader_signs=_set("graph_def meta_graphs MetaGraphDef")),
        writing=Writing(
            generator=Generator("tf-script.js"), style=Style.EXPANDED, order=Order.CODE_POINT
        ),
    ),
    _TFLITE,
    Framework(
        "tnn",
        keys=Keys(
            shows_identifier=False,
            own_keys=_set("identifier size"),
            number_key="identifier",
            shared_number_prefix="Quantized",
        ),
        members=Members(
            positional_attributes=True,
            attribute_names_are_labels=True,
            variadic_markers=(Marker.TENSORS, Marker.VARIADIC),
            optional_markers=_OPTION,
        ),
        faults=Faults(walked_lists=_set("inputs outputs")),
        drawing=Drawing(
            hides_attributes=True, defaults=Defaults.EQUAL_AS_TEXT, null_default_throws=True
        ),
        types=Types(
            raw_parameters=True,
            accepted_types=("int32", "float32", "int32[]"),
            lists_need_size=True,
        ),
        script=Script(loader_signs=_set("LayerResourceReader BatchNormCxx HdrGuide")),
    ),
    Framework(
        "torch",
        members=Members(labelled_lists=()),
        drawing=Drawing(
            hides_attributes=True, defaults=Defaults.ANY, hidden_attributes=_set("train")
        ),
        script=Script(loader_signs=_set("nn.SpatialConvolution T7Reader")),
    ),
    Framework(
        "tosa",
        keys=Keys(own_keys=_set("version type_constraints")),
        lookup=Lookup(identity=Identity.NAME_AND_VERSION, text_versions=("0.80", "1.0")),
        members=Members(constraints_are_profiles=True),
        faults=Faults(walked_lists=_set("attributes")),
        drawing=Drawing(hides_attributes=True, defaults=Defaults.IDENTICAL),
        types=Types(own_types=r"\w+_t"),
        script=Script(
            loader_signs=_set("NanPropagationMode ResizeMode RoundingMode"),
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
                # Suggest no `type` for an attribute that has one of these FlatBuffers types, since
                # tosa-metadata.json writes the TOSA specification's names, such as `in_t`, instead.
                spelling=FieldSpelling(
                    types=dict.fromkeys(
                        ("DType", "int16[]", "int32", "int32[]", "string", "uint8[]")
                    )
                ),
            ),
        ),
        writing=Writing(generator=Generator("tosa-script.js")),
    ),
    Framework("tvm", members=Members(labelled_lists=())),
    Framework(
        "uff",
        members=Members(
            variadic_markers=_LIST_ON_INPUTS,
            optional_markers=(Marker.OPTIONAL, None),
            labelled_lists=("inputs",),
        ),
        faults=Faults(walked_lists=_set("inputs")),
        script=Script(loader_signs=_set("dim_orders i_list descriptors")),
    ),
)

FRAMEWORKS = {framework.name: framework for framework in _RECORDS}

_FILE_NAME = r"(?i)([^\s/\\]*)-metadata\.json5?(?!\w)"


def is_metadata_name(file_name: str) -> bool:
    # Exclude Emacs's lock files (`.#name`) and macOS's companion files (`._name`).
    is_companion = file_name.startswith((".#", "._"))
    # On Windows and macOS, Netron finds its file whatever the case of the name.
    return file_name.lower().endswith(("-metadata.json", "-metadata.json5")) and not is_companion


def framework_name_in(file_name: str, title: str = "", configured: Container[str] = ()) -> str:
    """Returns the framework that a file name refers to, as "onnx" for `onnx-metadata.json`, or "".

    `title` is any text above the file's JSON, which is searched if the name has no framework.
    """
    prefixes = [match[1] for text in (file_name, title) if (match := re.search(_FILE_NAME, text))]
    for prefix in prefixes:
        if prefix in configured:
            return prefix
        # Use the last word before "-metadata", so that "old-tflite-metadata.json" is tflite.
        if (last := re.split("[-_.]", prefix.lower())[-1]) in FRAMEWORKS:
            return last
    return prefixes[0] if prefixes else ""


def framework_named(name: str) -> Framework:
    return FRAMEWORKS.get(name, GENERIC)
