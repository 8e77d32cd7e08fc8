"""Compares metadata files operator by operator."""
