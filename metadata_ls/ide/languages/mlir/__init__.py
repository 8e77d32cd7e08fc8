"""Editor features in MLIR's assembly formats, constraints and traits."""
