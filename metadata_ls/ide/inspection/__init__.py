"""Turns the problems that Netron shows on a model into fixes for the metadata files.

An example is a node without colour, which needs an entry with a category.
"""
