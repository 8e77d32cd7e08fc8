"""The quick look at an MLIR entry's strings hides no finding that their parsers have."""

import copy
import json
import random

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

    def findings():
        return [(report.span, report.code, report.message) for report in reports(file)]

    with_it = findings()
    monkeypatch.setattr("metadata_ls.rules.mlir.mlir_strings._has_plain_members", lambda *_: False)
    assert with_it == findings()
    assert len(with_it) > 200
