"""Implements the command line: its commands, and the ways in which they print results."""
