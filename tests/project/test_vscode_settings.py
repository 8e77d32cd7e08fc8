"""The extension's manifest repeats the package's rules and version.

The package is the source of both, and UPDATE_SNAPSHOTS=1 copies them into the manifest.
"""

import json
import os
import re
from pathlib import Path

import pytest

from metadata_ls import __version__
from metadata_ls.rules.registry import RULES
from metadata_ls.workspace.config import LEVELS

MANIFEST = Path(__file__).parents[2] / "editors" / "vscode" / "package.json"
RULE_LINES = re.compile(r'("metadata-ls\.rules": \{.*?"properties": \{\n).*?(\n {10}\})', re.DOTALL)
OWN_VERSION = re.compile(r'("name": "metadata-ls",[^{}]*?"version": ")[^"]*')

pytestmark = pytest.mark.skipif(
    not MANIFEST.exists(), reason="the source distribution has no editors"
)


@pytest.mark.parametrize("path", [MANIFEST, MANIFEST.with_name("package-lock.json")])
def test_the_extension_has_the_version_of_the_package(path):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(OWN_VERSION.sub(rf"\g<1>{__version__}", path.read_text("utf-8")), "utf-8")
    assert json.loads(path.read_bytes())["version"] == __version__


def test_the_settings_know_every_rule():
    expected = {
        rule.name: {"type": "string", "enum": list(LEVELS), "markdownDescription": rule.summary}
        for rule in RULES.values()
    }
    if os.environ.get("UPDATE_SNAPSHOTS"):
        lines = ",\n".join(f'{" " * 12}"{name}": {json.dumps(expected[name])}' for name in expected)
        text = RULE_LINES.sub(lambda old: old[1] + lines + old[2], MANIFEST.read_text("utf-8"))
        MANIFEST.write_text(text, "utf-8")
    settings = json.loads(MANIFEST.read_bytes())["contributes"]["configuration"]["properties"]
    assert settings["metadata-ls.rules"]["properties"] == expected
