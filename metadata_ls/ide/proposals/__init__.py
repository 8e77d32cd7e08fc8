"""Describes what completion offers and how it is inserted, for JSON and for each language."""
