"""Merges small files, and resolves conflict markers as a person would."""

import json
import re
from itertools import product

from metadata_ls.changes.three_way.markers import MarkerStyle
from metadata_ls.changes.three_way.merge import merge
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import LoaderFolder
from metadata_ls.text.steps import finish

CONFLICT = re.compile(
    r"^<{7} \S+\r?\n(?P<ours>.*?)(?:^\|{7} \S+\r?\n.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7} \S+\r?\n",
    re.DOTALL | re.MULTILINE,
)


def as_text(version, indent=2):
    return version if isinstance(version, str) else json.dumps(version, indent=indent) + "\n"


def merged(base, ours, theirs, framework="caffe", shows_base=False):
    def parse(text):
        return MetadataFile.parse_in_steps(text, f"{framework}-metadata.json", None, LoaderFolder())

    result = finish(merge(Three(base, ours, theirs).each(as_text), parse))
    text, conflicts = result.marked(MarkerStyle(shows_base=shows_base))
    assert conflicts == len(CONFLICT.findall(text))
    return text


def resolved(text, *sides):
    """Resolves each conflict by choosing the next of `sides`, and parses the result.

    The last of `sides` is chosen in all further conflicts.
    """
    choices = iter(sides)
    chosen = CONFLICT.sub(lambda conflict: conflict[next(choices, sides[-1])], text)
    return json.loads(chosen.removeprefix("\ufeff"), object_pairs_hook=_without_repeats)


def every_resolution(text):
    count = min(len(CONFLICT.findall(text)), 4)
    return [resolved(text, *sides, "ours") for sides in product(("ours", "theirs"), repeat=count)]


def _without_repeats(pairs):
    assert len(dict(pairs)) == len(pairs), pairs
    return dict(pairs)


def wrapped(entries):
    return [
        {"name": entry["name"], "schema": {key: entry[key] for key in entry if key != "name"}}
        for entry in entries
    ]
