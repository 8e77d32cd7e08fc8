"""This package handles the editor's messages. Each module registers the features it serves."""
