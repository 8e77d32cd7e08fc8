"""What the entries of MLIR, PyTorch and GGUF files hold beyond those of an ordinary file."""
