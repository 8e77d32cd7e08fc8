"""Diagnostics as real editors get them."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from tests.protocol.samples import entries, replace

pytestmark = pytest.mark.asyncio(loop_scope="session")

MISSPELT = '[\n  { "name": "Relu", "category": "Activaton" }\n]\n'
FINDING = ("unknown-category", '"Activaton"')


def check(*arguments):
    command = [sys.executable, "-m", "metadata_ls", "check", "--exit-zero", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True).stdout


async def test_each_editor_gets_the_encoding_it_prefers(editor):
    preferred = {"neovim": "utf-8", "emacs": "utf-32"}.get(editor.profile, "utf-16")
    assert editor.client.encoding == preferred


async def test_duplicates_are_marked_and_linked(editor):
    document = editor.open(entries("Relu", "Pool", "Relu"))
    first, second = sorted(await document.diagnostics(), key=lambda one: one.range.start)
    for one, duplicate in ((first, second), (second, first)):
        assert (one.code, one.source) == ("duplicate-operator", "metadata-ls")
        assert document.text_in(one.range) == '"Relu"'
        assert one.related_information[0].location == types.Location(document.uri, duplicate.range)


async def test_they_follow_the_versions_and_are_cleared_on_close(editor):
    document = editor.open(MISSPELT)
    assert await document.findings() == [FINDING]
    document.replace("Activaton", "Activation")
    assert await document.findings() == []
    document.replace("category", "categry")
    assert await document.findings() == [("unknown-key", '"categry"')]
    document.close()
    assert not (await document.next_publication()).diagnostics


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
async def test_places_hold_after_wide_text_and_false_line_ends(editor, newline):
    wide = '"description": "é漢😀\u2028\u2029\x85😀"'
    text = f'[\n  {{ "name": "A", {wide} }},\n  {{ {wide}, "name": "B", "category": "Pol" }}\n]'
    document = editor.open(text.replace("\n", newline))
    assert await document.findings() == [("unknown-category", '"Pol"')]
    document.replace('"B", ', f'"B",{newline}"😀": 1, ')
    assert sorted(await document.findings()) == [
        ("unknown-category", '"Pol"'),
        ("unknown-key", '"😀"'),
    ]


async def test_settings_apply_without_a_restart(editor):
    document = editor.open(MISSPELT)
    assert [one.severity for one in await document.diagnostics()] == [2]
    editor.configure(rules={"unknown-category": "error"})
    assert [one.severity for one in await document.diagnostics()] == [1]
    editor.configure(rules={"unknown-category": "off"})
    assert await document.diagnostics() == []
    editor.configure(rules=[])
    assert [one.severity for one in await document.diagnostics()] == [2]


async def test_a_bad_setting_is_named_and_the_rest_applies(editor):
    document = editor.open(MISSPELT)
    await document.diagnostics()
    editor.configure(rules={"unknown-categroy": "off", "unknown-category": "hint"})
    assert [one.severity for one in await document.diagnostics()] == [4]
    [message] = editor.client.messages
    assert '"unknown-categroy"; did you mean "unknown-category"' in message.message


async def test_a_configuration_file_counts_as_soon_as_it_is_announced(editor):
    document = editor.open(MISSPELT)
    assert await document.findings() == [FINDING]
    config = editor.folder / "metadata-ls.toml"
    replace(config, 'exclude = ["caffe-*"]')
    event = types.FileEvent(config.as_uri(), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await document.findings() == []


async def test_saving_reveals_a_mark_that_the_editor_hides(editor):
    document = editor.open(entries("Relu"))
    assert await document.findings() == []
    document.path.write_text(document.text, encoding="utf-8-sig")
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(document.identifier))
    assert await document.findings() == [("byte-order-mark", "")]


async def test_editor_and_command_line_agree(editor):
    path, baseline = editor.folder / "caffe-metadata.json", editor.folder / "known.json"
    path.write_text(MISSPELT)
    check("--write-baseline", baseline, path)
    (editor.folder / "metadata-ls.toml").write_text(
        'baseline = "known.json"\nextra-categories = ["Mine"]\n'
        '[rules]\nunknown-key = "error"\ncategory-case = "off"\n'
    )
    added = (
        '},\n  { "name": "A", "category": "Mine", "inptus": [] },\n'
        '  { "name": "B", "category": "pool" },\n  { "name": "B", "category": "Pol" }'
    )
    path.write_text(MISSPELT.replace("}", added))
    in_editor = [
        (
            *(n + 1 for at in (one.range.start, one.range.end) for n in (at.line, at.character)),
            *(one.code, types.DiagnosticSeverity(one.severity).name.lower(), one.message),
        )
        for one in await editor.open(path.read_text()).diagnostics()
    ]
    keys = ("line", "column", "end_line", "end_column", "code", "severity", "message")
    rows = json.loads(check("--hints", "--output-format", "json", path))
    assert sorted(in_editor) == sorted(tuple(row[key] for key in keys) for row in rows)
    assert sorted((row["line"], row["code"], row["severity"]) for row in rows) == [
        (3, "unknown-key", "error"),
        (4, "duplicate-operator", "warning"),
        (5, "duplicate-operator", "warning"),
        (5, "unknown-category", "warning"),
    ]


def misspelt(count):
    faulty = [{"name": f"Op{number}", "category": "Actvation"} for number in range(count)]
    return json.dumps(faulty, indent=2)


async def test_each_copy_of_a_mistake_is_marked(editor):
    assert await editor.open(misspelt(12)).findings() == [("unknown-category", '"Actvation"')] * 12


async def test_a_flood_of_one_mistake_stays_within_the_limit_and_says_so(editor):
    note, *marks = await editor.open(misspelt(1100)).diagnostics()
    assert "999 of 1,100 findings" in note.message
    assert len(marks) == 999 and marks[-1].message.endswith("Found in 102 entries.")
