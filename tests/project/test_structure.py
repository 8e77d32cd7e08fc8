"""The package's layers, and the schemas."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.keys import keys_of
from metadata_ls.netron.schemas import entry_violations, load_schema

ROOT = Path(__file__).parents[2]
LAYERS = [
    *("text", "syntax", "embedded", "netron", "rewrite", "workspace"),
    *("checker", "rules", "runtime", "drafting", "changes", "bundling", "ide", "lsp", "cli"),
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


def test_the_imported_libraries_are_the_declared_dependencies():
    def plain(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    imported = {parts[0] for parts in imports(".")} - sys.stdlib_module_names - {"metadata_ls"}
    providers = packages_distributions()
    used = {plain(providers.get(name, [name])[0]) for name in imported}
    assert used == set(map(plain, project["dependencies"]))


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
        yield from (
            bool(field.get("description")) for field in schema.get("properties", {}).values()
        )
        for key in ("properties", "$defs"):
            for part in schema.get(key, {}).values():
                yield from described(part)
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
    assert all(one.keys.own_keys | one.keys.absent_keys <= known for one in FRAMEWORKS.values())
    assert {
        name.lower() for name in keys_of("operator")["category"].values
    } == CATEGORIES.keys() - {"custom"}


def nodes_in(*layers):
    for layer in layers:
        for path in (ROOT / "metadata_ls" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                yield path.relative_to(ROOT / "metadata_ls").as_posix(), node


def test_no_module_level_cache_holds_a_file():
    """In a process of its own, where no other test's files are about."""
    result = subprocess.run(
        [sys.executable, "-m", "tests.project.leftovers"], cwd=ROOT, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("in use: Document Loader MetadataFile\nleft:\n", "")


def test_at_most_one_private_member_of_pygls_is_used():
    from pygls.lsp.server import LanguageServer

    server = LanguageServer("any", "0")
    owners = (server, server.protocol, server.protocol.fm, server.work_done_progress)
    private = {name for owner in owners for name in dir(owner) if re.match("_[a-z]", name)}
    used = {
        node.attr
        for _, node in nodes_in("lsp")
        if isinstance(node, ast.Attribute) and node.attr in private
    }
    assert used == {"_send_response"}


@pytest.mark.parametrize(
    "entry",
    [
        None,
        {"nmae": "Relu", "0": 1, "version": [], "category": None},
        {"name": "Relu", "attributes": [3, {"visible": 1, "minimum": float("-inf")}]},
        {"name": "Relu", "inputs": [{"name": 10**30, "option": "many"}], "version": float("inf")},
        {"name": "\ud800", "schema": {"outputs": {}, "other": 1}},
    ],
)
def test_an_entry_has_the_violations_that_jsonschema_finds(entry):
    errors = Draft202012Validator(load_schema("entry")).iter_errors(entry)
    expected = [(tuple(e.path), e.instance, e.validator, e.validator_value) for e in errors]
    assert expected
    assert {repr(tuple(found)) for found in entry_violations(entry)} == set(map(repr, expected))
