"""Parses JSON and JSON5, even while it is half typed, without knowing anything of Netron."""
