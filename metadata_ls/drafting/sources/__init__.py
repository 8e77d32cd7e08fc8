"""The sources that the drafter asks, one in each file. `drafter.SOURCES` ranks them by trust."""
