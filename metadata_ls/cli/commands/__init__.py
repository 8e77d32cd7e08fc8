"""Holds one module for each command. `cli/main.py` imports it and calls its `run` function."""
