"""Semantic tokens and other answers inside strings, in each editor's position encoding."""

import json

import pytest
from lsprotocol import types

from metadata_ls.lsp.handlers.semantic_tokens import LEGEND, MOST_TOKENS

SIGNATURES = r"""[
  { "description": "é😀",
    "name": "a::f(str s=\"😀\u00e9\", int\u005b] k) -> t" }, { "name": "b::g() -> ()" },
  { "name": "torch.nn.Linear" },
  { "name": "c::h.out(Tensor(a!) x" }
]"""
FORMAT = r"""[{
  "description": "é😀", "name": "a.b", "operands": [{ "name": "x", "type": "Variadic<T>" }],
  "assemblyFormat": "custom<C>(\"😀\")\n  $$0x attr_dict"
}]"""


def decoded(document, tokens):
    line = column = 0
    for index in range(0, len(tokens.data), 5):
        lines, columns, length, kind, _ = tokens.data[index : index + 5]
        line, column = line + lines, columns + (0 if lines else column)
        range_ = types.Range(types.Position(line, column), types.Position(line, column + length))
        yield document.text_in(range_), LEGEND[kind]


@pytest.mark.asyncio(loop_scope="session")
async def test_tokens_of_signatures_follow_escapes_and_edits(editor):
    document = editor.open(SIGNATURES, "pytorch")
    last = [("c", "namespace"), ("h", "function"), ("out", "property"), ("Tensor", "type")]
    last += [("a", "typeParameter"), ("!", "operator"), ("x", "parameter")]
    expected = [
        *[("a", "namespace"), ("f", "function"), ("str", "type"), ("s", "parameter")],
        *[(r"\"😀\u00e9\"", "string"), ("int", "type"), ("k", "parameter"), ("->", "operator")],
        *[("t", "type"), ("b", "namespace"), ("g", "function"), ("->", "operator"), *last],
    ]
    assert list(decoded(document, await document.ask("semanticTokens/full"))) == expected
    document.replace("é😀", "")
    assert list(decoded(document, await document.ask("semanticTokens/full"))) == expected
    part = await document.ask("semanticTokens/range", range=document.range_of("c::h"))
    assert list(decoded(document, part)) == last


@pytest.mark.asyncio(loop_scope="session")
async def test_answers_inside_a_format(editor):
    document = editor.open(FORMAT, "mlir")
    assert await document.findings() == [("bad-assembly-format", "attr_dict")]
    tokens = list(decoded(document, await document.ask("semanticTokens/full")))
    assert tokens[:4] == [
        ("Variadic", "type"),
        ("T", "type"),
        ("custom", "keyword"),
        ("C", "function"),
    ]
    assert tokens[-2:] == [("x", "variable"), ("attr_dict", "keyword")]
    found = await document.at_cursor("documentHighlight")
    assert [(document.text_in(one.range), one.kind) for one in found] == [("x", 3), ("x", 2)]
    [item] = (await document.at_cursor("completion")).items
    assert (item.label, document.text_in(item.text_edit.range)) == ("$x", "$x")
    after = document.apply(await document.at_cursor("rename", new_name="y"))
    assert after == FORMAT.replace("$0", "").replace('"x"', '"y"').replace("$x", "$y")


@pytest.mark.asyncio(loop_scope="session")
async def test_a_string_without_its_closing_quote_keeps_its_escapes(editor):
    document = editor.open('[{ "name": "a::f(str s=\\"é\\", Scal$0\n}]', "pytorch")
    tokens = list(decoded(document, await document.ask("semanticTokens/full")))
    assert tokens[-2:] == [(r"\"é\"", "string"), ("Scal", "type")]
    items = {one.label: one for one in (await document.at_cursor("completion")).items}
    assert document.text_in(items["Scalar"].text_edit.range) == "Scal"


def test_all_tokens_of_a_large_file_are_those_around_the_last_edit(server, uri):
    entry = {"assemblyFormat": "`a` " * 1000}
    entries = [{"name": f"a.b{number}"} | entry for number in range(MOST_TOKENS // 1000 + 10)]
    text = "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]"
    uri = uri.replace("caffe", "mlir")
    server.open(uri, text)
    end = {"line": len(entries), "character": 0}
    change = {"range": {"start": end, "end": end}, "text": " "}
    document = {"uri": uri, "version": 2}
    server.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
    data = server.request("textDocument/semanticTokens/full", {"textDocument": document})["data"]
    assert (len(data), data[0]) == (5 * MOST_TOKENS, 11)
