"""What Netron does with an entry: what it colours, hides and converts, and where it throws."""
