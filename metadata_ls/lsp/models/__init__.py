"""`inspect` and `preview` for editors, on the text that they hold."""
