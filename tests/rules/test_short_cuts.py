"""Tests that the checker's optimisations lose no finding, by running with and without each."""

import copy
import json
import random

import pytest

from metadata_ls.rules import registry
from tests.embedded import mutations
from tests.support import parse, reports

KEYS = ["name", "type", "category", "default", "inputs", "attributes", "schema", "version", "typo"]
VALUES = [None, 0, True, "", [], {}, [{}], "input0", "arg1", "lhs", "a b", " a", "Tensor[]", "int"]


def changed(entry, chance):
    """Returns the entry with one key or item removed, added, repeated, replaced or mistyped."""
    holder = entry = copy.deepcopy(entry)
    while True:
        step = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[step], dict | list) or not holder[step] or chance.random() < 0.2:
            break
        holder = holder[step]
    kind, value = chance.randrange(4), holder[step]
    if kind == 0:
        del holder[step]
    elif kind == 1 and isinstance(holder, dict):
        holder[chance.choice(KEYS)] = chance.choice(VALUES)
    elif kind == 1:
        holder.append(value)
    elif kind == 2 and value and isinstance(value, str):
        holder[step] = mutations.mistyped(value, chance)
    else:
        holder[step] = chance.choice(VALUES)
    return entry


def findings(file):
    return [(report.span, report.code, report.message) for report in reports(file)]


def with_changed_entries(framework, count):
    chance = random.Random(4)
    entries = chance.choices(mutations.shipped(framework), k=count)
    return parse(json.dumps([changed(entry, chance) for entry in entries]), framework)


def test_the_common_shapes_hide_no_finding_of_the_mlir_parsers(monkeypatch):
    file = with_changed_entries("mlir", 1200)
    usual = findings(file)
    for name in ("assembly_formats.is_common_format", "constraints.is_common_constraint"):
        monkeypatch.setattr(f"metadata_ls.rules.mlir.{name}", lambda *_: False)
    assert findings(file) == usual
    assert len(usual) > 200


@pytest.mark.parametrize("framework", ["mlir", "pytorch", "gguf", "tflite", "ncnn"])
def test_entries_have_the_same_findings_alone_as_in_a_batch(monkeypatch, framework):
    file = with_changed_entries(framework, 300)
    usual = findings(file)
    monkeypatch.setattr("metadata_ls.checker.runner._BATCH_CHARACTERS", 1)
    assert findings(file) == usual
    assert usual


@pytest.mark.parametrize("framework", ["mlir", "pytorch", "gguf", "tflite", "ncnn", "tf"])
def test_a_check_finds_nothing_in_an_entry_without_its_keys(monkeypatch, framework):
    """To save time, a check is skipped for entries that lack the keys listed in NEEDED_KEYS.

    If this test fails, that list lacks a key, and the check misses faults.
    """
    examples = [rule.bad for rule in registry.RULES.values() if rule.framework == framework]
    files = [with_changed_entries(framework, 300), *(parse(text, framework) for text in examples)]
    usual = list(map(findings, files))
    for check in list(registry.NEEDED_KEYS):
        monkeypatch.delitem(registry.NEEDED_KEYS, check)
    assert list(map(findings, files)) == usual
    assert any(usual)
