"""The checks, each with its fix and its explanation."""
