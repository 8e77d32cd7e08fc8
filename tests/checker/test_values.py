"""Fixes keep Netron's real values. Python's own JSON decoder is the judge, not the guard."""

import json
import random
import re
from functools import cache

import pytest

from tests.embedded import mutations
from tests.support import fixed, is_json, parse, reports

BARE = [r"\alpha", r"\d+", r"\sum", r"\(x\)", r"\xi"]


def descriptions_in(value):
    if isinstance(value, dict):
        if isinstance(value.get("description"), str):
            yield value["description"]
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        yield from descriptions_in(child)


@cache
def descriptions():
    """Those that need an escape, which are the ones at risk."""
    files = map(mutations.shipped, ("onnx", "keras", "sklearn", "caffe2", "tf"))
    found = {text for entries in files for text in descriptions_in(entries)}
    return sorted(text for text in found if len(text) < 3000 and "\\" in json.dumps(text))


def with_bare_backslash(description, chance):
    """The string as someone leaves it who pastes TeX into it, and the value that they mean."""
    place = chance.choice([0, *(blank.end() for blank in re.finditer(" ", description))])
    before, pasted, after = description[:place], chance.choice(BARE) + " ", description[place:]
    return json.dumps(before)[:-1] + pasted + json.dumps(after)[1:], before + pasted + after


def entry_lines(tokens):
    return [f'{{ "name": "Op{n}", "description": {token} }}' for n, token in enumerate(tokens)]


def pasted_entries():
    chance = random.Random(18)
    pairs = [with_bare_backslash(text, chance) for text in chance.sample(descriptions(), 300)]
    return entry_lines(token for token, _ in pairs), [meant for _, meant in pairs]


def fixed_lines(entries, **options):
    return fixed("[\n" + ",\n".join(entries) + "\n]", **options)[2:-2].split(",\n")


def test_a_safe_fix_gives_the_meant_description_or_leaves_it():
    entries, meant = pasted_entries()
    mended = 0
    for old, new, description in zip(entries, fixed_lines(entries), meant, strict=True):
        if new != old:
            assert json.loads(new)["description"] == description
            assert len(new) - len(old) <= 2
            mended += 1
    assert 280 < mended < len(entries)


def test_a_guess_keeps_the_line_breaks_of_real_descriptions():
    entries, meant = pasted_entries()
    for new, description in zip(fixed_lines(entries, unsafe=True), meant, strict=True):
        assert json.loads(new)["description"].count("\n") == description.count("\n")


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_safe_fixes_around_a_description_keep_all_values_in_their_order(is_wrapped):
    chance = random.Random(18)
    texts, meant = [], []
    for number, description in enumerate(chance.sample(descriptions(), 150)):
        token = json.dumps(description, ensure_ascii=chance.random() < 0.5)
        if chance.random() < 0.5:
            token = "'" + token[1:-1].replace("'", "\\'") + "'"
        spelling, value = chance.choice([(".5", 0.5), ("+2.", 2), ("0x1F", 31), ("-1e-05", -1e-5)])
        member = f"{{ name: 'k ', default: [{spelling}, 1,], description: {token} }}"
        body = f"category: 'pool', description: {token}, attributes: [{member}],"
        body = f"schema: {{ {body} }}" if is_wrapped else body
        texts.append(f'{{ "name": "Op{number}", {body} }}')
        attribute = {"name": "k", "default": [value, 1], "description": description}
        fields = {"category": "Pool", "description": description, "attributes": [attribute]}
        meant.append({"name": f"Op{number}"} | fields)
    after = fixed("[\n" + ",\n".join(texts) + "\n]")
    if is_wrapped:
        after = fixed(after)
    assert is_json(after)
    in_order = {"object_pairs_hook": list}
    assert json.loads(after, **in_order) == json.loads(json.dumps(meant), **in_order)


# Each way to mistype a number or a list, and what the result must hold if there is a fix at all.
SIGNATURE_MISTAKES = [
    (r"=0\.5\b", "=.5", "=0.5"),
    (r"=-1\b", "=\u22121", "=-1"),
    (r"=1\b(?!e|\.)", "=1/2", None),
    (r"=1e-0", "=1E-0", None),
    (r"Tensor\[\] ", "Tensor] ", "Tensor[] "),
    (r"Tensor\[\] ", "Tensors ", "Tensor[] "),
    (r"int\[2\] ", "int[2 ", "int[2] "),
]


@pytest.mark.parametrize(("pattern", "mistake", "meant"), SIGNATURE_MISTAKES)
def test_an_unsafe_fix_keeps_the_numbers_and_lists_of_real_signatures(pattern, mistake, meant):
    names = [entry["name"] for entry in mutations.shipped("pytorch")]
    sound = [name for name in names if re.search(pattern, name)]
    sound = random.Random(18).sample(sound, min(len(sound), 10))
    entries = [{"name": re.sub(pattern, mistake, name, count=1)} for name in sound]
    assert len(reports(parse(entries, "pytorch"))) >= len(entries) > 0
    after = json.loads(fixed(entries, "pytorch", unsafe=True))
    for name, before, entry in zip(sound, entries, after, strict=True):
        assert entry["name"] in (before["name"], meant and name)
