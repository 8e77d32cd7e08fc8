"""Editor features that are specific to MLIR, PyTorch or GGUF files, with one folder for each."""
