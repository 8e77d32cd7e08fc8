"""Turns the problems seen in a model into places to edit and entries to add in the metadata."""
