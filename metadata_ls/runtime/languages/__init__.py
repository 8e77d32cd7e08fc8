"""This package guesses the entries without which PyTorch and MLIR models do not open."""
