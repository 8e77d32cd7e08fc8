"""Replays Netron's history against a fork's own edits, to see what the merge makes of them.

Run `python -m benchmarks.replay NETRON_CLONE`. For each span between two releases, and each
metadata file that Netron changed in it, the older file gets seeded edits and is merged with the
newer one. The result is compared value by value with what both sides did, which is worked out
here without the merge's own pairing. The exit code is 1 if any merge is wrong.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from metadata_ls.changes.three_way.markers import MarkerStyle, without_markers
from metadata_ls.changes.three_way.merge import merge
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.netron.loader import LoaderFolder
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.document import Document
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.steps import Steps, finish
from metadata_ls.workspace.git_merging import line_merge

# The wrappers went between 4.8.1 and 4.8.4, and keys were renamed until 7.7.
_RELEASES = (
    "3.0.0 3.5.0 4.0.0 4.4.0 4.8.1 4.8.4 5.0.0 5.1.0 5.5.0 5.8.0 6.0.0 6.5.0 7.0.0 7.3.0 7.7.0"
    " 8.0.0 8.3.0 8.6.0 8.8.0 9.0.0 9.2.1"
)
# These are a fork that has slept for years, and a change that is carried back into an old one.
_SPANS = [*pairwise(_RELEASES.split()), ("4.4.0", "9.2.1"), ("4.8.4", "4.8.1")]
_EDITS = ("category", "attribute", "member", "add", "remove") * 2

Facts = dict[tuple[Any, ...], str]
"""Facts map the path of each value to its JSON. Entries and members go by their names."""


def _git(clone: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True).stdout


def _metadata_files(clone: Path, release: str) -> dict[str, str]:
    """Maps the name of each metadata file in the release to its object id."""
    rows = map(
        str.split, _git(clone, "ls-tree", f"v{release}", "src/", "source/").decode().split("\n")
    )
    return {Path(row[3]).name: row[2] for row in rows if row and row[3].endswith("-metadata.json")}


def _facts(name: str, text: str) -> Facts:
    framework = MetadataFile.parse("[]", name).framework
    renamed, facts = renamed_keys(framework), dict[tuple[Any, ...], str]()
    seen: Counter[Any] = Counter()
    for entry in json.loads(text):
        fields = {**entry.pop(WRAPPER, {}), **entry}
        fields = {renamed.get(key, key): value for key, value in fields.items()}
        label = framework.lookup_name(fields["name"])
        key = label, fields.get("version") if framework.is_versioned else None
        seen[key] += 1
        facts.update(_facts_of(fields, (*key, seen[key])))
    return facts


def _facts_of(fields: dict[str, Any], path: tuple[Any, ...]) -> Iterator[tuple[Any, str]]:
    for key, value in fields.items():
        if key in ("attributes", "inputs", "outputs") and isinstance(value, list):
            seen: Counter[str] = Counter()
            for position, member in enumerate(value):
                seen[name := str(member.get("name"))] += 1
                place = {} if key == "attributes" else {"position": position}
                yield from _facts_of(member | place, (*path, key, name, seen[name]))
        else:
            yield (*path, key), json.dumps(value, sort_keys=True)


def _forked(name: str, base: str, upstream: str, seed: str) -> str:
    """Adds, removes and edits entries as a fork does, in the layout that the file has.

    Half of the edits go to entries that Netron goes on to change, where a merge is hardest.
    """
    file, chance = MetadataFile.parse(base, name), random.Random(seed)
    document, layout = file.document, detect_layout(file)
    later = {json.dumps(entry) for entry in json.loads(upstream)}
    names = Counter(operator.label(file.framework) for operator in file.operators)
    single = [op.entry for op in file.operators if names[op.label(file.framework)] == 1]
    chance.shuffle(single)
    changing = [entry for entry in single if json.dumps(entry.value) not in later]
    targets = dict.fromkeys(changing[: len(_EDITS) // 2] + single)
    edits = []
    for number, (kind, entry) in enumerate(zip(_EDITS, targets, strict=False)):
        value = json.loads(json.dumps(entry.value))
        fields, own = value.get(WRAPPER, value), f"Own{number}"
        span, values = document.span(entry), [value]
        if kind == "category" and (WRAPPER in value or not file.wrapped):
            fields["category"] = own
        elif kind == "attribute" and not file.framework.is_positional("attributes"):
            fields.get("attributes", []).append({"name": own, "type": "int32"})
        elif kind == "member" and (members := fields.get("inputs") or fields.get("attributes")):
            chance.choice(members)["description"] = own
        elif kind == "add":
            values = [entry.value, value | {"name": own}]
        elif kind == "remove" and entry.has_comma and json.dumps(value) in later:
            origin = document.origin(entry)
            edits.append(Edit(origin, origin + entry.length, ""))
        if values != [entry.value]:
            texts = (lay_out(json.dumps(each, ensure_ascii=False), layout) for each in values)
            edits.append(Edit(*span, f",{layout.line(1)}".join(texts)))
    return apply_edits(base, edits)


def _changes(before: Facts, after: Facts) -> dict[tuple[Any, ...], str | None]:
    return {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}


def _merged(name: str, texts: Three[str]) -> str:
    def parse(text: str) -> Steps[MetadataFile]:
        return MetadataFile.parse_in_steps(text, name, None, LoaderFolder())

    return finish(merge(texts, parse)).marked(MarkerStyle()).text


def _verdict(name: str, texts: Three[str]) -> str:
    base, ours, theirs = texts.each(lambda text: _facts(name, text))
    own, upstream = _changes(base, ours), _changes(base, theirs)
    # An own edit is orphaned if Netron has removed or renamed the entry or member that holds it.
    gone = {path[:-1] for path, value in upstream.items() if path[-1] == "name" and value is None}
    orphaned = {path for path, value in own.items() if value and {path[:3], path[:6]} & gone}
    contested = {path for path, value in own.items() if upstream.get(path, value) != value}
    contested -= orphaned
    result = _merged(name, texts)
    sides = without_markers(result)
    if sides and not contested and not orphaned:
        return "WRONG: a needless conflict"
    if contested and not sides:
        return "WRONG: a missed conflict"
    # With Netron's side of each conflict, the file must be Netron's plus the other own edits.
    # Where the merge has followed a rename, an orphaned value is found under the new name.
    with_theirs = _facts(name, sides.theirs if sides else result)
    expected = {
        path: value
        for path, value in own.items()
        if path not in contested | orphaned and theirs.get(path) != value
    }
    changes = _changes(theirs, with_theirs)
    unexpected = {changes[path] for path in changes.keys() - expected.keys()}
    if not expected.items() <= changes.items() or not unexpected <= {own[at] for at in orphaned}:
        return "WRONG: not exactly both sides' changes"
    with_ours = _facts(name, sides.ours) if sides else with_theirs
    if not {own[path] for path in contested | orphaned} <= {None, *with_ours.values()}:
        return "WRONG: an own value is lost"
    if not _has_netrons_layout(texts.theirs, sides.theirs if sides else result):
        return "WRONG: not in Netron's layout"
    if sides:
        return "conflict: both changed one value" if contested else "conflict: edited and removed"
    return "clean, across a rename" if unexpected else "clean"


def _has_netrons_layout(upstream: str, result: str) -> bool:
    """True if all entries but the few edited ones keep their bytes, and no old wrapper is left."""
    theirs, merged = (
        Counter(document.buffer.slice(*document.span(entry)) for entry in document.entries)
        for document in map(Document.parse, (upstream, result))
    )
    wrapper = f'"{WRAPPER}": {{'
    has_stray_wrapper = wrapper in result and wrapper not in upstream
    return (theirs - merged).total() <= len(_EDITS) and not has_stray_wrapper


def _conflicts_by_line(texts: Three[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        paths = Three(*(Path(folder, version) for version in Three._fields))
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return finish(line_merge(Path(folder), *paths)).conflicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of Netron, with its tags")
    clone = parser.parse_args().clone
    totals: Counter[str] = Counter()
    for old, new in _SPANS:
        before, after = _metadata_files(clone, old), _metadata_files(clone, new)
        counts: Counter[str] = Counter()
        for name in sorted(
            name for name in before if after.get(name, before[name]) != before[name]
        ):
            try:
                base, theirs = (_git(clone, "show", ids[name]).decode() for ids in (before, after))
            except subprocess.CalledProcessError:
                print(f"{old} to {new}, {name}: left out, since the clone lacks a version")
                counts["left out"] += 1
                continue
            texts = Three(base, _forked(name, base, theirs, f"{old} {name}"), theirs)
            verdict = _verdict(name, texts)
            if verdict.startswith("WRONG"):
                print(f"{old} to {new}, {name}: {verdict}")
            counts.update(["files", verdict])
            counts["in conflict by git's line merge"] += bool(_conflicts_by_line(texts))
        print(f"{old} to {new}: {dict(counts)}", flush=True)
        totals += counts
    print(f"{len(_SPANS)} spans: {dict(totals)}")
    return int(any(verdict.startswith("WRONG") for verdict in totals))


if __name__ == "__main__":
    sys.exit(main())
