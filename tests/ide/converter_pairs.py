"""Measures how often navigation finds the operator that a public model converter maps to.

Run it as `python -m tests.ide.converter_pairs`.
"""

import csv
from collections import Counter
from pathlib import Path

from metadata_ls.ide.navigation.equivalents import ranked
from metadata_ls.text.spelling import letters
from metadata_ls.workspace.matches import Match, referred, relatives
from tests.ide.shipped import cursor_on, others


def pairs(part):
    path = Path(__file__).parents[1] / "data" / "converter_pairs.tsv"
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [row for row in csv.DictReader(lines, delimiter="\t") if row["part"] == part]


def is_found(pair):
    """Tells whether Go to Definition, and whether Find References, leads to the pair's target."""
    is_member = pair["kind"] == "member"
    at = cursor_on(pair["framework"], pair["name"], pair["member"] if is_member else "")
    own, files = Match(at.file, at.operator), others(pair["framework"])
    defined = [(found.match, found.member) for found in ranked(own, at.member, files)]
    target = [file for file in files if file.title == pair["to_framework"]]
    if is_member:
        listed = relatives(*own, target).member_everywhere(own, at.member)
    else:
        listed = [(match, None) for match in referred(*own, target)]
    wanted = pair["to_framework"], pair["to_name"], pair["to_member"]
    return [
        any(
            wanted == (match.file.title, match.name, same.name if same else "-")
            for match, same in places
        )
        for places in (defined, listed)
    ]


def measure(part):
    """Counts the pairs of each kind, and how many Go to Definition and Find References find."""
    counts = {}
    for pair in pairs(part):
        kinds = [pair["kind"]]
        if letters(pair["member"]) != letters(pair["to_member"]):
            kinds.append("renamed member")
        by_definition, by_references = is_found(pair)
        for kind in kinds:
            count = counts.setdefault(kind, Counter())
            count.update(pairs=1, definition=int(by_definition), references=int(by_references))
    return counts


if __name__ == "__main__":
    for part in ("tune", "held"):
        for kind, count in sorted(measure(part).items()):
            shares = [
                f"{way} {count[way] / count['pairs']:.1%}" for way in ("definition", "references")
            ]
            print(part, kind, count["pairs"], *shares, sep="\t")
