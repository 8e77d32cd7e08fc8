"""These rules check the keys and values of a single entry."""
