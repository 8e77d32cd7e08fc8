"""Provides Go to Definition, Find References, symbol search, the outline and renaming."""
