"""The package has no import circle, and imports its own modules at the top of each file."""

import ast
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LATE_IMPORTERS = {
    # Only the command that was asked for is loaded, so `check` does without the protocol libraries.
    "metadata_ls.cli.main",
    # lsprotocol must be imported in a special way before any module that uses it.
    "metadata_ls.lsp.start",
    # The code that runs Netron is loaded by the first command that opens a model.
    "metadata_ls.lsp.handlers.models",
    # This script imports the module that the user names, in the user's interpreter.
    "metadata_ls.runtime.definitions.child",
}


@pytest.fixture(scope="module")
def trees():
    trees = {}
    for path in (ROOT / "metadata_ls").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        trees[name] = ast.parse(path.read_text(encoding="utf-8"))
    return trees


def imported_by(node, modules):
    """Returns those of the modules that a statement imports."""
    names = []
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "A relative import would escape these tests."
        for alias in node.names:
            submodule = f"{node.module}.{alias.name}"
            names.append(submodule if submodule in modules else node.module)
    return [name for name in names if name in modules]


def ancestry(module):
    return accumulate(module.split("."), lambda package, name: f"{package}.{name}")


def find_circle(trees):
    """Returns modules or packages that import one another, wherever the imports stand."""
    graph = TopologicalSorter()
    for module, tree in trees.items():
        for node in ast.walk(tree):
            for imported in imported_by(node, trees):
                graph.add(module, imported)
                # The import also ties the two packages at which the modules' paths part.
                for own, other in zip(ancestry(module), ancestry(imported), strict=False):
                    if own != other:
                        graph.add(f"{own}.*", f"{other}.*")
                        break
    try:
        graph.prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def test_no_modules_or_packages_import_one_another(trees):
    assert find_circle(trees) == set()


def test_a_circle_between_packages_is_found_even_through_a_late_import():
    sources = {
        "p.left.user": "from p.right import base",
        "p.left.base": "",
        "p.right.user": "def use():\n    from p.left.base import thing",
        "p.right.base": "",
    }
    trees = {name: ast.parse(source) for name, source in sources.items()}
    assert find_circle(trees) == {"p.left.*", "p.right.*"}


def test_our_own_modules_are_imported_at_the_top(trees):
    late = set()
    for module, tree in trees.items():
        for node in ast.walk(tree):
            is_nested = imported_by(node, trees) and node not in tree.body
            is_dynamic = isinstance(node, ast.Call) and "import_module" in ast.unparse(node.func)
            if is_nested or is_dynamic:
                late.add(module)
    assert late == LATE_IMPORTERS
