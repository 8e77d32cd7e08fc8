"""This package describes the special content of MLIR, PyTorch and GGUF entries."""
