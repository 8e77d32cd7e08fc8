"""Turns what a model's nodes lack into places to mend and entries to add."""
