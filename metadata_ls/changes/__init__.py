"""Comparing and combining metadata files operator by operator."""
