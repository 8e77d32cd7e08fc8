"""The languages inside strings: PyTorch signatures, MLIR assembly formats and MLIR constraints."""
