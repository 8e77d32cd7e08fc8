"""Analyses Netron's JavaScript and CSS without running it. `questions.py` has the entry points."""
