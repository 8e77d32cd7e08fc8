"""How each framework's loader differs from the others: the record, and one for each framework."""
