"""Each file here is one source of knowledge from which the content of an entry is proposed.

`drafter.SOURCES` ranks them by trust.
"""
