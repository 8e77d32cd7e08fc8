"""Merges two edited copies of a metadata file, as git does but by operator. Start at `merge.py`."""
