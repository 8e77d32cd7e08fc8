"""What runs the rules, applies the user's policy to their findings, and applies their fixes."""
