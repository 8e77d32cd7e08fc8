"""Edits that keep a file's layout: insert, remove, format, sort and migrate."""
