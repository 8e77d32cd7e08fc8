"""Tests the findings beside an old loader that reads only each entry's `schema` object."""

import json
import subprocess

import pytest

from tests.support import findings, fixed

UNGUARDED = "item.schema.name = item.name; this.types.set(item.name, item.schema);"
GUARDED = f"if (item && item.name && item.schema) {{ {UNGUARDED} }}"
STRAY = {"name": "Abs", "category": "Shape", "schema": {}}
WRAPPED = {"name": "Abs", "schema": {"category": "Shape"}}


def script(load):
    return f"""
    var fw = {{}};
    fw.Metadata = class {{
        constructor(data) {{
            this.types = new Map();
            for (const item of JSON.parse(data)) {{ {load} }}
        }}
    }};
    """


@pytest.fixture
def beside(tmp_path):
    def write(load):
        (tmp_path / "tflite.js").write_text(script(load))
        return "tflite", tmp_path

    return write


@pytest.mark.parametrize("load", [GUARDED, UNGUARDED])
def test_a_key_beside_the_wrapper_is_moved_into_it(beside, load):
    where = beside(load)
    assert findings([STRAY], *where) == [("missing-wrapper", "warning", '"category"')]
    assert fixed([STRAY], *where) == json.dumps([WRAPPED], indent=2)
    assert fixed(json.dumps([STRAY]), *where) == json.dumps([WRAPPED])


def test_moving_keeps_every_token(beside):
    attributes = '"attributes": [{"name": "\\u0061", "default": 1e-05}]'
    text = f'[{{"name": "A", "schema": {{"category": "Pool"}}, {attributes}}}]'
    moved = f'[{{"name": "A", "schema": {{{attributes}, "category": "Pool"}}}}]'
    assert fixed(text, *beside(GUARDED)) == moved


def test_of_a_key_on_both_levels_only_an_equal_one_is_removed(beside):
    where = beside(GUARDED)
    assert json.loads(fixed([WRAPPED | {"category": "Shape"}], *where)) == [WRAPPED]
    clashing = [WRAPPED | {"category": "Pool"}]
    assert findings(clashing, *where) == [("missing-wrapper", "warning", '"category"')]
    assert json.loads(fixed(clashing, *where, unsafe=True)) == clashing


@pytest.mark.parametrize(
    "load",
    [
        f"{UNGUARDED} item.schema.category = item.category;",
        "this.types.set(item.name, Object.assign(item, item.schema));",
    ],
)
def test_a_key_that_the_loader_may_take_from_outside_is_left(beside, load):
    assert findings([STRAY], *beside(load)) == []


@pytest.mark.parametrize(
    "load",
    [
        UNGUARDED,
        GUARDED,
        "const inner = item.schema; inner.name = item.name;",
        "const inner = item.schema; if (!inner) continue; inner.name = item.name;",
        "this.types.set(item.name, item.schema);",
        "this.types.set(item.name, item.schema?.category);",
        f"try {{ {UNGUARDED} }} catch {{}}",
        f"if ('schema' in item) {{ {UNGUARDED} }}",
        f"if (item.hasOwnProperty('schema')) {{ {UNGUARDED} }}",
    ],
)
def test_an_entry_without_the_wrapper_is_an_error_just_where_node_throws(beside, load, needs_node):
    entries = [{"name": "Abs", "category": "Shape"}, {"name": "Add"}]
    program = f"{script(load)} new fw.Metadata({json.dumps(json.dumps(entries))});"
    throws = b"TypeError" in subprocess.run(["node", "-e", program], capture_output=True).stderr
    severities = [severity for _, severity, _ in findings(entries, *beside(load))]
    assert severities == (["error", "error"] if throws else ["warning"])


def test_the_fix_wraps_every_entry_on_which_the_loader_throws(beside):
    entries = [{"name": "Abs", "category": "Shape"}, {"name": "Add"}]
    after = json.loads(fixed(entries, *beside(UNGUARDED)))
    assert after == [WRAPPED, {"name": "Add", "schema": {}}]


def test_a_flat_entry_is_not_told_to_add_keys_that_the_old_loader_drops(tmp_path):
    (tmp_path / "onnx.js").write_text(script(UNGUARDED))
    assert findings([{"name": "Abs"}], "onnx", tmp_path) == [("missing-wrapper", "error", '"Abs"')]
