"""Runs `inspect` and `preview` for an editor, with the metadata that it has not yet saved."""
