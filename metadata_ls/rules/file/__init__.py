"""Rules that look at the text of a file, or compare its entries with one another."""
