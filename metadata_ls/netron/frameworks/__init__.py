"""This package records how each framework's loader in Netron differs from the others."""
