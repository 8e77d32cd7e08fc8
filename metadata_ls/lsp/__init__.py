"""The only layer that speaks the Language Server Protocol."""
