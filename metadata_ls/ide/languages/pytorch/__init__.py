"""Editor features in PyTorch's signatures."""
