"""The extension's manifest lists the rules. UPDATE_SNAPSHOTS=1 writes the list anew."""

import json
import os
import re
from pathlib import Path

import pytest

from metadata_ls.rules.registry import RULES
from metadata_ls.workspace.config import LEVELS

MANIFEST = Path(__file__).parents[2] / "editors" / "vscode" / "package.json"
RULE_LINES = re.compile(r'("metadata-ls\.rules": \{.*?"properties": \{\n).*?(\n {10}\})', re.DOTALL)


@pytest.mark.skipif(not MANIFEST.exists(), reason="the source distribution has no editors")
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
