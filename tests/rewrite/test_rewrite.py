import json
import os
import shutil
import subprocess

import pytest

from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.sort import move_edits, sort_edits
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish
from tests.support import findings, parse

NEAT = """  {
    "name": "A",
    "inputs": [
      { "name": "x" },
      { "name": "y" }
    ]
  }"""
SLOPPY = '{"name":"B",\n\n"attributes":[{"name":"\\u00e9" ,\n"default":[1.0,1e-05]}],"inputs":[]}'
TIDIED = """  {
    "name": "B",
    "attributes": [
      { "name": "\\u00e9", "default": [ 1.0, 1e-05 ] }
    ],
    "inputs": []
  }"""


def formatted(text, framework="caffe", within=None):
    return apply_edits(text, finish(format_edits(parse(text, framework), within)))


@pytest.mark.parametrize("framework", ["caffe", "onnx"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_sloppy_entry_comes_out_like_its_neighbours(framework, newline, end):
    before, after = (
        f"[\n{NEAT},\n{second}\n]{end}".replace("\n", newline) for second in (SLOPPY, TIDIED)
    )
    assert formatted(before, framework) == after


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_an_expanded_file_stays_expanded(indent):
    entries = [json.loads(NEAT), {"name": "B", "inputs": [{"name": "z"}]}]
    neat = json.dumps(entries, indent=indent)
    assert formatted(neat[: neat.rindex("},") + 2] + json.dumps(entries[1]) + "]") == neat


def test_one_long_pasted_list_does_not_change_the_layout():
    pasted = json.dumps([{"name": "B", "inputs": [{"name": "z"}] * 9}], indent=2)
    assert formatted(f"[\n{NEAT},\n{NEAT},{pasted[1:]}").count('{ "name": "z" }') == 9


def test_format_keeps_comments_and_the_title():
    text = 'title\n[ // first\n// second\n{"name": "A", /* third */\n'
    text += '"inputs": [{"name": "x" // fourth\n}]}]'
    assert formatted(text) == (
        'title\n[ // first\n  // second\n  {\n    "name": "A", /* third */\n    "inputs": [\n'
        '      {\n        "name": "x" // fourth\n      }\n    ]\n  }\n]'
    )


@pytest.mark.parametrize("indent", ["", "  ", "\t"])
@pytest.mark.parametrize(
    "entry",
    [
        '{ "name": "A",    "category": "Pool", "inputs": [ { "name": "x" } ] }',
        '{"name":"A","inputs":[{"name":"x"}]}',
    ],
)
def test_one_entry_a_line_is_a_layout(indent, entry):
    text = "[\n" + ",\n".join([indent + entry] * 3) + "\n]\n"
    assert formatted(text) == text
    assert formatted(text.replace(f",\n{indent}", ",\n     ", 1)) == text


@pytest.mark.parametrize(("opener", "closer"), [("{ ", " }"), ("{", "}")])
def test_migration_keeps_one_entry_a_line(opener, closer):
    old = f'[\n  {opener}"name": "A", "schema": {opener}"category": "Pool"{closer}{closer}\n]'
    new = f'[\n  {opener}"name": "A", "category": "Pool"{closer}\n]'
    assert apply_edits(old, finish(migrate(parse(old))).edits) == new


def test_members_that_comments_expand_do_not_change_the_layout():
    members = '{ "name": "a" /* why */ },\n      { "name": "b" }'
    text = f'[\n  {{\n    "name": "A",\n    "inputs": [\n      {members}\n    ]\n  }}\n]'
    once = formatted(text)
    assert '{ "name": "b" }' in once and formatted(once) == once


def test_a_range_formats_only_its_entries():
    text = f"[\n{NEAT},\n{SLOPPY},\n{SLOPPY}\n]"
    start = text.index(SLOPPY)
    assert (
        formatted(text, within=Span(start + 3, start + 5)) == f"[\n{NEAT},\n{TIDIED},\n{SLOPPY}\n]"
    )


def test_edits_are_small():
    text = f"[\n{NEAT},\n{NEAT.replace('{ ', '{', 1)}\n]"
    assert [(e.end - e.start, e.text) for e in finish(format_edits(parse(text)))] == [(0, " ")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('[\n{"name" "A"}]', "syntax error on line 2"),
        ("", "empty"),
        ("{}", "not an array"),
        ("[{}", "`]`"),
    ],
)
def test_a_faulty_file_is_left_alone_with_the_reason(text, reason):
    with pytest.raises(RefusedError, match=reason):
        formatted(text)


def sorted_(entries, framework="caffe"):
    file = parse(entries, framework)
    return json.loads(apply_edits(file.document.buffer.text, sort_edits(file)))


def test_sorting_is_stable_and_ignores_case():
    entries = [
        {"name": name, "version": 9 - n} for n, name in enumerate(["b", "C", "a", "b", "_z"])
    ]
    assert sorted_(entries) == [entries[n] for n in (4, 2, 0, 3, 1)]


def test_sorting_keeps_the_winner_of_a_shared_identifier():
    entries = [
        {"name": name, "identifier": n} for name, n in [("Z", 1), ("M", 2), ("A", 1), ("B", 3)]
    ]
    assert [entry["name"] for entry in sorted_(entries, "ncnn")] == ["Z", "B", "M", "A"]


def test_comments_move_with_their_entry():
    text = '[\n  // b\n  {"name": "B"}, // after b\n  {"name": "A"}]'
    expected = '[\n  {"name": "A"},\n  // b\n  {"name": "B"} // after b\n]'
    assert apply_edits(text, sort_edits(parse(text))) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("heading", ["// Head", "// One\n  // Two", "/* Head */"])
def test_a_heading_stays_set_off_and_in_its_place(newline, heading):
    a, b, c = (f'// {name}\n  {{\n    "name": "{name}"\n  }}' for name in "ABC")
    before, after = (
        f"[\n  {heading}\n\n  {x},\n  {y},\n\n  {heading}\n\n  {z}\n]".replace("\n", newline)
        for x, y, z in ((c, b, a), (a, b, c))
    )
    assert formatted(before.replace(newline * 2, newline * 3)) == before
    assert apply_edits(before, sort_edits(parse(before))) == after
    bare = f'[\n  {heading}\n\n  {{\n    "name": "A"\n  }}\n]'.replace("\n", newline)
    assert formatted(bare) == bare


@pytest.mark.parametrize(
    ("names", "moved", "expected"),
    [
        ("ABDEC", "C", "ABCDE"),
        ("EABCD", "E", "ABCDE"),
        ("ADEFGHIJKLMNBC", "C", "ACDEFGHIJKLMNB"),
        ("ABCDE", "C", ""),
        ("ABDEC", "E", ""),
        ("DAEBC", "B", ""),
    ],
)
def test_an_entry_moves_only_in_a_sorted_file(names, moved, expected):
    file = parse([{"name": name} for name in names])
    edits = move_edits(file, file.by("name")[moved][0])
    after = json.loads(apply_edits(file.document.buffer.text, edits)) if edits else []
    assert "".join(entry["name"] for entry in after) == expected


def migrated(entries, framework):
    file = parse(entries, framework)
    migration = finish(migrate(file))
    return apply_edits(file.document.buffer.text, migration.edits), [
        n.text for n in migration.notes
    ]


VARIADIC = {"inputs": [{"name": "x", "option": "variadic"}]}


@pytest.mark.parametrize(
    ("framework", "old", "new"),
    [
        (
            "onnx",
            {"domain": "d", "since_version": 7, "support_level": "common"},
            {"module": "d", "version": 7},
        ),
        ("caffe2", {"support_level": "default"}, {"status": "default"}),
        ("keras", {"schema": {"package": "p"}}, {"module": "p"}),
        ("keras", {"package": "p"}, {"module": "p"}),
        ("ncnn", {"operator": 3}, {"identifier": 3}),
        ("mnn", {"operator": 3}, {"operator": 3}),
        ("tflite", VARIADIC, {"inputs": [{"name": "x", "list": True}]}),
        ("coreml", VARIADIC, {"inputs": [{"name": "x", "type": "Tensor[]"}]}),
        ("caffe", VARIADIC, VARIADIC),
        (
            "armnn",
            {"attributes": [{"name": "a", "type": "uint", "src": "a"}]},
            {"attributes": [{"name": "a", "type": "uint32"}]},
        ),
        (
            "armnn",
            {"attributes": [{"name": "a", "type": "string", "src_type": "E"}]},
            {"attributes": [{"name": "a", "type": "E"}]},
        ),
    ],
)
def test_retired_keys_and_markers_are_converted(framework, old, new):
    text, notes = migrated([{"name": "A", "schema": old}], framework)
    assert (json.loads(text), notes) == ([{"name": "A", **new}], [])
    assert findings(text, framework) == []


def test_migration_says_what_it_dropped_or_could_not_decide():
    body = {
        "bindings": [{"name": "id"}],
        "inputs": [{"name": "weights", "src": "weights"}],
        "attributes": [{"name": "pad", "src": ["top", "left"]}, {"name": "views", "src": "viewes"}],
    }
    text, notes = migrated([{"name": "A", "schema": body}], "armnn")
    attributes = json.loads(text)[0]["attributes"]
    assert [attribute["name"] for attribute in attributes] == ["top", "left", "viewes"]
    for word in ("bindings", '"pad"', "viewes", "leading"):
        assert any(word in note for note in notes)


def test_migration_refuses_to_overwrite():
    entry = {"name": "A", "category": "Pool", "schema": {"category": "Pool"}}
    assert json.loads(migrated([entry], "caffe")[0]) == [{"name": "A", "category": "Pool"}]
    with pytest.raises(RefusedError, match='"category" is both "Layer" and "Pool"'):
        migrated([entry | {"category": "Layer"}], "caffe")


OLD = """source/tflite-metadata.json

[
  // The first.
  {
    name: 'Conv2D',
    "schema": {
      "category": "Layer",
      "attributes": [
        { "name": "epsilon", "type": "float32", "default": 1e-05, "label": "\\u00e9" },
      ]
    }
  },
]
"""


def test_migration_keeps_tokens_and_layout():
    assert migrated(OLD, "tflite")[0] == (
        '[\n  {\n    "name": "Conv2D",\n    "category": "Layer",\n    "attributes": [\n'
        '      { "name": "epsilon", "type": "float32", "default": 1e-05, "label": "\\u00e9" }\n'
        "    ]\n  }\n]\n"
    )


@pytest.mark.skipif(not shutil.which("node") and "CI" not in os.environ, reason="needs Node")
def test_netron_itself_reads_a_migrated_file(netron_dir, tmp_path):
    for script in netron_dir.glob("*.js"):
        shutil.copy(script, tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    with (tmp_path / "view.js").open("a") as view:
        view.write("\nexport const Metadata = view.Metadata;\n")
    (tmp_path / "probe.js").write_text(
        """import { Metadata } from './view.js';
        const metadata = await Metadata.open({ asset: async () => process.argv[2] }, 'probe');
        const found = [metadata.type('Conv2D').category, metadata.attribute('Conv2D', 'epsilon')];
        console.log(JSON.stringify([found[0] ?? null, found[1]?.default ?? null]));"""
    )

    def seen_by_netron(text):
        command = ["node", str(tmp_path / "probe.js"), text]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    assert seen_by_netron('[{"name": "Conv2D", "schema": {"category": "Layer"}}]') == [None, None]
    assert seen_by_netron(migrated(OLD, "tflite")[0]) == ["Layer", 1e-05]


@pytest.mark.parametrize("framework", ["gguf", "mlir"])
def test_members_that_a_style_expands_itself_do_not_change_the_style(framework):
    text = '[{"name": "a", "graph": {"type": "a"}, "inputs": [{"name": {}}]}]'
    once = formatted(text, framework)
    assert '{ "type": "a" }' in once
    assert formatted(once, framework) == once
