"""A language server and checker for Netron's *-metadata.json files."""

__version__ = "0.2.0"
