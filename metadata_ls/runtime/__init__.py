"""Opens models by running Netron's own JavaScript, for `inspect` and `preview`.

Checking and editing a file use only plain types and helpers from here, and never run Netron.
"""
