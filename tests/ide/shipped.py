"""Loads the metadata files that Netron ships, once for all hover and navigation tests."""

import importlib.util
from functools import cache
from pathlib import Path

from metadata_ls.ide.cursor import cursor_at
from metadata_ls.workspace.matches import newest
from tests.support import parse


@cache
def shipped():
    folder = Path(importlib.util.find_spec("netron").origin).parent
    paths = sorted(folder.glob("*-metadata.json"))
    files = [parse(path.read_text("utf-8"), path.name, folder) for path in paths]
    return {file.title: file for file in files}


def others(framework):
    return [file for title, file in shipped().items() if title != framework]


def cursor_on(framework, name, member=""):
    """Returns a cursor on the name of an operator's newest entry, or of its attribute or input."""
    file = shipped()[framework]
    operator, path = newest(file, file.by("name")[name]), ("name",)
    if member:
        members = file.body(operator).members("inputs", "operands", "attributes", "outputs")
        path = next(candidate for candidate in members if candidate.name == member).path("name")
    return cursor_at(file, file.document.locate(operator.entry, path).start + 1)
