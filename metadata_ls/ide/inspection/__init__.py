"""What a model shows of the metadata: the places to mend, and the entries to add."""
