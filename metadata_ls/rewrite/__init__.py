"""Edits metadata files in their own formatting: adds, removes, sorts and converts entries."""
