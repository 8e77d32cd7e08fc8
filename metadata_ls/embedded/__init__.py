"""Parses the small languages that Netron's metadata holds in JSON strings: PyTorch signatures, MLIR
assembly formats and MLIR constraints.
"""
