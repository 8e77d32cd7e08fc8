"""The editor gets nothing for a file that only shares the name."""

from tests.client import Client

TABLES = '[{"name":"users","schema":{"id":"int"}}]'
FIRST_ENTRY = '[{"name":"Foo","category":"Layr"}]'


def test_a_file_is_served_only_while_it_describes_operators(tmp_path):
    uri = (tmp_path / "tables-metadata.json").as_uri()
    document = {"textDocument": {"uri": uri}}
    start = {"line": 0, "character": 0}
    with Client() as client:
        client.initialize(tmp_path)
        client.open(uri, FIRST_ENTRY)
        assert client.diagnostics(uri)
        assert not client.request("metadata-ls/isUnrelated", document)

        client.change(uri, 2, {"text": TABLES})
        assert client.diagnostics(uri, 2) == []
        assert client.request("metadata-ls/isUnrelated", document)
        options = {"tabSize": 2, "insertSpaces": True}
        assert not client.request("textDocument/formatting", {**document, "options": options})
        context = {"diagnostics": [], "only": ["source.fixAll"]}
        on_save = {**document, "range": {"start": start, "end": start}, "context": context}
        assert not client.request("textDocument/codeAction", on_save)
        assert not client.at("textDocument/completion", uri, 0, 2)
