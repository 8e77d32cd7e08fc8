import pytest

from metadata_ls.text.edits import apply_edits
from tests.support import parse, reports


def results(text, framework="myfw"):
    found = reports(parse(text, framework))
    return {
        fix.title: apply_edits(text, report.edits(fix)) for report in found for fix in report.fixes
    }


@pytest.mark.parametrize("text", ["", "\n", " \n\n"])
def test_an_empty_file_gets_a_starter(text):
    assert results(text) == {
        "Write an empty list": "[]\n",
        "Start with a first entry": '[\n  {\n    "name": "MyOperator"\n  }\n]\n',
    }
    assert not reports(parse(results(text, "onnx")["Start with a first entry"], "onnx"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  "name": "Conv"\n}\n', '[\n  {\n    "name": "Conv"\n  }\n]\n'),
        ('{ "name": "Conv" oops,,', '[\n  { "name": "Conv" oops,,\n]'),
        (
            '{ "name": "A" },\n{ "name": "B" } // b',
            '[\n  { "name": "A" },\n  { "name": "B" } // b\n]',
        ),
    ],
)
def test_entries_without_their_list_are_wrapped(before, after):
    assert results(before)["Wrap in [ ]"] == after
