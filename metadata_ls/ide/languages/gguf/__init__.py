"""Completion and hover inside a GGUF entry's `graph`, which lists the nodes of a model's layers."""
