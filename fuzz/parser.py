"""Fuzz the parser, and the checks and rewrites on top of it.

pip install atheris . && python fuzz/parser.py -max_total_time=600 -max_len=600
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["metadata_ls"]):
    from metadata_ls.checker.policy import Policy, judge
    from metadata_ls.checker.runner import Analysis
    from metadata_ls.netron.file import MetadataFile
    from metadata_ls.rewrite.format import format_edits
    from metadata_ls.rewrite.soundness import RefusedError
    from metadata_ls.rules.registry import RULEBOOK
    from metadata_ls.text.edits import Edit, apply_edits
    from metadata_ls.text.steps import finish

NAME = "tnn-metadata.json"
# The fuzzer's bytes are typed into this, so that it starts from something like a real file.
HOST = """[
  {
    "name": "A",
    "attributes": [
      { "name": "k", "type": "int32[]", "default": [   1 ] }
    ]
  },
  { "name": "A", "schema": { "category": "pool" } }
]"""


def state(analysis: Analysis) -> object:
    reports = finish(judge(analysis, Policy())).reports
    assert not analysis.failed_checks
    segments = [(one.length, one.problems) for one in analysis.file.document.segments]
    return segments, sorted((one.span, one.code, one.message) for one in reports)


def test_one_input(data: bytes) -> None:
    if len(data) < 2:
        return
    start = data[0] % (len(HOST) + 1)
    edit = Edit(start, min(start + data[1], len(HOST)), data[2:].decode("utf-8", "replace"))
    text = apply_edits(HOST, [edit])

    edited = Analysis(MetadataFile.parse(HOST, NAME), RULEBOOK)
    state(edited)
    edited.file.apply(edit)
    fresh = MetadataFile.parse(text, NAME)
    assert state(edited) == state(Analysis(fresh, RULEBOOK))

    document = fresh.document
    assert all(repr(document.tree(one).value) == repr(one.value) for one in document.entries)
    is_strict = not any(one.problems for one in document.segments)
    if is_strict and document.is_array and document.is_closed:
        assert [document.value(entry) for entry in document.entries] == json.loads(
            text, parse_int=number
        )
    try:
        formatted = apply_edits(text, finish(format_edits(fresh)))
    except RefusedError:
        return
    assert repr(values(MetadataFile.parse(formatted, NAME))) == repr(values(fresh))


def number(token: str) -> float:
    return int(token) if len(token) <= 400 else float(token)


def values(file: MetadataFile) -> list[object]:
    return [file.document.value(entry) for entry in file.document.entries]


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
