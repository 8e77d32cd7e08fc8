"""This package completes keys, values and whole entries at the cursor."""
