"""Parses the JavaScript and CSS of a loader. `questions` lists all that can be learnt."""
