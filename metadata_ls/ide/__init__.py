"""This package implements the editor features, as functions on plain data without the protocol."""
