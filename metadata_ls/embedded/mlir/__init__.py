"""Parsers for MLIR's assembly formats, constraints and traits."""
