"""What can be written at the cursor, as finished edits."""
