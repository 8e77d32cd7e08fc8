"""Completion while typing goes on, and what Neovim's completion plugins need of an item."""

import pytest
from lsprotocol import types

from tests.protocol.samples import write

COMPLETION = "textDocument/completion"
TEXT = '[\n  { "name": "HeldCompletion" },\n  { "name": "C" }\n]'
LINE, COLUMN = 2, len('  { "name": "C')


def at(uri, line, column):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": column}}


def type_letters(client, uri, letters):
    for count, letter in enumerate(letters):
        place = {"line": LINE, "character": COLUMN + count}
        client.change(uri, 2 + count, {"range": {"start": place, "end": place}, "text": letter})
    client.catch_up()


@pytest.fixture(params=["onnx-metadata.hold", "hold"], ids=["index", "completion"])
def hold(request, tmp_path, uri):
    """While this file exists, a completion waits for the index, or is stuck in its own work."""
    write(tmp_path / "onnx-metadata.json", "Conv")
    path = tmp_path / request.param
    path.touch()
    yield path
    path.unlink(missing_ok=True)


def test_a_list_comes_for_the_text_that_was_asked_about(rigged, uri, hold):
    rigged.open(uri, TEXT)
    if hold.name == "hold":
        # The answer to this comes only once the index is ready.
        rigged.request("workspace/symbol", {"query": "Conv"})
    pending = rigged.begin(COMPLETION, at(uri, LINE, COLUMN))
    type_letters(rigged, uri, "onv")
    hold.unlink()
    answer = rigged.reply_to(pending)["result"]
    [item] = answer["items"]
    assert answer["isIncomplete"] and item["textEdit"]["newText"] == '"Conv"'
    # Editors themselves widen the range by the letters that were typed since.
    assert item["textEdit"]["range"]["end"] == {"line": LINE, "character": COLUMN + 1}
    [later] = rigged.request(COMPLETION, at(uri, LINE, COLUMN + 3))["items"]
    assert later["textEdit"]["range"]["end"] == {"line": LINE, "character": COLUMN + 4}


def test_a_list_that_typing_has_overtaken_can_be_cancelled(rigged, uri, hold):
    rigged.open(uri, TEXT)
    pending = rigged.begin(COMPLETION, at(uri, LINE, COLUMN))
    type_letters(rigged, uri, "onv")
    rigged.notify("$/cancelRequest", {"id": pending})
    assert rigged.reply_to(pending)["error"]["code"] == types.LSPErrorCodes.RequestCancelled


def test_no_list_comes_for_a_file_that_was_closed(rigged, uri, hold):
    rigged.open(uri, TEXT)
    pending = rigged.begin(COMPLETION, at(uri, LINE, COLUMN))
    rigged.close(uri)
    rigged.catch_up()
    hold.unlink()
    assert rigged.reply_to(pending)["error"]["code"] == types.LSPErrorCodes.ContentModified


@pytest.mark.parametrize(
    ("editor_name", "modes", "indentation"),
    [("Neovim", [1], 2), ("Neovim", [1, 2], 2), ("Visual Studio Code", [1, 2], 4)],
    ids=["blink.cmp", "nvim-cmp", "VS Code"],
)
def test_an_operator_is_indented_once_and_is_no_function(
    spawn, uri, editor_name, modes, indentation
):
    """Both plugins indent a snippet whatever they announce, and blink.cmp calls a function."""
    abilities = {"snippetSupport": True, "insertTextModeSupport": {"valueSet": modes}}
    capabilities = {"textDocument": {"completion": {"completionItem": abilities}}}
    client = spawn()
    client.initialize(None, capabilities, clientInfo={"name": editor_name})
    client.open(uri, '[\n  {\n    "name": "A"\n  },\n  Relu\n]')
    item = client.request(COMPLETION, at(uri, 4, 6))["items"][0]
    assert item["textEdit"]["newText"].split("\n")[1] == " " * indentation + '"name": "Relu"'
    assert item["kind"] not in (types.CompletionItemKind.Function, types.CompletionItemKind.Method)


def test_nothing_is_coloured_as_a_function_in_neovim(spawn):
    """blink.cmp would turn a completed `custom<Name>` into `custom<Name()>`."""
    capabilities = spawn().initialize(clientInfo={"name": "Neovim"})["capabilities"]
    token_types = capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    assert "macro" in token_types and {"function", "method"}.isdisjoint(token_types)
