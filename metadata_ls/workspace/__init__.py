"""Open documents, files on disk, configuration and the cross-framework index."""
