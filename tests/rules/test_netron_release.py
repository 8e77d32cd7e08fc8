"""Runs the checks, fixes and formatter on all 45 metadata files of the pinned Netron release."""

import json
import os
from pathlib import Path

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.sort import sort_edits
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.support import fixed, parse, reports, workspace

SNAPSHOT = Path(__file__).parents[1] / "snapshots" / "netron-findings.txt"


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


def test_the_findings_are_those_of_the_snapshot(found):
    """If this fails, check each changed finding against Netron's code.

    When all are right, run the test with UPDATE_SNAPSHOTS=1 to store them.
    """
    lines = []
    for report in sorted(found, key=lambda report: report.file.name):
        rule, operator, path = report.row
        where = f"{report.file.name}:{report.file.line(report.span.start)}"
        lines.append(f"{where} {report.severity.label} {rule} {operator} {path}".rstrip())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert lines == SNAPSHOT.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("framework", ["tnn", "tengine", "darknet", "openvino", "mslite"])
def test_all_fixes_settle_and_keep_every_slot(files, netron_dir, framework):
    text = files[framework].document.buffer.text
    after = json.loads(fixed(text, framework, netron_dir))
    lists = ["inputs", "outputs"] + ["attributes"] * FRAMEWORKS[
        framework
    ].members.positional_attributes
    sizes = [
        [[len(entry.get(key, ())) for key in lists] for entry in entries]
        for entries in (json.loads(text), after)
    ]
    assert sizes[0] == sizes[1]
    assert json.loads(fixed(text, framework, netron_dir, unsafe=True)) != json.loads(text)


def test_format_touches_only_the_irregular_files(files):
    edits = {name: len(finish(format_edits(file))) for name, file in files.items()}
    changed = {name: count for name, count in edits.items() if count}
    assert changed == {"tengine": 1, "acuity": 1, "hailo": 13, "openvino": 149}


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
