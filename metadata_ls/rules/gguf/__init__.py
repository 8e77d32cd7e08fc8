"""Rules for the graphs that describe GGUF architectures."""
