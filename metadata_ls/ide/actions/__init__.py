"""Builds the code actions that an editor offers on a finding or an entry."""
