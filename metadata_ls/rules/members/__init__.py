"""These rules check an entry's attributes, inputs and outputs."""
