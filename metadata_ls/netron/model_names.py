"""Recognises a model file or folder by its suffix, without running Netron."""

_FOLDER_SUFFIXES = ".mlmodelc .mlpackage"
_FILE_SUFFIXES = """
    .armnn .bin .caffemodel .cfg .circle .ckpt .cntk .dlc .dnn .espdl .gguf .h5 .hdf5 .hn .joblib
    .kann .keras .lite .mge .mindir .mlir .mlirbc .mlmodel .mnn .model .ms .nnp .nntxt .om .onnx
    .ort .param .params .pb .pbtxt .pdmodel .pickle .pkl .prototxt .pt .pt2 .pte .pth .ptl .rknn
    .safetensors .t7 .tflite .tmfile .tnnproto .tosa .uff .weights .xml
"""


def is_model_name(name: str, is_folder: bool) -> bool:
    suffixes = _FOLDER_SUFFIXES if is_folder else _FILE_SUFFIXES
    return name.lower().endswith(tuple(suffixes.split()))
