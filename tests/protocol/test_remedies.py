"""What an editor's user is told to do, and that it can be done there."""

import json
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from metadata_ls.lsp import wording
from metadata_ls.rewrite.migrate import MIGRATE_ACTION
from metadata_ls.text.advice import Advice
from tests.protocol.samples import about

WRAPPED = [
    {"name": name, "schema": {"category": "Layer", "bindings": [{"name": "id"}]}} for name in "ABC"
]
START = {"line": 0, "character": 0}


def test_a_message_names_the_editor_s_action_and_the_editor_is_offered_it(server, uri):
    server.open(uri, json.dumps(WRAPPED, indent=2))
    messages = [one["message"] for one in server.diagnostics(uri)]
    assert any(f'the action "{MIGRATE_ACTION}"' in one for one in messages)
    request = about(uri) | {"range": {"start": START, "end": START}, "context": {"diagnostics": []}}
    titles = [one["title"] for one in server.request("textDocument/codeAction", request)]
    assert MIGRATE_ACTION in titles
    assert not any("`metadata-ls" in one for one in [*messages, *titles])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (Advice("Old. ", "migrate", " converts it."), 'Old. The action "Migrate to the Current'),
        ("Old." + Advice(" Run ", "migrate") + ".", 'Old. Run the action "Migrate to the Current'),
        (
            Advice("", "explain", " lists them"),
            f"`{sys.executable} -P -m metadata_ls explain` lists",
        ),
    ],
)
def test_a_command_becomes_an_action_or_one_that_runs(monkeypatch, message, expected):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(wording, "program", wording.program.__wrapped__)
    assert wording.for_editor(message).startswith(expected)


def test_a_command_that_is_quoted_from_the_file_stays_as_it_is(server, uri):
    server.open(uri, '[{"name": "A", "category": "`metadata-ls migrate`"}]')
    assert '"`metadata-ls migrate`"' in server.diagnostics(uri)[0]["message"]


def test_the_notes_of_a_migration_have_the_lines_of_the_new_text(server, uri):
    lines = json.dumps(WRAPPED, indent=2).split("\n")
    server.open(uri, "\n".join(lines))
    result = server.request("metadata-ls/migrate", about(uri))
    for edit in reversed(result["edits"]):
        (first, start), (last, end) = (edit["range"][key].values() for key in ("start", "end"))
        joined = lines[first][:start] + edit["newText"] + lines[last][end:]
        lines[first : last + 1] = joined.split("\n")
    noted = [lines[int(note.split()[1].rstrip(":")) - 1] for note in result["notes"]]
    assert noted == [f'    "name": "{name}",' for name in "ABC"]


def test_a_finding_s_code_links_to_its_section_in_a_local_file(server, uri):
    server.open(uri, '[{"name": "A", "category": "Layr"}]')
    link = urlsplit(server.diagnostics(uri)[0]["codeDescription"]["href"])
    assert (link.scheme, link.fragment) == ("file", "unknown-category")
    assert "\n## unknown-category\n" in Path(url2pathname(link.path)).read_text(encoding="utf-8")
