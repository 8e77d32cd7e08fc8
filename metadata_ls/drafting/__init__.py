"""Proposes the content of metadata entries, for every feature that writes one.

A proposed entry is called a draft. Start reading at `drafter.py`.
"""
