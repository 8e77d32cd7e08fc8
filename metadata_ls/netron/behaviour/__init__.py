"""Describes what Netron does with an entry: what it colours and hides, and where it throws."""
