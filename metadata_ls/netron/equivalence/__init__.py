"""Works out which operators and members of different frameworks mean the same thing."""
