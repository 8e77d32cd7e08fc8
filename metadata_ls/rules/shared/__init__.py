"""Fixes and wordings that several rules have in common."""
