"""Compares and merges versions of a metadata file, operator by operator."""
