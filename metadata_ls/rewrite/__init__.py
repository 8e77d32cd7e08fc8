"""Makes edits that keep a file's layout: inserting, removing, formatting, sorting and migrating."""
