"""Holds what `inspect` needs to know of particular frameworks: PyTorch, MLIR and GGUF.

Most of it guesses the entries without which PyTorch and MLIR models do not open.
"""
