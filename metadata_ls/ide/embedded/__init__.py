"""Leads the hover to the features of the file's language."""
