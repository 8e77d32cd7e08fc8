"""Finding one's way: definitions, references, search, the outline and renaming."""
