"""Runs the rules on a file, applies the user's settings, and makes sure that fixes do no harm."""
