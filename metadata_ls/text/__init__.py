"""Handles text, positions, edits and files, without knowing anything of JSON."""
