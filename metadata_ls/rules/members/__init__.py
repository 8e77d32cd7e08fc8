"""Rules that look at an entry's attributes, inputs and outputs."""
