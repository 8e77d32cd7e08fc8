"""Completion, code actions, rename and format, judged by the document that they leave."""

import json

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.protocol.samples import entries, write

pytestmark = pytest.mark.asyncio(loop_scope="session")

OPTIONS = types.FormattingOptions(tab_size=8, insert_spaces=False)
NEWLINES = pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])


async def offered(document, label):
    return next(one for one in (await document.at_cursor("completion")).items if one.label == label)


def accept(document, item):
    edit = item.text_edit
    assert edit.range.start.line == edit.range.end.line
    assert edit.range.start <= document.cursor <= edit.range.end
    if item.insert_text_format == types.InsertTextFormat.Snippet:
        text = edit.new_text.replace("${1}", "")
        if item.insert_text_mode != types.InsertTextMode.AsIs:
            text = text.replace("\n", "\n  ")
        edit = types.TextEdit(edit.range, text)
    return document.apply([edit, *(item.additional_text_edits or ())])


async def actions(document, *only):
    context = types.CodeActionContext([], only=list(only) or None)
    range_ = types.Range(document.cursor, document.cursor)
    return await document.ask("codeAction", range=range_, context=context)


@pytest.mark.parametrize("typed", ['"Act$0"', '"A$0ctor"', "$0", "Act$0"])
async def test_completing_a_category(editor, typed):
    text = '[{ "description": "é😀", "name": "A", "category": %s }]'
    document = editor.open(text % typed)
    assert accept(document, await offered(document, "Activation")) == text % '"Activation"'


async def test_completing_a_key_adds_the_missing_comma(editor):
    document = editor.open('[\n  {\n    "name": "😀"\n    "cat$0"\n  }\n]')
    item = await offered(document, "category")
    assert json.loads(accept(document, item)) == [{"name": "😀", "category": ""}]


async def test_only_an_editor_that_knows_snippets_gets_one(editor):
    document = editor.open('[\n  { "name": "A" },\n  $0\n]')
    item = await offered(document, "new operator")
    knows_snippets = editor.profile in ("visual-studio-code", "neovim")
    assert (item.insert_text_format == types.InsertTextFormat.Snippet) == knows_snippets
    assert ("${1}" in item.text_edit.new_text) == knows_snippets
    assert [one["name"] for one in json.loads(accept(document, item))] == ["A", ""]


@NEWLINES
async def test_completing_another_frameworks_operator(editor, newline):
    write(editor.folder / "onnx-metadata.json", "Softmax")
    document = editor.open('[\n  {\n    "name": "A"\n  }\n  $0\n]'.replace("\n", newline))
    after = accept(document, await offered(document, "Softmax"))
    assert after.splitlines()[3:7] == ["  },", "  {", '    "name": "Softmax"', "  }"]


@NEWLINES
async def test_a_quick_fix_removes_its_finding(editor, newline):
    text = '[\n  { "name": "é😀", "category": "Activ$0aton" }\n]\n'.replace("\n", newline)
    document = editor.open(text)
    [diagnostic] = await document.diagnostics()
    fix, *_ = await actions(document, "quickfix")
    assert list(fix.diagnostics) == [diagnostic]
    assert document.apply(fix.edit) == text.replace("$0at", "ati")
    assert await document.diagnostics() == []


@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.metadata-ls"])
async def test_fix_all_takes_no_guess(editor, kind):
    text = '[\n  { "name": "😀", "category": "pool", },\n  { "name": "B", "category": "Pol" }\n]'
    document = editor.open(text)
    [action] = await actions(document, kind)
    assert document.apply(action.edit) == text.replace('"pool",', '"Pool"')


async def test_taking_the_category_of_the_equivalents(editor):
    for name in ("onnx-metadata.json", "tflite-metadata.json"):
        (editor.folder / name).write_text('[{"name":"Relu","category":"Activation"}]')
    document = editor.open(entries("Re$0LU"))
    [action] = await actions(document, "refactor")
    assert json.loads(document.apply(action.edit)) == [{"name": "ReLU", "category": "Activation"}]


async def test_one_cause_on_many_entries_is_marked_on_each_and_has_one_fix(editor):
    text = json.dumps([{"name": f"Op{n}", "category": "Pol"} for n in range(20)], indent=2)
    document = editor.open(text.replace("Pol", "P$0ol", 1))
    assert len(await document.diagnostics()) == 20
    _, everywhere = await actions(document, "quickfix")
    assert document.apply(everywhere.edit) == text.replace("Pol", "Pool")


async def test_rename(editor):
    text = '[{ "description": "é😀", "name": "%s" }]'
    document = editor.open(text % "O$0ld")
    prepared = await document.at_cursor("prepareRename")
    assert document.text_in(prepared.range) == prepared.placeholder == "Old"
    assert document.apply(await document.at_cursor("rename", new_name="Né😀")) == text % "Né😀"


async def test_rename_refuses_with_the_reason(editor):
    document = editor.open(entries("$0A", "B"))
    with pytest.raises(JsonRpcException, match='"B" already exists on line 3'):
        await document.at_cursor("rename", new_name="B")


@NEWLINES
async def test_format_follows_the_file_not_the_editors_options(editor, newline):
    tidy = json.dumps([{"name": name} for name in "AB😀"], indent=2, ensure_ascii=False)
    tidy = tidy.replace("\n", newline)
    document = editor.open(tidy.replace('"name": "😀"', '"name"  :"😀"  '))
    assert document.apply(await document.ask("formatting", options=OPTIONS)) == tidy
    assert not await document.ask("formatting", options=OPTIONS)


async def test_range_format_leaves_the_rest(editor):
    tidy = json.dumps([{"name": name} for name in "ABCDE"], indent=2)
    document = editor.open(tidy.replace(': "B"', ':"B"').replace(': "D"', ':"D"'))
    edits = await document.ask("rangeFormatting", range=document.range_of('"D"'), options=OPTIONS)
    assert document.apply(edits) == tidy.replace(': "B"', ':"B"')


async def test_format_says_why_it_leaves_a_broken_file(editor):
    assert await editor.open('[{"name" "A"}]').ask("formatting", options=OPTIONS) is None
    [message] = editor.client.messages
    assert "is not formatted" in message.message


async def test_the_fix_for_all_follows_an_edit(editor):
    entry = '{ "name": "%s", "category": "Activ%saton" }'
    document = editor.open(f"[\n{entry % ('A', '$0')},\n{entry % ('B', '')}\n]")

    async def last_title():
        return (await actions(document, "quickfix"))[-1].title

    assert await last_title() == await last_title() == 'Change to "Activation" in all 2 places'
    end = types.Position(3, 0)
    document.apply([types.TextEdit(types.Range(end, end), f",{entry % ('C', '')}\n")])
    assert await last_title() == 'Change to "Activation" in all 3 places'
