"""Editor features that depend on the file's language, with one folder for each language."""
