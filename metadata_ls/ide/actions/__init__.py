"""The edits that an editor offers on a finding or an entry."""
