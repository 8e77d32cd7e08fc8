"""``metadata-ls compare``."""

import json
from argparse import Namespace
from pathlib import Path

from metadata_ls.cli.console import CLEAN, FOUND, UsageError, complain, print_table
from metadata_ls.cli.inputs import existing
from metadata_ls.ide.compare import HEADINGS, Comparison, compare
from metadata_ls.rules.engine.registry import RULE_NAMES
from metadata_ls.text.display import all_well_formed, shown
from metadata_ls.text.spelling import nearest
from metadata_ls.text.steps import finish
from metadata_ls.workspace.matches import operators_like
from metadata_ls.workspace.workspace import Workspace


def run(arguments: Namespace) -> int:
    index = Workspace(RULE_NAMES, existing(arguments.paths), not arguments.paths).index
    finish(index.refresh())
    files = index.everything()
    if not files:
        where = ", ".join(arguments.paths) or "this folder, and no netron package is installed"
        raise UsageError(f"no *-metadata.json file found in {where}")
    comparison = compare(operators_like(arguments.name, files))
    if arguments.output_format == "json":
        rows = [all_well_formed(row._asdict()) for row in comparison.rows]
        print(json.dumps(rows, indent=2))
    elif comparison.rows:
        _print_table(comparison)
    if comparison.rows:
        return CLEAN
    likely = nearest(arguments.name, (str(name) for file in files for name in file.by("name")))
    advice = f"; did you mean {shown(likely)}?" if likely else ""
    complain(f"no framework has an operator like {shown(arguments.name)}{advice}")
    return FOUND


def _print_table(comparison: Comparison) -> None:
    rows = [list(row.cells(Path(row.path).name)) for row in comparison.rows]
    print_table([list(HEADINGS), *rows], whole_columns=3)
    if comparison.legend:
        print(f"\n{comparison.legend}")
