"""What is typed in every editor, and what the file must then hold.

`cases.py FOLDER` makes that folder a workspace with a file for each case, and prints the table as
JSON. With ONLY set to a pattern, it takes the cases whose names match.
"""

import json
import os
import re
import shutil
import sys
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

CARET = "‸"
ASK = ("ask", "")
"""The editor's key for completion."""


def press(text):
    return "type", text


def choose(label):
    """Selects and accepts an item of a list that is open, or that opens by itself."""
    return "choose", label


def see(label):
    return "see", label


@dataclass
class Case:
    name: str
    before: str
    steps: list
    after: str
    framework: str = "caffe"
    needs_snippets: bool = False


# Beside the files of the cases, as the source of operators and members.
OTHER_FILES = {
    f"{framework}-metadata.json": json.dumps(
        [
            {
                "name": "Conv",
                "category": "Layer",
                "attributes": [{"name": "group", "type": "int32", "default": 1}],
                "inputs": [{"name": "data"}, {"name": "filter"}],
            },
            {"name": "Relu", "category": "Activation"},
        ]
    )
    for framework in ("mindir", "om")
}

FIRST = """  {
    "name": "First",
    "inputs": [
      { "name": "x" }
    ]
  }"""
LAST = '  {\n    "name": "Last"\n  }'
CONV = """  {
    "name": "Conv",
    "category": "Layer",
    "inputs": [
      { "name": "data" },
      { "name": "filter" }
    ]
  }"""
GROUP = '{ "name": "group", "type": "int32" }'
ATTRIBUTES = f'"attributes": [\n      {GROUP}\n    ]'
REDUCE_ANY = """  {
    "name": "ReduceAny",
    "description": %s,
    "inputs": [
      { "name": "input" },
      { "name": "reduction_indices" }
    ],
    "outputs": [
      { "name": "output" }
    ],
    "attributes": [
      { "name": "keep_dims", "type": "boolean", "default": false }
    ]
  }"""
MISH = """  {
    "name": "Mish",
    "category": "Activation",
    "inputs": [
      { "name": "x" }
    ]
  }"""
POOL = '"category": "Pool"'


def between(text):
    return f"[\n{FIRST},\n{text}\n{LAST}\n]\n"


def entry(text, name="Conv"):
    return between(f'  {{\n    "name": "{name}",\n    {text}\n  }},')


def member(text):
    return entry(f'"attributes": [\n      {text}\n    ]')


def values():
    for begun in ('"‸"', '"‸', '"Po‸l"', '"Po‸', '‸"Po"', "‸", "Po‸"):
        steps = [ASK, choose("Pool")]
        yield Case(f"value {begun}", entry(f'"category": {begun}'), steps, entry(POOL))
    steps = [press('"'), choose("Layer")]
    yield Case("value typed", entry('"category": ‸'), steps, entry('"category": "Layer"'))
    steps = [press('"'), see("Layer"), press("Po"), choose("Pool")]
    yield Case("value narrowed", entry('"category": ‸'), steps, entry(POOL))
    line = '{ "name": "é😀", "type": %s, "visible": false }'
    steps = [ASK, choose("float32[]")]
    yield Case("value mid-line", member(line % '"floa‸t"'), steps, member(line % '"float32[]"'))


def keys():
    for begun in ('"‸"', '"cat‸"', '"cat‸', "cat‸", "‸"):
        steps = [ASK, choose("category"), choose("Layer")]
        yield Case(f"key {begun}", entry(begun), steps, entry('"category": "Layer"'))
    steps = [ASK, choose("category")]
    yield Case("key renamed", entry('"cat‸gory": "Pool"'), steps, entry(POOL))
    steps = [press('"'), choose("attributes"), choose("group")]
    yield Case("key then member", entry("‸"), steps, entry(ATTRIBUTES))
    steps = [ASK, choose("category"), choose("Layer")]
    after = entry('"description": "",\n    "category": "Layer",\n    "outputs": []')
    before = entry('"description": ""\n    "cat‸"\n    "outputs": []')
    yield Case("key without commas", before, steps, after)
    steps = [ASK, choose("type"), choose("int32")]
    before, after = member('{ "name": "k", "ty‸ }'), member('{ "name": "k", "type": "int32" }')
    yield Case("key unclosed in a member", before, steps, after)
    for kind, typed in (("int32", "5"), ("boolean", "true")):
        start = f'{{ "name": "k", "type": "{kind}", '
        steps = [ASK, choose("default"), press(typed)]
        after = member(f'{start}"default": {typed} }}')
        yield Case(f"key default {kind}", member(start + '"def‸" }'), steps, after, "caffe", True)


def members():
    for begun in ("[‸]", "[‸", '["‸"]', "[gr‸]", "[\n      ‸\n    ]"):
        steps = [ASK, choose("group")]
        yield Case(f"member {begun!r}", entry(f'"attributes": {begun}'), steps, entry(ATTRIBUTES))
    steps = [press("["), choose("group")]
    yield Case("member typed", entry('"attributes": ‸'), steps, entry(ATTRIBUTES))
    steps = [press("{"), choose("name"), choose("group")]
    after = member(f'{{ "name": "k" }},\n      {GROUP}')
    yield Case("member by braces", member('{ "name": "k" }\n      ‸'), steps, after)
    steps = [ASK, choose("inputs"), choose("data"), press("\n"), ASK, choose("filter")]
    after = entry('"inputs": [\n      { "name": "data" },\n      { "name": "filter" }\n    ]')
    yield Case("member after the first", entry('"inp‸"'), steps, after)
    steps = [ASK, choose("group")]
    yield Case("member name", member('{ "name": "gr‸p" }'), steps, member(GROUP))


def operators():
    for begun in ("  Conv‸", '  "Co‸"', '  "Co‸', "  ‸", "‸", "        Co‸"):
        steps = [ASK, choose("Conv")]
        yield Case(f"operator {begun!r}", between(begun), steps, between(CONV + ","))
    before, after = f"[\n{FIRST}‸\n]\n", f"[\n{FIRST},\n{CONV}\n]\n"
    yield Case("operator last", before, [press("\n"), ASK, choose("Conv")], after)
    yield Case("operator on the line of another", before, [ASK, choose("Conv")], after)
    relu = between('  {\n    "name": "Relu"\n  },')
    steps = [press("{"), choose("name"), choose("Relu")]
    yield Case("operator by braces", between("  ‸"), steps, relu)
    yield Case(
        "operator empty", between("  ‸"), [ASK, choose("new operator"), choose("Relu")], relu
    )
    before, after = entry(POOL, "Re‸u"), entry(POOL, "Relu")
    yield Case("operator name", before, [ASK, choose("Relu")], after)
    steps = [press('"Conv'), choose("Conv")]
    yield Case("operator typed quickly", between("  ‸"), steps, between(CONV + ","))
    steps = [ASK, choose("my:gather (new operator)")]
    after = between('  {\n    "name": "my:gather"\n  },')
    yield Case("operator with a colon", between("  my:gather‸"), steps, after)


def signatures():
    def named(name):
        return f'[\n  {{\n    "name": "aten::abs(Tensor self) -> Tensor"\n  }},\n  {name}\n]\n'

    steps = [ASK, choose("mish (new operator)")]
    after = named('{\n    "name": "aten::mish(Tensor self) -> Tensor"\n  }')
    yield Case("signature", named("mish‸"), steps, after, "pytorch")


def graphs():
    def blocks(type_and_category):
        nodes = [
            '{ "name": "a", "type": "RMS_NORM", "category": "Normalization" }',
            f'{{ "name": "b", "type": {type_and_category}, "tensors": [ "c" ] }}',
        ]
        return entry('"graph": { "blocks": [\n      ' + ",\n      ".join(nodes) + "\n    ] }")

    before = blocks('"RM‸", "category": "Layer"')
    after = blocks('"RMS_NORM", "category": "Normalization"')
    yield Case("graph type", before, [ASK, choose("RMS_NORM")], after, "gguf")

    def architecture(nodes):
        known = '{ "name": "old", "graph": { "input": [{ "name": "token_embd" }] } }'
        graph = f'{{\n      "input": [{nodes}],\n      "blocks": []\n    }}'
        return f'[\n  {known},\n  {{\n    "name": "new",\n    "graph": {graph}\n  }}\n]\n'

    after = architecture('\n        { "name": "token_embd" }\n      ')
    yield Case("graph node", architecture("‸"), [ASK, choose("token_embd")], after, "gguf")

    steps = [ASK, choose("family"), choose("decoder")]
    yield Case("graph family", entry('"fam‸"'), steps, entry('"family": "decoder"'), "gguf", True)

    steps = [ASK, choose("traits"), choose("IsolatedFromAbove")]
    after = entry('"traits": [\n      { "type": "IsolatedFromAbove" }\n    ]')
    yield Case("traits", entry('"tra‸"'), steps, after, "mlir", True)


def starters():
    after = f"[\n{CONV}\n]\n"
    for key in '[{"':
        yield Case(f"starter {key}", "‸", [press(key), choose("Conv")], after, "mnn")
    steps = [press("["), choose("Conv"), press("\n"), ASK, choose("new operator"), choose("Relu")]
    after = f'[\n{CONV},\n  {{\n    "name": "Relu"\n  }}\n]\n'
    yield Case("starter then another", "‸", steps, after, "mnn")
    steps = [ASK, choose("new operator"), choose("Relu")]
    yield Case("starter empty", "‸", steps, '[\n  {\n    "name": "Relu"\n  }\n]\n', "mnn")


def in_netron(folder):
    """A whole operator, in a copy of Netron's own files."""
    shutil.copytree(find_spec("netron").submodule_search_locations[0], folder)
    (folder / ".git").mkdir()

    def adding(framework, steps, added):
        text = (folder / f"{framework}-metadata.json").read_text(encoding="utf-8")
        # Editors add the last line end.
        head, end, tail = (text.rstrip() + "\n").partition("\n  },")
        before, after = head + end + CARET + tail, f"{head}{end}\n{added},{tail}"
        return Case(f"netron {framework}", before, [press("\n"), *steps], after, framework)

    steps = [press("ReduceA"), ASK, choose("ReduceAny")]
    dialects = json.loads((folder / "mlir-metadata.json").read_bytes())
    [source] = [entry for entry in dialects if entry["name"] == "tfl.reduce_any"]
    description = json.dumps(f"{source['summary']}\n\n{source['description']}")
    yield adding("tflite", steps, REDUCE_ANY % description)
    steps = [press("{"), choose("name"), press("Mis"), ASK, choose("Mish")]
    steps += [press(',\n"'), choose("category"), choose("Activation")]
    steps += [press(',\n"'), choose("inputs"), choose("new input"), press("x")]
    yield adding("caffe", steps, MISH)


def write_cases(folder, cases, place):
    rows = []
    for index, case in enumerate(cases):
        if not re.search(os.environ.get("ONLY", ""), case.name):
            continue
        path = folder / place.format(index=index, framework=case.framework)
        path.write_text(case.before.replace(CARET, ""), encoding="utf-8")
        lines = case.before.partition(CARET)[0].split("\n")
        rows.append(asdict(case) | {"path": str(path), "line": len(lines), "lead": lines[-1]})
    return rows


def main(folder):
    small = folder / "small"
    # It ends the editors' search for the root.
    (small / ".git").mkdir(parents=True)
    for name, text in OTHER_FILES.items():
        (small / name).write_text(text)
    cases = [*values(), *keys(), *members(), *operators(), *signatures(), *graphs()]
    cases += starters()
    rows = write_cases(small, cases, "case{index:02}-{framework}-metadata.json")
    netron = folder / "netron"
    rows += write_cases(netron, list(in_netron(netron)), "{framework}-metadata.json")
    print(json.dumps(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
