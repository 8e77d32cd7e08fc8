"""Merges two versions of a metadata file that have a common base. Start at `merge.py`."""
