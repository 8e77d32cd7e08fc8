"""Text, positions, edits and files; knows nothing of JSON."""
