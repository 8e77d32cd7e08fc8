"""Holds the rules: the kinds of fault that are reported, with their checks, fixes and help."""
