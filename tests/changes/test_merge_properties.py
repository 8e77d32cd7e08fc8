"""Whatever both sides do to a file, and in whatever layout, a merge loses none of it."""

import copy
import json
import random
from itertools import count

import pytest

from tests.changes.merging import CONFLICT, as_text, every_resolution, merged, resolved, wrapped

ABSENT = "absent"


class Author:
    """Writes and edits entries. Each name and value is unique, so that it can be traced."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self._numbers = count()

    def word(self):
        return f"{self.random.choice('abcxyz')}{next(self._numbers)}."

    def member(self):
        return {"name": self.word(), "type": self.word()}

    def entry(self):
        entry = {"name": self.word(), "category": self.word()}
        for key in self.random.sample(["attributes", "inputs"], self.random.randint(0, 2)):
            entry[key] = [self.member() for _ in range(self.random.randint(0, 3))]
        return entry

    def edited(self, entries):
        entries = copy.deepcopy(entries)
        for _ in range(self.random.randint(0, 4)):
            lists = [value for entry in entries for value in entry.values() if type(value) is list]
            items = self.random.choice([entries, *lists])
            place = self.random.randrange(len(items) or 1)
            match self.random.choice("+-~~?") if items else "+":
                case "+":
                    new = self.entry() if items is entries else self.member()
                    items.insert(self.random.randint(0, len(items)), new)
                case "-":
                    del items[place]
                case "~":
                    key = self.random.choice(["category", "type", "description"])
                    if not items[place].pop(key, None) or self.random.random() < 0.7:
                        items[place][key] = self.word()
                case "?":
                    self.random.shuffle(items)
        return entries

    def layout(self):
        choice = self.random.choice
        return choice([list, wrapped]), choice([2, 4, "\t", None]), choice(["\n", "\r\n"])


def written(entries, layout):
    form, indent, newline = layout
    return as_text(form(entries), indent).replace("\n", newline)


def flat(entry):
    return {key: entry[key] for key in entry if key != "schema"} | entry.get("schema", {})


def facts(items, path=()):
    """Maps the path of each value to the value. In a path, list items go by name, not index."""
    found = {}
    for item in map(flat, items):
        assert (*path, item["name"], "name") not in found
        for key, value in item.items():
            inner = (*path, item["name"], key)
            found |= facts(value, inner) if isinstance(value, list) else {inner: value}
    return found


def changes(before, after):
    return {
        path: after.get(path, ABSENT)
        for path in before | after
        if before.get(path, ABSENT) != after.get(path, ABSENT)
    }


def input_names(entries):
    return {
        entry["name"]: [slot["name"] for slot in flat(entry).get("inputs", [])] for entry in entries
    }


def may_conflict(base, ours, theirs):
    """True if both changed one value, one changed what the other removed, or both moved inputs."""
    our_changes, their_changes = (changes(facts(base), facts(side)) for side in (ours, theirs))
    for own, other in ((our_changes, their_changes), (their_changes, our_changes)):
        removed = [path[:-1] for path in own if path[-1] == "name" and own[path] == ABSENT]
        for path, value in other.items():
            is_in_removed = any(path[: len(gone)] == gone for gone in removed)
            if own.get(path, value) != value or is_in_removed:
                return True
    for remover, other in ((ours, theirs), (theirs, ours)):
        removed = input_names(base).keys() - input_names(remover).keys()
        if any(entry["name"] in removed and entry not in base for entry in other):
            return True
    before, our_inputs, their_inputs = map(input_names, (base, ours, theirs))
    return any(
        before[name] not in (our_inputs.get(name), their_inputs.get(name)) for name in before
    )


@pytest.mark.parametrize("batch", range(6))
def test_nothing_is_lost(batch):
    conflicted = 0
    for seed in range(100 * batch, 100 * batch + 100):
        author = Author(seed)
        base = [author.entry() for _ in range(author.random.randint(0, 4))]
        versions = base, author.edited(base), author.edited(base)
        usual = author.layout()
        layouts = [usual] + [author.random.choice([usual, author.layout()]) for _ in range(2)]
        result = merged(*map(written, versions, layouts), shows_base=seed % 2)
        before, *sides = map(facts, versions)
        our_changes, their_changes = (changes(before, side) for side in sides)
        untouched = {path: before[path] for path in before.keys() - {*our_changes, *their_changes}}
        for resolution in every_resolution(result):
            assert untouched.items() <= facts(resolution).items(), (seed, result)
        for side, own_changes in (("ours", our_changes), ("theirs", their_changes)):
            text = json.dumps(resolved(result, side))
            assert all(value in text for value in set(own_changes.values()) - {ABSENT}), seed
        if CONFLICT.search(result):
            conflicted += 1
            assert may_conflict(*versions), (seed, result)
        else:
            assert changes(before, facts(json.loads(result))) == our_changes | their_changes, seed
            for name, inputs in input_names(json.loads(result)).items():
                written_by_a_side = [input_names(side).get(name) for side in versions[1:]]
                assert inputs in written_by_a_side, (seed, result)
    assert 0 < conflicted < 50
