"""This package describes the syntax that only MLIR, PyTorch and GGUF metadata entries contain."""
