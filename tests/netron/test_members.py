"""Tests `members.toml`, which lists the synonyms among attribute and input names.

The editor features that use it are tested in `ide/navigation/test_equivalents.py`.
"""

from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.packaged import packaged_table
from tests.ide.converter_pairs import measure
from tests.ide.shipped import shipped


def test_every_scope_is_a_group_or_some_framework_s_operator():
    table = packaged_table("equivalence/members.toml")
    sections = ("choices", "inputs", "attributes", "members")
    lines = [line for section in sections for line in table[section].values()]
    labels = " ".join(lines).split()
    scopes = {scope for label in labels if "/" in label for scope in label.split("/")[0].split(",")}
    scopes.update(" ".join(table["groups"].values()).split())
    known = {concept for file in shipped().values() for concept in file.by("concept")}
    operators = scopes - set(table["groups"])
    assert {name for name in operators if known.isdisjoint(concepts("", name))} == set()


def test_the_converters_held_back_pairs_are_found():
    floors = {
        ("one", "references"): 0.985,
        ("one", "definition"): 0.88,
        ("wider", "definition"): 0.6,
        ("member", "definition"): 0.75,
    }
    counts = measure("held")
    shares = {(kind, way): counts[kind][way] / counts[kind]["pairs"] for kind, way in floors}
    assert {key: share for key, share in shares.items() if share < floors[key]} == {}
