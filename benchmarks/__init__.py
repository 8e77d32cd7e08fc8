"""Compares metadata-ls with general JSON tools. Start it with `benchmarks/run`."""
