"""Runs rules on a file, applies the user's policy to their findings, and guards their fixes."""
