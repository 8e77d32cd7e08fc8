"""Implements hover, completion, navigation and the other editor features.

The functions take and return plain data. The `lsp` package turns that into protocol messages.
"""
