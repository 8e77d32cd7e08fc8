"""Rules for PyTorch's operator signatures."""
