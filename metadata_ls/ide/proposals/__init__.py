"""Defines completion items, and fits their text into the JSON around the cursor."""
