"""A large file that was opened before is checked only where it has changed."""

import json
import sys

import pytest

COUNTING_SERVER = """
from metadata_ls.cli.main import main
from metadata_ls.lsp.handlers import lifecycle
from metadata_ls.rules import registry

checked = set()
registry.ENTRY_CHECKS += (lambda subject: checked.add(subject.operator.name) or (),)
lifecycle.FEATURES.append(lambda server: server.feature("test/checked")(lambda _: sorted(checked)))
main(["serve"])
"""
ALL = ["Faulty", "Long", "Relu"]


@pytest.fixture
def session(spawn, tmp_path):
    def run(category):
        """Returns the codes of the first diagnostics, and the entries that were checked."""
        entries = [
            {"name": "Faulty", "colour": 1},
            {"name": "Long", "description": "word " * 300_000},
            {"name": "Relu", "category": category},
        ]
        uri = (tmp_path / "caffe-metadata.json").as_uri()
        client = spawn([sys.executable, "-c", COUNTING_SERVER])
        client.initialize(tmp_path)
        client.open(uri, json.dumps(entries))
        codes = sorted(diagnostic["code"] for diagnostic in client.diagnostics(uri))
        checked = client.request("test/checked", {})
        # The server finishes its work, and so stores the record, before it answers this.
        client.request("shutdown", None)
        return codes, checked

    return run


def test_only_changed_and_faulty_entries_are_checked_again(session):
    assert session("Activation") == (["unknown-key"], ALL)
    assert session("Activation") == (["unknown-key"], ["Faulty"])
    assert session("Actvation") == (["unknown-category", "unknown-key"], ["Faulty", "Relu"])


def test_another_style_sheet_has_every_entry_checked_again(session, tmp_path):
    assert session("Activation") == (["unknown-key"], ALL)
    (tmp_path / "grapher.css").write_text(".node-item-type-layer path { fill: red; }")
    assert session("Activation") == (["unknown-category", "unknown-key"], ALL)
