"""Runs `inspect` and `preview` for an editor, on its unsaved text."""
