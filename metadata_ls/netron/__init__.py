"""This package describes what Netron does with a metadata file."""
