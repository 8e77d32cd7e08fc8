"""The parser for PyTorch's operator signatures."""
