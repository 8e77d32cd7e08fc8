"""Works out which operators, attributes, inputs and outputs match across frameworks."""
