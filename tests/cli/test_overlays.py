"""The commands on an overlay, and `diff`, which makes one of a fork."""

import json
import random
import shutil
from pathlib import Path

import jsonschema
import pytest

from metadata_ls.netron.schemas import load_schema
from metadata_ls.rewrite.combine import combined_text
from metadata_ls.text.steps import finish
from tests.cli.test_quiet import RELEASED
from tests.netron.test_loader import TFLITE
from tests.rules.test_old_loaders import loader
from tests.support import parse, workspace

BASE, OVERLAY = "caffe-metadata.json", "overlay-caffe-metadata.json"
AS_OVERLAY = ("diff", "--output-format", "overlay")


def combined(path):
    overlay = finish(workspace().load(path))
    return json.loads(combined_text(overlay.base, overlay))


def test_a_released_overlay_keeps_its_meaning(check, tmp_path):
    shutil.copytree(RELEASED / "overlay", tmp_path, dirs_exist_ok=True)
    path = tmp_path / "overlay-onnx-metadata.json"
    jsonschema.validate(json.loads(path.read_text()), load_schema("metadata"))
    assert check("--hints").codes == []
    blend = {"name": "Blend", "module": "ai.onnx"}
    assert combined(path) == [
        blend | {"version": 1, "category": "Layer"},
        blend
        | {"version": 2, "category": "Data", "description": "Mixes two tensors."}
        | {"inputs": [{"name": "X"}]},
        blend | {"module": "acme", "version": 2, "category": "Pool"},
    ]


def test_it_lies_on_the_installed_netron_and_uses_its_loader(check, write):
    padding = {"name": "padding", "type": "Padding", "default": "SAM"}
    write("overlay-tflite-metadata.json", [{"name": "Conv2D", "attributes": [padding]}])
    assert check("--hints").codes == ["bad-enum-default"]


def test_the_file_beside_it_comes_before_the_installed_one(check, write):
    write(OVERLAY, [{"name": "ReLU", "category": "Activation"}])
    assert check("--hints", OVERLAY).codes == ["idle-override"]
    write(BASE, [{"name": "ReLU", "category": "Pool"}])
    assert check("--hints", OVERLAY).codes == []


@pytest.mark.parametrize("base", [None, b"[\xff]"])
def test_with_nothing_to_lie_on_it_says_so(check, write, base):
    write("overlay-acme-metadata.json", [{"name": "A", "category": "pool"}])
    if base:
        write("acme-metadata.json", base)
    assert check("overlay-acme-metadata.json").codes == ["missing-base", "category-case"]


def test_fix_and_format_leave_the_base_alone(run, write):
    base = write(BASE, '[\n\t{\n\t\t"name": "A",\n\t\t"category": "pool"\n\t}\n]')
    before = base.read_text()
    path = write(OVERLAY, '[{"name":"B","category":"layer"},{"name":"A","category":"Data"}]')
    run("check", "--fix", OVERLAY)
    run("format", "--sort", OVERLAY)
    entries = [{"name": "A", "category": "Data"}, {"name": "B", "category": "Layer"}]
    assert path.read_text() == json.dumps(entries, indent="\t")
    assert base.read_text() == before


def test_a_fork_becomes_an_overlay_that_names_what_it_cannot_remove(run, write):
    kept = {"name": "Kept", "category": "Layer"}
    changed = {"name": "Changed", "category": "Layer", "description": "Old.", "inputs": []}
    write(f"old/{BASE}", [kept, changed, {"name": "Gone"}])
    write(
        f"new/{BASE}",
        [{"name": "Own"}, {"name": "Changed", "category": "Pool", "inputs": []}, kept],
    )
    code, out, err = run(*AS_OVERLAY, "old", "new")
    assert json.loads(out) == [{"name": "Changed", "category": "Pool"}, {"name": "Own"}]
    assert 'removal of "Gone"' in err and 'removal of "description" from "Changed"' in err
    assert code == 1


def test_an_overlay_is_made_from_one_file(run, write):
    for name in (BASE, "tf-metadata.json"):
        write(f"old/{name}", [])
        write(f"new/{name}", [{"name": "A"}])
    code, out, err = run(*AS_OVERLAY, "old", "new")
    assert (code, out) == (2, "") and "name one" in err
    assert run(*AS_OVERLAY, f"old/{BASE}", f"old/{BASE}") == (0, "[]\n", "")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("framework", ["onnx", "tengine", "pytorch"])
def test_the_overlay_laid_on_old_gives_new(run, write, framework, seed):
    chance = random.Random(seed)
    values = {
        "category": ["Layer", "Pool", ""],
        "description": ["One.", "Two."],
        "inputs": [[], [{"name": "x"}], [{"name": "x", "list": True}, {"name": "y"}]],
        "attributes": [[{"name": "a", "default": value}] for value in (1, True, [1])],
    }

    def entry(number):
        identity = {
            "onnx": {"name": f"Op{number % 3}", "module": "ai.onnx", "version": number},
            "tengine": {"name": f"Op{number % 3}", "version": number},
            "pytorch": {"name": f"aten::op{number}({chance.choice(['', 'int a'])}) -> ()"},
        }[framework]
        keys = chance.sample(sorted(values), chance.randrange(5))
        return identity | {key: chance.choice(values[key]) for key in keys}

    old = {number: entry(number) for number in chance.sample(range(12), 8)}
    new = {number: entry(number) for number in chance.sample(range(12), 8)}
    name = f"{framework}-metadata.json"
    write(f"old/{name}", list(old.values()))
    write(f"new/{name}", list(new.values()))
    _, out, err = run(*AS_OVERLAY, "old", "new")
    text = combined_text(parse(list(old.values()), name), parse(out, f"overlay-{name}"))
    expected = [old.get(number, {}) | new.get(number, {}) for number in old | new]

    def in_order(entries):
        return sorted(json.dumps(entry, sort_keys=True) for entry in entries)

    assert in_order(json.loads(text)) == in_order(expected)
    removals = [
        len(old[number].keys() - new[number].keys()) if number in new else 1 for number in old
    ]
    assert err.count("cannot express the removal") == sum(removals)


def test_fill_adds_what_both_files_lack_and_overrides_only_on_request(run, write):
    write("tflite-schema.js", TFLITE)
    write("tflite.js", loader())
    base = write("tflite-metadata.json", [{"name": "Paint2D", "description": "Paints."}])
    before, path = base.read_text(), write("overlay-tflite-metadata.json", [])
    assert run("fill").code == 0
    names = [entry["name"] for entry in json.loads(path.read_text())]
    assert names and "Paint2D" not in names
    run("fill", "--only", "Paint2D")
    [override] = [entry for entry in json.loads(path.read_text()) if entry["name"] == "Paint2D"]
    assert "attributes" in override and "description" not in override
    assert base.read_text() == before and run("fill", "--check").code == 0


def test_an_overlay_is_no_framework_of_its_own(write, tmp_path):
    names = (BASE, OVERLAY, "onnx-metadata.json", "overlay-tf-metadata.json")
    paths = [write(name, [{"name": "Relu"}]) for name in names]
    owner = workspace([tmp_path])
    finish(owner.index.refresh())
    _, overlay, onnx, _ = (finish(owner.load(path)) for path in paths)
    assert [file.name for file in owner.index.others(onnx)] == [BASE]
    assert [file.name for file in owner.index.others(overlay)] == [onnx.name]


def test_compare_shows_an_overlay_combined_with_its_base(run, write):
    def rows(name):
        found = json.loads(run("compare", "--members", "--output-format", "json", name, ".").out)
        return [
            (Path(row["path"]).name, row["category"], Path(member["path"]).name)
            for row in found
            for member in row["members"]
        ]

    inputs = {"inputs": [{"name": "input"}]}
    write(BASE, [{"name": "Pooling", "category": "Pool"} | inputs, {"name": "ReLU"} | inputs])
    write(OVERLAY, [{"name": "Pooling", "category": "Layer"}, {"name": "Gelu"} | inputs])
    assert rows("Pooling") == [(OVERLAY, "Layer", BASE)]
    assert rows("ReLU") == [(BASE, None, BASE)]
    assert rows("Gelu") == [(OVERLAY, None, OVERLAY)]
