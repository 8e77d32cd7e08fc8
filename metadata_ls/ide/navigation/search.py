"""Fuzzy search for operators in all frameworks."""

import heapq
import re

from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match, newest

MOST_RESULTS = 200


def search(query: str, files: list[MetadataFile], most: int = MOST_RESULTS) -> Steps[list[Match]]:
    """Finds operators whose names contain the query's letters in order, the best match first.

    If a word of the query names a framework, as in "onnx conv", only that framework is searched.
    """
    typed = query[:200].split()
    words = [word.lower() for word in typed]
    for word in words:
        if named := [file for file in files if file.title == word]:
            files = named
            words.remove(word)
            break
    wanted = letters("".join(words))
    in_order = re.compile("".join(f"[^{char}]*+{char}" for char in map(re.escape, wanted)))
    ranked = []
    for number, file in enumerate(files):
        for name in list(map(str, (yield from file.build("name")))):
            if in_order.match(name.lower()) and _own_entries(file, name):
                rank = _rank(wanted, name), len(name), name not in typed
                ranked.append((rank, name, file.title, number))
                yield
    best = heapq.nsmallest(most, ranked)
    found = [(files[number], _own_entries(files[number], name)) for _, name, _, number in best]
    return [Match(file, newest(file, versions)) for file, versions in found if versions]


def _own_entries(file: MetadataFile, name: str) -> list[Operator]:
    """Returns the entries with this name that are in the file itself, not in its base file."""
    return [operator for operator in file.by("name")[name] if file.owns(operator.entry)]


def _rank(wanted: str, name: str) -> int:
    """Rates how well a name matches the query, from 0 (equal) to 4 (only scattered letters)."""
    whole = letters(name)
    if wanted not in whole:
        return 4
    short = letters(short_name(name))
    if wanted in (short, whole):
        return 0
    if short.startswith(wanted) or whole.startswith(wanted):
        return 1
    return 2 if wanted in short else 3
