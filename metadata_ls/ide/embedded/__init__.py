"""Editor features inside signatures, assembly formats and constraints."""
