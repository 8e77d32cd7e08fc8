"""Hover, navigation, symbols, folding and hints, as real editors ask for them."""

import pytest
from lsprotocol import types

from tests.protocol.samples import entries, write

pytestmark = pytest.mark.asyncio(loop_scope="session")

POOL = """[
  {
    "description": "Shrinks 😀.", "name": "Poo$0ling",
    "category": "Pool",
    "attributes": [
      { "name": "kernel", "type": "int32" },
      { "name": "stride", "type": "int32" }
    ]
  }
]
"""


async def test_hover_comes_in_the_format_that_the_editor_asks_for(editor):
    document = editor.open(POOL)
    hover = await document.at_cursor("hover")
    is_markdown = editor.profile != "minimal"
    assert hover.contents.kind == ("markdown" if is_markdown else "plaintext")
    assert ("`" in hover.contents.value) == is_markdown
    assert all(word in hover.contents.value for word in ("Shrinks 😀", "kernel", "int32"))
    assert "data:image" not in hover.contents.value
    assert document.text_in(hover.range) == '"Pooling"'


async def test_there_is_no_hover_between_entries(editor):
    assert await editor.open('[ $0 {"name": "A"}]').at_cursor("hover") is None


async def test_definition_is_counted_in_the_editors_encoding_in_a_file_that_is_not_open(editor):
    text = '[\r\n{"description": "é😀", "name": "Relu"}]'
    (editor.folder / "onnx-metadata.json").write_bytes(text.encode())
    [location] = await editor.open(entries("Re$0LU")).at_cursor("definition")
    target = editor.open(text, "onnx")
    assert (location.uri, target.text_in(location.range)) == (target.uri, '"Relu"')


async def test_definition_leads_into_the_loader(editor):
    script = editor.folder / "mlnet.js"
    script.write_text("const mlnet = {};\n\nmlnet.Mode = {\n    Max: 0,\n    Mean: 1\n};\n")
    text = '[{"name": "Pool", "attributes": [{"name": "mode", "type": "Mo$0de"}]}]'
    [location] = await editor.open(text, "mlnet").at_cursor("definition")
    assert (location.uri, location.range.start.line) == (script.as_uri(), 2)


@pytest.mark.parametrize("with_declaration", [True, False])
async def test_references_of_an_operator(editor, with_declaration):
    other = write(editor.folder / "onnx-metadata.json", "Relu", "LeakyRelu")
    document = editor.open(entries("Re$0LU"))
    found = await document.at_cursor("references", context=types.ReferenceContext(with_declaration))
    assert [one.uri for one in found] == [document.uri] * with_declaration + [other.as_uri()]


async def test_references_of_a_type(editor):
    document = editor.open(POOL.replace("$0", "").replace("int32", "int$032", 1))
    found = await document.at_cursor("references", context=types.ReferenceContext(True))
    assert [(one.range.start.line, document.text_in(one.range)) for one in found] == [
        (5, '"int32"'),
        (6, '"int32"'),
    ]


async def test_the_outline_is_nested_where_the_editor_can_show_that(editor):
    document = editor.open(POOL)
    operator, *members = await document.ask("documentSymbol")
    assert operator.name == "Pooling"
    if editor.profile == "minimal":
        assert [one.container_name for one in members] == ["Pooling", "Pooling"]
    else:
        assert document.text_in(operator.selection_range) == '"Pooling"'
        members = operator.children
    assert [one.name for one in members] == ["kernel", "stride"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("conv", ["Conv", "Convolution"]), ("caffe conv", ["Convolution"]), ("zzz(", [])],
)
async def test_workspace_symbols(editor, query, expected):
    write(editor.folder / "onnx-metadata.json", "Conv", "Relu")
    editor.open(entries("Convolution"))
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))
    assert [one.name for one in found] == expected


async def test_folding_leaves_the_closing_bracket_in_sight(editor):
    folds = await editor.open(POOL).ask("foldingRange")
    assert [(one.start_line, one.end_line) for one in folds] == [(1, 7), (4, 6)]


async def test_selection_widens_to_the_whole_text(editor):
    document = editor.open(POOL)
    [selection] = await document.ask("selectionRange", positions=[document.cursor])
    texts = []
    while selection:
        texts.append(document.text_in(selection.range))
        selection = selection.parent
    assert texts[:3] == ["Pooling", '"Pooling"', '"name": "Pooling"']
    assert texts[-1] == document.text


async def test_slot_numbers_until_they_are_switched_off(editor):
    document = editor.open(POOL, "ncnn")
    everything = document.range_of(document.text)
    hints = await document.ask("inlayHint", range=everything)
    assert [(one.label, one.position) for one in hints] == [
        ("0", types.Position(5, 6)),
        ("1", types.Position(6, 6)),
    ]
    editor.configure(inlayHints=False)
    assert not await document.ask("inlayHint", range=everything)
