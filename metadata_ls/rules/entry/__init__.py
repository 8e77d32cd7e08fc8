"""Rules that look at the keys and values of one entry."""
