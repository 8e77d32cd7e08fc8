"""Editor features in the graphs of GGUF architectures."""
