"""`fill` on a small schema of our own, beside a few entries of other frameworks."""

import json

import pytest


def table(name, *fields):
    """A FlatBuffers table. A field is its name, its reader, its default, and perhaps its enum."""
    binary = "".join(f"$.{f[0]} = reader.{f[1]}_(position, 4, {f[2]});" for f in fields)
    text = "".join(f"$.{f[0]} = fw.{f[3]}[json.{f[0]}];" for f in fields if f[3:])
    return (
        f"fw.{name} = class {name} {{ static decode(reader, position) {{ {binary} }}"
        f" static decodeText(reader, json) {{ {text} }} }};\n"
    )


def union(name, *tables):
    cases = "".join(
        f"case {n}: return fw.{t}.decode(reader, position);" for n, t in enumerate(tables)
    )
    decoder = f"static decode(reader, position, type) {{ switch (type) {{ {cases} }} }}"
    return f"fw.{name} = class {{ {decoder} }};\n"


SCHEMA = (
    "export const fw = {};\n"
    "fw.BuiltinOperator = { MAX_POOL_2D: 0, ELU: 1, MYSTERY: 2, STABLEHLO_PAD: 3, PAD: 4 };\n"
    "fw.Padding = { SAME: 0, VALID: 1 };\n"
    + table("Model", ("version", "uint32", 0))
    + table("MaxPool2DOptions", ("padding", "int8", 0, "Padding"), ("stride", "int32", 1))
    + union("BuiltinOptions", "MaxPool2DOptions")
)
PADDING = {"name": "padding", "type": "Padding", "default": "SAME"}
STRIDE = {"name": "stride", "type": "int32", "default": 1}
ELU = {
    "name": "Elu",
    "category": "Activation",
    "inputs": [{"name": "X"}],
    "description": "Not ours at all.",
}
TFLITE = "tflite-metadata.json"


def dialect_entry(name, operands, **texts):
    members = [{"name": operand, "type": "AnyType"} for operand in operands.split()]
    return {
        "name": name,
        "operands": members,
        "results": [{"name": "y", "type": "AnyType"}],
        **texts,
    }


@pytest.fixture(autouse=True)
def folder(write):
    write("tflite-schema.js", SCHEMA.replace("fw", "tflite"))
    for framework in ("om", "dlc"):
        write(f"{framework}-metadata.json", [ELU])
    dialect = [
        dialect_entry("stablehlo.pad", "operand value"),
        dialect_entry(
            "tfl.elu", "x", summary="Elu op.", description="Bends its input.\n\n    Gently."
        ),
        dialect_entry(
            "tfl.pad", "input padding", summary="Pads a tensor.", description="With zeros."
        ),
    ]
    write("mlir-metadata.json", dialect)


@pytest.fixture
def fill(run, write):
    """Returns the run and the entries by name. A second run must write nothing."""

    def fill(entries, *arguments, name=TFLITE):
        path = write(name, entries)
        result = run("fill", name, *arguments)
        assert result.code == 0, result.err
        assert run("fill", "--check", name, *arguments).code == 0
        return result, {entry["name"]: entry for entry in json.loads(path.read_text("utf-8-sig"))}

    return fill


def names(members):
    return " ".join(member["name"] for member in members)


def test_a_new_frameworks_empty_list_becomes_a_full_file(fill, write):
    write("novel-schema.js", SCHEMA.replace("fw", "novel"))
    result, entries = fill([], name="novel-metadata.json")
    assert entries["MaxPool2D"]["attributes"] == [PADDING, STRIDE]
    assert entries["Elu"] == {"name": "Elu", "category": "Activation", "inputs": [{"name": "X"}]}
    assert "Elu: Gets category from 2 of 3 other frameworks (a guess); inputs from" in result.out
    assert "MaxPool2D: Gets attributes from the novel loader." in result.out


def test_the_own_dialect_gives_slots_and_descriptions(fill):
    _, entries = fill([])
    assert list(entries) == ["Elu", "MaxPool2D", "Pad", "StablehloPad"]
    assert entries["Elu"]["description"] == "Bends its input.\n\nGently."
    assert entries["Pad"]["description"] == "Pads a tensor.\n\nWith zeros."
    assert names(entries["Pad"]["inputs"] + entries["Pad"]["outputs"]) == "input padding y"
    assert names(entries["StablehloPad"]["inputs"]) == "operand value"
    assert "description" not in entries["StablehloPad"]


def test_a_folder_without_an_mlir_file_takes_only_the_dialect_from_the_installed_netron(
    fill, tmp_path
):
    (tmp_path / "mlir-metadata.json").unlink()
    result, entries = fill([])
    assert names(entries["Pad"]["inputs"]) == "input padding"
    assert "category" not in entries["Pad"]
    assert "from mlir tfl.pad" in result.out


def test_a_stated_list_of_inputs_is_not_extended_by_a_guess(fill, write):
    write("om-metadata.json", [{"name": "Elu", "inputs": [{"name": "x"}, {"name": "alpha"}]}])
    write("dlc-metadata.json", [{"name": "Elu", "inputs": [{"name": "x"}, {"name": "alpha"}]}])
    _, entries = fill([])
    assert names(entries["Elu"]["inputs"]) == "x"


@pytest.mark.parametrize("position", range(7))
def test_old_faults_near_an_edit_are_not_taken_for_new_ones(fill, position):
    entries = [{"name": f"Own{n}", "category": "Lair"} for n in range(6)]
    entries.insert(position, {"name": "Elu", "categry": "x"})
    _, filled = fill(entries, name="darknet-metadata.json")
    assert filled["Elu"]["category"] == "Activation"


@pytest.mark.parametrize("framework", ["tengine", "caffe2", "onednn", "mslite", "darknet"])
def test_other_frameworks_give_an_entry_only_its_category(fill, framework):
    _, entries = fill([{"name": "Elu"}], name=f"{framework}-metadata.json")
    assert entries == {"Elu": {"name": "Elu", "category": "Activation"}}


def test_caffes_memory_data_is_an_input_and_no_constant(fill, write):
    for framework in ("om", "dlc"):
        write(f"{framework}-metadata.json", [{"name": "Const", "category": "Constant"}])
    for framework, category in [("ncnn", "Constant"), ("caffe", None)]:
        _, entries = fill([{"name": "MemoryData"}], name=f"{framework}-metadata.json")
        assert entries["MemoryData"].get("category") == category


def test_an_older_version_takes_nothing_from_the_dialect(run, write):
    write("mlir-metadata.json", [dialect_entry("onnx.Slice", "data starts")])
    slices = [
        {"name": "Slice", "module": module, "version": version, "inputs": [{"name": "data"}]}
        for module, version in [("ai.onnx", 1), ("ai.onnx", 13), ("com.microsoft", 13)]
    ]
    path = write("onnx-metadata.json", slices)
    run("fill", path.name)
    inputs = [names(entry["inputs"]) for entry in json.loads(path.read_text())]
    assert inputs == ["data", "data starts", "data"]


def test_what_is_written_stays_and_the_difference_is_told(fill):
    written = {"name": "MaxPool2D", "attributes": [STRIDE | {"default": 2}]}
    result, entries = fill([written, {"name": "Elu", "category": "Layer", "description": "Mine."}])
    assert entries["MaxPool2D"]["attributes"] == [STRIDE | {"default": 2}, PADDING]
    assert (entries["Elu"]["category"], entries["Elu"]["description"]) == ("Layer", "Mine.")
    assert 'The default of attribute "stride" stays 2, but is 1 in the tflite loader.' in result.out
    assert 'The category stays "Layer", but is "Activation" in 2 of 3' in result.out


def test_a_type_that_hides_an_enum_gives_way(fill, write, netron_dir):
    write("tflite.js", (netron_dir / "tflite.js").read_bytes())
    hidden = {"name": "padding", "type": "int32", "default": 1}
    result, entries = fill([{"name": "MaxPool2D", "attributes": [hidden]}], "--only", "Max*")
    assert entries["MaxPool2D"]["attributes"][0] == PADDING | {"default": "VALID"}
    assert 'The type of attribute "padding" was "int32", which hid "Padding".' in result.out


def test_an_entry_that_netron_never_uses_is_left_alone(fill, tmp_path):
    fill([{"name": "Elu"}, {"name": "Elu"}, {"name": "ELU"}], "--only", "E*")
    entries = json.loads((tmp_path / TFLITE).read_text())
    assert ["category" in entry for entry in entries] == [False, True, False]


def test_a_part_that_check_would_report_is_left_out_alone(fill, write):
    write("tflite-schema.js", SCHEMA.replace("fw", "tflite").replace("4, 1)", "4, 'one')"))
    result, entries = fill([])
    assert entries["MaxPool2D"]["attributes"] == [PADDING, {"name": "stride", "type": "int32"}]
    assert 'Left out: the default of "stride", which would be reported as' in result.out


def test_a_list_gets_the_default_of_netrons_generator_but_not_for_its_own_sake(fill, write):
    schema = SCHEMA.replace("int32_(position, 4, 1)", "array(position, 4, Int32Array)")
    write("tflite-schema.js", schema.replace("fw", "tflite"))
    strides = {"name": "stride", "type": "int32[]"}
    assert fill([])[1]["MaxPool2D"]["attributes"] == [PADDING, strides | {"default": 0}]
    written = {"name": "MaxPool2D", "attributes": [PADDING, strides]}
    assert fill([written])[1]["MaxPool2D"] == written


def test_a_vote_that_the_run_itself_tips_is_written_in_the_same_run(run, write):
    def elu(version, **keys):
        return {"name": "Elu", "module": "ai.onnx", "version": version, **keys}

    write("dlc-metadata.json", [{"name": "Elu"}])
    write("mlir-metadata.json", [])
    write("onnx-metadata.json", [elu(1, category="Activation"), elu(6)])
    assert "dlc-metadata.json: wrote 1 extended entry" in run("fill").out
    assert run("fill", "--check").code == 0


def test_check_and_diff_write_nothing(run, write):
    path = write(TFLITE, [{"name": "Elu"}])
    before = path.read_bytes()
    checked, diffed = run("fill", "--check", TFLITE), run("fill", "--diff", TFLITE)
    assert (checked.code, diffed.code, path.read_bytes()) == (1, 0, before)
    assert checked.out.startswith(
        f"{TFLITE}: it covers 1 of 5 declared operators;"
        " 3 new entries and 1 extended entry could be written."
    )
    assert diffed.out.startswith("--- ") and '+    "name": "MaxPool2D",' in diffed.out


def test_only_selects_operators_and_refuses_a_pattern_without_any(fill, run):
    assert list(fill([], "--only", "*Pad", "--only", "Elu")[1]) == ["Elu", "Pad", "StablehloPad"]
    result = run("fill", TFLITE, "--only", "Max*", "--only", "elu")
    assert (result.code, result.out) == (2, "")
    assert '--only "elu" matches no operator' in result.err


def test_a_file_keeps_the_way_it_was_saved(fill, tmp_path):
    _, plain = fill([{"name": "Elu"}])
    assert fill('\ufeff[\r\n\t{\r\n\t\t"name": "Elu"\r\n\t}\r\n]')[1] == plain
    saved = (tmp_path / TFLITE).read_bytes().decode()
    assert saved.startswith("\ufeff") and saved.count("\n") == saved.count("\r\n\t") + 1


def test_a_broken_file_is_left_alone_and_the_others_are_filled(run, write):
    broken, sound = write(TFLITE, '[{"name": "Elu"'), write("qnn-metadata.json", [{"name": "Elu"}])
    result = run("fill", TFLITE, sound.name)
    assert result.code == 2 and "is left alone: it has a syntax error" in result.err
    assert broken.read_text() == '[{"name": "Elu"' and "Activation" in sound.read_text()
