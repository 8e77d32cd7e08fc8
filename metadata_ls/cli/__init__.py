"""Commands and reporters."""
