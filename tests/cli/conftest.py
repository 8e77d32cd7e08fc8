import json
from typing import NamedTuple

import pytest

from metadata_ls.cli.main import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def codes(self):
        return [row["code"] for row in json.loads(self.out)]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return lambda *arguments: Run(main(list(arguments)), *capsys.readouterr())


@pytest.fixture
def check(run):
    return lambda *arguments: run("check", "--output-format", "json", *arguments)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
