"""The package's layers, and the schemas."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from metadata_ls.netron.categories import CATEGORIES
from metadata_ls.netron.frameworks import FRAMEWORKS
from metadata_ls.netron.keys import keys_of
from metadata_ls.netron.schemas import load_schema

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("text", "syntax", "embedded", "netron", "rewrite", "workspace"),
    *("rules", "runtime", "ide", "lsp", "cli"),
]


def imports(layer):
    for path in (ROOT / "metadata_ls" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    modules = list(imports(layer))
    own = {parts[1] for parts in modules if parts[0] == "metadata_ls" and len(parts) > 1}
    assert own <= set(LAYERS[: LAYERS.index(layer) + 1])
    assert any(parts[0] in ("pygls", "lsprotocol") for parts in modules) == (layer == "lsp")


def test_check_does_not_import_the_protocol_libraries():
    script = (
        "import sys; from metadata_ls.cli.main import main; main(['check', 'examples']);"
        "sys.exit('lsprotocol' in sys.modules or 'metadata_ls.rules' not in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode
        == 0
    )


def described(schema):
    if isinstance(schema, dict):
        yield from (bool(one.get("description")) for one in schema.get("properties", {}).values())
        for key in ("properties", "$defs"):
            for one in schema.get(key, {}).values():
                yield from described(one)
        yield from described(schema.get("items"))


@pytest.mark.parametrize(
    "path", list((ROOT / "schemas").glob("*.json")), ids=lambda path: path.name
)
def test_a_schema_is_valid_and_describes_every_key(path):
    schema = json.loads(path.read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    assert set(described(schema)) == {True}


def test_the_schema_serves_other_tools_as_it_is():
    validator = Draft202012Validator(load_schema("metadata"))
    assert validator.is_valid([{"name": "A", "schema": {"inputs": [{"name": "x"}]}}])
    assert not validator.is_valid([{"name": "A", "inptus": []}])
    assert not validator.is_valid([{"category": "Layer"}])


def test_the_records_and_the_schema_agree():
    known = {name for place in ("operator", "attribute", "slot") for name in keys_of(place)}
    assert all(one.own_keys | one.absent_keys <= known for one in FRAMEWORKS.values())
    assert {
        name.lower() for name in keys_of("operator")["category"].values
    } == CATEGORIES.keys() - {"custom"}
