"""Runs Netron's own JavaScript. Nothing that checks or edits a file imports this package."""
