"""A client gets only what it has declared."""

import subprocess
import sys

from lsprotocol import converters, types

from tests.protocol.samples import about, span

MISSPELT = '[{"name": "Relu", "category": "Activaton"}]'


def actions(client, uri):
    client.open(uri, MISSPELT)
    params = about(uri) | {"range": span(0, 33, 0, 33), "context": {"diagnostics": []}}
    return client.request("textDocument/codeAction", params)


def test_a_client_that_declares_nothing_gets_no_options_and_no_literals(spawn, uri):
    client = spawn()
    capabilities = client.initialize()["capabilities"]
    assert (capabilities["renameProvider"], capabilities["codeActionProvider"]) == (True, True)
    command, *_ = actions(client, uri)
    assert command.keys() == {"title", "command", "arguments"}
    assert command["command"] in capabilities["executeCommandProvider"]["commands"]
    assert "--fix" in client.ask("workspace/executeCommand", command)["error"]["message"]
    assert not [one for one in client.unread if "id" in one]


def test_an_action_that_is_a_command_edits_only_the_text_that_it_was_made_for(spawn, uri):
    client = spawn()
    client.initialize(None, {"workspace": {"applyEdit": True}})
    command, *_ = actions(client, uri)
    pending = client.begin("workspace/executeCommand", command)
    request = client.next_call("workspace/applyEdit")
    assert [one["newText"] for one in request["params"]["edit"]["changes"][uri]] == ['"Activation"']
    client.send({"id": request["id"], "result": {"applied": True}})
    assert client.reply_to(pending)["result"] is None
    client.change(uri, 2, {"text": "[]"})
    assert client.ask("workspace/executeCommand", command)["error"]["code"] == -32801


def test_declared_options_are_given_and_settings_are_asked_for_at_the_start(spawn, uri):
    client = spawn()
    declared = {
        "textDocument": {"rename": {"prepareSupport": True}},
        "workspace": {"configuration": True},
    }
    capabilities = client.initialize(None, declared)["capabilities"]
    assert capabilities["renameProvider"] == {"prepareProvider": True}
    request = client.next_call("workspace/configuration")
    client.send({"id": request["id"], "result": [{"rules": {"unknown-category": "error"}}]})
    client.catch_up()
    client.open(uri, MISSPELT)
    assert [one["severity"] for one in client.diagnostics(uri)] == [1]


def test_capabilities_are_spelt_as_lsprotocol_spells_them(spawn):
    sent = spawn().initialize()["capabilities"]
    converter = converters.get_converter()
    assert converter.unstructure(converter.structure(sent, types.ServerCapabilities)) == sent


def test_types_that_are_built_on_first_use_equal_the_ordinary_ones():
    describe = (
        "import attrs; from lsprotocol import converters, types; converters.get_converter()\n"
        "for name, kind in sorted(types.ALL_TYPES_MAP.items()):\n"
        "    if isinstance(kind, type) and attrs.has(kind):\n"
        "        print(name, [(one.name, one.type, one.default) for one in attrs.fields(kind)])"
    )
    put_off = (
        "from metadata_ls.lsp.lazy_types import import_lsprotocol; import_lsprotocol()\n"
        "from lsprotocol.types import Moniker\n"
        "assert not isinstance(vars(Moniker)['__attrs_attrs__'], tuple)\n"
    )
    ordinary, lazy = (
        subprocess.check_output([sys.executable, "-c", lead + describe], text=True)
        for lead in ("", put_off)
    )
    assert "HoverParams [('text_document'" in ordinary
    assert lazy == ordinary
