"""Small files, and the protocol's shapes as plain data."""

import json


def entries(*names):
    """One entry a line. The first name is at 1:12."""
    return "[\n" + ",\n".join(f'  {{ "name": {json.dumps(name)} }}' for name in names) + "\n]\n"


def write(path, *names):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(entries(*names))
    return path


def replace(path, content):
    """At once, so that the server never sees half of it."""
    draft = path.with_name("draft")
    draft.write_bytes(content.encode())
    draft.replace(path)


def about(uri):
    return {"textDocument": {"uri": uri}}


def on_first_name(uri):
    return about(uri) | {"position": {"line": 1, "character": 13}}


def span(start_line, start_column, end_line, end_column):
    return {
        "start": {"line": start_line, "character": start_column},
        "end": {"line": end_line, "character": end_column},
    }


def codes(diagnostics):
    return sorted(one["code"] for one in diagnostics)


def outline(client, uri):
    return [symbol["name"] for symbol in client.request("textDocument/documentSymbol", about(uri))]


def definitions(client, uri):
    """The URIs that the first operator leads to."""
    return sorted(
        one["uri"] for one in client.request("textDocument/definition", on_first_name(uri))
    )
