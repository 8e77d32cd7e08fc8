"""What Netron does with a metadata file."""
