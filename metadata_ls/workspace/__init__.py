"""Finds, reads and caches what is on disk: metadata files, loaders, configuration and git data."""
