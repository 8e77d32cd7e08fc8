import json

import pytest

from metadata_ls.cli.main import main
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.survey import survey
from tests.support import workspace


@pytest.fixture
def inspect(needs_node, tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder; gives the exit code, the output and the messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return lambda *arguments: (main(["inspect", *map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def surveyed(netron, tmp_path):
    """In the process that all tests share."""

    def surveyed(model, entries):
        path = tmp_path / model.metadata_name
        path.write_text(entries if isinstance(entries, str) else json.dumps(entries))
        metadata = Metadata(netron.folder, [path], workspace())
        return survey(netron.driver, netron.path(model), metadata)

    return surveyed
