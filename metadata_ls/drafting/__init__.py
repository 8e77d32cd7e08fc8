"""Works out what an entry should say, for every feature that writes one. Start at `drafter.py`."""
