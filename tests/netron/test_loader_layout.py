"""Tests that reformatting Netron's JavaScript and CSS changes none of our errors and warnings."""

import shutil

import pytest
import tinycss2
import tree_sitter_javascript
from tree_sitter import Language, Parser

from tests.support import open_loader, parse, reports

COMMENT = b" /* not 'variadic', item.schema */ "
OTHER_QUOTE = {b"'": b'"', b'"': b"'"}


def tokens(script):
    waiting = [Parser(Language(tree_sitter_javascript.language())).parse(script).root_node]
    while waiting:
        node = waiting.pop()
        if node.type == "string":
            content, quote = node.text[1:-1], OTHER_QUOTE[node.text[:1]]
            yield node.text if quote in content else quote + content + quote
        elif node.children and node.type not in ("template_string", "regex"):
            waiting += reversed(node.children)
        elif node.type != "comment":
            yield node.text


def summary(folder, framework, text):
    found = reports(parse(text, framework, folder))
    return [
        (report.code, report.span, report.message, [fix.safe for fix in report.fixes])
        for report in found
    ]


@pytest.mark.parametrize(
    ("framework", "old", "new", "code"),
    [
        ("tengine", '"Softmax"', '"Sofmax"', "misspelt-name"),
        ("tflite", '"Padding"', '"Paddding"', "unresolved-type"),
        ("ncnn", '"PoolingType"', '"PolingType"', "unresolved-type"),
        ("cntk", '"type": "Tensor[]"', '"option": "variadic"', "ignored-marker"),
        ("caffe", '"Pooling"', '"Poooling"', "misspelt-name"),
        ("mxnet", '"int32"', '"string"', "rejected-type"),
        ("pytorch", "SymInt[] size", "SymInts[] size", "bad-signature"),
        ("mlir", "custom<DynamicIndexList>", "custom<DynamicIndxList>", "unregistered-directive"),
    ],
)
def test_one_line_with_other_quotes_and_a_comment_between_all_tokens(
    netron_dir, tmp_path, framework, old, new, code
):
    original, reformatted = tmp_path / "original", tmp_path / "reformatted"
    for folder in (original, reformatted):
        folder.mkdir()
    names = [f"{framework}.js", f"{framework}-schema.js", f"{framework}-proto.js"]
    if framework == "pytorch":
        names.append("python.js")
    for name in names:
        if (netron_dir / name).exists():
            shutil.copy(netron_dir / name, original)
            (reformatted / name).write_bytes(COMMENT.join(tokens((original / name).read_bytes())))
    sheet = (netron_dir / "grapher.css").read_text("utf-8")
    (original / "grapher.css").write_text(sheet, "utf-8")
    parts = tinycss2.parse_component_value_list(sheet, skip_comments=True)
    one_line = tinycss2.serialize(parts).replace("\n", " ").replace("{", "/* } */{/* { */")
    (reformatted / "grapher.css").write_text(one_line, "utf-8")

    text = (netron_dir / f"{framework}-metadata.json").read_text("utf-8").replace(old, new)
    expected = summary(original, framework, text)
    assert code in [row[0] for row in expected]
    assert summary(reformatted, framework, text) == expected


def test_nor_do_they_change_the_wiring_of_graphs(netron_dir, tmp_path):
    (tmp_path / "gguf.js").write_bytes(COMMENT.join(tokens((netron_dir / "gguf.js").read_bytes())))
    assert open_loader(tmp_path, "gguf").wiring == open_loader(netron_dir, "gguf").wiring
