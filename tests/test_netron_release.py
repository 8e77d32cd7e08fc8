"""The right answers on the 45 files of the pinned Netron release."""

import json
from collections import Counter

import pytest

from metadata_ls.netron.frameworks import FRAMEWORKS
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.sort import sort_edits
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.support import fixed, parse, reports, workspace


@pytest.fixture(scope="module")
def files(netron_dir):
    loaded = [finish(workspace().load(path)) for path in netron_dir.glob("*-metadata.json")]
    return {file.framework_name: file for file in loaded}


@pytest.fixture(scope="module")
def found(files):
    return [report for file in files.values() for report in reports(file)]


def test_every_framework_has_a_record(files):
    assert len(files) == 45
    assert files.keys() <= FRAMEWORKS.keys()


def test_the_counts_per_rule(found):
    assert Counter((one.code, one.severity.label) for one in found) == {
        ("category-case", "information"): 1,
        ("default-type-mismatch", "information"): 1,
        ("default-type-mismatch", "warning"): 21,
        ("duplicate-attribute", "warning"): 8,
        ("duplicate-identifier", "information"): 6,
        ("duplicate-operator", "warning"): 9,
        ("ignored-marker", "information"): 2,
        ("ignored-marker", "warning"): 2,
        ("missing-name", "warning"): 6,
        ("misspelt-name", "warning"): 8,
        ("prose-in-name", "warning"): 5,
        ("reader-type-mismatch", "warning"): 5,
        ("slot-after-variadic", "warning"): 2,
        ("stray-whitespace", "information"): 29,
        ("stray-whitespace", "warning"): 1,
        ("type-alias", "information"): 3,
        ("undeclared-name", "hint"): 216,
        ("unknown-category", "hint"): 31,
        ("unknown-key", "warning"): 1,
        ("unresolved-type", "warning"): 3,
        ("wrong-shape", "warning"): 1,
    }


def test_the_duplicate_operators(found):
    twins = Counter(
        (one.file.framework_name, one.row.operator)
        for one in found
        if one.code == "duplicate-operator"
    )
    assert twins == {
        ("tengine", "Reshape"): 2,
        ("tnn", "Exp"): 3,
        ("tnn", "ROIPooling"): 2,
        ("tnn", "Sub"): 2,
    }


@pytest.mark.parametrize("framework", ["tnn", "tengine", "darknet", "openvino", "mslite"])
def test_all_fixes_settle_and_keep_every_slot(files, netron_dir, framework):
    text = files[framework].document.buffer.text
    after = json.loads(fixed(text, framework, netron_dir))
    lists = ["inputs", "outputs"] + ["attributes"] * FRAMEWORKS[framework].positional_attributes
    sizes = [
        [[len(one.get(key, ())) for key in lists] for one in v] for v in (json.loads(text), after)
    ]
    assert sizes[0] == sizes[1]
    assert json.loads(fixed(text, framework, netron_dir, unsafe=True)) != json.loads(text)


def test_format_touches_only_the_irregular_files(files):
    edits = {name: len(finish(format_edits(file))) for name, file in files.items()}
    changed = {name: count for name, count in edits.items() if count}
    assert changed == {"tengine": 1, "acuity": 1, "om": 3, "hailo": 13, "openvino": 149}


@pytest.mark.parametrize("framework", ["tflite", "coreml", "keras", "gguf", "tosa"])
def test_a_file_on_one_line_gets_its_framework_s_layout_back(files, framework):
    text = files[framework].document.buffer.text
    squeezed = "".join(line.strip() for line in text.split("\n"))
    assert apply_edits(squeezed, finish(format_edits(parse(squeezed, framework)))) == text.rstrip()


@pytest.mark.parametrize("framework", ["tflite", "mslite", "mlir", "onnx", "tf", "tosa", "pytorch"])
def test_sorting_agrees_with_netron_s_generators(files, framework):
    assert sort_edits(files[framework]) == []


def test_there_is_nothing_to_migrate(files):
    assert [name for name, file in files.items() if finish(migrate(file)).edits] == []
