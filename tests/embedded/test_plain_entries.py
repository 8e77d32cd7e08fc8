"""The quick look at an MLIR entry or a signature hides no finding of any rule."""

import copy
import json
import random

from metadata_ls.checker import runner
from metadata_ls.checker.rule import Context
from metadata_ls.rules.mlir.mlir_strings import is_plain_entry
from metadata_ls.rules.pytorch import is_bare_signature
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.embedded import mutations
from tests.support import parse, reports

KEYS = ["name", "type", "category", "default", "inputs", "attributes", "schema", "version", "typo"]
VALUES = [None, 0, True, "", [], {}, [{}], "input0", "arg1", "lhs", "a b", " a", "Tensor[]", "int"]


def changed(entry, chance):
    """With one key or item anywhere in it removed, added, repeated, replaced or mistyped."""
    holder = entry = copy.deepcopy(entry)
    while True:
        step = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[step], dict | list) or chance.random() < 0.2:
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


def test_the_findings_are_the_same_without_it(monkeypatch):
    chance = random.Random(4)
    entries = chance.sample(mutations.shipped("mlir"), 1200)
    file = parse(json.dumps([changed(one, chance) for one in entries]), "mlir")
    verdicts = []

    def noted(context, operator):
        verdicts.append(is_plain_entry(context, operator))
        return verdicts[-1]

    def findings(quick_look):
        monkeypatch.setattr(runner, "is_plain_entry", quick_look)
        return [(one.span, one.code, one.message) for one in reports(file)]

    with_it = findings(noted)
    monkeypatch.setattr("metadata_ls.rules.mlir.mlir_strings._has_plain_members", lambda *_: False)
    assert with_it == findings(lambda *_: False)
    assert min(verdicts.count(True), len(with_it)) > 200


def test_and_without_the_one_at_a_signature(monkeypatch):
    chance = random.Random(4)
    names = [one["name"] for one in chance.sample(mutations.shipped("pytorch"), 1200)]
    file = parse([{"name": mutations.mistyped(one, chance)} for one in names], "pytorch")
    context = Context(file, file.loader, DEFAULT_CONFIG)
    assert sum(is_bare_signature(context, one) for one in file.operators) > 200
    with_it = [(one.span, one.code) for one in reports(file)]
    monkeypatch.setattr(runner, "is_bare_signature", lambda *_: False)
    assert with_it == [(one.span, one.code) for one in reports(file)]
